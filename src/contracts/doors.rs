//! The places along a room's sides at which a way may pass from one slot to the next.

use super::footprint::side_length;
use super::terms::Room;
use crate::model::grid::{Direction, Pos, Size};
use crate::model::passage::{Ground, Passage};
use crate::model::sorted::VecSet;
use crate::source::chunk::{Definitions, Fill, Opening, Port};

/// The offsets at which rooms are joined, from a slot's top and from its left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Doors {
    slot: Size,
    sideways: VecSet<i32>,
    upright: VecSet<i32>,
}

impl Doors {
    /// The offsets worth telling apart, given each room's `openings` and the `size` of a slot.
    ///
    /// An offset is left out if another lies in the same opening of every room that is open there.
    /// Where all rooms have their openings in one place, one offset is left: the first, or under
    /// `gravity` the lowest.
    pub(super) fn between(size: Size, openings: &[Vec<Opening>], gravity: bool) -> Self {
        let openings = Vec::from_iter(openings.iter().flat_map(|room| slot_by_slot(size, room)));
        let offsets = |side: Direction| {
            let length = side_length(size, side);
            let starts = |side, at| {
                openings.iter().map(move |room| opening_at(room, side, at).map(|it| it.cells.start))
            };
            let both: Vec<Vec<_>> = (0..length)
                .map(|at| starts(side, at).chain(starts(side.opposite(), at)).collect())
                .collect();
            let covers = |wide: i32, narrow: i32| {
                let mut pairs = both[wide as usize].iter().zip(&both[narrow as usize]);
                pairs.all(|(wide, narrow)| narrow.is_none() || narrow == wide)
            };
            let is_better = |other, at| (other < at) != (gravity && side.is_horizontal());
            let is_replaced = |at| {
                let mut others = (0..length).filter(|&other| other != at && covers(other, at));
                others.any(|other| is_better(other, at) || !covers(at, other))
            };
            let is_open = |at: i32| both[at as usize].iter().any(Option::is_some);
            (0..length).filter(|&at| is_open(at) && !is_replaced(at)).collect()
        };
        Self { slot: size, sideways: offsets(Direction::Right), upright: offsets(Direction::Up) }
    }

    pub fn on(&self, side: Direction) -> impl Iterator<Item = Port> + Clone {
        let offsets = if side.is_horizontal() { &self.sideways } else { &self.upright };
        offsets.iter().map(move |&offset| Port::Door(side, offset))
    }

    /// The doors of a room of `size` that lie in one of its `openings`.
    pub(super) fn within(&self, size: Size, openings: &[Opening]) -> Vec<Port> {
        let on_side = |side| {
            let ports = (0..side_length(size, side)).map(move |at| Port::Door(side, at));
            ports.filter(move |&port| self.on(side).any(|door| door == self.within_slot(port)))
        };
        let all = Direction::ALL.into_iter().flat_map(on_side);
        all.filter(|&port| opening_of(openings, port).is_some()).collect()
    }

    /// A room's `port`, counted from the corner of the slot that it lies in.
    pub fn within_slot(&self, port: Port) -> Port {
        match port {
            Port::Door(side, at) => Port::Door(side, at % side_length(self.slot, side)),
            _ => port,
        }
    }

    pub(super) fn add(&mut self, port: Port) {
        match self.within_slot(port) {
            Port::Door(side, at) if side.is_horizontal() => _ = self.sideways.insert(at),
            Port::Door(_, at) => _ = self.upright.insert(at),
            _ => {}
        }
    }
}

/// A room's `openings` along the first slot of each side, those along the second, and so on.
fn slot_by_slot(slot: Size, openings: &[Opening]) -> Vec<Vec<Opening>> {
    let mut parts = Vec::new();
    for &Opening { side, ref cells } in openings {
        let length = side_length(slot, side);
        for part in cells.start / length..=(cells.end - 1) / length {
            let (start, end) = (cells.start - part * length, cells.end - part * length);
            parts.resize(parts.len().max(part as usize + 1), Vec::new());
            parts[part as usize].push(Opening { side, cells: start.max(0)..end.min(length) });
        }
    }
    parts
}

fn opening_at(openings: &[Opening], side: Direction, offset: i32) -> Option<&Opening> {
    openings.iter().find(|opening| opening.side == side && opening.cells.contains(&offset))
}

pub(crate) fn opening_of(openings: &[Opening], port: Port) -> Option<&Opening> {
    let Port::Door(side, offset) = port else { return None };
    opening_at(openings, side, offset)
}

/// The runs of border cells that the player can enter, and the gaps in the wall that are filled
/// with something to push, open or blow up, and any other cell by which a guide passes.
pub(crate) fn openings(room: Room<'_>, definitions: &Definitions) -> Vec<Opening> {
    let (cells, size) = (&room.chunk.cells, room.chunk.cells.size());
    let ground = |pos: Pos| {
        let Fill::One(element) = cells.get(pos)?.fill else { return None };
        let custom = definitions.custom(element);
        let changes = custom.is_some_and(|it| it.pages.iter().any(|page| page.can_change));
        match Passage::of(element, custom).ground {
            Ground::Solid | Ground::Brittle if changes => Some(Ground::Door),
            ground => Some(ground),
        }
    };
    let mut openings = room.flood.openings().to_vec();
    for side in Direction::ALL {
        let at = |offset| ground(size.border(side, offset));
        for first in 1..side_length(size, side) - 1 {
            let kind = at(first);
            let end = (first..).find(|&next| at(next) != kind || kind.is_none()).unwrap_or(first);
            let inside = ground(size.border(side, first).step(side.opposite()));
            let is_gap = |wall: Option<Ground>| match (kind, wall) {
                (Some(Ground::Pushable | Ground::Door), Some(Ground::Solid | Ground::Brittle)) => {
                    true
                }
                (Some(Ground::Brittle), Some(Ground::Solid)) => end == first + 1,
                _ => false,
            };
            if is_gap(at(first - 1)) && is_gap(at(end)) && inside != Some(Ground::Solid) {
                openings.push(Opening { side, cells: first..end });
            }
        }
    }
    for port in room.guides.iter().flat_map(|guide| guide.to.into_iter().chain([guide.from])) {
        if let (Port::Door(side, at), None) = (port, opening_of(&openings, port)) {
            openings.push(Opening { side, cells: at..at + 1 });
        }
    }
    openings
}
