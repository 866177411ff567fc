//! A burning cell: what it sets off, and what it leaves when it goes out.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::cause_log::Cause;
use crate::sim::state::{Actor, Blast, CellId, FireStage, Mark, PlayerId, Presence};

/// What a fire can set off in its own cell.
enum Fuel {
    Player(PlayerId),
    Explosive(E),
    DeadAmoeba,
}

impl Game<'_> {
    /// A cell's part in the last phase of a frame.
    pub(super) fn burn(&mut self, at: CellId) {
        self.begin_cause(|field| Cause::Explosion { cell: field.pos(at) });
        let (site, is_fire) = (self.site(at), self.tile(at) == E::EXPLOSION);
        match site.charge {
            Some(blast) => self.explode(at, blast),
            None if !is_fire => return self.field.burning.remove(at),
            // Quirk: a fire that has outlasted its time, or that a CE has made, starts afresh.
            None if !site.fire.is_lit() => self.explode(at, Blast::Square),
            None if self.is_marked(at, Mark::HALTED) => {}
            None => self.smoulder(at),
        }
        self.site_mut(at).charge = None;
    }

    fn smoulder(&mut self, at: CellId) {
        let player = self.exposed_player(at);
        let swallowed = player.map_or(self.site(at).fire.fuel, PlayerId::element);
        let ignition = self.traits(swallowed).ignition_frames;
        let stage = self.site_mut(at).fire.burn(ignition);
        if stage == FireStage::Burns {
            return;
        }
        let fuel = match player {
            Some(who) => (self.team[who].presence != Presence::Absent).then_some(Fuel::Player(who)),
            None if swallowed == E::AMOEBA_TO_DIAMOND => Some(Fuel::DeadAmoeba),
            None => self
                .is(swallowed, Property::CanExplodeByExplosion)
                .then_some(Fuel::Explosive(swallowed)),
        };
        match fuel {
            Some(fuel) => self.kindle(at, fuel),
            None if stage == FireStage::Ends => self.go_out(at),
            None => {}
        }
    }

    fn kindle(&mut self, at: CellId, fuel: Fuel) {
        match fuel {
            Fuel::Player(who) => self.kill_player(who),
            Fuel::Explosive(element) => {
                self.site_mut(at).fire.fuel = EMPTY;
                self.put(at, element);
                self.detonate(at);
            }
            Fuel::DeadAmoeba => {
                self.spread_crystallising(at);
                self.site_mut(at).fire.fuel = EMPTY;
            }
        }
    }

    fn go_out(&mut self, at: CellId) {
        let site = self.site_mut(at);
        let (cargo, floor) = (site.cargo, std::mem::take(&mut site.floor));
        (site.cargo, site.fire) = Default::default();
        let actor = self.actor_mut(at);
        *actor = Actor { colony: actor.colony, shoved: actor.shoved, ..Actor::default() };
        let named = if self.is(floor, Property::Indestructible) { floor } else { cargo };
        let left = match PlayerId::among(E::PLAYER_IS_EXPLODING_1, named) {
            Some(who) => self.remains_of_player(who, at),
            None => named,
        };
        self.put(at, left);
        self.init_cell(at);
        let is_aimed_mole = (E::MOLE_LEFT..=E::MOLE_DOWN).contains(&left);
        if self.rules.switches.headings_are_drawn_twice
            && self.is(left, Property::CanMove)
            && !is_aimed_mole
        {
            self.choose_heading(at);
        }
        self.touch_elements(at);
        self.release_dead_player(at);
        self.admit_player(at, named);
    }

    /// A player who is back in play by now leaves nothing.
    fn remains_of_player(&self, who: PlayerId, at: CellId) -> E {
        if self.team[who].in_play() {
            return EMPTY;
        }
        let (here, centre) = (self.field.pos(at), self.field.pos(self.team[who].at));
        let [x, y] =
            [here.x - centre.x, here.y - centre.y].map(|offset| (offset + 1).clamp(0, 2) as usize);
        self.traits(self.explosive_of(who).unwrap_or(who.element())).content[y][x]
    }

    pub(super) fn release_dead_player(&mut self, at: CellId) {
        if self.player_in(at).is_some_and(|who| self.team[who].presence == Presence::Absent) {
            self.occupy(at, None);
        }
    }
}
