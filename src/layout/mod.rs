//! Which room goes where: towers, dungeons and stitched maps.

pub(crate) mod alone;
mod arrival;
pub(crate) mod dungeon;
mod layered;
pub(crate) mod lone_room;
pub(crate) mod slips;
pub(crate) mod stitch;
pub(crate) mod tower;

use crate::source::manifest::tower::Select;
use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

pub(crate) use layered::{Layered, Patch};
pub(crate) use stitch::Recipes;

use crate::contracts::{Cache, Guide, RoomPlayer, Terms};
use crate::diag::{Diagnostic, Diagnostics, Error, Source};
use crate::map::{Goal, Map};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::level::{Envelope, Settings};
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Definitions, Library, Rules};
use crate::source::manifest::dungeon::Walls;
use crate::source::manifest::{Gems, Generated, Layout};

/// The inputs for laying out one floor.
pub(crate) struct FloorContext<'a> {
    pub library: &'a Library,
    /// The floor's number in the manifest, from 1.
    pub floor: u32,
    /// The number of floors in the manifest.
    pub floors: u32,
    pub rng: Rng,
    pub recipes: &'a Recipes,
    pub settings: &'a Settings,
    pub gems: Gems,
    pub cache: &'a Arc<Cache>,
    /// The rooms that it has to do without.
    pub banned: &'a [String],
    /// The rules of a painted room on this floor, given that its limit may count over all floors.
    pub share_out: &'a (dyn Fn(&str, &mut Rules) + Sync),
    /// Plays the solutions of a chunk that is usually entered from a side.
    pub guides: &'a (dyn Fn(&Chunk, Direction, &mut Diagnostics) -> Vec<Guide> + Sync),
}

impl FloorContext<'_> {
    /// A player for the rooms of a level that has `chunks`, whose elements are `definitions`.
    fn player(&self, chunks: &[Chunk], definitions: &Definitions) -> Arc<RoomPlayer> {
        Arc::new(RoomPlayer::new(
            Terms::for_visits(chunks, self.settings, definitions),
            chunks.iter(),
            self.cache,
        ))
    }
}

/// A finished play area. The compiler puts a steel frame around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Area {
    pub cells: Grid<Element>,
    /// In the area's own coordinates.
    pub rooms: Vec<Room>,
    /// The library's definitions with the layout's own added, if it adds any.
    pub definitions: Option<Definitions>,
    /// None for cells that are no rooms.
    pub map: Option<(Map, Goal)>,
    /// A CE that works from anywhere, and takes a corner of the frame.
    pub warden: Option<Element>,
}

/// The first that `draw` gives and that `has_route`, or else the very first. Only plays can vouch for that.
fn first_with_a_route<T>(
    mut draw: impl FnMut() -> Result<T, Error>,
    has_route: impl Fn(&T) -> bool,
) -> Result<T, Error> {
    const DRAWS: usize = 12;
    let first = draw()?;
    if has_route(&first) {
        return Ok(first);
    }
    Ok((1..DRAWS).map_while(|_| draw().ok()).find(has_route).unwrap_or(first))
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

impl Room {
    /// Moves it by `offset`, with the doors that are cells.
    pub(crate) fn shift(&mut self, offset: Pos) {
        self.rect.origin = self.rect.origin.offset(offset.x, offset.y);
        for [x, y] in self.doors.iter_mut().flatten().filter(|_| self.grid.is_none()) {
            (*x, *y) = (*x + offset.x, *y + offset.y);
        }
    }
}

/// The artwork and the message that a layout brings with it.
#[derive(Clone, Default)]
pub(crate) struct Theme {
    /// A dungeon's, whose artwork the set then carries.
    pub walls: Option<Walls>,
    /// The element whose graphic is shown for plain empty space.
    pub ground: Option<Element>,
    /// The first envelope's message, unless the manifest gives one.
    pub envelope: Option<Envelope>,
}

impl Theme {
    pub fn of(layout: &Layout) -> Self {
        match layout {
            Layout::Dungeon(spec) => dungeon::theme(spec),
            Layout::Tower(_) | Layout::Stitch(_) => Self::default(),
        }
    }
}

/// The chunk files that come with `layout`. The designer's own definitions override them.
pub(crate) fn built_in_files(layout: &Layout) -> Vec<Source> {
    match layout {
        Layout::Dungeon(_) => dungeon::built_in(),
        Layout::Tower(_) | Layout::Stitch(_) => Vec::new(),
    }
}

/// `library` as one of so many `floors` has it: with the envelopes shared out among the chunks that
/// may appear, and with a tower's thresholds and the elements of its mirror images.
pub(crate) fn library_of<'a>(
    generated: &Generated,
    library: &'a Library,
    (floor, floors): (u32, u32),
    is_run: bool,
) -> Result<Cow<'a, Library>, Diagnostic> {
    let reserved = generated.reserved_envelopes();
    // The floors of a run have one set of envelopes, and so share them out alike.
    let numbers = if is_run { 1..=floors } else { floor..=floor };
    let Layout::Tower(spec) = &generated.layout else {
        let may_appear = |chunk: &Chunk| {
            chunk.weight > 0 && numbers.clone().any(|it| chunk.rules.floors.contains(&it))
        };
        return library.with_envelopes(&may_appear, &reserved);
    };
    let numbers = Vec::from_iter(numbers.map(|it| (it, spec.hardest(&library.chunks, it, floors))));
    let may_appear =
        |chunk: &Chunk| numbers.iter().any(|&(floor, hardest)| spec.admits(chunk, floor, hardest));
    let mut library = library.with_envelopes(&may_appear, &reserved)?;
    let mirrored = library.chunks.iter().filter(|it| may_appear(it) && spec.may_mirror(it));
    let drawn = mirrored.flat_map(|it| it.cells.cells()).flat_map(|cell| cell.fill.choices());
    let own = Vec::from_iter(drawn.filter(|it| it.is_custom() || it.is_group()));
    add_thresholds(&generated.layout, &mut library);
    if !own.is_empty() {
        library.to_mut().definitions.add_images(own.into_iter()).map_err(|it| it.at(&spec.span))?;
    }
    Ok(library)
}

/// Whether the game draws two of so many `floors` with `layout` from the same rooms.
pub(crate) fn draws_alike(
    layout: &Layout,
    library: &Library,
    [a, b]: [u32; 2],
    floors: u32,
) -> bool {
    let chunks = &library.chunks;
    let is_shared_out = |it: &Chunk| it.rules.run_limit.is_some();
    let is_on_both = |it: &Chunk| it.rules.floors.contains(&a) == it.rules.floors.contains(&b);
    match layout {
        _ if chunks.iter().any(is_shared_out) => false,
        Layout::Tower(spec) if spec.select == Select::Random => {
            let [on_a, on_b] = [a, b].map(|it| spec.hardest(chunks, it, floors));
            chunks.iter().all(|it| spec.admits(it, a, on_a) == spec.admits(it, b, on_b))
        }
        Layout::Stitch(spec) => {
            spec.is_random && library.settings.is_empty() && chunks.iter().all(is_on_both)
        }
        _ => false,
    }
}

/// Gives the chunks of `library` their thresholds, if `layout` copies them with any.
pub(crate) fn add_thresholds(layout: &Layout, library: &mut Cow<'_, Library>) {
    if matches!(layout, Layout::Tower(spec) if spec.thresholds) {
        library.to_mut().chunks.iter_mut().for_each(Chunk::add_thresholds);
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
