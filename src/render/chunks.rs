//! A sheet of chunks with their openings and crossings.

use std::path::Path;
use std::sync::Arc;

use super::Scene;
use super::crossings::{plain, summary};
use super::palette::{Colour, Tint};
use super::picture::{Picture, Sheet, Thumbnail};
use super::tiles::{self, Tiles};
use crate::contracts::{self, Cache, Contract, Kit, Room, opening_of};
use crate::diag::{Diagnostic, Diagnostics, Error, Source, Spanned};
use crate::driver::chunks::FloorChunks;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::source::chunk::{
    Chunk, Crossings, Definitions, Fill, Library, LibraryPath, Opening, Port, Role, gem_value,
};
use crate::source::manifest::{Layout, Manifest};

/// The pixels around a chunk, in which its openings are marked.
const MARGIN: i32 = 4;
const OPENING_TINTS: [Tint; 5] = [Tint::Green, Tint::Orange, Tint::Cyan, Tint::Pink, Tint::Yellow];

/// A PNG of all chunks that `manifest` lists. Those of a tower come with their crossings.
///
/// # Errors
/// If a chunk file is faulty, or there are no chunks.
pub fn manifest_chunks(
    manifest: &Manifest,
    scale: u8,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let (mut sheet, cache) = (Sheet::default(), Cache::default());
    for floor in manifest.generated() {
        let chunks = FloorChunks::of(floor, diagnostics)?;
        let is_tower = matches!(floor.layout, Layout::Tower(_));
        let contracts = is_tower.then(|| chunks.contracts(&cache, diagnostics));
        let mut cells = Grid::filled(Size::new(16, 16), Element::SAND);
        let customs = Element::customs().take(chunks.library.definitions.custom_count());
        cells.cells_mut().iter_mut().zip(customs).for_each(|(cell, custom)| *cell = custom);
        let set = chunks.set_of(manifest, floor, ("", cells), &mut Diagnostics::new())?;
        let look = Scene::of_set(&set, diagnostics)?.swap_remove(0);
        add_thumbnails(&mut sheet, &chunks, &contracts.unwrap_or_default(), &look)?;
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
    let chunks = FloorChunks::bare(Library::load(&[listed], &[], diagnostics)?);
    let mut level = Level::default();
    chunks.library.definitions.install(&mut level, Element::customs());
    let contracts = chunks.contracts(&Cache::default(), diagnostics);
    add_thumbnails(&mut sheet, &chunks, &contracts, &Scene::new(level))?;
    finish(&sheet, scale)
}

fn finish(sheet: &Sheet, scale: u8) -> Result<Vec<u8>, Error> {
    if sheet.thumbnails().is_empty() {
        let error = Diagnostic::error("there are no chunks to draw");
        return Err(error.hint("a chunk is a block `chunk NAME { … }` in a chunk file").into());
    }
    Ok(sheet.to_png(scale)?)
}

/// `contracts` has one for each chunk, or none at all. `look` defines all of their elements.
fn add_thumbnails(
    sheet: &mut Sheet,
    chunks: &FloorChunks,
    contracts: &[Arc<Contract>],
    look: &Scene,
) -> Result<(), Diagnostic> {
    let Library { chunks: all, definitions, .. } = &chunks.library;
    let (mut tiles, supply) = (look.tiles(false), chunks.terms().supply);
    let mut sorted: Vec<(usize, &Chunk)> = all.iter().enumerate().collect();
    sorted.sort_by_key(|(_, chunk)| (chunk.role, chunk.rules.difficulty));
    for (index, chunk) in sorted {
        let contract = contracts.get(index).map(Arc::as_ref);
        let mut remarks = vec![remark(chunk, definitions)];
        remarks.extend(contract.into_iter().flat_map(|it| summary(it, supply)));
        if remarks.len() == 1 && contract.is_some() && chunk.role != Role::Side {
            remarks.push("no way through".to_owned());
        }
        // Only a path chunk is played from opening to opening.
        let played = contract.filter(|_| chunk.role == Role::Path);
        let picture = picture(chunk, &openings(chunk, definitions, played), &mut tiles);
        let thumbnail = Thumbnail { picture, title: chunk.name.clone(), remarks };
        sheet.add(thumbnail, &look.artwork.palette)?;
    }
    Ok(())
}

/// The openings of `chunk`, each with a number that it shares with those to which or from which a
/// way leads that needs nothing. Without a `contract`, a flood fill tells.
fn openings(
    chunk: &Chunk,
    definitions: &Definitions,
    contract: Option<&Contract>,
) -> Vec<(Opening, usize)> {
    let flood = &Crossings::flood(&chunk.cells, definitions);
    let room = Room { chunk, flood, uses: Default::default(), guides: &[] };
    let mut all = contracts::openings(room, definitions);
    let played = || contract.into_iter().flat_map(plain);
    for port in played().flat_map(|it| [it.ends.from, it.ends.to]) {
        if let (Port::Door(side, at), None) = (port, opening_of(&all, port)) {
            all.push(Opening { side, cells: at..at + 1 });
        }
    }
    let door = |opening: &Opening| Port::Door(opening.side, opening.cells.start);
    let leads = |from: &Opening, to: &Opening| match contract {
        Some(_) => played().filter(|it| it.needs == Kit::default()).any(|it| {
            [it.ends.from, it.ends.to].map(|port| opening_of(&all, port)) == [Some(from), Some(to)]
        }),
        None => flood.between(door(from), door(to)).is_some_and(|walk| walk.needs.is_empty()),
    };
    let mut groups: Vec<usize> = (0..all.len()).collect();
    for (a, b) in (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (kept, merged) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
        if kept != merged && (leads(&all[a], &all[b]) || leads(&all[b], &all[a])) {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    all.iter().cloned().zip(groups).collect()
}

fn remark(chunk: &Chunk, definitions: &Definitions) -> String {
    let gems: u32 = chunk.cells.cells().iter().map(|cell| gem_value(&cell.fill, definitions)).sum();
    let facts = [
        Some(format!("{} x{}", chunk.role, chunk.weight)),
        chunk.rules.difficulty.map(|difficulty| format!("difficulty {difficulty}")),
        Some(format!("{gems} gems")),
        chunk
            .rules
            .appears
            .limit()
            .map(|most| if most == 1 { "once".to_owned() } else { format!("at most {most}") }),
        (chunk.mirror == Some(true)).then(|| "<>".to_owned()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn picture(chunk: &Chunk, openings: &[(Opening, usize)], tiles: &mut Tiles<'_>) -> Picture {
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

    for (opening, group) in openings {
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
