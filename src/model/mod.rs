//! The typed model that every phase shares: grids, elements, levels and tapes.

pub mod element;
pub(crate) mod flood;
pub(crate) mod gait;
pub mod grid;
pub mod level;
pub(crate) mod passage;
pub(crate) mod rng;
pub mod tape;
