//! The syntax that chunk files and `.rnd` files share.
//!
//! A file is a list of [`Item`]s: statements of one line, map rows between bars, and blocks in
//! braces that hold more items. What the words mean is up to the caller, who walks a statement
//! with a [`Cursor`].

mod cursor;
mod element;
mod legend;
mod lex;
mod tree;

pub(crate) use cursor::Cursor;
pub(crate) use element::element_among;
pub(crate) use legend::{DEFAULT_SYMBOLS, LegendEntry, legend_entries};
pub(crate) use lex::{Token, TokenKind};
pub(crate) use tree::{Block, Item, Statement, parse, rows_to_grid};
