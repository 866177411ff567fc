//! The state of a search: its goal, its budget, and the moves that it plays in the simulator.

use super::Goal;
use super::classes::ElementClasses;
use crate::model::element::Element;
use crate::model::element::Key;
use crate::model::grid::Direction;
use crate::model::passage::Ground;
use crate::model::rng::Rng;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Refusal, Simulation};

/// The frames of a step at normal speed.
pub(super) const STEP: u32 = 8;

/// A fall or a ride that takes longer than this is split into several moves.
const LONGEST_MOVE: u32 = 400;

/// The frames for which EM dynamite has to be held down.
const EM_FUSE: u32 = 42;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Move {
    /// Walks, digs, pushes or presses.
    Step(Direction),
    Snap(Direction),
    Drop,
    Wait(u32),
}

/// A game in progress and the keys that led to it.
#[derive(Clone)]
pub(super) struct Play {
    pub game: Simulation,
    pub keys: Vec<(Keys, u32)>,
}

impl Play {
    pub fn new(game: Simulation) -> Self {
        Self { game, keys: Vec::new() }
    }

    pub fn append(&mut self, keys: Keys, frames: u32) {
        match self.keys.last_mut() {
            Some(last) if last.0 == keys => last.1 += frames,
            _ => self.keys.push((keys, frames)),
        }
    }
}

/// What all parts of one search share. It plays the moves, and counts the work.
pub(super) struct Search<'a> {
    pub classes: &'a ElementClasses,
    pub goal: Goal,
    pub rng: Rng,
    pub work: u64,
    pub budget: u64,
    /// The work of a frame, which follows the number of active elements.
    pub frame_work: u64,
    /// The first thing that the simulator refused.
    pub refusal: Option<Refusal>,
}

impl Search<'_> {
    pub fn is_over_budget(&self) -> bool {
        self.work >= self.budget
    }

    pub fn has_arrived(&self, game: &Simulation) -> bool {
        let has = |key: Key| game.has_key(key.element());
        match self.goal.cell {
            None => game.outcome() == Outcome::Won,
            cell => game.player() == cell && self.goal.keys.iter().all(has),
        }
    }

    pub fn copy(&mut self, play: &Play) -> Play {
        self.work += 30 + play.game.size().area() as u64 / 64;
        play.clone()
    }

    /// A copy of `play` after `step`, unless that loses the game.
    pub fn after(&mut self, play: &Play, step: Move) -> Option<Play> {
        let mut play = self.copy(play);
        self.apply(&mut play, step).map(|()| play)
    }

    /// Plays `step` until the player can take another. `None` if that loses the game.
    pub fn apply(&mut self, play: &mut Play, step: Move) -> Option<()> {
        match step {
            Move::Step(way) => self.walk(play, way)?,
            Move::Snap(way) => {
                self.hold(play, Keys::SNAP | Keys::from(way), 1)?;
                self.hold(play, Keys::NONE, 1)?;
            }
            Move::Drop => {
                let slow = play.game.inventory().last() == Some(&Element::EM_DYNAMITE);
                self.hold(play, Keys::DROP, if slow { EM_FUSE } else { 1 })?;
            }
            Move::Wait(frames) => self.hold(play, Keys::NONE, frames)?,
        }
        self.finish_move(play, Keys::NONE)
    }

    fn walk(&mut self, play: &mut Play, way: Direction) -> Option<()> {
        let start = play.game.player()?;
        let ahead = play.game.element(start.step(way)).unwrap_or_default();
        let pushes = self.classes.get(ahead).ground == Ground::Pushable;
        for _ in 0..if pushes { self.classes.longest_push + 2 } else { 1 } {
            self.hold(play, way.into(), 1)?;
            if play.game.player() != Some(start) {
                // Under gravity, the key has to stay down for the player to keep a grip.
                return self.finish_move(play, way.into());
            }
        }
        self.hold(play, Keys::NONE, 1)
    }

    fn finish_move(&mut self, play: &mut Play, keys: Keys) -> Option<()> {
        for _ in 0..LONGEST_MOVE {
            if play.game.player_is_ready() || play.game.player().is_none() {
                break;
            }
            self.hold(play, keys, 1)?;
        }
        Some(())
    }

    /// Holds `keys` for `frames`, or until the game is won. `None` if it is lost.
    pub fn hold(&mut self, play: &mut Play, keys: Keys, frames: u32) -> Option<()> {
        for _ in 0..frames {
            if play.game.outcome() == Outcome::Won {
                break;
            }
            self.work += self.frame_work;
            play.append(keys, 1);
            if let Err(refusal) = play.game.step(keys) {
                self.refusal.get_or_insert(refusal);
                return None;
            }
            if !matches!(play.game.outcome(), Outcome::Playing | Outcome::Won) {
                return None;
            }
        }
        Some(())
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
