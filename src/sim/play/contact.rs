//! The events of CEs that touch, hit or stand next to something.

use super::Game;
use super::events::Signal;
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::state::At;
use crate::sim::way::Way;

const TOUCHED: [Event; 2] = [Event::TouchedByPlayer, Event::PlayerTouches];

impl Game<'_> {
    /// What touches a cell from the side `way`. Something that moves touches only what it passes.
    fn touching(&self, neighbour: At, way: Way) -> Option<Element> {
        let passes = || self.cell(neighbour).heading.meets(way.across());
        (self.inside(neighbour) && (!self.in_transit(neighbour) || passes()))
            .then(|| self.occupant(neighbour))
    }

    /// Whether the player, in the cell on the side `way`, stands still or walks past.
    pub(super) fn player_is_alongside(&self, way: Way) -> bool {
        self.player.remaining == 0 || self.player.facing.meets(way.across())
    }

    /// Raises the touch events between the player and a cell's element or, if the player is in
    /// that cell, its neighbours.
    #[inline]
    pub(super) fn touch_player(&mut self, at: At) {
        if self.rules.watches_touches {
            self.raise_player_touches(at);
        }
    }

    fn raise_player_touches(&mut self, at: At) {
        let element = self.tile(at);
        for way in Way::AROUND {
            let neighbour = self.step(at, way);
            if self.has_player(at) {
                if let Some(other) = self.touching(neighbour, way) {
                    self.player_did(neighbour, other, TOUCHED, way.back());
                    self.notify(
                        neighbour,
                        other,
                        Signal::on(Event::Touching, way),
                        Some(self.player.body),
                    );
                }
            } else if self.has_player(neighbour) && self.player_is_alongside(way) {
                self.player_did(at, element, TOUCHED, way);
                self.notify(
                    at,
                    element,
                    Signal::on(Event::Touching, way.back()),
                    Some(self.player.body),
                );
                return;
            }
        }
    }

    /// Raises the touch events between a cell's element and its neighbours, theirs first.
    #[inline]
    pub(super) fn touch_elements(&mut self, at: At) {
        if self.rules.watches_touches {
            self.raise_element_touches(at);
        }
    }

    fn raise_element_touches(&mut self, at: At) {
        let element = self.tile(at);
        let others = Way::AROUND.map(|way| Some((way, self.touching(self.step(at, way), way)?)));
        for (way, other) in others.into_iter().flatten() {
            self.notify(self.step(at, way), other, Signal::on(Event::Touching, way), Some(element));
        }
        let mut changed = false;
        for (way, other) in others.into_iter().flatten() {
            let signal = Signal::on(Event::Touching, way.back());
            changed = changed || self.notify(at, element, signal, Some(other));
            if self.has_player(self.step(at, way)) {
                self.notify(at, element, signal, Some(self.player.body));
            }
        }
    }

    /// Raises the "next to" events, which unlike touches repeat in every frame.
    #[inline(never)]
    pub(super) fn feel_neighbours(&mut self, at: At) {
        let watches = self.traits(self.tile(at)).watched_sides != Way::NONE;
        if self.has_player(at) && !self.player.moving {
            self.stand_next_to_player(at);
        }
        if !watches || !self.is_at_rest(at) {
            return;
        }
        let element = self.tile(at);
        let watched = self.traits(element).watched_sides;
        for way in Way::AROUND {
            // The game takes the side from the neighbour's point of view.
            let side = way.back();
            if watched.meets(side) {
                let neighbour = self.step(at, way);
                let signal = Signal::on(Event::NextTo, side);
                if self.is_at_rest(neighbour)
                    && self.react(at, element, signal, Some(self.tile(neighbour)))
                {
                    return;
                }
            }
        }
    }

    #[inline]
    pub(super) fn is_at_rest(&self, at: At) -> bool {
        self.inside(at) && !self.in_transit(at)
    }

    fn stand_next_to_player(&mut self, at: At) {
        for way in Way::AROUND {
            let neighbour = self.step(at, way);
            if self.is_at_rest(neighbour) {
                let (other, side) = (self.tile(neighbour), way.back());
                self.player_did(neighbour, other, [Event::NextToPlayer, Event::PlayerNextTo], side);
                self.notify(
                    neighbour,
                    other,
                    Signal::on(Event::NextTo, side),
                    Some(self.player.body),
                );
            }
        }
    }

    /// Raises the events of an element that has moved `way` and finds the next cell taken.
    #[inline]
    pub(super) fn hit_ahead(&mut self, at: At, way: Way) {
        let ahead = self.step(at, way);
        if self.is_free(ahead) {
            return;
        }
        let element = self.tile(at);
        let mut obstacle = Element::STEELWALL;
        if self.inside(ahead) {
            obstacle = self.occupant(ahead);
            let hitting = Signal::on(Event::Hitting, way.back());
            self.notify(at, element, hitting, Some(obstacle));
            self.notify(ahead, obstacle, Signal::on(Event::HitBy, way), Some(element));
            self.notify(
                ahead,
                obstacle,
                Signal::on(Event::HitBySomething, way.back()),
                Some(element),
            );
            if self.has_player(ahead) {
                self.notify(at, element, hitting, Some(self.player.body));
            }
        }
        self.notify(at, element, Signal::on(Event::HittingSomething, way), Some(obstacle));
    }
}
