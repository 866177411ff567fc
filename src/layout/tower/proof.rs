//! What keeps the rooms' contracts from adding up to a proof that a tower can be won.

use super::apart::may_meet;
use super::carried::Demand;
use super::route::Route;
use super::{Placed, Plan, Variant};
use crate::contracts::{Contracts, Doubt};
use crate::model::grid::Direction;
use crate::model::sorted::{VecMap, VecSet};

/// One reason why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gap {
    /// The chunk at fault, if it is one.
    pub chunk: Option<String>,
    pub reason: GapReason,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GapReason {
    Doubt(String),
    Leak {
        into: String,
    },
    Link {
        with: String,
    },
    /// The exit waits for something in a room that the way does not settle.
    Condition,
    Gems {
        sure: u32,
        needed: u32,
    },
    Share,
    Time,
    NoRoute,
    PlayerChooses,
    /// The verdict is on all of the compiler's seeds.
    CompilerChooses,
    /// Its rooms have no contracts, and the generator has a part in the tape.
    NotATower,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.chunk.iter().try_for_each(|chunk| write!(f, "`{chunk}`: "))?;
        match &self.reason {
            GapReason::Doubt(doubt) => write!(f, "{doubt}"),
            GapReason::Leak { into } => write!(f, "something can pass from it into `{into}`"),
            GapReason::Link { with } => write!(f, "it reacts to what happens in `{with}`"),
            GapReason::Condition => f.write_str("the exit waits for something in it"),
            GapReason::Gems { sure, needed } => {
                write!(f, "the way up is only sure to yield {sure} of the {needed} gems")
            }
            GapReason::Share => {
                f.write_str("the way up alone is not sure to yield its share of the gems")
            }
            GapReason::Time => f.write_str("the slowest way up is not sure to be in time"),
            GapReason::NoRoute => f.write_str("no way up crosses each room only once"),
            GapReason::PlayerChooses => f.write_str("the player chooses the rooms"),
            GapReason::CompilerChooses => {
                f.write_str("each seed gives another level; `build` judges the one that it makes")
            }
            GapReason::NotATower => f.write_str("the game's generator has a part in its solution"),
        }
    }
}

impl Gap {
    pub fn general(reason: GapReason) -> Self {
        Self { chunk: None, reason }
    }

    fn of(variant: &Variant, reason: GapReason) -> Self {
        Self { chunk: Some(variant.chunk.name.clone()), reason }
    }
}

impl Variant {
    fn doubting(&self, doubt: Doubt) -> GapReason {
        GapReason::Doubt(doubt.explain(&self.contract))
    }
}

/// The worst that the ways of a plan come to.
pub(super) struct Outlook {
    /// Counted up to the demand.
    pub gems: u32,
    pub time: u32,
    doubts: VecSet<(usize, Doubt)>,
}

impl Outlook {
    pub fn of(plan: &Plan, variants: &[Variant], demand: Demand) -> Self {
        let mut outlook = Self { gems: demand.gems, time: 0, doubts: VecSet::new() };
        // For each fork, the longest time in which each number of gems has been gathered.
        let mut arrivals = vec![VecMap::<u32, u32>::new(); plan.forks.len() + 1];
        arrivals[0].insert(0, 0);
        for (fork, steps) in plan.forks.iter().enumerate() {
            let arrived = std::mem::take(&mut arrivals[fork]);
            for step in steps {
                let onwards = &mut arrivals[step.next.unwrap_or(plan.forks.len())];
                for index in plan.candidates(variants, step.pool, step.row()) {
                    let crossing =
                        step.ends.and_then(|ends| variants[index].contract.crossing(ends));
                    for (&gems, &time) in &arrived {
                        let solution = crossing.map(|it| it.solution(gems < demand.gems));
                        outlook.doubts.extend(solution.and_then(|it| Some((index, it.doubt?))));
                        let effect = solution.map(|it| it.effect).unwrap_or_default();
                        let gems =
                            (gems + if step.on_way { effect.gems } else { 0 }).min(demand.gems);
                        let longest = onwards.entry(gems).or_default();
                        *longest = (time + effect.time).max(*longest);
                    }
                }
            }
        }
        let ends = &arrivals[plan.forks.len()];
        outlook.gems = ends.keys().next().copied().unwrap_or(0);
        outlook.time = ends.values().max().copied().unwrap_or(0);
        outlook
    }

    pub fn is_in_time(&self, demand: Demand) -> bool {
        demand.time.is_none_or(|time| self.time <= time)
    }
}

