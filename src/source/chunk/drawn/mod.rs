//! Chunks drawn in the game's editor: a level, cut up.

mod cut;
mod excerpt;
mod import;

use std::path::PathBuf;

pub(super) use excerpt::Excerpt;
use import::Sharing;

use super::messages::leads_to;
use super::{Cell, Chunk, Definitions, LibraryPath, Message, Role, is_exit};
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Grid, Rect};
use crate::model::level::{Level, Version};
use crate::source::text;

pub(super) fn chunks(
    listed: &LibraryPath,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Vec<Chunk> {
    let Some(level) = load(&listed.path, diagnostics) else { return Vec::new() };
    let chunks = cut_up(&level, listed, definitions).map_err(|error| error.at(&listed.path.span));
    diagnostics.keep(chunks).unwrap_or_default()
}

fn load(file: &Spanned<PathBuf>, diagnostics: &mut Diagnostics) -> Option<Level> {
    // Use a separate list, or the loader would fail on errors that the library had before.
    let mut own = diagnostics.for_part();
    let level = text::load_upgraded(&file.value, &mut own);
    diagnostics.extend(own);
    level.map_err(|error| diagnostics.extend(error.or_at(&file.span).diagnostics().to_vec())).ok()
}

fn cut_up(
    level: &Level,
    listed: &LibraryPath,
    definitions: &mut Definitions,
) -> Result<Vec<Chunk>, Diagnostic> {
    let rects = match listed.grid {
        Some(size) => cut::by_grid(&level.map, size)?,
        None => cut::by_frames(&level.map),
    };
    if rects.is_empty() {
        return Err(Diagnostic::error("this level holds no chunks")
            .note("a piece that is all one element counts as unused")
            .hint("draw a frame of steel around each chunk, or give their size as `grid`"));
    }
    if let Some((pos, element)) = cut::stray(&level.map, &rects) {
        let error = Diagnostic::error(format!("the {element} at {pos} is part of no chunk"));
        return Err(error.hint(match listed.grid {
            Some(_) => "check `grid` against the level's size, or erase it",
            None => "look for a gap in a steel frame, or erase it",
        }));
    }
    rooms(level, &rects, &listed.path, Sharing::Library, definitions)
}

/// The `rects` of `level` as chunks, which are named after its `file`.
fn rooms(
    level: &Level,
    rects: &[Rect],
    file: &Spanned<PathBuf>,
    sharing: Sharing,
    definitions: &mut Definitions,
) -> Result<Vec<Chunk>, Diagnostic> {
    let cells = || rects.iter().flat_map(|rect| rect.positions()).map(|pos| (pos, level.map[pos]));
    if let Some((pos, element)) = cells().find(|(_, element)| is_too_new(*element)) {
        return Err(too_new(&format!("the `{element}` at {pos}")));
    }
    let numbers =
        import::add_definitions(level, cells().map(|(_, element)| element), sharing, definitions)?;
    if let Some(group) = Element::groups()
        .find(|&it| numbers.0.contains_key(&it) && definitions.contains_itself(numbers.get(it)))
    {
        return Err(Diagnostic::error(format!("`{group}` of this level contains itself"))
            .hint("take it out of its own members, and out of theirs"));
    }
    for (pos, element) in cells() {
        let checked = definitions.check_drawable(numbers.get(element));
        checked.map_err(|error| error.note(format!("it is in the cell at {pos}")))?;
    }
    let stem = file.value.file_stem().unwrap_or_default().to_string_lossy();
    let chunk = |(number, rect): (usize, &Rect)| {
        let cells = Grid::from_fn(rect.size, |pos| Cell::of(numbers.get(level.map[rect.at(pos)])));
        let name = format!("{stem}-{number}");
        let role = role(&cells, definitions);
        let mut chunk = Chunk { role, ..Chunk::new(name, Some(file.span.clone()), cells) };
        let is_private = sharing == Sharing::Private;
        chunk.private.extend(numbers.0.values().filter(|_| is_private));
        for (element, envelope) in Element::envelopes().zip(level.envelopes.iter().cloned()) {
            if !envelope.text.is_empty() && leads_to(&chunk, element, definitions) {
                chunk.messages.push(Message { element, envelope, span: file.span.clone() });
            }
        }
        chunk
    };
    Ok((1..).zip(rects).map(chunk).collect())
}

fn role(cells: &Grid<Cell>, definitions: &Definitions) -> Role {
    let mut fills = cells.cells().iter().map(|cell| &cell.fill);
    if fills.clone().any(|fill| fill.is_player()) {
        Role::Start
    } else if fills.any(|fill| fill.choices().all(|element| is_exit(element, definitions))) {
        Role::Exit
    } else {
        Role::Path
    }
}

fn is_too_new(element: Element) -> bool {
    element >= Element::BDX_EMPTY_SPACE
}

fn too_new(what: &str) -> Diagnostic {
    let version = Version::COMPILED;
    Diagnostic::error(format!(
        "{what} is newer than game version {version}, which compiled levels are for"
    ))
    .hint("replace it with an element of the Rocks'n'Diamonds engine")
}
