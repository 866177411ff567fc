//! Telling which part of the sources a part of a built level comes from.

use super::BuiltLevel;
use crate::diag::Diagnostic;
use crate::layout::tower::Selection;
use crate::map::Map;
use crate::model::grid::{Pos, Rect};
use crate::source::chunk::Cell;
use crate::source::text::Names;

impl BuiltLevel {
    /// The designer's names for its elements, with the lines of their pages.
    ///
    /// # Errors
    /// If its bytes cannot be read back.
    pub fn names(&self) -> Result<Names, Diagnostic> {
        let level = self.level()?;
        Ok(match &self.origins {
            Some(origins) => Names::of_compiled(&level, origins),
            None => Names::of(&level),
        })
    }

    /// The room that the cell at `pos` belongs to, in words, with the place where its chunk draws it.
    /// None outside the rooms, and where they are chosen during play.
    pub fn drawn_at(&self, pos: Pos) -> Option<String> {
        let describe = |name: &str, cell: Option<&Cell>| {
            let line = cell.and_then(|it| it.span.as_ref()).map(|span| format!(" ({span})"));
            Some(format!("chunk `{name}`{}", line.unwrap_or_default()))
        };
        let in_map = |map: &Map| {
            let (chunk, cell) = map.cell(self.play_area.local(pos))?;
            describe(&chunk.name, Some(cell))
        };
        let Some(tower) = self.tower() else { return in_map(self.map.as_ref()?) };
        let mut shelves = self.shelves().iter().zip(tower.shelves());
        match (shelves.find(|(rect, _)| rect.contains(pos)), &tower.selection) {
            (Some((rect, shelf)), _) => describe(
                &tower.variants[shelf.variant].chunk.name,
                shelf.cells.get(rect.local(pos)),
            ),
            (None, Selection::Fixed(picks)) => in_map(&tower.map(picks)),
            (None, _) => None,
        }
    }

    /// Where its library holds each chunk; nowhere without a machine.
    pub(crate) fn shelves(&self) -> &[Rect] {
        self.expected.machine().map_or(&[], |machine| &machine.shelves)
    }
}
