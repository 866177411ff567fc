//! Pixels, and the PNG file of them.

use super::font;
use super::palette::{Colour, Palette, Tint};
use crate::diag::Diagnostic;
use crate::model::grid::{Grid, Pos, Rect, Size};

/// A larger picture would need gigabytes of memory to view.
const MOST_PIXELS: i64 = 200_000_000;
const TOO_LARGE: &str = "choose a smaller scale, a smaller area or fewer seeds";

/// The pixels between two thumbnails, and those of a title and of a remark under one.
const GAP: i32 = 12;
const TITLE: i32 = 17;
const REMARK: i32 = 7;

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

    /// The colours of `rect`, with each pixel `scale` times as wide and high.
    pub fn indices(&self, rect: Rect, scale: u8) -> Vec<u8> {
        let scale = usize::from(scale);
        let mut indices = Vec::with_capacity(rect.size.area() * scale * scale);
        for row in self.0.rows().take(rect.bottom() as usize).skip(rect.origin.y as usize) {
            let row = &row[rect.origin.x as usize..rect.right() as usize];
            for _ in 0..scale {
                indices.extend(row.iter().flat_map(|colour| std::iter::repeat_n(colour.0, scale)));
            }
        }
        indices
    }

    pub fn to_png(&self, palette: &Palette, scale: u8) -> Result<Vec<u8>, Diagnostic> {
        let Size { width, height } = scaled(self.size(), scale)?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.rgb());
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&self.indices(self.0.rect(), scale))?;
            writer.finish()
        });
        written.map_err(|error| Diagnostic::error(format!("cannot make the PNG: {error}")))?;
        Ok(bytes)
    }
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

/// A picture on a sheet, with a line in large letters and some in small letters under it.
#[derive(PartialEq)]
pub(super) struct Thumbnail {
    pub picture: Picture,
    pub title: String,
    pub remarks: Vec<String>,
}

impl Thumbnail {
    /// The size of the thumbnail on a sheet.
    fn outer_size(&self) -> Size {
        let Size { width, height } = self.picture.size();
        let width = self.remarks.iter().map(|text| font::width(text) + 1).fold(width, i32::max);
        Size::new(
            width.max(96) + GAP,
            height + TITLE + REMARK * self.remarks.len().max(1) as i32 + GAP,
        )
    }
}

/// Thumbnails in rows, somewhat wider than high.
#[derive(Default)]
pub(super) struct Sheet {
    thumbnails: Vec<Thumbnail>,
    pixels: usize,
    palette: Palette,
}

impl Sheet {
    pub fn thumbnails(&self) -> &[Thumbnail] {
        &self.thumbnails
    }

    /// Adds a thumbnail in the colours of `palette`, but a chunk only once. Fails as soon as
    /// the sheet is too large, so that the rest need not be drawn.
    pub fn add(&mut self, mut thumbnail: Thumbnail, palette: &Palette) -> Result<(), Diagnostic> {
        if self.palette == Palette::default() {
            self.palette.clone_from(palette);
        } else if *palette != self.palette {
            let mut own = [None; 256];
            for colour in thumbnail.picture.0.cells_mut() {
                let nearest = || self.palette.colour(palette.get(*colour));
                *colour = *own[usize::from(colour.0)].get_or_insert_with(nearest);
            }
        }
        if !thumbnail.remarks.is_empty() && self.thumbnails.contains(&thumbnail) {
            return Ok(());
        }
        self.pixels += thumbnail.outer_size().area();
        if self.pixels > MOST_PIXELS as usize {
            let message = format!("a sheet cannot have more than {MOST_PIXELS} pixels");
            return Err(Diagnostic::error(message).hint(TOO_LARGE));
        }
        self.thumbnails.push(thumbnail);
        Ok(())
    }

    pub fn to_png(&self, scale: u8) -> Result<Vec<u8>, Diagnostic> {
        let full_width = (self.pixels * 5 / 4).isqrt() as i32;
        let (mut next, mut size) = (Pos::new(GAP, GAP), Size::default());
        let place = |thumbnail: &Thumbnail| {
            let origin = if next.x - GAP < full_width { next } else { Pos::new(GAP, size.height) };
            next = origin.offset(thumbnail.outer_size().width, 0);
            size = Size::new(
                size.width.max(next.x),
                size.height.max(origin.y + thumbnail.outer_size().height),
            );
            origin
        };
        let origins: Vec<Pos> = self.thumbnails.iter().map(place).collect();

        let mut sheet = Picture::new(scaled(size, 1)?, Colour::BACKGROUND);
        for (thumbnail, origin) in self.thumbnails.iter().zip(origins) {
            sheet.paste(&thumbnail.picture, origin);
            let below = origin.offset(0, thumbnail.picture.size().height + 4);
            let remarks = (0..).zip(&thumbnail.remarks);
            let remarks = remarks
                .map(|(line, text)| (text, TITLE - 4 + line * REMARK, 1, Tint::Stone.plain()));
            for (text, y, dot, colour) in remarks.chain([(&thumbnail.title, 0, 2, Colour::WHITE)]) {
                let letters =
                    (thumbnail.outer_size().width - GAP) / (dot * (font::GLYPH.width + 1));
                let text: String = text.chars().take(letters as usize).collect();
                sheet.write(&text, below.offset(0, y), dot, colour);
            }
        }
        sheet.to_png(&self.palette, scale)
    }
}
