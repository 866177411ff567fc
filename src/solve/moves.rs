//! The player's moves, played on the simulator, and the work that they cost.

use super::Aim;
use super::nature::Natures;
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
pub(super) struct Line {
    pub game: Simulation,
    pub keys: Vec<(Keys, u32)>,
}

impl Line {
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

/// Plays moves and keeps the account of a search.
pub(super) struct Pilot<'a> {
    pub natures: &'a Natures,
    pub aim: Aim,
    pub rng: Rng,
    pub work: u64,
    pub budget: u64,
    /// The work of a frame, which follows the number of restless elements.
    pub frame_work: u64,
    /// The first thing that the simulator refused.
    pub refusal: Option<Refusal>,
}

impl Pilot<'_> {
    pub fn is_spent(&self) -> bool {
        self.work >= self.budget
    }

    pub fn has_arrived(&self, game: &Simulation) -> bool {
        let has = |key: Key| game.has_key(key.element());
        match self.aim.cell {
            None => game.outcome() == Outcome::Won,
            cell => game.player() == cell && self.aim.keys.iter().all(has),
        }
    }

    pub fn copy(&mut self, line: &Line) -> Line {
        self.work += 30 + line.game.size().area() as u64 / 64;
        line.clone()
    }

    /// A copy of `line` after `step`, unless that loses the game.
    pub fn after(&mut self, line: &Line, step: Move) -> Option<Line> {
        let mut line = self.copy(line);
        self.play(&mut line, step).map(|()| line)
    }

    /// Plays `step` until the player can take another. `None` if that loses the game.
    pub fn play(&mut self, line: &mut Line, step: Move) -> Option<()> {
        match step {
            Move::Step(way) => self.walk(line, way)?,
            Move::Snap(way) => {
                self.hold(line, Keys::SNAP | Keys::from(way), 1)?;
                self.hold(line, Keys::NONE, 1)?;
            }
            Move::Drop => {
                let slow = line.game.inventory().last() == Some(&Element::EM_DYNAMITE);
                self.hold(line, Keys::DROP, if slow { EM_FUSE } else { 1 })?;
            }
            Move::Wait(frames) => self.hold(line, Keys::NONE, frames)?,
        }
        self.finish_move(line, Keys::NONE)
    }

    fn walk(&mut self, line: &mut Line, way: Direction) -> Option<()> {
        let start = line.game.player()?;
        let ahead = line.game.element(start.step(way)).unwrap_or_default();
        let pushes = self.natures.get(ahead).ground == Ground::Pushable;
        for _ in 0..if pushes { self.natures.longest_push + 2 } else { 1 } {
            self.hold(line, way.into(), 1)?;
            if line.game.player() != Some(start) {
                // Under gravity, the key has to stay down for the player to keep a grip.
                return self.finish_move(line, way.into());
            }
        }
        self.hold(line, Keys::NONE, 1)
    }

    fn finish_move(&mut self, line: &mut Line, keys: Keys) -> Option<()> {
        for _ in 0..LONGEST_MOVE {
            if line.game.player_is_ready() || line.game.player().is_none() {
                break;
            }
            self.hold(line, keys, 1)?;
        }
        Some(())
    }

    /// Holds `keys` for `frames`, or until the game is won. `None` if it is lost.
    pub fn hold(&mut self, line: &mut Line, keys: Keys, frames: u32) -> Option<()> {
        for _ in 0..frames {
            if line.game.outcome() == Outcome::Won {
                break;
            }
            self.work += self.frame_work;
            line.append(keys, 1);
            if let Err(refusal) = line.game.step(keys) {
                self.refusal.get_or_insert(refusal);
                return None;
            }
            if !matches!(line.game.outcome(), Outcome::Playing | Outcome::Won) {
                return None;
            }
        }
        Some(())
    }

    /// Whether the player may have something to drop.
    pub fn can_drop(&self, game: &Simulation) -> bool {
        self.natures.hidden_supply || !game.inventory().is_empty()
    }

    /// Whether trying to step `way` can have any effect.
    pub fn may_step(&self, game: &Simulation, way: Direction) -> bool {
        let ahead = game.player().and_then(|pos| game.element(pos.step(way)));
        ahead.is_some_and(|ahead| {
            !matches!(self.natures.get(ahead).ground, Ground::Solid | Ground::Brittle)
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
