//! The numbers that an expression can have, which are its type.

use std::fmt;

use super::{Expr, Operator, Program, Register, Storage};

/// The numbers from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::backend) struct Range {
    pub min: usize,
    pub max: usize,
}

impl Range {
    pub const fn up_to(max: usize) -> Self {
        Self { min: 0, max }
    }

    /// Its number, if it has only one.
    pub fn constant(self) -> Option<usize> {
        (self.min == self.max).then_some(self.min)
    }

    fn around(numbers: impl Iterator<Item = usize> + Clone) -> Self {
        Self { min: numbers.clone().min().unwrap_or(0), max: numbers.max().unwrap_or(0) }
    }

    fn after(operator: Operator, left: Self, right: Self) -> Self {
        let are_constant = left.constant().and(right.constant()).is_some();
        match operator {
            Operator::Modulo if left.max < right.min => left,
            Operator::Modulo if !are_constant => {
                Self::up_to(left.max.min(right.max.saturating_sub(1)))
            }
            Operator::Equal if !are_constant => {
                Self::up_to((left.min <= right.max && right.min <= left.max).into())
            }
            // Every other operator only rises or only falls with each of its sides.
            _ => {
                let corners = [left.min, left.max].map(|l| [(l, right.min), (l, right.max)]);
                Self::around(corners.into_iter().flatten().map(|(l, r)| operator.apply(l, r)))
            }
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..={}", self.min, self.max)
    }
}

/// The range of each register of a program.
#[derive(Clone, Debug)]
pub(in crate::backend) struct Ranges<'a> {
    program: &'a Program,
    registers: Vec<Range>,
}

impl<'a> Ranges<'a> {
    /// With those of the locals still to be [`set`](Self::set).
    pub fn declared(program: &'a Program) -> Self {
        let declared = |storage| match storage {
            Storage::State { max, .. } | Storage::Input { max } => Range::up_to(max),
            Storage::Local => Range::up_to(0),
        };
        Self { program, registers: program.registers.iter().map(|it| declared(it.what)).collect() }
    }

    pub fn set(&mut self, local: Register, range: Range) {
        self.registers[local.0] = range;
    }

    pub fn of(&self, expr: &Expr) -> Range {
        match expr {
            Expr::Number(number) => Range { min: *number, max: *number },
            Expr::Register(register) => self.registers[register.0],
            Expr::Entry(table, index) => {
                let Range { min, max } = self.of(index);
                Range::around(
                    self.program.tables[table.0].what.iter().copied().take(max + 1).skip(min),
                )
            }
            Expr::Item(array, _) => {
                let array = self.program.arrays[array.0].what;
                Range { min: array.is_row.into(), max: array.max }
            }
            Expr::Not(condition) => {
                Range::after(Operator::Subtract, Range { min: 1, max: 1 }, self.of(condition))
            }
            Expr::Binary(operator, sides) => {
                Range::after(*operator, self.of(&sides[0]), self.of(&sides[1]))
            }
            Expr::Select(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.of(part));
                match condition.constant() {
                    Some(0) => otherwise,
                    Some(_) => then,
                    None => Range::around(
                        [then.min, then.max, otherwise.min, otherwise.max].into_iter(),
                    ),
                }
            }
        }
    }
}
