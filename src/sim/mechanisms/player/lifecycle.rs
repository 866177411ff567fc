//! How a player appears, is moved by a CE, dies and leaves.

use crate::model::element::{Element as E, Property};
use crate::model::level::Argument;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::Deed;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CellId, PlayerId, Presence, Rest, Stride, Trail};
use crate::sim::versions::PushDraw;

/// The frames that a push takes before any have been drawn.
const FIRST_PUSH: i32 = 5;

impl Game<'_> {
    /// Applies the level's player settings. The position comes later, from the map.
    pub(in crate::sim::mechanisms) fn equip_player(&mut self, who: PlayerId) {
        let (settings, player) = (&self.rules.settings.players[who.index()], &mut self.team[who]);
        player.body = who.element();
        player.artwork = settings.artwork.get().unwrap_or(who.element());
        player.facing = DirMask::DOWN;
        player.stride.pace = Stride::pace_at(settings.speed.code());
        player.frozen = settings.speed.code() == 0;
        player.gravity = settings.gravity;
        player.dynabomb_reach = 1;
        let switches = &self.rules.switches;
        if matches!(switches.push_draw, PushDraw::AfterPush | PushDraw::EveryFrame) {
            player.push_takes = Some(FIRST_PUSH);
        }
        if switches.players_start_late {
            player.stride.rest = Rest::Frames(player.stride.pace);
            self.team.involve(who);
        }
        self.edit_inventory(who, Argument::ResetInventory, EMPTY, EMPTY);
    }

    /// Deals with a cell that holds one of the player's elements.
    pub(in crate::sim::mechanisms) fn init_player(&mut self, at: CellId, element: E, on_map: bool) {
        let (settings, who) = (&self.rules.settings, PlayerId::of(element));
        if !on_map {
            if element != E::SP_MURPHY {
                self.put(at, who.element());
            }
            let player = &mut self.team[who];
            player.revived |= player.in_play() && player.dying;
        } else if element != E::SP_MURPHY {
            self.put(at, EMPTY);
            self.place_player(who, at);
        } else if self.team[who].in_play() {
            self.put(at, E::SP_MURPHY_CLONE);
        } else {
            self.put(at, EMPTY);
            self.place_player(who, at);
            let trail = self.trail(settings.sp_block_last_field, 1);
            let player = &mut self.team[who];
            (player.body, player.trail) = (element, trail);
            player.artwork = settings.players[0].artwork.get().unwrap_or(element);
        }
    }

    fn trail(&self, during_step: bool, extra_frames: i8) -> Trail {
        let extra_frames = match (self.rules.switches.steps_block_differently, during_step) {
            (true, true) => -1,
            (true, false) => 1,
            (false, true) => extra_frames,
            (false, false) => 0,
        };
        Trail { during_step, extra_frames }
    }

    /// Ends whatever the player is doing, and puts the player into a cell without any event.
    pub(in crate::sim) fn stand_player(&mut self, who: PlayerId, at: CellId) {
        self.finish_step_now(who);
        let player = &mut self.team[who];
        player.stop_all_actions();
        (player.forced, player.was_forced) = (DirMask::NONE, false);
        player.stride.rest = Rest::Over;
        self.set_down(who, at);
    }

    fn set_down(&mut self, who: PlayerId, at: CellId) {
        let old = self.team[who].at;
        if self.player_in(old) == Some(who) {
            self.occupy(old, None);
        }
        self.occupy(at, Some(who));
        (self.team[who].at, self.team[who].came_from) = (at, at);
    }

    fn place_player(&mut self, who: PlayerId, at: CellId) {
        self.team.involve(who);
        self.set_down(who, at);
        let trail = self.trail(self.rules.settings.block_last_field, 0);
        let player = &mut self.team[who];
        (player.presence, player.trail) = (Presence::InPlay, trail);
        player.revived |= player.dying;
    }

    /// Moves a player to a cell that has turned into that player's element.
    pub(in crate::sim::mechanisms) fn relocate_player(&mut self, at: CellId, who: PlayerId) {
        let (from, element) = (self.team[who].at, self.tile(at));
        if self.team[who].buried || from == at {
            return;
        }
        let (start, end) = (self.field.pos(from), self.field.pos(at));
        let dir = DirMask::between(start, end);
        let was_on_field = self.inside(from);
        if self.has_player(at) {
            self.clear(at);
        }
        if self.team[who].in_play() {
            self.finish_step_now(who);
            self.team[who].moving = false;
        }
        if was_on_field {
            self.player_did(who, from, self.tile(from), Deed::LEAVE, dir);
        }
        self.put(at, if self.is(element, Property::Player) { EMPTY } else { element });
        self.place_player(who, at);
        self.brush_neighbours(at);
        if was_on_field {
            self.player_did(who, at, element, Deed::ENTER, dir.opposite());
            // Else a switch that moves the player next to its twin would fire again at once.
            if let Some(pressed) = &mut self.team[who].pressing {
                *pressed = pressed.offset(end.x - start.x, end.y - start.y);
            }
        }
    }

    pub(in crate::sim::mechanisms) fn kill_player(&mut self, who: PlayerId) {
        if !self.team[who].in_play() || std::mem::replace(&mut self.team[who].dying, true) {
            return;
        }
        let at = self.team[who].at;
        self.clear(at);
        (self.team[who].shield, self.team[who].deadly_shield) = (0, 0);
        self.detonate(at);
        if std::mem::take(&mut self.team[who].revived) {
            self.team[who].dying = false;
        } else {
            self.bury_player(who);
        }
    }

    pub(in crate::sim::mechanisms) fn kill_all_players(&mut self) {
        PlayerId::ALL.into_iter().for_each(|who| self.kill_player(who));
    }

    /// The player steps down from `at` into acid, and sinks like any other element.
    pub(super) fn dissolve_player(&mut self, who: PlayerId, at: CellId) {
        self.splash(self.step(at, DirMask::DOWN));
        self.put(at, self.team[who].artwork);
        self.start_move(at, DirMask::DOWN);
        self.site_mut(at).cargo = E::ACID;
        self.advance(at);
        self.bury_player(who);
    }

    fn bury_player(&mut self, who: PlayerId) {
        if self.team[who].in_play() {
            self.remove_player(who);
            self.team[who].buried = true;
        }
    }

    pub(in crate::sim::mechanisms) fn let_player_out(&mut self, who: PlayerId) {
        self.remove_player(who);
        let exits_needed = &mut self.world.shared.exits_needed;
        *exits_needed = (*exits_needed - 1).max(0);
    }

    /// Quirk: for a player who has left already, this frees the old cell of whoever is in it now.
    pub(in crate::sim::mechanisms) fn remove_player(&mut self, who: PlayerId) {
        let player = &mut self.team[who];
        let at = player.at;
        (player.presence, player.stride.left) = (Presence::Absent, 0);
        if self.site(at).charge.is_none() && self.has_player(at) {
            self.occupy(at, None);
        }
        let on_field = self.inside(at).then_some(at);
        let shared = &mut self.world.shared;
        shared.players_gone |= self.team.in_play().next().is_none();
        (shared.last_seen, shared.robot_target) = (at, on_field);
        self.world.changed = true;
    }
}
