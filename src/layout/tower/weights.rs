//! How likely each step of a way is. All ways are about as likely, but that locks spread over the rows.

use std::collections::BTreeMap;

use super::explore::Explorer;
use super::shape::Extent;
use super::way_state::{Transition, WayState};

/// The rounds in which the rows' shares of the locks are evened out.
const ROUNDS: usize = 8;

/// A transition that leads to an exit, and its share of all the ways that do.
pub(super) type Weighed<'a> = (&'a Transition, f64);

pub(super) type States = BTreeMap<WayState, Vec<Transition>>;

type Forks<'a> = BTreeMap<WayState, Vec<Weighed<'a>>>;

/// The transitions of `states` that lead to an exit with all required chunks placed.
pub(super) fn weighed<'a>(explorer: &Explorer<'_>, states: &'a States) -> Forks<'a> {
    let lock_row = |step: &Transition| {
        let first = &explorer.variants[explorer.pools[step.pool][0]];
        first.chunk.rules.places_lock().then_some(step.block.first.row)
    };
    let mut favours = vec![1.0; explorer.shape.rows];
    let rounds =
        if explorer.variants.iter().any(|it| it.chunk.rules.places_lock()) { ROUNDS } else { 0 };
    for _ in 0..rounds {
        let forks =
            by_ways(explorer, states, |step| lock_row(step).map_or(1.0, |row| favours[row]));
        let mut shares = vec![0.0; favours.len()];
        follow(&forks, |step, flow| lock_row(step).into_iter().for_each(|row| shares[row] += flow));
        let greatest = shares.iter().copied().fold(0.0, f64::max);
        favours
            .iter_mut()
            .zip(shares)
            .filter(|it| it.1 > 0.0)
            .for_each(|(favour, share)| *favour *= (greatest / share).sqrt());
    }
    by_ways(explorer, states, |step| lock_row(step).map_or(1.0, |row| favours[row]))
}

/// Weighs each step by the ways that go on from it, times its `favour`.
fn by_ways<'a>(
    explorer: &Explorer<'_>,
    states: &'a States,
    favour: impl Fn(&Transition) -> f64,
) -> Forks<'a> {
    let mut whole = Forks::new();
    for (&state, transitions) in states.iter().rev() {
        let ways_after = |step: &Transition| match step.next {
            Some(next) => whole.get(&next).map(|fork| total(fork)),
            None => (!step.marks & explorer.all_required() == 0).then_some(1.0),
        };
        let fork = Vec::from_iter(
            transitions.iter().filter_map(|step| Some((step, ways_after(step)? * favour(step)))),
        );
        if !fork.is_empty() {
            whole.insert(state, shared_by_weight(explorer, &fork));
        }
    }
    whole
}

fn total(fork: &[Weighed<'_>]) -> f64 {
    fork.iter().map(|(_, ways)| ways).sum()
}

/// Tells `take` of each step, with a number in proportion to how often it is taken.
fn follow(forks: &Forks<'_>, mut take: impl FnMut(&Transition, f64)) {
    let mut visits = BTreeMap::new();
    for (state, fork) in forks {
        let all = total(fork);
        let come = if state.is_start() { all } else { visits.get(state).copied().unwrap_or(0.0) };
        for &(step, ways) in fork {
            take(step, come * ways / all);
            step.next
                .into_iter()
                .for_each(|next| *visits.entry(next).or_insert(0.0) += come * ways / all);
        }
    }
}

/// Transitions in one direction are one way between them, which they share by their pools' weights.
/// A big room's is a further way, which counts as much as its weight does beside theirs.
fn shared_by_weight<'a>(explorer: &Explorer<'_>, fork: &[Weighed<'a>]) -> Vec<Weighed<'a>> {
    let weight = |(step, _): &Weighed<'_>| -> f64 {
        explorer.members(step.pool, step.block.first.row).map(|it| f64::from(it.weight)).sum()
    };
    let weights: Vec<f64> = fork.iter().map(weight).collect();
    let alike = |step: &Transition| -> f64 {
        let is_alike = |it: &Transition| (it.heading, it.block) == (step.heading, step.block);
        fork.iter().zip(&weights).filter(|((it, _), _)| is_alike(it)).map(|it| it.1).sum()
    };
    let heaviest = || fork.iter().map(|(step, _)| alike(step)).fold(0.0, f64::max);
    let shared = |(&(step, ways), weight): (&Weighed<'a>, &f64)| {
        if step.block.extent == Extent::ONE {
            return (step, ways * (weight / alike(step)));
        }
        // In each row that a tall room takes the way past, it could have gone on from any column.
        let passed = step.heading.map_or(0, |_| step.block.extent.rows - 1);
        let forgone: f64 = (0..passed).map(|_| explorer.shape.columns as f64).product();
        (step, ways * forgone * (weight / heaviest()))
    };
    fork.iter().zip(&weights).map(shared).collect()
}
