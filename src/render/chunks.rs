//! A sheet of rooms with their openings and crossings.

use std::path::Path;
use std::sync::Arc;

use super::crossings::{plain, summary};
use super::painter::Painter;
use super::palette::{Colour, Tint};
use super::picture::{Picture, cell};
use super::sheet::{Sheet, Thumbnail};
use super::{GameArtwork, Scene};
use crate::contracts::{self, Cache, Contract, Kit, Room, opening_of};
use crate::diag::{Diagnostic, Diagnostics, Error, Severity, Source, Spanned};
use crate::driver::chunks::FloorChunks;
use crate::driver::outlined::Outlined;
use crate::driver::rooms::{self, FloorRooms, Listing};
use crate::layout::Recipes;
use crate::layout::lone_room::{LoneRoom, Presence};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::sorted::Order;
use crate::source::chunk::{
    Chunk, Crossings, Definitions, Fill, Library, LibraryPath, Opening, Port, Role, gem_value,
};
use crate::source::manifest::Manifest;

/// The pixels around a chunk, in which its openings are marked.
const MARGIN: i32 = 4;
const OPENING_TINTS: [Tint; 5] = [Tint::Green, Tint::Orange, Tint::Cyan, Tint::Pink, Tint::Yellow];

/// The rooms whose levels are held at once, to share the work on their set's artwork.
const ROOMS_IN_A_SET: usize = 100;

/// A PNG of each room that `manifest` has, under the floor that it is tried on. A tower's chunks
/// come with their crossings. They have our own tiles, or those of `game`.
///
/// # Errors
/// If a source is faulty, or there are no rooms.
pub fn manifest_chunks(
    manifest: &Manifest,
    recipes: &Recipes,
    scale: u8,
    game: Option<&GameArtwork>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let (mut sheet, cache) = (Sheet::default(), Cache::default());
    let mut all = rooms::each_once(manifest, recipes, diagnostics)?;
    all.order_by_key(|(room, _)| (room.is_built_in, room.floor, room.index));
    for listed in
        all.chunk_by(|(a, _), (b, _)| (a.is_built_in, a.floor) == (b.is_built_in, b.floor))
    {
        let floor = FloorRooms::read(manifest, listed[0].0.floor, recipes, diagnostics)?;
        add_floor(&mut sheet, &floor, listed, &cache, game, diagnostics)?;
    }
    finish(&sheet, scale, "a chunk is a block `chunk NAME { … }` in a chunk file")
}

/// As [`manifest_chunks`], for the chunks of a file or a folder of them.
///
/// # Errors
/// If a chunk file is faulty, or there are no chunks.
pub fn file_chunks(
    path: &Path,
    scale: u8,
    game: Option<&GameArtwork>,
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
    let rooms = chunks.library.chunks.iter().map(|it| LoneRoom::of_chunk(it, Presence::Appears));
    let mut rooms = Vec::from_iter(rooms.zip(&contracts));
    rooms.order_by_key(|(room, _)| order(room));
    let mut look = Scene::new(level);
    look.game = game.cloned();
    let mut painter = look.painter(false);
    for (room, contract) in rooms {
        sheet.add(drawn(&room, &chunks, Some(contract), &mut painter))?;
    }
    finish(&sheet, scale, "for a dungeon's layouts and waves, name the manifest and `--chunks`")
}

fn finish(sheet: &Sheet, scale: u8, hint: &str) -> Result<Vec<u8>, Error> {
    if sheet.is_empty() {
        return Err(Diagnostic::error("there are no chunks to draw").hint(hint).into());
    }
    Ok(sheet.to_png(scale)?)
}

fn order(room: &LoneRoom<'_>) -> impl Ord + use<> {
    (room.form, room.drawing.role, room.drawing.rules.difficulty)
}

