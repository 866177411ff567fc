//! The draws of a random tower that are most likely to be lost, however rarely the game makes them.

use super::draw::Assignment;
use super::shape::Slot;
use super::{Plan, Step, Tower, Variant};
use crate::contracts::Ends;
use crate::model::grid::Direction;
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;

/// The draws that are looked at, and the most of them that are chosen.
const DRAWS: usize = 2000;
const MOST_CHOSEN: usize = 48;

/// What a room adds to a tower when that step draws it, or when it fills a slot.
type Cost<'a> = &'a dyn Fn(&Variant, Option<&Step>) -> i64;

/// Something that some draw should hold. Rooms go by their indices in the floor's contracts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Room { room: usize, is_on_way: bool },
    DoubtedCrossing(usize, Ends),
    Leak(usize, Direction, usize),
    Link(usize, usize),
}

impl Plan {
    /// The way on which `cost` adds up to least over all slots, and that sum. It ignores that rooms
    /// run out, so no draw costs less.
    pub(super) fn cheapest_way(&self, variants: &[Variant], cost: Cost<'_>) -> (i64, Vec<&Step>) {
        let least = |pool, row, step: Option<&Step>| {
            let costs = self.candidates(variants, pool, row).map(|it| cost(&variants[it], step));
            costs.min().unwrap_or(0)
        };
        let slots = self.shape.slots();
        let pools = |column| self.fillers.iter().skip(column).step_by(self.shape.columns);
        let cheapest = |it: Slot| pools(it.column).map(|&pool| least(pool, it.row, None)).min();
        let fillers = Vec::from_iter(slots.filter_map(cheapest));
        let mut best: Vec<Option<(i64, &Step)>> = vec![None; self.forks.len()];
        for (fork, steps) in self.forks.iter().enumerate().rev() {
            let total = |step: &Step| {
                let spared: i64 = step.block.slots().map(|it| fillers[self.shape.index(it)]).sum();
                let onwards = step.next.and_then(|next| best[next]).map_or(0, |it| it.0);
                least(step.pool, step.row(), Some(step)) - spared + onwards
            };
            best[fork] = steps.iter().map(|step| (total(step), step)).min_by_key(|it| it.0);
        }
        let way = std::iter::successors(best[0], |(_, step)| best[step.next?]);
        let sum = fillers.iter().sum::<i64>() + best[0].map_or(0, |it| it.0);
        (sum, way.map(|(_, step)| step).collect())
    }

    fn cheapest_draw(&self, variants: &[Variant], cost: Cost<'_>) -> Option<Assignment> {
        let cheapest = |left: &[usize], step: Option<&Step>| {
            left.iter().copied().min_by_key(|&index| cost(&variants[index], step))
        };
        self.fill(variants, &self.cheapest_way(variants, cost).1, cheapest).ok()
    }

    /// A draw with few gems in all.
    pub fn poorest_draw(&self, variants: &[Variant]) -> Option<Assignment> {
        self.cheapest_draw(variants, &|variant, _| variant.gems.into())
    }

    /// The poorest draw, the one with the poorest way, and the one with the slowest.
    pub fn extreme_draws(&self, variants: &[Variant]) -> Vec<Assignment> {
        let ends = |step: Option<&Step>| step.and_then(Step::ends_on_way);
        let gems = |variant: &Variant, step: Option<&Step>| {
            i64::from(variant.fetched(ends(step))) << 32 | i64::from(variant.gems)
        };
        let haste = |variant: &Variant, step: Option<&Step>| {
            let crossing = ends(step).and_then(|ends| variant.contract.crossing(ends));
            crossing.map_or(0, |it| -i64::from(it.solution(true).effect.time))
        };
        let others = [&gems as Cost<'_>, &haste].map(|cost| self.cheapest_draw(variants, cost));
        self.poorest_draw(variants).into_iter().chain(others.into_iter().flatten()).collect()
    }
}

impl Tower {
    /// A few draws of `plan` that hold each room on the way and off it, each crossing that has a
    /// doubt, and each pair of rooms that can act on each other, as far as a bounded search finds them.
    pub fn covering_draws(&self, plan: &Plan) -> Vec<Assignment> {
        let leaks = self.contracts.leaks.iter().map(|it| Feature::Leak(it.room, it.side, it.other));
        let leaks = VecSet::from_iter(leaks);
        let mut rng = Rng::new(0, 0);
        let draw = |_| {
            let mut features = VecSet::new();
            let drawn = plan.fill(&self.variants, &plan.any_way(&mut rng), |left, step| {
                let pick = *left.get(rng.below(left.len()))?;
                features.extend(features_of(&self.variants[pick], step));
                Some(pick)
            });
            let drawn = drawn.ok()?;
            let placed = self.placed(&drawn.picks);
            let pairs = placed.neighbours().map(|(a, side, b)| Feature::Leak(a.room, side, b.room));
            features.extend(pairs.filter(|pair| leaks.contains(pair)));
            let count = |room| placed.variants().filter(|it| it.room == room).count();
            let links = self.contracts.links.iter().filter(|link| {
                count(link.sender) > usize::from(link.sender == link.hearer)
                    && count(link.hearer) > 0
            });
            features.extend(links.map(|link| Feature::Link(link.sender, link.hearer)));
            Some((drawn, features))
        };
        let mut draws = Vec::from_iter((0..DRAWS).filter_map(draw));

        let mut chosen = Vec::new();
        while chosen.len() < MOST_CHOSEN
            && let Some(richest) = (0..draws.len()).max_by_key(|&index| draws[index].1.len())
        {
            let (drawn, met) = draws.swap_remove(richest);
            draws.retain_mut(|(_, features)| {
                features.retain(|feature| !met.contains(feature));
                !features.is_empty()
            });
            chosen.push(drawn);
        }
        chosen
    }
}

fn features_of(variant: &Variant, step: Option<&Step>) -> impl Iterator<Item = Feature> + use<> {
    let (room, ends) = (variant.room, step.and_then(|step| step.ends));
    let crossing = ends.and_then(|ends| variant.contract.crossing(ends));
    let doubted = crossing.filter(|it| it.solution(true).doubt.is_some());
    let doubted = doubted.map(|it| Feature::DoubtedCrossing(room, it.ends));
    doubted.into_iter().chain([Feature::Room { room, is_on_way: ends.is_some() }])
}
