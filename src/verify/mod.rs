//! Judging levels beyond what a build does.
//!
//! [`verify`] checks a manifest over many seeds, [`verify_copies`] a machine that was built by hand,
//! [`verify_set`] the tapes of any level set, and a [`Snapshot`] tells whether a set has changed.

mod difficulty;
mod hand_built;
mod replay;
mod report;
mod set;
mod snapshot;
mod snapshot_diff;
mod solving;
mod sweep;
mod traps;

use serde::Serialize;

pub use difficulty::Difficulty;
use difficulty::Effort;
pub(crate) use hand_built::wrong_cells;
pub use hand_built::{Arrival, ExpectedCopy, verify_copies};
pub use replay::Referee;
use report::Sample;
pub use report::{FloorReport, Frequency, Report, Varied, Ways};
pub use set::{SetReport, verify_set};
pub use snapshot::{Difference, Snapshot};
use solving::Attempt;
pub use solving::{Blame, Replays, Solving};
pub use sweep::{VerifyOptions, verify};
pub use traps::{Cause, Trap, TrapSearch};

use crate::diag::Diagnostic;
pub use crate::driver::winning::{Verdict, Winnable};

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
