//! How the player appears, is moved by a CE, dies and leaves.

use super::walking::pace_at;
use crate::model::element::{Element as E, Property};
use crate::model::level::{Argument, Event};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::CellId;

impl Game<'_> {
    /// Applies the level's player settings. The position comes later, from the map.
    pub(in crate::sim::play) fn equip_player(&mut self) {
        let (settings, player) = (&self.rules.settings.players[0], &mut *self.player);
        player.body = E::PLAYER_1;
        player.artwork = settings.artwork.get().unwrap_or(E::PLAYER_1);
        player.facing = DirMask::DOWN;
        player.pace = pace_at(settings.speed.code());
        player.frozen = settings.speed.code() == 0;
        player.gravity = settings.gravity;
        player.dynabomb_reach = 1;
        self.edit_inventory(Argument::ResetInventory, EMPTY, EMPTY);
    }

    /// Deals with a cell that holds one of the player's elements.
    pub(in crate::sim::play) fn init_player(&mut self, at: CellId, element: E, on_map: bool) {
        let settings = &self.rules.settings;
        if !on_map {
            if element != E::SP_MURPHY {
                self.put(at, E::PLAYER_1);
            }
            self.player.revived |= self.player.in_play && self.player.dying;
        } else if element != E::SP_MURPHY {
            self.put(at, EMPTY);
            self.place_player(at);
        } else if self.player.in_play {
            self.put(at, E::SP_MURPHY_CLONE);
        } else {
            self.put(at, EMPTY);
            self.place_player(at);
            self.player.body = element;
            self.player.artwork = settings.players[0].artwork.get().unwrap_or(element);
            self.player.trail = settings.sp_block_last_field.then_some(1);
        }
    }

    /// Ends whatever the player is doing, and puts the player into a cell without any event.
    pub(in crate::sim) fn stand_player(&mut self, at: CellId) {
        self.finish_step_now();
        let player = &mut *self.player;
        player.stop_all_actions();
        (player.forced, player.was_forced, player.cooldown) = (DirMask::NONE, false, 0);
        self.occupy(Some(at));
        (self.player.at, self.player.came_from) = (at, at);
    }

    fn place_player(&mut self, at: CellId) {
        self.occupy(Some(at));
        let player = &mut *self.player;
        (player.at, player.came_from, player.in_play) = (at, at, true);
        player.trail = self.rules.settings.block_last_field.then_some(0);
        player.revived |= player.dying;
    }

    /// Moves the player to a cell that has turned into `who`.
    pub(in crate::sim::play) fn relocate_player(&mut self, at: CellId, who: E) {
        if (E::PLAYER_2..=E::PLAYER_4).contains(&who) {
            return self.refuse(at, Unsupported::OtherPlayer(who));
        }
        let (from, element) = (self.player.at, self.tile(at));
        if self.player.buried || from == at {
            return;
        }
        let (start, end) = (self.field.pos(from), self.field.pos(at));
        let dir = DirMask::between(start, end);
        let was_on_field = self.inside(from);
        if self.player.in_play {
            self.finish_step_now();
            self.player.moving = false;
        }
        if was_on_field {
            self.player_did(from, self.tile(from), [Event::LeftByPlayer, Event::PlayerLeaves], dir);
        }
        self.put(at, if self.is(element, Property::Player) { EMPTY } else { element });
        self.place_player(at);
        self.check_deadly_neighbours(at, DirMask::NONE);
        self.touch_player(at);
        if was_on_field {
            self.player_did(
                at,
                element,
                [Event::EnteredByPlayer, Event::PlayerEnters],
                dir.opposite(),
            );
            // Else a switch that moves the player next to its twin would fire again at once.
            if let Some(pressed) = &mut self.player.pressing {
                *pressed = pressed.offset(end.x - start.x, end.y - start.y);
            }
        }
    }

    pub(in crate::sim::play) fn kill_player(&mut self) {
        if !self.player.in_play || std::mem::replace(&mut self.player.dying, true) {
            return;
        }
        let at = self.player.at;
        self.clear(at);
        (self.player.shield, self.player.deadly_shield) = (0, 0);
        self.detonate(at);
        if std::mem::take(&mut self.player.revived) {
            self.player.dying = false;
        } else {
            self.bury_player();
        }
    }

    /// The player steps down from `at` into acid, and sinks like any other element.
    pub(super) fn dissolve_player(&mut self, at: CellId) {
        self.splash(self.step(at, DirMask::DOWN));
        self.put(at, self.player.artwork);
        self.start_move(at, DirMask::DOWN);
        self.cell_mut(at).stored = E::ACID;
        self.advance(at);
        self.bury_player();
    }

    fn bury_player(&mut self) {
        if self.player.in_play {
            self.remove_player();
            self.player.buried = true;
        }
    }

    pub(in crate::sim::play) fn let_player_out(&mut self) {
        self.remove_player();
        self.world.shared.exits_needed = 0;
    }

    /// An action can make a player leave who is not in the level. The game counts that as an exit.
    pub(in crate::sim::play) fn let_absent_player_out(&mut self) {
        let shared = &mut self.world.shared;
        (shared.exits_needed, shared.last_seen, shared.robot_target) = (0, CellId::default(), None);
        shared.player_gone |= !self.player.in_play;
    }

    pub(in crate::sim::play) fn remove_player(&mut self) {
        let at = self.player.at;
        (self.player.in_play, self.player.remaining) = (false, 0);
        if self.cell(at).blast.is_none() && self.has_player(at) {
            self.occupy(None);
        }
        let shared = &mut self.world.shared;
        (shared.player_gone, shared.last_seen, shared.robot_target) = (true, at, Some(at));
        self.world.changed = true;
    }
}
