//! Finds a tape that wins a level, by a search over the simulator.
//!
//! ```
//! use rndtower::element::Element;
//! use rndtower::grid::{Grid, Pos, Size};
//! use rndtower::level::{Level, Version};
//! use rndtower::solve::{Answer, Options, solve};
//!
//! let mut map = Grid::filled(Size::new(5, 1), Element::SAND);
//! map[Pos::new(0, 0)] = Element::PLAYER_1;
//! map[Pos::new(4, 0)] = Element::EXIT_OPEN;
//! let answer = solve(&Level::new(map), &Options::default())?;
//! assert!(matches!(answer, Answer::Solved(_)));
//! # Ok::<(), rndtower::sim::Refusal>(())
//! ```
//!
//! `strategy` tries one `subgoal` after another, such as "take that gem", and keeps an `archive` of
//! positions to go back to. A subgoal is reached by a `walk` of moves that `search` plays in the
//! simulator. To choose well, both look at a `snapshot` of the playfield, the `classes` of its
//! elements and their `reachability`. `puzzles` gives Sokoban rooms to the planner in `sokoban`.
//! `proof` recognises some levels that cannot be won, and `outlook` says what a play lacks.
//! `fight` is a quicker player for dungeons.

mod answer;
mod archive;
mod classes;
mod fight;
mod node;
mod outlook;
mod proof;
mod puzzles;
mod reachability;
pub(crate) mod room;
mod search;
mod snapshot;
pub(crate) mod sokoban;
mod strategy;
mod subgoal;
mod walk;
pub(crate) mod walker;
pub(crate) mod witness;

pub use answer::{Answer, Obstacle, Progress, Reason};
pub(crate) use fight::Errand;

use self::classes::ElementClasses;
use self::search::{Line, Search, Unsolved};
use crate::model::element::Property;
use crate::model::level::{Level, Version};
use crate::model::rng::Rng;
use crate::model::tape::{Keys, Tape};
use crate::sim::{self, Refusal, Simulation};

/// The times that a fight is begun, each with other stray steps.
const FIGHTS: u64 = 3;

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

/// Searches for a tape that wins `level`. The same level and options give the same answer.
///
/// The tape asks for the level's own rules. If those are old and the search finds nothing, it
/// searches once more under the rules of [`Version::COMPILED`], and a tape then asks for these.
///
/// # Errors
/// If the simulator refuses the level as a whole.
pub fn solve(level: &Level, options: &Options) -> Result<Answer, Refusal> {
    Solver::new(level).solve(level, options.seed, options.budget, &options.opening)
}

/// All that searches in one level share.
pub(crate) struct Solver {
    classes: ElementClasses,
}

impl Solver {
    pub fn new(level: &Level) -> Self {
        Self { classes: ElementClasses::of(level) }
    }

    /// As [`solve`], for the level that it was made for.
    pub fn solve(
        &self,
        level: &Level,
        seed: u32,
        budget: u32,
        opening: &[(Keys, u32)],
    ) -> Result<Answer, Refusal> {
        let own = self.solve_under(level.game_version, level, seed, budget, opening)?;
        if matches!(own, Answer::NotFound(_))
            && sim::has_old_rules(level.game_version)
            && let newer @ Answer::Solved(_) =
                self.solve_under(Version::COMPILED, level, seed, budget, opening)?
        {
            return Ok(newer);
        }
        Ok(own)
    }

    fn solve_under(
        &self,
        rules: Version,
        level: &Level,
        seed: u32,
        budget: u32,
        opening: &[(Keys, u32)],
    ) -> Result<Answer, Refusal> {
        let game = Simulation::with_rules_of(rules, level, seed)?;
        if let Some(reason) = self.refute(level, &game) {
            return Ok(Answer::Unsolvable(reason));
        }
        let (mut start, mut search) = (Line::new(game), self.new_search(budget));
        // An opening that loses leaves a position from which the search finds nothing.
        opening.iter().try_for_each(|&(keys, frames)| search.hold(&mut start, keys, frames));
        Ok(conclude(start, Tape::new(seed, rules), search))
    }

    /// Why no keys win `game`, which is `level` at its start, if that shows without a search.
    pub fn refute(&self, level: &Level, game: &Simulation) -> Option<Reason> {
        proof::unsolvable(level, game, &self.classes)
    }

    /// Searches on from `game`, which is where `tape` ends.
    pub fn finish(&self, game: Simulation, tape: Tape, budget: u32) -> Answer {
        conclude(Line::new(game), tape, self.new_search(budget))
    }

    /// Fights on in `level` from `game`, which is where `tape` ends, until `errand` is done or else
    /// the level is won. None if the player has nothing to throw.
    pub fn fight(
        &self,
        level: &Level,
        game: &Simulation,
        tape: &Tape,
        errand: Option<Errand>,
    ) -> Option<(Simulation, Tape)> {
        let is_weapon = |&it: &_| {
            level.custom(it).is_some_and(|it| it.properties.contains(Property::Throwable))
        };
        // A machine hands out the level's inventory itself, and an endless supply is in no stack.
        (game.can_drop() && level.settings.players[0].inventory.iter().any(is_weapon))
            .then_some(())?;
        let attempt = |stream| {
            let mut search = Search { rng: Rng::new(0, stream), ..self.new_search(u32::MAX) };
            fight::run(level, Line::new(game.clone()), errand, &mut search)
        };
        let play = (0..FIGHTS).find_map(attempt)?;
        let mut tape = tape.clone();
        play.keys.into_iter().for_each(|(keys, frames)| tape.push(keys, frames));
        Some((play.game, tape))
    }

    fn new_search(&self, budget: u32) -> Search<'_> {
        let (classes, budget) = (&self.classes, u64::from(budget) * MILLION);
        let (rng, unsolved) = (Rng::new(0, 0), Unsolved::default());
        Search { classes, rng, work: 0, budget, frame_work: 4, refusal: None, unsolved }
    }
}

fn conclude(start: Line, mut tape: Tape, mut search: Search) -> Answer {
    search.refusal = start.game.refusal().cloned();
    match strategy::run(start, &mut search) {
        Ok(play) => {
            play.keys.into_iter().for_each(|(keys, frames)| tape.push(keys, frames));
            tape.solved = true;
            Answer::Solved(tape)
        }
        Err(progress) => Answer::NotFound(Progress { refusal: search.refusal, ..progress }),
    }
}
