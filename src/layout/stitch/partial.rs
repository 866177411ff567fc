//! A map under construction, whose every step can be taken back.

use super::board::{Board, hull};
use super::door::Door;
use super::stock::{Entry, Stock};
use crate::model::grid::{Pos, Rect};

/// A room of the map.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub entry: usize,
    /// In its level's coordinates, where the spawn room's top left cell is 0,0.
    pub origin: Pos,
    /// The male connector that it joins; none for a spawn room that begins a level.
    pub parent: Option<Opening>,
    pub children: Vec<usize>,
    pub distance: u32,
    /// The rectangle around it and the level's earlier rooms.
    pub extent: Rect,
    /// Among those, the room that would get the exit.
    pub exit_room: usize,
}

/// A male connector of a placed room.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub room: usize,
    pub door: usize,
    pub socket: usize,
    /// The distance of a room behind it.
    pub distance: u32,
}

/// Why a room with the right connector cannot be placed. The numbers are those of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    Overlap,
    Edge,
    Used,
    Most(usize),
    InARow(usize),
    Distance(usize),
    /// The remaining places are owed to types that have too few rooms.
    Owed,
}

pub(super) struct Partial<'a> {
    pub stock: &'a Stock,
    pub rooms: Vec<Placed>,
    /// The last level's connectors that are neither joined nor given up.
    pub open: Vec<Opening>,
    /// The rooms of each type. The spawn rooms that begin later levels do not count.
    pub counts: Vec<u32>,
    uses: Vec<u32>,
    /// One a level.
    boards: Vec<Board>,
}

impl<'a> Partial<'a> {
    pub fn new(stock: &'a Stock) -> Self {
        Self {
            stock,
            rooms: Vec::new(),
            open: Vec::new(),
            counts: vec![0; stock.kinds.len()],
            uses: vec![0; stock.pieces.len()],
            boards: Vec::new(),
        }
    }

    /// The rooms still to place.
    pub fn remaining(&self) -> u32 {
        self.stock.settings.rooms - self.rooms.len() as u32
    }

    /// How many more rooms of `kind` its rule asks for.
    pub fn lacking(&self, kind: usize) -> u32 {
        self.stock.kinds[kind].rule.least.saturating_sub(self.counts[kind])
    }

    /// How many more rooms all rules ask for.
    pub fn owed(&self) -> u32 {
        (0..self.counts.len()).map(|kind| self.lacking(kind)).sum()
    }