/// Adds the rooms of `floor` that are `listed`, each with the floors on which it appears.
fn add_floor(
    sheet: &mut Sheet,
    floor: &FloorRooms<'_>,
    listed: &[(Listing, Vec<u32>)],
    cache: &Cache,
    game: Option<&GameArtwork>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    let (rooms, chunks) = (floor.rooms(diagnostics)?, &floor.chunks);
    let mut listed = Vec::from_iter(listed.iter().map(|(it, floors)| (it.index, floors)));
    listed.order_by_key(|&(index, _)| order(&rooms[index]));
    let is_played =
        |room: &LoneRoom<'_>| room.furnish.is_none() && room.presence < Presence::Misfit;
    let contracts: Vec<Arc<Contract>> = match listed.iter().any(|it| is_played(&rooms[it.0])) {
        true => chunks.contracts(cache, diagnostics),
        false => Vec::new(),
    };
    let mut customs = Grid::filled(Size::new(16, 16), Element::SAND);
    let defined = Element::customs().take(chunks.library.definitions.custom_count());
    customs.cells_mut().iter_mut().zip(defined).for_each(|(cell, custom)| *cell = custom);

    for listed in listed.chunks(ROOMS_IN_A_SET) {
        let furnish = |&(index, _): &(usize, _)| furnished(floor, &rooms[index], diagnostics);
        let outlined = Vec::from_iter(listed.iter().map(furnish));
        let own = outlined.iter().flatten().map(|room| {
            floor.level(room.cells.map(|cell| cell.unwrap_or_default()), &room.definitions)
        });
        let levels = [floor.level(customs.clone(), &chunks.library.definitions)];
        let set = floor.set(levels.into_iter().chain(own).collect::<Result<_, _>>()?)?;
        let mut scenes = Scene::of_set(&set, diagnostics)?;
        scenes.iter_mut().for_each(|scene| scene.game = game.cloned());
        let (mut painter, mut own) = (scenes[0].painter(false), scenes[1..].iter());
        for (&(index, floors), outlined) in listed.iter().zip(&outlined) {
            let room = &rooms[index];
            let mut thumbnail = match outlined.as_ref().and_then(|it| Some((it, own.next()?))) {
                Some((outlined, scene)) => placed(room, outlined, scene),
                None if room.drawing.cells.size().area() == 0 => continue,
                None => drawn(room, chunks, contracts.get(index).map(Arc::as_ref), &mut painter),
            };
            if floors.len() < rooms::floor_count(floor.manifest) as usize {
                thumbnail.remarks.insert(1, format!("on {}", rooms::in_words(floors)));
            }
            sheet.add(thumbnail)?;
        }
    }
    Ok(())
}

