//! Checking that a level builds what its sources say, by simulating the bytes that were written.

mod copy;
mod dungeon;
mod lamps;
mod level;
mod program;
mod selection;
mod start_forms;
mod tower;
pub(crate) mod tracker;
mod woken;

pub(crate) use dungeon::GeneratedDungeon;
pub(crate) use level::{Expected, check_level};
pub(crate) use program::{Chooser, Possible, Program};
pub(crate) use tower::CopiedTower;
pub(crate) use woken::{Check, Woken};
