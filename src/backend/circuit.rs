//! The row of cells in which the machine does its sums.
//!
//! The game visits cells in reading order, so a row of CEs whose pages run in every frame is a
//! program that runs once a frame. A level file cannot store a value for each cell; a cell's
//! constants are therefore letters above and below it, which it reads by their element numbers.

use super::part::{Operand, Part, Register, above, below};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos};

/// The number of letters, which have consecutive element numbers.
pub(super) const DIGITS: usize = 80;

/// The element number of the digit 0.
pub(super) const ZERO: usize = Element::CHAR_SPACE.index();

/// The letter for `digit`, which is below [`DIGITS`].
pub(super) fn digit(digit: usize) -> Element {
    let letter = u16::try_from(ZERO + digit.min(DIGITS - 1)).ok().and_then(Element::from_number);
    letter.unwrap_or(Element::CHAR_SPACE)
}

impl Part<'_> {
    /// Sets `register` to the number of a [`Tile::numbered`] in every frame. On the way it is never
    /// 0, which would be an event.
    pub fn loads(self, register: Register) -> Self {
        let high = [
            register.set(Operand::TriggerNumber),
            register.minus(ZERO - 1),
            register.times(DIGITS),
        ];
        let low = [register.plus(Operand::TriggerNumber), register.minus(DIGITS + ZERO)];
        self.run(above(), high).run(below(), low)
    }
}

/// A cell of the circuit, with the cells above and below it.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub above: Element,
    pub unit: Element,
    pub below: Element,
}

impl Tile {
    /// The rows that a tile covers.
    pub const HEIGHT: i32 = 3;

    /// Two digits hold more than anything that fits in a playfield can number.
    pub fn numbered(unit: Element, number: usize) -> Self {
        Self { above: digit(number / DIGITS), unit, below: digit(number % DIGITS) }
    }

    /// Draws it downwards from `top`.
    pub fn draw(self, map: &mut Grid<Element>, top: Pos) {
        for (dy, element) in (0..).zip([self.above, self.unit, self.below]) {
            map[top.offset(0, dy)] = element;
        }
    }
}

impl From<Element> for Tile {
    fn from(unit: Element) -> Self {
        Self { above: Element::STEELWALL, unit, below: Element::STEELWALL }
    }
}
