//! What every search and check in one level shares.

use super::traits::Traits;
use crate::model::element::Element;
use crate::model::level::Level;
use crate::model::tape::Keys;
use crate::sim::Simulation;
use crate::solve::room::RoomSolver;
use crate::solve::witness::{Hands, Move, longest_wait};

pub(crate) struct Tools {
    pub(super) traits: Traits,
    pub(super) solver: RoomSolver,
    /// The kind of dynamite that is counted from room to room.
    pub(super) supply: Option<Element>,
    patience: u32,
    counts_steps: bool,
}

impl Tools {
    pub fn new(level: &Level, supply: Option<Element>) -> Self {
        Self {
            traits: Traits::of(level),
            solver: RoomSolver::new(level),
            supply,
            patience: longest_wait(level),
            counts_steps: level.settings.count_steps,
        }
    }

    pub(super) fn hands<'a, W: FnMut(&Simulation, Keys)>(
        &self,
        game: &'a mut Simulation,
        watch: W,
    ) -> Hands<'a, W> {
        Hands { game, patience: self.patience, watch }
    }

    /// Whether all of `moves` come off.
    pub(super) fn play(&self, game: &mut Simulation, moves: &[Move]) -> bool {
        let mut hands = self.hands(game, |_, _| {});
        moves.iter().all(|&step| hands.play(step).is_ok())
    }

    /// The time that `game` has taken: frames, or steps if the level counts those.
    pub(super) fn time(&self, game: &Simulation) -> u32 {
        if self.counts_steps { game.time_spent() } else { game.frame() }
    }

    /// The time that waiting for `frames` takes.
    pub(super) fn time_of_wait(&self, frames: u32) -> u32 {
        if self.counts_steps { 0 } else { frames }
    }
}
