//! Every step that a way up could take, found row by row from the bottom.

use std::collections::{BTreeMap, BTreeSet};

use enumset::EnumSet;

use super::carried::{Carried, Demand};
use super::{Shape, Slot, Variant};
use crate::contracts::{Crossing, Doors, Ends, Kit, Seam};
use crate::diag::Diagnostic;
use crate::model::element::Key;
use crate::model::gait::Gait;
use crate::model::grid::Direction;
use crate::source::chunk::{Appears, Port, Role};

/// The keys held and the required chunks placed so far, a bit each.
pub(super) type Marks = u16;

/// Each mark can double the number of states.
const MOST_MARKS: usize = 12;
const MOST_STATES: usize = 200_000;

/// The same for a way that counts its gems or its time, which is only worth so much of a machine.
const MOST_COUNTING_STATES: usize = 2000;

/// A time limit is counted in this many parts.
const TIME_PARTS: u32 = 64;

/// What all ways of a floor keep to, besides the contracts of their rooms.
#[derive(Clone, Copy)]
pub(super) struct WayRules<'a> {
    pub doors: &'a Doors,
    /// How the player moves at the start.
    pub gait: Gait,
    /// What each way has to achieve.
    pub counted: Demand,
}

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
    baggage: Baggage,
    /// The door by which the next crossing has to visit a side chunk.
    via: Option<Port>,
}

/// What a way brings into a slot besides its marks, as far as some room of the floor cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Baggage {
    /// Its keys are in the marks.
    carried: Carried,
    /// The number of the set of rooms that must not come next.
    bans: usize,
}

impl WayState {
    pub fn slot(self) -> Slot {
        Slot { row: self.row, column: self.column }
    }

    pub fn follows_side_chunk(self) -> bool {
        self.barred.is_some()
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
    /// The crossing of that chunk, if it is entered.
    pub ends: Option<Ends>,
    pub marks: Marks,
    /// None at the exit.
    pub next: Option<WayState>,
}

/// The chunks that lead from one port to another and leave the same marks.
#[derive(Clone, Copy)]
struct Fit {
    pool: usize,
    marks: Marks,
    baggage: Baggage,
}

/// What a chunk is wanted for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    ends: Ends,
    marks: Marks,
    baggage: Baggage,
    /// The sides on which a chunk off the way lies.
    exposed: EnumSet<Direction>,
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
    rules: WayRules<'a>,
    /// Whether some crossing uses up white keys, and whether dynamite.
    counts: (bool, bool),
    /// The seams that some crossing refuses.
    awkward: EnumSet<Seam>,
    /// Sets of rooms. The first is empty.
    bans: Vec<BTreeSet<usize>>,
    fits: BTreeMap<Wanted, Vec<Fit>>,
}

pub(super) const FILLER: usize = 0;

impl<'a> Explorer<'a> {
    pub fn new(
        shape: Shape,
        variants: &'a [Variant],
        rules: WayRules<'a>,
        chooser: Chooser,
    ) -> Result<Self, Diagnostic> {
        let is_required = |variant: &&Variant| variant.chunk.rules.appears == Appears::ExactlyOnce;
        let required: BTreeSet<_> = variants.iter().filter(is_required).map(|v| v.family).collect();
        let fills = |variant: &Variant| {
            matches!(variant.chunk.role, Role::Path | Role::Side)
                && !is_required(&variant)
                && variant.chunk.rules.needs.is_empty()
                && variant.contract.condition.is_none()
                && may_lie_anywhere(variant)
        };
        let on_way = || variants.iter().filter(|variant| variant.chunk.role != Role::Side);
        let crossings = || on_way().flat_map(|variant| &variant.contract.crossings);
        let words = on_way().filter(|it| !it.contract.crossings.is_empty());
        let words = words.flat_map(|it| &it.chunk.rules.needs).map(String::as_str);
        let keys: BTreeSet<&str> =
            crossings().flat_map(|it| tokens(it.needs.keys)).chain(words).collect();
        let explorer = Self {
            shape,
            variants,
            chooser,
            pools: vec![(0..variants.len()).filter(|&index| fills(&variants[index])).collect()],
            required: required.into_iter().collect(),
            keys: keys.into_iter().collect(),
            rules,
            counts: (
                crossings().any(|crossing| crossing.needs.white_keys > 0),
                crossings().any(|crossing| crossing.needs.supply > 0),
            ),
            awkward: crossings().flat_map(|crossing| !crossing.accepts).collect(),
            bans: vec![BTreeSet::new()],
            fits: BTreeMap::new(),
        };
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
        let carried = Carried { gait: self.rules.gait, ..Carried::default() };
        let first = |slot| self.arrival(slot, Port::Start, 0, Baggage { carried, bans: 0 });
        let mut pending: BTreeSet<WayState> = starts.filter_map(first).collect();
        let is_counting = self.rules.counted != Demand::default();
        let most = if is_counting { MOST_COUNTING_STATES } else { MOST_STATES };
        let mut states = BTreeMap::new();
        while let Some(state) = pending.pop_first() {
            let transitions = self.transitions(state);
            pending.extend(transitions.iter().filter_map(|step| step.next));
            states.insert(state, transitions);
            if states.len() > most {
                return Err(too_complex(format!("more than {most} ways to enter a slot")));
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
                exits.extend(self.rules.doors.on(side).map(|port| (side, port)));
            }
        }
        // A row without filler has to lie on the way from end to end.
        if self.serves(FILLER, slot.row) || !(onwards(Direction::Left) || onwards(Direction::Right))
        {
            match self.shape.neighbour(slot, Direction::Up) {
                Some(_) => exits
                    .extend(self.rules.doors.on(Direction::Up).map(|port| (Direction::Up, port))),
                None => exits.push((Direction::Up, Port::Exit)),
            }
        }
        exits
    }

