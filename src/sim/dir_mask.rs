//! Directions as the game stores them: a bit mask that usually, but not always, has one bit set.

use std::ops::{BitAnd, BitOr};

use enumset::EnumSet;

use crate::model::grid::{Direction, Pos};

/// A heading, a side of a cell, or several of either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct DirMask(u8);

impl DirMask {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
    pub const UP: Self = Self(4);
    pub const DOWN: Self = Self(8);
    pub const HORIZONTAL: Self = Self(3);
    pub const VERTICAL: Self = Self(12);
    pub const ANY: Self = Self(15);

    /// The order in which the game checks a cell's neighbours.
    pub const AROUND: [Self; 4] = [Self::UP, Self::LEFT, Self::RIGHT, Self::DOWN];

    /// The directions to the cells of a 3 × 3 content, in reading order.
    pub const SQUARE: [Self; 9] =
        [Self(5), Self(4), Self(6), Self(1), Self(0), Self(2), Self(9), Self(8), Self(10)];

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 15)
    }

    /// The straight or diagonal direction in which `to` lies from `from`.
    pub fn between(from: Pos, to: Pos) -> Self {
        let bit = |holds: bool, dir: Self| if holds { dir } else { Self::NONE };
        bit(to.x < from.x, Self::LEFT)
            | bit(to.x > from.x, Self::RIGHT)
            | bit(to.y < from.y, Self::UP)
            | bit(to.y > from.y, Self::DOWN)
    }

    pub const fn index(self) -> usize {
        self.0 as usize & 15
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn is_straight(self) -> bool {
        self.0.is_power_of_two()
    }

    pub const fn is_diagonal(self) -> bool {
        self.intersects(Self::HORIZONTAL) && self.intersects(Self::VERTICAL)
    }

    /// Drops one of each pair of opposite directions: left wins over right, and up over down.
    pub const fn without_opposites(self) -> Self {
        Self(self.0 & !((self.0 & 0b0101) << 1))
    }

    /// The opposite direction; none for a mask that holds both left and right, or up and down.
    pub const fn opposite(self) -> Self {
        self.look_up(&[0, 2, 1, 0, 8, 10, 9, 0, 4, 6, 5, 0, 0, 0, 0, 0])
    }

    /// A quarter turn anticlockwise; none unless the direction is straight.
    pub const fn left(self) -> Self {
        self.look_up(&[0, 8, 4, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0])
    }

    /// A quarter turn clockwise; none unless the direction is straight.
    pub const fn right(self) -> Self {
        self.left().opposite()
    }

    /// Both directions at right angles to a straight one.
    pub const fn perpendicular(self) -> Self {
        if self.intersects(Self::HORIZONTAL) { Self::VERTICAL } else { Self::HORIZONTAL }
    }

    /// 1 for right and down, -1 for left and up, and otherwise 0.
    pub const fn sign(self) -> i16 {
        let signs: &'static [i16; 16] = &[0, -1, 1, 0, -1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
        signs[self.index()]
    }

    const fn look_up(self, table: &'static [u8; 16]) -> Self {
        Self(table[self.index()])
    }
}

impl From<EnumSet<Direction>> for DirMask {
    fn from(directions: EnumSet<Direction>) -> Self {
        Self(directions.as_u8())
    }
}

impl BitOr for DirMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for DirMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
