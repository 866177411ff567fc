//! The language that the machine is programmed in. `docs/internals/machine.md` teaches it.
//!
//! A [`Program`] is a block of statements that starts anew in the frame after its end. Numbers are
//! whole, from 0 to [`MAX`], and subtraction stops at 0. A number's type is its [`Range`], which [`check`] works
//! out. `interpret` says what a program means, and [`lower`](super::lower) makes CEs that do that.

mod build;
mod check;
mod expr;
mod flatten;
pub(super) mod interpret;
#[cfg(test)]
pub(super) mod parse;
mod print;
mod range;
mod record;
#[cfg(test)]
mod tests;

pub(super) use check::check;
pub(super) use expr::{Expr, Operator, Term, Values, select};
pub(super) use range::Range;
pub(super) use range::Ranges;
pub(super) use record::Records;

use crate::model::grid::{Pos, Size};

/// The greatest number. The game's own limit is one more, which the lowering keeps for itself.
pub(super) const MAX: usize = 9998;

/// The greatest entry of a table, which a level stores as two letters out of 80.
pub(super) const MAX_ENTRY: usize = 80 * 80 - 1;

/// The layers of a shelf that a [`Statement::Copy`] can switch on.
pub(super) const LAYERS: usize = 12;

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
    pub stacks: Vec<Declared<StackType>>,
    /// Each may call only later ones.
    pub procedures: Vec<Declared<Vec<Statement>>>,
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
    /// anywhere in the play area, but must not overlap. If there are none, each cell of the area is
    /// a site. A cell keeps the first copy that it gets.
    pub sites: Vec<Pos>,
}

impl Canvas {
    pub fn site_count(&self) -> usize {
        if self.sites.is_empty() { self.area.area() } else { self.sites.len() }
    }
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

/// A list that is kept from frame to frame. It starts with its least number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ArrayType {
    pub length: usize,
    pub max: usize,
    /// Its numbers are from 1, and one loop reads them with [`Statement::Scan`].
    pub is_row: bool,
}

/// Room for so many sets of the numbers of some states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StackType {
    pub depth: usize,
    pub states: Vec<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stack(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Procedure(pub usize);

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
    /// Reads a row at no cost. Over the passes of its loop, `index` has to rise through the whole row.
    Scan {
        result: Register,
        row: Array,
        index: Expr,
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
    /// A loop with one pass in each frame.
    While(Expr, Vec<Statement>),
    /// Runs a procedure. What follows runs in the frame after its end.
    Call(Procedure),
    /// Saves the stack's states, unless it is full.
    Push(Stack),
    /// Brings back the numbers that were saved last, if there are any.
    Pop(Stack),
    Raise(Signal, Expr),
    /// Starts a copy, if the copier is [`READY`]. Of several in one frame, the last counts.
    Copy(Order),
    /// Stops the program after this frame. The play area wakes when its copies have arrived. In a
    /// run, the program goes on when the player takes the stairs.
    Wake,
}

/// What to copy, and where to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Order {
    pub shelf: Expr,
    pub site: Expr,
    /// A bit for each of the shelf's [`LAYERS`] that is to lie on top of it.
    pub layers: Expr,
}

impl Statement {
    /// Whether the program can leave it in a later frame than it has come to it.
    fn spans_frames(&self) -> bool {
        match self {
            Self::While(..) | Self::Call(_) => true,
            Self::If(_, body) => body.iter().any(Self::spans_frames),
            _ => false,
        }
    }
}

/// Runs `body` for each `index` below `count`, all in one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loop {
    pub index: Register,
    pub count: usize,
    pub body: Vec<Statement>,
}
