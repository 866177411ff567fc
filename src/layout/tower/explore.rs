//! Every step that a way up could take, found row by row from the bottom.

use std::collections::{BTreeMap, BTreeSet};

use enumset::EnumSet;

use super::carried::{Carried, Demand};
use super::keys::{OptionalKeys, given, needed};
use super::tracking::{Chooser, Tracking};
use super::{Shape, Slot, Variant};
use crate::contracts::{Crossing, Doors, Ends, Kit, Seam};
use crate::diag::Diagnostic;
use crate::model::gait::Gait;
use crate::model::grid::Direction;
use crate::model::number_in;
use crate::source::chunk::{Appears, Port, Role};

/// The required chunks placed so far and the tracked keys held, a bit each. A group of required
/// chunks sets its bits in order, whichever member comes first.
pub(super) type Marks = u32;

const MOST_MARKS: usize = Marks::BITS as usize - 1;

/// About 30 MB of them.
const MOST_TRANSITIONS: usize = 250_000;

/// The states of a way that counts its gems or its time, which is only worth so much of a machine.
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
    /// Whether a chunk may lie next to a copy of itself.
    pub identical_neighbours: bool,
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

    /// Its junction, and its stage.
    pub fn split(mut self) -> (Self, (Marks, Kit, u32)) {
        let (marks, Carried { kit, gems, .. }) = (&mut self.marks, &mut self.baggage.carried);
        let stage = (std::mem::take(marks), std::mem::take(kit), std::mem::take(gems));
        (self, stage)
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
    /// The side by which the way leaves; the tower's heading for the exit, and none off the way.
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
    /// Those of them that need no optional key.
    sure: usize,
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
    tracking: &'a Tracking,
    /// The tracked keys that some crossing needs. They have the bits after those.
    keys: Vec<&'a str>,
    /// The others that some crossing needs.
    pub optional_keys: OptionalKeys,
    /// The optional keys without which a step was lost.
    pub missed_keys: BTreeSet<usize>,
    pub rules: WayRules<'a>,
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
        tracking: &'a Tracking,
    ) -> Result<Self, Diagnostic> {
        let is_required = |variant: &&Variant| variant.chunk.rules.appears == Appears::ExactlyOnce;
        let fills = |variant: &Variant| {
            matches!(variant.chunk.role, Role::Path | Role::Side)
                && !is_required(&variant)
                && variant.chunk.rules.needs.is_empty()
                && variant.contract.condition.is_none()
                && may_lie_anywhere(variant)
        };
        let on_way = || variants.iter().filter(|variant| variant.chunk.role != Role::Side);
        let crossings = || on_way().flat_map(|variant| &variant.contract.crossings);
        let needs =
            |it: &'a Variant| it.contract.crossings.iter().flat_map(move |each| needed(it, each));
        let keys: BTreeSet<&str> = on_way().flat_map(needs).collect();
        let (keys, optional): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|&key| tracking.keys.contains(key));
        let explorer = Self {
            shape,
            variants,
            chooser,
            pools: vec![(0..variants.len()).filter(|&index| fills(&variants[index])).collect()],
            required: tracking.groups.concat(),
            tracking,
            keys,
            optional_keys: OptionalKeys(optional.into_iter().map(str::to_owned).collect()),
            missed_keys: BTreeSet::new(),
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
        let (mut states, mut count) = (BTreeMap::new(), 0);
        let mut followed = BTreeMap::new();
        while let Some(state) = pending.pop_first() {
            if let Some(beam) = self.tracking.beam {
                let alike = followed.entry(WayState { marks: state.marks.count_ones(), ..state });
                if *alike.and_modify(|it| *it += 1).or_insert(1) > beam {
                    continue;
                }
            }
            let transitions = self.transitions(state);
            pending.extend(transitions.iter().filter_map(|step| step.next));
            count += transitions.len();
            states.insert(state, transitions);
            if count > MOST_TRANSITIONS || (is_counting && states.len() > MOST_COUNTING_STATES) {
                return Err(too_complex(format!(
                    "more than {} ways to enter a slot",
                    states.len() - 1
                )));
            }
        }
        Ok(states)
    }

    /// Whether a draw from `pool` in `row` can succeed; for the game, whether it must.
    pub fn serves(&self, pool: usize, row: usize) -> bool {
        let members = self.pools[pool].iter().map(|&index| &self.variants[index]);
        let members = members.filter(|variant| variant.fits_row(row));
        if let Some((group, _)) = members.clone().next().and_then(|it| self.group_of(it.family)) {
            // Any member of the group may be the one that is left.
            return group.iter().all(|&family| members.clone().any(|it| it.family == family));
        }
        if members.clone().any(Variant::is_end) || self.chooser == Chooser::Compiler {
            return members.count() > 0;
        }
        let limits: BTreeMap<usize, Option<u32>> =
            members.map(|it| (it.family, it.limit())).collect();
        // The game draws a slot after the one behind it and one beside it, and may need a third chunk.
        let neighbours = usize::from(row > 0) + usize::from(self.shape.columns > 1);
        let barred = if self.rules.identical_neighbours { 0 } else { neighbours };
        let mut copies: Vec<usize> = limits
            .values()
            .map(|limit| limit.map_or(self.shape.slot_count(), |it| it as usize))
            .collect();
        copies.sort_unstable();
        // A chunk that appears once and has been barred is used up as well.
        copies.truncate(copies.len() - copies.iter().filter(|&&it| it > 1).count().min(barred));
        // The start and the exit use up no path or side chunk.
        !copies.is_empty() && copies.iter().sum::<usize>() + 2 >= self.shape.slot_count()
    }

    /// The required families that `family` is counted with, and the first of their bits.
    fn group_of(&self, family: usize) -> Option<(&'a [usize], usize)> {
        let group = self.tracking.groups.iter().find(|group| group.contains(&family))?;
        Some((group, self.required.iter().position(|&it| it == group[0])?))
    }

    /// The marks after a chunk of `family` has been placed, if it may be.
    fn placing(&self, family: usize, marks: Marks) -> Option<Marks> {
        let Some((group, first)) = self.group_of(family) else { return Some(marks) };
        let bit = (first..first + group.len()).find(|bit| marks >> bit & 1 == 0)?;
        (!self.tracking.is_ordered || marks.trailing_ones() as usize == bit)
            .then_some(marks | 1 << bit)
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
            let heading = self.shape.heading;
            match self.shape.neighbour(slot, heading) {
                Some(_) => exits.extend(self.rules.doors.on(heading).map(|port| (heading, port))),
                None => exits.push((heading, Port::Exit)),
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
            for Fit { pool, sure, marks, baggage } in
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
                if self.serves(sure, slot.row) {
                    let (heading, ends) = (Some(heading), Some(ends));
                    transitions.push(Transition { slot, heading, pool, ends, marks, next });
                } else if sure != pool && self.serves(pool, slot.row) {
                    let keys = |&index: &usize| {
                        self.optional_keys.used_by(&self.variants[index], Some(ends))
                    };
                    self.missed_keys.extend(self.pools[pool].iter().flat_map(|it| keys(it).needs));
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
        let due = |group: &'a Vec<usize>| Some((Some(group), self.placing(group[0], state.marks)?));
        let due: Vec<_> = self.tracking.groups.iter().filter_map(due).collect();
        for (group, marks) in due.into_iter().chain([(None, state.marks)]) {
            let is_it = |it: &Variant| {
                let is_optional = it.chunk.rules.appears != Appears::ExactlyOnce;
                it.chunk.role == Role::Side
                    && may_lie_anywhere(it)
                    && group.map_or(is_optional, |group| group.contains(&it.family))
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
                        None => group.is_some() && it.contract.condition.is_none(),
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
        let fit = |((marks, baggage), members): (_, Vec<usize>)| {
            let keys =
                |index: usize| self.optional_keys.used_by(&self.variants[index], Some(wanted.ends));
            let sure = members.iter().copied().filter(|&it| keys(it).needs.is_empty()).collect();
            Fit { pool: self.pool(members), sure: self.pool(sure), marks, baggage }
        };
        let fits: Vec<Fit> = alike.into_iter().map(fit).collect();
        self.fits.insert(wanted, fits.clone());
        fits
    }

    /// The marks and the player after the way has crossed `variant`, if it can.
    fn crosses(&self, variant: &Variant, wanted: Wanted) -> Option<(Marks, Carried)> {
        let Wanted { ends, marks, baggage, exposed } = wanted;
        let role = variant.chunk.role;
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
        let bit =
            |key| self.keys.binary_search(&key).map_or(0, |at| 1 << (self.required.len() + at));
        needed(variant, crossing).all(|key| marks & bit(key) == bit(key)).then_some(())?;
        let marks = given(variant, crossing)
            .fold(self.placing(variant.family, marks)?, |all, key| all | bit(key));
        Some((marks, self.carried(baggage.carried, crossing)?))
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

/// Whether `variant` can be given any neighbours.
fn may_lie_anywhere(variant: &Variant) -> bool {
    variant.guarded.is_empty() && variant.rival.is_none()
}

fn longest_time(crossing: &Crossing) -> u32 {
    crossing.solution(true).effect.time.max(crossing.direct.effect.time)
}

fn too_complex(what: String) -> Diagnostic {
    Diagnostic::error(format!("this tower has {what}"))
        .hint("use fewer keys and `exactly once` chunks on one floor, or fewer places for openings")
}
