//! A piece in one of its orientations.

use super::door::Door;
use super::piece::Piece;
use crate::model::grid::{Grid, Pos, Size};
use crate::source::chunk::{Connector, Definitions, Fill, Orientation};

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
        // Each piece keeps other ones, so that there are still doors in all directions.
        if let Some(kept) = piece.most_shapes.checked_sub(1).filter(|&it| it + 1 < shapes.len()) {
            let first = index * kept % (shapes.len() - 1);
            shapes[1..].rotate_left(first);
            shapes.truncate(kept + 1);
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
        let doors = piece.doors.iter().map(|&door| door.oriented(orientation, drawn)).collect();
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
