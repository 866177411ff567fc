//! Laying the rooms that cover several slots, a slot in each frame.
//!
//! A wide room's first row is laid at once, from the left. Each piece of a tall room leaves word of
//! the next one in its column, which is then laid in place of a filler.

use super::towers::Piece;
use crate::backend::ir::{Array, Expr, Program, Register, Table, Term, select};

pub(super) struct Pieces {
    /// The shelf that was copied last.
    shelf: Register,
    /// Whether the piece to its right comes next.
    pub goes_on: Register,
    goes_on_after: Table,
    /// For each column, the shelf that is due in the next row, counted from 1.
    due: Array,
    due_after: Table,
    last_shelf: usize,
}

impl Pieces {
    pub fn new(program: &mut Program, columns: usize, shelves: &[Piece]) -> Self {
        let goes_on =
            |it: &Piece| usize::from(it.part.row == 0 && it.part.column + 1 < it.extent.columns);
        let due = |(index, it): (usize, &Piece)| {
            if it.part.row + 1 < it.extent.rows { index + it.extent.columns + 1 } else { 0 }
        };
        Self {
            shelf: program.state("chunk", shelves.len() - 1),
            goes_on: program.state("goes_on", 1),
            goes_on_after: program.table("goes_on_after", shelves.iter().map(goes_on)),
            due: program.array("due", columns, shelves.len()),
            due_after: program.table("due_after", shelves.iter().enumerate().map(due)),
            last_shelf: shelves.len() - 1,
        }
    }

    /// The shelf for `column`: the piece that is due there, or else the one that `draw` gives. It
    /// runs `when_due` in the first case.
    pub fn next(
        &self,
        program: &mut Program,
        column: Register,
        draw: impl FnOnce(&mut Program) -> Expr,
        when_due: impl FnOnce(&mut Program),
    ) -> Register {
        program.part("big rooms");
        let due =
            program.local("due_here", select(self.goes_on, self.shelf + 2, self.due.at(column)));
        program.when(due.equals(0), |program| {
            let drawn = draw(program);
            program.set(self.shelf, drawn);
        });
        program.part("big rooms");
        program.when(due.above(0), |program| {
            program.set(self.shelf, (due - 1).min(self.last_shelf));
            when_due(program);
        });
        program.store(self.due, column, self.due_after.at(self.shelf));
        program.set(self.goes_on, self.goes_on_after.at(self.shelf));
        self.shelf
    }
}
