//! Expressions, what they mean, and how Rust code writes them.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Rem, Sub};

use super::{Array, Register, Table};

/// A number that can be worked out without any effect. A condition is one that is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::backend) enum Expr {
    Number(usize),
    Register(Register),
    Entry(Table, Box<Expr>),
    Item(Array, Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// A condition, the number if it holds, and the number if it does not.
    Select(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(in crate::backend) enum Operator {
    Add,
    /// Stops at 0.
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Modulo,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    And,
    Or,
}

impl Operator {
    pub fn apply(self, left: usize, right: usize) -> usize {
        match self {
            Self::Add => left + right,
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply | Self::And => left * right,
            Self::Divide => left / right.max(1),
            Self::Modulo => left % right.max(1),
            Self::Min => left.min(right),
            Self::Max | Self::Or => left.max(right),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Equal => (left == right).into(),
        }
    }

    pub fn of(self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        match (self, left.into(), right.into()) {
            (Self::Add, left, Expr::Number(0))
            | (Self::Multiply | Self::Divide, left, Expr::Number(1)) => left,
            (
                Self::Add | Self::Subtract | Self::Multiply,
                Expr::Number(left),
                Expr::Number(right),
            ) => self.apply(left, right).into(),
            (_, left, right) => Expr::Binary(self, Box::new([left, right])),
        }
    }
}

/// What a program's registers, tables and arrays hold at some moment.
#[derive(Clone, Debug)]
pub(in crate::backend) struct Values<'a> {
    pub registers: Vec<usize>,
    pub tables: Vec<&'a [usize]>,
    pub arrays: Vec<Vec<usize>>,
}

impl<'a> Values<'a> {
    /// Before the first frame.
    pub fn initial(program: &'a super::Program) -> Self {
        let initial = |storage| match storage {
            super::Storage::State { initial, .. } => initial,
            _ => 0,
        };
        Self {
            registers: program.registers.iter().map(|it| initial(it.what)).collect(),
            tables: program.tables.iter().map(|it| &it.what[..]).collect(),
            arrays: program
                .arrays
                .iter()
                .map(|it| vec![it.what.is_row.into(); it.what.length])
                .collect(),
        }
    }

    pub fn of(&self, expr: &Expr) -> usize {
        match expr {
            Expr::Number(number) => *number,
            Expr::Register(register) => self.registers[register.0],
            Expr::Entry(table, index) => self.tables[table.0][self.of(index)],
            Expr::Item(array, index) => self.arrays[array.0][self.of(index)],
            Expr::Not(condition) => 1 - self.of(condition),
            Expr::Binary(operator, sides) => match (operator, self.of(&sides[0])) {
                (Operator::Multiply | Operator::And, 0) => 0,
                (_, left) => operator.apply(left, self.of(&sides[1])),
            },
            Expr::Select(parts) => self.of(&parts[2 - self.of(&parts[0])]),
        }
    }
}

impl Expr {
    /// The expressions directly inside it.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Number(_) | Self::Register(_) => &[],
            Self::Entry(_, inner) | Self::Item(_, inner) | Self::Not(inner) => {
                std::slice::from_ref(inner)
            }
            Self::Binary(_, sides) => &sides[..],
            Self::Select(parts) => &parts[..],
        }
    }
}

impl From<usize> for Expr {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<Register> for Expr {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl Table {
    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::Entry(self, Box::new(index.into()))
    }
}

impl Array {
    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::Item(self, Box::new(index.into()))
    }
}

pub(in crate::backend) fn select(
    condition: impl Into<Expr>,
    then: impl Into<Expr>,
    otherwise: impl Into<Expr>,
) -> Expr {
    match condition.into() {
        Expr::Number(0) => otherwise.into(),
        Expr::Number(1) => then.into(),
        condition => Expr::Select(Box::new([condition, then.into(), otherwise.into()])),
    }
}

/// The operators for which Rust has no sign that can be overloaded.
pub(in crate::backend) trait Term: Into<Expr> {
    fn equals(self, other: impl Into<Expr>) -> Expr {
        Operator::Equal.of(self, other)
    }

    fn below(self, other: impl Into<Expr>) -> Expr {
        Operator::Less.of(self, other)
    }

    fn above(self, other: impl Into<Expr>) -> Expr {
        Operator::Less.of(other, self)
    }

    fn at_most(self, other: impl Into<Expr>) -> Expr {
        Operator::AtMost.of(self, other)
    }

    fn min(self, other: impl Into<Expr>) -> Expr {
        Operator::Min.of(self, other)
    }

    fn max(self, other: impl Into<Expr>) -> Expr {
        Operator::Max.of(self, other)
    }
}

macro_rules! signs {
    ($($sign:ident $method:ident $operator:ident,)*) => {
        $(signs!(Expr: $sign $method $operator); signs!(Register: $sign $method $operator);)*
    };
    ($left:ty: $sign:ident $method:ident $operator:ident) => {
        impl<T: Into<Expr>> $sign<T> for $left {
            type Output = Expr;

            fn $method(self, right: T) -> Expr {
                Operator::$operator.of(self, right)
            }
        }
    };
}

signs! {
    Add add Add,
    Sub sub Subtract,
    Mul mul Multiply,
    Div div Divide,
    Rem rem Modulo,
    BitAnd bitand And,
    BitOr bitor Or,
}

impl Term for Expr {}

impl Term for Register {}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Not for Register {
    type Output = Expr;

    fn not(self) -> Expr {
        !Expr::from(self)
    }
}
