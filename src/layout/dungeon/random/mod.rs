//! `select = "random"`: the parts from which the game puts a dungeon together at every play.
//!
//! A room is three [`Layer`]s, each drawn on its own: a floor, a layout and a wave. Every layout is
//! furnished for all the doors that its room can have, so no draw cuts anything off.

mod drawn;
mod layer;
mod painter;
mod prepare;
mod proof;

use std::sync::Arc;

use serde::Serialize;

pub(crate) use drawn::{DrawnDungeon, Picks};
pub(crate) use layer::{Depth, Layer, Paint};
pub(super) use painter::prop_walls;
pub(crate) use prepare::prepare;

use super::duties::Duties;
use super::map::TileMap;
use super::tester::RoomTester;
use crate::layout::dungeon::WalkRules;
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect, Size};
use crate::source::chunk::Definitions;
use crate::source::manifest::dungeon::DungeonSpec;

/// The places in which the game can put a dungeon's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoomGrid {
    /// The top left cell of the first place.
    pub origin: [i32; 2],
    /// The width and height of a place, which holds a room with its walls.
    pub room: [i32; 2],
    /// The places across and down.
    pub places: [i32; 2],
}

/// All that the game draws one floor from.
#[derive(Clone, Debug)]
pub(crate) struct Stock {
    pub spec: DungeonSpec,
    /// Across and down.
    pub places: Size,
    /// An empty room with its joined walls.
    pub shell: TileMap,
    pub floors: Vec<Layer>,
    /// Sorted by the rooms that they suit. One without odds is for a room that no other is left for.
    pub layouts: Vec<Layer>,
    pub waves: Vec<Layer>,
    pub duties: Duties,
    /// Those of the library, and a group for each weighted symbol.
    pub definitions: Arc<Definitions>,
    pub tester: Arc<RoomTester>,
    pub walk: WalkRules,
    /// What shuts its doors, if anything does. It can lie anywhere.
    pub warden: Option<Element>,
    /// The walks that it takes, but in one play of ten million.
    pub walks: usize,
}

impl Stock {
    /// In the order in which the library stores them.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.floors.iter().chain(&self.layouts).chain(&self.waves)
    }

    /// What its layers put on the floor, with repeats.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.layers().flat_map(Layer::elements)
    }

    pub fn area(&self) -> Size {
        let room = self.spec.room_size();
        Size::new(self.places.width * room.width, self.places.height * room.height)
    }

    /// Each place in reading order, with the cells that the floor of its room takes.
    pub fn sites(&self) -> impl Iterator<Item = (Pos, Rect)> {
        let room = self.spec.room_size();
        Rect::new(Pos::default(), self.places).positions().map(move |place| {
            let corner = Pos::new(place.x * room.width, place.y * room.height);
            (place, Rect::new(corner, room).grown(-1))
        })
    }

    pub fn room_grid(&self, origin: Pos) -> RoomGrid {
        let [room, places] = [self.spec.room_size(), self.places].map(|it| [it.width, it.height]);
        RoomGrid { origin: [origin.x, origin.y], room, places }
    }

    /// The gems that can be fetched in the poorest draw.
    pub fn least_gems(&self) -> u32 {
        let least = |kind| {
            let layouts = self
                .layouts
                .iter()
                .filter(|it| it.drawing.rooms.contains(kind) && it.drawing.station.is_none());
            kind.count_among(self.spec.rooms - self.walk.stations.len()) as u32
                * layouts.map(|it| it.gems).min().unwrap_or(0)
        };
        let stationed = self.layouts.iter().filter(|it| it.drawing.station.is_some());
        enumset::EnumSet::all().iter().map(least).chain(stationed.map(|it| it.gems)).sum()
    }

    /// The same with one built-in layer fewer, for a level that has no room for all. Mirror images
    /// go first, then drawings that others can replace.
    pub fn reduced(&self) -> Option<Self> {
        let mut stock = self.clone();
        let Self { layouts, waves, .. } = &mut stock;
        let is_done = layer::drop_mirror_image(waves)
            || layer::drop_mirror_image(layouts)
            || layer::drop_replaceable([waves, layouts]);
        is_done.then_some(stock)
    }
}
