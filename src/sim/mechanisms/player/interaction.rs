//! What the player does to a neighbouring cell: enter, cross, dig, collect, snap or press it.

use crate::model::element::{Element as E, Key, Property};
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::{Deed, RaisedEvent};
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CellId, Momentum, PlayerId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interaction {
    /// `keys` are all the directions held.
    Step {
        keys: DirMask,
    },
    Snap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    Nothing,
    /// The cell is open now.
    Cell,
    /// Something has happened, but the cell is still blocked.
    Effect,
    /// The player has run into something deadly.
    Danger,
}

/// One attempt to enter or snap a cell.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub who: PlayerId,
    pub from: CellId,
    pub at: CellId,
    pub dir: DirMask,
    pub element: E,
    pub interaction: Interaction,
    /// False for a penguin, which collects gems on the player's behalf.
    pub in_person: bool,
}

impl Game<'_> {
    pub(super) fn snap(&mut self, who: PlayerId, dir: DirMask) {
        let at = self.field.neighbour(self.team[who].at, dir);
        self.team[who].snap_held = false;
        let is_busy =
            self.team[who].stride.is_under_way() && !self.rules.switches.snaps_reach_anything;
        if is_busy || !self.inside(at) || dir.is_diagonal() {
            return;
        }
        if dir == DirMask::NONE {
            let player = &mut self.team[who];
            (player.snapping, player.snap_held) = (false, self.rules.switches.snap_lights_dynamite);
            return player.stop_all_actions();
        }
        let is_falling = self.field.momentum(at).falling == Momentum::LONG;
        let may_repeat = self.rules.settings.continuous_snapping && !is_falling;
        if self.team[who].snapping && !may_repeat {
            return;
        }
        self.team[who].facing = dir;
        self.team[who].stop_moving();
        self.team[who].release_drop_key();
        if self.interact(who, self.team[who].at, dir, Interaction::Snap) != Reached::Nothing {
            (self.team[who].snapping, self.team[who].engaged) = (true, true);
            self.team[who].stop_moving();
        }
    }

    /// Lets the penguin at `from` eat the gem at `at`, on behalf of the local player.
    pub(in crate::sim::mechanisms) fn collect_for_player(
        &mut self,
        from: CellId,
        at: CellId,
    ) -> bool {
        let who = self.team.local;
        let dir = DirMask::between(self.field.pos(from), self.field.pos(at));
        self.interact(who, from, dir, Interaction::Step { keys: DirMask::NONE }) == Reached::Cell
    }

    pub(super) fn interact(
        &mut self,
        who: PlayerId,
        from: CellId,
        dir: DirMask,
        interaction: Interaction,
    ) -> Reached {
        let at = self.step(from, dir);
        let snaps = interaction == Interaction::Snap;
        let (element, in_person) = (self.resident(at), snaps || self.has_player(from));
        let attempt = Attempt { who, from, at, dir, element, interaction, in_person };
        let traits = self.traits(element);
        let was_pushing = self.team[who].pushing;
        if in_person && !self.team[who].stride.is_under_way() {
            (self.team[who].digging, self.team[who].collecting, self.team[who].pushing) =
                (false, false, false);
        }
        let (steps, handles) = (!snaps && !self.team[who].frozen, snaps || !self.team[who].frozen);

        if !self.lets_out(from, dir) {
            return Reached::Nothing;
        }
        if steps && traits.is(Property::DontRunInto) {
            match (element, dir) {
                (E::ACID, DirMask::DOWN) => self.dissolve_player(who, from),
                _ => self.check_deadly_neighbours(from, self.team[who].facing),
            }
            return Reached::Danger;
        }
        if self.is_moving(at)
            || self.has_player(at)
            || !(in_person || traits.is(Property::Collectible))
        {
            return Reached::Nothing;
        }
        let reaches_anything = self.rules.switches.snaps_reach_anything;
        let steps = steps || (handles && reaches_anything);
        if snaps && !traits.is(Property::Snappable) && !reaches_anything {
            return self.snap_without_effect(attempt);
        }
        let hangs = self.team[who].gravity
            && in_person
            && !self.team[who].was_forced
            && dir != DirMask::DOWN;
        if hangs && self.player_is_unsupported(who) && !self.can_hold_on(from, dir) {
            return Reached::Nothing;
        }

        let open = if steps && self.is_walkable_through(at, dir.opposite()) {
            self.unlock(who, element)
        } else if steps && self.can_cross(at, dir) {
            self.cross(who, element, dir)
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
        self.team[who].pushed_for = None;
        if in_person && self.tile(at) != element {
            let player = &mut self.team[who];
            (player.collecting, player.engaged, player.last_taken) =
                (!player.digging, true, Some(element));
        }
        Reached::Cell
    }

    /// Whether the tube, port or CE around the player is open towards `dir`.
    fn lets_out(&self, at: CellId, dir: DirMask) -> bool {
        let floor = self.site(at).floor;
        let traits = self.traits(if floor == EMPTY || self.rules.switches.bombs_open_tubes {
            self.tile(at)
        } else {
            floor
        });
        (!traits.is(Property::Walkable) || traits.access.intersects(dir))
            && (!traits.is(Property::Passable) || traits.access.intersects(dir.opposite()))
    }

    fn snap_without_effect(&mut self, Attempt { who, at, dir, element, .. }: Attempt) -> Reached {
        self.player_did(who, at, element, Deed::SNAP, dir.opposite());
        if element == E::DC_LANDMINE {
            self.detonate(at);
        }
        if self.tile(at) == element { Reached::Nothing } else { Reached::Effect }
    }

    /// False for a gate whose key the player lacks. A white key is used up.
    fn unlock(&mut self, who: PlayerId, element: E) -> bool {
        let lock = if element == EMPTY { None } else { element.lock() };
        let opens = lock.is_none_or(|key| self.team[who].has_key(key));
        self.team[who].white_keys -= u32::from(opens && lock == Some(Key::White));
        opens
    }

    /// Starts the two quick steps through a gate or port.
    fn cross(&mut self, who: PlayerId, element: E, dir: DirMask) -> bool {
        if !self.unlock(who, element) {
            return false;
        }
        let player = &mut self.team[who];
        let among = |first: E| element.index().wrapping_sub(first.index()) < 4;
        if among(E::SP_GRAVITY_PORT_RIGHT) {
            player.gravity ^= true;
        } else if among(E::SP_GRAVITY_ON_PORT_RIGHT) || among(E::SP_GRAVITY_OFF_PORT_RIGHT) {
            player.gravity = among(E::SP_GRAVITY_ON_PORT_RIGHT);
        }
        player.forced = dir;
        player.stride.hurry();
        true
    }

    /// Digs or collects.
    fn take(&mut self, Attempt { who, from, at, dir, element, interaction, in_person }: Attempt) {
        let (snaps, digs) =
            (interaction == Interaction::Snap, self.is(element, Property::Diggable));
        self.clear(at);
        if digs {
            self.team[who].digging |= !snaps;
        } else {
            self.team[who].collecting |= in_person && !snaps;
            self.apply_collected(who, element);
        }
        let at_once = !self.rules.settings.finish_dig_collect;
        if at_once && in_person {
            self.tell(who, self.taking(element), at, element, dir);
            // The event has moved the player away, so the cell is left as if it were snapped.
            if !snaps && self.team[who].at != from {
                self.hold_snapped_cell(who, at, element, dir);
            }
        }
        if snaps {
            if self.rules.settings.block_snap_field {
                self.hold_snapped_cell(who, at, element, dir);
            } else {
                self.after_snap(who, at, element, dir);
            }
            if at_once {
                self.tell(who, Event::PlayerSnaps, at, element, dir);
            }
        }
    }

    /// Tells the CEs of what the player has done to the element that lay towards `dir`.
    pub(super) fn tell(&mut self, who: PlayerId, event: Event, at: CellId, it: E, dir: DirMask) {
        self.broadcast(at, it, RaisedEvent::by_player(who, event, dir.opposite()));
    }

    fn taking(&self, element: E) -> Event {
        if self.is(element, Property::Diggable) { Event::PlayerDigs } else { Event::PlayerCollects }
    }

    fn hold_snapped_cell(&mut self, who: PlayerId, at: CellId, element: E, dir: DirMask) {
        self.put(at, E::ELEMENT_SNAPPING);
        self.set_course(at, dir, 8);
        let site = self.site_mut(at);
        site.unload();
        (site.cargo, site.snapped_by) = (element, Some(who));
    }

    pub(in crate::sim::mechanisms) fn finish_snap(&mut self, at: CellId) {
        let dir = self.actor(at).heading;
        let site = self.site_mut(at);
        let (element, who) = (site.cargo, site.snapped_by.take());
        site.unload();
        self.clear(at);
        match who {
            Some(who) => self.after_snap(who, at, element, dir),
            None => self.touch_elements(at),
        }
    }

    fn after_snap(&mut self, who: PlayerId, at: CellId, element: E, dir: DirMask) {
        self.touch_elements(at);
        if self.rules.settings.finish_dig_collect {
            self.tell(who, self.taking(element), at, element, dir);
            self.tell(who, Event::PlayerSnaps, at, element, dir);
        }
    }

    /// Presses against an element that does not move. The first frame of pressing also switches it.
    fn press(&mut self, Attempt { who, at, dir, element, .. }: Attempt) -> Reached {
        let is_switch = self.is(element, Property::Switchable);
        let pos = self.field.pos(at);
        if self.team[who].pressing.replace(pos) != Some(pos) {
            if is_switch {
                self.press_switch(at, element, dir);
            }
            self.player_did(who, at, element, Deed::THROW, dir.opposite());
            self.player_did(who, at, element, Deed::SWITCH, dir.opposite());
        }
        self.player_did(who, at, element, Deed::PRESS, dir.opposite());
        if is_switch { Reached::Effect } else { Reached::Nothing }
    }
}