    /// The pieces that must appear and have not.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        self.stock.required.iter().copied().filter(|&piece| self.uses[piece] == 0)
    }

    /// The distance of the last level's exit room.
    pub fn exit_distance(&self) -> Option<u32> {
        self.rooms.last().map(|last| self.rooms[last.exit_room].distance)
    }

    pub fn entry_of(&self, room: usize) -> &'a Entry {
        &self.stock.entries[self.rooms[room].entry]
    }

    /// Why no room of `kind` may join `opening`, whatever its shape.
    pub fn bars_kind(&self, kind: usize, opening: Opening, all_owed: bool) -> Option<Obstacle> {
        let rule = &self.stock.kinds[kind].rule;
        if rule.most.is_some_and(|most| self.counts[kind] >= most) {
            Some(Obstacle::Most(kind))
        } else if !rule.spans(opening.distance) {
            Some(Obstacle::Distance(kind))
        } else if rule.in_a_row.is_some_and(|most| self.row(kind, opening.room, most) >= most) {
            Some(Obstacle::InARow(kind))
        } else {
            (all_owed && self.lacking(kind) == 0).then_some(Obstacle::Owed)
        }
    }

    /// Why `entry` does not fit the connector `male`.
    pub fn bars_entry(&self, entry: &Entry, male: Door) -> Option<Obstacle> {
        let (last, board) = self.rooms.last().zip(self.boards.last())?;
        let shape = &self.stock.shapes[entry.shape];
        let origin = male.origin_for(self.stock.female(entry));
        let size = hull(last.extent, Rect::new(origin, shape.size())).size;
        let area = self.stock.settings.area();
        if entry.once && self.uses[entry.piece] > 0 {
            Some(Obstacle::Used)
        } else if size.width > area.width || size.height > area.height {
            Some(Obstacle::Edge)
        } else {
            (!board.is_free(shape, origin)).then_some(Obstacle::Overlap)
        }
    }

    /// The connector in its level's coordinates.
    pub fn male(&self, opening: Opening) -> Door {
        let shape = &self.stock.shapes[self.entry_of(opening.room).shape];
        shape.doors[opening.door].moved(self.rooms[opening.room].origin)
    }

    /// Joins a room to `parent`, or begins a level with it.
    pub fn place(&mut self, index: usize, parent: Option<Opening>) {
        let (stock, room) = (self.stock, self.rooms.len());
        let entry = &stock.entries[index];
        let shape = &stock.shapes[entry.shape];
        let mut placed = Placed {
            entry: index,
            origin: Pos::default(),
            parent,
            children: Vec::new(),
            distance: self.exit_distance().map_or(0, |distance| distance + 1),
            extent: shape.cells.rect(),
            exit_room: room,
        };
        if let Some(opening) = parent {
            let last = &self.rooms[room - 1];
            placed.origin = self.male(opening).origin_for(stock.female(entry));
            placed.distance = opening.distance;
            placed.extent = hull(last.extent, Rect::new(placed.origin, shape.size()));
            let claim = |entry: &Entry, distance| (stock.kinds[entry.kind].is_boss, distance);
            let held = claim(self.entry_of(last.exit_room), self.rooms[last.exit_room].distance);
            if claim(entry, placed.distance) < held {
                placed.exit_room = last.exit_room;
            }
            self.rooms[opening.room].children.push(room);
        } else {
            self.boards.push(Board::new());
        }
        let distance = placed.distance + 1;
        let exits = entry.exits.iter();
        self.open.extend(exits.map(|&(door, socket)| Opening { room, door, socket, distance }));
        self.counts[entry.kind] += u32::from(parent.is_some() || room == 0);
        self.uses[entry.piece] += 1;
        self.toggle(&placed);
        self.rooms.push(placed);
    }

    /// Takes the last room back. Its connectors must be the last of `open`, as they were at first.
    pub fn take_back(&mut self) {
        let Some(placed) = self.rooms.pop() else { return };
        let entry = &self.stock.entries[placed.entry];
        self.toggle(&placed);
        self.open.truncate(self.open.len() - entry.exits.len());
        self.counts[entry.kind] -= u32::from(placed.parent.is_some() || self.rooms.is_empty());
        self.uses[entry.piece] -= 1;
        match placed.parent {
            Some(opening) => drop(self.rooms[opening.room].children.pop()),
            None => drop(self.boards.pop()),
        }
    }

    fn toggle(&mut self, placed: &Placed) {
        if let Some(board) = self.boards.last_mut() {
            board.toggle(&self.stock.shapes[self.stock.entries[placed.entry].shape], placed.origin);
        }
    }

    /// The longest walk from `room` through rooms of `kind`, counted no further than `most`.
    fn row(&self, kind: usize, room: usize, most: u32) -> u32 {
        let mut longest = 0;
        if self.entry_of(room).kind != kind {
            return longest;
        }
        let mut pending = vec![(room, room, 1)];
        while let Some((room, from, length)) = pending.pop().filter(|_| longest < most) {
            longest = longest.max(length);
            let placed = &self.rooms[room];
            let next = placed.children.iter().copied().chain(placed.parent.map(|it| it.room));
            let alike = next.filter(|&next| next != from && self.entry_of(next).kind == kind);
            pending.extend(alike.map(|next| (next, room, length + 1)));
        }
        longest
    }
}
