//! Gravity for players.

use crate::model::element::Property;
use crate::model::tape::Keys;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::Game;
use crate::sim::state::{CellId, PlayerId};

impl Game<'_> {
    /// Whether the player can stand in the cell, and get in or out through `side`.
    pub(super) fn is_walkable_through(&self, at: CellId, side: DirMask) -> bool {
        let traits = self.traits(self.tile(at));
        traits.is(Property::Walkable) && traits.access.intersects(side)
    }

    /// Whether the player can go `dir` through the gate or port in the cell.
    pub(super) fn can_cross(&self, at: CellId, dir: DirMask) -> bool {
        let traits = self.traits(self.tile(at));
        traits.is(Property::Passable)
            && traits.access.intersects(dir.opposite())
            && !traits.is(Property::CanMove)
            && {
                let beyond = self.field.neighbour(at, dir);
                !self.has_player(beyond)
                    && self.is_walkable_through(beyond, dir)
                    && (self.rules.settings.can_pass_to_walkable || self.is_free(beyond))
            }
    }

    pub(super) fn player_is_unsupported(&self, who: PlayerId) -> bool {
        let at = self.team[who].at;
        let below = self.step(at, DirMask::DOWN);
        self.is_open_to(below, who.element())
            && self.is_walkable_through(at, DirMask::DOWN)
            && !self.holds(at, Property::WalkableInside)
    }

    /// Whether the neighbour of `from` in the direction `dir` is something that stops a falling
    /// player who steers into it.
    pub(super) fn can_hold_on(&self, from: CellId, dir: DirMask) -> bool {
        let at = self.field.neighbour(from, dir);
        self.holds(at, Property::GravityReachable)
            && (self.holds(at, Property::Diggable)
                || self.is_walkable_through(at, dir.opposite())
                || self.can_cross(at, dir))
    }

    #[inline]
    pub(super) fn apply_gravity(&mut self, who: PlayerId) {
        let player = &self.team[who];
        if !player.gravity || player.forced != DirMask::NONE || !self.inside(player.at) {
            return;
        }
        let keys = self.team.held(who);
        let held = DirMask::from_bits(keys.bits());
        let grips = |axis| self.can_hold_on(player.at, held & axis);
        let climbing =
            !keys.contains(Keys::SNAP) && (grips(DirMask::HORIZONTAL) || grips(DirMask::VERTICAL));
        if !climbing && self.player_is_unsupported(who) {
            self.team[who].forced = DirMask::DOWN;
        }
    }
}
