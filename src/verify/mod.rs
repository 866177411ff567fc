//! Judging a level by simulating the bytes that were written.
//!
//! [`verify`] checks a manifest over many seeds, [`verify_copies`] a machine that was built by hand,
//! [`verify_set`] the tapes of any level set, and a [`Snapshot`] tells whether a set has changed.

mod copy;
mod difficulty;
mod dungeon;
mod hand_built;
mod lamps;
mod level;
mod replay;
mod report;
mod selection;
mod set;
mod solving;
mod start_forms;
mod tracker;
mod winnable;

use serde::Serialize;

pub(crate) use copy::CopyCheck;
pub use difficulty::Difficulty;
pub(crate) use difficulty::Effort;
pub(crate) use dungeon::{BuiltDungeon, DungeonCheck};
pub(crate) use hand_built::wrong_cells;
pub use hand_built::{Arrival, ExpectedCopy, verify_copies};
pub(crate) use level::{Expected, check_level};
pub use replay::Referee;
pub(crate) use report::Sample;
pub use report::{FloorReport, Frequency, Report, Varied, Ways};
pub(crate) use selection::GameDraw;
pub use set::{SetReport, verify_set};
pub(crate) use solving::{Attempt, Miss};
pub use solving::{Blame, Replays, Solving};
pub(crate) use tracker::WrongCell;
pub use winnable::{Verdict, Winnable};

pub use crate::build::snapshot::{Difference, Snapshot};
pub use crate::build::sweep::{VerifyOptions, verify};
use crate::diag::Diagnostic;

/// A seed that failed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The seed.
    pub seed: u64,
    /// What went wrong. In JSON it is the message alone.
    #[serde(rename = "message", serialize_with = "message_of")]
    pub diagnostic: Diagnostic,
}

fn message_of<S: serde::Serializer>(
    diagnostic: &Diagnostic,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&diagnostic.message)
}
