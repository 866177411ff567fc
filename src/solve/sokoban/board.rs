//! What stays the same in a Sokoban puzzle: where the player and the objects can go.

use std::rc::Rc;

use enumset::EnumSet;

use super::matching;
use crate::model::element::{Element, Property};
use crate::model::flood::{Cost, Flood};
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::passage::Ground;
use crate::sim::Simulation;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Surface {
    Wall,
    /// Only the player crosses it, to a free cell beyond.
    Port,
    /// Only the player enters it.
    Walkway,
    /// Sand or a collectible, which takes an object once the player has cleared it.
    Soft,
    Free,
}

#[derive(Clone, Copy)]
struct Square {
    surface: Surface,
    sides: EnumSet<Direction>,
    /// It holds something up or lies outside the room, so a walk avoids it if it can.
    is_risky: bool,
}

const WALL: Square = Square { surface: Surface::Wall, sides: EnumSet::empty(), is_risky: false };

/// What pushes change. Its cells count from the corner of the [`Board`].
#[derive(Clone, Hash)]
pub(super) struct Position {
    pub player: Pos,
    /// In order.
    pub objects: Vec<Pos>,
    /// The soft cells that the player has had no chance to clear.
    pub untouched: Rc<[Pos]>,
}

pub(in crate::solve) struct Board {
    /// The cell of the playfield from which the board's cells count.
    corner: Pos,
    squares: Grid<Square>,
    fields: Vec<Pos>,
    /// For each field, the pushes that bring a lone object there from each cell.
    distances: Vec<Grid<Option<u32>>>,
    ends: Vec<Pos>,
    pub(super) start: Position,
}

impl Board {
    /// The puzzle of the pieces in `pieces`, to be solved within `room`. Any other loose object is
    /// a wall. None if there is no player, or the objects and fields do not add up.
    pub fn new(game: &Simulation, room: Rect, pieces: Rect, then_reach: &[Pos]) -> Option<Self> {
        let player = game.player()?;
        let area = then_reach.iter().fold(room.including(player), |area, &end| area.including(end));
        let local = |pos: Pos| pos.offset(-area.origin.x, -area.origin.y);
        let (mut objects, mut fields) = (Vec::new(), Vec::new());
        let mut squares = Grid::filled(area.size, WALL);
        for pos in room.positions().chain([player]).chain(then_reach.iter().copied()) {
            squares[local(pos)] = Square::of(game, pos, room);
        }
        for pos in room.positions() {
            let (is_object, is_field) = match game.element(pos) {
                Some(Element::SOKOBAN_FIELD_FULL) => (true, true),
                Some(Element::SOKOBAN_OBJECT) if pieces.contains(pos) => (true, false),
                Some(Element::SOKOBAN_FIELD_EMPTY) if pieces.contains(pos) => (false, true),
                _ => continue,
            };
            squares[local(pos)].surface = Surface::Free;
            objects.extend(is_object.then_some(local(pos)));
            fields.extend(is_field.then_some(local(pos)));
        }
        game.sokoban_adds_up(objects.len(), fields.len()).then_some(())?;
        objects.sort_unstable();
        let soft = squares.iter().filter(|(_, square)| square.surface == Surface::Soft);
        let untouched = soft.map(|(cell, _)| cell).collect();
        let mut board = Self {
            corner: area.origin,
            squares,
            fields,
            distances: Vec::new(),
            ends: then_reach.iter().copied().map(local).collect(),
            start: Position { player: local(player), objects, untouched },
        };
        board.distances = board.fields.iter().map(|&field| board.pushes_to(field)).collect();
        Some(board)
    }

    /// Asks the plan to leave a way to the first of `cells` that only objects keep the player from,
    /// and that is no field.
    pub fn keep_way_to(&mut self, cells: impl Iterator<Item = Pos>) {
        let reach = self.walk(self.start.player, &[]);
        let mut cells = cells.map(|pos| pos.offset(-self.corner.x, -self.corner.y));
        let end = cells.find(|cell| reach.reaches(*cell) && !self.fields.contains(cell));
        self.ends = end.into_iter().collect();
    }

    /// About the cells that the search looks at for one position.
    pub fn work_per_position(&self) -> u64 {
        let open = self.squares.cells().iter().filter(|it| it.surface != Surface::Wall).count();
        (self.squares.cells().len() / 8 + open + 8 * self.start.objects.len().pow(2)) as u64
    }

    fn square(&self, cell: Pos) -> Square {
        self.squares.get(cell).copied().unwrap_or(WALL)
    }

    pub(super) fn is_soft(&self, cell: Pos) -> bool {
        self.square(cell).surface == Surface::Soft
    }

    pub(super) fn filled_fields(&self, objects: &[Pos]) -> usize {
        objects.iter().filter(|object| self.fields.contains(object)).count()
    }

    fn takes_objects(&self, cell: Pos) -> bool {
        matches!(self.square(cell).surface, Surface::Soft | Surface::Free)
    }

    /// Whether the walls allow a push of the object at `object`.
    pub(super) fn can_push(&self, object: Pos, way: Direction) -> bool {
        let behind = self.square(object.step(way.opposite()));
        self.takes_objects(object.step(way))
            && !matches!(behind.surface, Surface::Wall | Surface::Port)
            && behind.sides.contains(way)
    }

