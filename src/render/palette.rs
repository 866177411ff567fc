//! Colours, and the list of them that a file holds.

use crate::model::sorted::Order;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use strum::VariantArray;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Colour(pub [u8; 3]);

impl Colour {
    pub const BLACK: Self = Self::hex(0x000000);
    pub const WHITE: Self = Self::hex(0xf6f4ee);
    /// What lies around the pictures of a sheet.
    pub const BACKGROUND: Self = Self::hex(0x23222e);

    const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    fn distance(self, other: Self) -> u32 {
        self.0.iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }
}

/// A colour in three shades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(super) enum Tint {
    Steel,
    Brick,
    Earth,
    Stone,
    Red,
    Orange,
    Yellow,
    Green,
    Moss,
    Cyan,
    Blue,
    Purple,
    Pink,
    Skin,
    Coal,
}

impl Tint {
    pub fn dark(self) -> Colour {
        self.shades()[0]
    }

    pub fn plain(self) -> Colour {
        self.shades()[1]
    }

    pub fn light(self) -> Colour {
        self.shades()[2]
    }

    /// A bright tint for `number`, which differs from those of the neighbouring numbers.
    pub fn numbered(number: usize) -> Self {
        use Tint::*;
        [Pink, Green, Orange, Blue, Yellow, Purple, Cyan, Red][number % 8]
    }

    fn shades(self) -> [Colour; 3] {
        let shades = match self {
            Self::Steel => [0x4e4e52, 0x7e7e83, 0xaaaaaf],
            Self::Brick => [0x484848, 0xa2a2a2, 0xc6c6c6],
            Self::Earth => [0x743808, 0x964c0c, 0xb46418],
            Self::Stone => [0x545250, 0x8e8c88, 0xd0cec8],
            Self::Red => [0x861014, 0xe01c1c, 0xff8070],
            Self::Orange => [0xa05008, 0xf08c14, 0xffc060],
            Self::Yellow => [0x987008, 0xf2c820, 0xfff09a],
            Self::Green => [0x0c6c1c, 0x1cbc30, 0x8cf590],
            Self::Moss => [0x063c0c, 0x107818, 0x30a830],
            Self::Cyan => [0x1c60c8, 0x70b0fa, 0xc8e4ff],
            Self::Blue => [0x142490, 0x3058e8, 0x88a8ff],
            Self::Purple => [0x601070, 0xb424c4, 0xe890f0],
            Self::Pink => [0x85265f, 0xe85aa8, 0xffadd9],
            Self::Skin => [0x8a6240, 0xc99b66, 0xffd2a8],
            Self::Coal => [0x141414, 0x303030, 0x686868],
        };
        shades.map(Colour::hex)
    }
}

/// Colours by number. By default they are those of our own tiles.
#[derive(Clone, Debug)]
pub(super) struct Palette {
    colours: Vec<[u8; 3]>,
    numbers: FxHashMap<Colour, usize>,
}

impl Default for Palette {
    fn default() -> Self {
        let mut palette = Self::empty();
        let plain = [Colour::BLACK, Colour::WHITE, Colour::BACKGROUND];
        for colour in plain.into_iter().chain(Tint::VARIANTS.iter().flat_map(|it| it.shades())) {
            palette.number(colour);
        }
        palette
    }
}

impl Palette {
    /// The most colours that a PNG or a GIF can number.
    pub const MOST: usize = 256;
    /// The number of no colour. In a GIF it leaves the pixel of the frame before.
    pub const UNCHANGED: u8 = 0;

    fn empty() -> Self {
        Self { colours: vec![[0; 3]], numbers: FxHashMap::default() }
    }

    /// At most [`Palette::MOST`] colours for pixels that come so many times each. Where they are
    /// more, a rare one gets the number of the nearest that is kept.
    pub fn reduced(counts: &FxHashMap<Colour, usize>) -> Self {
        let mut colours = Vec::from_iter(counts.keys().copied());
        colours.order_by_key(|colour| (Reverse(counts[colour]), *colour));
        let mut palette = Self::default();
        let added = colours.iter().filter(|it| !palette.numbers.contains_key(it)).count();
        if palette.len() + added > Self::MOST {
            palette = Self::empty();
        }
        for &colour in &colours {
            if palette.len() < Self::MOST || palette.numbers.contains_key(&colour) {
                palette.number(colour);
                continue;
            }
            let distance = |&number: &usize| colour.distance(Colour(palette.colours[number]));
            let nearest = (1..Self::MOST).min_by_key(distance).unwrap_or(1);
            palette.numbers.insert(colour, nearest);
        }
        palette
    }

    pub fn len(&self) -> usize {
        self.colours.len()
    }

    /// Red, green and blue of each colour in turn.
    pub fn rgb(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    /// The number of `colour`, which is added if it is new.
    pub fn number(&mut self, colour: Colour) -> usize {
        *self.numbers.entry(colour).or_insert_with(|| {
            self.colours.push(colour.0);
            self.colours.len() - 1
        })
    }

    /// Adds the number of each of `pixels` to `row`, `scale` times. They have to fit a byte.
    pub fn encode(&mut self, pixels: &[Colour], scale: usize, row: &mut Vec<u8>) {
        for run in pixels.chunk_by(Colour::eq) {
            row.resize(row.len() + run.len() * scale, self.number(run[0]) as u8);
        }
    }
}
