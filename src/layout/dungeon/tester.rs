//! A dungeon's rooms as they are played: their tiles as elements, and the crossings that they need.

use std::sync::Arc;

use enumset::EnumSet;

use super::carve::{carve, open_doors};
use super::choice::DrawingId;
use super::doors;
use super::furnish::Furnisher;
use super::map::{PlacedRoom, Tile, TileMap};
use super::plan::DungeonPlan;
use super::pool::{Assignment, ChosenPattern, PatternPool};
use super::waking::{sleeper, vanishing};
use crate::contracts::{Contract, Ends, Guide, RoomPlayer, Tamed, Visit};
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::FloorContext;
use crate::map::{Gap, Map, MapRoom, Tours};
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::level::CustomElement;
use crate::model::rng::Rng;
use crate::model::sorted::{Order, VecMap};
use crate::source::chunk::{Cell, Chunk, Definitions, Orientation, Outline, Port};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern, Walls};
use crate::source::pattern::{ElementClass, Pattern, PatternKind, RoomKind, named};

/// Plays the rooms of one floor.
#[derive(Debug)]
pub(crate) struct RoomTester {
    spec: DungeonSpec,
    pub(super) player: Arc<RoomPlayer>,
    /// Those of the floor, and the ones below.
    pub(super) definitions: Definitions,
    threshold: Element,
    stone: Element,
    sleepers: VecMap<Element, Element>,
    /// Each pattern as its file gives it, with the guides from its solutions.
    sources: Vec<(PatternKind, Chunk, Vec<Guide>)>,
}

/// A drawing, and whether it is flipped.
pub(super) type Drawn<'a> = (DrawingId<'a>, bool);

impl RoomTester {
    /// `copied` are enemies that are in no pattern, as a further copy's private elements are.
    pub(super) fn new(
        (spec, pool): (&DungeonSpec, &PatternPool),
        mut definitions: Definitions,
        copied: &[Element],
        context: &FloorContext<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let patterns = || pool.rooms.iter().chain(&pool.waves);
        let mut enemies = [copied, &[named(&definitions, "boss")]].concat();
        for pattern in patterns() {
            let drawn = pattern.cells.cells().iter().flat_map(|it| it.fill.choices());
            let is_enemy = |&it: &Element| {
                pattern.kind == PatternKind::Wave
                    || ElementClass::of(it, &definitions) == ElementClass::Enemy
            };
            enemies.extend(drawn.filter(is_enemy).flat_map(|it| [it, definitions.mirrored(it)]));
        }
        enemies.order();
        enemies.dedup();
        let mut threshold =
            definitions.custom(named(&definitions, "threshold")).cloned().unwrap_or_default();
        threshold.pages.extend(spec.places.filter(|_| !spec.shut_doors).map(|_| vanishing()));
        let stone = CustomElement {
            properties: Property::Indestructible.into(),
            ..CustomElement::default()
        };
        let mut add = |make: &dyn Fn(&Definitions) -> CustomElement| {
            definitions.add_custom(make(&definitions)).map_err(|error| error.at(&spec.span))
        };
        let (threshold, stone) = (add(&|_| threshold.clone())?, add(&|_| stone.clone())?);
        let asleep = |enemy| Ok((enemy, add(&|all| sleeper(enemy, threshold, all))?));
        let sleepers = enemies.into_iter().map(asleep).collect::<Result<_, Diagnostic>>()?;

        let source = |pattern: &Pattern| match context.library.position(&pattern.name) {
            Some(index) if pattern.kind == PatternKind::Chunk => {
                let chunk = &context.library.chunks[index];
                (pattern.kind, chunk.clone(), (context.guides)(chunk, Direction::Down, diagnostics))
            }
            _ => (pattern.kind, pattern.chunk(), Vec::new()),
        };
        let sources = Vec::from_iter(patterns().map(source));
        let exit = Grid::filled(Size::new(1, 1), Cell::of(Element::EXIT_CLOSED));
        let chunks =
            sources.iter().map(|it| it.1.clone()).chain([Chunk::new(String::new(), None, exit)]);
        let player = context.player(&Vec::from_iter(chunks), &definitions);
        Ok(Self { spec: spec.clone(), player, definitions, threshold, stone, sleepers, sources })
    }

