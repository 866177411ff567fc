//! The number by which play refers to a cell.

/// A cell of the field or of its margin, numbered in reading order. The default is -1,-1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct CellId(pub(super) u16);

impl CellId {
    pub const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
