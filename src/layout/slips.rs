//! Names and rooms that no floor of a set has a use for. Floors share their files and keys, so what
//! means nothing to one of them is a slip only if it means nothing to the others either.

use std::collections::BTreeSet;

use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::source::chunk::{Chunk, Library, painted};
use crate::source::manifest::Layout;

/// Reports the slips of `floors`, which are all the generated ones of a set.
pub(crate) fn check(floors: &[(&Layout, &Library)], diagnostics: &mut Diagnostics) {
    check_tags(floors, diagnostics);
    check_needs(floors, diagnostics);
    check_settings(floors, diagnostics);
    check_rows(floors, diagnostics);
    for (layout, library) in floors {
        for chunk in library.chunks.iter().filter(|chunk| chunk.weight > 0) {
            diagnostics
                .extend(misfit(layout, chunk).filter(|_| !is_taken(chunk, floors, |_| true)));
        }
    }
}

/// Whether `chunk` is a room for one of `floors` whose layout is `wanted`.
fn is_taken(chunk: &Chunk, floors: &[(&Layout, &Library)], wanted: fn(&Layout) -> bool) -> bool {
    floors.iter().any(|(layout, library)| {
        wanted(layout) && library.position(&chunk.name).is_some() && misfit(layout, chunk).is_none()
    })
}

/// Only a tower has rows.
fn check_rows(floors: &[(&Layout, &Library)], diagnostics: &mut Diagnostics) {
    let is_tower = |layout: &Layout| matches!(layout, Layout::Tower(_));
    // The settings that name no chunk are those of painted rooms.
    let blocks = floors.iter().flat_map(|(_, library)| &library.settings);
    let painted = Vec::from_iter(blocks.map(|block| {
        let mut room = Chunk::new(block.name.value.clone(), None, Grid::default());
        block.apply(&mut room, &mut Diagnostics::new());
        room
    }));
    for chunk in chunks(floors).chain(&painted).filter(|chunk| chunk.weight > 0) {
        if let Some(line) = chunk.lines.get("rows").filter(|_| !is_taken(chunk, floors, is_tower)) {
            let message = format!("`{}` has `rows`, and only a tower has any", chunk.name);
            let hint =
                "remove the line; in a dungeon, `difficulty` says how far from the start a room is";
            diagnostics.push(Diagnostic::error(message).at(line).hint(hint));
        }
    }
}

fn chunks<'a>(floors: &[(&Layout, &'a Library)]) -> impl Iterator<Item = &'a Chunk> {
    floors.iter().flat_map(|(_, library)| &library.chunks)
}

fn check_tags(floors: &[(&Layout, &Library)], diagnostics: &mut Diagnostics) {
    let known: BTreeSet<_> = chunks(floors).flat_map(|chunk| &chunk.rules.tags).collect();
    for (layout, _) in floors {
        let Layout::Tower(spec) = layout else { continue };
        for tag in spec.include.iter().chain(&spec.exclude) {
            if !known.contains(&tag.value.to_lowercase()) {
                let error = Diagnostic::error(format!("no chunk has the tag `{}`", tag.value));
                let error = error.at(&tag.span).hint("give it to a chunk's `tags`, or remove it");
                diagnostics.push(error.suggest(&tag.value, &known));
            }
        }
    }
}

/// A room needs a word that some room gives, or one of the game's keys. A dungeon checks its own
/// rooms, since its layouts give words too.
fn check_needs(floors: &[(&Layout, &Library)], diagnostics: &mut Diagnostics) {
    let given: BTreeSet<_> = chunks(floors).flat_map(|chunk| &chunk.rules.gives).collect();
    let is_key = |word: &str| Element::from_token(word).is_some_and(|it| it.key().is_some());
    let is_dungeon = |layout: &Layout| matches!(layout, Layout::Dungeon(_));
    for chunk in chunks(floors).filter(|it| it.weight > 0 && !is_taken(it, floors, is_dungeon)) {
        for word in chunk.rules.needs.iter().filter(|it| !given.contains(it) && !is_key(it)) {
            let message = format!("`{}` needs `{word}`, and no chunk gives that", chunk.name);
            let error = Diagnostic::error(message).maybe_at(chunk.span.as_ref());
            let error = error.hint("add it to another chunk's `gives`, or remove it");
            diagnostics.push(error.suggest(word, &given));
        }
    }
}

fn check_settings(floors: &[(&Layout, &Library)], diagnostics: &mut Diagnostics) {
    let blocks = Vec::from_iter(floors.iter().flat_map(|(_, library)| &library.settings));
    if blocks.is_empty() {
        return;
    }
    let mut names: BTreeSet<_> = chunks(floors).map(|chunk| chunk.name.to_lowercase()).collect();
    for (layout, library) in floors {
        let Layout::Stitch(spec) = layout else { continue };
        let Some(map) = &spec.map else { continue };
        let definitions = &mut library.definitions.clone();
        let sheet =
            painted::sheet(map, spec.name.as_ref(), &spec.meanings, definitions, diagnostics);
        let Some(sheet) = sheet.filter(|_| !diagnostics.has_errors()) else { return };
        names.extend(sheet.rooms.iter().map(|room| room.name.value.to_lowercase()));
    }
    for name in blocks.into_iter().map(|block| &block.name) {
        if !names.contains(&name.value.to_lowercase()) {
            diagnostics.push(
                Diagnostic::error(format!("no room is named `{}`", name.value))
                    .at(&name.span)
                    .hint(
                        "check that its file is among `chunks`; `render --chunks` shows the names",
                    )
                    .suggest(&name.value, &names),
            );
        }
    }
}

/// Why `chunk` is no room for `layout`, if it is none. A tower compares its chunks with each other.
fn misfit(layout: &Layout, chunk: &Chunk) -> Option<Diagnostic> {
    let (name, size) = (&chunk.name, chunk.cells.size());
    let error = match layout {
        Layout::Dungeon(spec) if ![spec.floor_size(), spec.room_size()].contains(&size) => {
            let (floor, room) = (spec.floor_size(), spec.room_size());
            Diagnostic::error(format!(
                "chunk `{name}` is {size}, and a dungeon's room is {floor}, or {room} with its walls"
            ))
            .hint("redraw it, change `grid` or `block`, or give it `weight = 0`")
        }
        Layout::Stitch(_) if chunk.cells.cells().iter().all(|it| it.connector.is_none()) => {
            Diagnostic::error(format!("chunk `{name}` has no connector to join a stitched map by"))
                .hint("draw one, with `legend { 'F' = female_connector }`, or give it `weight = 0`")
        }
        _ => return None,
    };
    Some(error.maybe_at(chunk.span.as_ref()))
}
