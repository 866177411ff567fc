//! Amoebas: their growth, and the colonies that turn into gems when they are shut in.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark, SECOND};

/// Colonies are numbered below this. Any more share the number 0.
const COLONIES: usize = 100;

/// A Boulder Dash amoeba of this many cells turns into rocks.
const MAX_BD_AMOEBA: i16 = 200;

impl Game<'_> {
    /// A colony's counts of the cells that can still grow, and of all cells.
    fn colony(&mut self, number: u8) -> &mut (i16, i16) {
        let colonies = &mut self.world.shared.colonies;
        colonies.resize(COLONIES, (0, 0));
        &mut colonies[usize::from(number)]
    }

    fn count_in_colony(&mut self, number: u8, living: i16, all: i16) {
        let colony = self.colony(number);
        *colony = (colony.0.wrapping_add(living), colony.1.wrapping_add(all));
    }

    pub(super) fn join_colony(&mut self, at: CellId) {
        let neighbours = DirMask::AROUND.map(|dir| self.step(at, dir));
        let kin = neighbours
            .into_iter()
            .rfind(|&to| self.tile(to) == self.tile(at) && self.cell(to).colony > 0);
        let number = match kin {
            Some(kin) => self.cell(kin).colony,
            None => (1..COLONIES as u8).find(|&number| self.colony(number).0 == 0).unwrap_or(0),
        };
        self.cell_mut(at).colony = number;
        self.count_in_colony(number, 1, 1);
    }

    /// Takes a cell that is blown up or dug away off its colony's counts.
    #[inline]
    pub(super) fn leave_colony(&mut self, at: CellId, element: E) {
        if matches!(element, E::AMOEBA_FULL | E::BD_AMOEBA | E::AMOEBA_GROWING)
            && self.cell(at).colony != 0
        {
            self.count_in_colony(self.cell(at).colony, -1, -1);
        }
    }

    pub(super) fn eat_from_colony(&mut self, at: CellId) {
        let living = matches!(self.tile(at), E::AMOEBA_FULL | E::BD_AMOEBA);
        if self.cell(at).colony != 0 {
            self.count_in_colony(self.cell(at).colony, -i16::from(living), -1);
        }
    }

    /// A drop that has come to rest becomes an amoeba.
    pub(super) fn land_amoeba_drop(&mut self, at: CellId) {
        self.start_growth(at, E::AMOEBA_WET);
    }

    fn start_growth(&mut self, at: CellId, into: E) {
        self.put(at, E::AMOEBA_GROWING);
        self.cell_mut(at).stored = into;
    }

    pub(super) fn grow_amoeba(&mut self, at: CellId) {
        if self.wait_is_over(at, 7) {
            let grown = std::mem::take(&mut self.cell_mut(at).stored);
            self.put(at, grown);
        }
    }

    pub(super) fn shrink_amoeba(&mut self, at: CellId) {
        if self.wait_is_over(at, 7) {
            self.put(at, EMPTY);
            self.mark(at, Mark::HALTED);
        }
    }

    /// Whether things that grow can replace `element`.
    pub(super) fn can_grow_over(&self, element: E) -> bool {
        element == E::SAND
            || (self.rules.settings.grow_into_diggable && self.is(element, Property::Diggable))
    }

    fn can_grow_into(&self, at: CellId) -> bool {
        let tile = self.tile(at);
        self.is_free(at)
            || self.can_grow_over(tile)
            || matches!(tile, E::QUICKSAND_EMPTY | E::QUICKSAND_FAST_EMPTY)
    }

    /// The turn of a living amoeba or a dripper.
    pub(super) fn spread_amoeba(&mut self, at: CellId) {
        let element = self.tile(at);
        let speed = i32::from(self.rules.settings.amoeba_speed);
        if speed == 0 && element != E::EMC_DRIPPER {
            return self.put(at, E::AMOEBA_DEAD);
        }
        let pause =
            if self.cell(at).wait == 0 { self.random.below(25 * SECOND / (1 + speed)) } else { 0 };
        if !self.wait_is_over(at, pause as i16) {
            return;
        }
        let mut dirs = DirMask::AROUND;
        dirs.rotate_left(self.random.below(4) as usize);
        if matches!(element, E::AMOEBA_WET | E::EMC_DRIPPER) {
            return self.drip(at, element, dirs[0]);
        }
        let neighbours = dirs.map(|dir| self.step(at, dir));
        match neighbours.into_iter().find(|&to| self.can_grow_into(to)) {
            Some(to) => self.grow_into(at, to, element),
            // It waits for a player to get out of the way.
            None if element != E::BD_AMOEBA && neighbours.iter().any(|&to| self.has_player(to)) => {
            }
            None => self.kill_enclosed_amoeba(at, element),
        }
    }

    fn drip(&mut self, at: CellId, element: E, dir: DirMask) {
        let to = self.step(at, dir);
        if !self.can_grow_into(to) {
            return;
        }
        let along_floor = dir != DirMask::DOWN && !self.inside(self.step(to, DirMask::DOWN));
        if dir == DirMask::UP || along_floor || !self.is_free(to) {
            self.start_growth(to, element);
        } else if dir != DirMask::DOWN || element == E::EMC_DRIPPER {
            self.put(to, E::AMOEBA_DROP);
        } else {
            self.start_move(at, DirMask::DOWN);
            self.put(at, E::AMOEBA_DROPPING);
            self.cell_mut(at).stored = E::AMOEBA_DROP;
            self.advance(at);
        }
    }

    fn grow_into(&mut self, from: CellId, to: CellId, element: E) {
        if matches!(element, E::AMOEBA_FULL | E::BD_AMOEBA) {
            let number = self.cell(from).colony;
            self.cell_mut(to).colony = number;
            self.count_in_colony(number, 1, 1);
            self.merge_colonies(to, number);
            if element == E::BD_AMOEBA && self.colony(number).1 >= MAX_BD_AMOEBA {
                return self.replace_colony(number, E::BD_ROCK);
            }
        }
        self.start_growth(to, element);
    }

    fn merge_colonies(&mut self, at: CellId, number: u8) {
        for dir in DirMask::AROUND {
            let neighbour = self.step(at, dir);
            let other = self.cell(neighbour).colony;
            if !matches!(self.tile(neighbour), E::AMOEBA_FULL | E::BD_AMOEBA | E::AMOEBA_DEAD)
                || other == number
            {
                continue;
            }
            if number == 0 || other == 0 {
                return;
            }
            let (living, all) = std::mem::take(self.colony(other));
            self.count_in_colony(number, living, all);
            self.field
                .states_mut()
                .filter(|cell| cell.colony == other)
                .for_each(|cell| cell.colony = number);
        }
    }

    fn kill_enclosed_amoeba(&mut self, at: CellId, element: E) {
        self.put(at, E::AMOEBA_DEAD);
        let number = self.cell(at).colony;
        self.count_in_colony(number, -1, 0);
        match element {
            _ if self.colony(number).0 > 0 => {}
            E::AMOEBA_FULL => self.turn_colony_to_gems(at),
            E::BD_AMOEBA => self.replace_colony(number, self.rules.settings.amoeba_content),
            _ => {}
        }
    }

    /// Turns a dead colony into cells that explode into gems, one setting off the next.
    pub(super) fn turn_colony_to_gems(&mut self, at: CellId) {
        if self.tile(at) == E::AMOEBA_DEAD {
            let dead = |tile| tile == E::AMOEBA_DEAD;
            self.convert_colony(self.cell(at).colony, dead, |game, at| {
                game.put(at, E::AMOEBA_TO_DIAMOND)
            });
            return self.detonate(at);
        }
        for dir in DirMask::AROUND {
            let neighbour = self.step(at, dir);
            if self.tile(neighbour) == E::AMOEBA_TO_DIAMOND {
                self.detonate(neighbour);
            }
        }
    }

    fn replace_colony(&mut self, number: u8, into: E) {
        let part = |tile| matches!(tile, E::AMOEBA_DEAD | E::BD_AMOEBA | E::AMOEBA_GROWING);
        self.convert_colony(number, part, |game, at| {
            game.put(at, into);
            game.init_cell(at);
        });
    }

    fn convert_colony(
        &mut self,
        number: u8,
        part: impl Fn(E) -> bool,
        convert: impl Fn(&mut Self, CellId),
    ) {
        let mut scan = self.scan();
        while let Some(at) = self.field.next_where(&mut scan, &part) {
            if self.cell(at).colony == number {
                self.cell_mut(at).colony = 0;
                convert(self, at);
                self.follow_scan_mode(&mut scan);
            }
        }
    }
}
