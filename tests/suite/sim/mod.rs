//! The simulator against recorded traces.

mod api;
mod calculations;
mod cases;
mod command;
mod corpus;
mod fixtures;
pub mod generator;
mod random_levels;
mod recording;
mod sets;
