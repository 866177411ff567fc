//! `select = "random"`: the rooms and the rules from which the game stitches a map at every play.
//!
//! The game first lays a *way* from the spawn room to the exit, room by room, and hangs side rooms on
//! it meanwhile and afterwards. Locks lie on the way, so whatever was placed before one can be
//! reached without it.
//!
//! | File | Does |
//! |---|---|
//! | `pattern`, `cover` | A room's cells and its outline, as the level stores them |
//! | `offers` | The rules, as the game's search takes them |
//! | `drawn` | Checks a map that the game has made by the compiler's own rules |
//! | `proof` | Plays each room in all the ways that a map can ask for |

mod cover;
mod drawn;
mod offers;
mod pattern;
mod proof;

use std::sync::Arc;

pub(crate) use drawn::Laid;
pub(crate) use offers::{Offer, Role, Search};
pub(crate) use pattern::{EXIT_BIT, FIRST_DOOR_BIT, LAST_BIT, MOST_FILLINGS, PLAYER_BIT, Pattern};

use self::cover::{Cover, MOST_RECTS};
use self::proof::Facts;
use super::catalog::Catalog;
use super::draw::Drawer;
use super::rooms::{Materials, RoomMaker};
use crate::contracts::RoomPlayer;
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::layout::{FloorContext, arrival};
use crate::model::element::Element;
use crate::model::grid::Size;
use crate::model::parallel::par_map;
use crate::source::chunk::{Chunk, Definitions};
use crate::source::manifest::Gems;
use crate::source::manifest::stitch::StitchSpec;

/// The most rooms of a map, and the most cells of its play area.
const MOST_ROOMS: u32 = 40;
const MOST_CELLS: usize = 6000;

/// The play area's cells for each 10 that the rectangles around its rooms take.
const ELBOW_ROOM: usize = 26;

/// All that the game stitches one floor from.
pub(crate) struct Stock {
    /// Its table in the manifest.
    pub span: Span,
    /// One for each shape of the catalog.
    pub patterns: Vec<Pattern>,
    pub definitions: Definitions,
    pub gems: Gems,
    catalog: Catalog,
    materials: Materials,
    player: Arc<RoomPlayer>,
    /// For each entry of the catalog; none if no map may have it.
    facts: Vec<Option<Facts>>,
}

impl std::fmt::Debug for Stock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stock").finish_non_exhaustive()
    }
}

/// How many orientations the rooms of `spec` have, and about how many runs of like cells each has.
pub(crate) fn extent(
    spec: &StitchSpec,
    context: &FloorContext<'_>,
) -> Result<(usize, usize), Error> {
    super::with_drawer(spec, (context, usize::MAX), &mut Diagnostics::new(), |drawer, _| {
        let shapes = &drawer.catalog.shapes;
        let runs: usize =
            shapes.iter().map(|it| it.cells.cells().chunk_by(|a, b| a == b).count()).sum();
        Ok((shapes.len(), runs / shapes.len().max(1)))
    })
}

