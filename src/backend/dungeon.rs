//! Lowers a dungeon's tiles to the game's elements, and makes the CEs that walls and sleeping
//! enemies need.

use std::collections::BTreeMap;

use crate::diag::Diagnostic;
use crate::layout::dungeon::{Frame, Joins, Tile, TileMap, named};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::{CustomElement, Event, OptionalElement, Page};
use crate::source::chunk::Definitions;
use crate::source::manifest::dungeon::{DungeonSpec, Walls};

/// The 47 shapes of wall and the two door frames.
pub(crate) const WALL_TILES: usize = Joins::COUNT + 2;

/// The CE that shows the wall sheet's tile at `index`. Other floors of a set number their CEs from
/// the lowest up, and so keep their looks.
pub(crate) fn wall_element(index: usize) -> Element {
    Element::custom(Element::CUSTOM_COUNT - WALL_TILES + 1 + index)
}

/// The elements of `map`. The CEs that it makes for them are added to `definitions`.
pub(crate) fn lower(
    map: &TileMap,
    spec: &DungeonSpec,
    definitions: &mut Definitions,
) -> Result<Grid<Element>, Diagnostic> {
    let is_steel = matches!(spec.walls, Walls::Steel);
    let is_scripted = |tile: &Tile| matches!(tile, Tile::Threshold(_) | Tile::Sleeper(..));
    let mut scripted: BTreeMap<Tile, Element> = map
        .cells()
        .iter()
        .filter(|tile| is_scripted(tile))
        .map(|&tile| (tile, Element::EMPTY_SPACE))
        .collect();
    check_custom_count(
        spec,
        definitions.custom_count(),
        scripted.len(),
        if is_steel { 0 } else { WALL_TILES },
    )?;

    // Thresholds sort first, so each is numbered before its room's sleepers.
    for tile in scripted.keys().copied().collect::<Vec<_>>() {
        let custom = match tile {
            Tile::Sleeper(room, enemy) => {
                sleeper(enemy, scripted[&Tile::Threshold(room)], definitions)
            }
            _ => threshold(definitions)?,
        };
        scripted.insert(tile, definitions.add_custom(custom)?);
    }
    if !is_steel {
        add_walls(definitions)?;
    }

    let wall = |(index, joins): (usize, Joins)| {
        (joins, if is_steel { joins.steel() } else { wall_element(index) })
    };
    let walls: BTreeMap<Joins, Element> = Joins::all().enumerate().map(wall).collect();
    Ok(map.map(|tile| match *tile {
        Tile::Wall(joins) => walls[&joins],
        Tile::Frame(Frame::Horizontal) if is_steel => Element::DC_STEELWALL_2_VERTICAL,
        Tile::Frame(Frame::Vertical) if is_steel => Element::DC_STEELWALL_2_HORIZONTAL,
        Tile::Frame(frame) => wall_element(Joins::COUNT + frame as usize),
        Tile::Floor(element) | Tile::Object(element) => element,
        Tile::Threshold(_) | Tile::Sleeper(..) => scripted[tile],
    }))
}

fn check_custom_count(
    spec: &DungeonSpec,
    defined: usize,
    waking: usize,
    walls: usize,
) -> Result<(), Diagnostic> {
    let (needed, most) = (defined + waking + walls, Element::CUSTOM_COUNT);
    if needed <= most {
        return Ok(());
    }
    let steel = if walls > 0 { ", or set walls = \"steel\"" } else { "" };
    Err(Diagnostic::error(format!(
        "this dungeon needs {needed} custom elements, and a level has {most}"
    ))
    .at(&spec.span)
    .note(format!(
        "{defined} are defined in text, {waking} wake the rooms' enemies and {walls} are walls"
    ))
    .hint(format!("ask for fewer `rooms`, or for fewer kinds of enemy in a wave{steel}")))
}

fn threshold(definitions: &Definitions) -> Result<CustomElement, Diagnostic> {
    let element = named(definitions, "threshold");
    let custom = definitions.custom(element).filter(|it| {
        !it.properties.is_disjoint(
            Property::WalkableOver | Property::WalkableInside | Property::WalkableUnder,
        )
    });
    custom.cloned().ok_or_else(|| {
        Diagnostic::error("the player cannot walk over `threshold`, which every doorway is made of")
            .hint("define it as an `element` with `properties = walkable over`, or rename yours")
    })
}

/// Looks like `enemy`, and turns into it when the player steps on `threshold`.
fn sleeper(enemy: Element, threshold: Element, definitions: &Definitions) -> CustomElement {
    let shown = definitions.outcomes(enemy).next().unwrap_or(enemy);
    let look = definitions.custom(shown).and_then(|custom| custom.graphic.get());
    CustomElement {
        description: Some("sleeping enemy".to_owned()),
        graphic: OptionalElement::on(look.unwrap_or(shown)),
        properties: Property::Indestructible.into(),
        pages: vec![Page::default().when_other(Event::PlayerEnters, threshold).change_to(enemy)],
        ..CustomElement::default()
    }
}

/// The artwork knows a wall by its number, so the walls take the last ones in every level.
fn add_walls(definitions: &mut Definitions) -> Result<(), Diagnostic> {
    while definitions.custom_count() < Element::CUSTOM_COUNT - WALL_TILES {
        definitions.add_custom(CustomElement::default())?;
    }
    for index in 0..WALL_TILES {
        let name = if index < Joins::COUNT { "wall" } else { "door frame" };
        definitions.add_custom(CustomElement {
            description: Some(format!("dungeon {name} {}", index + 1)),
            properties: Property::Indestructible.into(),
            ..CustomElement::default()
        })?;
    }
    Ok(())
}