    /// The map of a dungeon that has `tiles`, and whose `rooms` have `drawings`.
    pub(super) fn map(&self, tiles: &TileMap, rooms: &[PlacedRoom], drawings: &[Drawn<'_>]) -> Map {
        let exit = rooms.iter().position(|it| it.plan.kind == RoomKind::Boss).unwrap_or_default();
        Map {
            rooms: rooms
                .iter()
                .zip(drawings)
                .map(|(room, &drawn)| self.room(tiles, room, drawn))
                .collect(),
            start: Some(0),
            supply: self.player.supply(),
            tours: Some(Tours { player: Arc::clone(&self.player), exit }),
            filler: None,
        }
    }

    /// `room` of `tiles`, whose doors are open.
    pub(super) fn room(
        &self,
        tiles: &TileMap,
        room: &PlacedRoom,
        ((kind, name), mirrored): Drawn<'_>,
    ) -> MapRoom {
        let (rect, orientation) = (room.rect(), Orientation { mirrored, turns: 0 });
        let source = self.sources.iter().find(|it| (Some(it.0), &it.1.name[..]) == (kind, name));
        let bare = (Chunk::new(name.to_owned(), None, Grid::default()), Vec::new());
        let (source, guides) = source.map_or((&bare.0, &bare.1), |it| (&it.1, &it.2));
        let is_walled_in = source.cells.size() != rect.size;
        let cell = |pos: Pos| {
            let wall = i32::from(is_walled_in);
            let drawn =
                source.cells.get(orientation.drawn_pos(pos, rect.size).offset(-wall, -wall));
            Cell {
                span: drawn.and_then(|it| it.span.clone()),
                ..Cell::of(self.element(tiles[rect.at(pos)]))
            }
        };
        let doorways = room.door_cells().map(|(pos, side)| (rect.local(pos), side)).collect();
        let mut chunk = Chunk {
            outline: Outline { doorways, is_walled_in, ..Outline::default() },
            orientation,
            rules: source.rules.clone(),
            ..Chunk::new(source.name.clone(), source.span.clone(), Grid::from_fn(rect.size, cell))
        };
        let images = source.private.iter().flat_map(|&it| [it, self.definitions.mirrored(it)]);
        chunk.private = images.chain([self.threshold]).collect();

        let offset = |side: Direction| {
            let Pos { x, y } = rect.local(room.doorway(side).origin);
            if side.is_horizontal() { y } else { x }
        };
        let guide = |guide: &Guide| {
            let guide = if mirrored { guide.mirrored(source.cells.size()) } else { guide.clone() };
            if is_walled_in { guide.walled_in(offset) } else { guide }
        };
        let played =
            MapRoom::played(chunk, rect.origin, room.plan.kind == RoomKind::Boss, &self.player);
        // It is played with its doors open, which they stay only without such an enemy.
        let holder = |pos| {
            let Tile::Sleeper(_, enemy) = tiles[pos] else { return None };
            let creature = *doors::holders([enemy], [], &self.definitions).first()?;
            let name = self.definitions.custom(creature)?.description.clone();
            Some(Tamed { creature, name, cell: rect.local(pos) })
        };
        MapRoom {
            doors: room.plan.doors.iter().map(|side| Port::Door(side, offset(side))).collect(),
            guides: guides.iter().map(guide).collect(),
            tamed: played
                .tamed
                .clone()
                .or_else(|| rect.positions().filter(|_| self.spec.shut_doors).find_map(holder)),
            ..played
        }
    }

    fn element(&self, tile: Tile) -> Element {
        match (tile, &self.spec.walls) {
            (Tile::Wall(joins), Walls::Steel) => joins.steel(),
            (Tile::Frame(_), Walls::Steel) => Element::DC_STEELWALL_2_VERTICAL,
            (Tile::Wall(_) | Tile::Frame(_), _) => self.stone,
            (Tile::Floor(_), _) => Element::EMPTY_SPACE,
            (Tile::Threshold(_), _) => self.threshold,
            (Tile::Object(element), _) => element,
            (Tile::Sleeper(_, enemy), _) => self.sleepers[&enemy],
        }
    }

    /// The next visit to `room` after the `earlier` ones, which gathers up to `gems`.
    pub(super) fn visit(
        &self,
        room: &MapRoom,
        [from, to]: [Port; 2],
        gems: u32,
        earlier: &[Arc<Contract>],
    ) -> Result<Arc<Contract>, Gap> {
        let ends = Ends { from, via: None, to, gait: self.player.gait };
        let (earlier, has_exit) = (earlier.iter().map(Arc::as_ref).collect(), to == Port::Exit);
        let visit = Visit {
            guides: &room.guides,
            gems,
            has_exit,
            earlier,
            ..Visit::to(&room.chunk, Some(ends))
        };
        let contract = self.player.play(&visit);
        contract.misses.first().map_or(Ok(()), |&miss| Err(room.subject().blocked(miss)))?;
        Ok(contract)
    }

    /// Checks that a room of `kind` with `doors` can have `chosen`, if it is entered from `entry` or
    /// else from any side. A layout always fits, since ways are cleared through it.
    pub(super) fn fits(
        &self,
        chosen: ChosenPattern<'_>,
        (kind, doors): (RoomKind, EnumSet<Direction>),
        entry: Option<Direction>,
    ) -> Result<(), Gap> {
        let pattern = chosen.pattern;
        if pattern.kind != PatternKind::Chunk {
            return Ok(());
        }
        let rooms = PlacedRoom::all(&DungeonPlan::of_one_room(kind, doors), &self.spec);
        let (rng, assignment) =
            (&mut Rng::new(0, 0), Assignment { drawing: Some(chosen), wave: None });
        let mut tiles = carve(&rooms, &[FloorPattern::Plain], rng);
        Furnisher::new(&mut tiles, &rooms[0], &self.definitions, rng)
            .furnish(&assignment, &mut Diagnostics::new());
        open_doors(&mut tiles, &rooms, &self.spec);
        let room =
            &self.room(&tiles, &rooms[0], ((Some(pattern.kind), &pattern.name), chosen.mirrored));
        if let Some(pos) =
            doors.iter().find_map(|side| chosen.wall_before(&rooms[0], side, &self.definitions))
        {
            return Err(room.subject().stopped(self.element(tiles[pos]), pos));
        }
        // A room that another works by a lever can only be played in its dungeon.
        if self
            .sources
            .iter()
            .any(|it| it.1.name != pattern.name && self.player.is_lever(&it.1, &room.chunk))
        {
            return Ok(());
        }
        let cross = |ends, earlier: &[Arc<Contract>]| {
            let contract = self.visit(room, ends, 0, earlier)?;
            let mut brought = contract.crossings[0].needs.items(self.player.supply());
            let lacking = brought.find(|it| !pattern.needs.contains(it.token()));
            lacking.map_or(Ok(contract), |it| Err(room.subject().lacking(it.token())))
        };
        let entries = room.doors.iter().copied().filter(|it| entry.is_none() || it.side() == entry);
        for from in if kind == RoomKind::Start { vec![Port::Start] } else { entries.collect() } {
            let onwards = room.doors.iter().copied().filter(|&to| to != from);
            let onwards = match kind {
                RoomKind::Boss => vec![Port::Exit],
                RoomKind::Start | RoomKind::Combat
                    if doors.len() > usize::from(from != Port::Start) =>
                {
                    onwards.collect()
                }
                _ => Vec::from_iter(room.contract.condition.map(|_| from)),
            };
            for to in onwards {
                let there = cross([from, to], &[])?;
                // The game does not know which branches the player has to come back from.
                if entry.is_none() && kind == RoomKind::Combat {
                    cross([to, from], &[there])?;
                }
            }
        }
        Ok(())
    }
}
