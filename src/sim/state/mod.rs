//! Everything that changes during play, as plain data that is cheap to clone.

mod cell;
mod cell_id;
mod cell_set;
mod colonies;
mod field;
mod flags;
mod player;
mod registers;
mod stride;
mod team;
mod world;

pub(super) use cell::{Actor, Blast, Delay, FireStage, Idling, Momentum, Site};
pub(super) use cell_id::CellId;
pub(super) use cell_set::{CellSet, Scan};
pub(super) use colonies::Colony;
pub(super) use field::{Field, OUTSIDE};
pub(super) use flags::Mark;
pub(super) use player::{Player, PlayerId, Presence, Trail};
pub(super) use registers::{Register, Registers};
pub(super) use stride::{Rest, Stride};
pub(super) use team::{Camera, Team};
pub(super) use world::{Belt, Shared, Trigger, World};

/// The length of a cell, in the units in which things move.
pub(super) const CELL: i16 = 32;

/// The frames in a second.
pub(super) const SECOND: i32 = 50;
