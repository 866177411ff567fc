//! Growing walls.

use super::Game;
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

impl Game<'_> {
    /// Grows into the free cells on its axes, and becomes a plain wall once walls close them all.
    pub(super) fn grow_wall(&mut self, at: CellId) {
        let element = self.tile(at);
        if !self.pause_is_over(at, 6) {
            return;
        }
        let axes = match element {
            E::EXPANDABLE_WALL_VERTICAL | E::EXPANDABLE_STEELWALL_VERTICAL => DirMask::VERTICAL,
            E::EXPANDABLE_WALL_ANY | E::EXPANDABLE_STEELWALL_ANY => DirMask::ANY,
            _ => DirMask::HORIZONTAL,
        };
        let (shoot, finished) = match self.is(element, Property::Indestructible) {
            true => (E::EXPANDABLE_STEELWALL_GROWING, E::STEELWALL),
            false => (E::EXPANDABLE_WALL_GROWING, E::WALL),
        };
        let mut closed = true;
        for dir in DirMask::AROUND {
            let to = self.step(at, dir);
            if dir.intersects(axes) && self.is_free(to) {
                self.put(to, shoot);
                self.site_mut(to).cargo = element;
                self.actor_mut(to).heading = dir;
            }
            // The Boulder Dash wall grows only sideways, yet waits for walls above and below too.
            if dir.intersects(axes) || element == E::BD_EXPANDABLE_WALL {
                closed &= !self.inside(to) || self.holds(to, Property::Wall);
            }
        }
        if closed {
            self.put(at, finished);
        }
    }

    pub(super) fn finish_wall(&mut self, at: CellId) {
        if self.pause_is_over(at, 18) {
            self.actor_mut(at).heading = DirMask::NONE;
            let wall = std::mem::take(&mut self.site_mut(at).cargo);
            self.put(at, wall);
        }
    }
}
