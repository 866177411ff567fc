//! A finished tower: which room covers which slots.

use std::sync::Arc;

use super::{Block, Shape, Slot, Variant};
use crate::contracts::Ends;
use crate::map::{Map, MapRoom};
use crate::model::grid::Direction;
use crate::source::chunk::Port;

/// The room in each slot.
pub(crate) struct Placed<'a> {
    pub shape: Shape,
    slots: Vec<(Block, &'a Variant)>,
}

impl<'a> Placed<'a> {
    /// `picks` has an index into `variants` for each slot. A big room's stands in all of its slots.
    pub fn new(shape: Shape, variants: &'a [Variant], picks: &[usize]) -> Self {
        let mut slots = vec![None; picks.len()];
        for (first, &pick) in shape.slots().zip(picks) {
            if slots[shape.index(first)].is_none() {
                let block = variants[pick].extent.at(first);
                block
                    .slots()
                    .for_each(|it| slots[shape.index(it)] = Some((block, &variants[pick])));
            }
        }
        Self { shape, slots: slots.into_iter().flatten().collect() }
    }

    pub fn at(&self, slot: Slot) -> (Block, &'a Variant) {
        self.slots[self.shape.index(slot)]
    }

    /// Each room once, in the order of their first slots.
    pub fn rooms(&self) -> impl Iterator<Item = (Block, &'a Variant)> + Clone {
        let slots = self.shape.slots().zip(&self.slots);
        slots.filter(|(slot, (block, _))| *slot == block.first).map(|(_, &room)| room)
    }

    pub fn variants(&self) -> impl Iterator<Item = &'a Variant> + Clone {
        self.rooms().map(|(_, variant)| variant)
    }

    /// Its rooms at their places. A way crosses a big room from its first row to its last.
    pub fn map(&self) -> Map {
        let room = |(block, variant): (Block, &Variant)| {
            let lies_in = |port, row| match port {
                Port::Door(side, at) => {
                    self.shape.slot_of_door(block, side, at).is_some_and(|it| it.0.row == row)
                }
                _ => true,
            };
            let tall = variant.contract.crossings.iter().filter(|_| block.extent.rows > 1);
            let turns_back =
                |it: &Ends| !lies_in(it.from, block.first.row) || !lies_in(it.to, block.last_row());
            let (origin, contract) = (self.shape.area(block).origin, Arc::clone(&variant.contract));
            MapRoom {
                barred: tall.map(|it| it.ends).filter(turns_back).collect(),
                ..MapRoom::new(variant.chunk.clone(), origin, contract)
            }
        };
        let start = self.start().and_then(|(start, _)| self.rooms().position(|it| it.0 == start));
        Map { rooms: self.rooms().map(room).collect(), start, ..Map::default() }
    }

    /// The gems that its rooms are sure to hold.
    pub fn gems(&self) -> u32 {
        self.variants().map(|variant| variant.gems).sum()
    }

    /// It as the manifest's `rows` would give it.
    pub fn as_rows(&self) -> String {
        let name = |(_, it): &(Block, &Variant)| {
            format!("\"{}{}\"", it.chunk.name, if it.mirrored { " mirrored" } else { "" })
        };
        let row = |slots: &[_]| format!("[{}]", Vec::from_iter(slots.iter().map(name)).join(", "));
        let mut rows = Vec::from_iter(self.slots.chunks(self.shape.columns).map(row));
        if self.shape.heading == Direction::Up {
            rows.reverse();
        }
        format!("rows = [{}]", rows.join(", "))
    }

    /// The room with the player that the game keeps.
    pub fn start(&self) -> Option<(Block, &'a Variant)> {
        let starts = self.rooms().filter(|(_, variant)| variant.players() > 0);
        starts.max_by_key(|&(block, _)| self.shape.area(block).origin)
    }

    /// The room that a door of the room in `block` leads to, and the door there.
    pub fn beyond(&self, block: Block, port: Port) -> Option<(Block, Port)> {
        let Port::Door(side, at) = port else { return None };
        let (slot, at) = self.shape.slot_of_door(block, side, at)?;
        let next = self.shape.neighbour(slot, side)?;
        let (other, _) = self.at(next);
        Some((other, self.shape.port_of_room(other, next, Port::Door(side.opposite(), at))))
    }

    /// Each room with each side of it, and each room that lies on that side.
    pub fn neighbours(&self) -> impl Iterator<Item = (&'a Variant, Direction, &'a Variant)> {
        let sides = self.shape.slots().flat_map(|slot| Direction::ALL.map(|side| (slot, side)));
        sides.filter_map(|(slot, side)| {
            let (own, other) = (self.at(slot), self.at(self.shape.neighbour(slot, side)?));
            (own.0 != other.0).then_some((own.1, side, other.1))
        })
    }
}
