//! A floor's rooms one by one, whatever its layout.

use super::lone_room::{LoneRoom, Presence};
use super::{Recipes, dungeon, stitch};
use crate::diag::{Diagnostics, Error};
use crate::model::grid::Direction;
use crate::source::chunk::{Chunk, Library};
use crate::source::manifest::Layout;

/// All rooms in the files of one of so many `floors`, whether or not they appear there. The
/// chunks come first, in the library's order.
pub(crate) fn rooms<'a>(
    layout: &'a Layout,
    library: &'a Library,
    (floor, floors): (u32, u32),
    recipes: &'a Recipes,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<LoneRoom<'a>>, Error> {
    match layout {
        Layout::Tower(spec) => {
            let hardest = spec.hardest(&library.chunks, floor, floors);
            let room = |chunk: &'a Chunk| {
                let is_too_high = *chunk.rules.rows.start() as usize > spec.chunks_per_column;
                let has_row = spec.rows.is_some() || !is_too_high;
                let appears = has_row && spec.admits(chunk, floor, hardest);
                LoneRoom::of_chunk(chunk, Presence::of(appears))
            };
            Ok(library.chunks.iter().map(room).collect())
        }
        Layout::Dungeon(spec) => dungeon::alone::rooms(spec, library, floor, diagnostics),
        Layout::Stitch(spec) => stitch::alone::rooms(spec, library, floor, recipes, diagnostics),
    }
}

/// The side by which the way leaves a chunk that is copied as it is drawn.
pub(crate) fn heading(layout: &Layout) -> Direction {
    match layout {
        Layout::Tower(spec) => spec.heading,
        Layout::Dungeon(_) | Layout::Stitch(_) => Direction::Up,
    }
}
