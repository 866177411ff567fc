//! The game of life and the biomaze.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark};

/// The frames that a generation lasts.
const GENERATION: i16 = 40;

impl Game<'_> {
    /// Once in a generation, a cell judges itself and its neighbours, one after the other.
    pub(super) fn run_game_of_life(&mut self, at: CellId) {
        if self.is_marked(at, Mark::HALTED) || !self.pause_is_over(at, GENERATION) {
            return;
        }
        let species = self.tile(at);
        let (limits, first_pause) = match species {
            Element::GAME_OF_LIFE => (self.rules.settings.game_of_life, 0),
            _ => (self.rules.settings.biomaze, GENERATION - 1),
        };
        let (survival, birth) = (limits[0]..=limits[1], limits[2]..=limits[3]);
        for cell in DirMask::SQUARE.map(|dir| self.field.neighbour(at, dir)) {
            let count = || self.living_neighbours(cell, species);
            if cell == at && !survival.contains(&count()) {
                self.put(cell, EMPTY);
                self.mark(cell, Mark::HALTED);
            } else if cell != at && self.has_room_for_life(cell) && birth.contains(&count()) {
                self.put(cell, species);
                self.actor_mut(cell).pause = first_pause;
                self.mark(cell, Mark::HALTED);
            }
        }
    }

    fn has_room_for_life(&self, at: CellId) -> bool {
        (self.is_free(at) && self.counted_tile(at) == EMPTY) || self.can_grow_over(self.tile(at))
    }

    fn living_neighbours(&self, at: CellId, species: Element) -> u8 {
        let lives = |cell| match self.rules.settings.use_life_bugs {
            // Quirk: any halted cell that is free is taken for one that has just died.
            true if self.is_marked(cell, Mark::HALTED) => self.is_free(cell),
            _ if species == Element::GAME_OF_LIFE && self.has_player(cell) => true,
            _ => self.counted_tile(cell) == species,
        };
        let square = DirMask::SQUARE.into_iter().map(|dir| self.field.neighbour(at, dir));
        square.map(|cell| u8::from(cell != at && lives(cell))).sum()
    }

    /// What the cell held before this frame's turns or, with the life bugs, what it holds now.
    fn counted_tile(&self, at: CellId) -> Element {
        match self.world.former.get(&at) {
            Some(&former) if !self.rules.settings.use_life_bugs => former,
            _ => self.tile(at),
        }
    }
}
