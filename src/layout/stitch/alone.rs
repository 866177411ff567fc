//! A painted room, or a chunk with connectors, that is joined to no other.

use std::borrow::Cow;
use std::rc::Rc;

use super::piece::Drawing;
use super::{Recipes, RoomCanvas, Sources};
use crate::diag::{Diagnostics, Error};
use crate::layout::lone_room::{Cells, Form, Furnished, LoneRoom, Presence};
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::painted::{BOSS, Interior, SPAWN, is_floor, is_open};
use crate::source::chunk::{Cell, Chunk, Connector, Definitions, Library};
use crate::source::manifest::stitch::StitchSpec;

pub(in crate::layout) fn rooms<'a>(
    spec: &'a StitchSpec,
    library: &'a Library,
    floor: u32,
    recipes: &'a Recipes,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<LoneRoom<'a>>, Error> {
    let (sources, drawings) = super::read(spec, library, floor, recipes, diagnostics)?;
    diagnostics.check()?;
    let sources = Rc::new(sources);
    let room = |drawing: Drawing, chunk: Option<&'a Chunk>| {
        let most = sources.settings.types.get(&drawing.kind).and_then(|rule| rule.most);
        let is_on_floor = chunk.is_none_or(|chunk| chunk.rules.floors.contains(&floor));
        let sources = Rc::clone(&sources);
        LoneRoom {
            form: chunk.map_or(Form::Painted, |_| Form::Chunk),
            drawing: chunk.map_or_else(|| Cow::Owned(drawing.chunk()), Cow::Borrowed),
            is_built_in: false,
            presence: Presence::of(is_on_floor && drawing.weight > 0 && most != Some(0)),
            purpose: drawing.kind.clone(),
            facts: drawing.create.iter().map(|name| format!("recipe {}", name.value)).collect(),
            furnish: Some(Box::new(move |rng, diagnostics| {
                furnish(&drawing, &sources, rng, diagnostics)
            })),
        }
    };
    let chunk = |chunk| match Drawing::written(chunk, &sources.settings) {
        Some(drawing) => room(drawing, Some(chunk)),
        None => LoneRoom::of_chunk(chunk, Presence::Misfit),
    };
    let painted = drawings.into_iter().filter(|drawing| drawing.painted.is_some());
    Ok(library.chunks.iter().map(chunk).chain(painted.map(|it| room(it, None))).collect())
}

/// The room as a map has it where all its connectors are joined.
fn furnish(
    drawing: &Drawing,
    sources: &Sources<'_>,
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Furnished, Error> {
    let Sources { definitions, materials, recipe_set, .. } = sources;
    let mut cells = drawing.cells.map(|cell| {
        let cell = cell.as_ref()?;
        let is_bare = cell.connector.is_some();
        let drawn = Some(cell.fill.draw(rng)).filter(|it| !is_bare && !it.has(Property::Player));
        Some(drawn.unwrap_or(materials.floor))
    });
    let doors = doors(&drawing.cells);
    let mut anchors = Vec::from_iter(doors.iter().map(|&(pos, _)| pos));
    if drawing.kind == SPAWN {
        let start = start(drawing, &anchors, definitions).ok_or_else(|| {
            let hint = "give it a tile such as `sand` or `empty_space`";
            drawing.fault("has no floor for the player", hint)
        })?;
        cells[start] = Some(Element::PLAYER_1);
        anchors.insert(0, start);
    }
    let Some(&entrance) = anchors.first() else {
        let hint = "draw a female connector on its outline, for the player to come in by";
        return Err(drawing.fault("has no connector that leads into it", hint).into());
    };

    let distance = u32::from(drawing.kind != SPAWN);
    let mut canvas =
        RoomCanvas::new((drawing, distance), cells, entrance, anchors, definitions, rng);
    if drawing.kind == BOSS && !canvas.add_exit(false) {
        let hint = "give it more floor, or walls";
        return Err(drawing.fault("has no cell for the exit", hint).into());
    }
    if let Some(recipe) = &drawing.create {
        recipe_set.fill(&recipe.value, &mut canvas, diagnostics);
    }
    diagnostics.check().map_err(|error| error.note("alone, a room has all its connectors open"))?;
    let cells = Cells::Elements(canvas.into_cells(), definitions.clone());
    Ok(Furnished { cells, doors, path: Element::SAND, outside: materials.outside })
}

/// Each cell of a connector with its way out, those of the female ones first.
fn doors(cells: &Grid<Option<Cell>>) -> Vec<(Pos, Direction)> {
    let cell = |pos| cells.get(pos).and_then(Option::as_ref);
    let gender = |pos| cell(pos)?.connector;
    let door = |pos: Pos| {
        let ways_out = Direction::ALL.into_iter().filter(|&way| cell(pos.step(way)).is_none());
        // At the end of a connector, the outline may turn a corner.
        let faces_out = |way: &Direction| {
            let behind = pos.step(way.opposite());
            (gender(behind).is_none(), cell(behind).is_some())
        };
        Some((pos, gender(pos).and(ways_out.max_by_key(faces_out))?))
    };
    let mut doors = Vec::from_iter(cells.rect().positions().filter_map(door));
    doors.order_by_key(|&(pos, _)| gender(pos) != Some(Connector::Female));
    doors
}

/// The drawn player's cell, or else the most central floor from which `doors` can be reached.
fn start(drawing: &Drawing, doors: &[Pos], definitions: &Definitions) -> Option<Pos> {
    let open = |cell: &Cell| is_open(&cell.fill, definitions);
    let interior = Interior::new(drawing.cells.map(|cell| cell.as_ref().is_some_and(open)));
    let steps = interior.steps_from(doors.iter().copied());
    let cells = drawing.cells.iter().filter_map(|(pos, cell)| Some((pos, cell.as_ref()?)));
    let inside = cells.filter(|(pos, cell)| interior.is_open(*pos) && cell.connector.is_none());
    let best = inside.max_by_key(|&(pos, cell)| {
        let is_bare = cell.fill.choices().all(|element| is_floor(element, definitions));
        (cell.fill.is_player(), steps[pos].is_some(), is_bare, -interior.off_centre(pos))
    });
    best.map(|(pos, _)| pos)
}
