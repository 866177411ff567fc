//! The whole job: compile each floor, check it, solve it, and gather the set.

mod artwork;
mod assemble;
mod compiler;
mod dungeon;
pub mod play;
#[cfg(test)]
mod sabotage;
mod set;
pub(crate) mod snapshot;
mod sources;
mod starter;
pub(crate) mod sweep;
mod trial;
pub mod watch;
mod winning;

use rayon::prelude::*;

pub(crate) use compiler::{Compiler, Draw};
use set::REPORT_FORMAT;
pub use set::{BuiltLevel, BuiltTape, LevelSet};
pub use starter::Starter;
pub use trial::chunk_trial;
pub(crate) use winning::solve_with_retries;

use crate::diag::{Diagnostic, Diagnostics, Error, Severity};
use crate::layout::Recipes;
use crate::source::manifest::Manifest;
use winning::SolvedFloor;

/// What a build may do differently from its manifest.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The compiler's seed, in place of the manifest's.
    pub seed: Option<u64>,
    /// Skips the search for tapes, so each floor is its first or its pinned draw.
    pub no_tapes: bool,
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
}

/// Compiles `manifest`, checks each level by simulation and finds a tape that wins it. It writes
/// nothing.
pub fn build(
    manifest: &Manifest,
    options: &BuildOptions,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?;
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
    if options.no_tapes {
        let levels = floors.into_iter().flat_map(|(_, levels)| levels).collect();
        return LevelSet::new(manifest, levels, diagnostics);
    }

    let solved: Vec<SolvedFloor> = (floors.into_par_iter().enumerate())
        .map(|(index, (draw, levels))| solve_with_retries(&compiler, index, draw, levels))
        .collect();
    let mut all = Vec::new();
    for SolvedFloor { levels, misses, .. } in solved {
        for (index, miss) in misses {
            let warning = Diagnostic { severity: Severity::Warning, ..miss.diagnostic };
            diagnostics.push(place(warning, all.len() + index + 1, &levels[index]));
        }
        for level in levels {
            check_redrawn(&level, all.len() + 1, diagnostics)?;
            all.push(level);
        }
    }
    LevelSet::new(manifest, all, diagnostics)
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
