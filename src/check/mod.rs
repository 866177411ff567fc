//! Checking that a level builds what its sources say, by simulating the bytes that were written.

mod copy;
mod dungeon;
mod floors;
mod lamps;
mod level;
mod painted;
mod program;
mod selection;
mod stairs;
mod start_forms;
mod tower;
pub(crate) mod tracker;
mod woken;

pub(crate) use dungeon::GeneratedDungeon;
pub(crate) use level::{Expected, check_level};
pub(crate) use painted::PaintedLevel;
pub(crate) use program::{Chooser, Possible, Program};
pub(crate) use tower::CopiedTower;
pub(crate) use woken::{Check, Woken};
