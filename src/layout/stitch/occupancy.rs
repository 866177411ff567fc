//! Which cells of a level are occupied by rooms.

use super::shape::PieceShape;
use crate::model::grid::Pos;

/// One bit for each cell. Coordinates wrap around on both axes, so a map can grow in any direction.
/// Cells that share a bit are further apart than a level is wide, and so never both in use.
pub(super) struct Occupancy(Box<[u128; 128]>);

impl Occupancy {
    pub fn new() -> Self {
        Self(Box::new([0; 128]))
    }

    pub fn is_free(&self, shape: &PieceShape, origin: Pos) -> bool {
        Self::rows(shape, origin).all(|(y, row)| self.0[y] & row == 0)
    }

    /// Marks the cells of `shape` as occupied, or frees them if they were.
    pub fn toggle(&mut self, shape: &PieceShape, origin: Pos) {
        Self::rows(shape, origin).for_each(|(y, row)| self.0[y] ^= row);
    }

    fn rows(shape: &PieceShape, origin: Pos) -> impl Iterator<Item = (usize, u128)> {
        let rows = (origin.y..).zip(&shape.rows);
        rows.map(move |(y, row)| ((y & 127) as usize, row.rotate_left((origin.x & 127) as u32)))
    }
}
