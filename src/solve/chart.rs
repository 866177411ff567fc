//! A still picture of the playfield, and a guess at what each step in it takes.

use enumset::EnumSet;

use super::nature::{Interest, Nature, Natures};
use crate::model::element::Element;
use crate::model::element::Key;
use crate::model::grid::{Direction, Pos};
use crate::model::passage::Ground;
use crate::sim::Simulation;

/// A cell of a [`Chart`], numbered in reading order.
pub(super) type Cell = usize;

/// What stands in the way of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Toll {
    Free,
    /// Something that will go away.
    Patience,
    /// Something that gives way to a push.
    Shove,
    Door,
    /// Something loose that cannot be pushed from here.
    Jam,
    Lock(Key),
    Blast,
}

pub(super) struct Chart<'a> {
    natures: &'a Natures,
    /// With a margin of steel, so that every cell of the field has four neighbours.
    tiles: Vec<Element>,
    stride: usize,
    /// The player's cell; a cell of the margin while there is no player.
    pub player: Cell,
    /// The keys that the player holds.
    pub keys: EnumSet<Key>,
    /// All that is of interest anywhere.
    pub interests: EnumSet<Interest>,
    pub chores: u32,
    pub restless: u32,
    /// A hash of the switches, the doors and the number of prizes.
    pub signature: u64,
}

impl<'a> Chart<'a> {
    pub fn of(simulation: &Simulation, natures: &'a Natures) -> Self {
        let stride = simulation.size().width as usize + 2;
        let mut tiles = vec![Element::STEELWALL; stride * (simulation.size().height as usize + 2)];
        for (row, padded) in simulation.rows().zip(tiles.chunks_mut(stride).skip(1)) {
            padded[1..=row.len()].copy_from_slice(row);
        }
        let mut chart = Self {
            natures,
            tiles,
            stride,
            player: 0,
            keys: EnumSet::all()
                .iter()
                .filter(|key: &Key| simulation.has_key(key.element()))
                .collect(),
            interests: EnumSet::empty(),
            chores: 0,
            restless: 0,
            signature: 0,
        };
        chart.player = simulation.player().map_or(0, |pos| chart.cell(pos));
        chart.take_stock();
        chart
    }

    fn take_stock(&mut self) {
        for cell in (0..self.tiles.len()).rev() {
            let tile = self.tiles[cell];
            let nature = self.natures.get(tile);
            if nature.interests.is_empty() && nature.ground != Ground::Door {
                continue;
            }
            if nature.ground == Ground::Pushable && nature.is(Interest::Falls) {
                self.let_fall(cell);
            }
            self.interests |= nature.interests;
            self.chores += u32::from(nature.is(Interest::Chore));
            self.restless += u32::from(nature.is(Interest::Restless));
            let mark = match nature {
                _ if nature.is(Interest::Restless) => continue,
                _ if nature.is(Interest::Prize) => 1,
                _ if nature.is(Interest::Switch) || nature.ground == Ground::Door => {
                    (cell as u64) << 16 | u64::from(tile.number())
                }
                _ => continue,
            };
            let mixed = mark.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.signature = self.signature.wrapping_add(mixed ^ mixed >> 29);
        }
    }

    /// Puts a rock where it is going to land, since a way that it is about to shut is no way.
    fn let_fall(&mut self, mut cell: Cell) {
        let is_free = |tile| matches!(tile, Element::EMPTY_SPACE | Element::BLOCKED);
        while cell + self.stride != self.player && is_free(self.tiles[cell + self.stride]) {
            self.tiles[cell + self.stride] = std::mem::take(&mut self.tiles[cell]);
            cell += self.stride;
        }
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn cell(&self, pos: Pos) -> Cell {
        (pos.y + 1) as usize * self.stride + (pos.x + 1) as usize
    }

    pub fn pos(&self, cell: Cell) -> Pos {
        Pos::new((cell % self.stride) as i32 - 1, (cell / self.stride) as i32 - 1)
    }

    /// The neighbour of a cell of the field.
    #[inline]
    pub fn next(&self, cell: Cell, way: Direction) -> Cell {
        match way {
            Direction::Left => cell - 1,
            Direction::Right => cell + 1,
            Direction::Up => cell - self.stride,
            Direction::Down => cell + self.stride,
        }
    }

    /// The eight cells around a cell of the field.
    pub fn around(&self, cell: Cell) -> [Cell; 8] {
        let (above, below) = (cell - self.stride, cell + self.stride);
        [above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1]
    }

    pub fn tile(&self, cell: Cell) -> Element {
        self.tiles[cell]
    }

    #[inline]
    pub fn nature(&self, cell: Cell) -> &'a Nature {
        self.natures.get(self.tiles[cell])
    }

    /// Where a step `way` from `from` ends, and what it takes.
    #[inline]
    pub fn step(&self, from: Cell, way: Direction) -> Option<(Cell, Toll)> {
        let to = self.next(from, way);
        let (here, there) = (self.nature(from), self.nature(to));
        if !there.sides.contains(way.opposite()) || !here.sides.contains(way) {
            return None;
        }
        let lock = there.lock.filter(|&key| !self.keys.contains(key)).map(Toll::Lock);
        let toll = match there.ground {
            Ground::Floor | Ground::Soft | Ground::Exit => lock.unwrap_or(Toll::Free),
            Ground::Creature | Ground::Fleeting => Toll::Patience,
            Ground::Pushable => self.push(to, way),
            Ground::Yielding => Toll::Shove,
            Ground::Door => Toll::Door,
            Ground::Brittle => Toll::Blast,
            Ground::Solid => return None,
            Ground::Port => {
                let beyond = self.next(to, way);
                let landing = match self.nature(beyond).ground {
                    Ground::Floor => Toll::Free,
                    Ground::Creature | Ground::Fleeting => Toll::Patience,
                    Ground::Solid | Ground::Port => return None,
                    Ground::Brittle => Toll::Blast,
                    _ => Toll::Jam,
                };
                return Some((beyond, lock.unwrap_or(landing)));
            }
        };
        Some((to, toll))
    }

    fn push(&self, at: Cell, way: Direction) -> Toll {
        let has_room = |way| {
            let next = self.next(at, way);
            let passing = matches!(self.nature(next).ground, Ground::Fleeting | Ground::Creature);
            passing
                || [Element::EMPTY_SPACE, Element::SOKOBAN_FIELD_EMPTY].contains(&self.tile(next))
        };
        match self.nature(at).is(Interest::Falls) {
            true if has_room(Direction::Down) => Toll::Shove,
            true if !way.is_horizontal() => Toll::Jam,
            _ if has_room(way) => Toll::Shove,
            _ => Toll::Jam,
        }
    }

    /// Whether clearing `cell` lets something fall or roll.
    pub fn holds_something_up(&self, cell: Cell) -> bool {
        let is_heavy = |at| self.nature(at).is(Interest::Falls);
        self.nature(cell).ground == Ground::Soft && is_heavy(self.next(cell, Direction::Up))
    }
}
