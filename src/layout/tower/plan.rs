//! The ways up that are sure to end at an exit, with the odds of each step.

use std::collections::BTreeMap;

use super::junctions::Junctions;
use super::keys::{KeyUse, OptionalKeys};
use super::{Block, Shape, Slot, Step, Variant};
use crate::model::grid::Direction;
use crate::model::sorted::{Order, VecMap, VecSet};

/// A graph in which every walk from the first fork is a whole way up.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub shape: Shape,
    /// The steps on offer at each fork. A step leads to a later fork.
    pub forks: Vec<Vec<Step>>,
    /// Sorted indices into the variants. A draw also keeps to each variant's rows.
    pub pools: Vec<Vec<usize>>,
    /// For each column, the pool of the slots that no step settles. With chokepoints, the same follows
    /// for the rows that are walled up.
    pub fillers: Vec<usize>,
    /// A draw also keeps to these.
    pub keys: OptionalKeys,
    /// Empty unless the game is to draw.
    pub junctions: Junctions,
    /// Whether a chunk may lie next to a copy of itself.
    pub identical_neighbours: bool,
    /// Whether the player can get into each room off the way.
    pub reachable_side_rooms: bool,
    /// Ways that are too poor or too slow have been left out.
    pub(super) is_counting: bool,
}

impl Plan {
    /// Whether the rules on repetition let `variant` go into `block`, given the family in each slot
    /// that is `filled`.
    pub fn has_room_for(
        &self,
        variant: &Variant,
        block: Block,
        filled: &VecMap<Slot, usize>,
    ) -> bool {
        let covered = || filled.values().filter(|&&family| family == variant.family).count();
        let touches_copy = |slot| {
            let mut around =
                Direction::ALL.into_iter().filter_map(|it| self.shape.neighbour(slot, it));
            around.any(|it| filled.get(&it) == Some(&variant.family))
        };
        variant.limit().is_none_or(|limit| covered() / block.extent.slot_count() < limit as usize)
            && (self.identical_neighbours || !block.slots().any(touches_copy))
    }

    /// The pool of `slot` off a way that takes `steps`.
    pub fn filler(&self, slot: Slot, steps: &[&Step]) -> usize {
        let is_walled = steps.iter().any(|it| it.is_walled && it.row() == slot.row);
        self.fillers[slot.column + usize::from(is_walled) * self.shape.columns]
    }

    /// The optional keys that `variant` needs and gives when `step` draws it.
    pub fn keys_of(&self, step: &Step, variant: &Variant) -> KeyUse {
        self.keys.used_by(variant, step.ends_on_way())
    }

    /// The different sequences of slots that lead from a start to an exit.
    pub fn count_ways(&self) -> u64 {
        // Ways that differ only in their doors or keys are one, so this follows sets of forks.
        let mut partial = BTreeMap::from([(VecSet::from([0]), 1_u64)]);
        let mut whole = 0_u64;
        while let Some((forks, ways)) = partial.pop_first() {
            let mut by_block: VecMap<Block, VecSet<Option<usize>>> = VecMap::new();
            let mut steps: Vec<&Step> = forks.iter().flat_map(|&fork| &self.forks[fork]).collect();
            while let Some(step) = steps.pop() {
                match step.next.filter(|_| !step.on_way) {
                    Some(after_side_chunk) => steps.extend(&self.forks[after_side_chunk]),
                    None => _ = by_block.entry(step.block).or_default().insert(step.next),
                }
            }
            for mut next in by_block.into_values() {
                if next.remove(&None) {
                    whole = whole.saturating_add(ways);
                }
                if !next.is_empty() {
                    let count = partial.entry(next.into_iter().flatten().collect()).or_default();
                    *count = count.saturating_add(ways);
                }
            }
        }
        whole
    }

    /// The members of `pool` that may stand in `row`.
    pub fn candidates<'a>(
        &'a self,
        variants: &'a [Variant],
        pool: usize,
        row: usize,
    ) -> impl Iterator<Item = usize> + Clone {
        self.pools[pool].iter().copied().filter(move |&index| variants[index].fits_row(row))
    }

    /// Each pool that can be drawn from, with each row in which it can.
    pub fn draws(&self) -> VecSet<(usize, usize)> {
        let rows = if self.shape.columns > 1 { 0..self.shape.rows } else { 0..0 };
        let steps = self.forks.iter().flatten().map(|step| (step.pool, step.row()));
        steps
            .chain(rows.flat_map(|row| self.fillers.iter().map(move |&pool| (pool, row))))
            .collect()
    }

    /// The indices of the variants that some draw holds.
    pub(super) fn used(&self, variants: &[Variant]) -> VecSet<usize> {
        let draws = self.draws().into_iter();
        draws.flat_map(|(pool, row)| self.candidates(variants, pool, row)).collect()
    }

    /// The slots in which there may begin a chunk of `family`.
    pub(super) fn most_copies(&self, variants: &[Variant], family: usize) -> usize {
        let holds = |pool, slot: Slot| {
            self.candidates(variants, pool, slot.row).any(|it| variants[it].family == family)
        };
        let steps = self.forks.iter().flatten().filter(|step| holds(step.pool, step.block.first));
        let fills = |&slot: &Slot| self.shape.columns > 1 && holds(self.fillers[slot.column], slot);
        let fillers = self.shape.slots().filter(fills);
        steps.map(|step| step.block.first).chain(fillers).collect::<VecSet<_>>().len()
    }

    /// Leaves out the variants and pools that no draw can reach.
    pub(super) fn drop_unused(&mut self, variants: Vec<Variant>) -> Vec<Variant> {
        let (draws, used) = (self.draws(), self.used(&variants));
        let mut pools: Vec<usize> =
            draws.iter().map(|&(pool, _)| pool).chain(self.fillers.clone()).collect();
        pools.order();
        pools.dedup();
        let order = Vec::from_iter(used);
        let renumbered = |&pool: &usize| {
            (0..order.len())
                .filter(|&at| self.pools[pool].binary_search(&order[at]).is_ok())
                .collect()
        };
        self.pools = pools.iter().map(renumbered).collect();
        for old in self.forks.iter_mut().flatten().map(|it| &mut it.pool).chain(&mut self.fillers) {
            *old = pools.partition_point(|pool| pool < old);
        }
        order.into_iter().map(|index| variants[index].clone()).collect()
    }
}