    /// The state of a way that comes into `slot` at `entry`, if it may.
    fn arrival(
        &self,
        Slot { row, column }: Slot,
        entry: Port,
        marks: Marks,
        baggage: Baggage,
    ) -> Option<WayState> {
        let to_the_right = self.shape.columns - 1 - column;
        let progress = match entry {
            Port::Door(Direction::Left, _) => column,
            Port::Door(Direction::Right, _) => to_the_right,
            _ if self.serves(FILLER, row) || column == 0 || to_the_right == 0 => 0,
            _ => return None,
        };
        Some(WayState { row, progress, barred: None, column, entry, marks, baggage, via: None })
    }

    fn transitions(&mut self, state: WayState) -> Vec<Transition> {
        let WayState { entry, via, marks, baggage, .. } = state;
        let slot = state.slot();
        let mut transitions = self.side_chunks(state);
        for (heading, exit) in self.exits(state) {
            let ends = Ends { from: entry, via, to: exit, gait: baggage.carried.gait };
            let is_exposed = |&side: &Direction| {
                self.shape.neighbour(slot, side).is_some()
                    && ![entry.side(), exit.side()].contains(&Some(side))
            };
            let exposed = Direction::ALL.into_iter().filter(is_exposed).collect();
            for Fit { pool, marks, baggage } in
                self.fitting(Wanted { ends, marks, baggage, exposed })
            {
                let next = match (exit, self.shape.neighbour(slot, heading)) {
                    (Port::Door(side, offset), Some(next)) => {
                        let entry = Port::Door(side.opposite(), offset);
                        let Some(next) = self.arrival(next, entry, marks, baggage) else {
                            continue;
                        };
                        Some(next)
                    }
                    _ => None,
                };
                if self.serves(pool, slot.row) {
                    let (heading, ends) = (Some(heading), Some(ends));
                    transitions.push(Transition { slot, heading, pool, ends, marks, next });
                }
            }
        }
        transitions
    }

