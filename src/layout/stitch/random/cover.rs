//! A few rectangles that stand in for a room's outline, so that the game can test for overlaps.

use crate::layout::stitch::shape::PieceShape;
use crate::model::grid::{Pos, Rect, Size};

pub(super) const MOST_RECTS: usize = 4;

/// What it costs to cover the cell in front of a door, against 1 for another cell outside the room.
const BLOCKED_DOOR: usize = 1000;

#[derive(Clone)]
pub(super) struct Cover {
    pub rects: Vec<Rect>,
    pub cost: usize,
}

/// The best cover of `shape` with 1 to [`MOST_RECTS`] rectangles.
pub(super) fn covers(shape: &PieceShape) -> Vec<Cover> {
    let fronts = shape.doors.iter().flat_map(|door| door.cells().map(|pos| pos.step(door.facing)));
    let cutter = Cutter { shape, fronts: fronts.collect() };
    let mut covers = vec![cutter.whole(shape.cells.rect())];
    for count in 2..=MOST_RECTS {
        // Two cuts are searched together, since neither side of a U gains by itself. Further ones follow.
        let last = &covers[covers.len() - 1];
        let refined = (0..last.rects.len()).map(|at| {
            let others =
                last.rects.iter().enumerate().filter(|it| it.0 != at).map(|it| cutter.whole(*it.1));
            others.fold(cutter.best(last.rects[at], 2), joined)
        });
        let fresh = (count <= 3).then(|| cutter.best(shape.cells.rect(), count));
        covers.extend(fresh.into_iter().chain(refined).min_by_key(|it| it.cost));
    }
    covers
}

fn joined(mut first: Cover, second: Cover) -> Cover {
    first.rects.extend(second.rects);
    Cover { cost: first.cost + second.cost, ..first }
}

struct Cutter<'a> {
    shape: &'a PieceShape,
    fronts: Vec<Pos>,
}

impl Cutter<'_> {
    fn has(&self, pos: Pos) -> bool {
        self.shape.cells[pos].is_some()
    }

    /// The one rectangle around the room's cells in `part`.
    fn whole(&self, part: Rect) -> Cover {
        let cells = part.positions().filter(|&pos| self.has(pos));
        let first = cells.clone().next().map(|pos| Rect::new(pos, Size::new(1, 1)));
        let Some(rect) = first.map(|first| cells.clone().fold(first, Rect::including)) else {
            return Cover { rects: Vec::new(), cost: 0 };
        };
        let blocked = self.fronts.iter().filter(|&&pos| rect.contains(pos)).count();
        Cover { rects: vec![rect], cost: rect.size.area() - cells.count() + blocked * BLOCKED_DOOR }
    }

    fn best(&self, part: Rect, count: usize) -> Cover {
        let whole = self.whole(part);
        let Some(&rect) = whole.rects.first().filter(|_| count > 1 && whole.cost > 0) else {
            return whole;
        };
        let splits = self.cuts(rect).into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        let splits = splits.map(|[one, rest]| joined(self.whole(one), self.best(rest, count - 1)));
        [whole]
            .into_iter()
            .chain(splits)
            .min_by_key(|it| it.cost)
            .unwrap_or(Cover { rects: vec![rect], cost: 0 })
    }

    /// The ways to cut `rect` in two along a line at which the outline turns.
    fn cuts(&self, rect: Rect) -> Vec<[Rect; 2]> {
        let Size { width, height } = rect.size;
        let part =
            |x, y, width, height| Rect::new(rect.at(Pos::new(x, y)), Size::new(width, height));
        let differs = |line: Rect, dx, dy| {
            line.positions().any(|pos| self.has(pos) != self.has(pos.offset(dx, dy)))
        };
        let down = (1..width).filter(|&x| differs(part(x, 0, 1, height), -1, 0));
        let across = (1..height).filter(|&y| differs(part(0, y, width, 1), 0, -1));
        (down.map(|x| [part(0, 0, x, height), part(x, 0, width - x, height)]))
            .chain(across.map(|y| [part(0, 0, width, y), part(0, y, width, height - y)]))
            .collect()
    }
}
