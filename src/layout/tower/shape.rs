//! A tower's slots and the cells that they cover.

use std::fmt;
use std::ops::Range;

use crate::diag::{Diagnostic, Span};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::level::Level;
use crate::source::chunk::Port;

/// How many slots a tower has, and how large they are.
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

/// How many slots a room covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Extent {
    pub rows: usize,
    pub columns: usize,
}

/// The slots that one room covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Block {
    /// The leftmost in the row that is nearest to the start's.
    pub first: Slot,
    pub extent: Extent,
}

impl Extent {
    pub const ONE: Self = Self { rows: 1, columns: 1 };

    pub fn slot_count(self) -> usize {
        self.rows * self.columns
    }

    /// The slots along `side`.
    pub fn along(self, side: Direction) -> usize {
        if side.is_horizontal() { self.rows } else { self.columns }
    }

    pub fn at(self, first: Slot) -> Block {
        Block { first, extent: self }
    }
}

impl Block {
    pub fn rows(self) -> Range<usize> {
        self.first.row..self.first.row + self.extent.rows
    }

    pub fn columns(self) -> Range<usize> {
        self.first.column..self.first.column + self.extent.columns
    }

    pub fn last_row(self) -> usize {
        self.rows().end - 1
    }

    /// Row by row from the start's side, and from the left.
    pub fn slots(self) -> impl Iterator<Item = Slot> + Clone {
        self.rows().flat_map(move |row| self.columns().map(move |column| Slot { row, column }))
    }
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
        Extent { rows: self.rows, columns: self.columns }.at(Slot::default()).slots()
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

    pub fn contains(self, block: Block) -> bool {
        block.rows().end <= self.rows && block.columns().end <= self.columns
    }

    /// The cells of `block`, in the play area's coordinates.
    pub fn area(self, block: Block) -> Rect {
        let top = if self.heading == Direction::Up { block.last_row() } else { block.first.row };
        let (Extent { rows, columns }, Size { width, height }) = (block.extent, self.chunk);
        let size = Size::new(columns as i32 * width, rows as i32 * height);
        Rect::new(self.rect(Slot { row: top, ..block.first }).origin, size)
    }

    /// The slots of `block` along its `side`.
    pub fn edge(self, block: Block, side: Direction) -> impl Iterator<Item = Slot> + Clone {
        block.slots().filter(move |slot| match side {
            Direction::Left => slot.column == block.first.column,
            Direction::Right => slot.column + 1 == block.columns().end,
            _ if side == self.heading => slot.row == block.last_row(),
            _ => slot.row == block.first.row,
        })
    }

    /// Whether there are slots on `side` of `block`, and not the frame.
    pub fn has_neighbour(self, block: Block, side: Direction) -> bool {
        self.edge(block, side).next().is_some_and(|slot| self.neighbour(slot, side).is_some())
    }

    /// A `port` of `slot`, as one of the room in `block`.
    pub fn port_of_room(self, block: Block, slot: Slot, port: Port) -> Port {
        let Port::Door(side, at) = port else { return port };
        let within = self.area(block).local(self.rect(slot).origin);
        Port::Door(side, at + if side.is_horizontal() { within.y } else { within.x })
    }

    /// The slot in which the room in `block` has its door on `side`, and the door's offset in that.
    pub fn slot_of_door(self, block: Block, side: Direction, at: i32) -> Option<(Slot, i32)> {
        let area = self.area(block);
        let cell = area.at(area.size.border(side, at));
        let slot = self.edge(block, side).find(|&slot| self.rect(slot).contains(cell))?;
        let within = self.rect(slot).local(cell);
        Some((slot, if side.is_horizontal() { within.y } else { within.x }))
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
