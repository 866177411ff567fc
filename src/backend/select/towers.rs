//! The towers that one program draws. They share their shelves, and their tables as far as they can.

use super::gem_share::gems_of;
use crate::backend::ir::{Expr, Program};
use crate::layout::tower::{Extent, Plan, Selection, Shelf, Slot, Tower};
use crate::model::grid::Grid;
use crate::source::chunk::{Cell, Renumbering};

pub(in crate::backend) struct Towers<'a> {
    pub(super) all: Vec<(&'a Tower, &'a Plan)>,
    pub shelves: Vec<Piece>,
    /// For each tower, where each of its own shelves is among those.
    pub numbers: Vec<Vec<usize>>,
}

/// One slot's worth of a room.
pub(in crate::backend) struct Piece {
    pub cells: Grid<Cell>,
    pub(super) extent: Extent,
    pub(super) part: Slot,
    pub(super) gems: usize,
    /// Its family, and whether it is flipped and walled up.
    origin: (usize, bool, bool),
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.origin, it.part, it.gems, it.cells.size());
        key(self) == key(other)
            && self.cells.cells().iter().zip(other.cells.cells()).all(|(a, b)| a.fill == b.fill)
    }
}

impl<'a> Towers<'a> {
    /// Each comes with the numbers that its elements have in the level.
    pub fn new(towers: impl Iterator<Item = (&'a Tower, &'a Renumbering)>) -> Self {
        let mut it = Self { all: Vec::new(), shelves: Vec::new(), numbers: Vec::new() };
        for (tower, elements) in towers {
            let Selection::Game(plan) = &tower.selection else { continue };
            let piece = |shelf: &Shelf| {
                let variant = &tower.variants[shelf.variant];
                Piece {
                    cells: shelf
                        .cells
                        .map(|it| Cell { fill: it.fill.map(|it| elements.get(it)), ..it.clone() }),
                    extent: variant.extent,
                    part: shelf.part,
                    gems: gems_of(tower, shelf),
                    origin: (variant.family, variant.mirrored, variant.is_walled),
                }
            };
            let (mut numbers, earlier) = (Vec::new(), it.shelves.len());
            for room in tower.shelves().chunk_by(|a, b| a.variant == b.variant) {
                let pieces = Vec::from_iter(room.iter().map(piece));
                let known =
                    it.shelves[..earlier].windows(room.len()).position(|known| *known == pieces);
                let first = known.unwrap_or(it.shelves.len());
                numbers.extend(first..first + room.len());
                it.shelves.extend(pieces.into_iter().filter(|_| known.is_none()));
            }
            it.all.push((tower, plan));
            it.numbers.push(numbers);
        }
        it
    }

    /// What `value` is for the tower with the index `which`, as a constant or a local.
    pub(super) fn of(
        &self,
        program: &mut Program,
        name: &str,
        which: &Expr,
        value: impl Fn(usize) -> usize,
    ) -> Expr {
        match program.one_of(&format!("{name}_of"), which, (0..self.all.len()).map(value)) {
            number @ Expr::Number(_) => number,
            entry => program.local(name, entry).into(),
        }
    }
}
