//! The artwork that a dungeon's level set carries.

mod canvas;
pub(super) mod fallback;
mod ground;
mod masonry;
mod sprites;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use crate::backend::dungeon::{WALL_TILES, wall_element};
use crate::layout::dungeon::{Joins, Paving};
use crate::model::element::Element;
use crate::source::manifest::dungeon::Walls;
use crate::source::manifest::wall_sheet::{COLUMNS, WALL_FILE, WallSheet};
use canvas::TILE;

const FLOOR_FILE: &str = "dungeon_floors.png";

static STONE: LazyLock<WallSheet> = LazyLock::new(|| {
    let tiles: Vec<_> = Joins::all().map(masonry::wall).chain(masonry::frames()).collect();
    WallSheet { png: canvas::sheet(&tiles, COLUMNS), tile: TILE as usize }
});

/// The pictures of the kinds of empty space: floors, and what the built-in elements look like.
static FLOORS: LazyLock<(Vec<Element>, Vec<u8>)> = LazyLock::new(|| {
    let floors = Paving::ALL.map(|paving| (paving.element(), ground::paving(paving)));
    let (elements, tiles): (Vec<_>, Vec<_>) = floors.into_iter().chain(sprites::all()).unzip();
    (elements, canvas::sheet(&tiles, COLUMNS))
});

/// The files of the set's `graphics` folder. Steel walls get the stone sheet too, so that a set
/// can have floors of both.
pub(in crate::build) fn files(walls: &Walls) -> Vec<(String, Vec<u8>)> {
    let sheet = sheet(walls);
    let mut conf = String::from("name: rndtower dungeon\n");
    describe(&mut conf, WALL_FILE, sheet.tile, (0..WALL_TILES).map(wall_element).enumerate());
    describe(&mut conf, FLOOR_FILE, TILE as usize, FLOORS.0.iter().copied().enumerate());
    [
        ("graphicsinfo.conf", conf.into_bytes()),
        (WALL_FILE, sheet.png.clone()),
        (FLOOR_FILE, FLOORS.1.clone()),
    ]
    .map(|(name, bytes)| (format!("graphics/{name}"), bytes))
    .into()
}

/// What a set with a random dungeon adds to those: the same pictures for the elements that its CEs
/// show. An element that `is_drawn` in the set keeps its own.
pub(in crate::build) fn fallback_files(
    walls: &Walls,
    is_drawn: impl Fn(Element) -> bool,
) -> BTreeMap<String, Vec<u8>> {
    let (mut conf, is_free) = (String::new(), |&(_, it): &(usize, Element)| !is_drawn(it));
    let shapes = fallback::WALLS.iter().copied().enumerate();
    describe(&mut conf, WALL_FILE, sheet(walls).tile, shapes.filter(is_free));
    let tile = |(sprite, shown)| Some((shown, FLOORS.0.iter().position(|&it| it == sprite)?));
    let sprites: BTreeMap<_, _> = fallback::SPRITES.into_iter().filter_map(tile).collect();
    let sprites = sprites.into_iter().map(|(shown, index)| (index, shown));
    describe(&mut conf, FLOOR_FILE, TILE as usize, sprites.filter(is_free));
    [("graphics/graphicsinfo.conf".to_owned(), conf.into_bytes())].into()
}

fn sheet(walls: &Walls) -> &WallSheet {
    match walls {
        Walls::Painted(sheet) => sheet,
        Walls::Stone | Walls::Steel => &STONE,
    }
}

/// Gives each of `elements` the tile of `file` that has its index in reading order.
fn describe(
    conf: &mut String,
    file: &str,
    tile: usize,
    elements: impl Iterator<Item = (usize, Element)>,
) {
    for (index, element) in elements {
        let keys = [
            ("xpos", index % COLUMNS),
            ("ypos", index / COLUMNS),
            ("frames", 1),
            ("tile_size", tile),
        ];
        _ = writeln!(conf, "\n{element}: {file}");
        for (key, value) in keys {
            _ = writeln!(conf, "{element}.{key}: {value}");
        }
    }
}
