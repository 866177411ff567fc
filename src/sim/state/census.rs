//! Where the cells of each CE are, so that an event finds them without a scan of the field.

use super::At;
use super::cell_set::{Summary, Sweep};
use crate::element::Element;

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

    /// The first cell of `element` past `sweep`.
    #[inline]
    pub fn next(&mut self, element: Element, tiles: &[Element], sweep: Sweep) -> Option<usize> {
        let only = usize::from(self.places);
        match self.count {
            0 => None,
            1 if sweep.backwards => (only < sweep.last).then_some(only),
            1 => (only > sweep.last).then_some(only),
            _ => self.search(element, tiles, sweep),
        }
    }

    fn search(&mut self, element: Element, tiles: &[Element], sweep: Sweep) -> Option<usize> {
        let find = |from: usize, to: usize| {
            let mut cells = tiles[from..to].iter();
            let is_it = |&tile| tile == element;
            let found =
                if sweep.backwards { cells.rposition(is_it) } else { cells.position(is_it) };
            found.map(|offset| from + offset)
        };
        let mut run = sweep.last / 64;
        if self.runs.contains(run) {
            let found = match sweep.backwards {
                true => find(run * 64, sweep.last),
                false => find(sweep.last + 1, run * 64 + 64),
            };
            if found.is_some() {
                return found;
            }
        }
        loop {
            run = self.runs.past(run, sweep.backwards)?;
            match find(run * 64, run * 64 + 64) {
                None => self.runs.remove(run),
                found => return found,
            }
        }
    }
}
