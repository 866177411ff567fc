//! Compiling a map that the game stitches.

use std::sync::Arc;

use crate::backend::painted::{self, Content, Course, Stage};
use crate::backend::stitch::Stitcher;
use crate::check::PaintedLevel;
use crate::diag::{Diagnostics, Error};
use crate::driver::BuiltLevel;
use crate::driver::assemble::Assembler;
use crate::layout::FloorContext;
use crate::layout::stitch::random::{self, Stock};
use crate::model::grid::Grid;
use crate::model::sorted::VecSet;
use crate::source::manifest::stitch::StitchSpec;

/// About how many runs of like cells the rooms of one level can have, and what a room's doors, its
/// fillings and its place in the tables count as.
const MOST_RUNS: usize = 3300;
const RUNS_BESIDES: usize = 50;

/// The level that stitches maps of `spec`, with as many orientations of its rooms as fit into
/// `percent` of the room that it has.
pub(super) fn level(
    assembler: &Assembler<'_>,
    (name, spec): (&str, &StitchSpec),
    (context, percent): (&FloorContext<'_>, usize),
    diagnostics: &mut Diagnostics,
) -> Result<BuiltLevel, Error> {
    let (all, runs) = random::extent(spec, context).unwrap_or((1, 1));
    let mut most = all.min(MOST_RUNS / (runs + RUNS_BESIDES)) * percent / 100;
    let mut too_large: Option<Error> = None;
    loop {
        let mut warnings = Diagnostics::new();
        let stitcher =
            random::prepare(spec, (context, most), &mut warnings).and_then(Stitcher::new);
        let is_least = stitcher.as_ref().is_ok_and(|it| most <= it.stock.rooms().len());
        let result = match (stitcher.map(|it| install(assembler, name, it)), too_large.take()) {
            (Ok(Err(error)), _) if !is_least => {
                (most, too_large) = (most * 7 / 8, Some(error));
                continue;
            }
            (Err(_), Some(error)) => {
                Err(error.note("with fewer turned and flipped rooms, the game finds no map"))
            }
            (result, _) => result.flatten(),
        };
        diagnostics.extend(warnings);
        return result.map_err(|error| error.or_at(&spec.span));
    }
}

fn install(assembler: &Assembler<'_>, name: &str, stitcher: Stitcher) -> Result<BuiltLevel, Error> {
    let stitcher = Arc::new(stitcher);
    let Stock { patterns, definitions, gems, .. } = &stitcher.stock;
    let used = patterns.iter().flat_map(|it| it.cells.cells()).flat_map(|it| it.fill.choices());
    let used = used.chain([stitcher.stock.outside()]);
    let (mut level, taken) =
        assembler.level(name.to_owned(), Grid::default(), gems.needed(0), definitions, used);
    let stage = Stage::new(Content::Map(Arc::clone(&stitcher)), *gems, &level.settings);
    let course = Course { stages: vec![stage], floors: vec![0], first: 0, passing: VecSet::new() };
    let painting = painted::install(&mut level, &course, &taken)?;
    let program = Arc::new(PaintedLevel {
        course,
        painting,
        fixed: vec![None],
        rooms: stitcher.stock.rooms(),
    });
    let mut built = assembler.with_machine(&level, program, definitions, &taken)?;
    (built.gaps, built.stored_map) =
        (stitcher.stock.gaps(&assembler.settings), Some(stitcher.failures));
    built.gems_range = stitcher.gems_range();
    built.gems_needed = built.gems_range[0];
    Ok(built)
}
