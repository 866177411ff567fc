//! A plan as the game holds it.
//!
//! A fork is a *junction*, which is where the way is and how it comes in, and a *stage*, which is
//! what it has placed and gathered so far. The game has a register for each. It stores a junction's
//! turns once for all stages, each with the stages in which it still leads to the exit.

use crate::model::sorted::VecSet;

use std::collections::BTreeMap;

use super::{ODDS_RANGE, Step};

/// The rounds in which the turns' odds are fitted.
const ROUNDS: usize = 30;

/// The stages that one word of the game's tables has bits for.
pub(crate) const STAGES_PER_WORD: usize = 12;

/// What a fork is made of. Both count from 0, where the way starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub junction: usize,
    pub stage: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Junctions {
    pub stages: usize,
    /// The turns of each junction. A turn leads to a later one.
    pub turns: Vec<Vec<Turn>>,
    /// For each fork, its junction, and which of that one's turns each of its steps is.
    forks: Vec<(usize, Vec<usize>)>,
}

/// The steps of a junction's forks that differ in nothing but their stage.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    /// One of them: its fork, and its index there.
    pub example: (usize, usize),
    pub next: Option<usize>,
    /// What it adds to the stage, modulo the number of stages.
    pub advance: usize,
    pub open_in: VecSet<usize>,
    /// Its weight among the turns that are open, from 1 to [`ODDS_RANGE`].
    pub odds: u32,
}

impl Junctions {
    /// With the one of `numberings` that takes the least room. `chances` has each step's share of
    /// its fork.
    pub(super) fn smallest(
        forks: &[Vec<Step>],
        numberings: Vec<Vec<Place>>,
        chances: &[Vec<f64>],
    ) -> Self {
        let all = numberings.iter().map(|places| Self::new(forks, places));
        let mut junctions = all.min_by_key(Self::words).expect("there is a numbering");
        junctions.fit_odds(forks, chances);
        junctions
    }

    fn new(forks: &[Vec<Step>], places: &[Place]) -> Self {
        let count = |of: fn(&Place) -> usize| places.iter().map(of).max().unwrap_or(0) + 1;
        let (stages, turns) = (count(|it| it.stage), vec![Vec::new(); count(|it| it.junction)]);
        let mut junctions = Self { stages, turns, forks: Vec::new() };
        let mut known = BTreeMap::new();
        for (fork, (steps, &Place { junction, stage })) in forks.iter().zip(places).enumerate() {
            let turns = &mut junctions.turns[junction];
            let choice = |(index, step): (usize, &Step)| {
                let next = step.next.map(|next| places[next].junction);
                let advance =
                    step.next.map_or(0, |next| (places[next].stage + stages - stage) % stages);
                let key = (junction, step.block, step.pool, step.ends, next, advance);
                let choice = *known.entry(key).or_insert_with(|| {
                    turns.push(Turn {
                        example: (fork, index),
                        next,
                        advance,
                        open_in: VecSet::new(),
                        odds: 1,
                    });
                    turns.len() - 1
                });
                turns[choice].open_in.insert(stage);
                choice
            };
            junctions.forks.push((junction, steps.iter().enumerate().map(choice).collect()));
        }
        junctions
    }

    /// A turn has one weight for all stages. This finds those with which each is taken as often as
    /// its steps would be, by the usual iteration for a choice among changing options.
    fn fit_odds(&mut self, forks: &[Vec<Step>], chances: &[Vec<f64>]) {
        let for_each_turn = |value| -> Vec<Vec<f64>> {
            self.turns.iter().map(|it| vec![value; it.len()]).collect()
        };
        let (mut visits, mut taken) = (vec![0.0; forks.len()], for_each_turn(0.0));
        visits[0] = 1.0;
        for (fork, (junction, choices)) in self.forks.iter().enumerate() {
            for ((step, chance), &choice) in forks[fork].iter().zip(&chances[fork]).zip(choices) {
                let flow = visits[fork] * chance;
                taken[*junction][choice] += flow;
                step.next.into_iter().for_each(|next| visits[next] += flow);
            }
        }
        let mut weights = for_each_turn(1.0);
        for _ in 0..ROUNDS {
            let mut offered = for_each_turn(0.0);
            for ((junction, choices), visits) in self.forks.iter().zip(&visits) {
                let total: f64 = choices.iter().map(|&choice| weights[*junction][choice]).sum();
                choices.iter().for_each(|&choice| offered[*junction][choice] += visits / total);
            }
            let ratios = taken.iter().flatten().zip(offered.iter().flatten());
            weights
                .iter_mut()
                .flatten()
                .zip(ratios)
                .for_each(|(it, (taken, offered))| *it = taken / offered);
        }
        for (turns, weights) in self.turns.iter_mut().zip(weights) {
            let scale = f64::from(ODDS_RANGE) / weights.iter().copied().fold(0.0, f64::max);
            turns
                .iter_mut()
                .zip(weights)
                .for_each(|(turn, it)| turn.odds = ((it * scale).round() as u32).max(1));
        }
    }

    /// The odds of step number `index` of `fork`.
    pub fn odds(&self, fork: usize, index: usize) -> u32 {
        let (junction, choices) = &self.forks[fork];
        self.turns[*junction][choices[index]].odds
    }

    /// The index of the step of `fork` that is its junction's turn number `choice`, if that is open.
    pub fn step_of(&self, fork: usize, choice: usize) -> Option<usize> {
        self.forks[fork].1.iter().position(|&it| it == choice)
    }

    /// About how many words of the game's tables it takes.
    pub(super) fn words(&self) -> usize {
        let open: VecSet<_> = self.turns.iter().flatten().map(|turn| &turn.open_in).collect();
        let turns: usize = self.turns.iter().map(Vec::len).sum();
        self.turns.len() + 3 * turns + open.len() * self.stages.div_ceil(STAGES_PER_WORD)
    }
}
