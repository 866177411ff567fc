//! From placed rooms to the cells and the map of each level.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::RoomCanvas;
use super::catalog::Entry;
use super::door::Door;
use super::partial::Placement;
use super::recipes::RecipeSet;
use super::rooms::{Cells, RoomMaker, fills};
use super::shape::PieceShape;
use super::zones::{Zoned, wall_off};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::{Area, FloorContext, Room};
use crate::map::{Map, MapRoom, Tours};
use crate::model::grid::{Grid, Rect};
use crate::model::rng::Rng;
use crate::source::chunk::{Barriers, Chunk, Connector, Definitions};

pub(super) struct AreaAssembler<'a> {
    pub maker: RoomMaker<'a>,
    pub rooms: &'a [Placement],
    pub context: &'a FloorContext<'a>,
    pub recipe_set: &'a RecipeSet<'a>,
    pub barriers: Barriers<'a>,
}

impl AreaAssembler<'_> {
    pub fn areas(&self, rng: &mut Rng, diagnostics: &mut Diagnostics) -> Result<Vec<Area>, Error> {
        let mut first = 0;
        let levels = self.rooms.chunk_by(|_, next| next.parent.is_some()).map(|level| {
            first += level.len();
            self.area(first - level.len()..first, rng, diagnostics)
        });
        levels.collect()
    }

    fn area(
        &self,
        level: Range<usize>,
        rng: &mut Rng,
        diagnostics: &mut Diagnostics,
    ) -> Result<Area, Error> {
        let Placement { extent, exit_room, .. } = self.rooms[level.end - 1];
        let mut area = Area {
            cells: Grid::filled(extent.size, self.maker.materials.outside),
            ..Area::default()
        };
        let (mut definitions, library) = (self.maker.definitions.clone(), self.context.library);
        let (joined, mut chunks, mut furnished) =
            (self.joined(level.clone()), Vec::new(), Vec::new());
        for (room, joined) in level.clone().zip(&joined) {
            let origin = self.rooms[room].origin.offset(-extent.origin.x, -extent.origin.y);
            let cells = self.furnish(room, joined, room == exit_room, rng, diagnostics)?;
            furnished.push(Zoned {
                rect: Rect::new(origin, cells.size()),
                cells,
                passed: self.passed(room),
            });
        }
        wall_off(&mut furnished, self.maker.materials.outside, self.barriers);
        for ((room, joined), Zoned { rect, cells, .. }) in level.clone().zip(&joined).zip(furnished)
        {
            let (placed, shape) = (&self.rooms[room], self.shape(room));
            let drawing = &self.maker.catalog.pieces[shape.piece].drawing;
            let written = library.position(&drawing.name).filter(|_| drawing.painted.is_none());
            let numbers = written.map(|index| definitions.place(&library.chunks[index]));
            let numbers = numbers.transpose()?.unwrap_or_default();
            let cells = cells.map(|cell| cell.map(|it| numbers.get(it)));
            for (pos, element) in cells.iter().filter_map(|(pos, &cell)| Some((pos, cell?))) {
                area.cells[rect.at(pos)] = element;
            }
            chunks.push(self.maker.chunk(self.entry(room), joined, &fills(&cells)));
            let doorways = joined.iter().map(|&door| rect.at(shape.doors[door].first));
            area.rooms.push(Room {
                chunk: drawing.name.clone(),
                kind: drawing.kind.clone(),
                rect,
                mirrored: shape.orientation.mirrored,
                turns: Some(shape.orientation.turns),
                distance: Some(placed.distance),
                doors: Some(doorways.map(|pos| [pos.x, pos.y]).collect()),
                ..Room::default()
            });
        }
        diagnostics.check()?;
        let map = self.map(level, chunks, (&area.rooms, &joined), &definitions);
        let goal = map.goal(self.context.gems, self.context.settings);
        Ok(Area { definitions: Some(definitions), map: Some((map, goal)), ..area })
    }

    /// The map of a `level` that has `chunks` as its `rooms`, each with its `joined` doors.
    fn map(
        &self,
        level: Range<usize>,
        chunks: Vec<Chunk>,
        (rooms, joined): (&[Room], &[Vec<usize>]),
        definitions: &Definitions,
    ) -> Map {
        let player = self.context.player(&chunks, definitions);
        let exit = self.rooms[level.end - 1].exit_room - level.start;
        let room = |(index, chunk): (usize, Chunk)| {
            let entry = self.entry(level.start + index);
            MapRoom {
                doors: joined[index].iter().map(|&door| self.maker.port(entry, door)).collect(),
                guides: self.maker.guides(entry),
                ..MapRoom::played(chunk, rooms[index].rect.origin, index == exit, &player)
            }
        };
        Map {
            rooms: chunks.into_iter().enumerate().map(room).collect(),
            start: Some(0),
            supply: player.supply(),
            filler: Some(self.maker.filler(&player)),
            tours: Some(Tours { player: Arc::clone(&player), exit }),
        }
    }

    /// The chokepoints before each cell of `room`.
    fn passed(&self, room: usize) -> Grid<u32> {
        let (catalog, entry, shape) = (self.maker.catalog, self.entry(room), self.shape(room));
        let guards = |pos| {
            let drawn = shape.orientation.drawn_pos(pos, shape.size());
            catalog
                .lock(entry.piece)
                .is_some_and(|it| it.guards(&catalog.pieces[entry.piece], entry.door, drawn))
        };
        Grid::from_fn(shape.size(), |pos| self.rooms[room].passed + u32::from(guards(pos)))
    }

    fn entry(&self, room: usize) -> &Entry {
        &self.maker.catalog.entries[self.rooms[room].entry]
    }

    fn shape(&self, room: usize) -> &PieceShape {
        &self.maker.catalog.shapes[self.entry(room).shape]
    }

    /// Whether a loop may be closed at `door`, which is not the room's way in.
    fn is_usable(&self, room: usize, door: usize) -> bool {
        let entry = self.entry(room);
        let is_entrance = self.maker.catalog.pieces[entry.piece].entrances.contains(&door);
        self.maker.catalog.lock(entry.piece).is_none()
            && entry.door != Some(door)
            && (is_entrance || entry.exits.iter().any(|it| it.door == door))
    }

    /// The joined doors of each room of a level.
    fn joined(&self, level: Range<usize>) -> Vec<Vec<usize>> {
        let mut joined = vec![Vec::new(); level.len()];
        let mut within: FxHashMap<Door, (usize, usize)> = FxHashMap::default();
        let mut males = Vec::new();
        for room in level.clone() {
            if let Some((parent, door)) = self.rooms[room].parent.zip(self.entry(room).door) {
                joined[parent.room - level.start].push(parent.door);
                joined[room - level.start].push(door);
            }
            for door in (0..self.shape(room).doors.len()).filter(|&door| self.is_usable(room, door))
            {
                let placed = self.shape(room).doors[door].moved(self.rooms[room].origin);
                match placed.gender {
                    Connector::Female => drop(within.insert(placed, (room, door))),
                    Connector::Male => males.push((room, door, placed)),
                }
            }
        }
        let catalog = self.maker.catalog;
        let has_loops =
            catalog.settings.loops && !catalog.locks.iter().any(|it| it.distance.is_some());
        for (room, door, male) in males.into_iter().filter(|_| has_loops) {
            let Some(&(other, female)) = within.get(&male.mate()) else { continue };
            let kind = self.entry(room).kind;
            let makes_row = kind == self.entry(other).kind
                && self.maker.catalog.kinds[kind].rule.in_a_row.is_some();
            if self.rooms[room].distance.abs_diff(self.rooms[other].distance) <= 1
                && !makes_row
                && self.rooms[room].passed == self.rooms[other].passed
            {
                joined[room - level.start].push(door);
                joined[other - level.start].push(female);
            }
        }
        joined
    }

    fn furnish(
        &self,
        room: usize,
        joined: &[usize],
        has_exit: bool,
        rng: &mut Rng,
        diagnostics: &mut Diagnostics,
    ) -> Result<Cells, Diagnostic> {
        let (entry, RoomMaker { catalog, definitions, gravity, .. }) =
            (self.entry(room), self.maker);
        let drawing = &catalog.pieces[entry.piece].drawing;
        let (cells, anchors) = self.maker.cells(entry, joined, has_exit, |fill| fill.draw(rng));
        let entrance = self.maker.start(entry).unwrap_or_else(|| catalog.female(entry).first);
        let subject = (drawing, self.rooms[room].distance);
        let mut canvas = RoomCanvas::new(subject, cells, entrance, anchors, definitions, rng);
        if has_exit && !canvas.add_exit(gravity) {
            return Err(drawing.fault("has no cell for the exit", "give it more floor, or walls"));
        }
        if let Some(recipe) = &drawing.create {
            self.recipe_set.fill(&recipe.value, &mut canvas, diagnostics);
        }
        Ok(canvas.into_cells())
    }
}
