//! Looks that last when the player overrides a set's artwork.
//!
//! The game then shows a CE as a numbered tile, and a kind of empty space as its number. So a random
//! dungeon's CEs and floors show seldom used elements of the game, and the set gives those its own pictures.

use std::sync::LazyLock;

use crate::backend::dungeon::{WALL_TILES, WallSet};
use crate::layout::dungeon::{Frame, Joins, Tile};
use crate::model::element::Element;
use crate::source::manifest::dungeon::Walls;

/// The pictures of the floor sheet, each with the element that shows it. Those for the pavings are
/// black in the game's own artwork; it has only six such, so cracked floor shows as mossy. Those for
/// the sprites belong to its Mirror Magic levels.
pub(super) const SPRITES: [(Element, Element); 14] = [
    (Element::EMPTY_SPACE_1, Element::DF_EMPTY_SPACE),
    (Element::EMPTY_SPACE_2, Element::MM_EMPTY_SPACE),
    (Element::EMPTY_SPACE_3, Element::EMC_DRIPPER),
    (Element::EMPTY_SPACE_4, Element::INVISIBLE_WALL),
    (Element::EMPTY_SPACE_5, Element::INVISIBLE_WALL),
    (Element::EMPTY_SPACE_6, Element::INVISIBLE_STEELWALL),
    (Element::EMPTY_SPACE_7, Element::INVISIBLE_SAND),
    (Element::EMPTY_SPACE_10, Element::MM_BOMB),
    (Element::EMPTY_SPACE_11, Element::MM_STEEL_GRID_FIXED_1),
    (Element::EMPTY_SPACE_12, Element::MM_WOODEN_BLOCK),
    (Element::EMPTY_SPACE_13, Element::MM_WOODEN_LOCK),
    (Element::EMPTY_SPACE_14, Element::DF_CELL),
    (Element::EMPTY_SPACE_15, Element::MM_LIGHTBALL),
    (Element::EMPTY_SPACE_16, Element::DF_MINE),
];

/// The element that shows each tile of the wall sheet. The most closed shape of each of the game's
/// striped steel pieces has that piece, and the others have one of its other walls each.
pub(super) static WALLS: LazyLock<Vec<Element>> = LazyLock::new(|| {
    let steel = WallSet::new(&Walls::Steel);
    let tiles =
        Joins::all().map(Tile::Wall).chain([Frame::Horizontal, Frame::Vertical].map(Tile::Frame));
    // Steel has the same piece for the end of a thin wall as for its middle.
    let ends = [
        (0b0000_0001, Element::DC_STEELWALL_2_BOTTOM),
        (0b0000_0100, Element::DC_STEELWALL_2_LEFT),
        (0b0001_0000, Element::DC_STEELWALL_2_TOP),
        (0b0100_0000, Element::DC_STEELWALL_2_RIGHT),
    ];
    let end = |tile| ends.iter().find(|end| tile == Tile::Wall(Joins::of(end.0))).map(|end| end.1);
    let pieces: Vec<Element> = tiles.filter_map(|tile| end(tile).or(steel.element(tile))).collect();
    let families = ["emc_steelwall_", "dc_steelwall_2_", "emc_wall_", "sp_hardware_base_"];
    let family = |start| Element::all().filter(move |it: &Element| it.token().starts_with(start));
    let mut spare = families.into_iter().flat_map(family).filter(|it| !pieces.contains(it));
    let mut walls = pieces.clone();
    for at in (0..WALL_TILES).rev() {
        if pieces[at] == Element::STEELWALL || pieces[at + 1..].contains(&pieces[at]) {
            walls[at] = spare.next().unwrap_or(Element::WALL);
        }
    }
    walls
});

#[cfg(test)]
mod tests {
    use crate::model::sorted::VecSet;

    use super::*;
    use crate::model::element::Property;

    #[test]
    fn each_tile_of_the_sheet_has_a_wall_of_its_own() {
        assert_eq!(VecSet::from_iter(WALLS.iter()).len(), WALL_TILES);
        assert!(WALLS.iter().all(|it| it.has(Property::Wall)));
        assert!(!WALLS.contains(&Element::WALL) && !WALLS.contains(&Element::STEELWALL));
    }
}
