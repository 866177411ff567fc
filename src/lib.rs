//! A level compiler and simulator for Rocks'n'Diamonds.

pub mod grid;
