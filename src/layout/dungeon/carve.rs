//! Phases 5 and 8: cutting the rooms out of solid wall, and the corridors between them.

use super::floor::pave;
use super::joins::Joins;
use super::map::{Frame, PlacedRoom, Tile, TileMap};
use crate::model::element::Element;
use crate::model::grid::{Direction, Rect, Size};
use crate::model::rng::Rng;
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};

/// Phase 5: a map of wall, with each room's floor paved in its pattern.
pub(super) fn carve(rooms: &[PlacedRoom], patterns: &[FloorPattern], rng: &mut Rng) -> TileMap {
    let extent = |edge: fn(Rect) -> i32| rooms.iter().map(|room| edge(room.rect())).max();
    let size = Size::new(extent(Rect::right).unwrap_or(0), extent(Rect::bottom).unwrap_or(0));
    let mut map = TileMap::filled(size, Tile::Wall(Joins::SOLID));
    for (PlacedRoom { floor, .. }, pattern) in rooms.iter().zip(patterns) {
        for pos in floor.positions() {
            let local = pos.offset(-floor.origin.x, -floor.origin.y);
            map[pos] = Tile::Floor(pave(*pattern, local, floor.size, rng));
        }
    }
    map
}

/// Phase 8: opens the walls between neighbours, and sets a frame on both sides of each opening.
/// The doorways of a room with enemies are thresholds, and so are all that the game makes
/// or that shut.
pub(super) fn open_doors(map: &mut TileMap, rooms: &[PlacedRoom], spec: &DungeonSpec) {
    for room in rooms {
        let has_enemies = room.floor.positions().any(|pos| matches!(map[pos], Tile::Sleeper(..)));
        let guarded = has_enemies || spec.places.is_some() || spec.shut_doors;
        let doorway =
            if guarded { Tile::Threshold(room.index) } else { Tile::Floor(Element::EMPTY_SPACE) };
        for (pos, side) in room.door_cells() {
            let (frame, along) = match side.is_horizontal() {
                true => (Frame::Vertical, Direction::Down),
                false => (Frame::Horizontal, Direction::Right),
            };
            map[pos] = doorway;
            for beside in [pos.step(along), pos.step(along.opposite())] {
                if let Tile::Wall(_) = map[beside] {
                    map[beside] = Tile::Frame(frame);
                }
            }
        }
    }
}
