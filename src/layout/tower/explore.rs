//! Every step that a way up could take, found row by row from the bottom.

use std::collections::{BTreeMap, BTreeSet};

use super::doors::doors;
use super::{Shape, Slot, Variant};
use crate::diag::Diagnostic;
use crate::model::grid::Direction;
use crate::source::chunk::{Appears, Port, Role};

/// The keys held and the required chunks placed so far, a bit each.
pub(super) type Marks = u16;

/// Each mark can double the number of states.
const MOST_MARKS: usize = 12;
const MOST_STATES: usize = 200_000;

/// Who draws from a plan. The compiler can try again; the game has to succeed at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    Compiler,
    Game,
}

/// The way, about to enter a slot. States sort so that every transition leads to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WayState {
    row: usize,
    /// The slots that the way has passed in this row, at most.
    progress: usize,
    /// The side on which a required side chunk has just been put, and which is closed to the way.
    barred: Option<Direction>,
    column: usize,
    pub entry: Port,
    pub marks: Marks,
}

impl WayState {
    pub fn slot(self) -> Slot {
        Slot { row: self.row, column: self.column }
    }

    /// Whether the way has just come into its row.
    pub fn opens_row(self) -> bool {
        self.progress == 0
    }
}

/// Putting a chunk of a pool into a slot.
#[derive(Clone, Debug)]
pub(super) struct Transition {
    pub slot: Slot,
    /// The side by which the way leaves; [`Direction::Up`] for the exit, and none off the way.
    pub heading: Option<Direction>,
    pub pool: usize,
    /// The gems within reach of the way, whichever chunk it is.
    pub gems: u32,
    pub marks: Marks,
    /// None at the exit.
    pub next: Option<WayState>,
}

/// The chunks that lead from one port to another and leave the same marks.
#[derive(Clone, Copy)]
struct Fit {
    pool: usize,
    marks: Marks,
    gems: u32,
}

pub(super) struct Explorer<'a> {
    pub shape: Shape,
    pub variants: &'a [Variant],
    chooser: Chooser,
    /// Sets of indices into the variants. The first is for the slots off the way.
    pub pools: Vec<Vec<usize>>,
    /// The families that must appear. They have the lowest bits of the marks.
    pub required: Vec<usize>,
    /// The keys that some crossing needs. They have the bits after those.
    keys: Vec<&'a str>,
    side_doors: Vec<i32>,
    top_doors: Vec<i32>,
    fits: BTreeMap<(Port, Port, Marks), Vec<Fit>>,
}

pub(super) const FILLER: usize = 0;

impl<'a> Explorer<'a> {
    pub fn new(
        shape: Shape,
        variants: &'a [Variant],
        chooser: Chooser,
    ) -> Result<Self, Diagnostic> {
        let is_required = |variant: &&Variant| variant.chunk.rules.appears == Appears::ExactlyOnce;
        let required: BTreeSet<_> = variants.iter().filter(is_required).map(|v| v.family).collect();
        let fills = |variant: &Variant| {
            matches!(variant.chunk.role, Role::Path | Role::Side)
                && !is_required(&variant)
                && variant.chunk.rules.needs.is_empty()
        };
        let mut explorer = Self {
            shape,
            variants,
            chooser,
            pools: vec![(0..variants.len()).filter(|&index| fills(&variants[index])).collect()],
            required: required.into_iter().collect(),
            keys: Vec::new(),
            side_doors: doors(shape, variants, Direction::Right),
            top_doors: doors(shape, variants, Direction::Up),
            fits: BTreeMap::new(),
        };
        let sides = Direction::ALL.into_iter().flat_map(|side| explorer.ports(side));
        let ports: Vec<Port> = sides.chain([Port::Start, Port::Exit]).collect();
        let pairs = ports.iter().flat_map(|&from| ports.iter().map(move |&to| (from, to)));
        let on_way = variants.iter().filter(|variant| variant.chunk.role != Role::Side);
        let walks = on_way.flat_map(|v| pairs.clone().filter_map(|(from, to)| v.walk(from, to)));
        let keys: BTreeSet<&str> = walks.flat_map(|walk| walk.needs()).collect();
        explorer.keys = keys.into_iter().collect();
        let marks = explorer.keys.len() + explorer.required.len();
        if marks > MOST_MARKS {
            return Err(too_complex(format!(
                "{marks} keys and required chunks, and the limit is {MOST_MARKS}"
            )));
        }
        Ok(explorer)
    }

