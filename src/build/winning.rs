//! Giving each level its verdict and its tape, and drawing again where a play is lost.

use rayon::prelude::*;

use super::plays::Plays;
use super::{BuiltLevel, BuiltTape, Compiler, Draw};
use crate::diag::Diagnostics;
use crate::layout::tower::{Gap, GapReason, Selection};
use crate::model::tape::Tape;
use crate::source::manifest::Requirement;
use crate::verify::{Miss, Verdict, Winnable};

/// The solver's budgets, in millions: for a level's first play, for each other one, and for one
/// that would otherwise count as lost.
const FIRST_BUDGET: u32 = 60;
const QUICK_BUDGET: u32 = 10;
pub(super) const FULL_BUDGET: u32 = 240;

/// The plays of a level without a proof, and of one with a proof, which they might refute.
const SAMPLED_PLAYS: u32 = 32;
const PROVED_PLAYS: u32 = 8;

/// The game's seeds that are tried for the sake of one tape.
const SEEDS_FOR_A_TAPE: u32 = 4;

/// The compiler's draws that are tried for a floor.
const DRAWS: u32 = 6;

/// What a floor is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One tape for each level.
    Tape,
    /// A verdict, which should be at least this.
    Verdict(Verdict),
}

impl Compiler<'_> {
    /// What a build plays the floor at `index` for.
    pub fn purpose(&self, index: usize) -> Purpose {
        Purpose::Verdict(
            self.requirement(index).map_or(Verdict::Sampled, |it| verdict_for(it.value)),
        )
    }
}

pub(super) fn verdict_for(requirement: Requirement) -> Verdict {
    match requirement {
        Requirement::Sampled => Verdict::Sampled,
        Requirement::Proved => Verdict::Proved,
    }
}

/// A floor's levels as they go into the set, each with its verdict and its tape if it has one.
pub(crate) struct SolvedFloor {
    pub levels: Vec<BuiltLevel>,
    /// Why the first play of the first draw was lost.
    pub first_miss: Option<Miss>,
    /// The lost plays, each with its level's index and the game's seed.
    pub misses: Vec<(usize, u32, Miss)>,
    /// What the compiler had to say of the draw that was kept, unless that is the first.
    pub warnings: Diagnostics,
}

/// Plays `levels`, which are the floor at `index` in `draw`. Unless that is pinned, a floor that
/// falls short is drawn again. If all draws do, the first is kept.
pub(crate) fn solve_with_retries(
    compiler: &Compiler<'_>,
    index: usize,
    (draw, levels): (Draw, Vec<BuiltLevel>),
    purpose: Purpose,
) -> SolvedFloor {
    let mut first = SolvedFloor::new(levels, Diagnostics::new());
    first.play_first();
    first.first_miss = first.misses.first().map(|(.., miss)| miss.clone());
    let is_played_out = first.misses.is_empty();
    if is_played_out && first.suffices(purpose) {
        return first;
    }
    let bytes = |levels: &[BuiltLevel]| Vec::from_iter(levels.iter().map(|it| it.bytes.clone()));
    let mut tried = vec![bytes(&first.levels)];
    for attempt in (1..DRAWS).take_while(|_| !draw.is_pinned) {
        // A draw that does not fit is one less.
        let mut warnings = Diagnostics::new();
        let Ok(mut levels) = compiler.floor(index, Draw { attempt, ..draw }, &mut warnings) else {
            continue;
        };
        if tried.contains(&bytes(&levels)) {
            continue;
        }
        tried.push(bytes(&levels));
        levels.iter_mut().for_each(|level| level.draw = Some(attempt + 1));
        let mut again = SolvedFloor::new(levels, warnings);
        again.play_first();
        if again.misses.is_empty() && again.suffices(purpose) {
            return SolvedFloor { first_miss: first.first_miss, ..again };
        }
    }
    if !is_played_out && (purpose != Purpose::Tape || tried.len() == 1) {
        first.play_on(purpose);
    }
    first
}

impl SolvedFloor {
    pub fn new(levels: Vec<BuiltLevel>, warnings: Diagnostics) -> Self {
        Self { levels, first_miss: None, misses: Vec::new(), warnings }
    }

    /// Plays each level with the game's seed 1.
    fn play_first(&mut self) {
        for (index, level) in self.levels.iter_mut().enumerate() {
            match Plays::of(level).map_err(Miss::from).and_then(|it| it.win(1, FIRST_BUDGET)) {
                Ok(tape) => level.tape = Some(BuiltTape::new(tape)),
                Err(miss) => self.misses.push((index, 1, miss)),
            }
        }
    }

