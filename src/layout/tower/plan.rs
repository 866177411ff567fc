//! The ways up that are sure to end at an exit, with the odds of each step.

use std::collections::{BTreeMap, BTreeSet};

use super::explore::{Chooser, Explorer, FILLER, Transition, WayRules, WayState};
use super::{Shape, Slot, Variant, unfit};
use crate::contracts::Ends;
use crate::diag::{Diagnostics, Error};
use crate::source::chunk::Port;

/// What a step's odds are out of. It is odd because the game's generator is poor in its low bits,
/// and small enough for a machine to store the odds in one cell.
pub(crate) const ODDS_RANGE: u32 = 79;

/// A graph in which every walk from the first fork is a whole way up.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub shape: Shape,
    /// The steps on offer at each fork. A step leads to a later fork.
    pub forks: Vec<Vec<Step>>,
    /// Sorted indices into the variants. A draw also keeps to each variant's rows.
    pub pools: Vec<Vec<usize>>,
    /// Ways that are too poor or too slow have been left out.
    is_counting: bool,
}

/// Settling which pool one slot draws from.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub slot: Slot,
    pub pool: usize,
    /// False for a side chunk.
    pub on_way: bool,
    /// The crossing that the player makes in it, if any.
    pub ends: Option<Ends>,
    /// Its chance out of [`ODDS_RANGE`], once the fork's earlier steps have been passed over.
    pub odds: u32,
    /// The next fork; none at the exit.
    pub next: Option<usize>,
}

/// A transition that leads to an exit, and its share of all the ways that do.
type Weighed<'a> = (&'a Transition, f64);

impl Plan {
    /// The pool of the slots that no step settles.
    pub const FILLER: usize = FILLER;

    pub(super) fn new(
        shape: Shape,
        variants: &[Variant],
        rules: WayRules<'_>,
        chooser: Chooser,
    ) -> Result<Self, Error> {
        let mut explorer = Explorer::new(shape, variants, rules, chooser)?;
        let states = explorer.explore()?;

        // Each step is weighed by the ways that go on from it, which makes all ways about as likely.
        let mut whole: BTreeMap<WayState, Vec<Weighed<'_>>> = BTreeMap::new();
        for (&state, transitions) in states.iter().rev() {
            let ways_after = |step: &Transition| match step.next {
                Some(next) => whole.get(&next).map(|fork| fork.iter().map(|(_, ways)| ways).sum()),
                None => (!step.marks & explorer.all_required() == 0).then_some(1.0),
            };
            let fork: Vec<Weighed<'_>> =
                transitions.iter().filter_map(|step| Some((step, ways_after(step)?))).collect();
            if !fork.is_empty() {
                whole.insert(state, shared_by_weight(&explorer, &fork));
            }
        }

        let is_start = |state: &WayState| state.entry == Port::Start && !state.follows_side_chunk();
        let first: Vec<_> =
            whole.extract_if(.., |state, _| is_start(state)).flat_map(|(_, fork)| fork).collect();
        if first.is_empty() {
            let needs_retries = chooser == Chooser::Game
                && Self::new(shape, variants, rules, Chooser::Compiler).is_ok();
            return Err(Error::check_failed(unfit::explain(&explorer, &states, needs_retries)));
        }
        let mut forks = vec![first];
        let mut numbers = BTreeMap::new();
        let mut pending: BTreeSet<WayState> = BTreeSet::new();
        loop {
            pending.extend(forks[forks.len() - 1].iter().filter_map(|(step, _)| step.next));
            let Some(state) = pending.pop_first() else { break };
            numbers.insert(state, forks.len());
            forks.extend(whole.remove(&state));
        }
        let forks = forks.iter().map(|fork| steps(fork, &numbers)).collect();
        Ok(Self {
            shape,
            forks,
            pools: explorer.pools,
            is_counting: rules.counted != Default::default(),
        })
    }

    /// The number of each fork's first step, when the steps are counted through all forks.
    pub fn first_steps(&self) -> Vec<usize> {
        let count = |count: &mut usize, fork: &Vec<Step>| {
            Some(std::mem::replace(count, *count + fork.len()))
        };
        self.forks.iter().scan(0, count).collect()
    }

