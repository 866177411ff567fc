//! A dungeon's CEs. One that the compiler has laid out needs them for its walls and its sleeping
//! enemies. One that the game generates has a `machine`:
//!
//! | File | Does |
//! |---|---|
//! | `walk` | Draws the plan, a room in each frame |
//! | `program`, `choice` | Give each room its kind, and draw its floor, its layout and its wave |
//! | `layers`, `palette` | Lay those over each other, and turn the result into elements |
//! | `masonry` | Joins the walls, and opens the doors |
//! | `shelves` | Has a painter lay the rooms instead, in a run |

mod choice;
mod layers;
mod machine;
mod masonry;
mod palette;
mod program;
mod shelves;
mod walk;

pub(crate) use machine::{Generator, install};
pub(crate) use shelves::DungeonShelves;

use crate::diag::Diagnostic;
use crate::layout::Area;
use crate::layout::dungeon::{Dungeon, Frame, Joins, Tile, TileMap, sleeper};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::{CustomElement, RandomRange};
use crate::model::sorted::VecMap;
use crate::source::chunk::Definitions;
use crate::source::manifest::dungeon::{DungeonSpec, Walls};
use crate::source::pattern::named;

/// The 47 shapes of wall and the two door frames.
pub(crate) const WALL_TILES: usize = Joins::COUNT + 2;

/// The CE that shows the wall sheet's tile at `index`.
pub(crate) fn wall_element(index: usize) -> Element {
    Element::custom(Element::CUSTOM_COUNT - WALL_TILES + 1 + index)
}

/// The element for each shape of wall and each door frame.
#[derive(Clone, Debug)]
pub(crate) struct WallSet(VecMap<Tile, Element>);

impl WallSet {
    pub fn new(walls: &Walls) -> Self {
        let frames = [
            (Tile::Frame(Frame::Horizontal), Element::DC_STEELWALL_2_VERTICAL),
            (Tile::Frame(Frame::Vertical), Element::DC_STEELWALL_2_HORIZONTAL),
        ];
        let steel = Joins::all().map(|joins| (Tile::Wall(joins), joins.steel())).chain(frames);
        let element = |(index, (tile, steel))| match walls {
            Walls::Steel => (tile, steel),
            Walls::Stone | Walls::Painted(_) => (tile, wall_element(index)),
        };
        Self(steel.enumerate().map(element).collect())
    }

    /// None for a tile that takes part in waking a room.
    pub fn element(&self, tile: Tile) -> Option<Element> {
        match tile {
            Tile::Floor(element) | Tile::Object(element) => Some(element),
            _ => self.0.get(&tile).copied(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Element> {
        self.0.values().copied()
    }
}

/// The play area of `dungeon`, in elements.
pub(crate) fn lower(dungeon: Dungeon) -> Result<Area, Diagnostic> {
    let Dungeon { spec, map, rooms, graph, mut definitions, warden } = dungeon;
    let cells = elements(&map, &spec, &mut definitions)?;
    Ok(Area { cells, rooms, definitions: Some(definitions), map: graph, warden })
}

/// The elements of `map`. The CEs that it makes for them are added to `definitions`.
fn elements(
    map: &TileMap,
    spec: &DungeonSpec,
    definitions: &mut Definitions,
) -> Result<Grid<Element>, Diagnostic> {
    let is_steel = matches!(spec.walls, Walls::Steel);
    let is_scripted = |tile: &Tile| matches!(tile, Tile::Threshold(_) | Tile::Sleeper(..));
    let mut scripted: VecMap<Tile, Element> = map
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
            _ => definitions.custom(check_threshold(definitions)?).cloned().unwrap_or_default(),
        };
        let element = definitions.add_custom(custom)?;
        if let Some(threshold) = definitions
            .custom_mut(element)
            .filter(|_| spec.shut_doors && matches!(tile, Tile::Threshold(_)))
        {
            // A door opens into the element whose number it has kept.
            threshold.value = RandomRange::fixed(element.index() as u16);
        }
        scripted.insert(tile, element);
    }
    if !is_steel {
        add_walls(definitions)?;
    }

    let walls = WallSet::new(&spec.walls);
    Ok(map.map(|tile| walls.element(*tile).unwrap_or_else(|| scripted[tile])))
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

/// The element that doorways are made of.
fn check_threshold(definitions: &Definitions) -> Result<Element, Diagnostic> {
    let element = named(definitions, "threshold");
    let custom = definitions.custom(element).filter(|it| {
        !it.properties.is_disjoint(
            Property::WalkableOver | Property::WalkableInside | Property::WalkableUnder,
        )
    });
    custom.map(|_| element).ok_or_else(|| {
        Diagnostic::error("the player cannot walk over `threshold`, which every doorway is made of")
            .hint("define it as an `element` with `properties = walkable over`, or rename yours")
    })
}

/// The walls take the last numbers, which other floors seldom show.
fn add_walls(definitions: &mut Definitions) -> Result<(), Diagnostic> {
    while definitions.custom_count() < Element::CUSTOM_COUNT - WALL_TILES {
        definitions.add_custom(CustomElement::default())?;
    }
    (0..WALL_TILES).try_for_each(|index| definitions.add_custom(wall(index)).map(drop))
}

/// The CE for the wall sheet's tile at `index`.
pub(crate) fn wall(index: usize) -> CustomElement {
    let name = if index < Joins::COUNT { "wall" } else { "door frame" };
    CustomElement {
        description: Some(format!("dungeon {name} {}", index + 1)),
        properties: Property::Indestructible.into(),
        ..CustomElement::default()
    }
}
