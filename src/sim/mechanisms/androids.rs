//! Androids, which move diagonally too and leave copies of what they pass.

use super::roaming::NextMove;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

/// The masks of the eight directions, clockwise from the top left.
const RING: [u8; 8] = [5, 4, 6, 2, 10, 8, 9, 1];

/// The direction `steps` places clockwise from `start`. A `start` that is not in the ring counts as
/// left.
fn rotated(start: DirMask, steps: i32) -> DirMask {
    let place = RING.iter().position(|&bits| usize::from(bits) == start.index()).unwrap_or(7);
    DirMask::from_bits(RING[(place as i32 + steps).rem_euclid(8) as usize])
}

impl Game<'_> {
    /// The first direction with a `wanted` cell, trying all eight from a random one, clockwise or
    /// anticlockwise at random.
    fn find_direction(
        &mut self,
        at: CellId,
        wanted: impl Fn(&Self, CellId) -> bool,
    ) -> Option<DirMask> {
        let start = DirMask::from_bits(self.random.below(8) as u8);
        let sense = self.random.either(-1, 1);
        (0..8)
            .map(|steps| rotated(start, steps * sense))
            .find(|&dir| wanted(self, self.field.neighbour(at, dir)))
    }

    fn can_be_cloned(&self, at: CellId) -> bool {
        // The game overwrites its answer for each entry of the list, so only the last counts.
        let Some(&pattern) = self.rules.settings.android_clones.last() else { return false };
        let listed = |element| {
            !self.is(element, Property::EmptySpace) && self.rules.matches(element, pattern)
        };
        self.inside(at) && (listed(self.tile(at)) || listed(E::TRIGGER_ELEMENT))
    }

    pub(super) fn steer_android(&mut self, at: CellId, towards: DirMask) {
        let settings = &self.rules.settings;
        let has_room = RING
            .iter()
            .any(|&bits| self.is_free(self.field.neighbour(at, DirMask::from_bits(bits))));
        if has_room && let Some(dir) = self.find_direction(at, Self::can_be_cloned) {
            self.world.shared.androids_clone = true;
            self.site_mut(at).cargo = self.tile(self.field.neighbour(at, dir));
            if let Some(dir) = self.find_direction(at, Self::is_free) {
                return self.set_course(at, dir, i32::from(settings.android_clone_time) * 8 + 1);
            }
        }
        let sense = self.random.either(-1, 1);
        let dir = [0, sense, -sense]
            .into_iter()
            .map(|steps| rotated(towards, steps))
            .take_while(|&dir| !self.has_player(self.field.neighbour(at, dir)))
            .find(|&dir| self.would_enter(self.field.neighbour(at, dir), E::EMC_ANDROID));
        match dir {
            Some(dir) => self.set_course(at, dir, i32::from(settings.android_move_time) * 8 + 1),
            None => self.actor_mut(at).heading = towards,
        }
    }

    pub(super) fn android_next_move(&mut self, at: CellId, ahead: CellId) -> NextMove {
        let open = self.would_enter(ahead, E::EMC_ANDROID);
        let copy = self.site(at).cargo;
        let original_near =
            DirMask::SQUARE.iter().any(|&dir| self.tile(self.field.neighbour(at, dir)) == copy);
        let copy = if open && original_near { copy } else { EMPTY };
        self.site_mut(at).cargo = copy;
        if !open {
            return NextMove::Stay;
        }
        if !self.actor(at).heading.is_diagonal() {
            self.put(ahead, EMPTY);
            return NextMove::Open;
        }
        // An android moves diagonally by shrinking in one cell and growing in the other.
        self.start_diagonal_move(
            at,
            E::DIAGONAL_SHRINKING,
            if copy == E::ACID { EMPTY } else { copy },
        );
        if self.tile(ahead) == E::ACID {
            self.splash(ahead);
        } else {
            self.start_diagonal_move(ahead, E::DIAGONAL_GROWING, E::EMC_ANDROID);
        }
        NextMove::Stay
    }

    fn start_diagonal_move(&mut self, at: CellId, through: E, into: E) {
        self.create(at, through);
        self.site_mut(at).cargo = into;
        self.actor_mut(at).delay.frames = 8;
    }
}
