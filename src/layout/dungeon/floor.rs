//! The patterns in which a room's floor is paved.

use crate::model::element::Element;
use crate::model::grid::{Pos, Size};
use crate::model::rng::Rng;
use crate::source::manifest::dungeon::FloorPattern;

/// A floor graphic. Each is a kind of empty space, and so makes no difference to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paving {
    Flagstone = 1,
    Pale,
    Dark,
    Cracked,
    Mossy,
    Cobbles,
    Carpet,
}

impl Paving {
    pub const ALL: [Self; 7] = [
        Self::Flagstone,
        Self::Pale,
        Self::Dark,
        Self::Cracked,
        Self::Mossy,
        Self::Cobbles,
        Self::Carpet,
    ];

    pub fn element(self) -> Element {
        Element::empty_spaces().nth(self as usize).unwrap_or(Element::EMPTY_SPACE)
    }
}

/// The element at `pos` of a floor of `size`.
pub(super) fn pave(pattern: FloorPattern, Pos { x, y }: Pos, size: Size, rng: &mut Rng) -> Element {
    let from_wall = x.min(y).min(size.width - 1 - x).min(size.height - 1 - y);
    // In half cells, since the middle may lie between two.
    let from_middle = (2 * x + 1 - size.width).abs() + (2 * y + 1 - size.height).abs();
    let paving = match pattern {
        FloorPattern::Checkerboard if (x + y) % 2 == 1 => Paving::Pale,
        FloorPattern::Random => match rng.below(12) {
            0 => Paving::Cracked,
            1 => Paving::Mossy,
            2 => Paving::Cobbles,
            3 => Paving::Dark,
            _ => return Element::EMPTY_SPACE,
        },
        FloorPattern::Stripes if x % 3 != 1 => Paving::Dark,
        FloorPattern::Border if from_wall < 2 => Paving::Cobbles,
        FloorPattern::Diamonds if from_middle / 4 % 2 == 1 => Paving::Dark,
        FloorPattern::Carpet if (1..=2).contains(&from_wall) => Paving::Carpet,
        // Plain empty space looks like flagstones, as does the floor under every object.
        _ => return Element::EMPTY_SPACE,
    };
    paving.element()
}

#[cfg(test)]
mod tests {
    use crate::model::sorted::VecSet;

    use super::*;
    use crate::model::element::Property;
    use crate::model::grid::Grid;

    #[test]
    fn patterns_differ_and_are_all_empty_space() {
        let (size, mut rng) = (Size::new(27, 14), Rng::new(1, 0));
        let mut floors = VecSet::new();
        for (name, pattern) in FloorPattern::NAMES {
            let floor = Grid::from_fn(size, |pos| pave(*pattern, pos, size, &mut rng));
            assert!(floor.cells().iter().all(|cell| cell.has(Property::EmptySpace)));
            assert!(floors.insert(floor.cells().to_vec()), "{name} repeats another");
            assert_eq!(serde_json::from_value::<FloorPattern>((*name).into()).unwrap(), *pattern);
        }
    }
}
