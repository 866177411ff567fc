//! `[dungeon]`: rooms on a grid, joined as a tree and seen from above.
//!
//! | Phase | Step |
//! |---|---|
//! | 1 Start room | [`DungeonPlan::start`] |
//! | 2 Expansion | [`DungeonPlan::expand`] |
//! | 3 Specialization | [`DungeonPlan::specialize`] |
//! | 4 Connection | [`DungeonPlan::connect`] |
//! | 5 Carving | [`carve::carve`] |
//! | 6 Autotiling | [`autotile::autotile`] |
//! | 7 Obstacles | [`furnish::Furnisher::furnish`] |
//! | 8 Corridors | [`carve::open_doors`] |
//!
//! The phases work on a map of [`Tile`]s, which the backend then turns into the game's elements.
//! Where the game goes through them itself, `random` prepares what it draws from.

mod autotile;
mod carve;
mod fixtures;
mod floor;
mod furnish;
mod joins;
mod map;
mod pattern;
mod plan;
mod pool;
mod random;
mod routes;

pub(crate) use floor::Paving;
pub(crate) use joins::Joins;
pub(crate) use map::{Frame, Tile, TileMap};
pub(crate) use plan::DungeonPlan;
pub use random::RoomGrid;
pub(crate) use random::{Depth, DrawnDungeon, Layer, Paint, Picks, Situation, Stock, prepare};

use super::{FloorContext, Room};
use crate::diag::{Diagnostic, Diagnostics, Error, Source};
use crate::model::element::Element;
use crate::model::level::{OptionalElement, Settings};
use crate::model::rng::Rng;
use crate::source::chunk::{Definitions, Library};
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::named;
use furnish::Furnisher;
use map::PlacedRoom;
use pool::PatternPool;

/// The files of `chunks/dungeon/`.
pub(super) fn built_in() -> Vec<Source> {
    let files = [
        ("elements", include_str!("../../../chunks/dungeon/elements.chunk")),
        ("enemies", include_str!("../../../chunks/dungeon/enemies.chunk")),
        ("layouts", include_str!("../../../chunks/dungeon/layouts.chunk")),
        ("waves", include_str!("../../../chunks/dungeon/waves.chunk")),
    ];
    files.map(|(name, text)| Source::new(format!("{BUILT_IN}{name}.chunk"), text)).into()
}

/// The prefix of the built-in files' names in messages.
const BUILT_IN: &str = "<built-in>/";

/// Gives the player bolts to throw, and makes a shield last long enough to be worth its price. The
/// manifest's `[level]` table applies after this.
pub(super) fn adjust(settings: &mut Settings, definitions: &Definitions) {
    settings.instant_relocation = true;
    settings.shield_deadly_time = 30;
    let player = &mut settings.players[0];
    (player.use_inventory, player.inventory) = (true, vec![named(definitions, "bolt")]);
    // The player's own explosion leaves gems, which would fall.
    player.explosion = OptionalElement::on(Element::DYNAMITE);
}

/// One floor as tiles, which have no elements or artwork yet.
pub(crate) struct Dungeon {
    pub spec: DungeonSpec,
    pub map: TileMap,
    pub rooms: Vec<Room>,
    /// Those of the library, and the private elements of each further copy of a chunk.
    pub definitions: Definitions,
}

/// The result of the eight phases.
struct Generated {
    rooms: Vec<PlacedRoom>,
    /// Each room's layout or chunk, and whether it is flipped.
    drawings: Vec<(String, bool)>,
    /// The rooms that are chunks, by index.
    chunk_rooms: Vec<usize>,
    map: TileMap,
}

impl Generated {
    /// Gives each copy of a chunk its own private elements, and returns the definitions with those.
    fn separate_copies(
        &mut self,
        library: &Library,
        mut definitions: Definitions,
    ) -> Result<Definitions, Diagnostic> {
        for &room in &self.chunk_rooms {
            let Some(chunk) = library.position(&self.drawings[room].0) else { continue };
            let numbers = definitions.place(&library.chunks[chunk])?;
            for pos in self.rooms[room].floor.positions() {
                if let Tile::Object(element) | Tile::Sleeper(_, element) = &mut self.map[pos] {
                    *element = numbers.get(*element);
                }
            }
        }
        Ok(definitions)
    }
}

pub(crate) fn lay_out(
    spec: &DungeonSpec,
    mut context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Dungeon, Error> {
    let pool = PatternPool::read(context.library, spec, context.floor, diagnostics)?;
    let mut dungeon = generate(spec, &pool, &mut context.rng, diagnostics)?;
    let definitions = dungeon.separate_copies(context.library, pool.definitions)?;
    let report = |(room, (name, mirrored)): (&PlacedRoom, _)| room.report(name, mirrored);
    let rooms = dungeon.rooms.iter().zip(dungeon.drawings).map(report).collect();
    Ok(Dungeon { spec: spec.clone(), map: dungeon.map, rooms, definitions })
}

fn generate(
    spec: &DungeonSpec,
    pool: &PatternPool,
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Generated, Error> {
    let plan = DungeonPlan::draw(spec.rooms, spec.span_in_rooms(), rng)
        .map_err(|most| Error::check_failed(spec.too_tight(most)))?;
    let rooms = PlacedRoom::all(&plan, spec);
    let assignments = pool.assign(&rooms, rng);
    let floors: Vec<_> =
        assignments.iter().map(|assignment| assignment.floor(&spec.floors, rng)).collect();

    let mut map = carve::carve(&rooms, &floors, rng);
    for room in &rooms {
        autotile::autotile(&mut map, room.rect());
    }
    for (room, assignment) in rooms.iter().zip(&assignments) {
        Furnisher::new(&mut map, room, &pool.definitions, rng).furnish(assignment, diagnostics);
    }
    carve::open_doors(&mut map, &rooms, |map, room| {
        room.floor.positions().any(|pos| matches!(map[pos], Tile::Sleeper(..)))
    });
    Ok(Generated {
        chunk_rooms: (0..rooms.len()).filter(|&room| assignments[room].is_chunk()).collect(),
        rooms,
        drawings: assignments.iter().map(pool::Assignment::name_and_flip).collect(),
        map,
    })
}
