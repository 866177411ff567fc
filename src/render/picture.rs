//! Pixels, and the PNG file of them.

use std::io::Write;

use super::font;
use super::palette::{Colour, Palette};
use crate::diag::Diagnostic;
use crate::model::grid::{Grid, Pos, Rect, Size};

/// A larger picture would need gigabytes of memory to view.
pub(super) const MOST_PIXELS: i64 = 200_000_000;
pub(super) const TOO_LARGE: &str = "choose a smaller scale, a smaller area or fewer seeds";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Picture(pub Grid<Colour>);

impl Picture {
    pub fn new(size: Size, colour: Colour) -> Self {
        Self(Grid::filled(size, colour))
    }

    pub fn size(&self) -> Size {
        self.0.size()
    }

    /// Copies `other`, which must fit, with its top left corner at `origin`.
    pub fn paste(&mut self, other: &Self, origin: Pos) {
        let width = self.size().width;
        for (y, row) in (origin.y..).zip(other.0.rows()) {
            let start = (y * width + origin.x) as usize;
            self.0.cells_mut()[start..start + row.len()].copy_from_slice(row);
        }
    }

    /// The same with each pixel `scale` times as wide and high.
    pub fn enlarged(&self, scale: i32) -> Self {
        let size = pixels(self.0.rect(), scale).size;
        Self(Grid::from_fn(size, |pos| self.0[Pos::new(pos.x / scale, pos.y / scale)]))
    }

    /// Writes `text` with dots of `dot` × `dot` pixels.
    pub fn write(&mut self, text: &str, origin: Pos, dot: i32, colour: Colour) {
        for pos in font::pixels(text) {
            let corner = origin.offset(pos.x * dot, pos.y * dot);
            self.0.fill(Rect::new(corner, Size::new(dot, dot)), colour);
        }
    }

    /// Draws a line of two pixels along the inside of `rect`.
    pub fn outline(&mut self, rect: Rect, colour: Colour) {
        for pos in rect.positions().filter(|&pos| !rect.grown(-2).contains(pos)) {
            self.0[pos] = colour;
        }
    }

    pub fn into_png(self, scale: u8) -> Result<Vec<u8>, Diagnostic> {
        png(self.size(), scale, palette_of(&[&self]), &mut [self].into_iter())
    }
}

/// The pixels of a rectangle of cells that are `side` pixels wide.
pub(super) fn pixels(Rect { origin, size }: Rect, side: i32) -> Rect {
    let origin = Pos::new(origin.x * side, origin.y * side);
    Rect::new(origin, Size::new(size.width * side, size.height * side))
}

/// The pixels of one such cell.
pub(super) fn cell(pos: Pos, side: i32) -> Rect {
    pixels(Rect::new(pos, Size::new(1, 1)), side)
}

/// `size` times `scale`, if a picture can be so large.
pub(super) fn scaled(size: Size, scale: u8) -> Result<Size, Diagnostic> {
    let (width, height) = (size.width * i32::from(scale), size.height * i32::from(scale));
    if !(1..=MOST_PIXELS).contains(&(i64::from(width) * i64::from(height))) {
        return Err(Diagnostic::error(format!("a picture cannot have {width} × {height} pixels"))
            .hint(TOO_LARGE));
    }
    Ok(Size::new(width, height))
}

/// Our own colours and those of `pictures`, unless they are too many for a PNG to number.
pub(super) fn palette_of(pictures: &[&Picture]) -> Option<Palette> {
    let mut palette = Palette::default();
    let mut runs = pictures.iter().flat_map(|it| it.0.cells().chunk_by(Colour::eq));
    runs.all(|run| palette.number(run[0]) < Palette::MOST).then_some(palette)
}

/// The PNG of `bands`, which come to `size` when each lies under the one before.
pub(super) fn png(
    size: Size,
    scale: u8,
    mut palette: Option<Palette>,
    bands: &mut dyn Iterator<Item = Picture>,
) -> Result<Vec<u8>, Diagnostic> {
    let Size { width, height } = scaled(size, scale)?;
    let (mut bytes, scale) = (Vec::new(), usize::from(scale));
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::NoFilter);
    if let Some(palette) = &palette {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.rgb().to_vec());
    }
    let written = encoder.write_header().and_then(|mut writer| {
        let (mut stream, mut row) = (writer.stream_writer()?, Vec::new());
        for band in bands {
            for pixels in band.0.rows() {
                row.clear();
                match &mut palette {
                    Some(palette) => palette.encode(pixels, scale, &mut row),
                    None => pixels.iter().for_each(|it| (0..scale).for_each(|_| row.extend(it.0))),
                }
                (0..scale).try_for_each(|_| stream.write_all(&row))?;
            }
        }
        stream.finish()?;
        writer.finish()
    });
    written.map_err(|error| Diagnostic::error(format!("cannot make the PNG: {error}")))?;
    Ok(bytes)
}
