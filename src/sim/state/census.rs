//! Where the cells of a CE are, so that an event finds them without a scan of the field.

use super::{At, Sweep};

/// The cells of one CE, in reading order.
#[derive(Clone, Debug, Default)]
pub(super) struct Census(Vec<At>);

impl Census {
    /// The number of its cells before `index`.
    #[inline]
    fn rank(&self, index: usize) -> usize {
        match self.0[..] {
            [first, ..] if index <= first.index() => 0,
            [.., last] if index > last.index() => self.0.len(),
            _ => self.0.partition_point(|at| at.index() < index),
        }
    }

    #[inline]
    pub fn add(&mut self, at: At) {
        self.0.insert(self.rank(at.index()), at);
    }

    #[inline]
    pub fn remove(&mut self, at: At) {
        self.0.remove(self.rank(at.index()));
    }

    /// Its cells that `sweep` has yet to reach, in reading order whichever way that runs.
    #[inline]
    pub fn ahead_of(&self, sweep: Sweep) -> &[At] {
        match sweep.backwards {
            true => &self.0[..self.rank(sweep.last)],
            false => &self.0[self.rank(sweep.last + 1)..],
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
