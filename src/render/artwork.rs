//! The pictures that a level set gives its elements in `graphics/graphicsinfo.conf`.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use super::palette::{Colour, Palette};
use super::picture::Picture;
use super::tiles::{SIDE, TILE};
use crate::diag::{Diagnostic, Diagnostics};
use crate::driver::LevelSet;
use crate::files::image::{Layout, Png, Samples};
use crate::format::LevelInfo;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};
use crate::model::sorted::VecMap;

const FOLDER: &str = "graphics";
const CONFIGURATION: &str = "graphicsinfo.conf";

/// The side of a tile in the game, unless the configuration says otherwise.
const USUAL_SIDE: i32 = 32;

/// The most memory that an image may take: 4096 × 4096 pixels with alpha.
const MOST_BYTES: usize = 64 << 20;

/// The first frame of each element's own picture, and the colours that those take.
#[derive(Debug, Default)]
pub(super) struct Artwork {
    pub tiles: VecMap<Element, Picture>,
    pub palette: Palette,
}

impl Artwork {
    pub fn of_set(set: &LevelSet, diagnostics: &mut Diagnostics) -> Self {
        let files = set.files();
        let read = |name: &str| files.get(&*format!("{FOLDER}/{name}")).map(|it| it.to_vec());
        Self::new(
            &LevelInfo::from_bytes(&read(CONFIGURATION).unwrap_or_default()),
            read,
            diagnostics,
        )
    }

    /// That of the set in `folder`.
    pub fn in_folder(folder: &Path, diagnostics: &mut Diagnostics) -> Self {
        let (folder, inputs) = (folder.join(FOLDER), diagnostics.inputs().clone());
        let read = |name: &str| inputs.read_bytes(&inputs.resolve(&folder, name)).ok();
        Self::new(
            &LevelInfo::read(&folder.join(CONFIGURATION), &inputs).unwrap_or_default(),
            read,
            diagnostics,
        )
    }

    /// An image that `read` does not find is one of the game's own, which are not at hand.
    fn new(
        configuration: &LevelInfo,
        read: impl Fn(&str) -> Option<Vec<u8>>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let keys: BTreeMap<&str, &str> = configuration.entries().collect();
        let mut by_file: BTreeMap<&str, Vec<Element>> = BTreeMap::new();
        for (key, &file) in &keys {
            by_file.entry(file).or_default().extend(Element::from_token(key));
        }
        let mut artwork = Self::default();
        for (file, elements) in by_file.into_iter().filter(|(_, elements)| !elements.is_empty()) {
            let Some(bytes) = read(file) else { continue };
            let Some(image) = decode(&bytes) else {
                let warning =
                    Diagnostic::warning(format!("{FOLDER}/{file} is left out of the picture"));
                diagnostics
                    .push(warning.note("only PNG images of up to 16 million pixels are read"));
                continue;
            };
            for element in elements {
                let number = |key| keys.get(&*format!("{element}.{key}"))?.parse::<u16>().ok();
                let tile = artwork.cut(&image, |key| number(key).map(i32::from));
                artwork.tiles.extend(tile.map(|tile| (element, tile)));
            }
        }
        artwork
    }

    /// The tile of `image` that an element's `number`s pick, if the image has it.
    fn cut(
        &mut self,
        image: &Grid<[u8; 3]>,
        number: impl Fn(&'static str) -> Option<i32>,
    ) -> Option<Picture> {
        let side = number("tile_size").unwrap_or(USUAL_SIDE);
        let size = Size::new(number("width").unwrap_or(side), number("height").unwrap_or(side));
        let start = |pixels, tiles, length: i32| {
            number(pixels).or_else(|| length.checked_mul(number(tiles).unwrap_or(0)))
        };
        let origin = Pos::new(start("x", "xpos", size.width)?, start("y", "ypos", size.height)?);
        image.get(origin)?;
        image.get(origin.offset(size.width - 1, size.height - 1)).filter(|_| size.area() > 0)?;
        let span = |at: i32, length: i32| {
            let first = at * length / SIDE;
            first..((at + 1) * length / SIDE).max(first + 1)
        };
        let mean = |pos: Pos| -> Colour {
            let (mut sums, mut count) = ([0; 3], 0);
            for (x, y) in
                span(pos.y, size.height).flat_map(|y| span(pos.x, size.width).map(move |x| (x, y)))
            {
                sums =
                    std::array::from_fn(|at| sums[at] + u64::from(image[origin.offset(x, y)][at]));
                count += 1;
            }
            self.palette.colour(sums.map(|sum| (sum / count) as u8))
        };
        Some(Picture(Grid::from_fn(TILE, mean)))
    }
}

/// The pixels of a PNG over black.
fn decode(bytes: &[u8]) -> Option<Grid<[u8; 3]>> {
    let stream = &mut Cursor::new(bytes);
    let image = Png::open(stream, Samples::WithAlpha).ok()?.pixels(MOST_BYTES).ok()?;
    let Layout::Channels(count) = image.layout else { return None };
    let pixels = image.samples.chunks(count).map(|pixel| {
        let (alpha, colour) = pixel.split_last().unwrap_or((&0, &[0]));
        let dimmed = |at: usize| u16::from(colour[at % colour.len()]) * u16::from(*alpha) / 255;
        std::array::from_fn(|at| dimmed(at) as u8)
    });
    Grid::from_cells(image.size, pixels.collect())
}
