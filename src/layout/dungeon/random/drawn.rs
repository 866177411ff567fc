//! The dungeon that the sources make of one draw, by the phases of a seeded one.

use enumset::EnumSet;

use super::Stock;
use super::layer::{Layer, Paint};

use crate::layout::Room;
use crate::layout::dungeon::autotile::autotile;
use crate::layout::dungeon::carve::open_doors;
use crate::layout::dungeon::joins::Joins;
use crate::layout::dungeon::map::{PlacedRoom, Tile, TileMap};
use crate::layout::dungeon::plan::DungeonPlan;
use crate::map::{Map, MapRoom};
use crate::model::grid::{Direction, Pos};
use crate::source::pattern::RoomKind;

/// The layers of one room.
#[derive(Clone, Copy)]
pub(crate) struct Picks<'a> {
    pub floor: &'a Layer,
    pub layout: &'a Layer,
    pub wave: Option<&'a Layer>,
}

impl Picks<'_> {
    /// What the room has at `pos` of its floor.
    pub fn paint(self, pos: Pos) -> Option<Paint> {
        let wave = self.wave.and_then(|wave| wave.cells[pos]);
        self.floor.cells[pos].max(self.layout.cells[pos]).max(wave)
    }

    fn draw(self, map: &mut TileMap, room: &PlacedRoom) {
        for pos in room.floor.positions() {
            match self.paint(room.floor.local(pos)).map(|paint| paint.tile) {
                Some(Tile::Sleeper(_, enemy)) => map[pos] = Tile::Sleeper(room.index, enemy),
                Some(tile) => map[pos] = tile,
                None => {}
            }
        }
        autotile(map, room.rect());
    }
}

pub(crate) struct DrawnDungeon<'a> {
    placed: Vec<PlacedRoom>,
    layouts: Vec<&'a Layer>,
    pub map: TileMap,
    /// In the order of the walk.
    pub rooms: Vec<Room>,
}

impl<'a> DrawnDungeon<'a> {
    /// `picks` has the layers of each room of `plan`.
    pub fn new(stock: &Stock, plan: &DungeonPlan, picks: &[Picks<'a>]) -> Self {
        let rooms = PlacedRoom::all(plan, &stock.spec);
        let mut map = TileMap::filled(stock.area(), Tile::Wall(Joins::SOLID));
        for (room, picks) in rooms.iter().zip(picks) {
            picks.draw(&mut map, room);
        }
        open_doors(&mut map, &rooms, &stock.spec);
        let report = |(room, Picks { layout, .. }): (&PlacedRoom, &Picks<'_>)| {
            room.report(layout.drawing.name.clone(), layout.mirrored)
        };
        let (reports, layouts) = (
            rooms.iter().zip(picks).map(report).collect(),
            picks.iter().map(|it| it.layout).collect(),
        );
        Self { placed: rooms, layouts, map, rooms: reports }
    }

    /// Its rooms as they are played.
    pub fn graph(&self, stock: &Stock) -> Map {
        let drawn = Vec::from_iter(self.layouts.iter().map(|it| (it.drawing.id(), it.mirrored)));
        stock.tester.map(&self.map, &self.placed, &drawn)
    }
}

impl Stock {
    /// A room with `doors` that has `layer`, and `wave` over it.
    pub(super) fn room(
        &self,
        layer: &Layer,
        wave: Option<&Layer>,
        doors: EnumSet<Direction>,
    ) -> MapRoom {
        let kind = layer.drawing.rooms.iter().next().unwrap_or(RoomKind::Combat);
        let (rooms, mut map) = (
            PlacedRoom::all(&DungeonPlan::of_one_room(kind, doors), &self.spec),
            self.shell.clone(),
        );
        Picks { floor: &self.floors[0], layout: layer, wave }.draw(&mut map, &rooms[0]);
        open_doors(&mut map, &rooms, &self.spec);
        self.tester.room(&map, &rooms[0], (layer.drawing.id(), layer.mirrored))
    }
}
