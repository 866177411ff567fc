//! A piece in one of its orientations.

use super::door::Door;
use super::piece::Piece;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::source::chunk::{Connector, Definitions, Fill};

/// A flip from left to right, then quarter turns clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Orientation {
    pub mirrored: bool,
    pub turns: u32,
}

impl Orientation {
    fn size(self, size: Size) -> Size {
        if self.turns.is_multiple_of(2) { size } else { Size::new(size.height, size.width) }
    }

    /// Where the cell `pos` of a drawing of `size` comes to lie.
    pub fn pos(self, pos: Pos, size: Size) -> Pos {
        let (right, bottom) = (size.width - 1, size.height - 1);
        let x = if self.mirrored { right - pos.x } else { pos.x };
        match self.turns {
            0 => Pos::new(x, pos.y),
            1 => Pos::new(bottom - pos.y, x),
            2 => Pos::new(right - x, bottom - pos.y),
            _ => Pos::new(pos.y, right - x),
        }
    }

    fn element(self, element: Element, definitions: &Definitions) -> Element {
        let element = if self.mirrored { definitions.mirrored(element) } else { element };
        match self.turns {
            0 => element,
            1 => element.rotated(),
            2 => element.mirrored().flipped(),
            _ => element.mirrored().flipped().rotated(),
        }
    }

    fn door(self, door: Door, size: Size) -> Door {
        let [first, last, ahead] =
            [door.first, door.cell(door.length - 1), door.first.step(door.facing)]
                .map(|pos| self.pos(pos, size));
        let facing = Direction::ALL.into_iter().find(|&way| first.step(way) == ahead);
        Door { facing: facing.unwrap_or(door.facing), first: first.min(last), ..door }
    }
}

#[derive(Clone, Debug)]
pub(super) struct PieceShape {
    pub piece: usize,
    pub orientation: Orientation,
    /// `None` for the cells outside the room.
    pub cells: Grid<Option<(Fill, Option<Connector>)>>,
    /// A bit mask of the room's cells for each row, with the leftmost cell in the lowest bit.
    pub rows: Vec<u128>,
    /// In the piece's order.
    pub doors: Vec<Door>,
}

impl PieceShape {
    /// The distinct orientations of `piece`, whose own index is `index`.
    pub fn all(index: usize, piece: &Piece, definitions: &Definitions) -> Vec<Self> {
        let mut shapes: Vec<Self> = Vec::new();
        for mirrored in [false, true].into_iter().filter(|&mirrored| piece.mirrors || !mirrored) {
            for turns in 0..if piece.turns { 4 } else { 1 } {
                let shape = Self::new(index, piece, Orientation { mirrored, turns }, definitions);
                if shapes.iter().all(|other| other.cells != shape.cells) {
                    shapes.push(shape);
                }
            }
        }
        shapes
    }

    fn new(
        index: usize,
        piece: &Piece,
        orientation: Orientation,
        definitions: &Definitions,
    ) -> Self {
        let drawn = piece.drawing.cells.size();
        let size = orientation.size(drawn);
        let mut cells = Grid::filled(size, None);
        let mut rows = vec![0; size.height as usize];
        for (pos, cell) in piece.drawing.cells.iter() {
            let Some(cell) = cell else { continue };
            let pos = orientation.pos(pos, drawn);
            cells[pos] =
                Some((cell.fill.map(|it| orientation.element(it, definitions)), cell.connector));
            rows[pos.y as usize] |= 1 << pos.x;
        }
        let doors = piece.doors.iter().map(|&door| orientation.door(door, drawn)).collect();
        Self { piece: index, orientation, cells, rows, doors }
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// Whether it shares a cell with `other`, whose top left cell lies at `offset` from its own.
    pub fn overlaps(&self, other: &Self, offset: Pos) -> bool {
        if offset.x >= self.size().width || -offset.x >= other.size().width {
            return false;
        }
        let shifted = |row: u128| if offset.x < 0 { row >> -offset.x } else { row << offset.x };
        let own = self.rows.iter().skip(offset.y.max(0) as usize);
        let others = other.rows.iter().skip((-offset.y).max(0) as usize);
        own.zip(others).any(|(own, &other)| own & shifted(other) != 0)
    }
}
