//! Choosing the plays of one level, and giving it the verdict that they earn.

use rayon::prelude::*;

use super::level_solver::{FULL_BUDGET, LevelSolver, Loss, QUICK_BUDGET};
use super::probes::Probe;
use super::{Verdict, Winnable};
use crate::check::Chooser;
use crate::driver::BuiltLevel;
use crate::map::Gap;
use crate::model::parallel::par_map;
use crate::model::sorted::VecSet;
use crate::model::tape::Tape;

/// The plays of a level with a proof, which they might refute, and the fewest of one without.
const PROVED_PLAYS: usize = 8;
const SAMPLED_PLAYS: usize = 32;

/// The game's seeds that are searched for the drawings that a level has.
const SEARCHED_SEEDS: u32 = 256;

/// The plays that are begun together.
const BATCH: usize = 8;

/// What the plays of a level have come to.
pub(crate) struct Judgement {
    pub winnable: Winnable,
    pub tape: Option<Tape>,
    /// The lost play that ended them.
    pub loss: Option<Loss>,
}

/// One play earns no verdict.
impl From<Result<Tape, Loss>> for Judgement {
    fn from(play: Result<Tape, Loss>) -> Self {
        Self { winnable: Winnable::default(), loss: play.clone().err(), tape: play.ok() }
    }
}

enum Trial<'a> {
    Seed(u32),
    Probe(Probe<'a>),
}

impl Probe<'_> {
    /// Runs `play` on its level.
    fn played<T>(&self, play: impl FnOnce(&LevelSolver<'_>) -> Result<T, Loss>) -> Result<T, Loss> {
        play(&LevelSolver::of(&self.level()?)?).map_err(|loss| self.explain(loss))
    }
}

/// Why some play of `level` cannot be won, as far as that shows without a search.
pub(crate) fn hopeless(level: &BuiltLevel) -> Option<Loss> {
    if level.gaps.is_empty() || level.only_seed.is_some() {
        return None;
    }
    let is_doomed = |probe: &Probe<'_>| probe.played(|solver| solver.check_hope()).err();
    level
        .flaw
        .clone()
        .map(Loss::from)
        .or_else(|| Probe::draws(level, false).iter().find_map(is_doomed))
}

/// What keeps `level` from being proved, given a `tape` that wins it.
pub(crate) fn gaps(level: &BuiltLevel, solver: &LevelSolver<'_>, tape: Option<&Tape>) -> Vec<Gap> {
    let wins_every_play = |tape| match level.expected.chooser() {
        Chooser::Player => false,
        _ if level.only_seed.is_some() => true,
        Chooser::Game => false,
        Chooser::Compiler => solver.wins_without_luck(tape),
    };
    let is_proved = level.gaps.is_empty() || tape.is_some_and(wins_every_play);
    if is_proved { Vec::new() } else { level.gaps.clone() }
}

/// Plays `level` on from its `first` play, until one is lost.
pub(crate) fn judge(
    level: &BuiltLevel,
    solver: &LevelSolver<'_>,
    first: Result<Tape, Loss>,
) -> Judgement {
    let first = first.or_else(|loss| match loss.is_certain {
        true => Err(loss),
        false => solver.win(solver.first_seed(), FULL_BUDGET),
    });
    let gaps = gaps(level, solver, first.as_ref().ok());
    let (won, loss) = match &first {
        Ok(tape) => {
            let known = Some(tape).filter(|_| level.expected.machine().is_none());
            let (won, loss) = play_all(&others(level, solver, gaps.is_empty()), solver, known);
            (1 + won, loss)
        }
        Err(loss) => (0, Some(loss.clone())),
    };
    let blamed = loss.as_ref().and_then(|loss| loss.chunk.clone());
    let mut winnable = Winnable::new(&gaps, (won, won + usize::from(loss.is_some())), blamed);
    if level.is_finished() && loss.as_ref().is_some_and(|loss| !loss.is_certain) {
        winnable.verdict = Verdict::Unchecked;
    }
    Judgement { winnable, tape: first.ok(), loss }
}

/// The first lost play among the probes of `level`.
pub(crate) fn lost_probe(level: &BuiltLevel, solver: &LevelSolver<'_>) -> Option<Loss> {
    level.only_seed.is_none().then_some(())?;
    let probes = Probe::all(level, solver.level()).into_iter().map(Trial::Probe);
    hopeless(level).or_else(|| play_all(&Vec::from_iter(probes), solver, None).1)
}

/// The plays of `level` after its first.
fn others<'a>(level: &'a BuiltLevel, solver: &LevelSolver<'_>, is_proved: bool) -> Vec<Trial<'a>> {
    if level.only_seed.is_some() {
        return Vec::new();
    }
    let is_probed = !is_proved && !level.is_finished();
    let probes = if is_probed { Probe::all(level, solver.level()) } else { Vec::new() };
    let count = match is_proved {
        true => PROVED_PLAYS,
        false => SAMPLED_PLAYS.saturating_sub(probes.len()).max(SAMPLED_PLAYS / 2),
    };
    let mut seeds = covering_seeds(solver);
    let unused = Vec::from_iter((1..).filter(|it| !seeds.contains(it)).take(count));
    seeds.extend(unused.into_iter().take(count.saturating_sub(seeds.len())));
    let seeds = seeds.into_iter().skip(1).map(Trial::Seed);
    seeds.chain(probes.into_iter().map(Trial::Probe)).collect()
}

/// Seeds from 1 with which a level has each drawing that no probe can stand for.
fn covering_seeds(solver: &LevelSolver<'_>) -> VecSet<u32> {
    let (mut unmet, mut seeds) = (VecSet::from_iter(solver.check.rare_drawings()), VecSet::new());
    for seed in 1..=SEARCHED_SEEDS {
        let before = unmet.len();
        if before == 0 {
            break;
        } else if let Ok(woken) = solver.check.run(seed) {
            unmet.retain(|it| !woken.drawn.drawings.contains(it));
        }
        seeds.extend((unmet.len() < before).then_some(seed));
    }
    seeds
}

/// Plays `trials` until one is lost, and returns how many were won before it. The keys of `known`
/// are tried first.
fn play_all(
    trials: &[Trial<'_>],
    solver: &LevelSolver<'_>,
    known: Option<&Tape>,
) -> (usize, Option<Loss>) {
    let play = |trial: &Trial<'_>, budget| match trial {
        Trial::Seed(seed) if known.is_some_and(|tape| solver.wins_again(tape, *seed)) => None,
        Trial::Seed(seed) => solver.win(*seed, budget).err(),
        Trial::Probe(probe) => probe.played(|solver| solver.play(1, budget)).err(),
    };
    for (done, batch) in (0..).step_by(BATCH).zip(trials.chunks(BATCH)) {
        let losses = par_map(batch, |trial| play(trial, QUICK_BUDGET));
        let lost =
            Vec::from_iter(losses.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))));
        // The lost plays get the full budget, two at a time, for as long as that helps.
        for pair in lost.chunks(2) {
            let again = |(at, loss): &(usize, Loss)| match loss.is_certain {
                true => Some((*at, loss.clone())),
                false => Some((*at, play(&batch[*at], FULL_BUDGET)?)),
            };
            if let Some((at, loss)) = pair.par_iter().find_map_first(again) {
                return (done + at, Some(loss));
            }
        }
    }
    (trials.len(), None)
}
