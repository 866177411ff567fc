//! The gems that a tower's exit asks for.

use super::{Block, Extent, Placed, Plan, Shape, Step, Variant};
use crate::contracts::{Contracts, Ends};
use crate::map::Demand;
use crate::model::grid::Direction;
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
    /// Whether the rooms off the way count too.
    pub is_of_all_rooms: bool,
    /// By the rooms' indices in the floor's contracts.
    gems: Vec<u32>,
}

impl Share {
    /// The gems of `variant` that count, if it is on the way or else off it.
    pub fn gems_of(&self, variant: &Variant, is_on_way: bool) -> u32 {
        if is_on_way || self.is_of_all_rooms { self.gems[variant.room] } else { 0 }
    }

    fn of(&self, gems: u32) -> u16 {
        Gems::Percent(self.percent).needed(gems)
    }
}

fn is_on_way(step: Option<&Step>) -> bool {
    step.is_some_and(|step| step.on_way)
}

impl GemGoal {
    pub fn fixed(gems: u16) -> Self {
        Self { least: gems, most: gems, share: None }
    }

    /// A share of what the game draws from `plan`: of all gems if the tower `is_open`, and otherwise
    /// of those on its way. A room on the way counts with the poorest of its crossings.
    pub(super) fn of_draws(percent: u32, is_open: bool, plan: &Plan, variants: &[Variant]) -> Self {
        let mut fetched: Vec<Option<u32>> = vec![None; variants.len()];
        for step in plan.forks.iter().flatten().filter(|step| step.on_way) {
            for index in plan.candidates(variants, step.pool, step.row()) {
                let gems = variants[index].fetched(step.ends);
                fetched[index] = Some(fetched[index].map_or(gems, |least| least.min(gems)));
            }
        }
        let counted =
            |(variant, fetched): (&Variant, Option<u32>)| match is_open && !variant.is_end() {
                true => variant.gems,
                false => fetched.unwrap_or(0),
            };
        let gems = variants.iter().zip(fetched).map(counted).collect();
        let share = Some(Share { percent, is_of_all_rooms: is_open, gems });
        Self { share, ..Self::default() }.within(plan, variants)
    }

    /// The same, with the range of the draws that `plan` has.
    pub(super) fn within(self, plan: &Plan, variants: &[Variant]) -> Self {
        let Some(share) = &self.share else { return self };
        let [least, most] = [1, -1].map(|sign: i64| {
            let gems = |variant: &Variant, step: Option<&Step>| {
                sign * i64::from(share.gems_of(variant, is_on_way(step)))
            };
            share.of((sign * plan.cheapest_way(variants, &gems).0) as u32)
        });
        Self { least, most, ..self }
    }

    /// A share of the gems in all the rooms that the player picks.
    pub(super) fn of_picks(percent: u32, shape: Shape, variants: &[Variant]) -> Self {
        let gems = variants.iter().map(Variant::surely_fetched).collect();
        let share = Share { percent, is_of_all_rooms: true, gems };
        let sum = |pick: fn(u32, u32) -> u32| {
            let of = |roles: &[Role]| {
                let suited = variants.iter().filter(|it| roles.contains(&it.chunk.role));
                suited.map(|it| share.gems_of(it, true)).reduce(pick).unwrap_or(0)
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

    /// Whether it takes gems off the way to be within reach, which only plays can show.
    pub fn counts_side_rooms(&self) -> bool {
        self.share.as_ref().is_some_and(|share| share.is_of_all_rooms)
    }

    /// The goal of the tower that has `placed`.
    pub fn of_draw(&self, placed: &Placed<'_>, is_on_way: impl Fn(Block) -> bool) -> u16 {
        self.share().map_or(self.least, |share| {
            share.of(placed.rooms().map(|(block, it)| share.gems_of(it, is_on_way(block))).sum())
        })
    }

    /// `demand`, for a player who has this goal. Goals that differ are left to [`Self::is_met`].
    pub(super) fn added_to(&self, demand: Demand) -> Demand {
        let needed = if self.share().is_some() { 0 } else { self.least.into() };
        Demand { gems: self.most.into(), needed, ..demand }
    }

    /// Whether each way of `plan` yields the share of its own tower.
    pub(super) fn is_met(&self, plan: &Plan, variants: &[Variant]) -> bool {
        self.share().is_none_or(|share| {
            let spare = |variant: &Variant, step: Option<&Step>| {
                let fetched = variant.fetched(step.and_then(Step::ends_on_way));
                let asked = share.percent * share.gems_of(variant, is_on_way(step));
                100 * i64::from(fetched) - i64::from(asked)
            };
            // The share is rounded down.
            plan.cheapest_way(variants, &spare).0 > -100
        })
    }
}

/// Whether a player who only walks gets to every gem of every room between the ends, from any side.
pub(super) fn is_open(shape: Shape, variants: &[Variant], contracts: &Contracts) -> bool {
    let (rooms, doors) = (|| variants.iter().filter(|it| !it.is_end()), &contracts.doors);
    let leads_everywhere = |room: &Variant, door| {
        let is_whole = |to| {
            let walk = room.crossings.between(door, to);
            walk.is_some_and(|walk| walk.needs.is_empty() && walk.gems >= room.gems)
        };
        Direction::ALL.into_iter().all(|side| doors.on(side).any(is_whole))
    };
    let is_shared = |door| rooms().all(|room| leads_everywhere(room, door));
    shape.columns > 1
        && rooms().all(|it| it.extent == Extent::ONE)
        && !contracts.gait.gravity
        && Direction::ALL.into_iter().all(|side| doors.on(side).any(is_shared))
}

impl Variant {
    /// The gems that the poorest of its crossings fetches.
    pub(super) fn surely_fetched(&self) -> u32 {
        let crossings = self.contract.crossings.iter();
        crossings.map(|it| it.solution(true).effect.gems).min().unwrap_or(0)
    }

    /// The gems that a player who wants all is sure to fetch between `ends`.
    pub(super) fn fetched(&self, ends: Option<Ends>) -> u32 {
        let crossing = ends.and_then(|ends| self.contract.crossing(ends));
        crossing.map_or(0, |it| it.solution(true).effect.gems)
    }
}
