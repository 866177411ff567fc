//! The whole job: compile each floor, check it, and gather the set.

use crate::compile::{Compiler, Draw, LevelSet};
use crate::diag::{Diagnostics, Error};
use crate::layout::Recipes;
use crate::manifest::Manifest;
use crate::verify::check_level;

/// What a build may do differently from its manifest.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The compiler's seed, in place of the manifest's.
    pub seed: Option<u64>,
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
}

/// Compiles `manifest` and checks each level by simulation. It writes nothing.
pub fn build(
    manifest: &Manifest,
    options: &BuildOptions,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?;
    let mut levels = Vec::new();
    for floor in 0..compiler.floor_count() {
        for level in compiler.floor(floor, Draw { seed: options.seed, attempt: 0 }, diagnostics)? {
            let note = || format!("this is level {}, {}", levels.len() + 1, level.name);
            check_level(&level, diagnostics)
                .map_err(|fault| Error::check_failed(fault.note(note())))?;
            levels.push(level);
        }
    }
    LevelSet::new(manifest, levels, diagnostics)
}
