//! Androids, which move diagonally too and leave copies of what they pass.

use super::roaming::Prospect;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::state::At;
use crate::sim::way::Way;

/// The bits of the eight ways, clockwise from the top left.
const RING: [u8; 8] = [5, 4, 6, 2, 10, 8, 9, 1];

/// The way `steps` places round the ring from `start`. A `start` that is no way lies to the left.
fn round_from(start: Way, steps: i32) -> Way {
    let place = RING.iter().position(|&bits| usize::from(bits) == start.index()).unwrap_or(7);
    Way::from_bits(RING[(place as i32 + steps).rem_euclid(8) as usize])
}

impl Game<'_> {
    /// The first way with a `wanted` cell, going round from a random one in a random sense.
    fn look_round(&mut self, at: At, wanted: impl Fn(&Self, At) -> bool) -> Option<Way> {
        let start = Way::from_bits(self.random.below(8) as u8);
        let sense = self.random.either(-1, 1);
        (0..8)
            .map(|steps| round_from(start, steps * sense))
            .find(|&way| wanted(self, self.field.leap(at, way)))
    }

    fn can_be_cloned(&self, at: At) -> bool {
        // The game overwrites its answer for each entry of the list, so only the last counts.
        let Some(&pattern) = self.rules.settings.android_clones.last() else { return false };
        let listed = |element| {
            !self.is(element, Property::EmptySpace) && self.rules.matches(element, pattern)
        };
        self.inside(at) && (listed(self.tile(at)) || listed(E::TRIGGER_ELEMENT))
    }

    pub(super) fn steer_android(&mut self, at: At, towards: Way) {
        let settings = &self.rules.settings;
        let has_room =
            RING.iter().any(|&bits| self.is_free(self.field.leap(at, Way::from_bits(bits))));
        if has_room && let Some(way) = self.look_round(at, Self::can_be_cloned) {
            self.world.shared.androids_clone = true;
            self.cell_mut(at).cargo = self.tile(self.field.leap(at, way));
            if let Some(way) = self.look_round(at, Self::is_free) {
                return self.set_course(at, way, i32::from(settings.android_clone_time) * 8 + 1);
            }
        }
        let sense = self.random.either(-1, 1);
        let way = [0, sense, -sense]
            .into_iter()
            .map(|steps| round_from(towards, steps))
            .take_while(|&way| !self.has_player(self.field.leap(at, way)))
            .find(|&way| self.appeals_to(self.field.leap(at, way), E::EMC_ANDROID));
        match way {
            Some(way) => self.set_course(at, way, i32::from(settings.android_move_time) * 8 + 1),
            None => self.cell_mut(at).heading = towards,
        }
    }

    pub(super) fn android_prospect(&mut self, at: At, ahead: At) -> Prospect {
        let open = self.appeals_to(ahead, E::EMC_ANDROID);
        let copy = self.cell(at).cargo;
        let original_near =
            super::changes::SQUARE.iter().any(|&way| self.tile(self.field.leap(at, way)) == copy);
        let copy = if open && original_near { copy } else { EMPTY };
        self.cell_mut(at).cargo = copy;
        if !open {
            return Prospect::Stay;
        }
        if !self.cell(at).heading.is_diagonal() {
            self.put(ahead, EMPTY);
            return Prospect::Open;
        }
        // It crosses a corner by shrinking in one cell and growing in the other.
        self.morph(at, E::DIAGONAL_SHRINKING, if copy == E::ACID { EMPTY } else { copy });
        if self.tile(ahead) == E::ACID {
            self.splash(ahead);
        } else {
            self.morph(ahead, E::DIAGONAL_GROWING, E::EMC_ANDROID);
        }
        Prospect::Stay
    }

    fn morph(&mut self, at: At, through: E, into: E) {
        self.create(at, through, false);
        let cell = self.cell_mut(at);
        (cell.cargo, cell.countdown) = (into, 8);
    }
}
