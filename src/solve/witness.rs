//! Moves that wait for their effect, so that one list of them holds however long a push takes.

use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::Level;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Refusal, Simulation};

/// A fall or a ride that takes longer than this many frames is taken never to end.
const LONGEST_RIDE: u32 = 600;

/// The frames for which EM dynamite has to be held down.
const EM_FUSE: u32 = 42;

/// One thing that the player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Move {
    /// Holds the key until the player has walked, dug, pushed or fallen one cell that way.
    ///
    /// Under gravity it ends a frame early, so that the next step can turn without a pause.
    Step(Direction),
    /// Taps the key, which works a switch.
    Press(Direction),
    Snap(Direction),
    /// It fails with empty hands. Otherwise moves that are safe for one player could blow up another,
    /// who carries more.
    Drop,
    /// Holds no key for so many frames.
    Wait(u32),
}

/// Why a move did not come off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The player did not get to the next cell, or has nothing to drop.
    Blocked,
    Lost,
    Refused(Refusal),
}

/// The most frames that a [`Move::Step`] in `level` has to wait: for a push, or an opening exit.
pub(crate) fn longest_wait(level: &Level) -> u32 {
    let delays = level.defined_customs().map(|(_, custom)| custom.push_delay);
    delays.map(|delay| u32::from(delay.fixed) + u32::from(delay.random) + 4).fold(36, u32::max)
}

/// Plays moves in a game, and shows each frame with its keys to `watch`.
pub(crate) struct Hands<'a, W> {
    pub game: &'a mut Simulation,
    /// The frames after which a step counts as blocked; see [`longest_wait`].
    pub patience: u32,
    pub watch: W,
}

impl<W: FnMut(&Simulation, Keys)> Hands<'_, W> {
    /// Plays `step`. Once the game is won, no more frames are played.
    pub fn play(&mut self, step: Move) -> Result<(), Stop> {
        let tap = match step {
            Move::Step(way) => return self.step(way),
            Move::Wait(frames) => return self.hold(Keys::NONE, frames),
            Move::Press(way) => way.into(),
            Move::Snap(way) => Keys::SNAP | way.into(),
            Move::Drop => Keys::DROP,
        };
        self.come_to_a_stand()?;
        if step == Move::Drop && !self.game.can_drop() {
            return Err(Stop::Blocked);
        }
        let lights_slowly = self.game.inventory().last() == Some(&Element::EM_DYNAMITE);
        self.hold(tap, if step == Move::Drop && lights_slowly { EM_FUSE } else { 1 })?;
        self.hold(Keys::NONE, 1)?;
        self.come_to_a_stand()
    }

    /// Holds no key until the player could take a step.
    pub fn come_to_a_stand(&mut self) -> Result<(), Stop> {
        self.hold_until(Keys::NONE, LONGEST_RIDE, Simulation::player_is_ready)
    }

    fn step(&mut self, way: Direction) -> Result<(), Stop> {
        let Some(start) = self.game.player() else { return self.hold(Keys::NONE, 1) };
        self.hold_until(way.into(), self.patience, |game| game.player() != Some(start))?;
        let Some(cell) = self.game.player() else { return Ok(()) };
        // A cell farther off is a teleporter's doing, and another neighbour that of a fall.
        if cell != start.step(way) && start.neighbours().contains(&cell) {
            return Err(Stop::Blocked);
        }
        let is_exit = self.game.element(cell).is_some_and(|it| it.exit_states().is_some());
        let may_turn = |game: &Simulation| !is_exit && game.gait().gravity && game.step_is_ending();
        self.hold_until(way.into(), LONGEST_RIDE, |game| game.player_is_ready() || may_turn(game))
    }

    fn hold_until(
        &mut self,
        keys: Keys,
        most: u32,
        is_done: impl Fn(&Simulation) -> bool,
    ) -> Result<(), Stop> {
        for _ in 0..=most {
            if is_done(self.game) || self.game.outcome() == Outcome::Won {
                return Ok(());
            }
            self.hold(keys, 1)?;
        }
        Err(Stop::Blocked)
    }

    /// Holds `keys` for `frames`.
    pub fn hold(&mut self, keys: Keys, frames: u32) -> Result<(), Stop> {
        for _ in 0..frames {
            if self.game.outcome() == Outcome::Won {
                break;
            }
            self.game.step(keys).map_err(Stop::Refused)?;
            (self.watch)(self.game, keys);
            if !matches!(self.game.outcome(), Outcome::Playing | Outcome::Won) {
                return Err(Stop::Lost);
            }
        }
        Ok(())
    }
}
