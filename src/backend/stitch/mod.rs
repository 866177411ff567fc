//! The search by which the game stitches a map. `search` is its program, `tables` what that looks
//! up, and `trial` tells by the interpreter how often it fails.

mod search;
mod tables;
mod trial;

pub(super) use search::stitch;
pub use trial::StoredMap;

use super::MOST_GEMS;
use super::sites::FRAMES_PER_COPY;
use crate::layout::stitch::random::{Laid, Pattern, Search, Stock};

/// The frame by which a map of up to 20 rooms is ready, and the frames of that which go neither to the
/// search nor to the copies.
const READY_FRAME: usize = 250;
const OTHER_FRAMES: usize = 5;

/// The frames after which a search for so many rooms gives up.
pub(super) fn search_frames(rooms: usize) -> usize {
    READY_FRAME.saturating_sub(OTHER_FRAMES + FRAMES_PER_COPY * rooms).max(10 * rooms)
}

/// A stock with a search that hardly ever fails.
#[derive(Debug)]
pub(crate) struct Stitcher {
    pub stock: Stock,
    pub search: Search,
    /// What serves a play in which it does.
    pub stored: Found,
    pub failures: StoredMap,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub rooms: Vec<Laid>,
    pub gems: usize,
}

/// A search, and where the level stores its patterns.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    search: &'a Search,
    patterns: &'a [Pattern],
    shelves: &'a [usize],
}

impl Stitcher {
    /// No play's exit asks for fewer gems than the first, or for more than the second.
    pub fn gems_range(&self) -> [u16; 2] {
        let gems = self.search.offers.iter().map(|it| it.gems * usize::from(!it.is_avoided));
        let richest = self.search.offers.iter().map(|it| it.gems).max();
        [gems.min(), richest].map(|it| {
            let goal = self.stock.gems.needed((it.unwrap_or(0) * self.search.rooms) as u32);
            goal.min(MOST_GEMS as u16).max(self.stock.gems.needed(0))
        })
    }

    pub(super) fn plan<'a>(&'a self, shelves: &'a [usize]) -> Plan<'a> {
        Plan { search: &self.search, patterns: &self.stock.patterns, shelves }
    }
}
