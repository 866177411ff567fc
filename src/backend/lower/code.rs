//! The instructions between a program and its CEs.
//!
//! A variable will be a CE's score. An instruction will be one cell of that CE: it works in the
//! cell's own value, and can read any score, but can write only its own.

use super::memory::{Memory, Tables};
use crate::backend::ir::{Array, Expr, Register};
use crate::backend::part::{self, SCORE, VALUE};
use crate::model::level::{CustomElement, Operator};

/// An index into [`Code::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Var(pub usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Variable {
    /// It has a CE to itself, with this name.
    Own(String),
    /// The same, and each of its cells raises an event unless it leaves the value at 0.
    Signal(String),
    /// The cells of a row, each of which shows its number in turn.
    Row(Array),
    /// A signal that one instruction raises, with an address.
    Port(Memory),
    /// One instruction of the program computes it.
    Temporary,
    /// A number that is written in letters, and differs between the passes of a loop.
    Literal,
}

impl Variable {
    /// The pages that its CE has for instructions.
    pub fn pages(&self) -> usize {
        // One is for the first frame, one for the last, and two raise a signal.
        CustomElement::MAX_PAGES
            - if matches!(self, Self::Signal(_) | Self::Port(_)) { 4 } else { 2 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Number(usize),
    /// The value of the instruction's own cell.
    Value,
    Score(Var),
    /// A random number below this.
    Random(usize),
}

impl From<usize> for Operand {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Self {
        Self::Score(var)
    }
}

/// One action, and so one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Op(pub part::Register, pub Operator, pub Operand);

impl Op {
    pub fn reads(self) -> Option<Var> {
        if let Operand::Score(var) = self.2 { Some(var) } else { None }
    }

    /// The same, but it reads the variable in whose CE its operand lives.
    pub fn at_home(self, home: impl Fn(Var) -> Var) -> Self {
        Self(self.0, self.1, self.reads().map_or(self.2, |var| home(var).into()))
    }
}

/// An action on the value.
pub(super) fn value(operator: Operator, operand: impl Into<Operand>) -> Op {
    Op(VALUE, operator, operand.into())
}

/// An action on the score.
pub(super) fn score(operator: Operator, operand: impl Into<Operand>) -> Op {
    Op(SCORE, operator, operand.into())
}

#[derive(Clone, Debug)]
pub(super) struct Instruction<'a> {
    pub target: Var,
    pub work: Work<'a>,
    /// The part of the program that it belongs to.
    pub part: &'a str,
}

#[derive(Clone, Debug)]
pub(super) enum Work<'a> {
    /// The result depends only on the scores that it reads.
    Pure(Vec<Op>),
    /// It has to run each time, even if nothing reads its target.
    Effect(Vec<Op>),
    /// Runs `address` in `port`, and then `ops`, which read the word that was fetched.
    Fetch { memory: Memory, port: Var, address: Vec<Op>, ops: Vec<Op> },
    /// An expression of loop indices and tables, which the compiler works out.
    Literal(&'a Expr),
    /// The cell of a row that such an expression is the index of.
    Scan(&'a Expr),
}

#[derive(Clone, Debug)]
pub(super) enum Item<'a> {
    Instruction(Instruction<'a>),
    Loop { index: Register, count: usize, body: Vec<Item<'a>> },
}

/// A program's instructions, with its loops still in them.
pub(super) struct Code<'a> {
    pub items: Vec<Item<'a>>,
    pub variables: Vec<Variable>,
    /// The variable of each state and input.
    pub registers: Vec<Option<Var>>,
    pub signals: Vec<Var>,
    /// For each draw, the variable that adds up the weights, and the signal that carries its ticket.
    pub draws: Vec<(Var, Var)>,
    pub tables: Tables,
    /// Where words are fetched from.
    pub fetched: Vec<Memory>,
}

/// The variables through which tables and arrays are reached. `memory` tells how.
impl Var {
    pub const FETCHED: Self = Self(0);
    pub const TO_STORE: Self = Self(1);
    pub const TO_ERASE: Self = Self(2);

    pub fn predefined() -> Vec<Variable> {
        ["fetched", "to store", "to erase"].map(|name| Variable::Own(name.to_owned())).into()
    }
}

/// One cell of the circuit.
#[derive(Clone, Debug)]
pub(super) struct Cell<'a> {
    pub target: Var,
    pub action: Action,
    pub part: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Run(Vec<Op>),
    Load(usize),
}

impl Action {
    pub fn ops(&self) -> &[Op] {
        if let Self::Run(ops) = self { ops } else { &[] }
    }
}
