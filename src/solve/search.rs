//! The state of a search: its goal, its budget, and the moves that it plays in the simulator.

use rustc_hash::FxHashSet;

use super::classes::ElementClasses;
use super::witness::{Hands, Move, Stop};
use crate::model::grid::Direction;
use crate::model::passage::Ground;
use crate::model::rng::Rng;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Refusal, Simulation};

/// The frames of a step at normal speed.
pub(super) const STEP: u32 = 8;

/// A game in progress and the keys that led to it.
#[derive(Clone)]
pub(super) struct Line {
    pub game: Simulation,
    pub keys: Vec<(Keys, u32)>,
    /// The level has carried the waiting player off, as a machine does when its tower is ready.
    pub was_carried: bool,
}

impl Line {
    pub fn new(game: Simulation) -> Self {
        Self { game, keys: Vec::new(), was_carried: false }
    }
}

/// Adds `frames` of `keys` to `runs`.
pub(super) fn append(runs: &mut Vec<(Keys, u32)>, keys: Keys, frames: u32) {
    match runs.last_mut() {
        Some(last) if last.0 == keys => last.1 += frames,
        _ => runs.push((keys, frames)),
    }
}

/// The Sokoban puzzles for which no plan was found, and the work that went into them.
#[derive(Default)]
pub(super) struct Unsolved {
    pub keys: FxHashSet<u64>,
    pub work: u64,
}

/// What all parts of one search share. It plays the moves, and counts the work.
pub(super) struct Search<'a> {
    pub classes: &'a ElementClasses,
    pub rng: Rng,
    pub work: u64,
    pub budget: u64,
    /// The work of a frame, which follows the number of active elements.
    pub frame_work: u64,
    /// The first thing that the simulator refused.
    pub refusal: Option<Refusal>,
    pub unsolved: Unsolved,
}

impl Search<'_> {
    pub fn is_over_budget(&self) -> bool {
        self.work >= self.budget
    }

    pub fn has_won(&self, game: &Simulation) -> bool {
        game.refusal().is_none() && game.outcome() == Outcome::Won
    }

    pub fn copy(&mut self, play: &Line) -> Line {
        self.work += 30 + play.game.size().area() as u64 / 64;
        play.clone()
    }

    /// A copy of `play` after `step`, unless that loses the game.
    pub fn after(&mut self, play: &Line, step: Move) -> Option<Line> {
        let mut play = self.copy(play);
        self.apply(&mut play, step).map(|()| play)
    }

    /// Plays `step` until the player can take another. `None` if that loses the game.
    pub fn apply(&mut self, play: &mut Line, step: Move) -> Option<()> {
        let ahead = match (step, play.game.player()) {
            (Move::Step(way), Some(player)) => play.game.element(player.step(way)),
            _ => None,
        };
        // Under gravity, the first frame may be the last one of the step before.
        let patience = u32::from(play.game.gait().gravity)
            + match ahead.map(|ahead| self.classes.get(ahead).ground) {
                Some(Ground::Pushable) => self.classes.longest_push + 2,
                _ => 1,
            };
        self.with_hands(play, patience, |hands| {
            match hands.play(step) {
                Ok(()) if matches!(step, Move::Step(_)) => return Ok(()),
                // A step that fails is a press, after which the key has to come up.
                Err(Stop::Blocked) => hands.hold(Keys::NONE, 1)?,
                result => result?,
            }
            if hands.game.player().is_some() { hands.come_to_a_stand() } else { Ok(()) }
        })
    }

    /// Holds `keys` for `frames`, or until the game is won. `None` if it is lost.
    pub fn hold(&mut self, play: &mut Line, keys: Keys, frames: u32) -> Option<()> {
        self.with_hands(play, 0, |hands| hands.hold(keys, frames))
    }

    /// Lets `act` play, and records its keys and work. `None` if the game is lost or refused.
    fn with_hands(
        &mut self,
        Line { game, keys: runs, was_carried }: &mut Line,
        patience: u32,
        act: impl FnOnce(&mut Hands<&mut dyn FnMut(&Simulation, Keys)>) -> Result<(), Stop>,
    ) -> Option<()> {
        let mut last = game.player();
        let mut watch = |game: &Simulation, keys| {
            self.work += self.frame_work;
            append(runs, keys, 1);
            if let (Some(from), Some(to)) = (last, game.player()) {
                *was_carried |=
                    keys == Keys::NONE && (from.x - to.x).abs() + (from.y - to.y).abs() > 2;
            }
            last = game.player().or(last);
        };
        match act(&mut Hands { game, patience, watch: &mut watch }) {
            Ok(()) | Err(Stop::Blocked) => Some(()),
            Err(Stop::Lost) => None,
            Err(Stop::Refused(refusal)) => {
                self.refusal.get_or_insert(refusal);
                None
            }
        }
    }

    /// Whether the player may have something to drop.
    pub fn can_drop(&self, game: &Simulation) -> bool {
        self.classes.hidden_supply || !game.inventory().is_empty()
    }

    /// Whether trying to step `way` can have any effect.
    pub fn may_step(&self, game: &Simulation, way: Direction) -> bool {
        let ahead = game.player().and_then(|pos| game.element(pos.step(way)));
        ahead.is_some_and(|ahead| {
            !matches!(self.classes.get(ahead).ground, Ground::Solid | Ground::Brittle)
        })
    }

    pub fn any_way(&mut self) -> Direction {
        Direction::ALL[self.rng.below(4)]
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.rng.below(odds) == 0
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.rng.below(items.len())).copied()
    }
}
