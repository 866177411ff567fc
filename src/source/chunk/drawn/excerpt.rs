//! `level = "old.level"` and `area = x, y, width, height`: a chunk that is part of a level.

use std::path::PathBuf;

use super::import::Sharing;
use super::{Chunk, Definitions, load, rooms};
use crate::diag::{Diagnostic, Diagnostics, Inputs, Spanned};
use crate::model::grid::{Pos, Rect, Size};
use crate::model::level::Level;
use crate::source::chunk::artwork::path;
use crate::source::syntax::Cursor;

/// What a `chunk` block says in place of rows.
#[derive(Default)]
pub(crate) struct Excerpt {
    level: Option<Spanned<PathBuf>>,
    area: Option<Spanned<Rect>>,
}

impl Excerpt {
    pub fn read_level(
        &mut self,
        cursor: &mut Cursor<'_>,
        inputs: &Inputs,
    ) -> Result<(), Diagnostic> {
        path(cursor, inputs).map(|(value, span)| self.level = Some(Spanned { value, span }))
    }

    pub fn read_area(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Diagnostic> {
        let (span, most) = (cursor.span(), Level::MAX_SIZE.width);
        let hint = "an area is `x, y, width, height` in cells, from 0 at the top left";
        match cursor.list(|it| it.number(0..=most)).map_err(|error| error.hint(hint))?[..] {
            [x, y, width, height] if width > 0 && height > 0 => {
                let value = Rect::new(Pos::new(x, y), Size::new(width, height));
                self.area = Some(Spanned { value, span });
                Ok(())
            }
            _ => Err(Diagnostic::error("expected a place and a size").at(&span).hint(hint)),
        }
    }

    /// The room, with the level's custom elements as its private ones.
    pub fn room(
        &self,
        definitions: &mut Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Chunk> {
        let Some(file) = &self.level else {
            let error = Diagnostic::error("`area` needs a level").at(&self.area.as_ref()?.span);
            diagnostics.push(error.hint("name one, as in `level = \"old.level\"`"));
            return None;
        };
        let level = load(file, diagnostics)?;
        let (size, rect) =
            (level.map.size(), self.area.as_ref().map_or(level.map.rect(), |it| it.value));
        if rect.right() > size.width || rect.bottom() > size.height {
            let error = Diagnostic::error(format!("this area reaches beyond the level, of {size}"));
            let error = error.maybe_at(self.area.as_ref().map(|it| &it.span));
            diagnostics.push(error.hint("count its cells from 0 at the top left"));
            return None;
        }
        let rooms = rooms(&level, &[rect], file, Sharing::Private, definitions);
        diagnostics.keep(rooms.map_err(|error| error.at(&file.span)))?.pop()
    }
}
