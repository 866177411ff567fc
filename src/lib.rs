//! A level compiler and simulator for Rocks'n'Diamonds.

mod build;
#[allow(dead_code, unused_imports)]
mod chunk;
#[allow(dead_code, unused_imports)]
mod compile;
pub mod diag;
mod dice;
pub mod element;
pub mod format;
pub mod grid;
pub mod inspect;
#[allow(dead_code, unused_imports)]
pub mod layout;
pub mod level;
mod machine;
#[allow(dead_code, unused_imports)]
mod manifest;
pub mod output;
pub mod play;
pub mod render;
pub mod sim;
pub mod solve;
mod starter;
#[allow(dead_code, unused_imports)]
mod syntax;
pub mod tape;
pub mod text;
#[allow(dead_code)]
pub mod verify;

pub use build::{BuildOptions, build};
pub use compile::{BuiltLevel, BuiltTape, LevelSet};
pub use machine::Budget;
pub use manifest::Manifest;
pub use starter::Starter;
