//! Every step that a way up could take, found row by row from the bottom.

mod fitting;
mod onwards;
mod side_steps;

use std::collections::{BTreeMap, BTreeSet};

use enumset::EnumSet;

use super::branches::Branches;
use super::keys::{OptionalKeys, needed};
use super::leads::KeyDistances;
use super::tally::{BigRooms, Tally};
use super::tracking::{Chooser, Tracking};
use super::way_state::{Baggage, Marks, Transition, WayState};
use super::{Block, Extent, Shape, Slot, Variant};
use crate::contracts::{Doors, Ends, Seam};
use crate::diag::Diagnostic;
use crate::map::{Carried, Demand};
use crate::model::gait::Gait;
use crate::model::grid::Direction;
use crate::model::number_in;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Port, Role};

const MOST_MARKS: usize = Marks::BITS as usize - 1;

/// About 30 MB of them.
const MOST_TRANSITIONS: usize = 250_000;

/// The states of a way that counts its gems or its time, which is only worth so much of a machine.
const MOST_COUNTING_STATES: usize = 2000;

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
    /// Whether the player has to be able to get into each room off the way.
    pub reachable_side_rooms: bool,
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
    extent: Extent,
    ends: Ends,
    marks: Marks,
    baggage: Baggage,
    /// The sides on which a chunk off the way lies.
    exposed: EnumSet<Direction>,
    is_walled: bool,
}

pub(super) struct Explorer<'a> {
    pub shape: Shape,
    pub variants: &'a [Variant],
    chooser: Chooser,
    /// Sets of indices into the variants.
    pub pools: Vec<Vec<usize>>,
    /// As in [`Plan::fillers`](super::Plan::fillers).
    pub fillers: Vec<usize>,
    /// For each row, whether the pools of all columns serve it; and the same once it is walled up.
    pub has_filler: Vec<[bool; 2]>,
    /// Whether rows have to be walled up around chokepoints.
    has_walls: bool,
    key_distances: KeyDistances,
    big_rooms: BigRooms,
    branches: Option<Branches>,
    /// The families that must appear. They have the lowest bits of the marks.
    pub required: Vec<usize>,
    tracking: &'a Tracking,
    /// The tracked keys that some crossing needs. They have the bits after those.
    keys: Vec<&'a str>,
    /// The others that some crossing needs.
    pub optional_keys: OptionalKeys,
    /// The optional keys without which a step was lost.
    pub missed_keys: VecSet<usize>,
    pub rules: WayRules<'a>,
    /// Whether some crossing uses up white keys, and whether dynamite.
    counts: (bool, bool),
    /// The seams that some crossing refuses.
    awkward: EnumSet<Seam>,
    /// Sets of rooms. The first is empty.
    bans: Vec<VecSet<usize>>,
    fits: BTreeMap<Wanted, Vec<Fit>>,
}

