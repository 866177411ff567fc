//! Finishes a laid-out dungeon: its elements, its artwork and its welcome message.

use super::assemble::Theme;
use crate::backend;
use crate::diag::Diagnostic;
use crate::layout::Area;
use crate::layout::dungeon::{Dungeon, Paving};
use crate::model::level::Envelope;
use crate::source::manifest::dungeon::Walls;

/// What the envelope in the start room says.
const WELCOME: &str = "The drop key throws a bolt.\n\n\
    Gems open the exit. Kill the boss, or take its keys, to pass the gates before it.\n\n\
    Your score is your money. Walk into a ware to buy it.";

/// The play area of `dungeon`.
pub(super) fn finish(dungeon: Dungeon) -> Result<(Area, Theme), Diagnostic> {
    let mut definitions = dungeon.definitions;
    let area = Area {
        cells: backend::dungeon::lower(&dungeon.map, &dungeon.spec, &mut definitions)?,
        rooms: dungeon.rooms,
        definitions: Some(definitions),
        map: dungeon.graph,
    };
    Ok((area, theme(&dungeon.spec.walls)))
}

pub(super) fn theme(walls: &Walls) -> Theme {
    Theme {
        walls: Some(walls.clone()),
        ground: Some(Paving::Flagstone.element()),
        envelope: Some(Envelope {
            text: WELCOME.to_owned(),
            width: 28,
            height: 10,
            autowrap: true,
            ..Envelope::default()
        }),
    }
}
