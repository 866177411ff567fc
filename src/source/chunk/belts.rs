//! A belt has one direction in a whole level, which the first of its switches sets.

use super::{Cell, Definitions};
use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::sorted::VecMap;

/// The first switch of each belt among rooms that can share a level, with its room.
#[derive(Default)]
pub(crate) struct Belts(VecMap<Option<usize>, (Element, String)>);

impl Belts {
    /// Checks that the room `name`, drawn as `cells`, or else its image, agrees with those before.
    pub fn add(
        &mut self,
        name: &str,
        cells: &Grid<Cell>,
        is_image: bool,
        definitions: &Definitions,
    ) -> Result<(), Diagnostic> {
        for cell in cells.cells() {
            for drawn in cell.fill.outcomes(definitions).filter(|it| it.has(Property::BeltSwitch)) {
                let (switch, room) = match is_image {
                    true => (drawn.mirrored(), format!("the mirror image of `{name}`")),
                    false => (drawn, format!("`{name}`")),
                };
                let (first, other) = self.0.entry(switch.belt()).or_insert((switch, room.clone()));
                if *first != switch {
                    let message = format!("{room} has a `{switch}`, and {other} a `{first}`");
                    return Err(Diagnostic::error(message)
                        .maybe_at(cell.span.as_ref())
                        .note("the game sets all switches of a belt like the first")
                        .hint("draw them alike, or use another of the four belts"));
                }
            }
        }
        Ok(())
    }
}
