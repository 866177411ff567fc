//! The language that the machine is programmed in. `docs/internals/machine.md` teaches it.
//!
//! A [`Program`] is a block of statements that runs once in every frame. Numbers are whole, from 0
//! to [`MAX`], and subtraction stops at 0. A number's type is its [`Range`], which [`check`] works
//! out. `interpret` says what a program means, and [`lower`](super::lower) makes CEs that do that.

mod build;
mod check;
mod expr;
#[cfg(test)]
pub(super) mod interpret;
#[cfg(test)]
pub(super) mod parse;
mod print;
mod range;
#[cfg(test)]
mod tests;

pub(super) use check::check;
pub(super) use expr::{Expr, Operator, Term, Values, select};
pub(super) use range::Range;
pub(super) use range::Ranges;

use crate::model::grid::{Pos, Size};

/// The greatest number. The game's own limit is one more, which the lowering keeps for itself.
pub(super) const MAX: usize = 9998;

/// The greatest entry of a table, which a level stores as two letters out of 80.
pub(super) const MAX_ENTRY: usize = 80 * 80 - 1;

/// The tickets of a [`Statement::Draw`]. Weights that add up to more lose the rest.
pub(super) const TICKETS: usize = 4999;

/// A ticket is the sum of this many random numbers below [`TICKETS`], modulo the total weight. One
/// alone would favour the small tickets. Each further one divides that bias by about 3 ×
/// [`TICKETS`] over the total weight.
pub(super) const DRAWS_PER_TICKET: usize = 4;

/// What the machine does in each frame, and the data that it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Program {
    pub canvas: Canvas,
    pub registers: Vec<Declared<Storage>>,
    /// Constant lists.
    pub tables: Vec<Declared<Vec<usize>>>,
    pub arrays: Vec<Declared<ArrayType>>,
    /// Events for CEs outside the program.
    pub signals: Vec<Declared<()>>,
    pub body: Vec<Statement>,
}

/// What a program can copy, and where to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Canvas {
    /// The play area.
    pub area: Size,
    /// The number of rectangles in the library.
    pub shelves: usize,
    /// The size of each.
    pub piece: Size,
    /// The top left corners of the places that a copy can go to, in reading order. They can be
    /// anywhere in the play area, but must not overlap. A site keeps the first copy that it gets.
    pub sites: Vec<Pos>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Declared<T> {
    pub name: String,
    pub what: T,
}

/// Who writes a register, and how long it keeps its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// Kept from frame to frame.
    State { max: usize, initial: usize },
    /// What CEs outside the program have put there since its last frame, and otherwise 0.
    Input { max: usize },
    /// Written by one statement, and known to the end of that statement's block.
    Local,
}

/// A list that is kept from frame to frame. It starts with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ArrayType {
    pub length: usize,
    pub max: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Register(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Table(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Array(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signal(pub usize);

/// The input that every program has: 1 if the copier can take a copy in this frame.
pub(super) const READY: Register = Register(0);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Statement {
    /// Names what follows, in the list of costs.
    Part(String),
    Let(Register, Expr),
    /// A random number below an odd bound.
    Random(Register, usize),
    /// One of the loop's indices, each as likely as `weight` is after its pass. If all weights are
    /// 0, it is the last.
    Draw {
        result: Register,
        among: Loop,
        weight: Expr,
    },
    Set(Register, Expr),
    Store {
        array: Array,
        index: Expr,
        value: Expr,
    },
    /// The condition only switches the block's effects on. Its random numbers are drawn either way.
    If(Expr, Vec<Statement>),
    For(Loop),
    Raise(Signal, Expr),
    /// Starts a copy, if the copier is [`READY`].
    Copy {
        shelf: Expr,
        site: Expr,
    },
    /// Makes this frame the program's last. The play area wakes when its copies have arrived.
    Wake,
}

/// Runs `body` for each `index` below `count`, all in one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loop {
    pub index: Register,
    pub count: usize,
    pub body: Vec<Statement>,
}
