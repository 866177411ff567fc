//! Checking that a level builds what its sources say, by simulating the bytes that were written.

mod copy;
mod dungeon;
mod lamps;
mod level;
mod selection;
mod start_forms;
pub(crate) mod tracker;

pub(crate) use copy::CopyCheck;
pub(crate) use dungeon::{BuiltDungeon, DungeonCheck};
pub(crate) use level::{Expected, check_level};
pub(crate) use selection::GameDraw;
