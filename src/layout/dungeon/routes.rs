//! Keeping a room's doors, and whatever else matters in it, within reach of each other.

use super::map::{PlacedRoom, distance};
use crate::model::flood::{Cost, Flood, Route};
use crate::model::grid::{Grid, Pos};

/// Where a player must get to in any room: its doorways and, in a dead end, the nearest open cell.
pub(super) fn essentials(room: &PlacedRoom, is_open: impl Fn(Pos) -> bool) -> Vec<Pos> {
    let mut goals: Vec<_> = room.door_cells().map(|(pos, _)| pos).collect();
    let first = goals.first().copied().unwrap_or_default();
    let inside = room.floor.positions().min_by_key(|&pos| (!is_open(pos), distance(pos, first)));
    goals.extend(inside.filter(|_| room.plan.doors.len() == 1));
    goals
}

/// The cells to clear so that each of `goals` can be reached from the room's first door, by the
/// route that clears the fewest. `blocked` says whether a cell of the floor is in the way, or none
/// if it is and must stay.
pub(super) fn cuts(
    room: &PlacedRoom,
    goals: &[Pos],
    blocked: impl Fn(Pos) -> Option<bool>,
) -> Vec<Pos> {
    let rect = room.rect();
    let local = |pos: Pos| pos.offset(-rect.origin.x, -rect.origin.y);
    let mut costs = Grid::from_fn(rect.size, |pos| {
        Some(rect.at(pos)).filter(|&pos| room.floor.contains(pos)).and_then(&blocked)
    });
    room.door_cells().for_each(|(pos, _)| costs[local(pos)] = Some(false));
    let Some((entrance, _)) = room.door_cells().next() else { return Vec::new() };

    let mut routes = cheapest(&costs, local(entrance));
    let mut cuts = Vec::new();
    for &goal in goals {
        let before = cuts.len();
        let mut pos = local(goal);
        while let Some(Route { cost: 1.., from }) = routes.route(pos) {
            if costs[pos].replace(false) == Some(true) {
                cuts.push(rect.at(pos));
            }
            pos = from;
        }
        if cuts.len() > before {
            routes = cheapest(&costs, local(entrance));
        }
    }
    cuts
}

/// The routes from `start` that pass the fewest blocked cells.
fn cheapest(costs: &Grid<Option<bool>>, start: Pos) -> Flood {
    let step = |to| Some((to, if (*costs.get(to)?)? { Cost::One } else { Cost::Free }));
    let mut flood = Flood::new(costs.size());
    flood.spread([start], |from| from.neighbours().into_iter().filter_map(step));
    flood
}
