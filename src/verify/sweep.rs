//! Checks each floor of a manifest with many seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::{
    Attempt, Effort, Failure, FloorReport, Referee, Report, Sample, Solving, Varied, Verdict,
    Winnable, traps,
};
use crate::check::Chooser;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::set::REPORT_FORMAT;
use crate::driver::winning::{
    FULL_BUDGET, LevelSolver, Purpose, SolvedFloor, judge, refusal, solve_with_retries,
};
use crate::driver::{BuiltLevel, BuiltTape, Compiler, LevelSet};
use crate::files::output::Overwrite;
use crate::format::write_level;
use crate::layout::Recipes;
use crate::map::Gap;
use crate::model::fingerprint::fingerprint;
use crate::model::parallel::par_map;
use crate::model::tape::Tape;
use crate::source::manifest::{MOST_LEVELS, Manifest};

/// Which seeds [`verify`] tries.
#[derive(Clone)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// How many, for each floor; at most [`VerifyOptions::MOST_SEEDS`].
    pub seeds: u32,
    /// The first. Left out, it is 1 for the game and the manifest's own for the compiler.
    pub first_seed: Option<NonZeroU32>,
    /// The distance from one to the next.
    pub seed_step: NonZeroU32,
    /// How many of them, from the first, are also solved.
    pub solve: u32,
    /// Whether to look for plays that strand a living player.
    pub traps: bool,
    /// The game that is to replay the tapes.
    pub referee: Option<Referee>,
    /// Where to write a level set that has a level for each seed, and each tape found.
    pub keep: Option<PathBuf>,
    /// Which files that set may replace.
    pub overwrite: Overwrite,
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
}

impl VerifyOptions {
    /// The most seeds in one run.
    pub const MOST_SEEDS: u32 = 1_000_000;

    /// A level with a seed of its own has no other play, unless the first seed is given.
    fn game_seeds(&self, level: &BuiltLevel) -> Result<Vec<u64>, Diagnostic> {
        if let (Some(own), None) = (level.only_seed, self.first_seed) {
            return Ok(vec![own.into()]);
        }
        let seeds = self.seeds_from(1);
        if let Some(seed) = seeds.iter().find(|&&seed| seed > u32::MAX.into()) {
            let message = format!("the game's seeds end at {}, and these reach {seed}", u32::MAX);
            return Err(Diagnostic::error(message).hint("use fewer seeds or a smaller step"));
        }
        Ok(seeds)
    }

    fn seeds_from(&self, usual: u64) -> Vec<u64> {
        let first = self.first_seed.map_or(usual, |seed| seed.get().into());
        (0..self.seeds)
            .map(|index| first.wrapping_add(u64::from(index) * u64::from(self.seed_step.get())))
            .collect()
    }
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            seeds: 20,
            first_seed: None,
            seed_step: NonZeroU32::MIN,
            solve: 500,
            traps: false,
            referee: None,
            keep: None,
            overwrite: Overwrite::Own,
            recipes: Recipes::default(),
        }
    }
}

