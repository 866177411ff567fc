//! Judging a level by simulating the bytes that were written.
//!
//! [`verify`] checks a manifest over many seeds, [`verify_copies`] a machine that was built by hand,
//! and a [`Snapshot`] tells whether a set has changed.

mod choice;
mod copy;
mod hand_built;
mod lamps;
mod level;
mod report;
#[cfg(test)]
mod sabotage;
mod settled;
mod snapshot;
mod watch;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::num::NonZeroU32;

use rayon::prelude::*;

pub(crate) use copy::CopyCheck;
pub(crate) use hand_built::wrong_cells;
pub use hand_built::{Arrival, ExpectedCopy, verify_copies};
pub(crate) use level::check_level;
pub use report::{Failure, FloorReport, Frequency, Report, Varied, Ways};
pub use snapshot::{Difference, Snapshot};
pub(crate) use watch::WrongCell;

use crate::compile::{BuiltLevel, Compiler, Draw, Promise, REPORT_FORMAT};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::Recipes;
use crate::layout::tower::{Choice, Tower};
use crate::manifest::Manifest;
use report::Sample;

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
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
}

impl VerifyOptions {
    /// The most seeds in one run.
    pub const MOST_SEEDS: u32 = 1_000_000;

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
            recipes: Recipes::default(),
        }
    }
}

/// Checks each floor of `manifest` with many seeds, on all cores. It varies the seed of whichever
/// chooses the floor's rooms, the compiler or the game.
///
/// `progress` is called after each check, with the number of checks in the whole run.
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
    let checks =
        all.clone().map(|floor| compiler.seed(floor).map_or(1, |_| options.seeds.into())).sum();
    let run = Run { compiler: &compiler, options, advance: &|| progress(checks) };
    let floors: Vec<_> =
        all.map(|floor| run.floor(floor, diagnostics)).collect::<Result<_, _>>()?;
    let ok = floors.iter().all(|floor| floor.failures.is_empty());
    Ok(Report { format: REPORT_FORMAT, ok, floors })
}

struct Run<'a> {
    compiler: &'a Compiler<'a>,
    options: &'a VerifyOptions,
    advance: &'a (dyn Fn() + Sync),
}

impl Run<'_> {
    fn floor(&self, index: usize, diagnostics: &mut Diagnostics) -> Result<FloorReport, Error> {
        let levels = self.compiler.floor(index, Draw::default(), diagnostics)?;
        let name = levels.first().map_or(String::new(), |level| level.name.clone());
        let report =
            |varied, results, tower| FloorReport::new(index + 1, name, varied, results, tower);
        if let [built @ BuiltLevel { promise: Promise::Copied(tower, machine), .. }] = &levels[..]
            && !matches!(tower.choice, Choice::Fixed(_))
        {
            let seeds = self.options.seeds_from(1);
            if let Some(seed) = seeds.iter().find(|&&seed| seed > u32::MAX.into()) {
                let error = Diagnostic::error(format!(
                    "the game's seeds end at {}, and these reach {seed}",
                    u32::MAX
                ));
                return Err(error.hint("use fewer seeds or a smaller step").into());
            }
            let check = CopyCheck::new(built.level()?, tower, machine)?;
            let results = self.each(&seeds, diagnostics, |seed, warnings| {
                game_sample(&check, tower, seed as u32, warnings)
            });
            return Ok(report(Varied::Game, results, Some(tower)));
        }
        let (varied, seeds) = match self.compiler.seed(index) {
            Some(own) => (Varied::Compiler, self.options.seeds_from(own)),
            None => (Varied::Nothing, vec![1]),
        };
        let results = self.each(&seeds, diagnostics, |seed, warnings| {
            self.compiler_sample(index, seed, warnings)
        });
        Ok(report(varied, results, None))
    }

    fn each(
        &self,
        seeds: &[u64],
        diagnostics: &mut Diagnostics,
        check: impl Fn(u64, &mut Diagnostics) -> Result<Sample, Diagnostic> + Sync,
    ) -> Vec<Result<Sample, Failure>> {
        let one = |&seed: &u64| {
            let mut warnings = Diagnostics::new();
            let result =
                check(seed, &mut warnings).map_err(|diagnostic| Failure { seed, diagnostic });
            (self.advance)();
            (result, warnings)
        };
        let (results, warnings): (Vec<_>, Vec<_>) = seeds.par_iter().map(one).unzip();
        diagnostics.extend(warnings.into_iter().flatten());
        results
    }

    fn compiler_sample(
        &self,
        floor: usize,
        seed: u64,
        warnings: &mut Diagnostics,
    ) -> Result<Sample, Diagnostic> {
        let levels = self.compiler.floor(floor, Draw { seed: Some(seed), attempt: 0 }, warnings);
        let levels = levels.map_err(Error::into_first)?;
        levels.iter().try_for_each(|level| check_level(level, warnings))?;
        let rooms = || levels.iter().flat_map(|level| &level.rooms);
        let choice: Vec<_> =
            rooms().map(|room| (&room.chunk, room.mirrored, room.turns, room.rect)).collect();
        Ok(Sample {
            chunks: rooms().map(|room| room.chunk.clone()).collect(),
            fingerprint: fingerprint(choice),
            way: Vec::new(),
        })
    }
}

fn game_sample(
    check: &CopyCheck<'_>,
    tower: &Tower,
    seed: u32,
    warnings: &mut Diagnostics,
) -> Result<Sample, Diagnostic> {
    let woken = check.run(seed).map_err(|fault| fault.diagnostic)?;
    warnings.extend(woken.warnings);
    let picks = &woken.drawn.picks;
    let chunks = picks.iter().map(|&pick| tower.stock[pick].chunk.name.clone()).collect();
    Ok(Sample { chunks, fingerprint: fingerprint(picks), way: woken.drawn.way })
}

fn fingerprint(choice: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(choice)
}
