//! What keeps the rooms' contracts from adding up to a proof for every tower of a plan.

use super::apart::may_meet;
use crate::map::{Demand, Gap, Subject, shortfall};

use super::{Plan, Variant};
use crate::contracts::{Contracts, Doubt};
use crate::model::sorted::{VecMap, VecSet};

impl Variant {
    fn subject(&self) -> Subject<'_> {
        Subject { chunk: &self.chunk, contract: &self.contract }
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
    let mut gaps = Vec::from_iter(shortfall(outlook.gems, outlook.time, demand));
    gaps.extend(
        outlook.doubts.iter().map(|&(index, doubt)| variants[index].subject().doubt(doubt)),
    );
    let used = plan.used(variants).into_iter().map(|index| &variants[index]);
    let rooms: VecMap<usize, &Variant> = used.map(|it| (it.room, it)).collect();
    for room in rooms.values() {
        gaps.extend(room.contract.doubt.map(|doubt| room.subject().doubt(doubt)));
        gaps.extend(rooms.values().find_map(|other| {
            let outlet = room.contract.footprint.leak_across_a_corner(&other.contract.footprint)?;
            Some(room.subject().leak(outlet, Some(&other.chunk)))
        }));
    }
    for leak in &contracts.leaks {
        if let (Some(room), Some(other)) = (rooms.get(&leak.room), rooms.get(&leak.other))
            && may_meet(plan.shape, room, leak.side, other)
            && !room.keeps_from.get(&leak.side).is_some_and(|it| it.contains(&other.room))
        {
            gaps.push(room.subject().leak(leak.outlet, Some(&other.chunk)));
        }
    }
    let is_repeated = |it: &Variant| !it.is_unique() && plan.most_copies(variants, it.family) > 1;
    for link in &contracts.links {
        if let (Some(sender), Some(hearer)) = (rooms.get(&link.sender), rooms.get(&link.hearer))
            && (sender.family != hearer.family || is_repeated(sender))
        {
            gaps.push(hearer.subject().link(link.channel, &sender.chunk));
        }
    }
    Gap::tidied(gaps)
}