/// Checks each floor of `manifest` with many seeds, on all cores. It varies the seed of whichever
/// chooses the floor's rooms, the compiler or the game.
///
/// `progress` is called after each check and each replay, with their number in the whole run.
///
/// # Errors
/// If the manifest does not compile. A seed that fails is in the report.
pub fn verify(
    manifest: &Manifest,
    options: &VerifyOptions,
    progress: &(dyn Fn(u64) + Sync),
    diagnostics: &mut Diagnostics,
) -> Result<Report, Error> {
    if !(1..=VerifyOptions::MOST_SEEDS).contains(&options.seeds) {
        let message = format!(
            "expected from 1 to {} seeds, found {}",
            VerifyOptions::MOST_SEEDS,
            options.seeds
        );
        return Err(Diagnostic::error(message).into());
    }
    let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?;
    let all = 0..compiler.floor_count();
    let checks = |floor| {
        let seeds = compiler.seed(floor).map_or(1, |_| options.seeds);
        u64::from(seeds + options.referee.as_ref().map_or(0, |_| seeds.min(options.solve)))
    };
    let checks = all.clone().map(checks).sum();
    let kept: u64 =
        all.clone().map(|it| compiler.seed(it).map_or(1, |_| u64::from(options.seeds))).sum();
    if options.keep.is_some() && kept > MOST_LEVELS.into() {
        let message =
            format!("these seeds make {kept} levels to keep, and a set holds {MOST_LEVELS}");
        return Err(Diagnostic::error(message).hint("try fewer seeds").into());
    }
    let sweep = Sweep {
        compiler: &compiler,
        options,
        advance: &|| progress(checks),
        kept: Mutex::default(),
    };
    let compiled =
        all.map(|floor| compiler.floor(floor, compiler.first_draw(floor, None), diagnostics));
    let compiled: Vec<_> = compiled.collect::<Result<_, _>>()?;
    refusal::settle(refusal::faulty_rooms(compiled.iter().flatten()), false, diagnostics)?;
    let floors = (0..).zip(&compiled).map(|(floor, levels)| {
        sweep.with_traps(floor, levels, sweep.floor(floor, levels, diagnostics)?)
    });
    let floors: Vec<_> = floors.collect::<Result<_, _>>()?;
    if let Some(folder) = &options.keep {
        let kept = sweep.kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        let set = LevelSet::new(manifest, kept.into_values().flatten().collect())?;
        set.write(folder, options.overwrite, diagnostics)?;
    }
    let ok = floors
        .iter()
        .all(|floor| floor.all_failures().next().is_none() && floor.lost_draw.is_none());
    Ok(Report { format: REPORT_FORMAT, ok, floors })
}

/// The difficulty of a floor is judged by so many of its seeds.
const MEASURED_SEEDS: usize = 200;

/// How far a seed is followed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Built,
    Solved,
    Measured,
}

struct Sweep<'a> {
    compiler: &'a Compiler<'a>,
    options: &'a VerifyOptions,
    advance: &'a (dyn Fn() + Sync),
    /// By floor and seed.
    kept: Mutex<BTreeMap<(usize, u64), Vec<BuiltLevel>>>,
}

