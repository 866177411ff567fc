//! The integration tests, in one binary so that the crate is linked once.
//!
//! Tests with `corpus` in their path read other people's levels from the folder that
//! `RNDTOWER_CORPUS` names. They are ignored unless asked for: `cargo test corpus -- --ignored`.

mod dungeon;
mod formats;
mod refute;
mod release;
mod robust;
mod rooms;
mod sim;
mod solve;
mod stitch;
mod studio;
mod support;
mod tower;
mod winning;
