//! Where a way has got to, and one step on from there.

use std::mem::take;

use super::leads::Leads;
use super::tally::Tally;
use super::{Block, Slot};
use crate::contracts::{Ends, Kit};
use crate::map::Carried;
use crate::model::grid::Direction;
use crate::source::chunk::Port;

/// The required chunks placed so far and the tracked keys held, a bit each. A group of required
/// chunks sets its bits in order, whichever member comes first.
pub(super) type Marks = u32;

/// The way, about to enter a slot. States sort so that every transition leads to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WayState {
    pub row: usize,
    /// The slots that the way has passed in this row, at most.
    pub progress: usize,
    /// The side on which a side chunk has just been put, and which is closed to the way.
    pub barred: Option<Direction>,
    pub column: usize,
    pub entry: Port,
    pub marks: Marks,
    pub baggage: Baggage,
    /// The door by which the next crossing has to visit a side chunk.
    pub via: Option<Port>,
    pub tally: Tally,
    /// Whether this row is walled up around a chokepoint. None until its first step has settled that.
    pub is_walled: Option<bool>,
}

/// What a way brings into a slot besides its marks, as far as some room of the floor cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Baggage {
    /// Its keys are in the marks.
    pub carried: Carried,
    /// The number of the set of rooms that must not come next.
    pub bans: usize,
    pub leads: Leads,
}

/// What a way has placed and gathered so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stage {
    pub marks: Marks,
    pub kit: Kit,
    pub gems: u32,
    pub tally: Tally,
    pub leads: Leads,
}

impl WayState {
    pub fn slot(self) -> Slot {
        Slot { row: self.row, column: self.column }
    }

    /// Its junction, and its stage.
    pub fn split(mut self) -> (Self, Stage) {
        let Carried { kit, gems, .. } = &mut self.baggage.carried;
        let (marks, tally) = (take(&mut self.marks), take(&mut self.tally));
        let stage = Stage {
            marks,
            kit: take(kit),
            gems: take(gems),
            tally,
            leads: take(&mut self.baggage.leads),
        };
        (self, stage)
    }

    pub fn is_walled(self) -> bool {
        self.is_walled == Some(true)
    }

    pub fn is_start(self) -> bool {
        self.entry == Port::Start && !self.follows_side_chunk()
    }

    pub fn follows_side_chunk(self) -> bool {
        self.barred.is_some()
    }

    /// Whether the way has just come into its row.
    pub fn opens_row(self) -> bool {
        self.progress == 0
    }
}

/// Putting a chunk of a pool into its slots.
#[derive(Clone, Debug)]
pub(super) struct Transition {
    pub block: Block,
    /// The side by which the way leaves; the tower's heading for the exit, and none off the way.
    pub heading: Option<Direction>,
    pub pool: usize,
    /// The crossing of that chunk, if it is entered.
    pub ends: Option<Ends>,
    pub marks: Marks,
    /// Whether its row is walled up around a chokepoint.
    pub is_walled: bool,
    /// None at the exit.
    pub next: Option<WayState>,
}
