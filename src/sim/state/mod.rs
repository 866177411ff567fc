//! Everything that changes during play, as plain data that is cheap to clone.

mod cell;
mod cell_id;
mod cell_index;
mod cell_set;
mod field;
mod marks;
mod player;
mod world;

pub(super) use cell::{Blast, CellState};
pub(super) use cell_id::CellId;
pub(super) use cell_set::{CellSet, Scan};
pub(super) use field::{Field, OUTSIDE};
pub(super) use marks::Mark;
pub(super) use player::Player;
pub(super) use world::{Belt, Trigger, World};

/// The length of a cell, in the units in which things move.
pub(super) const CELL: i16 = 32;

/// The frames in a second.
pub(super) const SECOND: i32 = 50;
