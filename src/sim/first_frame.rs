//! A level's first frame, played once for all seeds.

use super::{Random, Simulation};
use crate::model::tape::Keys;

/// No page can set this seed, so the generator's state shows any page that has set one.
const WITNESS: u32 = u32::MAX;

/// A level after a first frame without keys, in which luck has had no part.
pub(crate) struct FirstFrame(Simulation);

impl FirstFrame {
    /// None if the level of `game` draws a number by then, or is refused.
    pub fn of(game: &Simulation) -> Option<Self> {
        let mut game = game.restarted(WITNESS).ok()?;
        game.step(Keys::NONE).ok()?;
        (game.random == unused(&game, WITNESS)).then_some(Self(game))
    }

    /// The game that the first frame leaves with `seed`.
    pub fn with_seed(&self, seed: u32) -> Simulation {
        Simulation { random: unused(&self.0, seed), ..self.0.clone() }
    }
}

/// The generator after a frame that draws only the number which every frame wastes.
fn unused(game: &Simulation, seed: u32) -> Random {
    let mut random = Random::new(seed);
    if !game.rules.switches.frames_draw_nothing {
        random.next();
    }
    random
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::element::Element;
    use crate::model::grid::{Grid, Pos, Size};
    use crate::model::level::Level;

    fn rock_on(ground: Element) -> Simulation {
        let mut map = Grid::filled(Size::new(3, 3), Element::EMPTY_SPACE);
        (map[Pos::new(1, 0)], map[Pos::new(1, 1)]) = (Element::ROCK, ground);
        // Without it the map plays by the rules of Boulder Dash, where rocks always roll left.
        map[Pos::new(1, 2)] = Element::WALL;
        Simulation::new(&Level::new(map), 5).unwrap()
    }

    #[test]
    fn a_frame_is_shared_unless_it_draws_a_number() {
        assert!(FirstFrame::of(&rock_on(Element::WALL_SLIPPERY)).is_none());
        let mut played = rock_on(Element::EMPTY_SPACE);
        let shared = FirstFrame::of(&played).unwrap().with_seed(5);
        played.step(Keys::NONE).unwrap();
        let state = |it: &Simulation| (it.frame(), it.search_key(), it.random_checksum());
        assert_eq!(state(&shared), state(&played));
    }
}
