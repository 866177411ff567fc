//! Choosing the plays of one level, and giving it the verdict that they earn.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::BuiltLevel;
use super::plays::{FULL_BUDGET, Plays, QUICK_BUDGET};
use super::probes::Probe;
use crate::layout::tower::{Gap, GapReason, Selection};
use crate::model::tape::Tape;
use crate::verify::{Expected, Miss, Verdict, Winnable};

/// The plays of a level with a proof, which they might refute, and the fewest of one without.
const PROVED_PLAYS: usize = 8;
const SAMPLED_PLAYS: usize = 32;

/// The game's seeds that are searched for the rooms of a random dungeon.
const SEARCHED_SEEDS: u32 = 256;

/// The plays that are begun together.
const BATCH: usize = 8;

/// What the plays of a level have come to.
pub(super) struct Judgement {
    pub winnable: Winnable,
    pub tape: Option<Tape>,
    /// The lost play that ended them.
    pub miss: Option<Miss>,
}

/// One play earns no verdict.
impl From<Result<Tape, Miss>> for Judgement {
    fn from(play: Result<Tape, Miss>) -> Self {
        Self { winnable: Winnable::default(), miss: play.clone().err(), tape: play.ok() }
    }
}

enum Trial<'a> {
    Seed(u32),
    Probe(Probe<'a>),
}

impl Probe<'_> {
    /// Runs `play` on its level.
    fn played<T>(&self, play: impl FnOnce(&Plays<'_>) -> Result<T, Miss>) -> Result<T, Miss> {
        play(&Plays::of(&self.level()?)?).map_err(|miss| self.explain(miss))
    }
}

/// Why some play of `level` cannot be won, as far as that shows without a search.
pub(super) fn hopeless(level: &BuiltLevel) -> Option<Miss> {
    let is_proved = level.tower().is_some_and(|tower| tower.gaps.is_empty());
    if is_proved || level.only_seed.is_some() {
        return None;
    }
    let is_doomed = |probe: &Probe<'_>| probe.played(|plays| plays.check_hope()).err();
    level.flaw.clone().map(Miss::from).or_else(|| Probe::worst(level).iter().find_map(is_doomed))
}

/// What keeps `level` from being proved, given a `tape` that wins it.
pub(super) fn gaps(level: &BuiltLevel, plays: &Plays<'_>, tape: Option<&Tape>) -> Vec<Gap> {
    let selection = level.tower().map(|tower| &tower.selection);
    let wins_every_play = |tape| match selection {
        Some(Selection::Player) => false,
        _ if level.only_seed.is_some() => true,
        Some(Selection::Game(_)) => false,
        _ => plays.wins_without_luck(tape),
    };
    match level.tower() {
        Some(tower) if tower.gaps.is_empty() => Vec::new(),
        _ if tape.is_some_and(wins_every_play) => Vec::new(),
        Some(tower) => tower.gaps.clone(),
        None => vec![Gap::general(GapReason::NotATower)],
    }
}

/// Plays `level` on from its `first` play, until one is lost.
pub(super) fn judge(level: &BuiltLevel, plays: &Plays<'_>, first: Result<Tape, Miss>) -> Judgement {
    let first = first.or_else(|miss| match miss.is_certain {
        true => Err(miss),
        false => plays.win(plays.first_seed(), FULL_BUDGET),
    });
    let gaps = gaps(level, plays, first.as_ref().ok());
    let (won, miss) = match &first {
        Ok(tape) => {
            let known = Some(tape).filter(|_| level.tower().is_none());
            let (won, miss) = play_all(&others(level, plays, gaps.is_empty()), plays, known);
            (1 + won, miss)
        }
        Err(miss) => (0, Some(miss.clone())),
    };
    let blamed = miss.as_ref().and_then(|miss| miss.chunk.clone());
    let mut winnable = Winnable::new(&gaps, (won, won + usize::from(miss.is_some())), blamed);
    if level.is_finished() && miss.as_ref().is_some_and(|miss| !miss.is_certain) {
        winnable.verdict = Verdict::Unchecked;
    }
    Judgement { winnable, tape: first.ok(), miss }
}

