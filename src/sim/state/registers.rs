//! The numbers that pages calculate with.

use std::ops::{Index, IndexMut};

use crate::model::element::Element;

/// A CE's score, or one of two numbers that are not kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) struct Register(u16);

impl Register {
    /// The CE value of the cell whose pages are running.
    pub const VALUE: Self = Self(Element::CUSTOM_COUNT as u16);
    pub const ZERO: Self = Self(Self::VALUE.0 + 1);

    /// Only CEs have a score.
    #[inline]
    pub fn score_of(element: Element) -> Self {
        if element.is_custom() { Self(element.custom_index() as u16) } else { Self::ZERO }
    }
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Registers([i32; Element::CUSTOM_COUNT + 2]);

impl Registers {
    pub fn new(score_of: impl Fn(Element) -> u16) -> Self {
        let mut registers = Self([0; _]);
        Element::customs().for_each(|it| registers[Register::score_of(it)] = score_of(it).into());
        registers
    }

    /// The scores of the first `customs` CEs.
    pub fn scores(&self, customs: usize) -> &[i32] {
        &self.0[..customs]
    }
}

impl Index<Register> for Registers {
    type Output = i32;

    #[inline]
    fn index(&self, register: Register) -> &i32 {
        &self.0[usize::from(register.0)]
    }
}

impl IndexMut<Register> for Registers {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut i32 {
        &mut self.0[usize::from(register.0)]
    }
}