    /// The different sequences of slots that lead from a start to an exit.
    pub fn count_ways(&self) -> u64 {
        // Ways that differ only in their doors or keys are one, so this follows sets of forks.
        let mut partial = BTreeMap::from([(BTreeSet::from([0]), 1_u64)]);
        let mut whole = 0_u64;
        while let Some((forks, ways)) = partial.pop_first() {
            let mut by_slot: BTreeMap<Slot, BTreeSet<Option<usize>>> = BTreeMap::new();
            let mut steps: Vec<&Step> = forks.iter().flat_map(|&fork| &self.forks[fork]).collect();
            while let Some(step) = steps.pop() {
                match step.next.filter(|_| !step.on_way) {
                    Some(after_side_chunk) => steps.extend(&self.forks[after_side_chunk]),
                    None => _ = by_slot.entry(step.slot).or_default().insert(step.next),
                }
            }
            for mut next in by_slot.into_values() {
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
    pub fn draws(&self) -> BTreeSet<(usize, usize)> {
        let rows = if self.shape.columns > 1 { 0..self.shape.rows } else { 0..0 };
        let steps = self.forks.iter().flatten().map(|step| (step.pool, step.slot.row));
        steps.chain(rows.map(|row| (FILLER, row))).collect()
    }

    /// The indices of the variants that some draw holds.
    pub(super) fn used(&self, variants: &[Variant]) -> BTreeSet<usize> {
        let draws = self.draws().into_iter();
        draws.flat_map(|(pool, row)| self.candidates(variants, pool, row)).collect()
    }

    /// The slots that may hold a chunk of `family`.
    pub(super) fn most_copies(&self, variants: &[Variant], family: usize) -> usize {
        let holds = |pool, slot: &Slot| {
            self.candidates(variants, pool, slot.row).any(|it| variants[it].family == family)
        };
        let steps = self.forks.iter().flatten().filter(|step| holds(step.pool, &step.slot));
        let fillers =
            self.shape.slots().filter(|slot| self.shape.columns > 1 && holds(FILLER, slot));
        steps.map(|step| step.slot).chain(fillers).collect::<BTreeSet<_>>().len()
    }

    /// The first variant of each chunk that no draw holds.
    fn unused<'a>(&self, variants: &'a [Variant]) -> impl Iterator<Item = &'a Variant> + use<'a> {
        let mut seen: BTreeSet<usize> =
            self.used(variants).into_iter().map(|it| variants[it].family).collect();
        variants.iter().filter(move |variant| seen.insert(variant.family))
    }

    /// Warns of the chunks that are left out so that every tower can be won.
    pub(super) fn warn_of_left_out(&self, variants: &[Variant], diagnostics: &mut Diagnostics) {
        diagnostics.extend(self.unused(variants).filter_map(|it| unfit::left_out(it, variants)));
    }

    /// Leaves out the variants and pools that no draw can reach, and warns of chunks lost whole.
    pub(super) fn drop_unused(
        &mut self,
        variants: Vec<Variant>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Variant> {
        let (draws, used) = (self.draws(), self.used(&variants));
        diagnostics.extend(self.unused(&variants).map(|variant| {
            unfit::left_out(variant, &variants)
                .unwrap_or_else(|| unfit::unused(variant, self.shape, self.is_counting))
        }));
        // Variants that serve alike stand together, so that a machine can test them together.
        let mut pools: Vec<usize> = draws.iter().map(|&(pool, _)| pool).chain([FILLER]).collect();
        pools.sort_unstable();
        pools.dedup();
        let mut order: Vec<usize> = used.into_iter().collect();
        order.sort_by_cached_key(|index| {
            let member: Vec<_> =
                pools.iter().map(|&pool| self.pools[pool].binary_search(index).is_ok()).collect();
            let rows = &variants[*index].chunk.rules.rows;
            (member, *rows.start(), *rows.end(), variants[*index].weight)
        });
        let renumbered = |&pool: &usize| {
            (0..order.len())
                .filter(|&at| self.pools[pool].binary_search(&order[at]).is_ok())
                .collect()
        };
        self.pools = pools.iter().map(renumbered).collect();
        for step in self.forks.iter_mut().flatten() {
            step.pool = pools.partition_point(|&pool| pool < step.pool);
        }
        order.into_iter().map(|index| variants[index].clone()).collect()
    }
}

/// Transitions in one direction are one way between them, which they share by their pools' weights.
fn shared_by_weight<'a>(explorer: &Explorer<'_>, fork: &[Weighed<'a>]) -> Vec<Weighed<'a>> {
    let weight = |step: &Transition| -> f64 {
        let members = explorer.pools[step.pool].iter().map(|&index| &explorer.variants[index]);
        members.filter(|variant| variant.fits_row(step.slot.row)).map(|v| f64::from(v.weight)).sum()
    };
    let share = |step: &Transition| {
        let alike = fork
            .iter()
            .filter(|(other, _)| (other.heading, other.slot) == (step.heading, step.slot));
        weight(step) / alike.map(|(other, _)| weight(other)).sum::<f64>()
    };
    fork.iter().map(|&(step, ways)| (step, ways * share(step))).collect()
}

fn steps(fork: &[Weighed<'_>], numbers: &BTreeMap<WayState, usize>) -> Vec<Step> {
    let step = |(at, (step, ways)): (usize, &Weighed<'_>)| {
        let rest: f64 = fork[at..].iter().map(|(_, ways)| ways).sum();
        let odds = (ways / rest * f64::from(ODDS_RANGE)).round() as u32;
        Step {
            slot: step.slot,
            pool: step.pool,
            on_way: step.heading.is_some(),
            ends: step.ends,
            odds: if at + 1 == fork.len() { ODDS_RANGE } else { odds.clamp(1, ODDS_RANGE - 1) },
            next: step.next.map(|next| numbers[&next]),
        }
    };
    fork.iter().enumerate().map(step).collect()
}
