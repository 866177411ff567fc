//! What holds for all input and output: odd files, bad files, limits, failures and repeatability.

mod layering;
mod limits;
mod mutations;
mod output;
mod overlap;
mod repeatable;
mod saved;
mod targets;

use crate::sim::generator;

const LAYOUTS: [&str; 3] = ["tower", "dungeon", "stitch"];

const BUILD: &str = "build tower.toml -o out --no-tapes";
