//! Checking that a level builds what its sources say, by simulating the bytes that were written.

mod copy;
mod dungeon;
mod lamps;
mod level;
mod selection;
mod start_forms;
pub(crate) mod tracker;
mod woken;

pub(crate) use level::{Chooser, Expected, check_level};
pub(crate) use woken::{Check, Woken};
