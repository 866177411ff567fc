//! The events of CEs that touch, hit or stand next to something.

use super::Game;
use super::events::{Deed, RaisedEvent};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, PlayerId};

impl Game<'_> {
    /// The element at `neighbour`, on the side `dir` of a cell, if it touches that cell. A moving
    /// element touches only the cells that it passes alongside.
    fn touching(&self, neighbour: CellId, dir: DirMask) -> Option<Element> {
        if self.rules.switches.touches_ignore_motion {
            return self.inside(neighbour).then(|| self.tile(neighbour));
        }
        let passes = || self.actor(neighbour).heading.intersects(dir.perpendicular());
        (self.inside(neighbour) && (!self.in_transit(neighbour) || passes()))
            .then(|| self.occupant(neighbour))
    }

    /// Whether the player, in the cell on the side `dir`, stands still or walks past.
    pub(super) fn player_is_alongside(&self, who: PlayerId, dir: DirMask) -> bool {
        let player = &self.team[who];
        !player.stride.is_under_way()
            || player.facing.intersects(dir.perpendicular())
            || self.rules.switches.touches_ignore_motion
    }

    /// Raises the touch events between the player and a cell's element or, if the player is in
    /// that cell, its neighbours.
    #[inline]
    pub(super) fn touch_player(&mut self, at: CellId) {
        if self.rules.watches_touches {
            self.raise_player_touches(at);
        }
    }

    fn raise_player_touches(&mut self, at: CellId) {
        let element = self.tile(at);
        for dir in DirMask::AROUND {
            let neighbour = self.step(at, dir);
            if let Some(who) = self.player_in(at) {
                if let Some(other) = self.touching(neighbour, dir) {
                    self.raise_player_touch(who, neighbour, other, dir.opposite());
                }
            } else if let Some(who) = self.player_in(neighbour)
                && self.player_is_alongside(who, dir)
            {
                return self.raise_player_touch(who, at, element, dir);
            }
        }
    }

    /// The player is on the side `side` of `element`.
    fn raise_player_touch(&mut self, who: PlayerId, at: CellId, element: Element, side: DirMask) {
        self.player_did(who, at, element, Deed::TOUCH, side);
        let touching = RaisedEvent::on(Event::Touching, side.opposite());
        self.notify(at, element, touching, Some(self.team[who].body));
    }

    /// Raises the touch events between a cell's element and its neighbours, the neighbours' first.
    #[inline]
    pub(super) fn touch_elements(&mut self, at: CellId) {
        if self.rules.watches_touches {
            self.raise_element_touches(at);
        }
    }

    fn raise_element_touches(&mut self, at: CellId) {
        let element = self.tile(at);
        let others =
            DirMask::AROUND.map(|dir| Some((dir, self.touching(self.step(at, dir), dir)?)));
        for (dir, other) in others.into_iter().flatten() {
            let raised = RaisedEvent::on(Event::Touching, dir);
            self.notify(self.step(at, dir), other, raised, Some(element));
        }
        let mut changed = false;
        for (dir, other) in others.into_iter().flatten() {
            let raised = RaisedEvent::on(Event::Touching, dir.opposite());
            changed = changed || self.notify(at, element, raised, Some(other));
            if let Some(who) = self.player_in(self.step(at, dir)) {
                self.notify(at, element, raised, Some(self.team[who].body));
            }
        }
    }

    /// Raises the "next to" events, which unlike touches repeat in every frame.
    #[inline(never)]
    pub(super) fn raise_next_to_events(&mut self, at: CellId) {
        let watches = self.traits(self.tile(at)).watched_sides != DirMask::NONE;
        if let Some(who) = self.player_in(at).filter(|&who| !self.team[who].moving) {
            self.stand_next_to_player(who, at);
        }
        if !watches || !self.is_at_rest(at) {
            return;
        }
        let element = self.tile(at);
        let watched = self.traits(element).watched_sides;
        for dir in DirMask::AROUND {
            // The game takes the side from the neighbour's point of view.
            let side = dir.opposite();
            if watched.intersects(side) {
                let neighbour = self.step(at, dir);
                let raised = RaisedEvent::on(Event::NextTo, side);
                if self.is_at_rest(neighbour)
                    && self.react(at, element, raised, Some(self.tile(neighbour)))
                {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_at_rest(&self, at: CellId) -> bool {
        self.inside(at) && !self.in_transit(at)
    }

    fn stand_next_to_player(&mut self, who: PlayerId, at: CellId) {
        for dir in DirMask::AROUND {
            let neighbour = self.step(at, dir);
            if self.is_at_rest(neighbour) {
                let (other, side) = (self.tile(neighbour), dir.opposite());
                self.player_did(who, neighbour, other, Deed::STAND_BY, side);
                let raised = RaisedEvent::on(Event::NextTo, side);
                self.notify(neighbour, other, raised, Some(self.team[who].body));
            }
        }
    }

    /// Raises the events of an element that has moved `dir` and finds the next cell taken.
    #[inline]
    pub(super) fn hit_ahead(&mut self, at: CellId, dir: DirMask) {
        let ahead = self.step(at, dir);
        if self.is_free(ahead) {
            return;
        }
        let element = self.tile(at);
        let mut obstacle = Element::STEELWALL;
        if self.inside(ahead) {
            obstacle = self.occupant(ahead);
            let hitting = RaisedEvent::on(Event::Hitting, dir.opposite());
            self.notify(at, element, hitting, Some(obstacle));
            for (event, side) in [(Event::HitBy, dir), (Event::HitBySomething, dir.opposite())] {
                self.notify(ahead, obstacle, RaisedEvent::on(event, side), Some(element));
            }
            if let Some(who) = self.player_in(ahead) {
                self.notify(at, element, hitting, Some(self.team[who].body));
            }
        }
        self.notify(at, element, RaisedEvent::on(Event::HittingSomething, dir), Some(obstacle));
    }
}
