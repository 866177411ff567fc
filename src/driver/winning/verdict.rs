//! The verdict on whether a floor can be won.

use std::fmt;

use serde::Serialize;

use crate::map::Gap;
use crate::model::sorted::Order;

/// What is known about winning a floor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Winnable {
    /// The verdict.
    pub verdict: Verdict,
    /// The plays that were tried. A build stops at the first that is lost.
    pub tried: usize,
    /// Those that were won.
    pub won: usize,
    /// The rooms that prevent a proof, or in which a play was lost.
    pub chunks: Vec<String>,
    /// Why there is no proof, a sentence each.
    pub reasons: Vec<String>,
    #[serde(skip)]
    pub(crate) gaps: Vec<Gap>,
}

/// How sure it is that a floor can be won, from the least to the most.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// A play was tried and not won.
    Failed,
    /// It was not played, or it is a finished level that the solver does not win.
    #[default]
    Unchecked,
    /// There is no proof, and every play tried was won.
    Sampled,
    /// Every layout that can be drawn can be won in time, whatever the generator does.
    Proved,
}

impl Winnable {
    /// The verdict on a floor whose proof has `gaps`. `blamed` are the rooms of its lost plays.
    pub(crate) fn new(
        gaps: &[Gap],
        (won, tried): (usize, usize),
        blamed: impl IntoIterator<Item = String>,
    ) -> Self {
        let verdict = match () {
            () if tried == 0 => Verdict::Unchecked,
            () if won < tried => Verdict::Failed,
            () if gaps.is_empty() => Verdict::Proved,
            () => Verdict::Sampled,
        };
        let mut chunks: Vec<String> = gaps.iter().filter_map(|gap| gap.chunk.clone()).collect();
        chunks.extend(blamed);
        chunks.order();
        chunks.dedup();
        let reasons = gaps.iter().map(Gap::to_string).collect();
        Self { verdict, tried, won, chunks, reasons, gaps: gaps.to_vec() }
    }
}

/// The verdict on one line, and the first reasons below it.
impl fmt::Display for Winnable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 3;
        let Self { verdict, tried, won, .. } = *self;
        match verdict {
            Verdict::Proved => {
                return write!(
                    f,
                    "{verdict}: every play can be won from its start; a wrong move may still lose it"
                );
            }
            Verdict::Unchecked if tried == 0 => return write!(f, "{verdict}: it was not played"),
            Verdict::Unchecked => return write!(f, "{verdict}: the solver does not win it"),
            Verdict::Sampled => write!(f, "{verdict}: {won} of {tried} plays won, but no proof")?,
            Verdict::Failed => write!(f, "{verdict}: {} of {tried} plays not won", tried - won)?,
        }
        self.reasons.iter().take(MOST_LISTED).try_for_each(|reason| write!(f, "\n    {reason}"))?;
        match self.reasons.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => write!(f, "\n    and {more} more; --json lists all"),
        }
    }
}
