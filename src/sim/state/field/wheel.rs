//! A timing wheel: lists of cells by the round in which they are due.

use crate::sim::state::CellId;

/// The rounds that the wheel looks ahead, with the current one.
pub(super) const SPOKES: u8 = 32;

/// Ends a list. Entries count from 1.
const END: u32 = 0;

/// All lists are linked through one vector, so that a clone allocates once.
#[derive(Clone, Debug, Default)]
pub(super) struct Wheel {
    first: [u32; SPOKES as usize],
    first_spare: u32,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    at: CellId,
    next: u32,
}

impl Wheel {
    #[inline]
    pub fn add(&mut self, round: u8, at: CellId) {
        let first = &mut self.first[usize::from(round % SPOKES)];
        let entry = Entry { at, next: *first };
        *first = match self.first_spare {
            END => {
                self.entries.push(entry);
                self.entries.len() as u32
            }
            spare => {
                self.first_spare =
                    std::mem::replace(&mut self.entries[spare as usize - 1], entry).next;
                spare
            }
        };
    }

    /// Takes one of the cells that were added for `round` off the wheel.
    #[inline]
    pub fn pop(&mut self, round: u8) -> Option<CellId> {
        let first = &mut self.first[usize::from(round % SPOKES)];
        let entry = self.entries.get_mut((*first as usize).wrapping_sub(1))?;
        (*first, entry.next, self.first_spare) = (entry.next, self.first_spare, *first);
        Some(entry.at)
    }

    /// The cells on the wheel, along with some that once were.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.entries.iter().map(|entry| entry.at)
    }

    /// Gives the memory back if no cell is waiting.
    pub fn tidy(&mut self) {
        if self.first == [END; SPOKES as usize] {
            (self.first_spare, self.entries) = Default::default();
        }
    }
}
