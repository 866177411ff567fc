//! One byte of flags for each cell: what has happened to it in this frame, why it gets no turn, and
//! which player is in it.

use std::ops::Range;

use super::cell_set::Summary;
use super::{CellId, PlayerId};

/// One or more flags of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) struct Mark(u8);

impl Mark {
    /// The element has had its turn.
    pub const HALTED: Self = Self(1);
    /// A page has changed the cell.
    pub const CHANGED: Self = Self(2);
    /// An event rather than a delay asked for that change.
    pub const BY_EVENT: Self = Self(4);
    /// Both marks of a change.
    pub const OF_CHANGE: Self = Self(6);
    /// What a change leaves that is the cell's turn.
    pub(super) const OF_TURN: Self = Self(3);
    /// The marks above, which last for a frame.
    const OF_FRAME: u8 = 7;

    /// A loose element that gets no turn until a cell beside it changes.
    pub(super) const RESTING: Self = Self(8);
    /// The cell has taken its next turns in advance.
    pub(super) const DOZING: Self = Self(16);
    pub(super) const OFF_DUTY: Self = Self(24);
}

/// The bits above this hold the number of the player in the cell, from 1.
const PLAYER_SHIFT: u8 = 5;

#[derive(Clone, Debug)]
pub(in crate::sim) struct Flags {
    bytes: Box<[u8]>,
    /// The runs of 64 cells that may have a mark of this frame.
    runs: Summary,
}

impl Flags {
    pub fn new(cells: usize) -> Self {
        Self { bytes: vec![0; cells].into(), runs: Summary::default() }
    }

    #[inline]
    pub fn has(&self, at: CellId, mark: Mark) -> bool {
        self.bytes[at.index()] & mark.0 != 0
    }

    /// The same for a loop over many cells, in which it spares looking the flags up anew.
    #[inline(always)]
    pub(super) fn of_all(&self, mark: Mark) -> impl Fn(CellId) -> bool + Copy {
        let bytes = &self.bytes[..];
        move |at| bytes[at.index()] & mark.0 != 0
    }

    /// Whether `at` or the cell to its left or right has `mark`.
    #[inline]
    pub(super) fn has_around(&self, at: CellId, mark: Mark) -> bool {
        self.bytes[at.index() - 1..][..3].iter().fold(0, |all, byte| all | byte) & mark.0 != 0
    }

    /// Sets a mark that lasts for the frame.
    #[inline]
    pub(super) fn mark(&mut self, at: CellId, mark: Mark) {
        self.set(at, mark);
        self.runs.insert(at.index() / 64);
    }

    #[inline]
    pub(super) fn set(&mut self, at: CellId, mark: Mark) {
        self.bytes[at.index()] |= mark.0;
    }

    #[inline]
    pub fn unset(&mut self, at: CellId, mark: Mark) {
        self.bytes[at.index()] &= !mark.0;
    }

    /// Copies the marks of a change that are in `mark` from one cell to another.
    #[inline]
    pub fn copy(&mut self, from: CellId, to: CellId, mark: Mark) {
        let held = Mark(self.bytes[from.index()] & mark.0);
        self.unset(to, mark);
        if held.0 != 0 {
            self.mark(to, held);
        }
    }

    /// If not, no cell from `first` to `last` has a mark of this frame.
    #[inline]
    pub(super) fn may_be_marked(&self, first: CellId, last: CellId) -> bool {
        self.runs.has_any(first.index() / 64, last.index() / 64)
    }

    /// Clears the marks of the frame.
    #[inline]
    pub fn clear(&mut self) {
        if !self.runs.is_empty() {
            let runs = self.bytes.as_chunks_mut::<64>().0;
            std::mem::take(&mut self.runs).for_each(|run| {
                for word in runs[run].as_chunks_mut::<8>().0 {
                    let kept = u64::from_ne_bytes([!Mark::OF_FRAME; 8]);
                    *word = (u64::from_ne_bytes(*word) & kept).to_ne_bytes();
                }
            });
        }
    }

    #[inline]
    pub fn clear_range(&mut self, cells: Range<usize>) {
        self.bytes[cells].iter_mut().for_each(|byte| *byte &= !Mark::OF_FRAME);
    }

    /// Calls `visit` with each cell that has marks of a change, and with those.
    pub fn for_each_changed(&self, mut visit: impl FnMut(usize, u8)) {
        self.runs.for_each(|run| {
            let marks =
                (run * 64..run * 64 + 64).map(|at| (at, self.bytes[at] & Mark::OF_CHANGE.0));
            marks.filter(|&(_, marks)| marks != 0).for_each(|(at, marks)| visit(at, marks));
        });
    }

    #[inline]
    pub fn has_player(&self, at: CellId) -> bool {
        self.bytes[at.index()] >> PLAYER_SHIFT != 0
    }

    #[inline]
    pub fn player(&self, at: CellId) -> Option<PlayerId> {
        (self.bytes[at.index()] >> PLAYER_SHIFT).checked_sub(1).map(PlayerId::new)
    }

    pub(super) fn set_player(&mut self, at: CellId, who: Option<PlayerId>) {
        let (byte, number) = (&mut self.bytes[at.index()], who.map_or(0, |who| who.index() + 1));
        *byte = *byte & ((1 << PLAYER_SHIFT) - 1) | (number as u8) << PLAYER_SHIFT;
    }
}
