//! Finds a tape that wins a level, by a search over the simulator.
//!
//! ```
//! use rndtower::element::Element;
//! use rndtower::grid::{Grid, Pos, Size};
//! use rndtower::level::Level;
//! use rndtower::solve::{Options, Verdict, solve};
//!
//! let mut map = Grid::filled(Size::new(5, 1), Element::SAND);
//! map[Pos::new(0, 0)] = Element::PLAYER_1;
//! map[Pos::new(4, 0)] = Element::EXIT_OPEN;
//! let verdict = solve(&Level::new(map), &Options::default())?;
//! assert!(matches!(verdict, Verdict::Solved(_)));
//! # Ok::<(), rndtower::sim::Refusal>(())
//! ```
//!
//! `search` strings `errand`s together and keeps an `archive` to go back to. An errand is a `walk`
//! of real `moves`. A `survey` of a `chart` of the elements' `nature`s steers both, and `proof`
//! knows some levels that need no search.

mod archive;
mod chart;
mod errand;
mod moves;
mod nature;
mod proof;
pub(crate) mod room;
mod search;
mod survey;
mod verdict;
mod walk;
pub(crate) mod witness;

use std::collections::BTreeSet;

use enumset::EnumSet;

pub use verdict::{Obstacle, Progress, Reason, Verdict};

use self::chart::Chart;
use self::moves::{Line, Pilot};
use self::nature::Natures;
use crate::model::element::{Element, Key};
use crate::model::grid::Pos;
use crate::model::level::{Level, Version};
use crate::model::rng::Rng;
use crate::model::tape::{Keys, Tape};
use crate::sim::{self, Refusal, Simulation};

/// The units of work in one unit of [`Options::budget`].
const MILLION: u64 = 1_000_000;

/// How to search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The seed of the game's generator. It should not be 0, which a tape cannot replay.
    pub seed: u32,
    /// The work after which to give up, in millions. A unit is about one cell looked at.
    pub budget: u32,
    /// Keys to play first, each with its number of frames.
    pub opening: Vec<(Keys, u32)>,
}

impl Options {
    /// The default of [`Options::budget`].
    pub const DEFAULT_BUDGET: u32 = 300;
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 1, budget: Self::DEFAULT_BUDGET, opening: Vec::new() }
    }
}

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Aim {
    /// The cell to get to; none to win.
    cell: Option<Pos>,
    /// The keys to hold by then.
    keys: EnumSet<Key>,
}

impl Aim {
    const WIN: Self = Self { cell: None, keys: EnumSet::empty() };

    /// The gems to collect first.
    fn gems(self, game: &Simulation) -> u32 {
        if self.cell.is_none() { game.gems_needed() } else { 0 }
    }

    /// What else there is to do first.
    fn chores(self, chart: &Chart) -> u32 {
        (self.keys - chart.keys).len() as u32 + if self.cell.is_none() { chart.chores } else { 0 }
    }
}

/// Searches for a tape that wins `level`. The same level and options give the same verdict.
///
/// The tape asks for the level's own rules or, if those are older than the simulator's, for those
/// of [`Version::COMPILED`].
///
/// # Errors
/// If the simulator refuses the level as a whole.
pub fn solve(level: &Level, options: &Options) -> Result<Verdict, Refusal> {
    Solver::new(level).solve(level, options.seed, options.budget, &options.opening)
}

/// All that searches in one level share.
pub(crate) struct Solver {
    natures: Natures,
}

/// Where [`Solver::can_reach`] is to take the player.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a> {
    /// None for an exit.
    pub cell: Option<Pos>,
    /// The keys to pick up on the way to the cell.
    pub keys: &'a BTreeSet<Element>,
}

impl Solver {
    pub fn new(level: &Level) -> Self {
        Self { natures: Natures::of(level) }
    }

    /// As [`solve`], for the level that it was made for.
    pub fn solve(
        &self,
        level: &Level,
        seed: u32,
        budget: u32,
        opening: &[(Keys, u32)],
    ) -> Result<Verdict, Refusal> {
        let version = match sim::rules_warning(level.game_version) {
            Some(_) if level.game_version < Version::COMPILED => Version::COMPILED,
            _ => level.game_version,
        };
        let game = Simulation::with_rules_of(version, level, seed)?;
        if let Some(reason) = proof::unsolvable(level, &game, &self.natures) {
            return Ok(Verdict::Unsolvable(reason));
        }
        let (mut start, mut pilot) = (Line::new(game), self.pilot(Aim::WIN, budget));
        // An opening that loses leaves a position from which the search finds nothing.
        opening.iter().try_for_each(|&(keys, frames)| pilot.hold(&mut start, keys, frames));
        Ok(conclude(start, Tape::new(seed, version), pilot))
    }

    /// Searches on from `game`, which is where `tape` ends.
    pub fn finish(&self, game: Simulation, tape: Tape, budget: u32) -> Verdict {
        conclude(Line::new(game), tape, self.pilot(Aim::WIN, budget))
    }

    /// Whether a way to `destination` is found, or play turns out not to be simulated.
    pub fn can_reach(&self, game: &Simulation, destination: Destination, budget: u32) -> bool {
        let keys = destination.keys.iter().filter_map(|&key| self.natures.get(key).key);
        let keys = keys.filter(|_| destination.cell.is_some()).collect();
        let mut pilot = self.pilot(Aim { cell: destination.cell, keys }, budget);
        search::search(Line::new(game.clone()), &mut pilot).is_ok() || pilot.refusal.is_some()
    }

    fn pilot(&self, aim: Aim, budget: u32) -> Pilot<'_> {
        let (natures, budget) = (&self.natures, u64::from(budget) * MILLION);
        Pilot { natures, aim, rng: Rng::new(0, 0), work: 0, budget, frame_work: 4, refusal: None }
    }
}

fn conclude(start: Line, mut tape: Tape, mut pilot: Pilot) -> Verdict {
    match search::search(start, &mut pilot) {
        Ok(line) => {
            line.keys.into_iter().for_each(|(keys, frames)| tape.push(keys, frames));
            tape.solved = true;
            Verdict::Solved(tape)
        }
        Err(progress) => Verdict::NotFound(Progress { refusal: pilot.refusal, ..progress }),
    }
}
