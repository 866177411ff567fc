//! Floors. They are dark, so that whatever stands on them stands out.

use super::canvas::{Colour, Picture, TILE, brickwork, noise, paint};
use crate::layout::dungeon::Paving;
use crate::model::grid::Size;

const FLAGSTONE: Colour = Colour::rgb(0x34333c);
const MOSS: Colour = Colour::rgb(0x2f4630);
const CARPET: Colour = Colour::rgb(0x4e1c26);

pub(super) fn paving(paving: Paving) -> Picture {
    paint(|x, y| {
        let slab = FLAGSTONE.lightened(brickwork(x, y, Size::new(TILE, TILE), 0));
        match paving {
            Paving::Pale => slab.lightened(9),
            Paving::Dark => slab.lightened(-8),
            Paving::Cracked if (x - 6 - y * 2 / 3 - noise(0, y / 3, 2)).abs() < 1 => {
                slab.lightened(-24)
            }
            Paving::Mossy if noise(x / 3, y / 3, 8) + noise(x, y, 3) > (x + y - 24).abs() / 2 => {
                MOSS.lightened(noise(x, y, 6))
            }
            Paving::Cobbles => {
                FLAGSTONE.lightened(brickwork(x, y, Size::new(16, 8), 8) * 2 / 3 - 2)
            }
            Paving::Carpet if (x % 16 - 8).abs() + (y % 16 - 8).abs() == 5 => CARPET.lightened(16),
            Paving::Carpet => CARPET.lightened(noise(x, y, 3)),
            Paving::Flagstone | Paving::Cracked | Paving::Mossy => slab,
        }
    })
}
