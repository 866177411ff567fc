//! What a falling element does to itself and to the cell below when it lands.

use super::Game;
use super::events::RaisedEvent;
use crate::model::element::{Element as E, Property};
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CELL, CellId};

impl Game<'_> {
    pub(super) fn land(&mut self, at: CellId) {
        let element = self.tile(at);
        let below = self.step(at, DirMask::DOWN);
        let on_floor = !self.inside(below);
        if !on_floor && !self.stops_fall(below) {
            return;
        }
        let ground = if on_floor { E::STEELWALL } else { self.occupant(below) };
        if ground == E::ACID {
            self.splash(below);
        } else if self.is(element, Property::CanExplodeImpact) {
            self.detonate(at);
        } else if element == E::PEARL && !Self::is_dc_magic_wall(ground) {
            self.put(at, E::PEARL_BREAKING);
        } else if element == E::AMOEBA_DROP && !self.has_player(below) && ground != E::PENGUIN {
            self.land_amoeba_drop(at);
        } else if !self.notify(at, element, Event::Impact.into(), Some(ground)) && !on_floor {
            self.activate_magic_walls(element, ground);
            self.smash(below, element, ground);
        }
    }

    /// False for a cell that is free or as good as free.
    fn stops_fall(&self, at: CellId) -> bool {
        let actor = self.field.actor_now(at);
        let ahead_of_it = actor.heading == DirMask::DOWN && actor.progress > CELL / 2;
        let nearly_out = actor.progress != 0
            && !self.rules.switches.rocks_hit_leavers
            && (actor.progress + self.stride(at, actor.heading)).abs() >= CELL;
        !(self.is_free(at) || self.tile(at) == E::PLAYER_IS_LEAVING || ahead_of_it || nearly_out)
    }

    fn smash(&mut self, at: CellId, element: E, ground: E) {
        let (traits, under) = (self.traits(element), self.traits(ground));
        let enemy = under.is(Property::ClassicEnemy);
        if self.has_player(at) {
            if traits.is(Property::CanSmashPlayer) {
                self.strike_player(at);
            }
            return;
        }
        let explodes = match (element, ground) {
            (_, E::PENGUIN) => traits.is(Property::CanSmashPlayer),
            (E::BD_DIAMOND, _) => enemy && under.is(Property::BdElement),
            (E::SP_INFOTRON | E::SP_ZONK, E::SP_SNIKSNAK | E::SP_ELECTRON | E::SP_DISK_ORANGE)
            | (E::SP_INFOTRON, E::SP_DISK_YELLOW) => true,
            _ => {
                traits.is(Property::CanSmashEverything)
                    && (enemy || under.is(Property::CanExplodeSmashed))
            }
        };
        if explodes {
            self.detonate(at);
        } else if traits.is(Property::CanSmashEverything) {
            self.crush(at, element, ground);
        }
    }

    /// Something heavy lands on an element that does not simply explode.
    fn crush(&mut self, at: CellId, element: E, ground: E) {
        match ground {
            _ if self.in_transit(at) => {
                _ = self.notify(at, ground, Event::Smashed.into(), Some(element))
            }
            E::LAMP | E::LAMP_ACTIVE => self.detonate(at),
            E::NUT => {
                self.put(at, E::NUT_BREAKING);
                self.add_points(E::NUT);
            }
            E::PEARL => self.put(at, E::PEARL_BREAKING),
            E::DIAMOND => self.put(at, E::DIAMOND_BREAKING),
            _ if self.toggle_switch(ground) => {}
            _ => {
                self.notify(at, ground, Event::Smashed.into(), Some(element));
                self.notify(
                    at,
                    ground,
                    RaisedEvent::on(Event::Switched, DirMask::UP),
                    Some(element),
                );
                self.broadcast(at, ground, RaisedEvent::on(Event::SwitchOf, DirMask::UP));
            }
        }
    }
}
