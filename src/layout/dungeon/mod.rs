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
//! Where the game goes through them itself, `random` prepares what it draws from. Either way,
//! `choice` and `duties` say which drawing a room may have.

pub(super) mod alone;
mod autotile;
mod carve;
mod choice;
mod doors;
mod duties;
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
mod stations;
mod tester;
mod waking;

pub(crate) use choice::{Dealt, Drawing, DrawingId, Situation, UNUSED_ODDS};
pub(crate) use duties::{Duties, Duty};
pub(crate) use floor::Paving;
pub(crate) use joins::Joins;
pub(crate) use map::{Frame, Tile, TileMap};
pub(crate) use plan::{DungeonPlan, WalkRules};
pub use random::RoomGrid;
pub(crate) use random::{Depth, DrawnDungeon, Layer, Paint, Picks, Stock, prepare};
pub(crate) use waking::{sleeper, vanishing};

use self::pool::ChosenPattern;
use self::tester::RoomTester;
use super::{FloorContext, Room, first_with_a_route};
use crate::diag::{Diagnostic, Diagnostics, Error, Source};
use crate::map::{Goal, Map};
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::{Envelope, OptionalElement, Settings};
use crate::model::rng::Rng;
use crate::source::chunk::{Definitions, Library};
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::{Pattern, PatternKind, RoomKind, named};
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
    /// None for a room by itself.
    pub graph: Option<(Map, Goal)>,
    /// Those of the library, and the private elements of each further copy of a chunk.
    pub definitions: Definitions,
    /// What shuts its doors, if anything does. It can lie anywhere.
    pub warden: Option<Element>,
}

/// The result of the eight phases.
struct Generated {
    rooms: Vec<PlacedRoom>,
    /// Each room's layout or chunk, and whether it is flipped.
    drawings: Vec<(Drawing, bool)>,
    map: TileMap,
}

impl Generated {
    /// Gives each copy of a chunk its own private elements, and returns the definitions with those.
    fn separate_copies(
        &mut self,
        library: &Library,
        mut definitions: Definitions,
    ) -> Result<Definitions, Diagnostic> {
        for (room, (drawing, _)) in self.drawings.iter().enumerate() {
            let chunk = library
                .position(&drawing.name)
                .filter(|_| drawing.kind == Some(PatternKind::Chunk));
            let Some(chunk) = chunk else { continue };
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

/// The first dungeon that has a route, or else the very first.
pub(crate) fn lay_out(
    spec: &DungeonSpec,
    context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Dungeon, Error> {
    let mut pool =
        PatternPool::read(context.library, spec, (context.floor, context.banned), diagnostics)?;
    let tester =
        &RoomTester::new((spec, &pool), pool.definitions.clone(), &[], &context, diagnostics)?;
    pool.walk = stations::assign(&mut pool, spec, tester, &context)?;
    let pool = &pool;
    pool.rooms.iter().for_each(|pattern| _ = diagnostics.keep(check_doors(pattern, tester)));
    diagnostics.check()?;
    let rng = &mut context.rng.clone();
    let draw = || {
        let mut dungeon = generate(spec, (pool, tester), rng, diagnostics)?;
        let mut definitions = dungeon.separate_copies(context.library, pool.definitions.clone())?;
        let Generated { rooms, drawings, map } = dungeon;
        let enemy =
            |tile: &Tile| if let Tile::Sleeper(_, enemy) = tile { Some(*enemy) } else { None };
        let copied = Vec::from_iter(map.cells().iter().filter_map(enemy));
        let grown = (definitions.behaviour() != pool.definitions.behaviour())
            .then(|| {
                RoomTester::new(
                    (spec, pool),
                    definitions.clone(),
                    &copied,
                    &context,
                    &mut Diagnostics::new(),
                )
            })
            .transpose()?;
        let drawn = Vec::from_iter(drawings.iter().map(|(it, mirrored)| (it.id(), *mirrored)));
        let graph = grown.as_ref().unwrap_or(tester).map(&map, &rooms, &drawn);
        let goal = graph.goal(context.gems, context.settings);
        let rooms =
            rooms.iter().zip(drawings).map(|(room, (it, mirrored))| room.report(it.name, mirrored));
        let awake =
            |tile: &Tile| if let Tile::Object(element) = tile { Some(*element) } else { None };
        let holders = doors::holders(copied, map.cells().iter().filter_map(awake), &definitions);
        let warden = spec.shut_doors.then(|| doors::shut(&mut definitions, &holders, false));
        let warden = warden.transpose().map_err(|error| error.at(&spec.span))?;
        Ok(Dungeon {
            warden,
            spec: spec.clone(),
            map,
            rooms: rooms.collect(),
            graph: Some((graph, goal)),
            definitions,
        })
    };
    first_with_a_route(draw, |it| it.graph.iter().all(|(_, goal)| goal.has_route()))
}

/// Checks that some room with one door can have `pattern`.
fn check_doors(pattern: &Pattern, tester: &RoomTester) -> Result<(), Diagnostic> {
    let chosen = ChosenPattern { pattern, mirrored: false };
    let kind = pattern.rooms.iter().next().unwrap_or(RoomKind::Combat);
    let faults = Direction::ALL
        .into_iter()
        .map(|side| tester.fits(chosen, (kind, side.into()), Some(side)).err());
    let Some(faults) = faults.collect::<Option<Vec<_>>>() else { return Ok(()) };
    let error = Diagnostic::error(format!("no door leads into chunk `{}`", pattern.name));
    Err(faults[0].explain(error.maybe_at(pattern.span.as_ref()))
        .hint("leave a way from the middle of a side, where a room has its door, to its player, exit or lamps"))
}

fn generate(
    spec: &DungeonSpec,
    (pool, tester): (&PatternPool, &RoomTester),
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Generated, Error> {
    let fits = &|chosen: ChosenPattern<'_>, room: &PlacedRoom, entry| {
        tester.fits(chosen, (room.plan.kind, room.plan.doors), entry).is_ok()
    };
    let (rooms, assignments) = pool.deal(spec, fits, rng)?;
    let floors: Vec<_> =
        assignments.iter().map(|assignment| assignment.floor(&spec.floors, rng)).collect();

    let mut map = carve::carve(&rooms, &floors, rng);
    for room in &rooms {
        autotile::autotile(&mut map, room.rect());
    }
    for (room, assignment) in rooms.iter().zip(&assignments) {
        Furnisher::new(&mut map, room, &pool.definitions, rng).furnish(assignment, diagnostics);
    }
    diagnostics.check()?;
    carve::open_doors(&mut map, &rooms, spec);
    let drawn = |it: &pool::Assignment<'_>| {
        it.drawing.map_or((Drawing::bare(), false), |it| (Drawing::of(it.pattern), it.mirrored))
    };
    Ok(Generated { rooms, drawings: assignments.iter().map(drawn).collect(), map })
}

/// What the envelope in the start room says.
const WELCOME: &str = "The drop key throws a bolt.\n\n\
    Gems open the exit. Kill the boss, or take its keys, to pass the gates before it.\n\n\
    Your score is your money. Walk into a ware to buy it.";

pub(super) fn theme(spec: &DungeonSpec) -> super::Theme {
    let text = WELCOME.to_owned();
    super::Theme {
        walls: Some(spec.walls.clone()),
        ground: Some(Paving::Flagstone.element()),
        envelope: Some(Envelope {
            text,
            width: 28,
            height: 10,
            autowrap: true,
            ..Envelope::default()
        }),
    }
}
