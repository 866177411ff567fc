//! What the player does to a neighbouring cell: enter, cross, dig, collect, snap or press it.

use crate::model::element::{Element as E, Property};
use crate::model::level::Event;
use crate::sim::play::events::Signal;
use crate::sim::play::{EMPTY, Game};
use crate::sim::rules::lock_bit;
use crate::sim::state::At;
use crate::sim::way::Way;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// `keys` are all the directions held.
    Step {
        keys: Way,
    },
    Snap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    Nothing,
    /// The cell is open now.
    Cell,
    /// Something has happened, but the cell is still shut.
    Effect,
    /// The player has run into something deadly.
    Danger,
}

/// One attempt on a cell.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub from: At,
    pub at: At,
    pub way: Way,
    pub element: E,
    pub reach: Reach,
    /// Not so for a penguin, which collects gems for the player.
    pub in_person: bool,
}

impl Game<'_> {
    pub(super) fn snap(&mut self, way: Way) {
        let at = self.field.leap(self.player.at, way);
        self.player.snap_held = false;
        if self.player.remaining != 0 || !self.inside(at) || way.is_diagonal() {
            return;
        }
        if way == Way::NONE {
            self.player.snap_held = self.rules.from_4_4_2;
            return self.player.let_go();
        }
        let may_repeat = self.rules.settings.continuous_snapping && self.cell(at).recent.fell < 3;
        if self.player.snapping && !may_repeat {
            return;
        }
        self.player.facing = way;
        self.player.relax();
        self.player.release_drop_key();
        if self.reach(self.player.at, way, Reach::Snap) != Reached::Nothing {
            (self.player.snapping, self.player.engaged) = (true, true);
            self.player.relax();
        }
    }

    /// Lets the penguin at `from` eat the gem at `at`, under the rules for the player.
    pub(in crate::sim::play) fn collect_for_player(&mut self, from: At, at: At) -> bool {
        let way = Way::between(self.field.pos(from), self.field.pos(at));
        self.reach(from, way, Reach::Step { keys: Way::NONE }) == Reached::Cell
    }

    pub(super) fn reach(&mut self, from: At, way: Way, reach: Reach) -> Reached {
        let at = self.step(from, way);
        let snaps = reach == Reach::Snap;
        let (element, in_person) = (self.resident(at), snaps || self.has_player(from));
        let attempt = Attempt { from, at, way, element, reach, in_person };
        let traits = self.traits(element);
        let was_pushing = self.player.pushing;
        if in_person && self.player.remaining == 0 {
            (self.player.digging, self.player.collecting, self.player.pushing) =
                (false, false, false);
        }
        let (steps, handles) = (!snaps && !self.player.frozen, snaps || !self.player.frozen);

        if !self.lets_out(from, way) {
            return Reached::Nothing;
        }
        if steps && traits.is(Property::DontRunInto) {
            match (element, way) {
                (E::ACID, Way::DOWN) => self.dissolve_player(from),
                _ => self.take_risks(from, self.player.facing),
            }
            return Reached::Danger;
        }
        if self.is_moving(at) || self.has_player(at) {
            return Reached::Nothing;
        }
        if snaps && !traits.is(Property::Snappable) {
            return self.snap_in_vain(attempt);
        }
        let hangs = self.player.gravity && in_person && !self.player.was_forced && way != Way::DOWN;
        if hangs && self.player_is_unsupported() && !self.offers_grip(from, way) {
            return Reached::Nothing;
        }

        let open = if steps && self.is_walkable_through(at, way.back()) {
            self.unlock(element)
        } else if steps && self.can_cross(at, way) {
            self.cross(element, way)
        } else if handles && (traits.is(Property::Diggable) || traits.is(Property::Collectible)) {
            self.take(attempt);
            true
        } else if handles && traits.is(Property::Pushable) {
            self.push(attempt, was_pushing)
        } else {
            return self.press(attempt);
        };
        if !open {
            return Reached::Nothing;
        }
        self.player.pushed_for = None;
        if in_person && self.tile(at) != element {
            let player = &mut *self.player;
            (player.collecting, player.engaged, player.last_taken) =
                (!player.digging, true, Some(element));
        }
        Reached::Cell
    }

    /// Whether the tube, port or CE around the player is open towards `way`.
    fn lets_out(&self, at: At, way: Way) -> bool {
        let floor = self.cell(at).floor;
        let traits = self.traits(if floor == EMPTY { self.tile(at) } else { floor });
        (!traits.is(Property::Walkable) || traits.access.meets(way))
            && (!traits.is(Property::Passable) || traits.access.meets(way.back()))
    }

    fn snap_in_vain(&mut self, Attempt { at, way, element, .. }: Attempt) -> Reached {
        self.player_did(at, element, [Event::SnappedByPlayer, Event::PlayerSnaps], way.back());
        if element == E::DC_LANDMINE {
            self.detonate(at);
        }
        if self.tile(at) == element { Reached::Nothing } else { Reached::Effect }
    }

    /// False for a gate whose key the player lacks. A white key is used up.
    fn unlock(&mut self, element: E) -> bool {
        match element {
            EMPTY => true,
            E::DC_GATE_WHITE | E::DC_GATE_WHITE_GRAY | E::DC_GATE_WHITE_GRAY_ACTIVE => {
                let left = self.player.white_keys.checked_sub(1);
                self.player.white_keys = left.unwrap_or(0);
                left.is_some()
            }
            _ => lock_bit(element).is_none_or(|bit| self.player.keys & bit != 0),
        }
    }

    /// Starts the two quick steps through a gate or port.
    fn cross(&mut self, element: E, way: Way) -> bool {
        if !self.unlock(element) {
            return false;
        }
        let player = &mut *self.player;
        let among = |first: E| element.index().wrapping_sub(first.index()) < 4;
        if among(E::SP_GRAVITY_PORT_RIGHT) {
            player.gravity ^= true;
        } else if among(E::SP_GRAVITY_ON_PORT_RIGHT) || among(E::SP_GRAVITY_OFF_PORT_RIGHT) {
            player.gravity = among(E::SP_GRAVITY_ON_PORT_RIGHT);
        }
        player.forced = way;
        if player.hurried_steps == 0 {
            player.hurried_steps = 2;
            player.pace = (player.pace / 2).max(1);
        }
        true
    }

    /// Digs or collects.
    fn take(&mut self, Attempt { from, at, way, element, reach, in_person }: Attempt) {
        let (snaps, digs) = (reach == Reach::Snap, self.is(element, Property::Diggable));
        self.clear(at);
        if digs {
            self.player.digging |= !snaps;
        } else {
            self.player.collecting |= in_person && !snaps;
            self.pocket(element);
        }
        let at_once = !self.rules.settings.finish_dig_collect;
        if at_once && in_person {
            self.announce_taking(at, element, way);
            // The event has moved the player away, so the cell is left as if it were snapped.
            if !snaps && self.player.at != from {
                self.hold_snapped_cell(at, element, way);
            }
        }
        if snaps {
            if self.rules.settings.block_snap_field {
                self.hold_snapped_cell(at, element, way);
            } else {
                self.after_snap(at, element, way);
            }
            if at_once {
                self.announce(at, element, Signal::by_player(Event::PlayerSnaps, way.back()));
            }
        }
    }

    fn announce_taking(&mut self, at: At, element: E, way: Way) {
        let event = if self.is(element, Property::Diggable) {
            Event::PlayerDigs
        } else {
            Event::PlayerCollects
        };
        self.announce(at, element, Signal::by_player(event, way.back()));
    }

    fn hold_snapped_cell(&mut self, at: At, element: E, way: Way) {
        self.put(at, E::ELEMENT_SNAPPING);
        let cell = self.cell_mut(at);
        (cell.wait, cell.heading, cell.cargo, cell.victim) = (8, way, element, EMPTY);
    }

    pub(in crate::sim::play) fn finish_snap(&mut self, at: At) {
        let cell = self.cell_mut(at);
        let (element, way) = (std::mem::take(&mut cell.cargo), cell.heading);
        cell.victim = EMPTY;
        self.clear(at);
        self.after_snap(at, element, way);
    }

    fn after_snap(&mut self, at: At, element: E, way: Way) {
        self.touch_elements(at);
        if self.rules.settings.finish_dig_collect {
            self.announce_taking(at, element, way);
            self.announce(at, element, Signal::by_player(Event::PlayerSnaps, way.back()));
        }
    }

    /// Leans on something that does not give way. The first frame of that switches it.
    fn press(&mut self, Attempt { at, way, element, .. }: Attempt) -> Reached {
        let is_switch = self.is(element, Property::Switchable);
        let pos = self.field.pos(at);
        if self.player.pressing.replace(pos) != Some(pos) {
            if is_switch {
                self.work_switch(at, element, way);
            }
            self.player_did(at, element, [Event::Switched, Event::SwitchOf], way.back());
            self.player_did(
                at,
                element,
                [Event::SwitchedByPlayer, Event::PlayerSwitches],
                way.back(),
            );
        }
        self.player_did(at, element, [Event::PressedByPlayer, Event::PlayerPresses], way.back());
        if is_switch { Reached::Effect } else { Reached::Nothing }
    }
}
