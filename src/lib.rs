//! A level compiler and simulator for Rocks'n'Diamonds.

mod build;
mod chunk;
mod compile;
pub mod diag;
mod dice;
pub mod element;
pub mod format;
pub mod grid;
pub mod inspect;
pub mod layout;
pub mod level;
mod machine;
mod manifest;
pub mod output;
pub mod play;
pub mod render;
pub mod sim;
pub mod solve;
mod starter;
mod syntax;
pub mod tape;
pub mod text;
pub mod verify;

pub use build::{BuildOptions, build};
pub use compile::{BuiltLevel, BuiltTape, LevelSet};
pub use machine::Budget;
pub use manifest::Manifest;
pub use starter::Starter;
