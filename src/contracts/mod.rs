//! What each room offers and needs, found by playing it.
//!
//! Each room is put into a `stage` of steel under the floor's settings. For each pair of its `doors`
//! the `finder` searches for a witness, and the `prover` has it `check`ed in every `scene` that the
//! drawing can turn out to be and with every draw of the generator. The room's `footprint` and
//! `contents` tell which other rooms it can affect, and those are played in `pairs`. The result is
//! data, from which a layout draws towers, and which `follow` turns into a tape. A map whose rooms are
//! entered more than once has its `visits` played one by one.

mod cache;
mod check;
mod contents;
mod contract;
mod doors;
mod finder;
mod floor;
mod follow;
mod footprint;
mod goal;
mod guide;
mod levers;
mod pairs;
mod prover;
mod record;
mod rest;
mod room;
mod scene;
mod setup;
mod stage;
mod stored;
mod terms;
mod tools;
mod traits;
mod visits;
mod wanted;

pub(crate) use cache::{Cache, WonFloor, WonLevel};
pub(crate) use contract::{
    Channel, Contract, Contracts, Crossing, Doubt, Effect, Ends, Kit, Miss, Seam, Solution,
};
pub(crate) use doors::{Doors, opening_of, openings};
pub(crate) use floor::find;
pub(crate) use follow::{Leg, Play, follow, witnesses_win};
pub(crate) use footprint::{Footprint, Outlet};
pub(crate) use guide::Guide;
pub(crate) use levers::loose_signals;
pub(crate) use room::MOST_BROUGHT;
pub(crate) use stage::Site;
pub(crate) use terms::{Room, Terms, Use, usual_supply};
pub(crate) use tools::Tools;
pub(crate) use visits::{RoomPlayer, Tamed, Visit};
