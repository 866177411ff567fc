//! Deadly elements, and what shields the player and penguins from them.

use super::Game;
use crate::model::element::{Element, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

impl Game<'_> {
    pub(super) fn safe_from_enemies(&self, at: CellId) -> bool {
        self.player.shield > 0
            || self.holds(at, Property::Protected)
            || self.is(self.cell(at).floor, Property::Protected)
    }

    /// Whether the player is in the cell, and an explosion there would be fatal.
    pub(super) fn player_is_exposed(&self, at: CellId) -> bool {
        self.has_player(at) && self.player.shield <= 0 && !self.holds(at, Property::ExplosionProof)
    }

    fn is_leaving(&self, at: CellId, dir: DirMask) -> bool {
        self.is_moving(at) && self.cell(at).heading == dir
    }

    /// Kills the player or penguin at `at`, which is moving towards `heading`, if a neighbour is
    /// deadly.
    pub(super) fn check_deadly_neighbours(&mut self, at: CellId, heading: DirMask) {
        let threat = DirMask::AROUND.into_iter().find_map(|dir| {
            let neighbour = self.step(at, dir);
            let element = self.resident(neighbour);
            let deadly = (dir == heading && self.is(element, Property::DontRunInto))
                || (self.is(element, Property::DontTouch) && !self.is_leaving(neighbour, dir));
            deadly.then_some((neighbour, element))
        });
        if let Some((source, element)) = threat {
            self.resolve_attack(at, source, element);
        }
    }

    /// If the element at `at` is deadly, kills the player or a penguin that it touches or runs
    /// into.
    #[inline]
    pub(super) fn check_deadly_contact(&mut self, at: CellId, heading: DirMask) {
        let traits = self.traits(self.tile(at));
        if traits.is(Property::DontTouch)
            || (heading != DirMask::NONE && traits.is(Property::DontRunInto))
        {
            self.find_victim(at, heading);
        }
    }

    fn find_victim(&mut self, at: CellId, heading: DirMask) {
        let element = self.tile(at);
        let traits = self.traits(element);
        let victim = DirMask::AROUND.into_iter().find_map(|dir| {
            let neighbour = self.step(at, dir);
            let vulnerable = match self.has_player(neighbour) {
                true => {
                    self.player_is_alongside(dir)
                        && !(element == Element::ROBOT && self.player.moving)
                }
                false => self.tile(neighbour) == Element::PENGUIN,
            };
            let reached = || {
                (dir == heading && traits.is(Property::DontRunInto))
                    || (traits.is(Property::DontTouch) && !self.is_leaving(neighbour, dir))
            };
            (vulnerable && reached()).then_some(neighbour)
        });
        if let Some(victim) = victim {
            self.resolve_attack(victim, at, element);
        }
    }

    /// The element at `at` has moved `dir` and hits whoever is ahead and not running away.
    pub(super) fn run_over(&mut self, at: CellId, dir: DirMask) {
        let ahead = self.step(at, dir);
        let vulnerable = match self.has_player(ahead) {
            true => self.player.remaining == 0 || self.player.facing != dir,
            false => self.tile(ahead) == Element::PENGUIN,
        };
        let its_dir = if self.is_moving(ahead) { self.cell(ahead).heading } else { DirMask::NONE };
        if vulnerable && its_dir != dir {
            self.resolve_attack(ahead, at, self.tile(at));
        }
    }

    fn resolve_attack(&mut self, victim: CellId, source: CellId, attacker: Element) {
        if !self.has_player(victim) {
            self.detonate(victim);
        } else if self.player.deadly_shield > 0 && !self.is(attacker, Property::Indestructible) {
            self.detonate(source);
        } else {
            self.strike_player(victim);
        }
    }

    pub(super) fn strike_player(&mut self, at: CellId) {
        if !self.safe_from_enemies(at) {
            self.kill_player();
        }
    }

    /// Makes the bug, spaceship or similar creature at `at` explode if it is next to anything that
    /// grows.
    #[inline]
    pub(super) fn explode_if_touching_growth(&mut self, at: CellId) {
        let grows = |element: Element| {
            self.is(element, Property::Amoeboid)
                || matches!(
                    element,
                    Element::GAME_OF_LIFE | Element::AMOEBA_GROWING | Element::AMOEBA_DROP
                )
        };
        if DirMask::AROUND.into_iter().any(|dir| grows(self.tile(self.step(at, dir)))) {
            self.detonate(at);
        }
    }
}
