//! The rooms of a map, and which lies beyond which door.

use std::sync::Arc;

use super::gaps::Subject;
use crate::contracts::{Contract, Ends, Guide, RoomPlayer, Site, Visit};
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect};
use crate::source::chunk::{Cell, Chunk, Port};

/// The rooms of one play. Places count from the play area's corner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Map {
    pub rooms: Vec<MapRoom>,
    /// The room with the player.
    pub start: Option<usize>,
    /// The kind of dynamite that is counted from room to room.
    pub supply: Option<Element>,
    /// None where the rooms' contracts have all the crossings that a route may take.
    pub tours: Option<Tours>,
    /// One cell of what lies between the rooms, unless that is steel.
    pub filler: Option<MapRoom>,
}

/// What it takes to play the rooms of a map as a route comes to them.
#[derive(Clone, Debug)]
pub(crate) struct Tours {
    pub player: Arc<RoomPlayer>,
    /// The room with the exit.
    pub exit: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct MapRoom {
    pub chunk: Chunk,
    pub origin: Pos,
    pub contract: Arc<Contract>,
    /// The crossings of its contract that would lead a way back to where it has been.
    pub barred: Vec<Ends>,
    /// For a tour: a cell of each door that is joined, and the designer's solutions.
    pub doors: Vec<Port>,
    pub guides: Vec<Guide>,
    /// A free creature that it is played without, and its cell.
    pub tamed: Option<(Element, Pos)>,
}

impl MapRoom {
    pub fn new(chunk: Chunk, origin: Pos, contract: Arc<Contract>) -> Self {
        let (barred, doors, guides) = Default::default();
        Self { chunk, origin, contract, barred, doors, guides, tamed: None }
    }

    /// A room of a tour, with the contract of what it does by itself.
    pub fn played(mut chunk: Chunk, origin: Pos, has_exit: bool, player: &RoomPlayer) -> Self {
        let tamed = player.tame(&mut chunk);
        let contract = player.play(&Visit { has_exit, ..Visit::to(&chunk, None) });
        Self { tamed, ..Self::new(chunk, origin, contract) }
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject { chunk: &self.chunk, contract: &self.contract }
    }

    pub fn site(&self) -> Site<'_> {
        Site { rect: Rect::new(self.origin, self.chunk.cells.size()), outline: &self.chunk.outline }
    }
}

impl Map {
    pub fn room_at(&self, pos: Pos) -> Option<usize> {
        self.rooms.iter().position(|room| room.site().contains(pos))
    }

    /// The room that has `pos`, and its cell there.
    pub fn cell(&self, pos: Pos) -> Option<(&Chunk, &Cell)> {
        let room = &self.rooms[self.room_at(pos)?];
        Some((&room.chunk, &room.chunk.cells[room.site().rect.local(pos)]))
    }

    /// The room that a door of `room` leads to, and the door there.
    pub fn beyond(&self, room: usize, port: Port) -> Option<(usize, Port)> {
        let (cell, out) = port.door(self.rooms[room].site().rect)?;
        let next = self.room_at(cell.step(out))?;
        let rect = self.rooms[next].site().rect;
        Some((next, Port::at(rect.size, rect.local(cell.step(out)), out.opposite())))
    }

    /// The frames until all its rooms have come to rest.
    pub fn rest(&self) -> u32 {
        self.rooms.iter().map(|room| room.contract.rest).max().unwrap_or(0)
    }
}
