//! Floors. They are dark, so that whatever stands on them stands out.

use super::canvas::{Colour, Picture, TILE, courses, grain, paint};
use crate::layout::dungeon::Paving;
use crate::model::grid::Size;

const FLAGSTONE: Colour = Colour::rgb(0x34333c);
const MOSS: Colour = Colour::rgb(0x2f4630);
const CARPET: Colour = Colour::rgb(0x4e1c26);

pub(super) fn paving(paving: Paving) -> Picture {
    paint(|x, y| {
        let slab = FLAGSTONE.lit(courses(x, y, Size::new(TILE, TILE), 0));
        match paving {
            Paving::Pale => slab.lit(9),
            Paving::Dark => slab.lit(-8),
            Paving::Cracked if (x - 6 - y * 2 / 3 - grain(0, y / 3, 2)).abs() < 1 => slab.lit(-24),
            Paving::Mossy if grain(x / 3, y / 3, 8) + grain(x, y, 3) > (x + y - 24).abs() / 2 => {
                MOSS.lit(grain(x, y, 6))
            }
            Paving::Cobbles => FLAGSTONE.lit(courses(x, y, Size::new(16, 8), 8) * 2 / 3 - 2),
            Paving::Carpet if (x % 16 - 8).abs() + (y % 16 - 8).abs() == 5 => CARPET.lit(16),
            Paving::Carpet => CARPET.lit(grain(x, y, 3)),
            Paving::Flagstone | Paving::Cracked | Paving::Mossy => slab,
        }
    })
}
