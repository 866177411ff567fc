//! The game of life and the biomaze.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark};

const GENERATION: i16 = 40;

impl Game<'_> {
    /// Once in each generation, a living cell applies the rule to itself and to the cells around
    /// it.
    pub(super) fn run_game_of_life(&mut self, at: CellId) {
        if self.is_marked(at, Mark::HALTED) || !self.pause_is_over(at, GENERATION) {
            return;
        }
        let (element, settings) = (self.tile(at), &self.rules.settings);
        let is_life = element == Element::GAME_OF_LIFE;
        let [stay_from, stay_to, born_from, born_to] =
            if is_life { settings.game_of_life } else { settings.biomaze };
        for dir in DirMask::SQUARE {
            let to = self.field.neighbour(at, dir);
            if !self.inside(to) {
                continue;
            }
            let company = self.living_neighbours(to, element);
            let vacant =
                self.is_free(to) && (settings.use_life_bugs || self.former_tile(to) == EMPTY);
            if to == at && !(stay_from..=stay_to).contains(&company) {
                self.put(at, EMPTY);
                self.mark(at, Mark::HALTED);
            } else if to != at
                && (vacant || self.can_grow_over(self.tile(to)))
                && (born_from..=born_to).contains(&company)
            {
                self.put(to, element);
                self.actor_mut(to).pause = if is_life { 0 } else { GENERATION - 1 };
                self.mark(to, Mark::HALTED);
            }
        }
    }

    /// What the cell held before the turns of this frame.
    fn former_tile(&self, at: CellId) -> Element {
        self.world.former.get(&at).copied().unwrap_or(self.tile(at))
    }

    fn living_neighbours(&self, at: CellId, element: Element) -> u8 {
        let lives = |at: CellId| {
            let player = element == Element::GAME_OF_LIFE && self.has_player(at);
            match (self.rules.settings.use_life_bugs, self.is_marked(at, Mark::HALTED)) {
                (false, _) => player || self.former_tile(at) == element,
                (true, false) => player || self.tile(at) == element,
                (true, true) => self.is_free(at),
            }
        };
        DirMask::SQUARE
            .into_iter()
            .filter(|&dir| dir != DirMask::NONE && lives(self.field.neighbour(at, dir)))
            .count() as u8
    }
}
