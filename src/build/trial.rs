//! A level of one chunk, for trying it out.

use std::collections::BTreeSet;

use super::assemble::{Assembler, Theme};
use super::compiler::fitted;
use super::{BuiltLevel, LevelSet};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::{self, Area};
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::level::Level;
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Crossings, Definitions, Library, Port};
use crate::source::manifest::{Generated, Manifest};

/// A set whose one level holds the chunk `name` with a path around it, so that each of its openings
/// can be tried. It brings the player, an exit and the keys that the chunk lacks. `seed` is the
/// compiler's, and draws the weighted cells.
///
/// # Errors
/// If `manifest` lists no such chunk, or a chunk file is faulty.
pub fn chunk_trial(
    manifest: &Manifest,
    name: &str,
    seed: Option<u64>,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let _recording = manifest.inputs.record();
    let mut names = BTreeSet::new();
    for floor in manifest.generated() {
        let library =
            Library::load(&floor.chunks, &layout::built_in_files(&floor.layout), diagnostics)?;
        let Some(index) = library.position(name) else {
            names.extend(library.chunks.into_iter().map(|chunk| chunk.name));
            continue;
        };
        let is_tried = |chunk: &Chunk| chunk.name == library.chunks[index].name;
        let library = library.with_envelopes(is_tried, &floor.reserved_envelopes(), diagnostics)?;
        let chunk = &library.chunks[index];
        let mut rng = Rng::new(seed.unwrap_or(floor.seed), 0);
        let cells = surrounded(chunk, &library.definitions, &mut rng)?;
        let area = Area { cells, ..Area::default() };
        let level = trial_level(manifest, floor, &library.definitions, name, area, diagnostics)?;
        let manifest =
            Manifest { name: format!("{}: one chunk", manifest.name), ..manifest.clone() };
        return LevelSet::new(&manifest, vec![level], diagnostics);
    }
    Err(Diagnostic::error(format!("no chunk is named `{name}`"))
        .hint("`rndtower render MANIFEST --chunks -o chunks.png` shows them all")
        .suggest(name, &names)
        .into())
}

/// A level of `area` with the settings of `floor`, but with an exit that asks for no gems.
fn trial_level(
    manifest: &Manifest,
    floor: &Generated,
    definitions: &Definitions,
    name: &str,
    area: Area,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltLevel, Error> {
    let settings = floor.level.settings(
        layout::default_settings(&floor.layout, definitions),
        definitions,
        diagnostics,
    );
    diagnostics.check()?;
    let author = fitted(&manifest.author, "", diagnostics);
    Assembler { author, settings, gems: None, envelopes: &floor.level.envelopes, definitions }
        .baked(fitted(name, "", diagnostics), area, Theme::default(), diagnostics)
}

fn surrounded(
    chunk: &Chunk,
    definitions: &Definitions,
    rng: &mut Rng,
) -> Result<Grid<Element>, Diagnostic> {
    let inside = Rect::new(Pos::new(1, 1), chunk.cells.size());
    let (framed, most) = (inside.grown(2).size, Level::MAX_SIZE);
    if framed.width > most.width || framed.height > most.height {
        return Err(Diagnostic::error(format!(
            "`{}` leaves no room for a path around it",
            chunk.name
        ))
        .maybe_at(chunk.span.as_ref())
        .hint("play the whole set instead"));
    }
    let mut cells = Grid::filled(inside.grown(1).size, Element::SAND);
    chunk.cells.iter().for_each(|(pos, cell)| cells[inside.at(pos)] = cell.fill.draw(rng));

    let crossings = Crossings::flood(&chunk.cells, definitions);
    let way_in = crossings.openings().iter().find(|opening| opening.side == Direction::Down);
    let start = Pos::new(way_in.map_or(0, |opening| opening.cells.start + 1), inside.bottom());
    if !cells.cells().iter().any(|element| element.has(Property::Player)) {
        cells[start] = Element::PLAYER_1;
    }
    if !crossings.has_exit() {
        cells[Pos::new(inside.right(), 0)] = Element::EXIT_CLOSED;
    }
    let doors = crossings.openings().iter().map(|it| Port::Door(it.side, it.cells.start));
    let ports = doors.chain([Port::Start, Port::Exit]);
    let pairs = ports.clone().flat_map(|from| ports.clone().map(move |to| (from, to)));
    let walks = pairs.filter_map(|(from, to)| crossings.between(from, to));
    let keys: BTreeSet<Element> = walks.flat_map(|walk| walk.needs.iter().copied()).collect();
    for (y, key) in (0..inside.bottom()).rev().zip(keys) {
        cells[Pos::new(0, y)] = key;
    }
    Ok(cells)
}
