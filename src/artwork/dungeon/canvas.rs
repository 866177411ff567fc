//! Tiles of pixels, and sheets of them as PNG.

use crate::model::grid::{Grid, Pos, Size};

/// The pixels along a tile's side.
pub(super) const TILE: i32 = 32;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour([u8; 4]);

impl Colour {
    pub const CLEAR: Self = Self([0; 4]);

    /// From `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        Self((hex << 8 | 0xff).to_be_bytes())
    }

    /// Lighter by `amount`, or darker if that is negative.
    pub fn lightened(self, amount: i32) -> Self {
        let [red, green, blue, opacity] = self.0;
        let lightened = |channel: u8| (i32::from(channel) + amount).clamp(1, 255) as u8;
        Self([lightened(red), lightened(green), lightened(blue), opacity])
    }
}

pub(super) type Picture = Grid<Colour>;

pub(super) fn paint(colour: impl Fn(i32, i32) -> Colour) -> Picture {
    Grid::from_fn(Size::new(TILE, TILE), |Pos { x, y }| colour(x, y))
}

/// A number from `-spread` to `spread` that looks random but depends only on the place.
pub(super) fn noise(x: i32, y: i32, spread: i32) -> i32 {
    let mixed =
        (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_add(7).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16;
    mixed as i32 % (2 * spread + 1) - spread
}

/// The light at a pixel of courses of stones of `size`, every other one shifted by `shift`:
/// dark in the joints, bright along a stone's upper edge, and different for each stone.
pub(super) fn brickwork(x: i32, y: i32, size: Size, shift: i32) -> i32 {
    let row = y / size.height;
    let x = (x + row % 2 * shift) % TILE;
    match (x % size.width, y % size.height) {
        (across, down) if across == size.width - 1 || down == size.height - 1 => -16,
        (0, _) | (_, 0) => 7,
        _ => noise(x / size.width, row, 4) + noise(x, y, 2),
    }
}

pub(super) fn sheet(tiles: &[Picture], columns: usize) -> Vec<u8> {
    let size = Size::new(columns as i32 * TILE, tiles.len().div_ceil(columns) as i32 * TILE);
    let pixels = Grid::from_fn(size, |Pos { x, y }| {
        let tile = tiles.get((y / TILE) as usize * columns + (x / TILE) as usize);
        tile.map_or(Colour::CLEAR, |tile| tile[Pos::new(x % TILE, y % TILE)]).0
    });
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, size.width as u32, size.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder
        .write_header()
        .and_then(|mut it| it.write_image_data(pixels.cells().as_flattened()));
    written.expect("an image of the size that it declares can be written to memory");
    png
}
