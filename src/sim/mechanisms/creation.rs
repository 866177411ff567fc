//! A new element in a cell, with all that follows from it.

use super::Game;
use crate::model::element::{Element, Property};
use crate::model::level::StartDirection;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Actor, CellId, Mark, PlayerId};

/// What creates an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maker {
    /// It counts as the cell's change of this frame.
    Page,
    /// A magic ball, its switch or an android.
    Builtin,
}

impl Game<'_> {
    /// Creates `named`, which may be a group or a player.
    pub(super) fn create(&mut self, at: CellId, named: Element, maker: Maker) {
        let old = self.tile(at);
        if maker == Maker::Page && self.loses_turn(old, named) {
            self.mark(at, Mark::HALTED);
        }
        let picked = self.pick_member(at, named);
        let is_player = self.is(picked, Property::Player);
        // A player is set down on what can be walked on, unless it brings a floor of its own.
        let keeps_old = is_player
            && picked != Element::SOKOBAN_FIELD_PLAYER
            && self.is(old, Property::Walkable);
        if !keeps_old && let Some(who) = self.supplant(at, old, picked) {
            return self.kill_player(who);
        }
        if is_player {
            self.relocate_player(at, PlayerId::of(if keeps_old { picked } else { self.tile(at) }));
        }
        if maker == Maker::Page {
            self.mark(at, Mark::CHANGED);
        }
        self.check_deadly_contact(at, DirMask::NONE);
        self.touch_player(at);
        self.touch_elements(at);
    }

    /// Something that goes on falling or moving after a change does so without losing a frame.
    #[inline(always)]
    fn loses_turn(&self, old: Element, new: Element) -> bool {
        let kept = self.traits(old).properties & self.traits(new).properties;
        kept.is_disjoint(Property::CanFall | Property::CanMove)
            && !self.rules.switches.changes_do_not_halt
    }

    /// Puts `new` in the place of `old` and starts it. Returns a player who is walled in by that.
    #[inline(always)]
    fn supplant(&mut self, at: CellId, old: Element, new: Element) -> Option<PlayerId> {
        let was_safe = self.is_shielded(at) || self.is(old, Property::ExplosionProof);
        let Actor { heading, value, .. } = *self.actor(at);
        match self.in_transit(at) {
            true => self.abort_move(at),
            false => self.dismiss_actor(at),
        }
        self.put(at, new);
        let heir = self.traits(new);
        if heir.start_direction == StartDirection::Previous {
            self.actor_mut(at).heading = heading;
        }
        if heir.keeps_value {
            self.field.set_value(at, value);
        }
        self.init_newcomer(at);
        if old == Element::EXPLOSION {
            self.site_mut(at).unload();
            self.release_dead_player(at);
        }
        self.player_in(at).filter(|_| {
            !was_safe && self.is(old, Property::Accessible) && !self.holds(at, Property::Accessible)
        })
    }

    /// Brings the player to the cell, if `element` is one.
    pub(super) fn admit_player(&mut self, at: CellId, element: Element) {
        if self.is(element, Property::Player) {
            self.relocate_player(at, PlayerId::of(element));
        }
    }
}
