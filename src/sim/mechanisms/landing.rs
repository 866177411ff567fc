//! What becomes of a falling element when it lands, and of what it lands on.

use super::Game;
use super::events::RaisedEvent;
use crate::model::element::{Element as E, Property};
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CELL, CellId};

/// What a landing does to one of the two cells.
enum Fate {
    Unharmed,
    Splashes,
    Explodes,
    Breaks(E),
    Cracks,
    TakesRoot,
    HitsPlayer,
    /// The game's own switches are thrown, and a CE's pages hear of both a smash and a switch.
    Pressed,
    /// It is on the move, so it only hears of the smash.
    Grazed,
}

impl Game<'_> {
    /// The ground suffers only if the element has no fate of its own, and no page that answers.
    pub(super) fn land(&mut self, at: CellId) {
        let (faller, below) = (self.tile(at), self.step(at, DirMask::DOWN));
        let Some(ground) = self.ground(below) else { return };
        let is_spent = match self.fate_of_faller(faller, ground, below) {
            Fate::Unharmed => self.notify(at, faller, Event::Impact.into(), Some(ground)),
            fate => return self.suffer(at, fate, faller, ground),
        };
        if !is_spent && self.inside(below) {
            self.activate_magic_walls(faller, ground);
            self.suffer(below, self.fate_of_ground(faller, ground, below), ground, faller);
        }
    }

    /// What stops a fall in the cell. Nothing does if it is free, or as good as free.
    fn ground(&self, at: CellId) -> Option<E> {
        if !self.inside(at) {
            return Some(E::STEELWALL);
        }
        let actor = self.field.actor_now(at);
        let falls_ahead = actor.heading == DirMask::DOWN && actor.progress > CELL / 2;
        let is_nearly_out = actor.progress != 0
            && !self.rules.switches.rocks_hit_leavers
            && (actor.progress + self.stride(at, actor.heading)).abs() >= CELL;
        let is_clear = self.is_free(at) || self.tile(at) == E::PLAYER_IS_LEAVING;
        (!(is_clear || falls_ahead || is_nearly_out)).then(|| self.occupant(at))
    }

    /// The first row that fits decides, here and below.
    fn fate_of_faller(&self, faller: E, ground: E, below: CellId) -> Fate {
        match (faller, ground) {
            (_, E::ACID) => Fate::Splashes,
            _ if self.is(faller, Property::CanExplodeImpact) => Fate::Explodes,
            (E::PEARL, E::DC_MAGIC_WALL | E::DC_MAGIC_WALL_ACTIVE) => Fate::Unharmed,
            (E::PEARL, _) => Fate::Breaks(E::PEARL_BREAKING),
            (E::AMOEBA_DROP, E::PENGUIN) => Fate::Unharmed,
            (E::AMOEBA_DROP, _) if !self.has_player(below) => Fate::TakesRoot,
            _ => Fate::Unharmed,
        }
    }

    fn fate_of_ground(&self, faller: E, ground: E, at: CellId) -> Fate {
        let is = |property| self.is(ground, property);
        let is_enemy = is(Property::ClassicEnemy);
        match (faller, ground) {
            _ if !self.is(faller, Property::CanSmashPlayer) => Fate::Unharmed,
            _ if self.has_player(at) => Fate::HitsPlayer,
            (_, E::PENGUIN) => Fate::Explodes,
            (E::BD_DIAMOND, _) if is_enemy && is(Property::BdElement) => Fate::Explodes,
            (E::SP_INFOTRON | E::SP_ZONK, E::SP_SNIKSNAK | E::SP_ELECTRON | E::SP_DISK_ORANGE)
            | (E::SP_INFOTRON, E::SP_DISK_YELLOW) => Fate::Explodes,
            _ if !self.is(faller, Property::CanSmashEverything) => Fate::Unharmed,
            _ if is_enemy || is(Property::CanExplodeSmashed) => Fate::Explodes,
            _ if self.in_transit(at) => Fate::Grazed,
            (_, E::LAMP | E::LAMP_ACTIVE) => Fate::Explodes,
            (_, E::NUT) => Fate::Cracks,
            (_, E::PEARL) => Fate::Breaks(E::PEARL_BREAKING),
            (_, E::DIAMOND) => Fate::Breaks(E::DIAMOND_BREAKING),
            _ => Fate::Pressed,
        }
    }

    /// `own` is the element in the cell, and `other` the one that it has met.
    fn suffer(&mut self, at: CellId, fate: Fate, own: E, other: E) {
        match fate {
            Fate::Unharmed => {}
            Fate::Splashes => self.splash(self.step(at, DirMask::DOWN)),
            Fate::Explodes => self.detonate(at),
            Fate::Breaks(remains) => self.put(at, remains),
            Fate::Cracks => {
                self.put(at, E::NUT_BREAKING);
                self.add_points(own);
            }
            Fate::TakesRoot => self.land_amoeba_drop(at),
            Fate::HitsPlayer => self.strike_player(at),
            Fate::Grazed => _ = self.notify(at, own, Event::Smashed.into(), Some(other)),
            Fate::Pressed if self.toggle_switch(own) => {}
            Fate::Pressed => {
                self.notify(at, own, Event::Smashed.into(), Some(other));
                self.notify(at, own, RaisedEvent::on(Event::Switched, DirMask::UP), Some(other));
                self.broadcast(at, own, RaisedEvent::on(Event::SwitchOf, DirMask::UP));
            }
        }
    }
}
