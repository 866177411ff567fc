//! Growing walls.

use super::Game;
use crate::model::element::{Element as E, Property};
use crate::sim::state::At;
use crate::sim::way::Way;

impl Game<'_> {
    /// Grows into the free cells on its axes, and becomes a plain wall once walls close them all.
    pub(super) fn expand(&mut self, at: At) {
        let element = self.tile(at);
        if !self.wait_is_over(at, 6) {
            return;
        }
        let axes = match element {
            E::EXPANDABLE_WALL_VERTICAL | E::EXPANDABLE_STEELWALL_VERTICAL => Way::VERTICAL,
            E::EXPANDABLE_WALL_ANY | E::EXPANDABLE_STEELWALL_ANY => Way::ANY,
            _ => Way::HORIZONTAL,
        };
        let (shoot, finished) = match self.is(element, Property::Indestructible) {
            true => (E::EXPANDABLE_STEELWALL_GROWING, E::STEELWALL),
            false => (E::EXPANDABLE_WALL_GROWING, E::WALL),
        };
        let mut closed = true;
        for way in Way::AROUND {
            let to = self.step(at, way);
            if way.meets(axes) && self.is_free(to) {
                self.put(to, shoot);
                let cell = self.cell_mut(to);
                (cell.cargo, cell.heading) = (element, way);
            }
            // The Boulder Dash wall grows only sideways, yet waits for walls above and below too.
            if way.meets(axes) || element == E::BD_EXPANDABLE_WALL {
                closed &= !self.inside(to) || self.holds(to, Property::Wall);
            }
        }
        if closed {
            self.put(at, finished);
        }
    }

    pub(super) fn harden(&mut self, at: At) {
        if self.wait_is_over(at, 18) {
            let cell = self.cell_mut(at);
            cell.heading = Way::NONE;
            let wall = std::mem::take(&mut cell.cargo);
            self.put(at, wall);
        }
    }
}
