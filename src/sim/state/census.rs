//! Where the cells of each CE are, so that an event finds them without a scan of the field.

use super::At;
use super::cell_set::{Summary, Sweep, beyond, first};

/// The cells of one CE. Keeping it up costs a few instructions, and a copy 48 bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    count: u16,
    /// The exclusive or of all their places, which is the place itself while there is only one.
    places: u16,
    /// The runs of 64 cells that may hold one. A search drops those that it finds empty.
    runs: Summary,
}

impl Census {
    #[inline]
    pub fn add(&mut self, at: At) {
        self.count += 1;
        self.places ^= at.index() as u16;
        self.runs.insert(at.index() / 64);
    }

    #[inline]
    pub fn remove(&mut self, at: At) {
        self.count -= 1;
        self.places ^= at.index() as u16;
    }

    pub fn count(&self) -> usize {
        self.count.into()
    }

    /// Offers its cells past `sweep` in order, and returns the first that is `wanted`. `customs`
    /// has a bit for each cell with any CE, and `is_it` tells those with this one.
    #[inline(always)]
    pub fn find(
        &mut self,
        customs: &[u64],
        Sweep { last, backwards }: Sweep,
        is_it: impl Fn(usize) -> bool,
        mut wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        if self.count <= 1 {
            let only = usize::from(self.places);
            let ahead = self.count == 1 && only != last && (only < last) == backwards;
            return (ahead && wanted(only)).then_some(only);
        }
        let mut run = last / 64;
        let (mut candidates, mut in_use) = (beyond(customs[run], last % 64, backwards), true);
        loop {
            while candidates != 0 {
                let bit = first(candidates, backwards);
                candidates ^= 1 << bit;
                if is_it(run * 64 + bit) {
                    if wanted(run * 64 + bit) {
                        return Some(run * 64 + bit);
                    }
                    in_use = true;
                }
            }
            if !in_use {
                self.runs.remove(run);
            }
            run = self.runs.past(run, backwards)?;
            (candidates, in_use) = (customs[run], false);
        }
    }
}
