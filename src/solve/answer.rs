//! What a search comes to, and how that is put into words.

use std::fmt;

use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::sorted::Order;
use crate::model::tape::Tape;
use crate::sim::Refusal;

/// The result of [`solve`](super::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// This tape wins.
    Solved(Tape),
    /// No keys win the level with this seed.
    Unsolvable(Reason),
    /// The search ended without a win, which proves nothing.
    NotFound(Progress),
}

impl Answer {
    /// The cell at which the player is held up, or of what the exit waits for.
    ///
    /// It is never a cell in which the player could only wait.
    pub fn sticking_point(&self) -> Option<Pos> {
        match *self {
            Self::NotFound(Progress { sticking_point, .. }) => sticking_point,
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
    /// Unless it is [`Answer::Solved`].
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// It has no player.
    #[error("it has no player")]
    NoPlayer,
    /// It has no exit.
    #[error("it has no exit")]
    NoExit,
    /// Walls that nothing removes stand between the player and every exit.
    #[error("the exit at {exit} is walled off")]
    SealedExit {
        /// The first exit.
        exit: Pos,
    },
    /// The player cannot get as many gems as the exit asks for.
    #[error("the exit needs {needed} gems, and the player can get at most {at_most}")]
    TooFewGems {
        /// What the exit asks for.
        needed: u32,
        /// A bound on what the player can get.
        at_most: u32,
    },
    /// The time runs out before the player can have walked to an exit.
    #[error("`time` is {limit}, and the walk to the exit alone takes {at_least} or more")]
    TooLittleTime {
        /// The level's limit, in seconds or steps.
        limit: u32,
        /// A bound on what the walk takes.
        at_least: u32,
    },
    /// The way to the exit leads through a gate, and so does the way to its key.
    #[error("the {key} at {at} lies behind its own gate at {gate}")]
    KeyBehindItsGate {
        /// The key.
        key: Element,
        /// Where it lies.
        at: Pos,
        /// The gate.
        gate: Pos,
    },
    /// The way to the exit leads through a gate whose key is missing or shut away.
    #[error("the gate at {gate} bars the way, and no {key} is within reach")]
    KeyOutOfReach {
        /// The key.
        key: Element,
        /// The gate.
        gate: Pos,
    },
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
    /// A lamp, Sokoban object or field, penguin or gem that kept the exit shut.
    pub exit_waits_for: Option<Obstacle>,
    /// The first thing in any line of play that the simulator refused.
    pub refusal: Option<Refusal>,
    pub(super) sticking_point: Option<Pos>,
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
        write!(f, "; the exit was {} reach", if self.exit_in_reach { "in" } else { "out of" })?;
        if self.gems_needed > 0 {
            let Self { gems_needed: count, gems_in_reach, .. } = *self;
            let gems = if count == 1 { "gem" } else { "gems" };
            write!(f, "; it waits for {count} more {gems}, with {gems_in_reach} in reach")?;
        }
        let awaited = self.exit_waits_for.map(|it| (it, "it waits for ", ""));
        let obstacle = self.obstacle.map(|it| (it, "", " was in the way"));
        let mut clauses: Vec<_> = awaited.into_iter().chain(obstacle).collect();
        // The sticking point comes last, so that a note on its chunk can follow.
        clauses.order_by_key(|(it, ..)| Some(it.cell) == self.sticking_point);
        clauses.into_iter().try_for_each(|(Obstacle { cell, element }, before, after)| {
            write!(f, "; {before}the {element} at {cell}{after}")
        })
    }
}
