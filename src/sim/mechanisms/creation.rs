//! A new element in a cell, with all that follows from it.

use super::Game;
use crate::model::element::{Element, Property};
use crate::model::level::StartDirection;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Actor, CellId, Mark, PlayerId};

impl Game<'_> {
    /// Creates `named`, which may be a group or a player, for a magic ball or an android.
    pub(super) fn create(&mut self, at: CellId, named: Element) {
        if self.install(at, named) {
            self.meet_neighbours(at);
        }
    }

    /// The same for a page. That is the cell's change of this frame, and also its turn, unless it
    /// goes on falling or moving.
    pub(super) fn change_into(&mut self, at: CellId, named: Element) {
        let kept = self.traits(self.tile(at)).properties & self.traits(named).properties;
        let goes_on = !kept.is_disjoint(Property::CanFall | Property::CanMove);
        if !goes_on && !self.rules.switches.changes_do_not_halt {
            self.mark(at, Mark::HALTED);
        }
        if self.install(at, named) {
            self.mark(at, Mark::CHANGED);
            self.meet_neighbours(at);
        }
    }

    /// False if that has killed a player, by walling them in.
    #[inline(always)]
    fn install(&mut self, at: CellId, named: Element) -> bool {
        let new = self.pick_member(at, named);
        let is_player = self.is(new, Property::Player);
        // A player alights on a floor, unless it brings one of its own.
        if is_player && new != Element::SOKOBAN_FIELD_PLAYER && self.holds(at, Property::Walkable) {
            self.relocate_player(at, PlayerId::of(new));
            return true;
        }
        let was_open = self.holds(at, Property::Accessible) && self.is_exposed(at);
        self.hand_down(at, new);
        let victim =
            self.player_in(at).filter(|_| was_open && !self.holds(at, Property::Accessible));
        match victim {
            Some(who) => self.kill_player(who),
            None if is_player => self.relocate_player(at, PlayerId::of(self.tile(at))),
            None => {}
        }
        victim.is_none()
    }

    /// Starts `new` afresh, but for the heading and the value if it asks for those.
    #[inline(always)]
    fn hand_down(&mut self, at: CellId, new: Element) {
        let (old, Actor { heading, value, .. }) = (self.tile(at), *self.actor(at));
        match self.in_transit(at) {
            true => self.abort_move(at),
            false => self.dismiss_actor(at),
        }
        self.put_heir(at, new, heading);
        if self.traits(new).keeps_value {
            self.field.set_value(at, value);
        }
        self.init_newcomer(at);
        if old == Element::EXPLOSION {
            self.site_mut(at).unload();
            self.release_dead_player(at);
        }
    }

    /// Puts `new` into the cell, with the `previous` heading if it starts with that.
    #[inline(always)]
    pub(super) fn put_heir(&mut self, at: CellId, new: Element, previous: DirMask) {
        self.put(at, new);
        if self.traits(new).start_direction == StartDirection::Previous {
            self.actor_mut(at).heading = previous;
        }
    }

    #[inline(always)]
    fn meet_neighbours(&mut self, at: CellId) {
        self.check_deadly_contact(at, DirMask::NONE);
        self.touch_player(at);
        self.touch_elements(at);
    }

    /// Brings the player to the cell, if `element` is one.
    pub(super) fn admit_player(&mut self, at: CellId, element: Element) {
        if self.is(element, Property::Player) {
            self.relocate_player(at, PlayerId::of(element));
        }
    }
}
