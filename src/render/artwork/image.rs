//! An image file of the game or of a set.

use std::io::Cursor;

use crate::files::image::{Layout, Png, Samples};
use crate::model::grid::Grid;
use crate::render::palette::Colour;

/// The most memory that an image may take: 4096 × 4096 pixels with alpha.
const MOST_BYTES: usize = 64 << 20;

/// A colour as it looks over black, and how much of what lies behind it hides.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::render) struct Pixel(pub [u8; 4]);

impl Pixel {
    pub fn solid(Colour([red, green, blue]): Colour) -> Self {
        Self([red, green, blue, u8::MAX])
    }

    pub fn over(self, behind: Colour) -> Colour {
        let shines = |at: usize| u16::from(behind.0[at]) * u16::from(u8::MAX - self.0[3]) / 255;
        Colour(std::array::from_fn(|at| self.0[at].saturating_add(shines(at) as u8)))
    }
}

pub(in crate::render) type Image = Grid<Pixel>;

/// The pixels of a PNG. As in the game, black is transparent in one without transparency.
pub(super) fn decode(bytes: &[u8]) -> Option<Image> {
    let stream = &mut Cursor::new(bytes);
    let png = Png::open(stream, Samples::WithAlpha).ok()?;
    let has_alpha = png.has_alpha();
    let image = png.pixels(MOST_BYTES).ok()?;
    let Layout::Channels(count) = image.layout else { return None };
    let pixels = image.samples.chunks(count).map(|pixel| {
        let (&alpha, colour) = pixel.split_last().unwrap_or((&0, &[0]));
        let alpha = if has_alpha || colour.iter().any(|&it| it > 0) { alpha } else { 0 };
        let dimmed = |at| (u16::from(colour[at % colour.len()]) * u16::from(alpha) / 255) as u8;
        Pixel([dimmed(0), dimmed(1), dimmed(2), alpha])
    });
    Grid::from_cells(image.size, pixels.collect())
}
