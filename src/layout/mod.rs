//! Which room goes where: towers, dungeons and stitched maps.

mod dungeon;
pub(crate) mod stitch;
pub(crate) mod tower;

use serde::Serialize;

pub(crate) use stitch::Recipes;

use crate::diag::{Diagnostics, Error, Source, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Grid, Rect};
use crate::model::level::{Envelope, Settings};
use crate::model::rng::Rng;
use crate::source::chunk::{Definitions, Library, Rehearsal};
use crate::source::table::Table;

/// A manifest's `[tower]`, `[dungeon]` or `[stitch]`.
#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Tower(tower::Spec),
    Dungeon(dungeon::Spec),
    Stitch(stitch::Spec),
}

/// What a layout is given for one floor.
pub(crate) struct Site<'a> {
    pub library: &'a Library,
    /// The floor's number in the manifest, from 1.
    pub floor: u32,
    /// The number of floors in the manifest.
    pub floors: u32,
    pub rng: Rng,
    pub recipes: &'a Recipes,
    /// Tells which crossings of a tower's chunk hold.
    pub rehearse: &'a (dyn Fn(&tower::Variant) -> Rehearsal + Sync),
}

/// What a layout makes of one floor.
pub(crate) enum Laid {
    /// A level each.
    Areas(Vec<Area>),
    /// One level, in which a machine builds the tower.
    Copied(tower::Tower),
}

/// A finished play area. The compiler puts a steel frame around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Area {
    pub cells: Grid<Element>,
    /// In the area's own coordinates.
    pub rooms: Vec<Room>,
    /// The library's definitions with the layout's own added, if it adds any.
    pub definitions: Option<Definitions>,
    /// Further files of the set, such as artwork, by their paths in it.
    pub files: Vec<(String, Vec<u8>)>,
    /// Keys that `levelinfo.conf` needs for those files.
    pub set_keys: Vec<(String, String)>,
    /// What plain empty space looks like.
    pub ground: Option<Element>,
    /// What the first envelope says.
    pub envelope: Option<Envelope>,
}

/// What the exit asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gems {
    Count(u16),
    /// Of the gems that the level is sure to have.
    Percent(u32),
}

impl Gems {
    /// The most that a level can ask for.
    pub const MOST: u16 = 9999;

    /// The number needed in a level that has `present`.
    pub fn needed(self, present: u32) -> u16 {
        match self {
            Self::Count(count) => count,
            Self::Percent(share) => {
                (u64::from(present) * u64::from(share) / 100).min(Self::MOST.into()) as u16
            }
        }
    }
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
    /// The grid places of the rooms that its doors lead to, in a dungeon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doors: Option<Vec<[i32; 2]>>,
}

impl Layout {
    /// The names of the layouts' tables.
    pub const NAMES: [&str; 3] = ["tower", "dungeon", "stitch"];

    /// Reads the table of one of [`Layout::NAMES`].
    pub fn read(name: &str, table: Table<'_, '_>) -> Option<Self> {
        let layout = match name {
            "dungeon" => dungeon::Spec::read(&table).map(Self::Dungeon),
            "stitch" => stitch::Spec::read(&table).map(Self::Stitch),
            _ => Some(Self::Tower(tower::Spec::read(&table))),
        };
        table.finish();
        layout
    }

    pub fn needs_chunks(&self) -> bool {
        matches!(self, Self::Tower(_))
    }

    /// Chunk files that stand in for what the designer's library leaves out.
    pub fn built_in(&self) -> Vec<Source> {
        match self {
            Self::Dungeon(_) => dungeon::built_in(),
            Self::Tower(_) | Self::Stitch(_) => Vec::new(),
        }
    }

    /// The settings before `[level]` applies. A compiled level has no time limit.
    pub fn settings(&self, definitions: &Definitions) -> Settings {
        let mut settings = Settings { time: 0, ..Settings::default() };
        if let Self::Dungeon(_) = self {
            dungeon::adjust(&mut settings, definitions);
        }
        settings
    }

    /// What the exit asks for where `[level]` does not say.
    pub fn gems(&self) -> Option<Spanned<Gems>> {
        match self {
            Self::Dungeon(spec) => Some(spec.gems()),
            Self::Tower(_) | Self::Stitch(_) => None,
        }
    }

    pub fn lay_out(&self, site: Site<'_>, diagnostics: &mut Diagnostics) -> Result<Laid, Error> {
        match self {
            Self::Tower(spec) => spec.lay_out(site, diagnostics),
            Self::Dungeon(spec) => {
                spec.lay_out(site, diagnostics).map(|area| Laid::Areas(vec![area]))
            }
            Self::Stitch(spec) => spec.lay_out(site, diagnostics).map(Laid::Areas),
        }
    }
}
