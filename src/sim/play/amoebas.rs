//! Amoebas: their growth, and the colonies that turn into gems when they are shut in.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::state::{At, Mark, SECOND};
use crate::sim::way::Way;

/// Colonies are numbered below this. Any more share the number 0.
const COLONIES: usize = 100;

/// A Boulder Dash amoeba of this many cells turns into rocks.
const OVERGROWN: i16 = 200;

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

    pub(super) fn join_colony(&mut self, at: At) {
        let neighbours = Way::AROUND.map(|way| self.step(at, way));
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
    pub(super) fn leave_colony(&mut self, at: At, element: E) {
        if matches!(element, E::AMOEBA_FULL | E::BD_AMOEBA | E::AMOEBA_GROWING)
            && self.cell(at).colony != 0
        {
            self.count_in_colony(self.cell(at).colony, -1, -1);
        }
    }

    pub(super) fn eat_from_colony(&mut self, at: At) {
        let living = matches!(self.tile(at), E::AMOEBA_FULL | E::BD_AMOEBA);
        if self.cell(at).colony != 0 {
            self.count_in_colony(self.cell(at).colony, -i16::from(living), -1);
        }
    }

    /// A drop that has come to rest becomes an amoeba.
    pub(super) fn take_root(&mut self, at: At) {
        self.sprout(at, E::AMOEBA_WET);
    }

    fn sprout(&mut self, at: At, into: E) {
        self.put(at, E::AMOEBA_GROWING);
        self.cell_mut(at).cargo = into;
    }

    pub(super) fn swell(&mut self, at: At) {
        if self.wait_is_over(at, 7) {
            let grown = std::mem::take(&mut self.cell_mut(at).cargo);
            self.put(at, grown);
        }
    }

    pub(super) fn shrink(&mut self, at: At) {
        if self.wait_is_over(at, 7) {
            self.put(at, EMPTY);
            self.mark(at, Mark::HALTED);
        }
    }

    /// Whether things that grow can replace `element`.
    pub(super) fn is_soil(&self, element: E) -> bool {
        element == E::SAND
            || (self.rules.settings.grow_into_diggable && self.is(element, Property::Diggable))
    }

    fn is_fertile(&self, at: At) -> bool {
        let tile = self.tile(at);
        self.is_free(at)
            || self.is_soil(tile)
            || matches!(tile, E::QUICKSAND_EMPTY | E::QUICKSAND_FAST_EMPTY)
    }

    /// The turn of a living amoeba or a dripper.
    pub(super) fn spread(&mut self, at: At) {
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
        let mut ways = Way::AROUND;
        ways.rotate_left(self.random.below(4) as usize);
        if matches!(element, E::AMOEBA_WET | E::EMC_DRIPPER) {
            return self.drip(at, element, ways[0]);
        }
        let neighbours = ways.map(|way| self.step(at, way));
        match neighbours.into_iter().find(|&to| self.is_fertile(to)) {
            Some(to) => self.colonise(at, to, element),
            // It waits for a player to get out of the way.
            None if element != E::BD_AMOEBA && neighbours.iter().any(|&to| self.has_player(to)) => {
            }
            None => self.suffocate(at, element),
        }
    }

    fn drip(&mut self, at: At, element: E, way: Way) {
        let to = self.step(at, way);
        if !self.is_fertile(to) {
            return;
        }
        let along_floor = way != Way::DOWN && !self.inside(self.step(to, Way::DOWN));
        if way == Way::UP || along_floor || !self.is_free(to) {
            self.sprout(to, element);
        } else if way != Way::DOWN || element == E::EMC_DRIPPER {
            self.put(to, E::AMOEBA_DROP);
        } else {
            self.depart(at, Way::DOWN);
            self.put(at, E::AMOEBA_DROPPING);
            self.cell_mut(at).cargo = E::AMOEBA_DROP;
            self.advance(at);
        }
    }

    fn colonise(&mut self, from: At, to: At, element: E) {
        if matches!(element, E::AMOEBA_FULL | E::BD_AMOEBA) {
            let number = self.cell(from).colony;
            self.cell_mut(to).colony = number;
            self.count_in_colony(number, 1, 1);
            self.merge_colonies(to, number);
            if element == E::BD_AMOEBA && self.colony(number).1 >= OVERGROWN {
                return self.petrify(number, E::BD_ROCK);
            }
        }
        self.sprout(to, element);
    }

    fn merge_colonies(&mut self, at: At, number: u8) {
        for way in Way::AROUND {
            let neighbour = self.step(at, way);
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
                .memories_mut()
                .filter(|cell| cell.colony == other)
                .for_each(|cell| cell.colony = number);
        }
    }

    fn suffocate(&mut self, at: At, element: E) {
        self.put(at, E::AMOEBA_DEAD);
        let number = self.cell(at).colony;
        self.count_in_colony(number, -1, 0);
        match element {
            _ if self.colony(number).0 > 0 => {}
            E::AMOEBA_FULL => self.crystallise(at),
            E::BD_AMOEBA => self.petrify(number, self.rules.settings.amoeba_content),
            _ => {}
        }
    }

    /// Turns a dead colony into cells that explode into gems, one setting off the next.
    pub(super) fn crystallise(&mut self, at: At) {
        if self.tile(at) == E::AMOEBA_DEAD {
            let dead = |tile| tile == E::AMOEBA_DEAD;
            self.dissolve_colony(self.cell(at).colony, dead, |game, at| {
                game.put(at, E::AMOEBA_TO_DIAMOND)
            });
            return self.detonate(at);
        }
        for way in Way::AROUND {
            let neighbour = self.step(at, way);
            if self.tile(neighbour) == E::AMOEBA_TO_DIAMOND {
                self.detonate(neighbour);
            }
        }
    }

    fn petrify(&mut self, number: u8, into: E) {
        let part = |tile| matches!(tile, E::AMOEBA_DEAD | E::BD_AMOEBA | E::AMOEBA_GROWING);
        self.dissolve_colony(number, part, |game, at| {
            game.put(at, into);
            game.be_born(at);
        });
    }

    fn dissolve_colony(
        &mut self,
        number: u8,
        part: impl Fn(E) -> bool,
        convert: impl Fn(&mut Self, At),
    ) {
        let mut sweep = self.sweep();
        while let Some(at) = self.field.next_where(&mut sweep, &part) {
            if self.cell(at).colony == number {
                self.cell_mut(at).colony = 0;
                convert(self, at);
                self.follow_scan_mode(&mut sweep);
            }
        }
    }
}
