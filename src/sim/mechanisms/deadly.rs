//! Deadly elements, and what shields the player and penguins from them.

use super::Game;
use crate::model::element::{Element, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::Footprint;
use crate::sim::state::{CellId, PlayerId};

impl Game<'_> {
    /// Whether a player with a shield is in the cell.
    #[inline]
    pub(super) fn is_shielded(&self, at: CellId) -> bool {
        self.player_in(at).is_some_and(|who| self.team[who].shield > 0)
    }

    pub(super) fn safe_from_enemies(&self, at: CellId) -> bool {
        self.is_shielded(at)
            || self.holds(at, Property::Protected)
            || self.is(self.site(at).floor, Property::Protected)
    }

    /// The player in the cell, if an explosion there would be fatal.
    pub(super) fn exposed_player(&self, at: CellId) -> Option<PlayerId> {
        self.player_in(at).filter(|_| self.is_exposed(at))
    }

    pub(super) fn is_exposed(&self, at: CellId) -> bool {
        !self.is_shielded(at) && !self.holds(at, Property::ExplosionProof)
    }

    fn is_leaving(&self, at: CellId, dir: DirMask) -> bool {
        self.is_moving(at) && self.actor(at).heading == dir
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
    /// into. True if it has attacked one.
    #[inline]
    pub(super) fn check_deadly_contact(&mut self, at: CellId, heading: DirMask) -> bool {
        let traits = self.traits(self.tile(at));
        (traits.is(Property::DontTouch)
            || (heading != DirMask::NONE && traits.is(Property::DontRunInto)))
            && (self.has_seen(Footprint::Penguin) || self.is_beside_player(at))
            && self.find_victim(at, heading)
    }

    #[inline]
    fn is_beside_player(&self, at: CellId) -> bool {
        DirMask::AROUND.into_iter().any(|dir| self.has_player(self.step(at, dir)))
    }

    fn find_victim(&mut self, at: CellId, heading: DirMask) -> bool {
        let element = self.tile(at);
        let traits = self.traits(element);
        let victim = DirMask::AROUND.into_iter().find_map(|dir| {
            let neighbour = self.step(at, dir);
            let vulnerable = match self.player_in(neighbour) {
                Some(who) => {
                    self.player_is_alongside(who, dir)
                        && !(element == Element::ROBOT && self.team[who].moving)
                }
                None => self.tile(neighbour) == Element::PENGUIN,
            };
            let reached = || {
                (dir == heading && traits.is(Property::DontRunInto))
                    || (traits.is(Property::DontTouch) && !self.is_leaving(neighbour, dir))
            };
            (vulnerable && reached()).then_some(neighbour)
        });
        victim.inspect(|&victim| self.resolve_attack(victim, at, element)).is_some()
    }

    /// The element at `at` has moved `dir` and hits whoever is ahead and not running away.
    pub(super) fn run_over(&mut self, at: CellId, dir: DirMask) {
        let ahead = self.step(at, dir);
        let vulnerable = match self.player_in(ahead) {
            Some(who) => !self.team[who].stride.is_under_way() || self.team[who].facing != dir,
            None => self.tile(ahead) == Element::PENGUIN,
        };
        let its_dir = if self.is_moving(ahead) { self.actor(ahead).heading } else { DirMask::NONE };
        if vulnerable && its_dir != dir {
            self.resolve_attack(ahead, at, self.tile(at));
        }
    }

    fn resolve_attack(&mut self, victim: CellId, source: CellId, attacker: Element) {
        match self.player_in(victim).map(|who| self.team[who].deadly_shield > 0) {
            None => self.detonate(victim),
            Some(true) if !self.is(attacker, Property::Indestructible) => self.detonate(source),
            Some(_) => self.strike_player(victim),
        }
    }

    pub(super) fn strike_player(&mut self, at: CellId) {
        if let Some(who) = self.player_in(at).filter(|_| !self.safe_from_enemies(at)) {
            self.kill_player(who);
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
        let is_possible = self.has_seen(Footprint::Growth) || self.has_seen(Footprint::Life);
        if is_possible
            && DirMask::AROUND.into_iter().any(|dir| grows(self.tile(self.step(at, dir))))
        {
            self.detonate(at);
        }
    }
}
