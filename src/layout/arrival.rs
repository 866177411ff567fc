//! Whether the player survives being brought into a level by its machine.

use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::source::chunk::{Chunk, Definitions};

/// The game tests a cell that the player arrives in for deadly neighbours, but not one that the
/// player starts in.
pub(super) fn check(chunk: &Chunk, definitions: &Definitions) -> Result<(), Diagnostic> {
    let is_deadly = |it: &Element| {
        let properties =
            definitions.custom(*it).map_or(it.properties(), |custom| custom.properties);
        properties.contains(Property::DontTouch)
    };
    let (name, cells) = (&chunk.name, &chunk.cells);
    let players = cells.iter().filter(|(_, cell)| cell.fill.is_player());
    let mut beside = players.flat_map(|(pos, _)| pos.neighbours()).filter_map(|pos| cells.get(pos));
    match beside.find(|cell| cell.fill.outcomes(definitions).into_iter().any(|it| is_deadly(&it))) {
        None => Ok(()),
        Some(cell) => Err(Diagnostic::error(format!(
            "in `{name}`, the player arrives beside something that is deadly to touch"
        ))
        .maybe_at(cell.span.as_ref().or(chunk.span.as_ref()))
        .note("a machine brings the player in, and the game counts that as a touch")
        .hint("put a cell between the two")),
    }
}
