//! The dungeon that the sources make of one draw, by the phases of a seeded one.

use super::Stock;
use super::layer::{Layer, Paint};
use super::reach::Reach;
use crate::layout::Room;
use crate::layout::dungeon::autotile::autotile;
use crate::layout::dungeon::carve::open_doors;
use crate::layout::dungeon::joins::Joins;
use crate::layout::dungeon::map::{PlacedRoom, Tile, TileMap};
use crate::layout::dungeon::plan::DungeonPlan;
use crate::model::element::Property;
use crate::model::grid::Pos;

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
}

pub(crate) struct DrawnDungeon {
    pub map: TileMap,
    /// In the order of the walk.
    pub rooms: Vec<Room>,
}

impl DrawnDungeon {
    /// `picks` has the layers of each room of `plan`.
    pub fn new(stock: &Stock, plan: &DungeonPlan, picks: &[Picks<'_>]) -> Self {
        let rooms = PlacedRoom::all(plan, &stock.spec);
        let mut map = TileMap::filled(stock.area(), Tile::Wall(Joins::SOLID));
        for (room, picks) in rooms.iter().zip(picks) {
            for pos in room.floor.positions() {
                match picks.paint(room.floor.local(pos)).map(|paint| paint.tile) {
                    Some(Tile::Sleeper(_, enemy)) => map[pos] = Tile::Sleeper(room.index, enemy),
                    Some(tile) => map[pos] = tile,
                    None => {}
                }
            }
            autotile(&mut map, room.rect());
        }
        open_doors(&mut map, &rooms, |_, _| true);
        let report = |(room, Picks { layout, .. }): (&PlacedRoom, &Picks<'_>)| {
            room.report(layout.drawing.name.clone(), layout.mirrored)
        };
        Self { map, rooms: rooms.iter().zip(picks).map(report).collect() }
    }

    /// What the player cannot walk to, of the doors, the exit and the `gems` that it needs.
    pub fn cut_off(&self, stock: &Stock, gems: u32) -> Option<String> {
        let is_player =
            |tile: &Tile| matches!(tile, Tile::Object(element) if element.has(Property::Player));
        let Some((start, _)) = self.map.iter().find(|(_, tile)| is_player(tile)) else {
            return Some("the start".to_owned());
        };
        let reach = Reach::of(&self.map, start, &stock.definitions);
        let doors = self.map.iter().filter(|(_, tile)| matches!(tile, Tile::Threshold(_)));
        match doors.map(|(pos, _)| pos).find(|&pos| !reach.flood.reaches(pos)) {
            Some(door) => Some(format!("the door at {door} of the play area")),
            None if !reach.has_exit => Some("the exit".to_owned()),
            None => (reach.gems < gems).then(|| format!("more than {} of {gems} gems", reach.gems)),
        }
    }
}
