//! Walls, seen from above and a little from the south.

use super::canvas::{Colour, Picture, TILE, brickwork, noise, paint};
use crate::layout::dungeon::Joins;
use crate::model::grid::Size;

/// How much of a wall's brick face shows above the floor.
const FACE: i32 = 16;

/// The width of the coping along the top's edge.
const COPING: i32 = 8;

const BRICK: Colour = Colour::rgb(0x6b5a52);
const STONE: Colour = Colour::rgb(0x8a8f9c);
const ROCK: Colour = Colour::rgb(0x15141c);
const TIMBER: Colour = Colour::rgb(0x9a6a32);

pub(super) fn wall(joins: Joins) -> Picture {
    paint(|x, y| {
        // The top is drawn above the wall's foot, so each gap reaches up by the face's height.
        let to_gap = |(dx, dy): (i32, i32)| {
            let outside = |at: i32, from: i32, to: i32| (from - at).max(at - (to - 1)).max(0);
            outside(x, dx * TILE, (dx + 1) * TILE).max(outside(
                y,
                dy * TILE - FACE,
                (dy + 1) * TILE,
            ))
        };
        match joins.gaps().map(to_gap).min().unwrap_or(TILE) {
            0 => BRICK.lightened(brickwork(x, y, Size::new(16, 8), 8) - (y - FACE) * 3 / 2),
            1 => STONE.lightened(-50),
            2 => STONE.lightened(28),
            3..COPING if x % 16 == 11 || y % 16 == 11 => STONE.lightened(-14),
            3..COPING => STONE.lightened(noise(x, y, 5)),
            COPING => STONE.lightened(-45),
            depth => ROCK.lightened((COPING + 5 - depth).max(0) * 6 + noise(x, y, 2)),
        }
    })
}

/// The timber of a door's frame, in a wall that runs across and in one that runs down.
pub(super) fn frames() -> [Picture; 2] {
    let beam = |along: i32, across: i32| match (along % 16, across) {
        (_, 0 | 31) => TIMBER.lightened(-70),
        (_, 1) => TIMBER.lightened(30),
        (7 | 8, 4 | 5 | 15 | 16 | 26 | 27) => STONE.lightened(40),
        (5..=10, _) => STONE.lightened(-60),
        (_, 10 | 21) => TIMBER.lightened(-40),
        _ => TIMBER.lightened(noise(along / 6, across, 9)),
    };
    [paint(|x, y| beam(y, x)), paint(beam)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_has_a_picture_of_its_own() {
        let pictures: Vec<_> = Joins::all().map(wall).collect();
        for (index, picture) in pictures.iter().enumerate() {
            assert!(!pictures[..index].contains(picture), "tile {index} repeats another");
        }
    }
}
