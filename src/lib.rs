//! A level compiler and simulator for Rocks'n'Diamonds.

pub mod diag;
pub mod element;
pub mod format;
pub mod grid;
pub mod inspect;
pub mod level;
pub mod output;
pub mod sim;
#[allow(dead_code)]
mod syntax;
pub mod tape;
pub mod text;
