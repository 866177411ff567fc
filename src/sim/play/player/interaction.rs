//! What the player does to a neighbouring cell: enter, cross, dig, collect, snap or press it.

use crate::model::element::{Element as E, Key, Property};
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::play::events::RaisedEvent;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::CellId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interaction {
    /// `keys` are all the directions held.
    Step {
        keys: DirMask,
    },
    Snap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InteractionResult {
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
    pub from: CellId,
    pub at: CellId,
    pub dir: DirMask,
    pub element: E,
    pub interaction: Interaction,
    /// False for a penguin, which collects gems on the player's behalf.
    pub in_person: bool,
}

impl Game<'_> {
    pub(super) fn snap(&mut self, dir: DirMask) {
        let at = self.field.neighbour(self.player.at, dir);
        self.player.snap_held = false;
        if self.player.remaining != 0 || !self.inside(at) || dir.is_diagonal() {
            return;
        }
        if dir == DirMask::NONE {
            self.player.snap_held = self.rules.from_4_4_2;
            return self.player.stop_all_actions();
        }
        let may_repeat = self.rules.settings.continuous_snapping && self.cell(at).recent.fell < 3;
        if self.player.snapping && !may_repeat {
            return;
        }
        self.player.facing = dir;
        self.player.stop_moving();
        self.player.release_drop_key();
        if self.interact(self.player.at, dir, Interaction::Snap) != InteractionResult::Nothing {
            (self.player.snapping, self.player.engaged) = (true, true);
            self.player.stop_moving();
        }
    }

    /// Lets the penguin at `from` eat the gem at `at`, under the rules for the player.
    pub(in crate::sim::play) fn collect_for_player(&mut self, from: CellId, at: CellId) -> bool {
        let dir = DirMask::between(self.field.pos(from), self.field.pos(at));
        self.interact(from, dir, Interaction::Step { keys: DirMask::NONE })
            == InteractionResult::Cell
    }

    pub(super) fn interact(
        &mut self,
        from: CellId,
        dir: DirMask,
        interaction: Interaction,
    ) -> InteractionResult {
        let at = self.step(from, dir);
        let snaps = interaction == Interaction::Snap;
        let (element, in_person) = (self.resident(at), snaps || self.has_player(from));
        let attempt = Attempt { from, at, dir, element, interaction, in_person };
        let traits = self.traits(element);
        let was_pushing = self.player.pushing;
        if in_person && self.player.remaining == 0 {
            (self.player.digging, self.player.collecting, self.player.pushing) =
                (false, false, false);
        }
        let (steps, handles) = (!snaps && !self.player.frozen, snaps || !self.player.frozen);

        if !self.lets_out(from, dir) {
            return InteractionResult::Nothing;
        }
        if steps && traits.is(Property::DontRunInto) {
            match (element, dir) {
                (E::ACID, DirMask::DOWN) => self.dissolve_player(from),
                _ => self.check_deadly_neighbours(from, self.player.facing),
            }
            return InteractionResult::Danger;
        }
        if self.is_moving(at) || self.has_player(at) {
            return InteractionResult::Nothing;
        }
        if snaps && !traits.is(Property::Snappable) {
            return self.snap_without_effect(attempt);
        }
        let hangs =
            self.player.gravity && in_person && !self.player.was_forced && dir != DirMask::DOWN;
        if hangs && self.player_is_unsupported() && !self.can_hold_on(from, dir) {
            return InteractionResult::Nothing;
        }

        let open = if steps && self.is_walkable_through(at, dir.opposite()) {
            self.unlock(element)
        } else if steps && self.can_cross(at, dir) {
            self.cross(element, dir)
        } else if handles && (traits.is(Property::Diggable) || traits.is(Property::Collectible)) {
            self.take(attempt);
            true
        } else if handles && traits.is(Property::Pushable) {
            self.push(attempt, was_pushing)
        } else {
            return self.press(attempt);
        };
        if !open {
            return InteractionResult::Nothing;
        }
        self.player.pushed_for = None;
        if in_person && self.tile(at) != element {
            let player = &mut *self.player;
            (player.collecting, player.engaged, player.last_taken) =
                (!player.digging, true, Some(element));
        }
        InteractionResult::Cell
    }

    /// Whether the tube, port or CE around the player is open towards `dir`.
    fn lets_out(&self, at: CellId, dir: DirMask) -> bool {
        let floor = self.cell(at).floor;
        let traits = self.traits(if floor == EMPTY { self.tile(at) } else { floor });
        (!traits.is(Property::Walkable) || traits.access.intersects(dir))
            && (!traits.is(Property::Passable) || traits.access.intersects(dir.opposite()))
    }

    fn snap_without_effect(
        &mut self,
        Attempt { at, dir, element, .. }: Attempt,
    ) -> InteractionResult {
        self.player_did(at, element, [Event::SnappedByPlayer, Event::PlayerSnaps], dir.opposite());
        if element == E::DC_LANDMINE {
            self.detonate(at);
        }
        if self.tile(at) == element {
            InteractionResult::Nothing
        } else {
            InteractionResult::Effect
        }
    }

    /// False for a gate whose key the player lacks. A white key is used up.
    fn unlock(&mut self, element: E) -> bool {
        let lock = if element == EMPTY { None } else { element.lock() };
        let opens = lock.is_none_or(|key| self.player.has_key(key));
        self.player.white_keys -= u32::from(opens && lock == Some(Key::White));
        opens
    }

    /// Starts the two quick steps through a gate or port.
    fn cross(&mut self, element: E, dir: DirMask) -> bool {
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
        player.forced = dir;
        if player.hurried_steps == 0 {
            player.hurried_steps = 2;
            player.pace = (player.pace / 2).max(1);
        }
        true
    }

    /// Digs or collects.
    fn take(&mut self, Attempt { from, at, dir, element, interaction, in_person }: Attempt) {
        let (snaps, digs) =
            (interaction == Interaction::Snap, self.is(element, Property::Diggable));
        self.clear(at);
        if digs {
            self.player.digging |= !snaps;
        } else {
            self.player.collecting |= in_person && !snaps;
            self.apply_collected(element);
        }
        let at_once = !self.rules.settings.finish_dig_collect;
        if at_once && in_person {
            self.broadcast_taking(at, element, dir);
            // The event has moved the player away, so the cell is left as if it were snapped.
            if !snaps && self.player.at != from {
                self.hold_snapped_cell(at, element, dir);
            }
        }
        if snaps {
            if self.rules.settings.block_snap_field {
                self.hold_snapped_cell(at, element, dir);
            } else {
                self.after_snap(at, element, dir);
            }
            if at_once {
                self.broadcast(
                    at,
                    element,
                    RaisedEvent::by_player(Event::PlayerSnaps, dir.opposite()),
                );
            }
        }
    }

    fn broadcast_taking(&mut self, at: CellId, element: E, dir: DirMask) {
        let event = if self.is(element, Property::Diggable) {
            Event::PlayerDigs
        } else {
            Event::PlayerCollects
        };
        self.broadcast(at, element, RaisedEvent::by_player(event, dir.opposite()));
    }

    fn hold_snapped_cell(&mut self, at: CellId, element: E, dir: DirMask) {
        self.put(at, E::ELEMENT_SNAPPING);
        let cell = self.cell_mut(at);
        (cell.wait, cell.heading, cell.stored, cell.victim) = (8, dir, element, EMPTY);
    }

    pub(in crate::sim::play) fn finish_snap(&mut self, at: CellId) {
        let cell = self.cell_mut(at);
        let (element, dir) = (std::mem::take(&mut cell.stored), cell.heading);
        cell.victim = EMPTY;
        self.clear(at);
        self.after_snap(at, element, dir);
    }

    fn after_snap(&mut self, at: CellId, element: E, dir: DirMask) {
        self.touch_elements(at);
        if self.rules.settings.finish_dig_collect {
            self.broadcast_taking(at, element, dir);
            self.broadcast(at, element, RaisedEvent::by_player(Event::PlayerSnaps, dir.opposite()));
        }
    }

    /// Presses against an element that does not move. The first frame of pressing also switches it.
    fn press(&mut self, Attempt { at, dir, element, .. }: Attempt) -> InteractionResult {
        let is_switch = self.is(element, Property::Switchable);
        let pos = self.field.pos(at);
        if self.player.pressing.replace(pos) != Some(pos) {
            if is_switch {
                self.press_switch(at, element, dir);
            }
            self.player_did(at, element, [Event::Switched, Event::SwitchOf], dir.opposite());
            self.player_did(
                at,
                element,
                [Event::SwitchedByPlayer, Event::PlayerSwitches],
                dir.opposite(),
            );
        }
        self.player_did(
            at,
            element,
            [Event::PressedByPlayer, Event::PlayerPresses],
            dir.opposite(),
        );
        if is_switch { InteractionResult::Effect } else { InteractionResult::Nothing }
    }
}
