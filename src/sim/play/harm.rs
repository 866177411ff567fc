//! Deadly elements, and what shields the player and penguins from them.

use super::Game;
use crate::model::element::{Element, Property};
use crate::sim::state::At;
use crate::sim::way::Way;

impl Game<'_> {
    pub(super) fn safe_from_enemies(&self, at: At) -> bool {
        self.player.shield > 0
            || self.holds(at, Property::Protected)
            || self.is(self.cell(at).floor, Property::Protected)
    }

    /// Whether the player is in the cell, and an explosion there would be fatal.
    pub(super) fn player_is_exposed(&self, at: At) -> bool {
        self.has_player(at) && self.player.shield <= 0 && !self.holds(at, Property::ExplosionProof)
    }

    fn is_leaving(&self, at: At, way: Way) -> bool {
        self.is_moving(at) && self.cell(at).heading == way
    }

    /// The player or a penguin at `at`, heading `way`, suffers from a deadly neighbour.
    pub(super) fn take_risks(&mut self, at: At, heading: Way) {
        let threat = Way::AROUND.into_iter().find_map(|way| {
            let neighbour = self.step(at, way);
            let element = self.resident(neighbour);
            let deadly = (way == heading && self.is(element, Property::DontRunInto))
                || (self.is(element, Property::DontTouch) && !self.is_leaving(neighbour, way));
            deadly.then_some((neighbour, element))
        });
        if let Some((source, element)) = threat {
            self.clash(at, source, element);
        }
    }

    /// The element at `at`, heading `way`, harms the player or a penguin next to it.
    #[inline]
    pub(super) fn endanger(&mut self, at: At, heading: Way) {
        let traits = self.traits(self.tile(at));
        if traits.is(Property::DontTouch)
            || (heading != Way::NONE && traits.is(Property::DontRunInto))
        {
            self.find_victim(at, heading);
        }
    }

    fn find_victim(&mut self, at: At, heading: Way) {
        let element = self.tile(at);
        let traits = self.traits(element);
        let victim = Way::AROUND.into_iter().find_map(|way| {
            let neighbour = self.step(at, way);
            let vulnerable = match self.has_player(neighbour) {
                true => {
                    self.player_is_alongside(way)
                        && !(element == Element::ROBOT && self.player.moving)
                }
                false => self.tile(neighbour) == Element::PENGUIN,
            };
            let reached = || {
                (way == heading && traits.is(Property::DontRunInto))
                    || (traits.is(Property::DontTouch) && !self.is_leaving(neighbour, way))
            };
            (vulnerable && reached()).then_some(neighbour)
        });
        if let Some(victim) = victim {
            self.clash(victim, at, element);
        }
    }

    /// The element at `at` has moved `way` and hits whoever is ahead and not running away.
    pub(super) fn run_over(&mut self, at: At, way: Way) {
        let ahead = self.step(at, way);
        let vulnerable = match self.has_player(ahead) {
            true => self.player.remaining == 0 || self.player.facing != way,
            false => self.tile(ahead) == Element::PENGUIN,
        };
        let its_way = if self.is_moving(ahead) { self.cell(ahead).heading } else { Way::NONE };
        if vulnerable && its_way != way {
            self.clash(ahead, at, self.tile(at));
        }
    }

    fn clash(&mut self, victim: At, source: At, attacker: Element) {
        if !self.has_player(victim) {
            self.detonate(victim);
        } else if self.player.deadly_shield > 0 && !self.is(attacker, Property::Indestructible) {
            self.detonate(source);
        } else {
            self.strike_player(victim);
        }
    }

    pub(super) fn strike_player(&mut self, at: At) {
        if !self.safe_from_enemies(at) {
            self.kill_player();
        }
    }

    /// Bugs, spaceships and their kin explode next to anything that grows.
    #[inline]
    pub(super) fn shun_growth(&mut self, at: At) {
        let grows = |element: Element| {
            self.is(element, Property::Amoeboid)
                || matches!(
                    element,
                    Element::GAME_OF_LIFE | Element::AMOEBA_GROWING | Element::AMOEBA_DROP
                )
        };
        if Way::AROUND.into_iter().any(|way| grows(self.tile(self.step(at, way)))) {
            self.detonate(at);
        }
    }
}
