//! Directions as the game keeps them: a set of bits that is usually, but not always, one bit.

use std::ops::{BitAnd, BitOr};

use enumset::EnumSet;

use crate::model::grid::{Direction, Pos};

/// A heading, a side of a cell, or several of either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Way(u8);

impl Way {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
    pub const UP: Self = Self(4);
    pub const DOWN: Self = Self(8);
    pub const HORIZONTAL: Self = Self(3);
    pub const VERTICAL: Self = Self(12);
    pub const ANY: Self = Self(15);

    /// The order in which a cell looks at its neighbours.
    pub const AROUND: [Self; 4] = [Self::UP, Self::LEFT, Self::RIGHT, Self::DOWN];

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 15)
    }

    /// The straight or diagonal way in which `to` lies from `from`.
    pub fn between(from: Pos, to: Pos) -> Self {
        let bit = |holds: bool, way: Self| if holds { way } else { Self::NONE };
        bit(to.x < from.x, Self::LEFT)
            | bit(to.x > from.x, Self::RIGHT)
            | bit(to.y < from.y, Self::UP)
            | bit(to.y > from.y, Self::DOWN)
    }

    pub const fn index(self) -> usize {
        self.0 as usize & 15
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn is_straight(self) -> bool {
        self.0.is_power_of_two()
    }

    pub const fn is_diagonal(self) -> bool {
        self.meets(Self::HORIZONTAL) && self.meets(Self::VERTICAL)
    }

    /// The way without contradictions: left wins over right, and up over down.
    pub const fn settled(self) -> Self {
        Self(self.0 & !((self.0 & 0b0101) << 1))
    }

    /// The way back. A contradictory way has none.
    pub const fn back(self) -> Self {
        Self([0, 2, 1, 0, 8, 10, 9, 0, 4, 6, 5, 0, 0, 0, 0, 0][self.index()])
    }

    /// A quarter turn anticlockwise. Only a straight way has one.
    pub const fn left(self) -> Self {
        Self([0, 8, 4, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0][self.index()])
    }

    /// A quarter turn clockwise. Only a straight way has one.
    pub const fn right(self) -> Self {
        self.left().back()
    }

    /// Both ways at right angles to a straight one.
    pub const fn across(self) -> Self {
        if self.meets(Self::HORIZONTAL) { Self::VERTICAL } else { Self::HORIZONTAL }
    }

    /// 1 for right and down, -1 for left and up, and otherwise 0.
    pub const fn sign(self) -> i16 {
        [0, -1, 1, 0, -1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0][self.index()]
    }
}

impl From<EnumSet<Direction>> for Way {
    fn from(directions: EnumSet<Direction>) -> Self {
        Self(directions.as_u8())
    }
}

impl BitOr for Way {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Way {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
