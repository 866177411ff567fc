//! The artwork that a dungeon's level set carries.

mod canvas;
mod fallback;
mod ground;
mod masonry;
mod sharing;
mod sprites;

use std::sync::LazyLock;

use crate::layout::dungeon::{Joins, Paving};
use crate::model::element::Element;
use crate::source::manifest::dungeon::Walls;
use crate::source::manifest::wall_sheet::{COLUMNS, WALL_FILE, WallSheet};
use canvas::TILE;
pub(crate) use sharing::DungeonArtwork;

const FLOOR_FILE: &str = "dungeon_floors.png";

static STONE: LazyLock<WallSheet> = LazyLock::new(|| {
    let tiles: Vec<_> = Joins::all().map(masonry::wall).chain(masonry::frames()).collect();
    WallSheet { png: canvas::sheet(&tiles, COLUMNS), tile: TILE as usize }
});

/// The pictures of the kinds of empty space: floors, and what the built-in elements look like.
static FLOORS: LazyLock<(Vec<Element>, Vec<u8>)> = LazyLock::new(|| {
    let floors = Paving::ALL.map(|paving| (paving.element(), ground::paving(paving)));
    let (elements, tiles): (Vec<_>, Vec<_>) = floors.into_iter().chain(sprites::all()).unzip();
    (elements, canvas::sheet(&tiles, COLUMNS))
});

/// The two sheets in the set's `graphics` folder. Steel walls get the stone sheet too, so that a set
/// can have floors of both.
pub(super) fn sheets(walls: &Walls) -> Vec<(String, Vec<u8>)> {
    [(WALL_FILE, &wall_sheet(walls).png), (FLOOR_FILE, &FLOORS.1)]
        .map(|(name, bytes)| (format!("graphics/{name}"), bytes.clone()))
        .into()
}

pub(super) fn wall_sheet(walls: &Walls) -> &WallSheet {
    match walls {
        Walls::Painted(sheet) => sheet,
        Walls::Stone | Walls::Steel => &STONE,
    }
}
