//! The end of a fall: what becomes of the faller, and of the ground that it hits.

use super::Game;
use super::events::RaisedEvent;
use crate::model::element::{Element as E, Property};
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Actor, CELL, CellId};

impl Game<'_> {
    /// The element in the cell has fallen onto the one below.
    pub(super) fn land(&mut self, at: CellId) {
        let (faller, below) = (self.tile(at), self.step(at, DirMask::DOWN));
        let ground = match self.inside(below) {
            true if self.gives_way(below) => return,
            true => self.occupant(below),
            false => E::STEELWALL,
        };
        let is_magic = matches!(ground, E::DC_MAGIC_WALL | E::DC_MAGIC_WALL_ACTIVE);
        match faller {
            _ if ground == E::ACID => self.splash(below),
            _ if self.is(faller, Property::CanExplodeImpact) => self.detonate(at),
            E::PEARL if !is_magic => self.put(at, E::PEARL_BREAKING),
            E::AMOEBA_DROP if ground != E::PENGUIN && !self.has_player(below) => {
                self.land_amoeba_drop(at);
            }
            _ => {
                let is_answered = self.notify(at, faller, Event::Impact.into(), Some(ground));
                if !is_answered && self.inside(below) {
                    self.activate_magic_walls(faller, ground);
                    self.smash(below, faller, ground);
                }
            }
        }
    }

    /// Whether the cell is open, or will be in time for what falls into it.
    fn gives_way(&self, at: CellId) -> bool {
        let Actor { heading, progress, .. } = self.field.actor_now(at);
        let is_nearly_left = progress != 0 && (progress + self.stride(at, heading)).abs() >= CELL;
        self.is_free(at)
            || self.tile(at) == E::PLAYER_IS_LEAVING
            || (heading == DirMask::DOWN && progress > CELL / 2)
            || (is_nearly_left && !self.rules.switches.rocks_hit_leavers)
    }

    /// What `faller` does to the `ground` in the cell.
    fn smash(&mut self, at: CellId, faller: E, ground: E) {
        let (smasher, victim) = (self.traits(faller), self.traits(ground));
        let is_enemy = victim.is(Property::ClassicEnemy);
        let notify = |game: &mut Self, raised| _ = game.notify(at, ground, raised, Some(faller));
        match (faller, ground) {
            _ if !smasher.is(Property::CanSmashPlayer) => {}
            _ if self.has_player(at) => self.strike_player(at),
            (E::BD_DIAMOND, _) if is_enemy && victim.is(Property::BdElement) => self.detonate(at),
            (_, E::PENGUIN)
            | (E::SP_INFOTRON | E::SP_ZONK, E::SP_SNIKSNAK | E::SP_ELECTRON | E::SP_DISK_ORANGE)
            | (E::SP_INFOTRON, E::SP_DISK_YELLOW) => self.detonate(at),
            _ if !smasher.is(Property::CanSmashEverything) => {}
            _ if is_enemy || victim.is(Property::CanExplodeSmashed) => self.detonate(at),
            _ if self.in_transit(at) => notify(self, Event::Smashed.into()),
            (_, E::LAMP | E::LAMP_ACTIVE) => self.detonate(at),
            (_, E::NUT) => {
                self.put(at, E::NUT_BREAKING);
                self.add_points(E::NUT);
            }
            (_, E::PEARL) => self.put(at, E::PEARL_BREAKING),
            (_, E::DIAMOND) => self.put(at, E::DIAMOND_BREAKING),
            _ if self.toggle_switch(ground) => {}
            _ => {
                notify(self, Event::Smashed.into());
                notify(self, RaisedEvent::on(Event::Switched, DirMask::UP));
                self.broadcast(at, ground, RaisedEvent::on(Event::SwitchOf, DirMask::UP));
            }
        }
    }
}
