//! The colours of a picture. They are few enough for a GIF to hold exactly.

use strum::VariantArray;

/// An index into a [`Palette`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Colour(pub u8);

impl Colour {
    pub const BLACK: Self = Self(0);
    pub const WHITE: Self = Self(1);
    /// What lies around the pictures of a sheet.
    pub const BACKGROUND: Self = Self(2);
    /// In a GIF, the pixel of the frame before.
    pub const UNCHANGED: Self = Self(3);
}

const PLAIN: [u32; 4] = [0x0c0b12, 0xf6f4ee, 0x23222e, 0x000000];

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
    Lime,
    Cyan,
    Blue,
    Purple,
    Pink,
    Skin,
}

impl Tint {
    pub fn dark(self) -> Colour {
        Colour(PLAIN.len() as u8 + 3 * self as u8)
    }

    pub fn plain(self) -> Colour {
        Colour(self.dark().0 + 1)
    }

    pub fn light(self) -> Colour {
        Colour(self.dark().0 + 2)
    }

    /// A bright tint for `number`, which differs from those of the neighbouring numbers.
    pub fn numbered(number: usize) -> Self {
        use Tint::*;
        [Pink, Green, Orange, Blue, Yellow, Purple, Cyan, Red][number % 8]
    }

    fn shades(self) -> [u32; 3] {
        match self {
            Self::Steel => [0x323b52, 0x56637f, 0x8794b0],
            Self::Brick => [0x45262a, 0x84463f, 0xa15f4f],
            Self::Earth => [0x33261c, 0x463424, 0x5c462f],
            Self::Stone => [0x66646b, 0xa09da0, 0xd2cfca],
            Self::Red => [0x821c2a, 0xe03a3e, 0xff8a7a],
            Self::Orange => [0x844616, 0xe08a2e, 0xffc078],
            Self::Yellow => [0x8c7012, 0xf2cd30, 0xfff09a],
            Self::Green => [0x11703f, 0x22c265, 0x8cf5ab],
            Self::Lime => [0x48690f, 0x8fc91f, 0xd9fa6b],
            Self::Cyan => [0x1c7694, 0x4fd0f0, 0xb8f3ff],
            Self::Blue => [0x213a8f, 0x3f74f0, 0x94b8ff],
            Self::Purple => [0x4c2580, 0x9354e0, 0xcda3ff],
            Self::Pink => [0x85265f, 0xe85aa8, 0xffadd9],
            Self::Skin => [0x8a6240, 0xc99b66, 0xffd2a8],
        }
    }
}

/// The colours that every picture has, and then those of a set's artwork.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Palette(Vec<[u8; 3]>);

impl Default for Palette {
    fn default() -> Self {
        let all = PLAIN.into_iter().chain(Tint::VARIANTS.iter().flat_map(|tint| tint.shades()));
        Self(all.map(u32::to_be_bytes).map(|[_, rgb @ ..]| rgb).collect())
    }
}

impl Palette {
    /// Red, green and blue of each colour in turn.
    pub fn rgb(&self) -> &[u8] {
        self.0.as_flattened()
    }

    pub fn get(&self, colour: Colour) -> [u8; 3] {
        self.0[usize::from(colour.0)]
    }

    /// The colour for `rgb`. The fuller the palette is, the sooner a near one has to do.
    pub fn colour(&mut self, rgb: [u8; 3]) -> Colour {
        let distance = |known: &[u8; 3]| -> usize {
            known.iter().zip(rgb).map(|(a, b)| usize::from(a.abs_diff(b)).pow(2)).sum()
        };
        let known = (0..=u8::MAX).zip(&self.0).filter(|&(at, _)| Colour(at) != Colour::UNCHANGED);
        let (error, nearest) = known.map(|(at, it)| (distance(it), at)).min().unwrap_or_default();
        match u8::try_from(self.0.len()) {
            Ok(next) if error > usize::from(next).pow(4) / 4_000_000 => {
                self.0.push(rgb);
                Colour(next)
            }
            _ => Colour(nearest),
        }
    }
}
