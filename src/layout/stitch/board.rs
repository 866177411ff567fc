//! The cells that a level's rooms take.

use super::shape::Shape;
use crate::model::grid::{Pos, Rect, Size};

/// One bit a cell. It wraps around both ways, so a map can grow in any direction: cells that share
/// a bit are further apart than a level is wide.
pub(super) struct Board(Box<[u128; 128]>);

impl Board {
    pub fn new() -> Self {
        Self(Box::new([0; 128]))
    }

    pub fn is_free(&self, shape: &Shape, origin: Pos) -> bool {
        Self::rows(shape, origin).all(|(y, row)| self.0[y] & row == 0)
    }

    /// Places `shape`, or takes it back.
    pub fn toggle(&mut self, shape: &Shape, origin: Pos) {
        Self::rows(shape, origin).for_each(|(y, row)| self.0[y] ^= row);
    }

    fn rows(shape: &Shape, origin: Pos) -> impl Iterator<Item = (usize, u128)> {
        let rows = (origin.y..).zip(&shape.rows);
        rows.map(move |(y, row)| ((y & 127) as usize, row.rotate_left((origin.x & 127) as u32)))
    }
}

/// The smallest rectangle around both.
pub(super) fn hull(a: Rect, b: Rect) -> Rect {
    let origin = Pos::new(a.origin.x.min(b.origin.x), a.origin.y.min(b.origin.y));
    let (right, bottom) = (a.right().max(b.right()), a.bottom().max(b.bottom()));
    Rect::new(origin, Size::new(right - origin.x, bottom - origin.y))
}
