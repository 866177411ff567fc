//! From placed rooms to the cells of each level.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::RoomCanvas;
use super::catalog::{Catalog, Entry};
use super::door::Door;
use super::partial::Placement;
use super::recipes::RecipeSet;
use super::shape::PieceShape;
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::layout::{Area, Room};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::rng::Rng;
use crate::source::chunk::painted::{element_named, is_floor, is_open};
use crate::source::chunk::{Connector, Definitions, Fill, Library, is_exit};
use crate::source::manifest::stitch::MaterialNames;

/// The elements for joined connectors, unused connectors and the space between rooms.
pub(super) struct Materials {
    pub floor: Element,
    /// If `None`, an unused connector copies the wall beside it.
    wall: Option<Element>,
    pub outside: Element,
}

impl Materials {
    pub fn new(
        names: &MaterialNames,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut named = |name: &Option<Spanned<String>>, must_be_open: bool| {
            let name = name.as_ref()?;
            let element = diagnostics.keep(element_named(name, definitions))?;
            if element.has(Property::Player)
                || (must_be_open && !is_open(&Fill::One(element), definitions))
            {
                let error = Diagnostic::error(format!("`{}` cannot serve here", name.value));
                let example = if must_be_open { "sand" } else { "steelwall" };
                diagnostics
                    .push(error.at(&name.span).hint(format!("use an element such as `{example}`")));
            }
            Some(element)
        };
        Self {
            floor: named(&names.floor, true).unwrap_or(Element::EMPTY_SPACE),
            wall: named(&names.wall, false),
            outside: named(&names.outside, false).unwrap_or(Element::STEELWALL),
        }
    }
}