    /// The marks of a way that has placed every required chunk.
    pub fn all_required(&self) -> Marks {
        (1 << self.required.len()) - 1
    }

    /// The transitions of every state that a way can reach, whether or not they lead to an exit.
    pub fn explore(&mut self) -> Result<BTreeMap<WayState, Vec<Transition>>, Diagnostic> {
        let starts = (0..self.shape.columns).map(|column| Slot { row: 0, column });
        let mut pending: BTreeSet<WayState> =
            starts.filter_map(|slot| self.arrival(slot, Port::Start, 0)).collect();
        let mut states = BTreeMap::new();
        while let Some(state) = pending.pop_first() {
            let transitions = self.transitions(state);
            pending.extend(transitions.iter().filter_map(|step| step.next));
            states.insert(state, transitions);
            if states.len() > MOST_STATES {
                return Err(too_complex(format!("more than {MOST_STATES} ways to enter a slot")));
            }
        }
        Ok(states)
    }

    /// Whether a draw from `pool` in `row` can succeed; for the game, whether it must.
    pub fn serves(&self, pool: usize, row: usize) -> bool {
        let members = self.pools[pool].iter().map(|&index| &self.variants[index]);
        let mut families = BTreeSet::new();
        for variant in members.filter(|variant| variant.fits_row(row)) {
            let can_run_out = variant.chunk.rules.appears == Appears::AtMostOnce
                && matches!(variant.chunk.role, Role::Path | Role::Side);
            if !can_run_out || self.chooser == Chooser::Compiler {
                return true;
            }
            families.insert(variant.family);
        }
        // The start and the exit use up no path or side chunk.
        !families.is_empty() && families.len() + 2 >= self.shape.slot_count()
    }

    /// The ports by which the way may leave `slot`, having come in at `entry`.
    pub fn exits(&self, state: WayState) -> Vec<(Direction, Port)> {
        let slot = state.slot();
        let came_from = |side| matches!(state.entry, Port::Door(entry, _) if entry == side);
        let onwards = |side| self.shape.neighbour(slot, side).is_some() && !came_from(side);
        let mut exits = Vec::new();
        for side in [Direction::Left, Direction::Right] {
            if onwards(side) && state.barred != Some(side) {
                exits.extend(self.ports(side).map(|port| (side, port)));
            }
        }
        // A row without filler has to lie on the way from end to end.
        if self.serves(FILLER, slot.row) || !(onwards(Direction::Left) || onwards(Direction::Right))
        {
            match self.shape.neighbour(slot, Direction::Up) {
                Some(_) => {
                    exits.extend(self.ports(Direction::Up).map(|port| (Direction::Up, port)))
                }
                None => exits.push((Direction::Up, Port::Exit)),
            }
        }
        exits
    }

    fn ports(&self, side: Direction) -> impl Iterator<Item = Port> {
        let doors = if side.is_horizontal() { &self.side_doors } else { &self.top_doors };
        doors.iter().map(move |&offset| Port::Door(side, offset))
    }

    /// The state of a way that comes into `slot` at `entry`, if it may.
    fn arrival(&self, Slot { row, column }: Slot, entry: Port, marks: Marks) -> Option<WayState> {
        let to_the_right = self.shape.columns - 1 - column;
        let progress = match entry {
            Port::Door(Direction::Left, _) => column,
            Port::Door(Direction::Right, _) => to_the_right,
            _ if self.serves(FILLER, row) || column == 0 || to_the_right == 0 => 0,
            _ => return None,
        };
        Some(WayState { row, progress, barred: None, column, entry, marks })
    }

