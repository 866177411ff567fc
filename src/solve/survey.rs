//! A flood from the player: what lies within reach, what is in the way of the rest, and how far
//! that puts the game from being won.

use enumset::EnumSet;

use super::Aim;
use super::chart::{Cell, Chart, Toll};
use super::nature::Interest;
use crate::model::element::Key;
use crate::model::grid::Direction;
use crate::model::passage::Ground;

/// How much is in the way, summed along a path. It is 0 for a plain walk.
pub(super) type Trouble = u8;

const MOST_TROUBLE: Trouble = 40;
const UNREACHED: Trouble = Trouble::MAX;

/// The parts of [`Survey::estimate`].
const PER_GEM: u32 = 8;
const PER_HIDDEN_GEM: u32 = 20;
const PER_MISSING_GEM: u32 = 48;
const PER_CHORE: u32 = 16;
const PER_TROUBLE_TO_EXIT: u32 = 32;
const LONGEST_LAST_WALK: u32 = 64;

#[derive(Clone, Copy)]
struct Mark {
    trouble: Trouble,
    steps: u16,
    from: u16,
}

pub(super) struct Survey {
    marks: Vec<Mark>,
    /// The cells reached, by trouble and then roughly by distance.
    pub order: Vec<Cell>,
    /// The exit with the least in its way.
    pub exit: Option<Cell>,
    /// The gems that a plain walk reaches.
    pub gems_at_hand: u32,
    /// What remains to be done; lower is better.
    pub estimate: u32,
}

impl Survey {
    pub fn of(chart: &Chart, aim: Aim, gems_needed: u32) -> Self {
        let unmarked = Mark { trouble: UNREACHED, steps: 0, from: 0 };
        let mut survey = Self {
            marks: vec![unmarked; chart.len()],
            order: Vec::new(),
            exit: None,
            gems_at_hand: 0,
            estimate: 0,
        };
        let chores = aim.chores(chart);
        let supply = survey.flood(chart, aim, gems_needed);

        let mut wanted = gems_needed;
        for (price, &gems) in (0..).zip(&supply) {
            survey.estimate += price * gems.min(wanted);
            wanted -= gems.min(wanted);
        }
        let trouble = survey.exit.map_or(MOST_TROUBLE + 1, |exit| survey.trouble(exit));
        let last_walk = survey.exit.filter(|_| gems_needed + chores == 0);
        let last_walk = last_walk.map_or(u32::MAX, |exit| survey.steps(exit) / 8);
        survey.estimate += wanted * PER_MISSING_GEM
            + chores * PER_CHORE
            + u32::from(trouble) * PER_TROUBLE_TO_EXIT
            + last_walk.min(LONGEST_LAST_WALK);
        survey
    }

    /// Marks cells in order of trouble until enough is found. Returns the gems by their price.
    fn flood(&mut self, chart: &Chart, aim: Aim, gems_needed: u32) -> Vec<u32> {
        let mut supply = vec![0; PER_MISSING_GEM as usize];
        if chart.nature(chart.player).ground == Ground::Solid {
            return supply;
        }
        let goal = aim.cell.map(|pos| chart.cell(pos));
        let blast = if chart.interests.contains(Interest::Explosive) { 5 } else { 9 };
        let mut layers = vec![Vec::new(); usize::from(MOST_TROUBLE) + 1];
        let mut gates: Vec<(Key, Cell, Cell)> = Vec::new();
        let (mut keys_found, mut gems_found) = (EnumSet::empty(), 0);
        self.marks[chart.player] = Mark { trouble: 0, steps: 0, from: chart.player as u16 };
        layers[0].push(chart.player);

        for trouble in 0..=MOST_TROUBLE {
            let mut next = 0;
            while let Some(&cell) = layers[usize::from(trouble)].get(next) {
                next += 1;
                if self.trouble(cell) != trouble {
                    continue;
                }
                self.order.push(cell);
                let nature = chart.nature(cell);
                if nature.gems | nature.hidden_gems != 0 {
                    let trouble = u32::from(trouble.min(12));
                    gems_found += u32::from(nature.gems);
                    supply[(PER_GEM + 2 * trouble) as usize] += u32::from(nature.gems);
                    supply[(PER_HIDDEN_GEM + trouble) as usize] += u32::from(nature.hidden_gems);
                }
                if let Some(key) = nature.key.filter(|&key| !keys_found.contains(key)) {
                    keys_found |= key;
                    for &(_, from, to) in gates.iter().filter(|gate| gate.0 == key) {
                        self.reach(&mut layers, from, to, trouble + 1);
                    }
                }
                if goal.map_or(nature.ground == Ground::Exit, |goal| goal == cell) {
                    self.exit.get_or_insert(cell);
                }
                if nature.ground == Ground::Exit {
                    continue;
                }
                for way in Direction::ALL {
                    let Some((to, toll)) = chart.step(cell, way) else { continue };
                    let added = match toll {
                        Toll::Free | Toll::Patience => 0,
                        Toll::Shove => 1,
                        Toll::Door => 2,
                        Toll::Jam => 3,
                        Toll::Blast => blast,
                        Toll::Lock(key) if keys_found.contains(key) => 1,
                        Toll::Lock(key) => {
                            gates.push((key, cell, to));
                            10
                        }
                    };
                    self.reach(&mut layers, cell, to, trouble + added);
                }
            }
            if trouble == 0 {
                self.gems_at_hand = gems_found;
            }
            if trouble > 0 && self.exit.is_some() && gems_found >= gems_needed {
                break;
            }
        }
        supply
    }

    #[inline]
    fn reach(&mut self, layers: &mut [Vec<Cell>], from: Cell, to: Cell, trouble: Trouble) {
        let trouble = trouble.min(MOST_TROUBLE);
        if trouble < self.marks[to].trouble {
            self.marks[to] = Mark { trouble, steps: self.marks[from].steps + 1, from: from as u16 };
            layers[usize::from(trouble)].push(to);
        }
    }

    pub fn trouble(&self, cell: Cell) -> Trouble {
        self.marks[cell].trouble
    }

    pub fn steps(&self, cell: Cell) -> u32 {
        self.marks[cell].steps.into()
    }

    /// The first cell that holds the player up on the way to `cell`.
    pub fn first_obstacle(&self, mut cell: Cell) -> Option<Cell> {
        let mut obstacle = None;
        while (1..UNREACHED).contains(&self.trouble(cell)) {
            obstacle = Some(cell);
            cell = self.marks[cell].from.into();
        }
        obstacle
    }
}
