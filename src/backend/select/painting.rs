//! A tower that the game draws, as a floor of a run.

use super::gem_share::MOST_GEMS;
use super::towers::Towers;
use super::way::{self, Climb, Outlets};
use crate::backend::ir::{Expr, Program, Register, Term};
use crate::backend::sites::Sites;
use crate::diag::Diagnostic;
use crate::layout::tower::Tower;

/// Has a painter build the tower with the index `which`, and adds its gems to `gems`.
pub(in crate::backend) fn paint_tower(
    program: &mut Program,
    towers: &Towers<'_>,
    which: &Expr,
    sites: Sites,
    gems: Register,
) -> Result<Climb, Diagnostic> {
    let is_done = program.state("tower_is_done", 1);
    program.each_frame(!is_done, |program| {
        let mut of = |name, value: fn(&Tower) -> usize| {
            towers.of(program, name, which, |it| value(towers.all[it].0))
        };
        let width = of("chunk_width", |it| it.shape.chunk.width as usize);
        let height = of("chunk_height", |it| it.shape.chunk.height as usize);
        let counts_all =
            of("counts_all", |it| it.gems.share().is_some_and(|it| it.is_of_all_rooms).into());
        let add_gems = |program: &mut Program, shelf: Register, is_on_way: Register| {
            let own = program.one_of(
                "gems_of",
                &shelf.into(),
                towers.shelves.iter().map(|it| it.gems.min(MOST_GEMS)),
            );
            program.set(
                gems,
                (gems + own * (is_on_way | counts_all.clone())).min(program.max_of(gems)),
            );
        };
        let outlets = Outlets {
            site: &|from_top, column| sites.at(column * width.clone(), from_top * height.clone()),
            add_gems: towers.shelves.iter().any(|it| it.gems > 0).then_some(&add_gems),
            finish: &|program| program.set(is_done, 1),
        };
        way::climb(program, towers, which, outlets)
    })
}