/// The first lost play among the probes of `level`.
pub(super) fn lost_probe(level: &BuiltLevel, plays: &Plays<'_>) -> Option<Miss> {
    level.only_seed.is_none().then_some(())?;
    let probes = Probe::all(level, plays.level()).into_iter().map(Trial::Probe);
    hopeless(level).or_else(|| play_all(&Vec::from_iter(probes), plays, None).1)
}

/// The plays of `level` after its first.
fn others<'a>(level: &'a BuiltLevel, plays: &Plays<'_>, is_proved: bool) -> Vec<Trial<'a>> {
    if level.only_seed.is_some() {
        return Vec::new();
    }
    let is_probed = !is_proved && !level.is_finished();
    let probes = if is_probed { Probe::all(level, plays.level()) } else { Vec::new() };
    let count = match is_proved {
        true => PROVED_PLAYS,
        false => SAMPLED_PLAYS.saturating_sub(probes.len()).max(SAMPLED_PLAYS / 2),
    };
    let mut seeds = covering_seeds(level, plays);
    let unused = Vec::from_iter((1..).filter(|it| !seeds.contains(it)).take(count));
    seeds.extend(unused.into_iter().take(count.saturating_sub(seeds.len())));
    let seeds = seeds.into_iter().skip(1).map(Trial::Seed);
    seeds.chain(probes.into_iter().map(Trial::Probe)).collect()
}

/// Seeds from 1 with which a random dungeon has each of its layouts and waves.
fn covering_seeds(level: &BuiltLevel, plays: &Plays<'_>) -> BTreeSet<u32> {
    let (Expected::Generated(kit, _), Some(check)) = (&level.expected, &plays.dungeon) else {
        return BTreeSet::new();
    };
    // The last layout is only a stop-gap, and the report does not tell a wave's images apart.
    let layouts = kit.layouts.iter().rev().skip(1).map(|it| (it.name.clone(), it.mirrored));
    let waves = kit.waves.iter().map(|it| (it.name.clone(), false));
    let (mut unmet, mut seeds) = (BTreeSet::from_iter(layouts.chain(waves)), BTreeSet::new());
    for seed in 1..=SEARCHED_SEEDS {
        let before = unmet.len();
        if let Ok(dungeon) = check.run(seed) {
            dungeon.rooms.into_iter().for_each(|it| _ = unmet.remove(&(it.chunk, it.mirrored)));
            dungeon.waves.into_iter().for_each(|name| _ = unmet.remove(&(name, false)));
        }
        seeds.extend((unmet.len() < before).then_some(seed));
        if unmet.is_empty() {
            break;
        }
    }
    seeds
}

/// Plays `trials` until one is lost, and returns how many were won before it. The keys of `known`
/// are tried first.
fn play_all(
    trials: &[Trial<'_>],
    plays: &Plays<'_>,
    known: Option<&Tape>,
) -> (usize, Option<Miss>) {
    let play = |trial: &Trial<'_>, budget| match trial {
        Trial::Seed(seed) if known.is_some_and(|tape| plays.wins_again(tape, *seed)) => None,
        Trial::Seed(seed) => plays.win(*seed, budget).err(),
        Trial::Probe(probe) => probe.played(|plays| plays.play(1, budget)).err(),
    };
    for (done, batch) in (0..).step_by(BATCH).zip(trials.chunks(BATCH)) {
        let misses: Vec<_> = batch.par_iter().map(|trial| play(trial, QUICK_BUDGET)).collect();
        let lost =
            Vec::from_iter(misses.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))));
        // The lost plays get the full budget, two at a time, for as long as that helps.
        for pair in lost.chunks(2) {
            let again = |(at, miss): &(usize, Miss)| match miss.is_certain {
                true => Some((*at, miss.clone())),
                false => Some((*at, play(&batch[*at], FULL_BUDGET)?)),
            };
            if let Some((at, miss)) = pair.par_iter().find_map_first(again) {
                return (done + at, Some(miss));
            }
        }
    }
    (trials.len(), None)
}
