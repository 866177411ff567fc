//! A sheet of chunks with their openings.

use std::path::Path;

use super::palette::{Colour, Tint};
use super::picture::{Picture, Sheet, Thumbnail};
use super::tiles::{self, Tiles};
use crate::diag::{Diagnostic, Diagnostics, Error, Source, Spanned};
use crate::layout;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::level::Level;
use crate::source::chunk::{
    Appears, Chunk, Crossings, Definitions, Fill, Library, LibraryPath, Port, gem_value,
};
use crate::source::manifest::Manifest;

/// The pixels around a chunk, in which its openings are marked.
const MARGIN: i32 = 4;
const OPENING_TINTS: [Tint; 5] = [Tint::Green, Tint::Orange, Tint::Cyan, Tint::Pink, Tint::Yellow];

/// A PNG of all chunks that `manifest` lists. Openings that lead to each other share a colour.
///
/// # Errors
/// If a chunk file is faulty, or there are no chunks.
pub fn manifest_chunks(
    manifest: &Manifest,
    scale: u8,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let mut sheet = Sheet::default();
    for floor in manifest.generated() {
        let library =
            Library::load(&floor.chunks, &layout::built_in_files(&floor.layout), diagnostics)?;
        add_thumbnails(&mut sheet, &library)?;
    }
    finish(&sheet, scale)
}

/// As [`manifest_chunks`], for a chunk file or a folder of them.
///
/// # Errors
/// If a chunk file is faulty, or there are no chunks.
pub fn file_chunks(
    path: &Path,
    scale: u8,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let written = path.display().to_string();
    let span = Source::new("command line", &written).span(0..written.len());
    let listed = LibraryPath { path: Spanned { value: path.to_owned(), span }, grid: None };
    let mut sheet = Sheet::default();
    add_thumbnails(&mut sheet, &Library::load(&[listed], &[], diagnostics)?)?;
    finish(&sheet, scale)
}

fn finish(sheet: &Sheet, scale: u8) -> Result<Vec<u8>, Error> {
    if sheet.thumbnails().is_empty() {
        let error = Diagnostic::error("there are no chunks to draw");
        return Err(error.hint("a chunk is a block `chunk NAME { … }` in a chunk file").into());
    }
    Ok(sheet.to_png(scale)?)
}

fn add_thumbnails(sheet: &mut Sheet, library: &Library) -> Result<(), Diagnostic> {
    let mut level = Level::default();
    library.definitions.install(&mut level, Element::customs());
    let mut tiles = Tiles::new(&level, false);
    let mut chunks: Vec<&Chunk> = library.chunks.iter().collect();
    chunks.sort_by_key(|chunk| (chunk.role, chunk.rules.difficulty));
    for chunk in chunks {
        let thumbnail = Thumbnail {
            picture: picture(chunk, &library.definitions, &mut tiles),
            title: chunk.name.clone(),
            remark: remark(chunk, &library.definitions),
        };
        if !sheet
            .thumbnails()
            .iter()
            .any(|known| known.title == thumbnail.title && known.picture == thumbnail.picture)
        {
            sheet.add(thumbnail)?;
        }
    }
    Ok(())
}

fn remark(chunk: &Chunk, definitions: &Definitions) -> String {
    let gems: u32 = chunk.cells.cells().iter().map(|cell| gem_value(&cell.fill, definitions)).sum();
    let facts = [
        Some(format!("{} x{}", chunk.role, chunk.weight)),
        chunk.rules.difficulty.map(|difficulty| format!("difficulty {difficulty}")),
        Some(format!("{gems} gems")),
        (chunk.rules.appears != Appears::Often).then(|| "once".to_owned()),
        chunk.mirror.then(|| "<>".to_owned()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn picture(chunk: &Chunk, definitions: &Definitions, tiles: &mut Tiles<'_>) -> Picture {
    let likeliest = chunk.cells.map(|cell| match &cell.fill {
        Fill::One(element) => *element,
        Fill::Weighted(choices) => {
            choices.iter().max_by_key(|choice| choice.1).map(|choice| choice.0).unwrap_or_default()
        }
    });
    let mut drawing = tiles.picture(&likeliest);
    for (pos, cell) in chunk.cells.iter() {
        if matches!(cell.fill, Fill::Weighted(_)) {
            drawing.write("?", tiles::cell(pos).origin.offset(5, 3), 2, Tint::Yellow.light());
        }
    }
    let inside = Rect::new(Pos::new(MARGIN, MARGIN), drawing.size());
    let mut picture = Picture::new(inside.grown(MARGIN).size, Colour::BACKGROUND);
    picture.paste(&drawing, inside.origin);

    let crossings = Crossings::flood(&chunk.cells, definitions);
    let leads = |from, to| crossings.between(from, to).is_some_and(|walk| walk.needs.is_empty());
    let joined = |a, b| a == b || (leads(a, b) && leads(b, a));
    let mut firsts = Vec::new();
    for opening in crossings.openings() {
        let port = Port::Door(opening.side, opening.cells.start);
        if !firsts.iter().any(|&first| joined(first, port)) {
            firsts.push(port);
        }
        let group = firsts.iter().position(|&first| joined(first, port)).unwrap_or(0);
        let start = MARGIN + opening.cells.start * tiles::SIDE;
        let length = opening.cells.len() as i32 * tiles::SIDE;
        let (across, along) = (Size::new(MARGIN, length), Size::new(length, MARGIN));
        let bar = match opening.side {
            Direction::Left => Rect::new(Pos::new(0, start), across),
            Direction::Right => Rect::new(Pos::new(inside.right(), start), across),
            Direction::Up => Rect::new(Pos::new(start, 0), along),
            Direction::Down => Rect::new(Pos::new(start, inside.bottom()), along),
        };
        picture.0.fill(bar, OPENING_TINTS[group % OPENING_TINTS.len()].plain());
    }
    picture
}
