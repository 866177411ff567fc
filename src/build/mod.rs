//! The whole job: compile each floor, check it, solve it, and gather the set.

mod artwork;
mod assemble;
pub(crate) mod chunks;
mod compiler;
mod dead_pages;
mod dungeon;
mod looks;
mod origins;
pub mod play;
mod plays;
#[cfg(test)]
mod refute;
#[cfg(test)]
mod sabotage;
mod set;
pub(crate) mod snapshot;
mod snapshot_diff;
mod solutions;
mod sources;
mod starter;
pub(crate) mod sweep;
mod tower;
mod transcript;
mod trial;
pub mod watch;
#[cfg(test)]
mod way_odds;
mod winning;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use chunks::chunk_trial;
pub(crate) use compiler::{Compiler, Draw};
use set::REPORT_FORMAT;
pub use set::{BuiltLevel, BuiltTape, LevelSet};
pub use starter::Starter;

use crate::contracts::Cache;
use crate::diag::{Diagnostic, Diagnostics, Error, Severity, Spanned};
use crate::layout::Recipes;
use crate::source::manifest::{Manifest, Requirement};
use crate::verify::Miss;
pub(crate) use winning::solve_with_retries;
use winning::{SolvedFloor, verdict_for};

/// What a build may do differently from its manifest.
///
/// Builds with the same options, or clones of them, play only the rooms that have changed.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The compiler's seed, in place of the manifest's.
    pub seed: Option<u64>,
    /// Skips the plays, so each floor is its first or its pinned draw, and has no tape or verdict.
    /// A floor that has a `require` is played all the same.
    pub no_tapes: bool,
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
    contracts: Arc<Cache>,
}

/// Compiles `manifest`, checks each level by simulation, and gives it a verdict and a tape that
/// wins it. It writes nothing.
pub fn build(
    manifest: &Manifest,
    options: &BuildOptions,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?
        .with_cache(&options.contracts)
        .with_plays(!options.no_tapes);
    let mut floors = Vec::new();
    let mut count = 0;
    for index in 0..compiler.floor_count() {
        let draw = compiler.first_draw(index, options.seed);
        let mut levels = compiler.floor(index, draw, diagnostics)?;
        for level in &mut levels {
            count += 1;
            level
                .check(diagnostics)
                .map_err(|fault| Error::check_failed(place(fault, count, level)))?;
            level.draw = compiler.seed(index).map(|_| draw.attempt + 1);
        }
        floors.push((draw, levels));
    }

    let solve = |(index, (draw, levels))| match compiler.requirement(index) {
        None if options.no_tapes => SolvedFloor::new(levels, Diagnostics::new()),
        _ => solve_with_retries(&compiler, index, (draw, levels), compiler.purpose(index)),
    };
    let solved: Vec<SolvedFloor> = floors.into_par_iter().enumerate().map(solve).collect();
    let mut all = Vec::new();
    for (floor, SolvedFloor { levels, misses, warnings, .. }) in solved.into_iter().enumerate() {
        diagnostics.extend(warnings);
        for (index, warning) in lost_plays(misses) {
            diagnostics.push(place(warning, all.len() + index + 1, &levels[index]));
        }
        for mut level in levels {
            let unwon = level.tower().filter(|_| level.tape.is_none());
            diagnostics.extend(unwon.and_then(|tower| tower.suspicion.clone()));
            check_redrawn(&level, all.len() + 1, diagnostics)?;
            let met = compiler.requirement(floor).map_or(Ok(()), |it| check_required(&level, it));
            met.map_err(|error| Error::check_failed(place(error, all.len() + 1, &level)))?;
            level.tape.take_if(|_| options.no_tapes);
            all.push(level);
        }
    }
    LevelSet::new(manifest, all)
}

/// A warning for the plays of each level that were lost in one room, with the level's index.
fn lost_plays(misses: Vec<(usize, u32, Miss)>) -> impl Iterator<Item = (usize, Diagnostic)> {
    const MOST_SEEDS_LISTED: usize = 8;
    let mut alike: BTreeMap<_, (Diagnostic, Vec<String>)> = BTreeMap::new();
    for (index, seed, Miss { diagnostic, chunk, .. }) in misses {
        let key = (index, chunk, diagnostic.message.clone());
        alike.entry(key).or_insert((diagnostic, Vec::new())).1.push(seed.to_string());
    }
    alike.into_iter().map(|((index, ..), (first, seeds))| {
        let note = match &seeds[..] {
            [seed] => format!("this is the play with the game's seed {seed}"),
            _ => {
                let listed = seeds[..seeds.len().min(MOST_SEEDS_LISTED)].join(", ");
                let more = if seeds.len() > MOST_SEEDS_LISTED { ", …" } else { "" };
                format!(
                    "this is the first of {} plays, with the game's seeds {listed}{more}",
                    seeds.len()
                )
            }
        };
        (index, Diagnostic { severity: Severity::Warning, ..first }.note(note))
    })
}

fn check_required(level: &BuiltLevel, required: &Spanned<Requirement>) -> Result<(), Diagnostic> {
    let (winnable, least) = (&level.winnable, verdict_for(required.value));
    if winnable.verdict >= least {
        return Ok(());
    }
    let message = format!("expected the verdict `{least}`, found `{}`", winnable.verdict);
    let error = winnable.reasons.iter().fold(Diagnostic::error(message), Diagnostic::note);
    Err(error.at(&required.span).hint("mend or leave out the rooms at fault, or remove `require`"))
}

fn check_redrawn(
    level: &BuiltLevel,
    number: usize,
    warnings: &mut Diagnostics,
) -> Result<(), Error> {
    if level.draw.is_none_or(|draw| draw == 1) {
        return Ok(());
    }
    level.check(warnings).map_err(|fault| Error::check_failed(place(fault, number, level)))
}

fn place(diagnostic: Diagnostic, number: usize, level: &BuiltLevel) -> Diagnostic {
    diagnostic.note(format!("this is level {number}, {}", level.name))
}