/// The stock of `spec`, with at most `most_shapes` orientations of all its rooms, and one of each.
pub(crate) fn prepare(
    spec: &StitchSpec,
    (context, most_shapes): (&FloorContext<'_>, usize),
    diagnostics: &mut Diagnostics,
) -> Result<Stock, Error> {
    super::with_drawer(spec, (context, most_shapes), diagnostics, |mut drawer, diagnostics| {
        let rooms = drawer.catalog.settings.rooms;
        if rooms > MOST_ROOMS {
            let error = Diagnostic::error(format!(
                "the game can stitch {MOST_ROOMS} rooms, and this map has {rooms}"
            ));
            return Err(error
                .at(&spec.span)
                .hint("ask for fewer `rooms`, or use select = \"seeded\"")
                .into());
        }
        drawer.drawings.iter().try_for_each(|it| arrival::check(it, drawer.definitions))?;
        let rng = &mut context.rng.clone();
        drawer.learn(Vec::from_iter(0..drawer.catalog.entries.len()), diagnostics)?;
        // This tells best why there is no map at all.
        drawer.search(rng, diagnostics)?;
        let mut patterns = Vec::new();
        for entries in drawer.catalog.entries.chunk_by(|a, b| a.shape == b.shape) {
            patterns.resize(entries[0].shape, None);
            let (may_end, entries) =
                (offers::may_end(&drawer.catalog, &entries[0]), Vec::from_iter(entries));
            patterns.push(Some(Pattern::new(&drawer, &entries, may_end, (rng, diagnostics))?));
        }
        diagnostics.check()?;
        Ok(Stock::new(spec, drawer, patterns)?)
    })
}

impl Stock {
    /// A shape without any entry has no pattern, and is dropped.
    fn new(
        spec: &StitchSpec,
        drawer: Drawer<'_>,
        patterns: Vec<Option<Pattern>>,
    ) -> Result<Self, Diagnostic> {
        let Drawer { mut catalog, definitions, materials, player, context, .. } = drawer;
        let mut is_used = patterns.iter().map(Option::is_some);
        catalog.shapes.retain(|_| is_used.next().unwrap_or(false));
        catalog
            .entries
            .iter_mut()
            .for_each(|it| it.shape = patterns[..it.shape].iter().flatten().count());
        let mut patterns = Vec::from_iter(patterns.into_iter().flatten());
        let covers: Vec<Vec<Cover>> = par_map(&catalog.shapes, cover::covers);
        let suffices = |count: &usize| {
            let slack = |it: &[Cover]| it[count - 1].cost - it[MOST_RECTS - 1].cost;
            covers
                .iter()
                .zip(&catalog.shapes)
                .all(|(it, shape)| slack(it) <= shape.size().area() / 10)
        };
        let count = (1..MOST_RECTS).find(suffices).unwrap_or(MOST_RECTS);
        patterns
            .iter_mut()
            .zip(covers)
            .for_each(|(pattern, mut it)| pattern.cover = it.swap_remove(count - 1).rects);
        let area = play_area(&catalog);
        catalog.settings.level_size = Size::new(area.width + 2, area.height + 2);

        let (definitions, materials, player) =
            (definitions.clone(), materials.clone(), Arc::clone(player));
        let (span, gems) = (spec.span.clone(), context.gems);
        let mut stock = Self {
            span,
            patterns,
            definitions,
            gems,
            catalog,
            materials,
            player,
            facts: Vec::new(),
        };
        stock.facts = par_map(0..stock.catalog.entries.len(), |it| stock.facts_of(it));
        stock.check_copies(&context.library.chunks)?;
        Ok(stock)
    }

    /// The level stores a room once, so its copies share their private elements.
    fn check_copies(&self, chunks: &[Chunk]) -> Result<(), Diagnostic> {
        for entry in self.catalog.entries.iter().filter(|it| it.most != Some(1)) {
            let drawing = &self.catalog.pieces[entry.piece].drawing;
            let written =
                chunks.iter().find(|it| it.name == drawing.name && drawing.painted.is_none());
            let hears = |&it: &Element| self.room(entry, &[], 0).contract.signals.listens_to(it);
            if written.is_some_and(|it| it.private.iter().any(hears)) {
                let fault =
                    "has elements of its own that would set each other off in two copies of it";
                return Err(drawing
                    .fault(fault, "give it `appears = at most once`, or use select = \"seeded\""));
            }
        }
        Ok(())
    }

    fn maker(&self) -> RoomMaker<'_> {
        let Self { catalog, definitions, materials, player, .. } = self;
        RoomMaker { catalog, definitions, materials, gravity: player.gait.gravity }
    }

    /// What lies between the rooms.
    pub fn outside(&self) -> Element {
        self.materials.outside
    }

    /// The rooms that it draws from.
    pub fn rooms(&self) -> Vec<Chunk> {
        self.catalog.pieces.iter().map(|it| it.drawing.chunk()).collect()
    }
}

/// A third wider than high, unless the manifest's largest level or a room has it otherwise.
fn play_area(catalog: &Catalog) -> Size {
    let (sizes, largest) = (catalog.shapes.iter().map(|it| it.size()), catalog.settings.area());
    let mean = sizes.clone().map(Size::area).sum::<usize>() / catalog.shapes.len().max(1);
    let cells = (mean * catalog.settings.rooms as usize * ELBOW_ROOM / 10).min(MOST_CELLS);
    let [widest, tallest] = [|it: Size| it.width, |it: Size| it.height]
        .map(|of| sizes.clone().map(of).max().unwrap_or(1));
    let is_given = largest.area() <= MOST_CELLS;
    let width = if is_given {
        largest.width
    } else {
        ((cells * 4 / 3).isqrt() as i32).max(2 * widest).min(largest.width)
    };
    let height = if is_given {
        largest.height
    } else {
        (cells as i32 / width).max(2 * tallest).min(largest.height)
    };
    Size::new(width.max(cells as i32 / height).min(largest.width), height)
}
