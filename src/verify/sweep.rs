//! Checks each floor of a manifest with many seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::{
    Attempt, Effort, Failure, FloorReport, Referee, Report, Sample, Solving, Varied, Verdict,
    Winnable,
};
use crate::check::GameDraw;
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::set::REPORT_FORMAT;
use crate::driver::winning::{
    FULL_BUDGET, LevelSolver, Loss, Purpose, SolvedFloor, judge, refusal, solve_with_retries,
};
use crate::driver::{BuiltLevel, BuiltTape, Compiler, Draw, LevelSet};
use crate::files::output::Overwrite;
use crate::format::write_level;
use crate::layout::Recipes;
use crate::layout::tower::{Gap, GapReason, Selection, Tower};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::Rect;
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
    let compiled = all.map(|floor| compiler.floor(floor, Draw::default(), diagnostics));
    let compiled: Vec<_> = compiled.collect::<Result<_, _>>()?;
    refusal::settle(refusal::faulty_rooms(compiled.iter().flatten()), false, diagnostics)?;
    let floors =
        (0..).zip(&compiled).map(|(floor, levels)| sweep.floor(floor, levels, diagnostics));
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

/// Plays one of the game's seeds, and solves it if asked to. Also gives the places of its rooms.
type Playing<'a> = dyn Fn(u32, bool, &mut Diagnostics) -> Result<Played, Diagnostic> + Sync + 'a;
type Played = (Sample, Vec<Rect>, Option<Result<Tape, Loss>>);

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
        let report = |varied, mut results: Vec<Result<Sample, Failure>>, tower, gaps: &[Gap]| {
            let samples = results.iter_mut().flatten();
            let attempts: Vec<_> = samples.filter_map(|sample| sample.attempt.take()).collect();
            let solving = Solving::new(&attempts, self.options.referee.as_ref(), self.advance)?;
            let report = FloorReport::new(index + 1, name, varied, results, tower);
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
            && let Some(tower) =
                built.tower().filter(|it| !matches!(it.selection, Selection::Fixed(_)))
            && let solver = LevelSolver::of(built)?
            && let Some(check) = &solver.copy
        {
            let results =
                self.game_samples(index, &solver, diagnostics, &|seed, solves, warnings| {
                    let woken = check.run(seed).map_err(|fault| fault.diagnostic)?;
                    warnings.extend(woken.warnings);
                    let (start, picks) =
                        (Play { game: woken.sim, tape: woken.opening }, &woken.drawn.picks);
                    let won = solves.then(|| solver.climb(start, picks, FULL_BUDGET));
                    Ok((game_sample(&woken.drawn, tower), tower_rooms(built, tower, picks), won))
                })?;
            let gaps = self.gaps(built, &solver);
            return Ok(self.probed(report(Varied::Game, results, Some(tower), &gaps)?, &solver));
        }
        if let [built @ BuiltLevel { room_grid: Some(_), .. }] = levels {
            let solver = LevelSolver::of(built)?;
            let results = self.dungeon_samples(index, &solver, diagnostics)?;
            let gaps = self.gaps(built, &solver);
            return Ok(self.probed(report(Varied::Game, results, None, &gaps)?, &solver));
        }
        let (varied, seeds) = match self.compiler.seed(index) {
            Some(own) => (Varied::Compiler, self.options.seeds_from(own)),
            None => (Varied::Nothing, vec![1]),
        };
        let results = self.each(&seeds, diagnostics, &|seed, depth, warnings| {
            self.compiler_sample(index, seed, depth, warnings)
        });
        let gaps = match (varied, levels) {
            (Varied::Nothing, [level]) => {
                let solver = LevelSolver::of(level)?;
                let is_won = results
                    .iter()
                    .flatten()
                    .flat_map(|it| &it.attempt)
                    .any(|it| it.1.first_loss.is_none());
                let tape =
                    is_won.then(|| solver.win(solver.first_seed(), FULL_BUDGET).ok()).flatten();
                judge::gaps(level, &solver, tape.as_ref())
            }
            _ => vec![Gap::general(GapReason::CompilerChooses)],
        };
        report(varied, results, None, &gaps)
    }

    /// What keeps a level whose rooms are chosen during play from being proved.
    fn gaps(&self, built: &BuiltLevel, solver: &LevelSolver<'_>) -> Vec<Gap> {
        let only_play = built.only_seed.filter(|_| self.options.first_seed.is_none());
        judge::gaps(built, solver, only_play.and_then(|_| solver.win_first().ok()).as_ref())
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

    /// The dungeons that the game generates in `built`. Two are distinct if their plans are.
    fn dungeon_samples(
        &self,
        floor: usize,
        solver: &LevelSolver<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Result<Sample, Failure>>, Diagnostic> {
        let Some(check) = &solver.dungeon else { return Ok(Vec::new()) };
        self.game_samples(floor, solver, diagnostics, &|seed, solves, warnings| {
            let mut dungeon = check.run(seed).map_err(|fault| fault.diagnostic)?;
            warnings.extend(std::mem::take(&mut dungeon.warnings));
            let won = solves.then(|| solver.explore(&dungeon, FULL_BUDGET));
            let rooms = dungeon.rooms.iter().map(|room| room.rect).collect();
            let plan = BTreeSet::from_iter(dungeon.rooms.iter().map(|room| room.grid));
            let layouts = dungeon.rooms.into_iter().map(|room| room.chunk);
            let (chunks, fingerprint) = (layouts.chain(dungeon.waves).collect(), fingerprint(plan));
            Ok((Sample { chunks, fingerprint, way: Vec::new(), attempt: None }, rooms, won))
        })
    }

    /// What the game makes of `solver`'s level with each seed.
    fn game_samples(
        &self,
        floor: usize,
        solver: &LevelSolver<'_>,
        diagnostics: &mut Diagnostics,
        play: &Playing<'_>,
    ) -> Result<Vec<Result<Sample, Failure>>, Diagnostic> {
        let (built, bytes) = (solver.built, Arc::from(solver.built.bytes()));
        Ok(self.each(&self.options.game_seeds(built)?, diagnostics, &|seed, depth, warnings| {
            self.keep(floor, seed, || Ok(vec![pinned(built, seed as u32, None)?]))?;
            let (sample, rooms, won) = play(seed as u32, depth >= Depth::Solved, warnings)?;
            if let Some(Ok(tape)) = &won {
                self.keep(floor, seed, || Ok(vec![pinned(built, seed as u32, Some(tape))?]))?;
            }
            let measured = won.iter().flatten().filter(|_| depth == Depth::Measured);
            let efforts = measured.filter_map(|tape| effort(solver, &rooms, tape)).collect();
            let attempt = won.map(|won| Attempt { efforts, ..Attempt::of_tower(&bytes, won) });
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
        let (results, warnings): (Vec<_>, Vec<_>) = seeds.par_iter().enumerate().map(one).unzip();
        diagnostics.extend(warnings.into_iter().flatten());
        results
    }

    fn compiler_sample(
        &self,
        floor: usize,
        seed: u64,
        depth: Depth,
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
            way: Vec::new(),
            attempt: None,
        };
        let solves = depth >= Depth::Solved;
        let solved = match solves {
            true => solve_with_retries(self.compiler, floor, (draw, levels), Purpose::Tape),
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

/// What `tape` takes in a level that has `rooms`.
fn effort(solver: &LevelSolver<'_>, rooms: &[Rect], tape: &Tape) -> Option<Effort> {
    Effort::of(solver.level(), solver.built.play_area, rooms, tape)
}

/// The places in `built` of the rooms of its `tower`, when that has `picks`.
fn tower_rooms(built: &BuiltLevel, tower: &Tower, picks: &[usize]) -> Vec<Rect> {
    let place = |rect: Rect| Rect { origin: built.play_area.at(rect.origin), ..rect };
    tower.placed(picks).rooms().map(|(block, _)| place(tower.shape.area(block))).collect()
}

fn game_sample(drawn: &GameDraw, tower: &Tower) -> Sample {
    let chunks = tower.placed(&drawn.picks).variants().map(|it| it.chunk.name.clone()).collect();
    Sample { chunks, fingerprint: fingerprint(&drawn.picks), way: drawn.way.clone(), attempt: None }
}

fn floor_attempt(
    SolvedFloor { levels, first_loss, losses, .. }: SolvedFloor,
    depth: Depth,
) -> Attempt {
    let effort = |level: &BuiltLevel| {
        let rooms = Vec::from_iter(level.rooms.iter().map(|room| room.rect));
        effort(&LevelSolver::of(level).ok()?, &rooms, &level.tape.as_ref()?.tape)
    };
    let efforts = levels.iter().filter(|_| depth == Depth::Measured).filter_map(effort).collect();
    let plays = levels.into_iter().filter_map(|it| Some((it.bytes.into(), it.tape?.tape)));
    let last_loss = losses.into_iter().flatten().next();
    Attempt { first_loss, last_loss, plays: plays.collect(), efforts }
}
