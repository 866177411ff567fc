//! Dragons and their flames.

use super::roaming::Prospect;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::state::At;
use crate::sim::way::Way;

impl Game<'_> {
    /// Up to `count` cells in a line from `at`, which is not among them, as far as the field goes.
    fn line(&self, at: At, way: Way, count: usize) -> impl Iterator<Item = At> + Clone + use<> {
        let mut cells = [None; 3];
        let mut last = Some(at);
        for cell in &mut cells[..count] {
            last = last.map(|at| self.step(at, way)).filter(|&at| self.inside(at));
            *cell = last;
        }
        cells.into_iter().flatten()
    }

    /// A dragon with room ahead breathes fire now and then, and always at an enemy.
    pub(super) fn dragon_prospect(&mut self, at: At, ahead: At) -> Prospect {
        let whim = self.random.below(10) == 0;
        let beyond = self.line(ahead, self.cell(at).heading, 2);
        let mut seen = beyond.clone().map(|at| self.occupant(at));
        let enemy = seen.clone().any(|element| self.is(element, Property::ClassicEnemy));
        if !(whim || enemy) || seen.any(|element| matches!(element, E::DRAGON | E::FLAMES)) {
            return Prospect::Open;
        }
        self.cell_mut(at).wait = 50;
        self.put(ahead, E::FLAMES);
        for at in beyond {
            if self.tile(at) == EMPTY {
                self.put(at, E::FLAMES);
            }
        }
        Prospect::Stay
    }

    /// Keeps the flames up while the dragon waits, and takes them back in its last frame.
    pub(super) fn breathe_fire(&mut self, dragon: At) {
        for at in self.line(dragon, self.cell(dragon).heading, 3) {
            if self.holds(at, Property::DragonfireProof) {
                return;
            }
            if self.cell(dragon).wait != 0 {
                let caught = self.traits(self.occupant(at));
                if caught.is(Property::ClassicEnemy) || caught.is(Property::CanExplodeByDragonfire)
                {
                    self.detonate(at);
                } else {
                    self.abort_move(at);
                }
                self.cell_mut(at).countdown = 0;
                self.put(at, E::FLAMES);
            } else if self.tile(at) == E::FLAMES {
                self.put(at, EMPTY);
            }
        }
    }

    /// Flames that lead back to no dragon go out, and take the next two above with them.
    pub(super) fn flicker(&mut self, at: At) {
        let fed = |way| {
            let line = self.line(at, way, 3).map(|at| self.tile(at));
            line.take_while(|&tile| matches!(tile, E::FLAMES | E::DRAGON))
                .any(|tile| tile == E::DRAGON)
        };
        if self.tile(at) != E::FLAMES || Way::AROUND.into_iter().any(fed) {
            return;
        }
        for at in std::iter::once(at).chain(self.line(at, Way::UP, 2)) {
            if self.tile(at) != E::FLAMES {
                return;
            }
            self.put(at, EMPTY);
        }
    }
}