    /// A side chunk that is required, or that has to be visited for the exit's sake, goes beside the
    /// slot at which the way comes into a row.
    fn side_chunks(&mut self, state: WayState) -> Vec<Transition> {
        let mut transitions = Vec::new();
        if !state.opens_row() || state.barred.is_some() || !self.serves(FILLER, state.row) {
            return transitions;
        }
        let unplaced = (0..self.required.len()).filter(|bit| state.marks >> bit & 1 == 0);
        for bit in unplaced.map(Some).chain([None]) {
            let family = bit.map(|bit| self.required[bit]);
            let marks = state.marks | bit.map_or(0, |bit| 1 << bit);
            let is_it = |it: &Variant| {
                let is_optional = it.chunk.rules.appears != Appears::ExactlyOnce;
                it.chunk.role == Role::Side
                    && may_lie_anywhere(it)
                    && family.map_or(is_optional, |family| it.family == family)
            };
            for side in [Direction::Left, Direction::Right] {
                let Some(slot) = self.shape.neighbour(state.slot(), side) else { continue };
                let vias = self.rules.doors.on(side).zip(self.rules.doors.on(side.opposite()));
                for (via, door) in
                    [(None, None)].into_iter().chain(vias.map(|(a, b)| (Some(a), Some(b))))
                {
                    let gait = state.baggage.carried.gait;
                    let visit = |it: &'a Variant| door.and_then(|door| it.visit(door, gait));
                    let suits = |it: &'a Variant| match door {
                        Some(_) => visit(it).is_some() && it.chunk.rules.needs.is_empty(),
                        None => family.is_some() && it.contract.condition.is_none(),
                    };
                    let all = self.variants.iter().enumerate();
                    let (members, times): (Vec<usize>, Vec<_>) = all
                        .filter(|&(_, it)| is_it(it) && suits(it))
                        .map(|(index, it)| (index, visit(it).map_or(0, longest_time)))
                        .unzip();
                    if members.is_empty() {
                        continue;
                    }
                    let (pool, mut baggage) = (self.pool(members), state.baggage);
                    baggage.carried.time =
                        self.rounded(baggage.carried.time + times.into_iter().max().unwrap_or(0));
                    if self.serves(pool, slot.row) {
                        let ends = door.map(|door| Ends { from: door, via: None, to: door, gait });
                        let next =
                            Some(WayState { barred: Some(side), marks, baggage, via, ..state });
                        transitions.push(Transition {
                            slot,
                            heading: None,
                            pool,
                            ends,
                            marks,
                            next,
                        });
                    }
                }
            }
        }
        transitions
    }

    fn fitting(&mut self, wanted: Wanted) -> Vec<Fit> {
        if let Some(known) = self.fits.get(&wanted) {
            return known.clone();
        }
        let mut alike: BTreeMap<(Marks, Baggage), Vec<usize>> = BTreeMap::new();
        for (index, variant) in self.variants.iter().enumerate() {
            if let Some((marks, carried)) = self.crosses(variant, wanted) {
                let banned = wanted.ends.to.side().and_then(|side| variant.keeps_from.get(&side));
                let bans = banned.map_or(0, |banned| number_in(&mut self.bans, banned.clone()));
                alike.entry((marks, Baggage { carried, bans })).or_default().push(index);
            }
        }
        let fit = |((marks, baggage), members)| Fit { pool: self.pool(members), marks, baggage };
        let fits: Vec<Fit> = alike.into_iter().map(fit).collect();
        self.fits.insert(wanted, fits.clone());
        fits
    }

    /// The marks and the player after the way has crossed `variant`, if it can.
    fn crosses(&self, variant: &Variant, wanted: Wanted) -> Option<(Marks, Carried)> {
        let Wanted { ends, marks, baggage, exposed } = wanted;
        let (role, rules) = (variant.chunk.role, &variant.chunk.rules);
        let suits = match (ends.from, ends.to) {
            (Port::Start, Port::Exit) => self.shape.columns == 1,
            (Port::Start, _) => role == Role::Start,
            (_, Port::Exit) => role == Role::Exit && variant.players() == 0,
            _ => role == Role::Path,
        };
        let is_welcome = variant.rival.is_none()
            && variant.guarded.is_disjoint(exposed)
            && !self.bans[baggage.bans].contains(&variant.room);
        let crossing = variant.contract.crossing(ends).filter(|_| suits && is_welcome)?;
        let own = self.required.iter().position(|&family| family == variant.family);
        let own = own.map_or(0, |bit| 1 << bit);
        let bit =
            |key| self.keys.binary_search(&key).map_or(0, |at| 1 << (self.required.len() + at));
        let mut needs = tokens(crossing.needs.keys).chain(rules.needs.iter().map(String::as_str));
        (marks & own == 0 && needs.all(|key| marks & bit(key) != 0)).then_some(())?;
        let left = crossing.direct.effect.kit;
        let keys = if left.white_keys > 0 { left.keys | Key::White } else { left.keys };
        let gives = tokens(keys).chain(rules.gives.iter().map(String::as_str));
        Some((
            gives.fold(marks | own, |all, key| all | bit(key)),
            self.carried(baggage.carried, crossing)?,
        ))
    }

    /// The player after `crossing`, without what no room of the floor cares about.
    fn carried(&self, before: Carried, crossing: &Crossing) -> Option<Carried> {
        let counted = self.rules.counted;
        let kit = Kit { keys: crossing.needs.keys, ..before.kit };
        let after = Carried { kit, ..before }.after(crossing, counted)?;
        let time = self.rounded(after.time);
        counted.time.is_none_or(|limit| time <= limit).then_some(())?;
        if crossing.ends.to == Port::Exit {
            return (after.gems == counted.gems).then(Carried::default);
        }
        let kit = Kit {
            keys: EnumSet::empty(),
            white_keys: if self.counts.0 { after.kit.white_keys } else { 0 },
            supply: if self.counts.1 { after.kit.supply } else { 0 },
        };
        let seam = if self.awkward.contains(after.seam) { after.seam } else { Seam::Stand };
        Some(Carried { kit, seam, time, ..after })
    }

    fn rounded(&self, time: u32) -> u32 {
        self.rules
            .counted
            .time
            .map_or(0, |limit| time.next_multiple_of((limit / TIME_PARTS).max(1)))
    }

    fn pool(&mut self, members: Vec<usize>) -> usize {
        number_in(&mut self.pools, members)
    }
}

/// The index of `item` in `all`, to which it is added if need be.
fn number_in<T: PartialEq>(all: &mut Vec<T>, item: T) -> usize {
    all.iter().position(|known| *known == item).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}

/// Whether `variant` can be given any neighbours.
fn may_lie_anywhere(variant: &Variant) -> bool {
    variant.guarded.is_empty() && variant.rival.is_none()
}

fn longest_time(crossing: &Crossing) -> u32 {
    crossing.solution(true).effect.time.max(crossing.direct.effect.time)
}

fn tokens<'a>(keys: EnumSet<Key>) -> impl Iterator<Item = &'a str> {
    keys.iter().map(|key| -> &str { key.element().token() })
}

fn too_complex(what: String) -> Diagnostic {
    Diagnostic::error(format!("this tower has {what}"))
        .hint("use fewer keys and `exactly once` chunks on one floor, or fewer places for openings")
}
