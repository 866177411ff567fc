//! The scenes of a manifest's floors.

use std::num::NonZeroU32;

use super::{Format, Scene, gallery};
use crate::model::parallel::par_map;

use crate::diag::{Diagnostic, Diagnostics, Error, Severity};
use crate::driver::winning::solve_with_retries;
use crate::driver::{BuildOptions, BuiltLevel, Compiler, LevelSet};
use crate::source::manifest::Manifest;

/// A manifest with its files read. Its floors count from 1.
pub struct Floors<'a> {
    manifest: &'a Manifest,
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
        let compiler =
            Compiler::new(manifest, &options.recipes, diagnostics)?.with_plays(!options.no_tapes);
        Ok(Self { manifest, options, compiler })
    }

    /// How many there are. A run counts as one, and shows the floor that it is begun on.
    pub fn count(&self) -> usize {
        self.compiler.floor_count()
    }

    /// The levels of `floor`: one, unless a stitched map runs on. A level that a build would
    /// refuse comes with a warning, and its wrong cells for the game's `seed` are marked. That is
    /// the level's own by default, or else 1.
    ///
    /// # Errors
    /// If there is no such floor, or it does not compile.
    pub fn scenes(
        &self,
        floor: usize,
        seed: Option<NonZeroU32>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Scene>, Error> {
        let levels = self.levels(floor, self.options.seed, diagnostics)?;
        self.marked(levels, seed, diagnostics)
    }

    /// The levels that a build writes for `floor`.
    ///
    /// # Errors
    /// As for [`Floors::scenes`].
    pub fn built(
        &self,
        floor: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        self.levels(floor, self.options.seed, diagnostics)
    }

    /// The scenes of `levels` as a set of them looks, with their wrong cells for `seed` marked.
    fn marked(
        &self,
        levels: Vec<BuiltLevel>,
        seed: Option<NonZeroU32>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Scene>, Error> {
        let set = LevelSet::new(self.manifest, levels)?;
        let scenes = Scene::of_set(&set, diagnostics)?.into_iter().zip(&set.levels);
        scenes.map(|(scene, built)| mark(scene, built, seed, diagnostics)).collect()
    }

    /// The first level of `floor` for `count` seeds from `first` on, each with its seed. They are the
    /// compiler's where that picks the rooms, and otherwise [the game's](Scene::seeds).
    ///
    /// # Errors
    /// As for [`Floors::scenes`].
    pub fn with_seeds(
        &self,
        floor: usize,
        (first, count): (Option<NonZeroU32>, u32),
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<(NonZeroU32, Scene)>, Error> {
        let usual = self.levels(floor, self.options.seed, diagnostics)?.swap_remove(0);
        let shown = self.marked(vec![usual.clone()], None, &mut Diagnostics::new())?.swap_remove(0);
        let is_games = usual.rooms.is_empty();
        let seeds = shown.seeds(first.or((!is_games).then_some(NonZeroU32::MIN)), count);
        let one = |seed: NonZeroU32| {
            let mut warnings = Diagnostics::new();
            let scene = if is_games {
                mark(shown.clone(), &usual, Some(seed), &mut warnings)
            } else {
                let levels = self.levels(floor, Some(seed.get().into()), &mut warnings);
                levels.and_then(|it| Ok(self.marked(it, None, &mut warnings)?.swap_remove(0)))
            };
            (scene.map(|scene| (seed, scene)), warnings)
        };
        let (scenes, warnings): (Vec<_>, Vec<_>) = par_map(seeds, one).into_iter().unzip();
        diagnostics.extend(warnings.into_iter().flatten());
        scenes.into_iter().collect()
    }

    fn levels(
        &self,
        floor: usize,
        seed: Option<u64>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        if self.compiler.is_run() {
            let compiler = self.compiler.clone().starting_on(Some(floor))?;
            return compiler.floor(0, compiler.first_draw(0, seed), diagnostics);
        } else if !(1..=self.count()).contains(&floor) {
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

/// `scene`, which shows `built`, with the game's `seed` and the cells that go wrong under it.
fn mark(
    mut scene: Scene,
    built: &BuiltLevel,
    seed: Option<NonZeroU32>,
    diagnostics: &mut Diagnostics,
) -> Result<Scene, Error> {
    scene.seed = seed.map_or(scene.seed, NonZeroU32::get);
    let seed = scene.seed;
    let check = built
        .expected
        .machine()
        .map(|_| built.expected.check(scene.level().clone()))
        .transpose()?;
    let fault = check.and_then(|it| it.run(seed).err());
    if let Some(fault) = fault {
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
    let shown = Scene::of_set(set, diagnostics)?.into_iter();
    let shown = shown.take(if format == Format::Png { usize::MAX } else { 1 });
    let scenes: Vec<_> = shown.map(|scene| (scene.level().name.clone(), scene)).collect();
    match &scenes[..] {
        [(_, scene)] => format.draw(scene, diagnostics),
        _ => gallery(&scenes, diagnostics),
    }
}
