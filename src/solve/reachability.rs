//! A flood from the player: what lies within reach, what is in the way of the rest, and how far
//! that puts the game from being won.

use enumset::EnumSet;

use super::classes::Feature;
use super::snapshot::{Cell, Snapshot, StepCost};
use crate::model::element::Key;
use crate::model::grid::Direction;
use crate::model::passage::Ground;

/// How much is in the way, summed along a path. It is 0 for a plain walk.
pub(super) type Obstruction = u8;

const MOST_OBSTRUCTION: Obstruction = 40;
const UNREACHED: Obstruction = Obstruction::MAX;

/// The parts of [`Reachability::estimate`].
const PER_GEM: u32 = 8;
const PER_HIDDEN_GEM: u32 = 20;
const PER_MISSING_GEM: u32 = 48;
const PER_CONDITION: u32 = 16;
const PER_EXIT_OBSTRUCTION: u32 = 32;
const LONGEST_LAST_WALK: u32 = 64;

#[derive(Clone, Copy)]
struct Mark {
    obstruction: Obstruction,
    steps: u16,
    from: u16,
}

pub(super) struct Reachability {
    marks: Vec<Mark>,
    /// The cells reached, by obstruction and then roughly by distance.
    pub order: Vec<Cell>,
    /// The exit with the least in its way.
    pub exit: Option<Cell>,
    /// The gems that a plain walk reaches.
    pub gems_in_reach: u32,
    /// What remains to be done; lower is better.
    pub estimate: u32,
}

impl Reachability {
    pub fn of(snapshot: &Snapshot, gems_needed: u32) -> Self {
        let unmarked = Mark { obstruction: UNREACHED, steps: 0, from: 0 };
        let mut reach = Self {
            marks: vec![unmarked; snapshot.len()],
            order: Vec::new(),
            exit: None,
            gems_in_reach: 0,
            estimate: 0,
        };
        let conditions = snapshot.conditions;
        let supply = reach.flood(snapshot, gems_needed);

        let mut wanted = gems_needed;
        for (price, &gems) in (0..).zip(&supply) {
            reach.estimate += price * gems.min(wanted);
            wanted -= gems.min(wanted);
        }
        let obstruction = reach.exit.map_or(MOST_OBSTRUCTION + 1, |exit| reach.obstruction(exit));
        let last_walk = reach.exit.filter(|_| gems_needed + conditions == 0);
        let last_walk = last_walk.map_or(u32::MAX, |exit| reach.steps(exit) / 8);
        reach.estimate += wanted * PER_MISSING_GEM
            + conditions * PER_CONDITION
            + u32::from(obstruction) * PER_EXIT_OBSTRUCTION
            + last_walk.min(LONGEST_LAST_WALK);
        reach
    }

    /// Marks cells in order of obstruction until enough is found. Returns the gems by their price.
    fn flood(&mut self, snapshot: &Snapshot, gems_needed: u32) -> Vec<u32> {
        let mut supply = vec![0; PER_MISSING_GEM as usize];
        if snapshot.class(snapshot.player).ground == Ground::Solid {
            return supply;
        }
        let blast = if snapshot.features.contains(Feature::Explosive) { 5 } else { 9 };
        let mut layers = vec![Vec::new(); usize::from(MOST_OBSTRUCTION) + 1];
        let mut gates: Vec<(Key, Cell, Cell)> = Vec::new();
        let (mut keys_found, mut gems_found) = (EnumSet::empty(), 0);
        self.marks[snapshot.player] =
            Mark { obstruction: 0, steps: 0, from: snapshot.player as u16 };
        layers[0].push(snapshot.player);

        for obstruction in 0..=MOST_OBSTRUCTION {
            let mut next = 0;
            while let Some(&cell) = layers[usize::from(obstruction)].get(next) {
                next += 1;
                if self.obstruction(cell) != obstruction {
                    continue;
                }
                self.order.push(cell);
                let class = snapshot.class(cell);
                if class.gems | class.hidden_gems != 0 {
                    let obstruction = u32::from(obstruction.min(12));
                    gems_found += u32::from(class.gems);
                    supply[(PER_GEM + 2 * obstruction) as usize] += u32::from(class.gems);
                    supply[(PER_HIDDEN_GEM + obstruction) as usize] += u32::from(class.hidden_gems);
                }
                if let Some(key) = class.key.filter(|&key| !keys_found.contains(key)) {
                    keys_found |= key;
                    for &(_, from, to) in gates.iter().filter(|gate| gate.0 == key) {
                        self.relax(&mut layers, from, to, obstruction + 1);
                    }
                }
                if class.ground == Ground::Exit {
                    self.exit.get_or_insert(cell);
                }
                if class.ground == Ground::Exit {
                    continue;
                }
                for way in Direction::ALL {
                    let Some((to, cost)) = snapshot.step(cell, way) else { continue };
                    let added = match cost {
                        StepCost::Free | StepCost::Wait => 0,
                        StepCost::Push => 1,
                        StepCost::Door => 2,
                        StepCost::BlockedPush => 3,
                        StepCost::Blast => blast,
                        StepCost::Lock(key) if keys_found.contains(key) => 1,
                        StepCost::Lock(key) => {
                            gates.push((key, cell, to));
                            10
                        }
                    };
                    self.relax(&mut layers, cell, to, obstruction + added);
                }
            }
            if obstruction == 0 {
                self.gems_in_reach = gems_found;
            }
            if obstruction > 0 && self.exit.is_some() && gems_found >= gems_needed {
                break;
            }
        }
        supply
    }

    #[inline]
    fn relax(&mut self, layers: &mut [Vec<Cell>], from: Cell, to: Cell, obstruction: Obstruction) {
        let obstruction = obstruction.min(MOST_OBSTRUCTION);
        if obstruction < self.marks[to].obstruction {
            self.marks[to] =
                Mark { obstruction, steps: self.marks[from].steps + 1, from: from as u16 };
            layers[usize::from(obstruction)].push(to);
        }
    }

    pub fn obstruction(&self, cell: Cell) -> Obstruction {
        self.marks[cell].obstruction
    }

    pub fn steps(&self, cell: Cell) -> u32 {
        self.marks[cell].steps.into()
    }

    /// The cells from `cell`, which has been reached, back to the player's.
    pub fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let before = |&cell: &Cell| Some(self.marks[cell].from.into()).filter(|&it| it != cell);
        std::iter::successors(Some(cell), before)
    }

    /// The first cell that holds the player up on the way to `cell`.
    pub fn first_obstacle(&self, mut cell: Cell) -> Option<Cell> {
        let mut obstacle = None;
        while (1..UNREACHED).contains(&self.obstruction(cell)) {
            obstacle = Some(cell);
            cell = self.marks[cell].from.into();
        }
        obstacle
    }
}