    /// Plays on from a first play that was won, and tells whether the floor is good enough.
    fn suffices(&mut self, purpose: Purpose) -> bool {
        let Purpose::Verdict(least) = purpose else { return true };
        self.play_on(purpose);
        self.levels.iter().all(|level| level.winnable.verdict >= least)
    }

    /// Plays the other seeds.
    fn play_on(&mut self, purpose: Purpose) {
        let mut firsts = std::mem::take(&mut self.misses);
        for (index, level) in self.levels.iter_mut().enumerate() {
            let missed = firsts.iter().position(|it| it.0 == index).map(|at| firsts.remove(at).2);
            let Some(first) = missed.map(Err).or(level.tape.take().map(|it| Ok(it.tape))) else {
                continue;
            };
            let (winnable, results) = match (Plays::of(level), purpose) {
                (Ok(plays), Purpose::Tape) => {
                    (Winnable::default(), vec![first.or_else(|it| any_tape(&plays, it))])
                }
                (Ok(plays), Purpose::Verdict(_)) if plays.are_simulated() => {
                    judge(level, &plays, first)
                }
                _ => (Winnable::default(), vec![first]),
            };
            level.winnable = winnable;
            for (seed, result) in (1..).zip(results) {
                match result {
                    Ok(tape) => _ = level.tape.get_or_insert_with(|| BuiltTape::new(tape)),
                    Err(miss) => self.misses.push((index, seed, miss)),
                }
            }
        }
    }
}

/// A tape with one of the next seeds, or else `miss`.
fn any_tape(plays: &Plays<'_>, miss: Miss) -> Result<Tape, Miss> {
    let seeds = (2..=SEEDS_FOR_A_TAPE).filter(|_| !miss.is_final);
    seeds.into_iter().find_map(|seed| plays.win(seed, FIRST_BUDGET).ok()).ok_or(miss)
}

/// What keeps `level` from being proved, given a `tape` that wins it.
pub(super) fn gaps(level: &BuiltLevel, plays: &Plays<'_>, tape: Option<&Tape>) -> Vec<Gap> {
    let is_one_layout = level.tower().is_none_or(|it| matches!(it.selection, Selection::Fixed(_)));
    match level.tower() {
        Some(tower) if tower.gaps.is_empty() => Vec::new(),
        _ if is_one_layout && tape.is_some_and(|tape| plays.wins_without_luck(tape)) => Vec::new(),
        Some(tower) => tower.gaps.clone(),
        None => vec![Gap::general(GapReason::NotATower)],
    }
}

/// The verdict on `level`, and the result of each play from the `first` on.
fn judge(
    level: &BuiltLevel,
    plays: &Plays<'_>,
    first: Result<Tape, Miss>,
) -> (Winnable, Vec<Result<Tape, Miss>>) {
    let gaps = gaps(level, plays, first.as_ref().ok());
    let count = if gaps.is_empty() && first.is_ok() { PROVED_PLAYS } else { SAMPLED_PLAYS };
    let known = first.as_ref().ok().filter(|_| level.tower().is_none());
    let play = |seed| match known.and_then(|tape| plays.reuse(tape, seed)) {
        Some(tape) => Ok(tape),
        None => plays.win(seed, QUICK_BUDGET),
    };
    let others: Vec<_> = (2..=count).into_par_iter().map(play).collect();
    let mut results: Vec<_> = [first].into_iter().chain(others).collect();

    // The lost plays get the full budget, two at a time, for as long as that helps.
    let is_open = |(_, result): &(u32, &mut Result<Tape, Miss>)| {
        result.as_ref().is_err_and(|it| !it.is_final)
    };
    let mut lost: Vec<_> = (1..).zip(&mut results).filter(is_open).collect();
    for pair in lost.chunks_mut(2) {
        pair.par_iter_mut().for_each(|(seed, result)| **result = plays.win(*seed, FULL_BUDGET));
        if pair.iter().all(|(_, result)| result.is_err()) {
            break;
        }
    }
    let won = results.iter().flatten().count();
    let blamed = results.iter().filter_map(|result| result.as_ref().err()?.chunk.clone());
    (Winnable::new(&gaps, (won, results.len()), blamed), results)
}
