//! One step of a way.

use super::Block;
use crate::contracts::Ends;

/// What a step's odds are out of. A seed's tower depends on it.
pub(crate) const ODDS_RANGE: u32 = 79;

/// Settling which pool one room is drawn from.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub block: Block,
    pub pool: usize,
    /// False for a side chunk.
    pub on_way: bool,
    /// Whether its row is walled up around a chokepoint.
    pub is_walled: bool,
    /// The crossing that the player makes in it, if any.
    pub ends: Option<Ends>,
    /// Its chance out of [`ODDS_RANGE`], once the fork's earlier steps have been passed over. The
    /// game goes by the odds of its junctions instead.
    pub odds: u32,
    /// The next fork; none at the exit.
    pub next: Option<usize>,
}

impl Step {
    /// The crossing that counts for keys. A chunk beside the way has none.
    pub fn ends_on_way(&self) -> Option<Ends> {
        self.ends.filter(|_| self.on_way)
    }

    /// The row in which its room begins.
    pub fn row(&self) -> usize {
        self.block.first.row
    }
}
