//! A map under construction, in which each step can be undone.

use super::catalog::{Catalog, Entry, WayOn};
use super::door::Door;
use super::holdings::Holdings;
use super::occupancy::Occupancy;
use crate::contracts::Kit;
use crate::model::grid::{Pos, Rect, Size};

/// A room of the map.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub entry: usize,
    /// In its level's coordinates, where the spawn room's top left cell is 0,0.
    pub origin: Pos,
    /// The male connector that it joins; none for a spawn room that begins a level.
    pub parent: Option<OpenConnector>,
    pub children: Vec<usize>,
    pub distance: u32,
    /// The rectangle around it and the level's earlier rooms.
    pub extent: Rect,
    /// The room that would get the exit if the level ended with this one.
    pub exit_room: usize,
    /// What it and the level's earlier rooms give, less what their ways use up.
    pub held: Holdings,
    /// The chokepoints before it.
    pub passed: u32,
}

/// A male connector of a placed room.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenConnector {
    pub room: usize,
    pub door: usize,
    pub socket: usize,
    /// The distance from the spawn room that a room joined here would have.
    pub distance: u32,
    /// What it takes to get there.
    pub needs: Kit,
    /// The chokepoints before it.
    pub passed: u32,
}

/// Why a room with the right connector cannot be placed. A number is the index of a room type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rejection {
    Overlap,
    Edge,
    Used,
    /// No earlier room gives what the room or the way to it needs.
    Locked,
    /// It would lie before a chokepoint that the exit has to lie behind.
    Bypass,
    KeyDistance,
    Most(usize),
    InARow(usize),
    Distance(usize),
    /// All remaining rooms are needed for types that are below their `least`.
    Reserved,
}

pub(super) struct PartialMap<'a> {
    pub catalog: &'a Catalog,
    pub rooms: Vec<Placement>,
    /// The last level's connectors that are neither joined nor walled up yet.
    pub open: Vec<OpenConnector>,
    /// The rooms of each type. The spawn rooms that begin later levels do not count.
    pub counts: Vec<u32>,
    uses: Vec<u32>,
    /// One for each level.
    occupancies: Vec<Occupancy>,
}

