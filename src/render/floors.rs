//! The scenes of a manifest's floors.

use std::num::NonZeroU32;

use rayon::prelude::*;

use super::{Format, Scene, gallery};
use crate::build::{BuildOptions, BuiltLevel, Compiler, LevelSet, solve_with_retries};
use crate::diag::{Diagnostic, Diagnostics, Error, Severity};
use crate::source::manifest::Manifest;
use crate::verify::{CopyCheck, Expected};

/// A manifest with its files read. Its floors count from 1.
pub struct Floors<'a> {
    options: &'a BuildOptions,
    compiler: Compiler<'a>,
}

impl<'a> Floors<'a> {
    /// Reads the files that `manifest` names.
    ///
    /// # Errors
    /// If one of them is faulty.
    pub fn new(
        manifest: &'a Manifest,
        options: &'a BuildOptions,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?;
        Ok(Self { options, compiler })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.compiler.floor_count()
    }

    /// The levels of `floor`: one, unless a stitched map runs on. A level that a build would
    /// refuse comes with a warning, and its wrong cells for the game's `seed` are marked.
    ///
    /// # Errors
    /// If there is no such floor, or it does not compile.
    pub fn scenes(
        &self,
        floor: usize,
        seed: NonZeroU32,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Scene>, Error> {
        let levels = self.levels(floor, self.options.seed, diagnostics)?;
        levels.iter().map(|level| scene(level, seed.get(), diagnostics)).collect()
    }

    /// The first level of `floor` for each of `seeds`, which are the game's where that picks the
    /// rooms and otherwise the compiler's.
    ///
    /// # Errors
    /// As for [`Floors::scenes`].
    pub fn with_seeds(
        &self,
        floor: usize,
        seeds: &[NonZeroU32],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Scene>, Error> {
        let usual = self.levels(floor, self.options.seed, diagnostics)?.swap_remove(0);
        let one = |seed: &NonZeroU32| {
            let mut warnings = Diagnostics::new();
            let scene = if usual.rooms.is_empty() {
                scene(&usual, seed.get(), &mut warnings)
            } else {
                let levels = self.levels(floor, Some(seed.get().into()), &mut warnings);
                levels.and_then(|levels| scene(&levels[0], 1, &mut warnings))
            };
            (scene, warnings)
        };
        let (scenes, warnings): (Vec<_>, Vec<_>) = seeds.par_iter().map(one).unzip();
        diagnostics.extend(warnings.into_iter().flatten());
        scenes.into_iter().collect()
    }

    fn levels(
        &self,
        floor: usize,
        seed: Option<u64>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        if !(1..=self.count()).contains(&floor) {
            let error = Diagnostic::error(format!("there is no floor {floor}"));
            return Err(error.hint(format!("this set has floors 1 to {}", self.count())).into());
        }
        let draw = self.compiler.first_draw(floor - 1, seed);
        let levels = self.compiler.floor(floor - 1, draw, diagnostics)?;
        // A build lays a floor out again if it cannot be won. Do the same, so that the picture
        // shows the level that a build writes.
        let has_rooms = levels.iter().any(|level| !level.rooms.is_empty());
        if draw.is_pinned || !has_rooms || self.options.no_tapes {
            return Ok(levels);
        }
        Ok(solve_with_retries(
            &self.compiler,
            floor - 1,
            (draw, levels),
            self.compiler.purpose(floor - 1),
        )
        .levels)
    }
}

fn scene(built: &BuiltLevel, seed: u32, diagnostics: &mut Diagnostics) -> Result<Scene, Error> {
    let mut scene = Scene::of_built(built)?;
    scene.seed = seed;
    if let Expected::Copied(tower, machine) = &built.expected
        && let Err(fault) = CopyCheck::new(scene.level().clone(), tower, machine)?.run(seed)
    {
        diagnostics.push(Diagnostic { severity: Severity::Warning, ..fault.diagnostic });
        scene.wrong = fault.wrong;
    }
    Ok(scene)
}

/// A quick look at `set`: in a PNG all of its levels, and otherwise the first.
///
/// # Errors
/// As for [`Format::draw`].
pub fn preview(
    set: &LevelSet,
    format: Format,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let captioned = |level: &BuiltLevel| Ok((level.name.clone(), Scene::of_built(level)?));
    let shown = set.levels.iter().take(if format == Format::Png { usize::MAX } else { 1 });
    let scenes: Vec<_> = shown.map(captioned).collect::<Result<_, Error>>()?;
    match &scenes[..] {
        [(_, scene)] => format.draw(scene, diagnostics),
        _ => gallery(&scenes, diagnostics),
    }
}