impl Sweep<'_> {
    fn floor(
        &self,
        index: usize,
        levels: &[BuiltLevel],
        diagnostics: &mut Diagnostics,
    ) -> Result<FloorReport, Error> {
        let name = levels.first().map_or(String::new(), |level| level.name.clone());
        let report = |varied, mut results: Vec<Result<Sample, Failure>>, program, gaps: &[Gap]| {
            let samples = results.iter_mut().flatten();
            let attempts: Vec<_> = samples.filter_map(|sample| sample.attempt.take()).collect();
            let solving = Solving::new(&attempts, self.options.referee.as_ref(), self.advance)?;
            let report = FloorReport::new(index + 1, name, varied, results, program);
            let lost: BTreeSet<u64> = solving.failures.iter().map(|failure| failure.seed).collect();
            let plays = (solving.tried - lost.len(), solving.tried + report.failures.len());
            let blamed = attempts.iter().filter_map(|(_, it)| it.last_loss.as_ref()?.chunk.clone());
            let mut winnable = Winnable::new(gaps, plays, blamed);
            let mut losses = attempts.iter().filter_map(|(_, it)| it.last_loss.as_ref());
            if varied == Varied::Nothing && losses.any(|loss| !loss.is_certain) {
                winnable.verdict = Verdict::Unchecked;
            }
            Ok(FloorReport {
                solving: (!attempts.is_empty()).then_some(solving),
                winnable,
                ..report
            })
        };
        if let [built] = levels
            && built.expected.chooser() != Chooser::Compiler
        {
            let kept = (self.options.solve > 0).then(|| self.as_built(index, levels));
            let built = kept.as_ref().map_or(built, |it| &it[0]);
            let solver = LevelSolver::of(built)?;
            let results = self.game_samples(index, &solver, diagnostics)?;
            let only_play = built.only_seed.filter(|_| self.options.first_seed.is_none());
            let gaps = judge::gaps(
                built,
                &solver,
                only_play.and_then(|_| solver.win_first().ok()).as_ref(),
            );
            return Ok(self
                .probed(report(Varied::Game, results, built.expected.program(), &gaps)?, &solver));
        }
        let (varied, seeds) = match self.compiler.seed(index) {
            Some(own) => (Varied::Compiler, self.options.seeds_from(own)),
            None => (Varied::Nothing, vec![1]),
        };
        // The first seed's level is judged as a build judges it.
        let results = self.each(&seeds, diagnostics, &|seed, depth, warnings| {
            let purpose =
                if seed == seeds[0] { self.compiler.purpose(index) } else { Purpose::Tape };
            self.compiler_sample(index, seed, (depth, purpose), warnings)
        });
        let first = results.iter().flatten().find_map(|it| it.attempt.as_ref());
        let gaps = first.map(|(_, it)| it.gaps.clone()).unwrap_or_default();
        report(varied, results, None, &gaps)
    }

    /// The levels that a build keeps of a floor whose first draw has `levels`.
    fn as_built(&self, index: usize, levels: &[BuiltLevel]) -> Vec<BuiltLevel> {
        let (draw, purpose) = (self.compiler.first_draw(index, None), self.compiler.purpose(index));
        match draw.may_be_replaced(levels) {
            true => {
                solve_with_retries(self.compiler, index, (draw, levels.to_vec()), purpose).levels
            }
            false => levels.to_vec(),
        }
    }

    /// `report` with the traps of the floor's first level, if they are asked for.
    fn with_traps(
        &self,
        index: usize,
        levels: &[BuiltLevel],
        report: FloorReport,
    ) -> Result<FloorReport, Error> {
        if !self.options.traps {
            return Ok(report);
        }
        let built = &self.as_built(index, levels)[0];
        let seeds = match built.expected.chooser() {
            Chooser::Compiler => vec![built.only_seed.unwrap_or(1).into()],
            Chooser::Game | Chooser::Player => self.options.game_seeds(built)?,
        };
        let (traps, search) = traps::find(&LevelSolver::of(built)?, &seeds);
        Ok(FloorReport { traps: Some(traps), trap_search: Some(search), ..report })
    }

    /// `report` with a lost draw that its seeds have not met, if there is one.
    fn probed(&self, mut report: FloorReport, solver: &LevelSolver<'_>) -> FloorReport {
        if report.winnable.verdict == Verdict::Sampled
            && let Some(loss) = judge::lost_probe(solver.built, solver)
        {
            let winnable = &mut report.winnable;
            (winnable.verdict, winnable.tried) = (Verdict::Failed, winnable.tried + 1);
            report.lost_draw = Some(loss.diagnostic);
        }
        report
    }

    /// What the game makes of `solver`'s level with each seed.
    fn game_samples(
        &self,
        floor: usize,
        solver: &LevelSolver<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Result<Sample, Failure>>, Diagnostic> {
        let (built, bytes) = (solver.built, Arc::from(solver.built.bytes()));
        Ok(self.each(&self.options.game_seeds(built)?, diagnostics, &|seed, depth, warnings| {
            self.keep(floor, seed, || Ok(vec![pinned(built, seed as u32, None)?]))?;
            let woken = solver.check.run(seed as u32).map_err(|fault| fault.diagnostic)?;
            let won = (depth >= Depth::Solved).then(|| solver.play_on(&woken, FULL_BUDGET));
            let whole =
                solver.check.other_floors(&woken, warnings).map_err(|fault| fault.diagnostic)?;
            warnings.extend(woken.warnings);
            if let Some(Ok(tape)) = &won {
                self.keep(floor, seed, || Ok(vec![pinned(built, seed as u32, Some(tape))?]))?;
            }
            let (drawn, measured) =
                (woken.drawn, won.iter().flatten().filter(|_| depth == Depth::Measured));
            let effort = |tape| match built.floors {
                Some(floors) => Effort::of_run(solver, floors, tape),
                None => Effort::of(solver.level(), built.play_area, &drawn.rooms, tape),
            };
            let efforts = measured.filter_map(effort).collect();
            let attempt = won.map(|won| Attempt { efforts, ..Attempt::of_play(&bytes, won) });
            let chunks = whole.drawings.into_iter().map(|(name, _)| name).collect();
            let sample =
                Sample { chunks, fingerprint: whole.fingerprint, way: whole.way, attempt: None };
            Ok(self.with_attempt(sample, seed, attempt))
        }))
    }

    /// Keeps the levels that `make` gives for `seed`, if that is asked for.
    fn keep(
        &self,
        floor: usize,
        seed: u64,
        make: impl FnOnce() -> Result<Vec<BuiltLevel>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.options.keep.is_some() {
            let levels = make()?;
            self.kept.lock().unwrap_or_else(PoisonError::into_inner).insert((floor, seed), levels);
        }
        Ok(())
    }

    fn with_attempt(&self, sample: Sample, seed: u64, attempt: Option<Attempt>) -> Sample {
        let is_replayed = self.options.referee.is_some();
        let attempt = attempt.map(|it| (seed, if is_replayed { it } else { it.without_plays() }));
        Sample { attempt, ..sample }
    }

    fn each(
        &self,
        seeds: &[u64],
        diagnostics: &mut Diagnostics,
        check: &(dyn Fn(u64, Depth, &mut Diagnostics) -> Result<Sample, Diagnostic> + Sync),
    ) -> Vec<Result<Sample, Failure>> {
        let one = |(index, &seed): (usize, &u64)| {
            let depth = match index {
                _ if index >= self.options.solve as usize => Depth::Built,
                ..MEASURED_SEEDS => Depth::Measured,
                _ => Depth::Solved,
            };
            let mut warnings = Diagnostics::new();
            let result = check(seed, depth, &mut warnings)
                .map_err(|diagnostic| Failure { seed, diagnostic });
            (self.advance)();
            (result, warnings)
        };
        let (results, warnings): (Vec<_>, Vec<_>) =
            par_map(seeds.iter().enumerate(), one).into_iter().unzip();
        diagnostics.extend(warnings.into_iter().flatten());
        results
    }

    fn compiler_sample(
        &self,
        floor: usize,
        seed: u64,
        (depth, purpose): (Depth, Purpose),
        warnings: &mut Diagnostics,
    ) -> Result<Sample, Diagnostic> {
        let draw = self.compiler.first_draw(floor, Some(seed));
        let levels = self.compiler.floor(floor, draw, warnings).map_err(Error::into_first)?;
        levels.iter().try_for_each(|level| level.check(warnings))?;
        let rooms = || levels.iter().flat_map(|level| &level.rooms);
        let choice: Vec<_> =
            rooms().map(|room| (&room.chunk, room.mirrored, room.turns, room.rect)).collect();
        let sample = Sample {
            chunks: rooms().map(|room| room.chunk.clone()).collect(),
            fingerprint: fingerprint(choice),
            way: 0,
            attempt: None,
        };
        let solves = depth >= Depth::Solved;
        let solved = match solves {
            true => solve_with_retries(self.compiler, floor, (draw, levels), purpose),
            false => SolvedFloor::unplayed(levels),
        };
        self.keep(floor, seed, || Ok(solved.levels.clone()))?;
        Ok(self.with_attempt(sample, seed, solves.then(|| floor_attempt(solved, depth))))
    }
}