    fn pushes_to(&self, field: Pos) -> Grid<Option<u32>> {
        let mut flood = Flood::new(self.squares.size());
        flood.spread([field], |to| {
            Direction::ALL.into_iter().filter_map(move |way| {
                let from = to.step(way.opposite());
                (self.takes_objects(from) && self.can_push(from, way)).then_some((from, Cost::One))
            })
        });
        flood.costs()
    }

    /// Where a step ends, if the walls allow it.
    fn step(&self, from: Pos, way: Direction) -> Option<Pos> {
        let to = from.step(way);
        let there = self.square(to);
        (self.square(from).sides.contains(way) && there.sides.contains(way.opposite()))
            .then_some(())?;
        match there.surface {
            Surface::Wall => None,
            Surface::Port => Some(to.step(way))
                .filter(|&it| matches!(self.square(it).surface, Surface::Free | Surface::Walkway)),
            _ => Some(to),
        }
    }

    /// The cells that the player reaches without a push.
    pub(super) fn walk(&self, player: Pos, objects: &[Pos]) -> Flood {
        self.walk_over(player, |cell| !objects.contains(&cell))
    }

    /// As [`Board::walk`], by no risky cell other than `goal`.
    pub(super) fn walk_carefully(&self, player: Pos, objects: &[Pos], goal: Pos) -> Flood {
        let is_safe = |cell| cell == goal || !self.square(cell).is_risky;
        self.walk_over(player, |cell| is_safe(cell) && !objects.contains(&cell))
    }

    fn walk_over(&self, player: Pos, is_open: impl Fn(Pos) -> bool + Copy) -> Flood {
        let mut flood = Flood::new(self.squares.size());
        flood.spread([player], |from| {
            let ends = Direction::ALL.into_iter().filter_map(move |way| self.step(from, way));
            ends.filter(move |&to| is_open(to)).map(|to| (to, Cost::One))
        });
        flood
    }

    /// Whether a player with `reach` gets to one of the ends. For one that cannot be entered yet,
    /// such as a closed exit, a neighbour will do.
    pub(super) fn leaves_a_way(&self, reach: &Flood, objects: &[Pos]) -> bool {
        let is_reached = |&end: &Pos| match self.square(end).surface {
            Surface::Wall | Surface::Port => end.neighbours().iter().any(|&it| reach.reaches(it)),
            _ => reach.reaches(end) && !objects.contains(&end),
        };
        self.ends.is_empty() || self.ends.iter().any(is_reached)
    }

    /// The pushes that remain at least. None if the position is lost.
    pub(super) fn estimate(&self, Position { objects, .. }: &Position) -> Option<u32> {
        let frozen = self.frozen(objects);
        let pushes = |object: usize, field: usize| match objects[object] {
            cell if frozen.contains(&cell) => (cell == self.fields[field]).then_some(0),
            cell => self.distances[field][cell],
        };
        if objects.len() <= self.fields.len() {
            matching::least_cost(objects.len(), self.fields.len(), pushes)
        } else {
            matching::least_cost(self.fields.len(), objects.len(), |a, b| pushes(b, a))
        }
    }

    /// The objects that can never be pushed again, or only onto a dead square.
    fn frozen(&self, objects: &[Pos]) -> Vec<Pos> {
        let has_spares = objects.len() > self.fields.len();
        let is_alive = |cell| has_spares || self.distances.iter().any(|it| it[cell].is_some());
        let mut frozen = objects.to_vec();
        loop {
            let gives = |object: Pos, way: Direction| {
                self.can_push(object, way)
                    && !frozen.contains(&object.step(way))
                    && !frozen.contains(&object.step(way.opposite()))
                    && is_alive(object.step(way))
            };
            let is_loose = |&object: &Pos| Direction::ALL.into_iter().any(|way| gives(object, way));
            let Some(loose) = frozen.iter().position(is_loose) else { return frozen };
            frozen.swap_remove(loose);
        }
    }
}

impl Square {
    /// The square at `pos`, where a Sokoban object is a wall.
    fn of(game: &Simulation, pos: Pos, room: Rect) -> Self {
        let Some(element) = game.element(pos) else { return WALL };
        let (passage, is_inside) = (game.passage(element), room.contains(pos));
        let is_free = matches!(
            element,
            Element::EMPTY_SPACE
                | Element::PLAYER_IS_LEAVING
                | Element::ELEMENT_SNAPPING
                | Element::SOKOBAN_FIELD_EMPTY
        );
        let surface = match passage.ground {
            _ if is_free && is_inside => Surface::Free,
            _ if is_free || game.player() == Some(pos) => Surface::Walkway,
            _ if passage.lock.is_some() && !game.has_key(element) => Surface::Wall,
            Ground::Soft if is_inside => Surface::Soft,
            Ground::Soft | Ground::Floor => Surface::Walkway,
            Ground::Port => Surface::Port,
            _ => Surface::Wall,
        };
        let above = game.element(pos.step(Direction::Up));
        let is_risky = !is_inside || above.is_some_and(|it| it.has(Property::CanFall));
        Self { surface, sides: passage.sides, is_risky }
    }
}