/// A copy of `room`, if its layout furnishes it. One that is faulty is still worth a look, so its
/// errors become warnings.
fn furnished(
    floor: &FloorRooms<'_>,
    room: &LoneRoom<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Outlined> {
    let outlined = Outlined::new(room.furnish.as_ref()?, floor.generated.seed, diagnostics);
    let warning = |error: &Diagnostic| {
        Diagnostic { severity: Severity::Warning, ..error.clone() }
            .note("the sheet shows it as it is drawn")
    };
    outlined.map_err(|error| diagnostics.extend(error.diagnostics().iter().map(warning))).ok()
}

/// `room` as `scene` has it, with a bar before each door.
fn placed(room: &LoneRoom<'_>, outlined: &Outlined, scene: &Scene) -> Thumbnail {
    let cells = Grid::from_fn(outlined.cells.size(), |pos| scene.level().map[pos.offset(1, 1)]);
    let mut painter = scene.painter(false);
    let mut drawing = painter.map(&cells);
    for (pos, _) in outlined.cells.iter().filter(|(_, cell)| cell.is_none()) {
        drawing.0.fill(cell(pos, painter.side()), Colour::BACKGROUND);
    }
    let doors = outlined.doors.iter().map(|&(pos, side)| (pos, side, 0));
    let picture = with_bars(&drawing, painter.side(), doors);
    let remarks = vec![remark(room, &outlined.definitions)];
    Thumbnail { picture, title: room.drawing.name.clone(), remarks }
}

/// `room` as its file has it, with the crossings of its `contract`.
fn drawn(
    room: &LoneRoom<'_>,
    chunks: &FloorChunks,
    contract: Option<&Contract>,
    painter: &mut Painter<'_>,
) -> Thumbnail {
    let (chunk, definitions) = (&*room.drawing, &chunks.library.definitions);
    let mut remarks = vec![remark(room, definitions)];
    remarks.extend(contract.into_iter().flat_map(|it| summary(it, chunks.terms().supply)));
    if remarks.len() == 1 && contract.is_some() && chunk.role != Role::Side {
        remarks.push("no way through".to_owned());
    }
    // Only a path chunk is played from opening to opening.
    let played = contract.filter(|_| chunk.role == Role::Path);
    let picture = picture(chunk, &openings(chunk, definitions, played), painter);
    Thumbnail { picture, title: chunk.name.clone(), remarks }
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

fn remark(room: &LoneRoom<'_>, definitions: &Definitions) -> String {
    let chunk = &room.drawing;
    let gems: u32 = chunk.cells.cells().iter().map(|cell| gem_value(&cell.fill, definitions)).sum();
    let facts = [
        Some(format!("{} x{}", room.purpose, chunk.weight)),
        chunk.rules.difficulty.map(|difficulty| format!("difficulty {difficulty}")),
        Some(format!("{gems} gems")),
        chunk
            .rules
            .appears
            .limit()
            .map(|most| if most == 1 { "once".to_owned() } else { format!("at most {most}") }),
        (chunk.mirror == Some(true)).then(|| "<>".to_owned()),
        room.is_built_in.then(|| "built in".to_owned()),
    ];
    facts.into_iter().flatten().chain(room.facts.iter().cloned()).collect::<Vec<_>>().join(", ")
}

fn picture(chunk: &Chunk, openings: &[(Opening, usize)], painter: &mut Painter<'_>) -> Picture {
    let likeliest = chunk.cells.map(|cell| match &cell.fill {
        Fill::One(element) => *element,
        Fill::Weighted(choices) => {
            choices.iter().max_by_key(|choice| choice.1).map(|choice| choice.0).unwrap_or_default()
        }
    });
    let mut drawing = painter.map(&likeliest);
    let width = painter.side();
    for (pos, _) in chunk.cells.iter().filter(|(_, it)| matches!(it.fill, Fill::Weighted(_))) {
        let origin = cell(pos, width).origin.offset(5 * width / 16, 3 * width / 16);
        drawing.write("?", origin, width / 8, Tint::Yellow.light());
    }
    let size = chunk.cells.size();
    let doors = openings.iter().flat_map(|(Opening { side, cells }, group)| {
        cells.clone().map(move |at| (size.border(*side, at), *side, *group))
    });
    with_bars(&drawing, width, doors)
}

/// `drawing` in a margin, with a bar on one side of each of `doors`, in the colour of its group.
/// Its cells are `width` pixels wide.
fn with_bars(
    drawing: &Picture,
    width: i32,
    doors: impl Iterator<Item = (Pos, Direction, usize)>,
) -> Picture {
    let inside = Rect::new(Pos::new(MARGIN, MARGIN), drawing.size());
    let mut picture = Picture::new(inside.grown(MARGIN).size, Colour::BACKGROUND);
    picture.paste(drawing, inside.origin);
    let (across, along) = (Size::new(MARGIN, width), Size::new(width, MARGIN));
    for (pos, side, group) in doors {
        let corner = inside.at(cell(pos, width).origin);
        let bar = match side {
            Direction::Left => Rect::new(corner.offset(-MARGIN, 0), across),
            Direction::Right => Rect::new(corner.offset(width, 0), across),
            Direction::Up => Rect::new(corner.offset(0, -MARGIN), along),
            Direction::Down => Rect::new(corner.offset(0, width), along),
        };
        picture.0.fill(bar, OPENING_TINTS[group % OPENING_TINTS.len()].plain());
    }
    picture
}
