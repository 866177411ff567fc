//! A tower's slots and the cells that they cover.

use std::fmt;

use crate::diag::{Diagnostic, Span};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::level::Level;

/// How many chunks a tower has, and how large they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub columns: usize,
    pub rows: usize,
    pub chunk: Size,
    /// Up or down: where the exit lies.
    pub heading: Direction,
}

/// A chunk's place. Rows count from the start's and columns from the left, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    pub row: usize,
    pub column: usize,
}

impl Shape {
    /// The play area's size.
    pub fn size(self) -> Size {
        Size::new(self.columns as i32 * self.chunk.width, self.rows as i32 * self.chunk.height)
    }

    pub fn slot_count(self) -> usize {
        self.columns * self.rows
    }

    /// The slots in the order of their indices: row by row from the start's, and from the left.
    pub fn slots(self) -> impl Iterator<Item = Slot> + Clone {
        (0..self.rows)
            .flat_map(move |row| (0..self.columns).map(move |column| Slot { row, column }))
    }

    pub fn index(self, slot: Slot) -> usize {
        slot.row * self.columns + slot.column
    }

    /// The cells of `slot`, in the play area's coordinates.
    pub fn rect(self, slot: Slot) -> Rect {
        let from_top =
            if self.heading == Direction::Up { self.rows - 1 - slot.row } else { slot.row } as i32;
        let origin = Pos::new(slot.column as i32 * self.chunk.width, from_top * self.chunk.height);
        Rect::new(origin, self.chunk)
    }

    pub fn neighbour(self, slot: Slot, side: Direction) -> Option<Slot> {
        let (dx, dy) = side.delta();
        let column = slot.column.checked_add_signed(dx as isize).filter(|&at| at < self.columns)?;
        let row = slot
            .row
            .checked_add_signed((dy * self.heading.delta().1) as isize)
            .filter(|&at| at < self.rows)?;
        Some(Slot { row, column })
    }

    /// The side at which the way starts and the one at which it ends, in words.
    pub fn ends(self) -> (&'static str, &'static str) {
        if self.heading == Direction::Up { ("bottom", "top") } else { ("top", "bottom") }
    }

    pub fn name(self, slot: Slot) -> String {
        format!("row {} from the {}, column {}", slot.row + 1, self.ends().0, slot.column + 1)
    }

    /// Checks that the play area and its frame fit in the playfield.
    pub(super) fn checked(self, span: &Span) -> Result<Self, Diagnostic> {
        let framed = Rect::new(Pos::default(), self.size()).grown(1).size;
        let most = Level::MAX_SIZE;
        if framed.width <= most.width && framed.height <= most.height {
            return Ok(self);
        }
        let (columns, rows) =
            ((most.width - 2) / self.chunk.width, (most.height - 2) / self.chunk.height);
        Err(Diagnostic::error(format!(
            "{self} need {framed} cells with their frame, and the playfield has {most}"
        ))
        .at(span)
        .hint(format!("at most {columns} × {rows} chunks of this size fit")))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {} chunks of {}", self.columns, self.rows, self.chunk)
    }
}
