//! What a player can walk to, without breaking anything.

use enumset::EnumSet;

use crate::layout::dungeon::map::{Tile, TileMap};
use crate::model::element::{Element, Key};
use crate::model::flood::Flood;
use crate::model::grid::Pos;
use crate::model::passage::Passage;
use crate::source::chunk::{Definitions, Fill, gem_value, is_exit};
use crate::source::pattern::ElementClass;

pub(super) struct Reach {
    pub flood: Flood,
    pub gems: u32,
    pub has_exit: bool,
}

impl Reach {
    /// A gate lets the player pass once its key is in reach. No way leads through an exit.
    pub fn of(map: &TileMap, start: Pos, definitions: &Definitions) -> Self {
        let object = |pos| match map.get(pos) {
            Some(&Tile::Object(element)) => Some(element),
            _ => None,
        };
        let mut keys = EnumSet::<Key>::empty();
        loop {
            let gives_way = |it: Element| match Passage::of(it, definitions.custom(it)).lock {
                Some(key) => keys.contains(key),
                None => ElementClass::of(it, definitions) <= ElementClass::Ground,
            };
            let flood = Flood::over(map.size(), [start], |pos| match map[pos] {
                Tile::Wall(_) | Tile::Frame(_) => false,
                Tile::Object(element) => !is_exit(element, definitions) && gives_way(element),
                Tile::Floor(_) | Tile::Threshold(_) | Tile::Sleeper(..) => true,
            });
            let found: EnumSet<Key> = flood.cells().filter_map(|pos| object(pos)?.key()).collect();
            if found != keys {
                keys = found;
                continue;
            }
            let objects = flood.cells().filter_map(object);
            let gems = objects.map(|it| gem_value(&Fill::One(it), definitions)).sum();
            let beside = flood.cells().flat_map(Pos::neighbours).filter_map(object);
            let has_exit = { beside }.any(|it| is_exit(it, definitions));
            return Self { flood, gems, has_exit };
        }
    }
}
