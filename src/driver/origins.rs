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

    /// The room that the cell at `pos` belongs to, in words, with the place where a tower's chunk
    /// draws it. None outside the rooms, and where they are chosen during play.
    pub fn drawn_at(&self, pos: Pos) -> Option<String> {
        let variants = self.tower().map_or(&[][..], |tower| &tower.variants);
        let (name, cell) = match self.rooms.iter().find(|it| it.rect.contains(pos)) {
            Some(room) => {
                let mut named = variants.iter().filter(|it| it.chunk.name == room.chunk);
                let variant = named.find(|it| it.mirrored == room.mirrored);
                (
                    &room.chunk,
                    variant.and_then(|it| it.chunk.cells.get(room.rect.local(pos)).cloned()),
                )
            }
            None => {
                let mut shelves = self.shelves().iter().zip(self.tower()?.shelves());
                let (&rect, shelf) = shelves.find(|(rect, _)| rect.contains(pos))?;
                (&variants[shelf.variant].chunk.name, shelf.cells.get(rect.local(pos)).cloned())
            }
        };
        let line = cell.and_then(|it| it.span).map(|span| format!(" ({span})"));
        Some(format!("chunk `{name}`{}", line.unwrap_or_default()))
    }

    /// Where its library holds each chunk; nowhere without a machine.
    pub(crate) fn shelves(&self) -> &[Rect] {
        self.expected.machine().map_or(&[], |machine| &machine.shelves)
    }
}
