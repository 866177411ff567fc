//! Walling off what lies behind a chokepoint, wherever it touches what lies before it.

use super::rooms::Cells;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::source::chunk::{Barriers, Fill};

/// A furnished room at its place.
pub(super) struct Zoned {
    pub rect: Rect,
    pub cells: Cells,
    /// For each cell, the chokepoints before it.
    pub passed: Grid<u32>,
}

/// Walls up each cell of `rooms` by which a player could get behind a chokepoint without passing it.
pub(super) fn wall_off(rooms: &mut [Zoned], outside: Element, barriers: Barriers<'_>) {
    let is_open = |element| !barriers.holds(&Fill::One(element));
    let mut gaps = Vec::new();
    for (index, room) in rooms.iter().enumerate() {
        let own = |pos| room.cells.get(pos).copied().flatten();
        let passed_at = |pos: Pos| {
            let mut found = rooms.iter().filter_map(|it| {
                Some((it.cells.get(it.rect.local(pos)).copied()??, it.passed[it.rect.local(pos)]))
            });
            Some(found.next().unwrap_or((outside, 0))).filter(|it| is_open(it.0)).map(|it| it.1)
        };
        for (pos, &passed) in
            room.passed.iter().filter(|&(pos, &passed)| passed > 0 && own(pos).is_some_and(is_open))
        {
            let mut around = pos.neighbours().into_iter().filter(|&it| own(it).is_none());
            let is_gap =
                around.any(|it| passed_at(room.rect.at(it)).is_some_and(|other| other < passed));
            gaps.extend(is_gap.then_some((index, pos)));
        }
    }
    gaps.into_iter().for_each(|(room, pos)| rooms[room].cells[pos] = Some(Element::STEELWALL));
}
