//! What the project's own tests ask of a built level beyond the public interface. It is no part of
//! that. With these, the tests that need the whole compiler share one build of it.

use crate::BuiltLevel;
use crate::check::{Expected, check_level};
use crate::diag::{Diagnostic, Diagnostics};
use crate::driver::winning::LevelSolver;
use crate::layout::tower::{ODDS_RANGE, Selection, Step};
use crate::model::grid::Rect;
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::Simulation;

/// Whether the contracts of the level's rooms add up to a proof.
pub fn has_proof(level: &BuiltLevel) -> bool {
    level.gaps.is_empty()
}

/// The first of the game's seeds up to `last` that the plan of a proof does not win, and whether a
/// short search does.
pub fn first_refutation(level: &BuiltLevel, last: u32) -> Option<(u32, bool)> {
    let solver = LevelSolver::of(level).ok()?;
    let seed = (1..=last).find(|&seed| !solver.is_won_by_witnesses(seed))?;
    Some((seed, solver.win(seed, 5).is_ok()))
}

/// Checks `level` against the sources of `built`, with the level's own seed.
pub fn check(built: &BuiltLevel, level: Level) -> Result<(), Diagnostic> {
    check_level(level, &built.expected, &mut Diagnostics::new())
}

/// Where the library of `built` holds each chunk.
pub fn shelves(built: &BuiltLevel) -> &[Rect] {
    built.shelves()
}

/// Makes the sources of `built` say that each room can be entered, whatever its machine does.
pub fn promise_all_rooms(built: &mut BuiltLevel) {
    if let Expected::Copied(tower, _) = &mut built.expected
        && let Selection::Game(plan) = &mut tower.selection
    {
        plan.reachable_side_rooms = true;
    }
}

/// A step of a random tower's way.
pub struct Odds {
    /// The index of its first slot.
    pub slot: usize,
    /// The fork that it leads to; none at the exit.
    pub next: Option<usize>,
    /// Its chance in the plan, once the fork's earlier steps have been passed over.
    pub planned: f64,
    /// Its weight in the game.
    pub in_game: u32,
}

/// The steps at each fork of the level's random tower.
pub fn forks(built: &BuiltLevel) -> Vec<Vec<Odds>> {
    let Some(Selection::Game(plan)) = built.tower().map(|it| &it.selection) else {
        return Vec::new();
    };
    let odds = |fork, (index, step): (usize, &Step)| Odds {
        slot: plan.shape.index(step.block.first),
        next: step.next,
        planned: f64::from(step.odds) / f64::from(ODDS_RANGE),
        in_game: plan.junctions.odds(fork, index),
    };
    let forks = plan.forks.iter().enumerate();
    forks.map(|(fork, steps)| steps.iter().enumerate().map(|it| odds(fork, it)).collect()).collect()
}

/// `level` at the start of `tape`, for each switch between versions as game 4.4.1 has that one.
pub fn with_each_switch_reset(level: &Level, tape: &Tape) -> Vec<(&'static str, Simulation)> {
    Simulation::with_each_switch_reset(level, tape)
}

/// The keys of all blocks of the text form.
pub fn text_keys() -> Vec<&'static str> {
    crate::source::text::key_names()
}
