//! Which room goes where: towers, dungeons and stitched maps.

pub(crate) mod dungeon;
pub(crate) mod stitch;
pub(crate) mod tower;

use serde::Serialize;

pub(crate) use stitch::Recipes;

use crate::diag::Source;
use crate::model::element::Element;
use crate::model::grid::{Grid, Rect};
use crate::model::level::Settings;
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Definitions, Library};
use crate::source::manifest::Layout;

/// The inputs for laying out one floor.
pub(crate) struct FloorContext<'a> {
    pub library: &'a Library,
    /// The floor's number in the manifest, from 1.
    pub floor: u32,
    /// The number of floors in the manifest.
    pub floors: u32,
    pub rng: Rng,
    pub recipes: &'a Recipes,
}

/// A finished play area. The compiler puts a steel frame around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Area {
    pub cells: Grid<Element>,
    /// In the area's own coordinates.
    pub rooms: Vec<Room>,
    /// The library's definitions with the layout's own added, if it adds any.
    pub definitions: Option<Definitions>,
}

/// A room of a built level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Room {
    /// The name of its chunk, layout or painted room.
    pub chunk: String,
    /// In a tower `start`, `path`, `side` (off the way) or `exit`; in a dungeon `start`, `combat`,
    /// `boss`, `treasure` or `shop`; in a stitched map its type.
    pub kind: String,
    /// Its cells, walls included.
    pub rect: Rect,
    /// Whether it is flipped from left to right.
    pub mirrored: bool,
    /// Its quarter turns clockwise, in a stitched map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<u32>,
    /// The rooms between it and the spawn room, plus one, in a stitched map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
    /// Its place on a dungeon's grid, where the start is `[0, 0]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<[i32; 2]>,
    /// How hard it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<u32>,
    /// In a dungeon, the grid places of the rooms that its doors lead to. In a stitched map, the top
    /// or left cell of each door that is joined to another room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doors: Option<Vec<[i32; 2]>>,
}

/// The chunk files that come with `layout`. The designer's own definitions override them.
pub(crate) fn built_in_files(layout: &Layout) -> Vec<Source> {
    match layout {
        Layout::Dungeon(_) => dungeon::built_in(),
        Layout::Tower(_) | Layout::Stitch(_) => Vec::new(),
    }
}

/// Whether `layout` can place a chunk of `library` on one of so many `floors`, by the rules that
/// need no draw.
pub(crate) fn may_appear<'a>(
    layout: &'a Layout,
    library: &Library,
    (floor, floors): (u32, u32),
) -> impl Fn(&Chunk) -> bool + use<'a> {
    let hardest = match layout {
        Layout::Tower(spec) => spec.hardest(&library.chunks, floor, floors),
        Layout::Dungeon(_) | Layout::Stitch(_) => u32::MAX,
    };
    move |chunk| match layout {
        Layout::Tower(spec) => spec.admits(chunk, floor, hardest),
        Layout::Dungeon(_) | Layout::Stitch(_) => {
            chunk.weight > 0 && chunk.rules.floors.contains(&floor)
        }
    }
}

/// A level's settings before `[level]` applies. A compiled level has no time limit.
pub(crate) fn default_settings(layout: &Layout, definitions: &Definitions) -> Settings {
    let mut settings = Settings { time: 0, ..Settings::default() };
    if let Layout::Dungeon(_) = layout {
        dungeon::adjust(&mut settings, definitions);
    }
    settings
}
