//! An element's passage from one cell to the next.

use super::events::RaisedEvent;
use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::{Event, MovePattern, RandomRange, StartDirection};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::Traits;
use crate::sim::state::{CELL, CellId, Mark};

impl Game<'_> {
    /// How far the element at `at` gets in a frame, with the sign of `dir`.
    #[inline]
    pub(super) fn move_step(&self, at: CellId, dir: DirMask) -> i16 {
        let element = self.tile(at);
        let traits = self.traits(element);
        let mut speed = traits.speed;
        if traits.is(Property::CanFall) && dir.intersects(DirMask::HORIZONTAL) {
            if self.holds(self.step(at, DirMask::DOWN), Property::BeltActive) {
                speed = 2;
            } else if element == Element::SPRING {
                speed = 8;
            }
        }
        dir.sign() * i16::from(speed)
    }

    /// Turns the element at `at` to `dir`, and reserves the cell ahead if that is empty.
    pub(super) fn start_move(&mut self, at: CellId, dir: DirMask) {
        let cell = self.cell_mut(at);
        cell.heading = dir;
        let value = cell.value;
        self.field.awake.insert(at);
        if self.move_step(at, dir) != 0 {
            let ahead = self.step(at, dir);
            if self.tile(ahead) == EMPTY {
                self.put(ahead, Element::BLOCKED);
            } else {
                self.field.awake.insert(ahead);
            }
            let cell = self.cell_mut(ahead);
            (cell.heading, cell.value) = (dir, value);
        }
    }

    /// Takes an element that is between two cells off the field. Either cell may be named.
    #[inline]
    pub(super) fn abort_move(&mut self, at: CellId) {
        if self.in_transit(at) {
            self.remove_mover(at);
        }
    }

    fn remove_mover(&mut self, at: CellId) {
        let (from, to) = match self.is_moving(at) {
            true => (at, self.field.neighbour(at, self.cell(at).heading)),
            false => (self.origin(at), at),
        };
        if !self.is_moving(from) {
            return;
        }
        let container =
            super::sinking::emptied(self.tile(from)).filter(|_| self.tile(at) == Element::BLOCKED);
        let reserved = self.tile(to) == Element::BLOCKED;
        self.clear(from);
        let cell = self.cell_mut(from);
        (cell.stored, cell.victim) = (EMPTY, EMPTY);
        if reserved {
            self.clear(to);
            if let Some(container) = container {
                self.put(from, container);
            }
        }
    }

    /// Removes whatever an element eats or digs.
    pub(super) fn remove_eaten(&mut self, at: CellId) {
        if self.is_moving(at) {
            self.abort_move(at);
        } else {
            self.put(at, EMPTY);
        }
    }

    /// Moves the element at `at` on by a frame's worth.
    pub(super) fn advance(&mut self, at: CellId) {
        let cell = self.cell(at);
        let step_delay = self.traits(self.tile(at)).step_delay;
        let mut progress = cell.progress;
        if cell.pushed && self.has_player(at) {
            progress = progress.signum() * (CELL - self.player.remaining.abs());
        } else if step_delay == RandomRange::default() {
            progress += self.move_step(at, cell.heading);
        } else {
            let wait = if cell.wait == 0 {
                progress += self.move_step(at, cell.heading);
                self.random.within(step_delay) as i16
            } else {
                cell.wait.wrapping_sub(1)
            };
            let cell = self.cell_mut(at);
            (cell.wait, cell.progress) = (wait, progress);
            if wait != 0 {
                return;
            }
        }
        if progress.abs() >= CELL {
            self.arrive(at);
        } else if progress != 0 && self.is_moving(at) {
            self.field.existing_cell_mut(at).progress = progress;
        } else {
            self.cell_mut(at).progress = progress;
        }
    }

    #[inline(never)]
    fn arrive(&mut self, from: CellId) {
        let mover = self.tile(from);
        let before = *self.cell(from);
        let dir = before.heading;
        let to = self.step(from, dir);
        if !self.inside(to) {
            self.clear(from);
            return self.refuse(from, Unsupported::Undefined(mover, "leaving the playfield"));
        }
        let dug = self.cell(to).stored;
        let by_player = before.pushed && self.has_player(from);

        self.cell_mut(from).progress = 0;
        let element = self.place_mover(from, to, mover);
        self.transfer_state(from, to, element);
        self.leave_behind(from, mover, before.stored, dir);

        let traits = self.traits(element);
        let falling = traits.is(Property::CanFall) && dir == DirMask::DOWN;
        let thrown =
            matches!(traits.pattern, Some(MovePattern::WhenPushed | MovePattern::WhenDropped));
        self.mark(to, Mark::HALTED);
        let cell = self.cell_mut(to);
        if !traits.is(Property::CanMove) || (falling && (thrown || element == Element::SPRING)) {
            cell.heading = DirMask::NONE;
        }
        if by_player {
            let dirs = traits.pattern_dirs;
            if traits.is(Property::CanMove) && dirs != DirMask::NONE && !dirs.intersects(dir) {
                self.steer(to);
            }
        } else {
            self.keep_momentum(to, traits, dir, before.pushed);
        }

        self.check_arrival_contacts(to, element, dir);
        if by_player {
            self.player_did(
                to,
                element,
                [Event::PushedByPlayer, Event::PlayerPushes],
                dir.opposite(),
            );
            if element == Element::EMC_ANDROID {
                self.cell_mut(to).wait = 1;
            }
        }
        self.broadcast(from, element, RaisedEvent::on(Event::MoveOf, dir));
        self.touch_elements(from);
        self.hit_ahead(to, dir);
        self.touch_player(to);
        self.touch_elements(to);
        let digs = self.traits(mover).digs;
        if digs != EMPTY && self.rules.matches(dug, digs) {
            self.notify(to, element, RaisedEvent::on(Event::Digging, dir.opposite()), Some(dug));
        }
    }

    /// Sets the elements of both cells, and returns the one that counts as having moved.
    fn place_mover(&mut self, from: CellId, to: CellId, mover: Element) -> Element {
        let (mut behind, mut ahead) = (EMPTY, mover);
        match mover {
            _ if self.cell(from).stored == Element::ACID => ahead = Element::ACID,
            Element::MOLE => behind = Element::SAND,
            Element::SOKOBAN_OBJECT => {
                let behind = std::mem::take(&mut self.cell_mut(from).floor);
                let on_field = std::mem::take(&mut self.cell_mut(to).floor) != EMPTY;
                self.put(from, behind);
                self.put(to, if on_field { Element::SOKOBAN_FIELD_FULL } else { mover });
                return mover;
            }
            _ if mover.is_runtime() => return self.finish_sinking(from, to, mover),
            _ => {}
        }
        self.put(from, behind);
        self.put(to, ahead);
        ahead
    }

    fn transfer_state(&mut self, from: CellId, to: CellId, element: Element) {
        let has_pages = self.traits(element).has_pages();
        let old = self.cell_mut(from);
        let kept = *old;
        (old.stored, old.heading, old.wait, old.progress) = (EMPTY, DirMask::NONE, 0, 0);
        let new = self.cell_mut(to);
        (new.wait, new.value, new.pushed) = (0, kept.value, false);
        if has_pages {
            (new.countdown, new.postponed) = (kept.countdown, kept.postponed);
            self.field.marks.copy(from, to, Mark::OF_CHANGE);
        }
        let old = self.field.existing_cell_mut(from);
        (old.countdown, old.postponed, old.value, old.pushed) = (0, None, 0, false);
        self.field.marks.unset(from, Mark::OF_CHANGE);
    }

    /// `dug` is what the mover dug out of the cell that it now leaves.
    fn leave_behind(&mut self, at: CellId, mover: Element, dug: Element, dir: DirMask) {
        let (trail, always) = match mover {
            Element::EMC_ANDROID if self.world.shared.androids_clone => {
                (Element::TRIGGER_ELEMENT, false)
            }
            _ => (self.traits(mover).leaves, self.traits(mover).leaves_always),
        };
        if trail == EMPTY
            || !(always || dug != EMPTY)
            || (self.has_player(at) && !self.is(trail, Property::Walkable))
        {
            return;
        }
        let trail = match trail {
            Element::TRIGGER_ELEMENT if dug == Element::ACID => EMPTY,
            Element::TRIGGER_ELEMENT => dug,
            _ => trail,
        };
        self.put(at, trail);
        if self.traits(trail).start_direction == StartDirection::Previous {
            self.cell_mut(at).heading = dir;
        }
        self.init_cell(at);
        if self.is(trail, Property::Player) {
            self.relocate_player(at, trail);
        }
    }

    fn keep_momentum(&mut self, at: CellId, traits: &Traits, dir: DirMask, on_belt: bool) {
        let (loose, down) = (traits.is(Property::CanFall), dir == DirMask::DOWN);
        let room_ahead = self.is_free(self.step(at, dir));
        let cell = self.cell_mut(at);
        if on_belt && loose && dir.intersects(DirMask::HORIZONTAL) {
            cell.heading = DirMask::NONE;
        }
        cell.recent.arrived = 3;
        if loose && down {
            cell.recent.fell = 3;
        }
        if room_ahead && (down || !loose) {
            cell.recent.may_hit = 2;
        }
        if room_ahead && down && loose {
            cell.recent.may_land = 2;
        }
    }

    /// The harm that an arrival does or comes to.
    fn check_arrival_contacts(&mut self, at: CellId, element: Element, dir: DirMask) {
        let traits = self.traits(element);
        if traits.is(Property::DontTouch) {
            // Once for the player and once for a penguin, though either time finds either.
            self.check_deadly_contact(at, DirMask::NONE);
            self.check_deadly_contact(at, DirMask::NONE);
            if !element.is_custom() {
                self.explode_if_touching_growth(at);
            }
        } else if element == Element::PENGUIN {
            self.check_deadly_neighbours(at, DirMask::NONE);
        }
        if traits.is(Property::DontGetHitBy) {
            self.run_over(at, dir);
        }
        // A player below has one more frame in which to step aside.
        let below = self.step(at, DirMask::DOWN);
        if traits.is(Property::CanFall)
            && dir == DirMask::DOWN
            && !self.is_free(below)
            && !self.has_player(below)
        {
            self.land(at);
        }
    }
}
