//! An element's passage from one cell to the next.

use super::events::Signal;
use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::{Event, MovePattern, RandomRange, StartDirection};
use crate::sim::Unsupported;
use crate::sim::rules::Traits;
use crate::sim::state::{At, CELL, Mark};
use crate::sim::way::Way;

impl Game<'_> {
    /// How far the element at `at` gets in a frame, with the sign of `way`.
    #[inline]
    pub(super) fn stride(&self, at: At, way: Way) -> i16 {
        let element = self.tile(at);
        let traits = self.traits(element);
        let mut speed = traits.speed;
        if traits.is(Property::CanFall) && way.meets(Way::HORIZONTAL) {
            if self.holds(self.step(at, Way::DOWN), Property::BeltActive) {
                speed = 2;
            } else if element == Element::SPRING {
                speed = 8;
            }
        }
        way.sign() * i16::from(speed)
    }

    /// Turns the element at `at` to `way`, and reserves the cell ahead if that is empty.
    pub(super) fn depart(&mut self, at: At, way: Way) {
        let cell = self.cell_mut(at);
        cell.heading = way;
        let value = cell.value;
        self.field.awake.insert(at);
        if self.stride(at, way) != 0 {
            let ahead = self.step(at, way);
            if self.tile(ahead) == EMPTY {
                self.put(ahead, Element::BLOCKED);
            } else {
                self.field.awake.insert(ahead);
            }
            let cell = self.cell_mut(ahead);
            (cell.heading, cell.value) = (way, value);
        }
    }

    /// Takes an element that is between two cells off the field. Either cell may be named.
    #[inline]
    pub(super) fn abort_move(&mut self, at: At) {
        if self.in_transit(at) {
            self.remove_mover(at);
        }
    }

    fn remove_mover(&mut self, at: At) {
        let (from, to) = match self.is_moving(at) {
            true => (at, self.field.leap(at, self.cell(at).heading)),
            false => (self.origin(at), at),
        };
        if !self.is_moving(from) {
            return;
        }
        let vessel =
            super::sinking::emptied(self.tile(from)).filter(|_| self.tile(at) == Element::BLOCKED);
        let reserved = self.tile(to) == Element::BLOCKED;
        self.clear(from);
        let cell = self.cell_mut(from);
        (cell.cargo, cell.victim) = (EMPTY, EMPTY);
        if reserved {
            self.clear(to);
            if let Some(vessel) = vessel {
                self.put(from, vessel);
            }
        }
    }

    /// Removes whatever an element eats or digs.
    pub(super) fn devour(&mut self, at: At) {
        if self.is_moving(at) {
            self.abort_move(at);
        } else {
            self.put(at, EMPTY);
        }
    }

    /// Moves the element at `at` on by a frame's worth.
    pub(super) fn advance(&mut self, at: At) {
        let cell = self.cell(at);
        let step_delay = self.traits(self.tile(at)).step_delay;
        let mut progress = cell.progress;
        if cell.pushed && self.has_player(at) {
            progress = progress.signum() * (CELL - self.player.remaining.abs());
        } else if step_delay == RandomRange::default() {
            progress += self.stride(at, cell.heading);
        } else {
            let wait = if cell.wait == 0 {
                progress += self.stride(at, cell.heading);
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
            self.field.busy_cell_mut(at).progress = progress;
        } else {
            self.cell_mut(at).progress = progress;
        }
    }

    #[inline(never)]
    fn arrive(&mut self, from: At) {
        let mover = self.tile(from);
        let before = *self.cell(from);
        let way = before.heading;
        let to = self.step(from, way);
        if !self.inside(to) {
            self.clear(from);
            return self.refuse(from, Unsupported::Undefined(mover, "leaving the playfield"));
        }
        let dug = self.cell(to).cargo;
        let by_player = before.pushed && self.has_player(from);

        self.cell_mut(from).progress = 0;
        let element = self.deliver(from, to, mover);
        self.hand_over_memory(from, to, element);
        self.leave_behind(from, mover, before.cargo, way);

        let traits = self.traits(element);
        let falling = traits.is(Property::CanFall) && way == Way::DOWN;
        let thrown =
            matches!(traits.pattern, Some(MovePattern::WhenPushed | MovePattern::WhenDropped));
        self.mark(to, Mark::HALTED);
        let cell = self.cell_mut(to);
        if !traits.is(Property::CanMove) || (falling && (thrown || element == Element::SPRING)) {
            cell.heading = Way::NONE;
        }
        if by_player {
            let ways = traits.pattern_ways;
            if traits.is(Property::CanMove) && ways != Way::NONE && !ways.meets(way) {
                self.steer(to);
            }
        } else {
            self.keep_momentum(to, traits, way, before.pushed);
        }

        self.meet_neighbours(to, element, way);
        if by_player {
            self.player_did(to, element, [Event::PushedByPlayer, Event::PlayerPushes], way.back());
            if element == Element::EMC_ANDROID {
                self.cell_mut(to).wait = 1;
            }
        }
        self.announce(from, element, Signal::on(Event::MoveOf, way));
        self.touch_elements(from);
        self.hit_ahead(to, way);
        self.touch_player(to);
        self.touch_elements(to);
        let digs = self.traits(mover).digs;
        if digs != EMPTY && self.rules.matches(dug, digs) {
            self.notify(to, element, Signal::on(Event::Digging, way.back()), Some(dug));
        }
    }

    /// Sets the elements of both cells, and returns the one that counts as having moved.
    fn deliver(&mut self, from: At, to: At, mover: Element) -> Element {
        let (mut behind, mut ahead) = (EMPTY, mover);
        match mover {
            _ if self.cell(from).cargo == Element::ACID => ahead = Element::ACID,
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

    fn hand_over_memory(&mut self, from: At, to: At, element: Element) {
        let has_pages = self.traits(element).has_pages();
        let old = self.cell_mut(from);
        let kept = *old;
        (old.cargo, old.heading, old.wait, old.progress) = (EMPTY, Way::NONE, 0, 0);
        let new = self.cell_mut(to);
        (new.wait, new.value, new.pushed) = (0, kept.value, false);
        if has_pages {
            (new.countdown, new.postponed) = (kept.countdown, kept.postponed);
            self.field.marks.copy(from, to, Mark::OF_CHANGE);
        }
        let old = self.field.busy_cell_mut(from);
        (old.countdown, old.postponed, old.value, old.pushed) = (0, None, 0, false);
        self.field.marks.unset(from, Mark::OF_CHANGE);
    }

    /// `dug` is what the mover dug out of the cell that it now leaves.
    fn leave_behind(&mut self, at: At, mover: Element, dug: Element, way: Way) {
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
            self.cell_mut(at).heading = way;
        }
        self.be_born(at);
        if self.is(trail, Property::Player) {
            self.relocate_player(at, trail);
        }
    }

    fn keep_momentum(&mut self, at: At, traits: &Traits, way: Way, on_belt: bool) {
        let (loose, down) = (traits.is(Property::CanFall), way == Way::DOWN);
        let room_ahead = self.is_free(self.step(at, way));
        let cell = self.cell_mut(at);
        if on_belt && loose && way.meets(Way::HORIZONTAL) {
            cell.heading = Way::NONE;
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
    fn meet_neighbours(&mut self, at: At, element: Element, way: Way) {
        let traits = self.traits(element);
        if traits.is(Property::DontTouch) {
            // Once for the player and once for a penguin, though either time finds either.
            self.endanger(at, Way::NONE);
            self.endanger(at, Way::NONE);
            if !element.is_custom() {
                self.shun_growth(at);
            }
        } else if element == Element::PENGUIN {
            self.take_risks(at, Way::NONE);
        }
        if traits.is(Property::DontGetHitBy) {
            self.run_over(at, way);
        }
        // A player below has one more frame in which to step aside.
        let below = self.step(at, Way::DOWN);
        if traits.is(Property::CanFall)
            && way == Way::DOWN
            && !self.is_free(below)
            && !self.has_player(below)
        {
            self.land(at);
        }
    }
}