/// The gaps of every tower that can be drawn from `plan`.
pub(super) fn gaps_of_plan(
    plan: &Plan,
    variants: &[Variant],
    contracts: &Contracts,
    demand: Demand,
) -> Vec<Gap> {
    let outlook = Outlook::of(plan, variants, demand);
    let used: Vec<&Variant> =
        plan.used(variants).into_iter().map(|index| &variants[index]).collect();
    let doubts = outlook
        .doubts
        .iter()
        .map(|&(index, doubt)| Gap::of(&variants[index], variants[index].doubting(doubt)));
    let meet = |room: &Variant, side: Direction, other: &Variant| {
        may_meet(plan.shape, room, side, other)
            && !room.keeps_from.get(&side).is_some_and(|it| it.contains(&other.room))
    };
    let is_repeated =
        |variant: &Variant| !variant.is_unique() && plan.most_copies(variants, variant.family) > 1;
    let mut gaps = gaps_between(&used, contracts, meet, is_repeated);
    gaps.extend(doubts.chain(shortfall(outlook.gems, outlook.time, demand)));
    Vec::from_iter(gaps)
}

/// The gaps of one tower.
pub(super) fn gaps_of_tower(
    placed: &Placed<'_>,
    contracts: &Contracts,
    demand: Demand,
) -> Vec<Gap> {
    let touching: VecSet<_> =
        placed.neighbours().map(|(room, side, other)| (room.room, side, other.room)).collect();
    let meet =
        |room: &Variant, side, other: &Variant| touching.contains(&(room.room, side, other.room));
    let rooms = Vec::from_iter(placed.variants());
    let is_repeated =
        |variant: &Variant| rooms.iter().filter(|it| it.family == variant.family).count() > 1;
    let mut gaps = gaps_between(&rooms, contracts, meet, is_repeated);
    match Route::through(placed, demand) {
        Some(route) => {
            let passed: VecSet<_> = route.blocks().collect();
            let unmet = placed
                .rooms()
                .filter(|(block, it)| !passed.contains(block) && it.contract.condition.is_some());
            gaps.extend(unmet.map(|(_, it)| Gap::of(it, GapReason::Condition)));
            gaps.extend(route.doubts().map(|(block, doubt)| {
                let (_, room) = placed.at(block.first);
                Gap::of(room, room.doubting(doubt))
            }));
            gaps.extend(shortfall(route.gems, route.time, demand));
        }
        None => _ = gaps.insert(Gap::general(GapReason::NoRoute)),
    }
    Vec::from_iter(gaps)
}

fn shortfall(sure: u32, time: u32, demand: Demand) -> impl Iterator<Item = Gap> {
    let gems = (sure < demand.needed).then_some(GapReason::Gems { sure, needed: demand.needed });
    let time = demand.time.is_some_and(|limit| time > limit).then_some(GapReason::Time);
    gems.into_iter().chain(time).map(Gap::general)
}

/// The gaps that `rooms` make wherever the way runs. `meet` tells whether one can lie on a side of
/// another, and `is_repeated` whether a tower can hold two copies of one.
fn gaps_between(
    rooms: &[&Variant],
    contracts: &Contracts,
    meet: impl Fn(&Variant, Direction, &Variant) -> bool,
    is_repeated: impl Fn(&Variant) -> bool,
) -> VecSet<Gap> {
    let rooms: VecMap<usize, &Variant> = rooms.iter().map(|&it| (it.room, it)).collect();
    // One gap of each kind is enough for a room.
    let mut gaps: VecMap<(usize, u8), Gap> = VecMap::new();
    let mut add = |room: &Variant, kind, reason| {
        _ = gaps.entry((room.family, kind)).or_insert_with(|| Gap::of(room, reason))
    };
    for &room in rooms.values() {
        room.contract.doubt.into_iter().for_each(|doubt| add(room, 0, room.doubting(doubt)));
        let footprint = &room.contract.footprint;
        if let Some(other) =
            rooms.values().find(|it| footprint.reaches_across_a_corner(&it.contract.footprint))
        {
            add(room, 1, GapReason::Leak { into: other.chunk.name.clone() });
        }
    }
    for leak in &contracts.leaks {
        if let (Some(room), Some(other)) = (rooms.get(&leak.room), rooms.get(&leak.other))
            && meet(room, leak.side, other)
        {
            add(room, 1, GapReason::Leak { into: other.chunk.name.clone() });
        }
    }
    for link in &contracts.links {
        if let (Some(sender), Some(hearer)) = (rooms.get(&link.sender), rooms.get(&link.hearer))
            && (sender.family != hearer.family || is_repeated(sender))
        {
            add(hearer, 2, GapReason::Link { with: sender.chunk.name.clone() });
        }
    }
    gaps.into_values().collect()
}
