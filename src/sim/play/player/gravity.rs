//! A player who falls.

use crate::model::element::{Element, Property};
use crate::model::tape::Keys;
use crate::sim::play::Game;
use crate::sim::state::At;
use crate::sim::way::Way;

impl Game<'_> {
    /// Whether the player can stand in the cell, and get in or out through `side`.
    pub(super) fn is_walkable_through(&self, at: At, side: Way) -> bool {
        let traits = self.traits(self.tile(at));
        traits.is(Property::Walkable) && traits.access.meets(side)
    }

    /// Whether the player can go `way` through the gate or port in the cell.
    pub(super) fn can_cross(&self, at: At, way: Way) -> bool {
        let traits = self.traits(self.tile(at));
        traits.is(Property::Passable)
            && traits.access.meets(way.back())
            && !traits.is(Property::CanMove)
            && {
                let beyond = self.field.leap(at, way);
                !self.has_player(beyond)
                    && self.is_walkable_through(beyond, way)
                    && (self.rules.settings.can_pass_to_walkable || self.is_free(beyond))
            }
    }

    pub(super) fn player_is_unsupported(&self) -> bool {
        let at = self.player.at;
        let below = self.step(at, Way::DOWN);
        self.is_open_to(below, Element::PLAYER_1)
            && self.is_walkable_through(at, Way::DOWN)
            && !self.holds(at, Property::WalkableInside)
    }

    /// Whether there is something `way` from `from` that a falling player can get hold of.
    pub(super) fn offers_grip(&self, from: At, way: Way) -> bool {
        let at = self.field.leap(from, way);
        self.holds(at, Property::GravityReachable)
            && (self.holds(at, Property::Diggable)
                || self.is_walkable_through(at, way.back())
                || self.can_cross(at, way))
    }

    #[inline]
    pub(super) fn feel_gravity(&mut self) {
        let player = &*self.player;
        if !player.gravity || player.forced != Way::NONE || !self.inside(player.at) {
            return;
        }
        let held = Way::from_bits(player.held.bits());
        let grips = |axis| self.offers_grip(player.at, held & axis);
        let climbing =
            !player.held.contains(Keys::SNAP) && (grips(Way::HORIZONTAL) || grips(Way::VERTICAL));
        if !climbing && self.player_is_unsupported() {
            self.player.forced = Way::DOWN;
        }
    }
}
