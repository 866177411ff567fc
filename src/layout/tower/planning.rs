//! Making a plan: finding how much it has to track, and weighing its steps.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::explore::{Explorer, WayRules};
use super::junctions::Junctions;
use super::stages::numberings;
use super::tracking::{Chooser, Tracking};
use super::way_state::WayState;
use super::weights::{States, Weighed, weighed};
use super::{ODDS_RANGE, Plan, Shape, Step, Variant, first_shelves, unfit};
use crate::diag::{Diagnostic, Error};
use crate::model::level::Level;
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;

/// Why a tracking gives no plan.
enum Failure {
    TooComplex(Diagnostic),
    NoWay(Diagnostic),
}

impl Plan {
    /// The plan that keeps the most ways, among those that are small enough.
    pub(super) fn new(
        shape: Shape,
        variants: &[Variant],
        rules: WayRules<'_>,
        chooser: Chooser,
    ) -> Result<Self, Error> {
        let is_counting = rules.counted != Default::default();
        let room = words_that_fit(shape, first_shelves(variants)[variants.len()]);
        let (mut too_large, mut failure) = (Vec::new(), None);
        let mut choices = VecDeque::from(Tracking::choices(shape, variants, chooser, is_counting));
        while let Some(tracking) = choices.pop_front() {
            let is_exact = tracking.is_exact;
            match Self::with(tracking.clone(), shape, variants, rules, chooser) {
                Ok(plan) if plan.junctions.words() <= room => return Ok(plan),
                Ok(plan) => {
                    if !tracking.is_ordered && tracking.groups.len() > 1 && too_large.is_empty() {
                        // The last resort is the order of one of its ways, for all of them.
                        choices.retain(|it| it.beam.is_none() && !it.is_exact);
                        choices.push_back(tracking.in_order_of(plan.families_of_a_way(variants)));
                    }
                    too_large.push(plan);
                }
                Err(Failure::NoWay(reason)) if is_exact => return Err(Error::check_failed(reason)),
                Err(Failure::NoWay(reason)) => {
                    _ = failure.get_or_insert(Error::check_failed(reason))
                }
                Err(Failure::TooComplex(reason)) => failure = Some(reason.into()),
            }
        }
        // Only the backend can tell for sure what fits.
        let smallest = too_large.into_iter().min_by_key(|plan| plan.junctions.words());
        smallest.ok_or_else(|| failure.expect("there is always a tracking to try"))
    }

    /// Starts again with each key that turns out to need a mark.
    fn with(
        mut tracking: Tracking,
        shape: Shape,
        variants: &[Variant],
        rules: WayRules<'_>,
        chooser: Chooser,
    ) -> Result<Self, Failure> {
        loop {
            let explorer = Explorer::new(shape, variants, rules, chooser, &tracking);
            let mut explorer = explorer.map_err(Failure::TooComplex)?;
            let states = explorer.explore().map_err(Failure::TooComplex)?;
            let mut missed = std::mem::take(&mut explorer.missed_keys);
            if missed.is_empty() {
                let Some(plan) = Self::of_states(&explorer, &states, rules, chooser) else {
                    let by_compiler =
                        || Self::with(tracking.clone(), shape, variants, rules, Chooser::Compiler);
                    let needs_retries = chooser == Chooser::Game && by_compiler().is_ok();
                    return Err(Failure::NoWay(unfit::explain(&explorer, &states, needs_retries)));
                };
                missed = plan.keys_out_of_reach(variants);
                if missed.is_empty() {
                    return Ok(plan);
                }
            }
            tracking.keys.extend(
                missed.iter().map(|&key| explorer.optional_keys.0[key].clone()).collect::<Vec<_>>(),
            );
        }
    }

