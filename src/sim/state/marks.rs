//! Flags for what has happened to each cell in the current frame.

use std::ops::Range;

use super::CellId;
use super::cell_set::Summary;
use crate::model::element::Element;

/// One or more flags on a cell, which last until the next frame.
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
}

/// The game of life needs to know whether a cell held one of these before the frame. The index is
/// stored in the high bits of the cell's byte.
const FORMER: [Element; 4] =
    [Element::UNKNOWN, Element::EMPTY_SPACE, Element::GAME_OF_LIFE, Element::BIOMAZE];
const REPLACED: u8 = 8;

/// A byte of flags for each cell. Clearing them takes time in proportion to the cells marked.
#[derive(Debug)]
pub(in crate::sim) struct Marks {
    bytes: Box<[u8]>,
    /// The runs of 64 cells that may have a mark.
    runs: Summary,
}

/// Simulations are cloned between frames, when the marks mean nothing.
impl Clone for Marks {
    fn clone(&self) -> Self {
        Self::new(self.bytes.len())
    }
}

impl Marks {
    pub fn new(cells: usize) -> Self {
        Self { bytes: vec![0; cells].into(), runs: Summary::default() }
    }

    #[inline]
    pub fn has(&self, at: CellId, mark: Mark) -> bool {
        self.bytes[at.index()] & mark.0 != 0
    }

    #[inline]
    pub fn set(&mut self, at: CellId, mark: Mark) {
        self.bytes[at.index()] |= mark.0;
        self.runs.insert(at.index() / 64);
    }

    #[inline]
    pub fn unset(&mut self, at: CellId, mark: Mark) {
        self.bytes[at.index()] &= !mark.0;
    }

    /// Copies the flags in `mark` from one cell to another.
    #[inline]
    pub fn copy(&mut self, from: CellId, to: CellId, mark: Mark) {
        let held = Mark(self.bytes[from.index()] & mark.0);
        self.unset(to, mark);
        if held.0 != 0 {
            self.set(to, held);
        }
    }

    /// Records `old` as the cell's former element, if this is its first replacement in the frame.
    #[inline]
    pub fn note_replaced(&mut self, at: CellId, old: Element) {
        if !self.has(at, Mark(REPLACED)) {
            let code = FORMER.iter().position(|&element| element == old).unwrap_or(0) as u8;
            self.set(at, Mark(REPLACED | code << 4));
        }
    }

    /// What the cell held before the turns of this frame, if that has been replaced. Anything but
    /// empty space and the two kinds of life is `unknown`.
    pub fn former(&self, at: CellId) -> Option<Element> {
        self.has(at, Mark(REPLACED)).then(|| FORMER[usize::from(self.bytes[at.index()] >> 4)])
    }

    pub fn clear(&mut self) {
        std::mem::take(&mut self.runs).for_each(|run| self.bytes[run * 64..][..64].fill(0));
    }

    pub fn clear_range(&mut self, cells: Range<usize>) {
        self.bytes[cells].fill(0);
    }
}