impl<'a> Explorer<'a> {
    pub fn new(
        shape: Shape,
        variants: &'a [Variant],
        rules: WayRules<'a>,
        chooser: Chooser,
        tracking: &'a Tracking,
    ) -> Result<Self, Diagnostic> {
        let on_way = || variants.iter().filter(|variant| variant.chunk.role != Role::Side);
        let crossings = || on_way().flat_map(|variant| &variant.contract.crossings);
        let needs =
            |it: &'a Variant| it.contract.crossings.iter().flat_map(move |each| needed(it, each));
        let keys: VecSet<&str> = on_way().flat_map(needs).collect();
        let (keys, optional): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|&key| tracking.keys.contains(key));
        let branches = (rules.reachable_side_rooms && shape.columns > 1)
            .then(|| Branches::new(shape, variants, rules.doors, rules.gait));
        let mut explorer = Self {
            shape,
            variants,
            chooser,
            pools: Vec::new(),
            fillers: Vec::new(),
            has_filler: Vec::new(),
            has_walls: shape.columns > 1 && variants.iter().any(Variant::closes_row),
            key_distances: KeyDistances::of(variants)?,
            big_rooms: BigRooms::new(shape, variants, rules.identical_neighbours),
            branches,
            required: tracking.groups.concat(),
            tracking,
            keys,
            optional_keys: OptionalKeys(optional.into_iter().map(str::to_owned).collect()),
            missed_keys: VecSet::new(),
            rules,
            counts: (
                crossings().any(|crossing| crossing.needs.white_keys > 0),
                crossings().any(|crossing| crossing.needs.supply > 0),
            ),
            awkward: crossings().flat_map(|crossing| !crossing.accepts).collect(),
            bans: vec![VecSet::new()],
            fits: BTreeMap::new(),
        };
        let marks = explorer.keys.len() + explorer.required.len();
        if marks > MOST_MARKS {
            return Err(too_complex(format!(
                "{marks} keys and required chunks, and the limit is {MOST_MARKS}"
            )));
        }
        explorer.find_fillers();
        Ok(explorer)
    }

    fn find_fillers(&mut self) {
        let columns = self.shape.columns;
        for index in 0..columns * (1 + usize::from(self.has_walls)) {
            let (column, is_walled) = (index % columns, index >= columns);
            let block = Extent::ONE.at(Slot { row: 0, column });
            let fills = |variant: &Variant| {
                matches!(variant.chunk.role, Role::Path | Role::Side)
                    && variant.extent == Extent::ONE
                    && !variant.is_required()
                    && variant.chunk.rules.needs.is_empty()
                    && variant.contract.condition.is_none()
                    && self.may_lie_off_the_way(variant, is_walled)
                    && self.branches.is_none_or(|it| it.run_through(variant, block))
            };
            let pool = self
                .pool((0..self.variants.len()).filter(|&it| fills(&self.variants[it])).collect());
            self.fillers.push(pool);
        }
        let (open, walled) = self.fillers.split_at(columns);
        let is_served =
            |row| [open, walled].map(|pools| pools.iter().all(|&pool| self.serves(pool, row)));
        self.has_filler = (0..self.shape.rows).map(is_served).collect();
    }

    /// Whether `variant` can be given any neighbours, in a row that `is_walled` or not.
    fn may_lie_off_the_way(&self, variant: &Variant, is_walled: bool) -> bool {
        variant.guarded.is_empty()
            && variant.rival.is_none()
            && !self.key_distances.has_key(variant)
            && if is_walled { variant.is_closed } else { !variant.is_walled }
    }

    /// The marks of a way that has placed every required chunk.
    pub fn all_required(&self) -> Marks {
        (1 << self.required.len()) - 1
    }

    /// The transitions of every state that a way can reach, whether or not they lead to an exit.
    pub fn explore(&mut self) -> Result<BTreeMap<WayState, Vec<Transition>>, Diagnostic> {
        let starts = (0..self.shape.columns).map(|column| Slot { row: 0, column });
        let carried = Carried { gait: self.rules.gait, ..Carried::default() };
        let brought = (0, Baggage { carried, ..Baggage::default() }, Tally::default());
        let first = |slot| self.arrival(slot, Port::Start, brought, false);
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
            let mut transitions = Vec::new();
            for is_walled in
                [false, true].map(Some).into_iter().filter(|&it| state.is_walled.or(it) == it)
            {
                transitions.extend(self.side_steps(WayState { is_walled, ..state }));
                transitions.extend(self.onward_steps(WayState { is_walled, ..state }));
            }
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

    /// The members of `pool` that may begin in `row`.
    pub fn members(&self, pool: usize, row: usize) -> impl Iterator<Item = &'a Variant> + Clone {
        let members = self.pools[pool].iter().map(|&index| &self.variants[index]);
        members.filter(move |variant| variant.fits_row(row))
    }

    /// `tally` after a draw for `block`, if that is sure to succeed. See [`BigRooms::draw`].
    fn tallied(&self, tally: Tally, block: Block, pools: [usize; 2]) -> Option<Tally> {
        if block.extent == Extent::ONE {
            return Some(tally);
        }
        let [pool, sure] = pools.map(|it| Vec::from_iter(self.members(it, block.first.row)));
        // Where all of them need a key, the plan is about to learn that it has to track that.
        self.big_rooms.draw(tally, block, [&pool, if sure.is_empty() { &pool } else { &sure }])
    }

    /// Whether a draw from `pool` in `row` can succeed; for the game, whether it must. The way's
    /// tally sees to it that big rooms do not run out.
    fn serves(&self, pool: usize, row: usize) -> bool {
        let members = self.members(pool, row);
        if let Some((group, _)) = members.clone().next().and_then(|it| self.group_of(it.family)) {
            // Any member of the group may be the one that is left.
            return group.iter().all(|&family| members.clone().any(|it| it.family == family));
        }
        let is_sure = |it: &Variant| it.is_end() || it.extent != Extent::ONE;
        if members.clone().any(is_sure) || self.chooser == Chooser::Compiler {
            return members.count() > 0;
        }
        let limits: VecMap<usize, Option<u32>> =
            members.map(|it| (it.family, it.supply())).collect();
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
        copies.iter().any(|&it| it > 0)
            && copies.iter().sum::<usize>() + 2 >= self.shape.slot_count()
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

    fn pool(&mut self, members: Vec<usize>) -> usize {
        number_in(&mut self.pools, members)
    }
}

fn too_complex(what: String) -> Diagnostic {
    Diagnostic::error(format!("this tower has {what}"))
        .hint("use fewer keys and `exactly once` chunks on one floor, or fewer places for openings")
}
