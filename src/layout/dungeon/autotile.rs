//! Phase 6: each wall takes the one of 47 shapes that joins it to its neighbours.

use super::map::{Tile, TileMap};
use crate::model::element::Element;
use crate::model::grid::Rect;

/// The steps to a cell's neighbours, clockwise from the top. Each has the bit of its index.
const AROUND: [(i32, i32); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The neighbours that a wall joins. A corner counts only if both sides next to it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Joins(u8);

impl Joins {
    pub const COUNT: usize = 47;

    /// Walled in on all sides.
    pub const SOLID: Self = Self(u8::MAX);

    /// The shape for a wall whose neighbouring walls are the bits of `mask`.
    pub const fn of(mask: u8) -> Self {
        let sides = mask & 0b0101_0101;
        Self(sides | (mask & sides.rotate_left(1) & sides.rotate_right(1)))
    }

    /// Every shape, in the order of their masks, which is that of a wall sheet.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).filter(|&mask| Self::of(mask).0 == mask).map(Self)
    }

    /// The steps to the neighbours that it does not join.
    pub fn gaps(self) -> impl Iterator<Item = (i32, i32)> + Clone {
        (0..8).filter(move |bit| self.0 >> bit & 1 == 0).map(|bit| AROUND[bit])
    }

    /// The nearest of the game's own steel pieces, which have a stripe along their open sides.
    pub fn steel(self) -> Element {
        let open = |bit: u8| self.0 >> bit & 1 == 0;
        match [open(0), open(2), open(4), open(6)] {
            [true, true, true, true] => Element::DC_STEELWALL_2_SINGLE,
            [true, _, true, _] => Element::DC_STEELWALL_1_HORIZONTAL,
            [_, true, _, true] => Element::DC_STEELWALL_1_VERTICAL,
            [true, true, ..] => Element::DC_STEELWALL_1_TOPRIGHT,
            [true, .., true] => Element::DC_STEELWALL_1_TOPLEFT,
            [_, true, true, _] => Element::DC_STEELWALL_1_BOTTOMRIGHT,
            [.., true, true] => Element::DC_STEELWALL_1_BOTTOMLEFT,
            [true, ..] => Element::DC_STEELWALL_1_TOP,
            [_, true, ..] => Element::DC_STEELWALL_1_RIGHT,
            [.., true, _] => Element::DC_STEELWALL_1_BOTTOM,
            [.., true] => Element::DC_STEELWALL_1_LEFT,
            _ if open(1) => Element::DC_STEELWALL_1_TOPRIGHT_2,
            _ if open(3) => Element::DC_STEELWALL_1_BOTTOMRIGHT_2,
            _ if open(5) => Element::DC_STEELWALL_1_BOTTOMLEFT_2,
            _ if open(7) => Element::DC_STEELWALL_1_TOPLEFT_2,
            _ => Element::STEELWALL,
        }
    }
}

/// Gives each wall in `rect` its shape. Cells outside the map count as wall.
pub(super) fn autotile(map: &mut TileMap, rect: Rect) {
    for pos in rect.positions() {
        if let Tile::Wall(_) = map[pos] {
            let is_wall =
                |(dx, dy)| matches!(map.get(pos.offset(dx, dy)), None | Some(Tile::Wall(_)));
            let mask = (0..8).filter(|&bit| is_wall(AROUND[bit])).map(|bit| 1 << bit).sum();
            map[pos] = Tile::Wall(Joins::of(mask));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::grid::{Pos, Size};

    /// The shape of the middle of 3 × 3 cells whose walls are the bits of `mask`.
    fn shape(mask: u8) -> Joins {
        let mut map = TileMap::filled(Size::new(3, 3), Tile::Wall(Joins::SOLID));
        for (bit, (dx, dy)) in AROUND.into_iter().enumerate() {
            if mask >> bit & 1 == 0 {
                map[Pos::new(1 + dx, 1 + dy)] = Tile::Floor(Element::EMPTY_SPACE);
            }
        }
        autotile(&mut map, Rect::new(Pos::new(1, 1), Size::new(1, 1)));
        let Tile::Wall(joins) = map[Pos::new(1, 1)] else { panic!("the wall is gone") };
        joins
    }

    #[test]
    fn the_256_neighbourhoods_map_onto_exactly_47_tiles() {
        let tiles: BTreeSet<_> = (0..=u8::MAX).map(shape).collect();
        assert_eq!(tiles.len(), 47);
        assert_eq!(tiles, Joins::all().collect());
        assert_eq!(Joins::all().count(), Joins::COUNT);
    }

    #[test]
    fn a_side_always_matters_and_a_corner_only_between_two_walls() {
        for mask in 0..=u8::MAX {
            for bit in 0..8 {
                let flanked = [7, 1].iter().all(|step| mask >> ((bit + step) % 8) & 1 == 1);
                assert_eq!(shape(mask) != shape(mask ^ 1 << bit), bit % 2 == 0 || flanked);
            }
        }
    }

    #[test]
    fn steel_has_its_stripe_towards_the_floor() {
        assert_eq!(shape(!0b0001_0000).steel(), Element::DC_STEELWALL_1_BOTTOM);
        assert_eq!(shape(!0b0000_1000).steel(), Element::DC_STEELWALL_1_BOTTOMRIGHT_2);
        assert_eq!(shape(!0b0100_0001).steel(), Element::DC_STEELWALL_1_TOPLEFT);
    }
}
