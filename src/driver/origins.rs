//! Telling which part of the sources a part of a built level comes from.

use super::BuiltLevel;
use crate::diag::Diagnostic;
use crate::model::grid::{Pos, Rect};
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
        let (name, cell) = match self.expected.program() {
            Some(program) => program.source_of(pos)?,
            None => {
                let (chunk, cell) = self.map.as_ref()?.cell(self.play_area.local(pos))?;
                (chunk.name.clone(), cell.clone())
            }
        };
        let line = cell.span.map(|span| format!(" ({span})"));
        Some(format!("chunk `{name}`{}", line.unwrap_or_default()))
    }

    /// Where its library holds each chunk; nowhere without a machine.
    pub(crate) fn shelves(&self) -> &[Rect] {
        self.expected.machine().map_or(&[], |machine| &machine.shelves)
    }
}