    fn transitions(&mut self, state: WayState) -> Vec<Transition> {
        let slot = state.slot();
        let mut transitions = self.side_chunks(state);
        for (heading, exit) in self.exits(state) {
            for Fit { pool, marks, gems } in self.fitting(state.entry, exit, state.marks) {
                let next = match (exit, self.shape.neighbour(slot, heading)) {
                    (Port::Door(side, offset), Some(next)) => {
                        let Some(next) =
                            self.arrival(next, Port::Door(side.opposite(), offset), marks)
                        else {
                            continue;
                        };
                        Some(next)
                    }
                    _ => None,
                };
                if self.serves(pool, slot.row) {
                    transitions.push(Transition {
                        slot,
                        heading: Some(heading),
                        pool,
                        gems,
                        marks,
                        next,
                    });
                }
            }
        }
        transitions
    }

    /// A required side chunk goes beside the slot at which the way comes into a row.
    fn side_chunks(&mut self, state: WayState) -> Vec<Transition> {
        let mut transitions = Vec::new();
        let is_free = state.opens_row() && state.barred.is_none() && self.serves(FILLER, state.row);
        for bit in (0..self.required.len()).filter(|bit| is_free && state.marks >> bit & 1 == 0) {
            let is_it = |v: &Variant| v.family == self.required[bit] && v.chunk.role == Role::Side;
            let pool =
                self.pool((0..self.variants.len()).filter(|&i| is_it(&self.variants[i])).collect());
            let marks = state.marks | 1 << bit;
            for side in [Direction::Left, Direction::Right] {
                if let Some(slot) = self.shape.neighbour(state.slot(), side)
                    && self.serves(pool, slot.row)
                {
                    let next = Some(WayState { barred: Some(side), marks, ..state });
                    transitions.push(Transition {
                        slot,
                        heading: None,
                        pool,
                        gems: 0,
                        marks,
                        next,
                    });
                }
            }
        }
        transitions
    }

    fn fitting(&mut self, entry: Port, exit: Port, marks: Marks) -> Vec<Fit> {
        if let Some(known) = self.fits.get(&(entry, exit, marks)) {
            return known.clone();
        }
        let mut by_marks: BTreeMap<Marks, (Vec<usize>, u32)> = BTreeMap::new();
        for (index, variant) in self.variants.iter().enumerate() {
            if let Some((after, gems)) = self.crosses(variant, entry, exit, marks) {
                let (members, least) = by_marks.entry(after).or_insert((Vec::new(), gems));
                members.push(index);
                *least = gems.min(*least);
            }
        }
        let fit = |(marks, (members, gems))| Fit { pool: self.pool(members), marks, gems };
        let fits: Vec<Fit> = by_marks.into_iter().map(fit).collect();
        self.fits.insert((entry, exit, marks), fits.clone());
        fits
    }

    /// The marks after the way has crossed `variant`, and the gems in reach, if it can cross.
    fn crosses(
        &self,
        variant: &Variant,
        entry: Port,
        exit: Port,
        marks: Marks,
    ) -> Option<(Marks, u32)> {
        let role = variant.chunk.role;
        let suits = match (entry, exit) {
            (Port::Start, Port::Exit) => self.shape.columns == 1,
            (Port::Start, _) => role == Role::Start,
            (_, Port::Exit) => role == Role::Exit && variant.players() == 0,
            _ => role == Role::Path,
        };
        let walk = variant.walk(entry, exit).filter(|_| suits)?;
        let own = self.required.iter().position(|&family| family == variant.family);
        let own = own.map_or(0, |bit| 1 << bit);
        let bit =
            |key| self.keys.binary_search(&key).map_or(0, |at| 1 << (self.required.len() + at));
        let allowed = marks & own == 0 && walk.needs().all(|key| marks & bit(key) != 0);
        allowed.then(|| {
            (walk.gives().fold(marks | own, |all, key| all | bit(key)), walk.crossing.gems)
        })
    }

    fn pool(&mut self, members: Vec<usize>) -> usize {
        self.pools.iter().position(|pool| *pool == members).unwrap_or_else(|| {
            self.pools.push(members);
            self.pools.len() - 1
        })
    }
}

fn too_complex(what: String) -> Diagnostic {
    Diagnostic::error(format!("this tower has {what}"))
        .hint("use fewer keys and `exactly once` chunks on one floor, or fewer places for openings")
}