pub(super) struct AreaAssembler<'a> {
    pub catalog: &'a Catalog,
    pub rooms: &'a [Placement],
    pub definitions: &'a Definitions,
    pub library: &'a Library,
    pub materials: Materials,
    pub recipe_set: RecipeSet<'a>,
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
        let mut area =
            Area { cells: Grid::filled(extent.size, self.materials.outside), ..Area::default() };
        let mut definitions = self.definitions.clone();
        for (room, joined) in level.clone().zip(self.joined(level)) {
            let (placed, shape) = (&self.rooms[room], self.shape(room));
            let rect =
                Rect::new(placed.origin.offset(-extent.origin.x, -extent.origin.y), shape.size());
            let cells = self.furnish(room, &joined, room == exit_room, rng, diagnostics)?;
            let drawing = &self.catalog.pieces[shape.piece].drawing;
            let written =
                self.library.position(&drawing.name).filter(|_| drawing.painted.is_none());
            let numbers = written.map(|index| definitions.place(&self.library.chunks[index]));
            let numbers = numbers.transpose()?.unwrap_or_default();
            for (pos, element) in cells.iter().filter_map(|(pos, &cell)| Some((pos, cell?))) {
                area.cells[rect.at(pos)] = numbers.get(element);
            }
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
        Ok(Area { definitions: Some(definitions), ..area })
    }

    fn entry(&self, room: usize) -> &Entry {
        &self.catalog.entries[self.rooms[room].entry]
    }

    fn shape(&self, room: usize) -> &PieceShape {
        &self.catalog.shapes[self.entry(room).shape]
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
            for &door in self.catalog.doors_within(self.entry(room)) {
                let placed = self.shape(room).doors[door].moved(self.rooms[room].origin);
                match placed.gender {
                    Connector::Female => drop(within.insert(placed, (room, door))),
                    Connector::Male => males.push((room, door, placed)),
                }
            }
        }
        for (room, door, male) in males.into_iter().filter(|_| self.catalog.settings.loops) {
            let Some(&(other, female)) = within.get(&male.mate()) else { continue };
            let kind = self.entry(room).kind;
            let makes_row =
                kind == self.entry(other).kind && self.catalog.kinds[kind].rule.in_a_row.is_some();
            if self.rooms[room].distance.abs_diff(self.rooms[other].distance) <= 1 && !makes_row {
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
    ) -> Result<Grid<Option<Element>>, Diagnostic> {
        let (entry, shape) = (self.entry(room), self.shape(room));
        let piece = &self.catalog.pieces[entry.piece];
        let (drawing, floor) = (&piece.drawing, self.materials.floor);
        let start = piece.start.as_ref().filter(|_| entry.door.is_none());
        let start = start.map(|&(pos, _)| shape.orientation.pos(pos, drawing.cells.size()));

        // A level has one player and one room with an exit, however often their rooms are used.
        let spare = |element: Element| {
            element.has(Property::Player)
                || (!has_exit && !element.is_custom() && is_exit(element, self.definitions))
        };
        let mut cells = shape.cells.map(|cell| {
            cell.as_ref()
                .map(|(fill, _)| fill.draw(rng))
                .map(|it| if spare(it) { floor } else { it })
        });
        let mut anchors = Vec::from_iter(start);
        for (index, &door) in shape.doors.iter().enumerate() {
            let is_joined = joined.contains(&index);
            let element = if is_joined { floor } else { self.wall(shape, door) };
            door.cells().for_each(|pos| cells[pos] = Some(element));
            anchors.extend(door.cells().filter(|_| is_joined));
        }
        for (_, &door) in shape.doors.iter().enumerate().filter(|(it, _)| !joined.contains(it)) {
            let stub = self.stub(&cells, door, &anchors);
            if !stub.is_empty() {
                let wall = self.wall(shape, door);
                stub.into_iter().for_each(|pos| cells[pos] = Some(wall));
            }
        }
        if let Some(start) = start {
            cells[start] = Some(Element::PLAYER_1);
        }

        let entrance = start.unwrap_or_else(|| self.catalog.female(entry).first);
        let subject = (drawing, self.rooms[room].distance);
        let mut canvas = RoomCanvas::new(subject, cells, entrance, anchors, self.definitions, rng);
        if has_exit && !canvas.add_exit() {
            return Err(drawing.fault("has no cell for the exit", "give it more floor, or walls"));
        }
        if let Some(recipe) = &drawing.create {
            self.recipe_set.fill(&recipe.value, &mut canvas, diagnostics);
        }
        Ok(canvas.into_cells())
    }

    /// The bare floor that leads through a thick wall to the unused `door`, and nowhere else.
    fn stub(&self, cells: &Grid<Option<Element>>, door: Door, anchors: &[Pos]) -> Vec<Pos> {
        let element = |pos| cells.get(pos).copied().flatten();
        let is_way = |pos| element(pos).is_some_and(|it| is_open(&Fill::One(it), self.definitions));
        let is_wall = |pos| {
            let loose = Property::CanFall | Property::Pushable;
            !is_way(pos)
                && element(pos).is_some_and(|it| {
                    self.definitions.properties(it).is_disjoint(loose)
                        && !is_exit(it, self.definitions)
                })
        };
        let is_bare = |pos| {
            element(pos).is_some_and(|it| is_floor(it, self.definitions)) && !anchors.contains(&pos)
        };
        // Between thin walls it is a corridor or an alcove, and the designer's to keep.
        let is_thick = |row: Door| {
            [-1, row.length].iter().all(|&index| is_wall(row.cell(index)))
                && [-2, row.length + 1].iter().any(|&index| is_wall(row.cell(index)))
        };
        let (mut stub, mut row) = (Vec::new(), door);
        loop {
            row.first = row.first.step(door.facing.opposite());
            if [-1, row.length].iter().any(|&index| is_way(row.cell(index))) {
                return stub;
            }
            if !is_thick(door) || !is_thick(row) || !row.cells().all(is_bare) {
                return Vec::new();
            }
            stub.extend(row.cells());
        }
    }

    /// What an unused connector becomes: the plain wall that is nearest to it.
    fn wall(&self, shape: &PieceShape, door: Door) -> Element {
        let plain = |pos: Pos| {
            let (Fill::One(element), _) = shape.cells.get(pos)?.as_ref()? else { return None };
            let loose =
                Property::CanFall | Property::CanMove | Property::Pushable | Property::CanGrow;
            let stays = self.definitions.properties(*element).is_disjoint(loose);
            let is_wall = !is_open(&Fill::One(*element), self.definitions)
                && !is_exit(*element, self.definitions);
            (stays && is_wall).then_some(*element)
        };
        let mut nearest = [door.cell(-1), door.cell(door.length)]
            .into_iter()
            .chain(shape.cells.rect().positions());
        self.materials.wall.or_else(|| nearest.find_map(plain)).unwrap_or(Element::STEELWALL)
    }
}