impl<'a> PartialMap<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            rooms: Vec::new(),
            open: Vec::new(),
            counts: vec![0; catalog.kinds.len()],
            uses: vec![0; catalog.pieces.len()],
            occupancies: Vec::new(),
        }
    }

    /// The rooms still to place.
    pub fn remaining(&self) -> u32 {
        self.catalog.settings.rooms - self.rooms.len() as u32
    }

    /// How many more rooms of `kind` its rule asks for.
    pub fn lacking(&self, kind: usize) -> u32 {
        self.catalog.kinds[kind].rule.least.saturating_sub(self.counts[kind])
    }

    /// How many more rooms all rules ask for.
    pub fn required_rooms(&self) -> u32 {
        (0..self.counts.len()).map(|kind| self.lacking(kind)).sum()
    }

    /// The pieces that must appear and have not.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        self.catalog.required.iter().copied().filter(|&piece| self.uses[piece] == 0)
    }

    /// The distance of the last level's exit room.
    pub fn exit_distance(&self) -> Option<u32> {
        self.rooms.last().map(|last| self.rooms[last.exit_room].distance)
    }

    pub fn entry_of(&self, room: usize) -> &'a Entry {
        &self.catalog.entries[self.rooms[room].entry]
    }

    pub fn has(&self, piece: usize) -> bool {
        self.uses[piece] > 0
    }

    /// The chokepoints that have been placed.
    pub fn chokepoints(&self) -> u32 {
        self.catalog.locks.iter().filter(|it| it.is_chokepoint() && self.has(it.piece)).count()
            as u32
    }

    /// The chokepoints before an exit that lies in `room`.
    pub fn passed_to_exit_in(&self, room: usize) -> u32 {
        let own = self.catalog.lock(self.entry_of(room).piece).is_some_and(|it| it.has_exit());
        self.rooms[room].passed + u32::from(own)
    }

    fn held(&self) -> Holdings {
        self.rooms.last().map(|it| it.held).unwrap_or_default()
    }

    /// Whether the rooms so far give what it takes to get to `opening`.
    pub fn is_unlocked(&self, opening: OpenConnector) -> bool {
        self.held().kit.covers(opening.needs)
    }

    /// Why no room of `kind` may join `opening`, whatever its shape.
    pub fn rejects_kind(
        &self,
        kind: usize,
        opening: OpenConnector,
        all_required: bool,
    ) -> Option<Rejection> {
        let rule = &self.catalog.kinds[kind].rule;
        if !self.is_unlocked(opening) {
            Some(Rejection::Locked)
        } else if rule.most.is_some_and(|most| self.counts[kind] >= most) {
            Some(Rejection::Most(kind))
        } else if !rule.spans(opening.distance) {
            Some(Rejection::Distance(kind))
        } else if rule.in_a_row.is_some_and(|most| self.row(kind, opening.room, most) >= most) {
            Some(Rejection::InARow(kind))
        } else {
            (all_required && self.lacking(kind) == 0).then_some(Rejection::Reserved)
        }
    }

    /// Why `entry` does not fit the connector `male`.
    pub fn rejects_entry(&self, entry: &Entry, male: Door) -> Option<Rejection> {
        let (last, occupancy) = self.rooms.last().zip(self.occupancies.last())?;
        let shape = &self.catalog.shapes[entry.shape];
        let origin = male.origin_for(self.catalog.female(entry));
        let size = bounding_rect(last.extent, Rect::new(origin, shape.size())).size;
        let area = self.catalog.settings.area();
        if entry.most.is_some_and(|most| self.uses[entry.piece] >= most) {
            Some(Rejection::Used)
        } else if !last.held.covers(entry.needs) {
            Some(Rejection::Locked)
        } else if size.width > area.width || size.height > area.height {
            Some(Rejection::Edge)
        } else {
            (!occupancy.is_free(shape, origin)).then_some(Rejection::Overlap)
        }
    }

    /// The connector in its level's coordinates.
    pub fn male(&self, opening: OpenConnector) -> Door {
        let shape = &self.catalog.shapes[self.entry_of(opening.room).shape];
        shape.doors[opening.door].moved(self.rooms[opening.room].origin)
    }

    /// Joins a room to `parent`, or begins a level with it.
    pub fn place(&mut self, index: usize, parent: Option<OpenConnector>) {
        let (catalog, room) = (self.catalog, self.rooms.len());
        let entry = &catalog.entries[index];
        let shape = &catalog.shapes[entry.shape];
        let mut placed = Placement {
            entry: index,
            origin: Pos::default(),
            parent,
            children: Vec::new(),
            distance: self.exit_distance().map_or(0, |distance| distance + 1),
            extent: shape.cells.rect(),
            exit_room: room,
            held: entry.gives,
            passed: parent.map_or(self.chokepoints(), |it| it.passed),
        };
        let lock = catalog.lock(entry.piece);
        if let Some(opening) = parent {
            let last = &self.rooms[room - 1];
            placed.origin = self.male(opening).origin_for(catalog.female(entry));
            placed.distance = opening.distance;
            placed.held = last.held.without(opening.needs).and(entry.gives);
            placed.extent = bounding_rect(last.extent, Rect::new(placed.origin, shape.size()));
            let claim = |passed, entry: &Entry, distance| {
                (passed, catalog.kinds[entry.kind].is_boss, distance)
            };
            let held = claim(
                self.passed_to_exit_in(last.exit_room),
                self.entry_of(last.exit_room),
                self.rooms[last.exit_room].distance,
            );
            if claim(
                placed.passed + u32::from(lock.is_some_and(|it| it.has_exit())),
                entry,
                placed.distance,
            ) < held
            {
                placed.exit_room = last.exit_room;
            }
            self.rooms[opening.room].children.push(room);
        } else {
            self.occupancies.push(Occupancy::new());
        }
        let distance = placed.distance + 1;
        let (exits, passed) = (
            entry.exits.iter(),
            placed.passed + u32::from(lock.is_some_and(|it| it.is_chokepoint())),
        );
        self.open.extend(exits.map(|&WayOn { door, socket, needs }| OpenConnector {
            room,
            door,
            socket,
            distance,
            needs,
            passed,
        }));
        self.counts[entry.kind] += u32::from(parent.is_some() || room == 0);
        self.uses[entry.piece] += 1;
        self.toggle(&placed);
        self.rooms.push(placed);
    }

    /// Removes the room placed last. Its connectors must be back at the end of `open`, where
    /// `place` put them.
    pub fn undo_last(&mut self) {
        let Some(placed) = self.rooms.pop() else { return };
        let entry = &self.catalog.entries[placed.entry];
        self.toggle(&placed);
        self.open.truncate(self.open.len() - entry.exits.len());
        self.counts[entry.kind] -= u32::from(placed.parent.is_some() || self.rooms.is_empty());
        self.uses[entry.piece] -= 1;
        match placed.parent {
            Some(opening) => drop(self.rooms[opening.room].children.pop()),
            None => drop(self.occupancies.pop()),
        }
    }

    fn toggle(&mut self, placed: &Placement) {
        if let Some(occupancy) = self.occupancies.last_mut() {
            occupancy.toggle(
                &self.catalog.shapes[self.catalog.entries[placed.entry].shape],
                placed.origin,
            );
        }
    }

    /// The length of the longest chain of rooms of `kind` that starts at `room`, counted up to
    /// `most`.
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

/// The smallest rectangle around both.
fn bounding_rect(a: Rect, b: Rect) -> Rect {
    let origin = Pos::new(a.origin.x.min(b.origin.x), a.origin.y.min(b.origin.y));
    let (right, bottom) = (a.right().max(b.right()), a.bottom().max(b.bottom()));
    Rect::new(origin, Size::new(right - origin.x, bottom - origin.y))
}
