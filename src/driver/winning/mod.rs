//! Giving each level its verdict and its tape, and drawing again where a play is lost.

mod brief;
pub(crate) mod judge;
mod level_solver;
mod probes;
pub(crate) mod refusal;
mod verdict;

pub(crate) use brief::solve_briefly;
pub(crate) use level_solver::{FULL_BUDGET, LevelSolver, Loss, QUICK_BUDGET};
pub use verdict::{Verdict, Winnable};

use self::judge::{Judgement, hopeless, judge};
use self::level_solver::FIRST_BUDGET;
use super::{BuiltLevel, BuiltTape, Compiler, Draw};
use crate::diag::Diagnostics;
use crate::model::tape::Tape;
use crate::source::manifest::Requirement;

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
        Purpose::Verdict(match self.requirement(index).map(|it| it.value) {
            Some(Requirement::Proved) => Verdict::Proved,
            _ => Verdict::Sampled,
        })
    }
}

impl Draw {
    /// Whether another draw may take the place of this one, which has given `levels`.
    pub fn may_be_replaced(self, levels: &[BuiltLevel]) -> bool {
        !self.is_pinned && levels.iter().any(|it| it.has_other_draws)
    }
}

/// A floor's levels as they go into the set, each with its verdict and its tape if it has one.
pub(crate) struct SolvedFloor {
    pub levels: Vec<BuiltLevel>,
    /// Why the first play of the first draw was lost.
    pub first_loss: Option<Loss>,
    /// For each level, the lost play that ended its plays.
    pub losses: Vec<Option<Loss>>,
    /// What the compiler had to say of the draw that was kept, unless that is the first.
    pub warnings: Diagnostics,
}

/// Plays `levels`, which are the floor at `index` in `draw`. Unless that is pinned, a floor that
/// falls short is drawn again. If all draws do, the first that loses no play is kept, or else the
/// very first.
pub(crate) fn solve_with_retries(
    compiler: &Compiler<'_>,
    index: usize,
    (draw, levels): (Draw, Vec<BuiltLevel>),
    purpose: Purpose,
) -> SolvedFloor {
    let mut kept = SolvedFloor::played_once(levels, Diagnostics::new(), purpose);
    let first_loss = kept.losses.iter().flatten().next().cloned();
    let mut is_played_out = first_loss.is_none();
    let mut suffices = is_played_out && kept.suffices(purpose);
    let is_final = !draw.may_be_replaced(&kept.levels);
    let bytes = |levels: &[BuiltLevel]| Vec::from_iter(levels.iter().map(|it| it.bytes.clone()));
    let mut tried = vec![bytes(&kept.levels)];
    for attempt in (1..DRAWS).take_while(|_| !is_final) {
        if suffices {
            break;
        }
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
        let mut again = SolvedFloor::played_once(levels, warnings, purpose);
        suffices = again.is_won() && again.suffices(purpose);
        if suffices || (again.is_won() && !kept.is_won()) {
            (kept, is_played_out) = (again, true);
        }
    }
    if !is_played_out && (purpose != Purpose::Tape || tried.len() == 1) {
        kept.play_on(purpose);
    }
    SolvedFloor { first_loss, ..kept }
}

impl SolvedFloor {
    pub fn unplayed(levels: Vec<BuiltLevel>) -> Self {
        let losses = vec![None; levels.len()];
        Self { levels, first_loss: None, losses, warnings: Diagnostics::new() }
    }

    fn played_once(mut levels: Vec<BuiltLevel>, warnings: Diagnostics, purpose: Purpose) -> Self {
        let play = |level: &mut BuiltLevel| {
            let doomed = if purpose == Purpose::Tape { None } else { hopeless(level) };
            let won = doomed.map_or_else(|| LevelSolver::of(level)?.win_first(), Err);
            won.map(|tape| level.tape = Some(BuiltTape::new(tape))).err()
        };
        let losses = levels.iter_mut().map(play).collect();
        Self { levels, first_loss: None, losses, warnings }
    }

    fn is_won(&self) -> bool {
        self.losses.iter().all(Option::is_none)
    }

    /// Plays on from a first play that was won, and tells whether the floor is good enough.
    fn suffices(&mut self, purpose: Purpose) -> bool {
        let Purpose::Verdict(least) = purpose else { return true };
        self.play_on(purpose);
        self.levels.iter().all(|level| level.winnable.verdict >= least)
    }

    /// Plays the other seeds.
    fn play_on(&mut self, purpose: Purpose) {
        for (level, loss) in self.levels.iter_mut().zip(&mut self.losses) {
            let won = level.tape.take().map(|it| Ok(it.tape));
            let Some(first) = loss.take().map(Err).or(won) else { continue };
            let judged = match (LevelSolver::of(level), purpose) {
                (Ok(solver), Purpose::Tape) => first.or_else(|it| any_tape(&solver, it)).into(),
                (Ok(solver), Purpose::Verdict(_)) if solver.is_simulated() => {
                    judge(level, &solver, first)
                }
                _ => Judgement::from(first),
            };
            (level.winnable, level.tape) = (judged.winnable, judged.tape.map(BuiltTape::new));
            *loss = judged.loss;
        }
    }
}

/// A tape with one of the next seeds, or else `loss`.
fn any_tape(solver: &LevelSolver<'_>, loss: Loss) -> Result<Tape, Loss> {
    let seeds = (2..=SEEDS_FOR_A_TAPE).filter(|_| solver.built.only_seed.is_none());
    seeds.into_iter().find_map(|seed| solver.win(seed, FIRST_BUDGET).ok()).ok_or(loss)
}
