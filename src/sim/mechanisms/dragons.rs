//! Dragons and their flames.

use super::roaming::NextMove;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

impl Game<'_> {
    /// The next `count` cells after `at` in the direction `dir`, or fewer at the edge of the field.
    fn line(
        &self,
        at: CellId,
        dir: DirMask,
        count: usize,
    ) -> impl Iterator<Item = CellId> + Clone + use<> {
        let mut cells = [None; 3];
        let mut last = Some(at);
        for cell in &mut cells[..count] {
            last = last.map(|at| self.step(at, dir)).filter(|&at| self.inside(at));
            *cell = last;
        }
        cells.into_iter().flatten()
    }

    /// A dragon with room ahead breathes fire at random, and always if an enemy is in range.
    pub(super) fn dragon_next_move(&mut self, at: CellId, ahead: CellId) -> NextMove {
        let by_chance = self.random.below(10) == 0;
        let beyond = self.line(ahead, self.actor(at).heading, 2);
        let mut seen = beyond.clone().map(|at| self.occupant(at));
        let enemy = seen.clone().any(|element| self.is(element, Property::ClassicEnemy));
        if !(by_chance || enemy) || seen.any(|element| matches!(element, E::DRAGON | E::FLAMES)) {
            return NextMove::Open;
        }
        self.actor_mut(at).pause = 50;
        self.put(ahead, E::FLAMES);
        for at in beyond {
            if self.tile(at) == EMPTY {
                self.put(at, E::FLAMES);
            }
        }
        NextMove::Stay
    }

    /// Keeps the flames burning while the dragon waits, and removes them in its last frame of
    /// waiting.
    pub(super) fn breathe_fire(&mut self, dragon: CellId) {
        for at in self.line(dragon, self.actor(dragon).heading, 3) {
            if self.holds(at, Property::DragonfireProof) {
                return;
            }
            if self.actor(dragon).pause != 0 {
                let caught = self.traits(self.occupant(at));
                if caught.is(Property::ClassicEnemy) || caught.is(Property::CanExplodeByDragonfire)
                {
                    self.detonate(at);
                } else {
                    self.abort_move(at);
                }
                self.actor_mut(at).delay.frames = 0;
                self.put(at, E::FLAMES);
            } else if self.tile(at) == E::FLAMES {
                self.put(at, EMPTY);
            }
        }
    }

    /// Removes flames that no dragon is breathing, together with any flames in the two cells above.
    pub(super) fn check_flames(&mut self, at: CellId) {
        let fed = |dir| {
            let line = self.line(at, dir, 3).map(|at| self.tile(at));
            line.take_while(|&tile| matches!(tile, E::FLAMES | E::DRAGON))
                .any(|tile| tile == E::DRAGON)
        };
        if self.tile(at) != E::FLAMES || DirMask::AROUND.into_iter().any(fed) {
            return;
        }
        for at in std::iter::once(at).chain(self.line(at, DirMask::UP, 2)) {
            if self.tile(at) != E::FLAMES {
                return;
            }
            self.put(at, EMPTY);
        }
    }
}
