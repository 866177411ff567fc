//! Plays a tape the way the game's tape recorder does.

use super::{Outcome, Refusal, Simulation};
use crate::model::level::Level;
use crate::model::tape::{Input, Run, Tape};

/// A tape being played.
///
/// The game stops the tape when it runs out, when the level is won and when the player is gone,
/// and in each case plays one more frame with no key held.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    simulation: Simulation,
    runs: &'a [Run],
    /// The frames of the first run that have been played.
    played: u32,
    over: bool,
}

impl<'a> Playback<'a> {
    /// Starts `level` as [`Simulation::for_tape`] does.
    ///
    /// # Errors
    /// As for [`Simulation::new`].
    pub fn new(level: &Level, tape: &'a Tape) -> Result<Self, Refusal> {
        Ok(Self::resume(Simulation::for_tape(level, tape)?, tape))
    }

    /// Plays the tape's input on a simulation that exists already.
    pub fn resume(simulation: Simulation, tape: &'a Tape) -> Self {
        Self { simulation, runs: &tape.runs, played: 0, over: false }
    }

    /// Plays the next frame. False if there is none.
    ///
    /// # Errors
    /// As for [`Simulation::step`].
    pub fn step(&mut self) -> Result<bool, Refusal> {
        if self.over || self.simulation.is_halted() {
            return Ok(false);
        }
        while self.runs.first().is_some_and(|run| self.played >= run.frames) {
            (self.runs, self.played) = (&self.runs[1..], 0);
        }
        let run = self.runs.first().filter(|_| self.simulation.outcome() == Outcome::Playing);
        self.played += 1;
        self.over = run.is_none();
        self.simulation.advance(&run.map_or(Input::default(), |run| run.input), self.over)?;
        Ok(true)
    }

    /// Plays all remaining frames.
    ///
    /// # Errors
    /// As for [`Simulation::step`].
    pub fn finish(mut self) -> Result<Simulation, Refusal> {
        while self.step()? {}
        Ok(self.simulation)
    }

    /// The simulation as it stands.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }
}
