//! The game of life and the biomaze.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark};

const GENERATION: i16 = 40;

impl Game<'_> {
    /// Once in each generation, a living cell judges itself and the room around it.
    pub(super) fn run_game_of_life(&mut self, at: CellId) {
        if self.is_marked(at, Mark::HALTED) || !self.pause_is_over(at, GENERATION) {
            return;
        }
        let (species, settings) = (self.tile(at), &self.rules.settings);
        let ([least, most, born @ ..], infancy) = match species {
            Element::GAME_OF_LIFE => (settings.game_of_life, 0),
            _ => (settings.biomaze, GENERATION - 1),
        };
        for dir in DirMask::SQUARE {
            let cell = self.field.neighbour(at, dir);
            let thrives =
                |[least, most]: [u8; 2]| (least..=most).contains(&self.census(cell, species));
            match (cell == at, self.has_room(cell)) {
                (true, _) if !thrives([least, most]) => self.put(cell, EMPTY),
                (false, true) if thrives(born) => {
                    self.put(cell, species);
                    self.actor_mut(cell).pause = infancy;
                }
                _ => continue,
            }
            self.mark(cell, Mark::HALTED);
        }
    }

    /// What the cell held before the turns of this frame. The bugs take what it holds now.
    fn counted_tile(&self, at: CellId) -> Element {
        let former = self.world.former.get(&at).filter(|_| !self.rules.settings.use_life_bugs);
        former.copied().unwrap_or(self.tile(at))
    }

    fn has_room(&self, at: CellId) -> bool {
        (self.is_free(at) && self.counted_tile(at) == EMPTY) || self.can_grow_over(self.tile(at))
    }

    /// The living neighbours. Quirk: with the bugs, a cell that has had its turn lives if it is free.
    fn census(&self, at: CellId, species: Element) -> u8 {
        let lives = |&cell: &CellId| match self.is_marked(cell, Mark::HALTED) {
            true if self.rules.settings.use_life_bugs => self.is_free(cell),
            _ if species == Element::GAME_OF_LIFE && self.has_player(cell) => true,
            _ => self.counted_tile(cell) == species,
        };
        let square = DirMask::SQUARE.into_iter().map(|dir| self.field.neighbour(at, dir));
        square.filter(|&cell| cell != at).filter(lives).count() as u8
    }
}
