//! What a machine's library stores: pieces of one slot each.

use super::{Extent, Placed, Slot, Tower, Variant};
use crate::model::grid::{Grid, Pos};
use crate::source::chunk::Cell;

/// One slot's worth of one copy of a room.
pub(crate) struct Shelf {
    pub variant: usize,
    /// Counts from 0. Only copies with their own elements are stored apart.
    pub copy: usize,
    /// Its place in the room, counted from the room's first slot.
    pub part: Slot,
    pub cells: Grid<Cell>,
}

/// The first shelf of each of `variants`, and then the number of all shelves.
pub(crate) fn first_shelves(variants: &[Variant]) -> Vec<usize> {
    let mut firsts = vec![0];
    for (index, variant) in variants.iter().enumerate() {
        firsts.push(firsts[index] + variant.copies * variant.extent.slot_count());
    }
    firsts
}

impl Tower {
    /// Variant by variant, copy by copy, and in the order of the room's slots.
    pub fn shelves(&self) -> Vec<Shelf> {
        let mut shelves = Vec::new();
        for (index, variant) in self.variants.iter().enumerate() {
            let block = variant.extent.at(Slot::default());
            let drawings = [&variant.chunk.cells].into_iter().chain(&variant.later_copies);
            for (copy, drawing) in drawings.enumerate() {
                shelves.extend(block.slots().map(|part| {
                    let corner = self.shape.area(block).local(self.shape.rect(part).origin);
                    let cell = |pos: Pos| drawing[corner.offset(pos.x, pos.y)].clone();
                    let cells = Grid::from_fn(self.shape.chunk, cell);
                    Shelf { variant: index, copy, part, cells }
                }));
            }
        }
        shelves
    }

    /// The shelf for each slot of a tower that has `picks` in its slots, and needs no later copy.
    pub fn shelves_for(&self, picks: &[usize]) -> Vec<usize> {
        let (placed, firsts) = (self.placed(picks), first_shelves(&self.variants));
        let shelf = |(slot, &pick): (Slot, &usize)| {
            let (block, _) = placed.at(slot);
            firsts[pick] + block.slots().take_while(|&it| it != slot).count()
        };
        self.shape.slots().zip(picks).map(shelf).collect()
    }

    pub fn placed(&self, picks: &[usize]) -> Placed<'_> {
        Placed::new(self.shape, &self.variants, picks)
    }

    pub fn has_big_rooms(&self) -> bool {
        self.variants.iter().any(|it| it.extent != Extent::ONE)
    }
}
