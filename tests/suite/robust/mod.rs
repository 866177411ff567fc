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
use crate::support::Folder;

const LAYOUTS: [&str; 3] = ["tower", "dungeon", "stitch"];

const BUILD: &str = "build tower.toml -o out --no-tapes";

fn starter(layout: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.ok(&format!("new . --layout {layout}"));
    folder
}