/// `built` with the game's `seed` written into it, so that each play of it is the same.
fn pinned(built: &BuiltLevel, seed: u32, tape: Option<&Tape>) -> Result<BuiltLevel, Diagnostic> {
    let mut level = built.level()?;
    level.settings.random_seed = seed;
    Ok(BuiltLevel {
        bytes: write_level(&level)?,
        tape: tape.cloned().map(BuiltTape::new),
        ..built.clone()
    })
}

fn floor_attempt(
    SolvedFloor { levels, first_loss, losses, .. }: SolvedFloor,
    depth: Depth,
) -> Attempt {
    let effort = |level: &BuiltLevel| {
        let rooms = Vec::from_iter(level.rooms.iter().map(|room| room.rect));
        Effort::of(&level.level().ok()?, level.play_area, &rooms, &level.tape.as_ref()?.tape)
    };
    let efforts = levels.iter().filter(|_| depth == Depth::Measured).filter_map(effort).collect();
    let gaps = levels.iter().flat_map(|it| it.winnable.gaps.clone()).collect();
    let plays = levels.into_iter().filter_map(|it| Some((it.bytes.into(), it.tape?.tape)));
    let last_loss = losses.into_iter().flatten().next();
    Attempt {
        first_loss: first_loss.or(last_loss.clone()),
        last_loss,
        plays: plays.collect(),
        efforts,
        gaps,
    }
}
