//! A new element in the place of another. A tower's machine spends its time here, hence the inlining.

use super::Game;
use crate::model::element::{Element, Property};
use crate::model::level::StartDirection;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Actor, CellId, Mark, PlayerId};

/// What a creation comes to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Creation {
    Done,
    /// It has killed the player in the cell, and nothing else follows from it.
    WalledIn,
}

impl Game<'_> {
    /// Makes an element, a group's member or a player, other than by a change page.
    pub(super) fn create(&mut self, at: CellId, named: Element) {
        if self.bring_forth(at, named) == Creation::Done {
            self.meet_neighbours(at);
        }
    }

    /// The same for a change page.
    #[inline(always)]
    pub(super) fn change_into(&mut self, at: CellId, named: Element) {
        if !self.change_plainly(at, named) {
            self.change_in_full(at, named);
        }
    }

    /// Does what the rules below come to for a plain element in a quiet cell. False in any other case.
    #[inline(always)]
    pub(super) fn change_plainly(&mut self, at: CellId, element: Element) -> bool {
        let (old, new) = (self.tile(at), self.traits(element));
        let &Actor { progress, value, .. } = self.actor(at);
        let is_still = progress == 0 && !matches!(old, Element::BLOCKED | Element::EXPLOSION);
        let goes_on = new.is(Property::CanFall) && self.is(old, Property::CanFall);
        if !(new.is_plain && is_still) || goes_on || self.has_player(at) {
            return false;
        }
        self.field.renew(at, if new.keeps_value { value } else { new.value.fixed as i16 });
        self.put(at, element);
        true
    }

    #[inline(never)]
    fn change_in_full(&mut self, at: CellId, named: Element) {
        // The change is the cell's turn, unless both elements can fall or both can move.
        // Quirk: a group counts with its own properties, not with its member's.
        let shared = self.traits(self.tile(at)).properties & self.traits(named).properties;
        if shared.is_disjoint(Property::CanFall | Property::CanMove)
            && !self.rules.switches.changes_do_not_halt
        {
            self.mark(at, Mark::HALTED);
        }
        if self.bring_forth(at, named) == Creation::Done {
            self.mark(at, Mark::CHANGED);
            self.meet_neighbours(at);
        }
    }

    #[inline(always)]
    fn bring_forth(&mut self, at: CellId, named: Element) -> Creation {
        let new = self.pick_member(at, named);
        let is_player = self.is(new, Property::Player);
        // A player alights on a floor and leaves it as it is. The Sokoban one brings its own.
        if is_player && new != Element::SOKOBAN_FIELD_PLAYER && self.holds(at, Property::Walkable) {
            self.admit_player(at, new);
            return Creation::Done;
        }
        let was_open = self.holds(at, Property::Accessible) && self.is_exposed(at);
        self.supplant(at, new);
        let has_closed = was_open && !self.holds(at, Property::Accessible);
        if has_closed && let Some(who) = self.player_in(at) {
            self.kill_player(who);
            return Creation::WalledIn;
        }
        if is_player {
            // Quirk: the tile says which player, and its creation event may have changed it.
            self.relocate_player(at, PlayerId::of(self.tile(at)));
        }
        Creation::Done
    }

    /// Ends what is in the cell, and starts `new` with what it inherits from that.
    #[inline(always)]
    fn supplant(&mut self, at: CellId, new: Element) {
        let (old, &Actor { heading, value, .. }) = (self.tile(at), self.actor(at));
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

    /// Puts `new` in the cell, with the `previous` heading if it is a CE that starts in that.
    #[inline(always)]
    pub(super) fn put_heir(&mut self, at: CellId, new: Element, previous: DirMask) {
        self.put(at, new);
        if self.traits(new).start_direction == StartDirection::Previous {
            self.actor_mut(at).heading = previous;
        }
    }

    /// Brings the player whom `element` stands for, if any, to the cell.
    #[inline]
    pub(super) fn admit_player(&mut self, at: CellId, element: Element) {
        if self.is(element, Property::Player) {
            self.relocate_player(at, PlayerId::of(element));
        }
    }

    #[inline(always)]
    fn meet_neighbours(&mut self, at: CellId) {
        self.check_deadly_contact(at, DirMask::NONE);
        self.touch_player(at);
        self.touch_elements(at);
    }
}
