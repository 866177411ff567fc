//! Connectors: straight runs of grey or black on a room's outline.

use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::source::chunk::painted::Interior;
use crate::source::chunk::{Cell, Connector, Orientation};

/// One connector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Door {
    pub gender: Connector,
    /// The direction that leads out of the room.
    pub facing: Direction,
    /// Its top or left cell.
    pub first: Pos,
    pub length: i32,
}

/// Why the connector pixels at a place make no connector.
pub(super) struct BadConnector {
    pub at: Pos,
    pub fault: &'static str,
    pub hint: &'static str,
}

impl Door {
    /// Its cell number `index`, which may lie before the first or after the last.
    pub fn cell(self, index: i32) -> Pos {
        if self.facing.is_horizontal() {
            self.first.offset(0, index)
        } else {
            self.first.offset(index, 0)
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Pos> + Clone {
        (0..self.length).map(move |index| self.cell(index))
    }

    /// The same connector of a room whose top left cell is at `origin`.
    pub fn moved(self, origin: Pos) -> Self {
        Self { first: origin.offset(self.first.x, self.first.y), ..self }
    }

    /// The same connector of a drawing of `size` that has been flipped or turned.
    pub fn oriented(self, orientation: Orientation, size: Size) -> Self {
        let cells = [self.first, self.cell(self.length - 1), self.first.step(self.facing)];
        let [first, last, ahead] = cells.map(|pos| orientation.pos(pos, size));
        let facing = Direction::ALL.into_iter().find(|&way| first.step(way) == ahead);
        Self { facing: facing.unwrap_or(self.facing), first: first.min(last), ..self }
    }

    /// The female connector that this male one joins.
    pub fn mate(self) -> Self {
        let (facing, first) = (self.facing.opposite(), self.first.step(self.facing));
        Self { gender: Connector::Female, facing, first, length: self.length }
    }

    /// Where a room's top left cell must lie for its `female` to join this male connector.
    pub fn origin_for(self, female: Self) -> Pos {
        self.mate().first.offset(-female.first.x, -female.first.y)
    }
}

/// The connectors of a room, in reading order.
pub(super) fn find(
    cells: &Grid<Option<Cell>>,
    interior: &Interior,
) -> Result<Vec<Door>, BadConnector> {
    let gender_at = |pos| cells.get(pos)?.as_ref()?.connector;
    let outside = |pos| cells.get(pos).is_none_or(Option::is_none);
    let mut doors: Vec<Door> = Vec::new();
    for first in cells.rect().positions() {
        let Some(gender) = gender_at(first) else { continue };
        if doors.iter().any(|door| door.cells().any(|cell| cell == first)) {
            continue;
        }
        let bad = |fault, hint| Err(BadConnector { at: first, fault, hint });
        let alike = |pos| gender_at(pos) == Some(gender);
        let run = |facing| {
            let door = Door { gender, facing, first, length: 0 };
            Door {
                length: (0..).take_while(|&index| alike(door.cell(index))).count() as i32,
                ..door
            }
        };
        let beside = |door: &Door, way: Direction| door.cells().map(move |pos| pos.step(way));
        let mut fitting = Direction::ALL.map(run).to_vec();
        fitting.retain(|door| {
            !beside(door, door.facing).chain(beside(door, door.facing.opposite())).any(alike)
        });
        if fitting.is_empty() {
            return bad("is not straight", "draw one line, a pixel thick, that turns no corner");
        }
        fitting.retain(|door| beside(door, door.facing).all(outside));
        // A single pixel on a corner, or at the tip of a passage, fits several directions. Prefer
        // the one with floor behind it.
        let backing = |door: &Door| {
            let behind = || beside(door, door.facing.opposite());
            (behind().any(|pos| interior.is_open(pos)), !behind().all(outside))
        };
        let best = fitting.iter().map(backing).max();
        fitting.retain(|door| Some(backing(door)) == best);
        match fitting[..] {
            [door] => doors.push(door),
            [] => {
                return bad(
                    "is not on the room's outline",
                    "it needs white, or the room's edge, all along one side; \
                     a transparent pixel counts as its colour, which is often black",
                );
            }
            _ => return bad("could face two ways", "move it off the corner, into a wall"),
        }
    }
    Ok(doors)
}
