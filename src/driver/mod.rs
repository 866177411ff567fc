//! The whole job: compile each floor, check it, solve it, and gather the set.

mod alone;
mod assemble;
pub(crate) mod chunks;
mod compiler;
mod dead_pages;
mod draft;
pub(crate) mod face;
mod layouts;
mod origins;
pub(crate) mod outlined;

pub(crate) mod rooms;
mod run;
mod run_limits;
pub(crate) mod set;
mod softlocks;
mod solutions;
pub(crate) mod sources;

mod transcript;
mod trial;
pub(crate) mod winning;

use std::sync::Arc;

pub(crate) use compiler::{Compiler, Draw};
pub use draft::draft;
pub use rooms::{chunk_trial, room_trial};
pub use set::{BuiltLevel, BuiltTape, LevelSet};

use crate::contracts::Cache;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::Recipes;
use crate::model::parallel::par_map;
use crate::source::manifest::Manifest;
use winning::{SolvedFloor, judge, refusal, solve_briefly, solve_with_retries};

/// What a build may do differently from its manifest.
///
/// Builds with the same options, or clones of them, play only the rooms that have changed.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The compiler's seed, in place of the manifest's.
    pub seed: Option<u64>,
    /// Skips the plays, so each floor is its first or its pinned draw, and has no tape or verdict.
    /// A floor that requires a verdict is played all the same, and a hopeless one is still refused.
    pub no_tapes: bool,
    /// Builds floors that cannot be won or that leave a faulty room out, and only warns of them.
    pub require_nothing: bool,
    /// The floor of a run that its plays begin on, from 1.
    pub first_floor: Option<usize>,
    /// Closures that stitched maps can name.
    pub recipes: Recipes,
    contracts: Arc<Cache>,
    is_draft: bool,
}

/// Compiles `manifest`, checks each level by simulation, and gives it a verdict and a tape that
/// wins it. It writes nothing.
///
/// # Errors
/// If a source is faulty, or a floor has a play that is lost.
pub fn build(
    manifest: &Manifest,
    options: &BuildOptions,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let compiler = Compiler::new(manifest, &options.recipes, diagnostics)?
        .with_cache(&options.contracts)
        .with_plays(!options.no_tapes)
        .starting_on(options.first_floor)?;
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

    let faulty = refusal::faulty_rooms(floors.iter().flat_map(|(_, levels)| levels));
    refusal::settle(faulty, options.require_nothing, diagnostics)?;

    let solve = |(index, (draw, levels)): (usize, (Draw, Vec<BuiltLevel>))| {
        let is_checked = !options.require_nothing && compiler.requirement(index).is_none();
        let is_hopeless = || is_checked && levels.iter().any(|it| judge::hopeless(it).is_some());
        match options.no_tapes && !compiler.requires_plays(index) && !is_hopeless() {
            true => SolvedFloor::unplayed(levels),
            false if options.is_draft => {
                solve_briefly(&compiler, index, (draw, levels), &options.contracts)
            }
            false => solve_with_retries(&compiler, index, (draw, levels), compiler.purpose(index)),
        }
    };
    let solved = par_map(floors.into_iter().enumerate(), solve);
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for (floor, SolvedFloor { levels, losses, warnings, .. }) in solved.into_iter().enumerate() {
        diagnostics.extend(warnings);
        let required = compiler.requirement(floor);
        for (mut level, loss) in levels.into_iter().zip(losses) {
            check_redrawn(&level, all.len() + 1, diagnostics)?;
            let lost = loss.map(|loss| refusal::lost_play(&level, loss, required));
            let unplayed = level.suspicion.clone().filter(|_| level.winnable.tried == 0);
            diagnostics.extend(unplayed.map(refusal::as_warning));
            let short = required.and_then(|required| refusal::shortfall(&level, required));
            faults.extend(lost.into_iter().chain(short).map(|it| place(it, all.len() + 1, &level)));
            level.tape.take_if(|_| options.no_tapes);
            all.push(level);
        }
    }
    refusal::settle(faults, options.require_nothing, diagnostics)?;
    LevelSet::new(manifest, all)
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
