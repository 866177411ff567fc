//! The typed model that every phase shares: grids, elements, levels and tapes.

pub mod element;
pub mod grid;
pub mod level;
pub(crate) mod rng;
pub mod tape;
