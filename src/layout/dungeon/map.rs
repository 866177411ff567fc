//! The map that phases 5 to 8 work on, and where each room lies in it.

use super::joins::Joins;
use super::plan::{DungeonPlan, PlannedRoom};
use crate::layout::Room;
use crate::model::element::Element;
use crate::model::flood::Flood;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::source::chunk::Definitions;
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::ElementClass;

pub(crate) type TileMap = Grid<Tile>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tile {
    Wall(Joins),
    Frame(Frame),
    /// A kind of empty space.
    Floor(Element),
    /// The doorway of the room with this index.
    Threshold(usize),
    Object(Element),
    /// An enemy that waits until the player enters the room with this index.
    Sleeper(usize, Element),
}

/// The door frame on either side of a doorway, named for the direction in which its wall runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Frame {
    Horizontal,
    Vertical,
}

/// A room of the plan, in its place on the map.
#[derive(Clone, Debug)]
pub(super) struct PlacedRoom {
    pub index: usize,
    pub plan: PlannedRoom,
    /// Its cells without the walls.
    pub floor: Rect,
    /// The middle block of the floor, counted from the floor's corner. The doors are in line with
    /// it.
    middle: Rect,
    shuts_doors: bool,
}

impl PlacedRoom {
    pub fn all(plan: &DungeonPlan, spec: &DungeonSpec) -> Vec<Self> {
        let (corner, pitch) = (plan.bounds.origin, spec.room_size());
        let place = |(index, room): (usize, &PlannedRoom)| {
            let (column, row) = (room.place.x - corner.x, room.place.y - corner.y);
            let origin = Pos::new(column * pitch.width + 1, row * pitch.height + 1);
            let floor = Rect::new(origin, spec.floor_size());
            Self {
                index,
                plan: room.clone(),
                floor,
                middle: spec.middle(),
                shuts_doors: spec.shut_doors,
            }
        };
        plan.rooms.iter().enumerate().map(place).collect()
    }

    /// How it is reported, with the drawing that it has got.
    pub fn report(&self, chunk: String, mirrored: bool) -> Room {
        Room {
            chunk,
            kind: self.plan.kind.to_string(),
            rect: self.rect(),
            mirrored,
            grid: Some([self.plan.place.x, self.plan.place.y]),
            difficulty: Some(self.plan.difficulty()),
            doors: Some(self.plan.neighbours().map(|place| [place.x, place.y]).collect()),
            ..Room::default()
        }
    }

    /// Its cells with the walls.
    pub fn rect(&self) -> Rect {
        self.floor.grown(1)
    }

    pub fn centre(&self) -> Pos {
        centre(self.floor)
    }

    /// The cells of its wall that a door on `side` takes.
    pub fn doorway(&self, side: Direction) -> Rect {
        let (Pos { x, y }, floor) = (self.floor.at(self.middle.origin), self.floor);
        let (upright, level) =
            (Size::new(1, self.middle.size.height), Size::new(self.middle.size.width, 1));
        match side {
            Direction::Left => Rect::new(Pos::new(floor.origin.x - 1, y), upright),
            Direction::Right => Rect::new(Pos::new(floor.right(), y), upright),
            Direction::Up => Rect::new(Pos::new(x, floor.origin.y - 1), level),
            Direction::Down => Rect::new(Pos::new(x, floor.bottom()), level),
        }
    }

    /// Whether an enemy may stand in a cell of `map`. Behind doors that shut, the player has to be
    /// able to come next to it.
    pub fn reach(&self, map: &TileMap, definitions: &Definitions) -> impl Fn(Pos) -> bool + use<> {
        let is_passed = |pos| {
            self.floor.contains(pos)
                && match map[pos] {
                    Tile::Wall(_) | Tile::Frame(_) => false,
                    Tile::Object(it) => {
                        ElementClass::of(it, definitions) <= ElementClass::Breakable
                    }
                    _ => true,
                }
        };
        let flood = self
            .shuts_doors
            .then(|| Flood::over(map.size(), self.door_cells().map(|it| it.0), is_passed));
        move |pos| {
            flood
                .as_ref()
                .is_none_or(|it| pos.neighbours().into_iter().any(|near| it.reaches(near)))
        }
    }

    /// Each cell of each of its doorways, with its side.
    pub fn door_cells(&self) -> impl Iterator<Item = (Pos, Direction)> {
        let cells = |side| self.doorway(side).positions().map(move |pos| (pos, side));
        self.plan.doors.iter().flat_map(cells)
    }
}

/// The middle cell of `rect`. Where two are equally central, the lower or the right one.
pub(super) fn centre(rect: Rect) -> Pos {
    rect.at(Pos::new(rect.size.width / 2, rect.size.height / 2))
}

/// The Manhattan distance from `a` to `b`.
pub(super) fn distance(a: Pos, b: Pos) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}
