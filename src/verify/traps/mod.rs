//! Finding plays in which the player lives and can no longer win.
//!
//! The `search` walks each play from end to end, and tries each room from within. Where that ends in
//! a place that looks `hopeless`, a trap is reported only if that can be shown.

mod hopeless;
mod search;

use std::fmt;

use serde::Serialize;

use self::search::{Entry, Explorer, Found};
use crate::driver::winning::LevelSolver;
use crate::model::parallel::par_map;
use crate::model::sorted::{Order, VecSet};

/// A play that leaves the player alive, and with no way to win.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// The room in which the last chance is lost.
    pub chunk: String,
    /// Whose doing it is.
    pub cause: Cause,
    /// The game's seed.
    pub seed: u32,
    /// The keys from the level's first frame, as `sim` and `render` take them.
    pub keys: String,
}

/// What a trap comes of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// The player would be stranded there even if every room were still as it is drawn.
    Layout,
    /// The player has changed a room for the worse.
    Room,
}

/// How far the search for traps went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrapSearch {
    /// The game's seeds whose plays were walked from end to end.
    pub seeds: usize,
    /// The rooms that were searched from within.
    pub rooms: usize,
    /// The positions that were looked at in all.
    pub positions: usize,
}

/// The most seeds that are walked, and about the most floors of theirs.
const MOST_SEEDS: usize = 40;
const MOST_FLOORS: usize = 120;

/// The traps of `solver`'s level with the first of `seeds`: of each cause, the shortest in each room.
pub(super) fn find(solver: &LevelSolver<'_>, seeds: &[u64]) -> (Vec<Trap>, TrapSearch) {
    let seeds = &seeds
        [..seeds.len().min(MOST_SEEDS).min(MOST_FLOORS.div_ceil(solver.built.floors.unwrap_or(1)))];
    let (mut found, mut searched) = (Vec::<Found>::new(), VecSet::new());
    let mut extent = TrapSearch { seeds: seeds.len(), ..TrapSearch::default() };
    for woken in seeds.iter().flat_map(|&seed| solver.floors(seed as u32)) {
        let explorer = Explorer::new(solver, &woken);
        let (walked, mut entries) = explorer.walk();
        entries.retain(|Entry { room, side, .. }| searched.insert((room.clone(), *side)));
        for result in par_map(&entries, |it| explorer.search_room(it)).into_iter().chain([walked]) {
            extent.positions += result.seen.len();
            found.extend(result.traps);
        }
        found.order_by_key(|it| (it.trap.cause, it.trap.chunk.clone(), it.play.tape.frames()));
        found.dedup_by_key(|it| (it.trap.cause, it.trap.chunk.clone()));
    }
    extent.rooms = VecSet::from_iter(searched.iter().map(|it| &it.0)).len();
    // The solver gets a try at each, in case the reasoning has overlooked something.
    let traps = par_map(found, |it| (!solver.can_finish(&it.play)).then_some(it.trap));
    (traps.into_iter().flatten().collect(), extent)
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { chunk, cause, seed, keys } = self;
        write!(f, "`{chunk}`, a trap of the {cause}: --seed {seed} --keys '{keys}'")
    }
}

impl fmt::Display for TrapSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seeds, rooms, positions } = self;
        write!(f, "{positions} positions (seeds: {seeds}, rooms: {rooms})")
    }
}
