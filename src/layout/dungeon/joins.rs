//! The 47 shapes of wall, each given by the neighbours that it joins.

use crate::model::element::Element;

/// The steps to a cell's neighbours, clockwise from the top. Each has the bit of its index.
pub(super) const AROUND: [(i32, i32); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The neighbours that a wall joins. A corner counts only if both sides next to it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Joins(u8);

impl Joins {
    pub const COUNT: usize = 47;

    /// Walled in on all sides.
    pub const SOLID: Self = Self(u8::MAX);

    /// The shape for a wall whose neighbouring walls are the bits of `mask`.
    pub const fn of(mask: u8) -> Self {
        let sides = mask & 0b0101_0101;
        Self(sides | (mask & sides.rotate_left(1) & sides.rotate_right(1)))
    }

    /// Every shape, in the order of their masks, which is that of a wall sheet.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).filter(|&mask| Self::of(mask).0 == mask).map(Self)
    }

    /// The steps to the neighbours that it does not join.
    pub fn gaps(self) -> impl Iterator<Item = (i32, i32)> + Clone {
        (0..8).filter(move |bit| self.0 >> bit & 1 == 0).map(|bit| AROUND[bit])
    }

    /// The nearest of the game's own steel pieces, which have a stripe along their open sides.
    pub fn steel(self) -> Element {
        let open = |bit: u8| self.0 >> bit & 1 == 0;
        match [open(0), open(2), open(4), open(6)] {
            [true, true, true, true] => Element::DC_STEELWALL_2_SINGLE,
            [true, _, true, _] => Element::DC_STEELWALL_1_HORIZONTAL,
            [_, true, _, true] => Element::DC_STEELWALL_1_VERTICAL,
            [true, true, ..] => Element::DC_STEELWALL_1_TOPRIGHT,
            [true, .., true] => Element::DC_STEELWALL_1_TOPLEFT,
            [_, true, true, _] => Element::DC_STEELWALL_1_BOTTOMRIGHT,
            [.., true, true] => Element::DC_STEELWALL_1_BOTTOMLEFT,
            [true, ..] => Element::DC_STEELWALL_1_TOP,
            [_, true, ..] => Element::DC_STEELWALL_1_RIGHT,
            [.., true, _] => Element::DC_STEELWALL_1_BOTTOM,
            [.., true] => Element::DC_STEELWALL_1_LEFT,
            _ if open(1) => Element::DC_STEELWALL_1_TOPRIGHT_2,
            _ if open(3) => Element::DC_STEELWALL_1_BOTTOMRIGHT_2,
            _ if open(5) => Element::DC_STEELWALL_1_BOTTOMLEFT_2,
            _ if open(7) => Element::DC_STEELWALL_1_TOPLEFT_2,
            _ => Element::STEELWALL,
        }
    }
}
