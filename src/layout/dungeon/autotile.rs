//! Phase 6: each wall takes the one of 47 shapes that joins it to its neighbours.

use super::joins::{AROUND, Joins};
use super::map::{Tile, TileMap};
use crate::model::grid::Rect;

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
    use crate::model::sorted::VecSet;

    use super::*;
    use crate::model::element::Element;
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
        let tiles: VecSet<_> = (0..=u8::MAX).map(shape).collect();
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
