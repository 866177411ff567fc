//! A still picture of the playfield, and a guess at what each step in it takes.

use enumset::EnumSet;

use super::classes::{ElementClass, ElementClasses, Feature};
use crate::model::element::Element;
use crate::model::element::Key;
use crate::model::grid::{Direction, Pos};
use crate::model::passage::Ground;
use crate::sim::Simulation;

/// A cell of a [`Snapshot`], numbered in reading order.
pub(super) type Cell = usize;

/// What stands in the way of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepCost {
    Free,
    /// Something that will go away.
    Wait,
    /// Something that gives way to a push.
    Push,
    Door,
    /// Something loose that cannot be pushed from here.
    BlockedPush,
    Lock(Key),
    Blast,
}

pub(super) struct Snapshot<'a> {
    classes: &'a ElementClasses,
    /// With a margin of steel, so that every cell of the field has four neighbours.
    tiles: Vec<Element>,
    stride: usize,
    /// The player's cell; a cell of the margin while there is no player.
    pub player: Cell,
    /// The keys that the player holds.
    pub keys: EnumSet<Key>,
    /// The features of all its elements together.
    pub features: EnumSet<Feature>,
    /// The lamps, empty Sokoban fields and penguins that keep the exit shut.
    pub conditions: u32,
    /// The loose Sokoban objects and the empty fields.
    pub sokoban: Vec<Cell>,
    /// The cells that the simulator works on in every frame.
    pub active: u32,
    /// A hash of the switches, the doors and the number of bonus items.
    pub signature: u64,
}

impl<'a> Snapshot<'a> {
    pub fn of(simulation: &Simulation, classes: &'a ElementClasses) -> Self {
        let stride = simulation.size().width as usize + 2;
        let mut tiles = vec![Element::STEELWALL; stride * (simulation.size().height as usize + 2)];
        for (row, padded) in simulation.rows().zip(tiles.chunks_mut(stride).skip(1)) {
            padded[1..=row.len()].copy_from_slice(row);
        }
        let mut snapshot = Self {
            classes,
            tiles,
            stride,
            player: 0,
            keys: EnumSet::all()
                .iter()
                .filter(|key: &Key| simulation.has_key(key.element()))
                .collect(),
            features: EnumSet::empty(),
            conditions: 0,
            sokoban: Vec::new(),
            active: 0,
            signature: 0,
        };
        snapshot.player = simulation.player().map_or(0, |pos| snapshot.cell(pos));
        snapshot.scan();
        snapshot
    }

    fn scan(&mut self) {
        for cell in (0..self.tiles.len()).rev() {
            let tile = self.tiles[cell];
            let class = self.classes.get(tile);
            if class.features.is_empty() && class.ground != Ground::Door {
                continue;
            }
            if class.ground == Ground::Pushable && class.is(Feature::Falls) {
                self.let_fall(cell);
            }
            self.features |= class.features;
            self.conditions += u32::from(class.is(Feature::ExitCondition));
            if class.is(Feature::Sokoban) && tile != Element::SOKOBAN_FIELD_FULL {
                self.sokoban.push(cell);
            }
            self.active += u32::from(class.is(Feature::Active));
            let mark = match class {
                _ if class.is(Feature::Active) => continue,
                _ if class.is(Feature::Bonus) => 1,
                _ if class.is(Feature::Switch) || class.ground == Ground::Door => {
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
    pub fn class(&self, cell: Cell) -> &'a ElementClass {
        self.classes.get(self.tiles[cell])
    }

    /// Where a step `way` from `from` ends, and what it takes.
    #[inline]
    pub fn step(&self, from: Cell, way: Direction) -> Option<(Cell, StepCost)> {
        let to = self.next(from, way);
        let (here, there) = (self.class(from), self.class(to));
        if !there.sides.contains(way.opposite()) || !here.sides.contains(way) {
            return None;
        }
        let lock = there.lock.filter(|&key| !self.keys.contains(key)).map(StepCost::Lock);
        let cost = match there.ground {
            Ground::Floor | Ground::Soft | Ground::Exit => lock.unwrap_or(StepCost::Free),
            Ground::Creature | Ground::Fleeting => StepCost::Wait,
            Ground::Pushable => self.push(to, way),
            Ground::Yielding => StepCost::Push,
            Ground::Door => StepCost::Door,
            Ground::Brittle => StepCost::Blast,
            Ground::Solid => return None,
            Ground::Port => {
                let beyond = self.next(to, way);
                let landing = match self.class(beyond).ground {
                    Ground::Floor => StepCost::Free,
                    Ground::Creature | Ground::Fleeting => StepCost::Wait,
                    Ground::Solid | Ground::Port => return None,
                    Ground::Brittle => StepCost::Blast,
                    _ => StepCost::BlockedPush,
                };
                return Some((beyond, lock.unwrap_or(landing)));
            }
        };
        Some((to, cost))
    }

    fn push(&self, at: Cell, way: Direction) -> StepCost {
        let has_room = |way| {
            let next = self.next(at, way);
            let passing = matches!(self.class(next).ground, Ground::Fleeting | Ground::Creature);
            passing
                || [Element::EMPTY_SPACE, Element::SOKOBAN_FIELD_EMPTY].contains(&self.tile(next))
        };
        match self.class(at).is(Feature::Falls) {
            true if has_room(Direction::Down) => StepCost::Push,
            true if !way.is_horizontal() => StepCost::BlockedPush,
            _ if has_room(way) => StepCost::Push,
            _ => StepCost::BlockedPush,
        }
    }

    /// Whether clearing `cell` lets something fall or roll.
    pub fn holds_something_up(&self, cell: Cell) -> bool {
        let is_heavy = |at| self.class(at).is(Feature::Falls);
        self.class(cell).ground == Ground::Soft && is_heavy(self.next(cell, Direction::Up))
    }
}
