//! What a search comes to, and how that is put into words.

use std::fmt;

use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::tape::Tape;
use crate::sim::Refusal;

/// The result of [`solve`](super::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// This tape wins.
    Solved(Tape),
    /// No keys win the level with this seed.
    Unsolvable(Reason),
    /// The search ended without a win, which proves nothing.
    NotFound(Progress),
}

impl Verdict {
    /// The cell at which the player is held up, if there is one.
    pub fn sticking_point(&self) -> Option<Pos> {
        match *self {
            Self::NotFound(Progress { obstacle, player, .. }) => {
                obstacle.map(|obstacle| obstacle.cell).or(player)
            }
            Self::Unsolvable(
                Reason::SealedExit { exit: cell }
                | Reason::KeyBehindItsGate { gate: cell, .. }
                | Reason::KeyOutOfReach { gate: cell, .. },
            ) => Some(cell),
            _ => None,
        }
    }

    /// The winning tape, or an error about the level called `name` that says why there is none.
    ///
    /// # Errors
    /// Unless it is [`Verdict::Solved`].
    pub fn into_tape(self, name: &str) -> Result<Tape, Diagnostic> {
        match self {
            Self::Solved(tape) => Ok(tape),
            Self::Unsolvable(reason) => {
                Err(Diagnostic::error(format!("{name} is proved unsolvable: {reason}")))
            }
            Self::NotFound(progress) => {
                let message = format!("no solution of {name} was found within the budget");
                let error = Diagnostic::error(message).note(progress.to_string());
                Err(match &progress.refusal {
                    Some(refusal) => error.note(format!("some play was not simulated: {refusal}")),
                    None => error,
                })
            }
        }
    }
}

/// Why a level cannot be won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It has no player.
    NoPlayer,
    /// It has no exit.
    NoExit,
    /// Walls that nothing removes stand between the player and every exit.
    SealedExit {
        /// The first exit.
        exit: Pos,
    },
    /// The player cannot get as many gems as the exit asks for.
    TooFewGems {
        /// What the exit asks for.
        needed: u32,
        /// A bound on what the player can get.
        at_most: u32,
    },
    /// The way to the exit leads through a gate, and so does the way to its key.
    KeyBehindItsGate {
        /// The key.
        key: Element,
        /// Where it lies.
        at: Pos,
        /// The gate.
        gate: Pos,
    },
    /// The way to the exit leads through a gate whose key is missing or shut away.
    KeyOutOfReach {
        /// The key.
        key: Element,
        /// The gate.
        gate: Pos,
    },
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPlayer => write!(f, "it has no player"),
            Self::NoExit => write!(f, "it has no exit"),
            Self::SealedExit { exit } => write!(f, "the exit at {exit} is walled off"),
            Self::TooFewGems { needed, at_most } => {
                write!(f, "the exit needs {needed} gems, and the player can get at most {at_most}")
            }
            Self::KeyBehindItsGate { key, at, gate } => {
                write!(f, "the {key} at {at} lies behind its own gate at {gate}")
            }
            Self::KeyOutOfReach { key, gate } => {
                write!(f, "the gate at {gate} bars the way, and no {key} is within reach")
            }
        }
    }
}

/// How things stood in the most promising position that a search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The frames played until then.
    pub frame: u32,
    /// Where the player stood.
    pub player: Option<Pos>,
    /// The gems that the exit still waited for.
    pub gems_needed: u32,
    /// The gems that a plain walk would have reached.
    pub gems_in_reach: u32,
    /// Whether a plain walk would have reached an exit.
    pub exit_in_reach: bool,
    /// What was in the way of the exit or, failing that, of the missing gems.
    pub obstacle: Option<Obstacle>,
    /// The first thing in any line of play that the simulator refused.
    pub refusal: Option<Refusal>,
}

/// Something in the player's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is.
    pub cell: Pos,
    /// What it is.
    pub element: Element,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(player) = self.player else { return write!(f, "no player came into play") };
        write!(f, "at best, the player stood at {player} in frame {}", self.frame)?;
        if self.gems_needed > 0 {
            write!(
                f,
                ", with {} gems to go and {} in reach",
                self.gems_needed, self.gems_in_reach
            )?;
        }
        write!(f, "; the exit was {} reach", if self.exit_in_reach { "in" } else { "out of" })?;
        match self.obstacle {
            Some(Obstacle { cell, element }) => {
                write!(f, "; the {element} at {cell} was in the way")
            }
            None => Ok(()),
        }
    }
}
