//! The gems that a tower's exit asks for.

use super::carried::Demand;
use super::{Plan, Shape, Step, Variant};
use crate::contracts::Ends;
use crate::source::chunk::Role;
use crate::source::manifest::Gems;

/// What the exit asks for: one number, or a share of what can be fetched in each draw.
#[derive(Clone, Debug, Default)]
pub(crate) struct GemGoal {
    /// No draw's goal lies outside these two.
    pub least: u16,
    pub most: u16,
    share: Option<Share>,
}

#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub percent: u32,
    /// By the rooms' indices in the floor's contracts.
    fetched: Vec<u32>,
}

impl Share {
    /// The gems that the player is sure to fetch in `variant`, whichever way leads through it.
    pub fn fetched_in(&self, variant: &Variant) -> u32 {
        self.fetched[variant.room]
    }

    fn of(&self, gems: u32) -> u16 {
        Gems::Percent(self.percent).needed(gems)
    }
}

impl GemGoal {
    pub fn fixed(gems: u16) -> Self {
        Self { least: gems, most: gems, share: None }
    }

    /// A share of the gems on the way that the game draws from `plan`.
    pub(super) fn of_ways(percent: u32, plan: &Plan, variants: &[Variant]) -> Self {
        let mut fetched: Vec<Option<u32>> = vec![None; variants.len()];
        for step in plan.forks.iter().flatten().filter(|step| step.on_way) {
            for index in plan.candidates(variants, step.pool, step.row()) {
                let gems = variants[index].fetched(step.ends);
                fetched[index] = Some(fetched[index].map_or(gems, |least| least.min(gems)));
            }
        }
        let fetched = fetched.into_iter().map(Option::unwrap_or_default).collect();
        Self { share: Some(Share { percent, fetched }), ..Self::default() }.within(plan, variants)
    }

    /// The same, with the range of the ways that `plan` has.
    pub(super) fn within(self, plan: &Plan, variants: &[Variant]) -> Self {
        let Some(share) = &self.share else { return self };
        let [least, most] = [1, -1].map(|sign: i64| {
            let gems = |variant: &Variant, step: Option<&Step>| {
                let is_on_way = step.is_some_and(|step| step.on_way);
                if is_on_way { sign * i64::from(share.fetched_in(variant)) } else { 0 }
            };
            share.of((sign * plan.cheapest_way(variants, &gems).0) as u32)
        });
        Self { least, most, ..self }
    }

    /// A share of the gems in all the rooms that the player picks.
    pub(super) fn of_picks(percent: u32, shape: Shape, variants: &[Variant]) -> Self {
        let least_of = |variant: &Variant| {
            let crossings = variant.contract.crossings.iter();
            crossings.map(|it| variant.fetched(Some(it.ends))).min().unwrap_or(0)
        };
        let share = Share { percent, fetched: variants.iter().map(least_of).collect() };
        let sum = |pick: fn(u32, u32) -> u32| {
            let of = |roles: &[Role]| {
                let suited = variants.iter().filter(|it| roles.contains(&it.chunk.role));
                suited.map(|it| share.fetched_in(it)).reduce(pick).unwrap_or(0)
            };
            let others = std::iter::repeat(of(&[Role::Path, Role::Side]));
            let slots = [of(&[Role::Start]), of(&[Role::Exit])].into_iter().chain(others);
            share.of(slots.take(shape.slot_count()).sum())
        };
        Self { least: sum(u32::min), most: sum(u32::max), share: Some(share) }
    }

    /// What the machine has to work out in each play, if the goals differ.
    pub fn share(&self) -> Option<&Share> {
        self.share.as_ref().filter(|_| self.least < self.most)
    }

    /// The goal of a tower whose gems are counted in `rooms`.
    pub fn of_draw<'a>(&self, rooms: impl Iterator<Item = &'a Variant>) -> u16 {
        self.share().map_or(self.least, |it| it.of(rooms.map(|room| it.fetched_in(room)).sum()))
    }

    /// `demand`, for a player who has this goal. Every way yields its own share.
    pub(super) fn added_to(&self, demand: Demand) -> Demand {
        let needed = if self.share.is_some() { 0 } else { self.least.into() };
        Demand { gems: self.most.into(), needed, ..demand }
    }
}

impl Variant {
    /// The gems that a player who wants all is sure to fetch between `ends`.
    pub(super) fn fetched(&self, ends: Option<Ends>) -> u32 {
        let crossing = ends.and_then(|ends| self.contract.crossing(ends));
        crossing.map_or(0, |it| it.solution(true).effect.gems)
    }
}