    fn of_states(
        explorer: &Explorer<'_>,
        states: &States,
        rules: WayRules<'_>,
        chooser: Chooser,
    ) -> Option<Self> {
        let mut whole = weighed(explorer, states);
        let first: Vec<_> =
            whole.extract_if(.., |state, _| state.is_start()).flat_map(|(_, fork)| fork).collect();
        let mut weighed = vec![Some(first).filter(|first| !first.is_empty())?];
        let mut numbers = BTreeMap::new();
        let mut pending: BTreeSet<WayState> = BTreeSet::new();
        loop {
            pending.extend(weighed[weighed.len() - 1].iter().filter_map(|(step, _)| step.next));
            let Some(state) = pending.pop_first() else { break };
            numbers.insert(state, weighed.len());
            weighed.extend(whole.remove(&state));
        }
        let forks: Vec<_> = weighed.iter().map(|fork| steps(fork, &numbers)).collect();
        let junctions = match chooser {
            Chooser::Compiler => Junctions::default(),
            Chooser::Game => Junctions::smallest(&forks, numberings(&numbers), &chances(&weighed)),
        };
        Some(Self {
            shape: explorer.shape,
            forks,
            pools: explorer.pools.clone(),
            fillers: explorer.fillers.clone(),
            keys: explorer.optional_keys.clone(),
            junctions,
            identical_neighbours: rules.identical_neighbours,
            reachable_side_rooms: rules.reachable_side_rooms,
            is_counting: rules.counted != Default::default(),
        })
    }

    /// For each step of one way, a family that it can draw.
    fn families_of_a_way<'a>(&'a self, variants: &'a [Variant]) -> impl Iterator<Item = usize> {
        let mut rng = Rng::new(0, 0);
        let first = self.draw_step(0, &mut rng);
        let steps = std::iter::successors(first, move |step| self.draw_step(step.next?, &mut rng));
        steps.map(|step| variants[self.pools[step.pool][0]].family)
    }

    /// The optional keys of the chunks that no way comes to with what they need. With marks for
    /// those keys, the plan knows that it never draws them.
    fn keys_out_of_reach(&self, variants: &[Variant]) -> VecSet<usize> {
        if self.keys.0.is_empty() {
            return VecSet::new();
        }
        let mut may_hold = vec![VecSet::new(); self.forks.len()];
        let (mut drawn, mut lacking) = (VecSet::new(), VecSet::new());
        for (fork, step) in
            self.forks.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |it| (at, it)))
        {
            let mut onwards = may_hold[fork].clone();
            for index in self.candidates(variants, step.pool, step.row()) {
                let keys = self.keys_of(step, &variants[index]);
                lacking.extend(keys.needs.difference(&may_hold[fork]).map(|&key| (index, key)));
                if keys.needs.is_subset(&may_hold[fork]) {
                    drawn.insert(index);
                    onwards.extend(keys.gives);
                }
            }
            step.next.into_iter().for_each(|next| may_hold[next].extend(&onwards));
        }
        lacking
            .into_iter()
            .filter(|(index, _)| !drawn.contains(index))
            .map(|(_, key)| key)
            .collect()
    }
}

/// About how many words of tables the playfield has room for, besides the tower, the library and the
/// program's code.
fn words_that_fit(shape: Shape, shelves: usize) -> usize {
    const CODE: usize = 1500;
    const CELLS_PER_WORD: usize = 4;
    let shelf = (shape.chunk.width + 3) * shape.chunk.height;
    let taken = shape.size().area() + shelves * shelf as usize + CODE;
    Level::MAX_SIZE.area().saturating_sub(taken) / CELLS_PER_WORD
}

fn steps(fork: &[Weighed<'_>], numbers: &BTreeMap<WayState, usize>) -> Vec<Step> {
    let step = |(at, (step, ways)): (usize, &Weighed<'_>)| {
        let rest: f64 = fork[at..].iter().map(|(_, ways)| ways).sum();
        let odds = (ways / rest * f64::from(ODDS_RANGE)).round() as u32;
        Step {
            block: step.block,
            pool: step.pool,
            on_way: step.heading.is_some(),
            is_walled: step.is_walled,
            ends: step.ends,
            odds: if at + 1 == fork.len() { ODDS_RANGE } else { odds.clamp(1, ODDS_RANGE - 1) },
            next: step.next.map(|next| numbers[&next]),
        }
    };
    fork.iter().enumerate().map(step).collect()
}

fn chances(forks: &[Vec<Weighed<'_>>]) -> Vec<Vec<f64>> {
    let shares = |fork: &Vec<Weighed<'_>>| {
        let all: f64 = fork.iter().map(|(_, ways)| ways).sum();
        fork.iter().map(|(_, ways)| ways / all).collect()
    };
    forks.iter().map(shares).collect()
}
