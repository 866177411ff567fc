//! Many pictures with their captions in one PNG.

use super::font;
use super::palette::{Colour, Tint};
use super::picture::{self, MOST_PIXELS, Picture, TOO_LARGE};
use crate::diag::Diagnostic;
use crate::model::grid::{Pos, Size};

/// The pixels between two thumbnails, and those of a title and of a remark under one.
const GAP: i32 = 12;
const TITLE: i32 = 17;
const REMARK: i32 = 7;
/// The pixels that a dot of a title's letters is wide.
pub(super) const TITLE_DOT: i32 = 2;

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

    fn draw(&self, band: &mut Picture, origin: Pos) {
        band.paste(&self.picture, origin);
        let below = origin.offset(0, self.picture.size().height + 4);
        let remarks = (0..).zip(&self.remarks);
        let remarks =
            remarks.map(|(line, text)| (text, TITLE - 4 + line * REMARK, 1, Tint::Brick.plain()));
        for (text, y, dot, colour) in remarks.chain([(&self.title, 0, TITLE_DOT, Colour::WHITE)]) {
            let letters = (self.outer_size().width - GAP) / (dot * (font::GLYPH.width + 1));
            let text: String = text.chars().take(letters as usize).collect();
            band.write(&text, below.offset(0, y), dot, colour);
        }
    }
}

/// Thumbnails in rows, somewhat wider than high.
#[derive(Default)]
pub(super) struct Sheet {
    thumbnails: Vec<Thumbnail>,
    pixels: usize,
}

/// Thumbnails side by side, each with its left edge.
#[derive(Default)]
struct Row<'a> {
    thumbnails: Vec<(i32, &'a Thumbnail)>,
    size: Size,
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.thumbnails.is_empty()
    }

    /// Adds a thumbnail, but a chunk only once. Fails as soon as the sheet is too large, so that
    /// the rest need not be drawn.
    pub fn add(&mut self, thumbnail: Thumbnail) -> Result<(), Diagnostic> {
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
        // The first row is the margin at the top.
        let mut rows = vec![Row { size: Size::new(0, GAP), ..Row::default() }];
        for thumbnail in &self.thumbnails {
            if rows.len() == 1 || rows[rows.len() - 1].size.width >= full_width {
                rows.push(Row::default());
            }
            let (last, outer) = (rows.len() - 1, thumbnail.outer_size());
            let Row { thumbnails, size } = &mut rows[last];
            thumbnails.push((GAP + size.width, thumbnail));
            *size = Size::new(size.width + outer.width, size.height.max(outer.height));
        }
        let width = GAP + rows.iter().map(|row| row.size.width).fold(0, i32::max);
        let size = Size::new(width, rows.iter().map(|row| row.size.height).sum());
        let mut bands = rows.iter().map(|row| {
            let mut band = Picture::new(Size::new(width, row.size.height), Colour::BACKGROUND);
            row.thumbnails.iter().for_each(|(left, it)| it.draw(&mut band, Pos::new(*left, 0)));
            band
        });
        let pictures = Vec::from_iter(self.thumbnails.iter().map(|it| &it.picture));
        picture::png(size, scale, picture::palette_of(&pictures), &mut bands)
    }
}
