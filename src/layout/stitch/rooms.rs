//! One copy of a piece, with some connectors joined and the others walled up.

use super::catalog::{Catalog, Entry};
use super::door::Door;
use super::shape::PieceShape;
use crate::contracts::{Guide, RoomPlayer};
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::map::MapRoom;
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Size};
use crate::source::chunk::painted::{element_named, is_floor, is_open};
use crate::source::chunk::{Cell, Chunk, Definitions, Fill, Outline, Port, THRESHOLD, is_exit};
use crate::source::manifest::stitch::MaterialNames;

/// The elements for joined connectors, unused connectors and the space between rooms.
#[derive(Clone)]
pub(super) struct Materials {
    pub floor: Element,
    pub door: Element,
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
        let floor = named(&names.floor, true).unwrap_or(Element::EMPTY_SPACE);
        Self {
            floor,
            door: if names.thresholds { THRESHOLD } else { floor },
            wall: named(&names.wall, false),
            outside: named(&names.outside, false).unwrap_or(Element::STEELWALL),
        }
    }
}

/// A room's elements; none outside it.
pub(super) type Cells = Grid<Option<Element>>;

pub(super) fn fills(cells: &Cells) -> Grid<Option<Fill>> {
    cells.map(|it| it.map(Fill::One))
}

#[derive(Clone, Copy)]
pub(super) struct RoomMaker<'a> {
    pub catalog: &'a Catalog,
    pub definitions: &'a Definitions,
    pub materials: &'a Materials,
    pub gravity: bool,
}

impl RoomMaker<'_> {
    /// The player's cell, in a room that begins a level.
    pub fn start(&self, entry: &Entry) -> Option<Pos> {
        let piece = &self.catalog.pieces[entry.piece];
        let start = piece.start.filter(|_| entry.door.is_none())?;
        Some(self.catalog.shapes[entry.shape].orientation.pos(start, piece.drawing.cells.size()))
    }

    /// The room of `entry` with its `joined` doors open, and the cells of those and of the player.
    /// `draw` settles each weighted cell.
    pub fn cells(
        &self,
        entry: &Entry,
        joined: &[usize],
        has_exit: bool,
        mut draw: impl FnMut(&Fill) -> Element,
    ) -> (Cells, Vec<Pos>) {
        let (shape, floor, start) =
            (&self.catalog.shapes[entry.shape], self.materials.floor, self.start(entry));
        // A level has one player and one room with an exit, however often their rooms are used.
        let spare = |element: Element| {
            element.has(Property::Player)
                || (!has_exit && !element.is_custom() && is_exit(element, self.definitions))
        };
        let mut cells = shape.cells.map(|cell| {
            cell.as_ref().map(|(fill, _)| draw(fill)).map(|it| if spare(it) { floor } else { it })
        });
        let mut anchors = Vec::from_iter(start);
        for (index, &door) in shape.doors.iter().enumerate() {
            let is_joined = joined.contains(&index);
            let element = if is_joined { self.materials.door } else { self.wall(shape, door) };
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
        (cells, anchors)
    }

    /// The outcome of `fill` that is most in the player's way.
    pub fn worst(&self, fill: &Fill) -> Element {
        fill.choices()
            .min_by_key(|&it| is_open(&Fill::One(it), self.definitions))
            .unwrap_or_default()
    }

    /// One cell of what lies between the rooms.
    pub fn filler(&self, player: &RoomPlayer) -> MapRoom {
        let outside = Grid::filled(Size::new(1, 1), Cell::of(self.materials.outside));
        MapRoom::played(Chunk::new("outside".into(), None, outside), Pos::default(), false, player)
    }

    /// `cells` as a room that can be played, and that knows where they were drawn.
    pub fn chunk(&self, entry: &Entry, joined: &[usize], cells: &Grid<Option<Fill>>) -> Chunk {
        let (shape, drawing) =
            (&self.catalog.shapes[entry.shape], &self.catalog.pieces[entry.piece].drawing);
        let cell = |pos| {
            let drawn = drawing.cells[shape.orientation.drawn_pos(pos, cells.size())].as_ref();
            let span = drawn.and_then(|it| it.span.clone());
            Cell {
                span,
                connector: None,
                fill: cells[pos].clone().unwrap_or(Fill::One(Element::STEELWALL)),
            }
        };
        let doors = joined.iter().map(|&door| shape.doors[door]);
        let outline = Outline {
            outside: cells.iter().filter(|(_, it)| it.is_none()).map(|(pos, _)| pos).collect(),
            doorways: doors
                .flat_map(|door| door.cells().map(move |pos| (pos, door.facing)))
                .collect(),
            is_walled_in: false,
        };
        let chunk = Chunk::new(
            drawing.name.clone(),
            drawing.span.clone(),
            Grid::from_fn(cells.size(), cell),
        );
        Chunk { outline, orientation: shape.orientation, rules: drawing.rules.clone(), ..chunk }
    }

    /// The cell of a `door` by which a route passes: the first, or under gravity the lowest.
    pub fn port(&self, entry: &Entry, door: usize) -> Port {
        let shape = &self.catalog.shapes[entry.shape];
        let door = shape.doors[door];
        let index = if self.gravity && door.facing.is_horizontal() { door.length - 1 } else { 0 };
        Port::at(shape.size(), door.cell(index), door.facing)
    }

    pub fn guides(&self, entry: &Entry) -> Vec<Guide> {
        let (shape, drawing) =
            (&self.catalog.shapes[entry.shape], &self.catalog.pieces[entry.piece].drawing);
        let size = drawing.cells.size();
        drawing
            .guides
            .iter()
            .map(|it| it.mapped(size, shape.size(), |pos| shape.orientation.pos(pos, size)))
            .collect()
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
