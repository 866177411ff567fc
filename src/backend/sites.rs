//! What a layout's program has to know of a painter.

use super::ir::{Expr, Term};
use crate::model::grid::{Pos, Size};

/// The frames from one copy to the next.
pub(super) const FRAMES_PER_COPY: usize = 2;

/// How a program names a cell of the play area.
#[derive(Clone, Copy)]
pub(super) struct Sites {
    pub area: Size,
    pub margin: usize,
}

impl Sites {
    pub fn at(self, x: impl Into<Expr>, y: impl Into<Expr>) -> Expr {
        let (width, last) = (self.area.width as usize, self.area.height as usize - 1);
        ((y.into() + self.margin).min(last) * width + x + self.margin).min(self.area.area() - 1)
    }

    pub fn of(self, pos: Pos) -> usize {
        (pos.y * self.area.width + pos.x) as usize
    }
}
