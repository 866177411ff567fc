//! Exits, points, the level's time and the end of the game.

use super::Game;
use crate::model::element::Element as E;
use crate::sim::cause_log::Cause;
use crate::sim::state::{CellId, SECOND};

/// Whether a player who steps on `element` leaves the level.
pub(super) fn is_way_out(element: E) -> bool {
    element.exit_states().is_some_and(|exit| exit.open == element)
        || matches!(element, E::EM_EXIT_OPENING | E::EM_STEEL_EXIT_OPENING | E::SP_EXIT_OPENING)
}

impl Game<'_> {
    /// Opens a closed exit once the level's goals are met. A Supaplex exit needs only the gems.
    pub(super) fn try_open_exit(&mut self, at: CellId) {
        let (shared, element) = (&self.world.shared, self.tile(at));
        let chores = shared.sokoban_fields_open > 0
            || shared.sokoban_objects_loose > 0
            || shared.lamps_unlit > 0;
        if shared.gems_needed > 0 || shared.player_gone || (chores && element != E::SP_EXIT_CLOSED)
        {
            return;
        }
        if let Some(exit) = element.exit_states().filter(|exit| exit.closed == element) {
            self.put(at, exit.opening);
        }
    }

    /// Adds the points for collecting, cracking or killing `element`.
    pub(super) fn add_points(&mut self, element: E) {
        let points = self.traits(element).points.unwrap_or_else(|| self.score(element));
        self.world.points = self.world.points.wrapping_add(points.into());
    }

    /// The level is solved, provided that the player has left or does not have to.
    pub(super) fn declare_solved(&mut self) {
        self.world.shared.solved |= self.world.shared.exits_needed == 0;
    }

    /// Marks the level as won, as the game does between two frames once it is solved and the player
    /// stands still.
    pub(in crate::sim) fn acknowledge_win(&mut self) {
        let shared = &mut self.world.shared;
        if !shared.solved || shared.won || (self.player.in_play && self.player.remaining != 0) {
            return;
        }
        shared.won = true;
        let (at, gone) = (shared.last_seen, shared.player_gone);
        self.begin_cause(|_| Cause::Timer);
        let element = self.tile(at);
        if let Some(exit) = element.exit_states().filter(|exit| exit.open == element)
            && (gone || matches!(element, E::EM_EXIT_OPEN | E::EM_STEEL_EXIT_OPEN))
        {
            self.put(at, exit.closing);
        }
        if self.player.in_play {
            self.remove_player();
        }
    }

    pub(super) fn run_level_time(&mut self) {
        if self.world.clock.ticks_into_second < SECOND {
            return;
        }
        self.world.clock.ticks_into_second = 0;
        if !self.rules.from_4_4_2 {
            self.count_down_shield();
        }
        if !self.rules.settings.count_steps {
            self.spend_time();
        }
    }

    /// Takes a second or a step off the level's time.
    pub(super) fn spend_time(&mut self) {
        let clock = &mut self.world.clock;
        clock.time_played += 1;
        if clock.time_left > 0 {
            clock.time_left -= 1;
            if clock.time_left == 0 && !self.world.shared.solved {
                self.kill_player();
            }
        }
    }

    fn count_down_shield(&mut self) {
        if self.player.shield > 0 {
            self.player.shield -= 1;
            self.player.deadly_shield = (self.player.deadly_shield - 1).max(0);
        }
    }

    /// Advances the clock and the player's counters by a frame.
    pub(super) fn tick(&mut self) {
        self.world.clock.ticks = self.world.clock.ticks.wrapping_add(1);
        self.world.clock.ticks_into_second += 1;
        let player = &mut *self.player;
        player.advanced = false;
        player.cooldown -= i16::from(player.cooldown > 0);
        player.drop_wait -= i32::from(player.drop_wait > 0);
        player.drop_held_for += i32::from(player.drop_held || player.snap_held);
        if let Some(frames) = &mut player.pushed_for {
            *frames += 1;
        }
        if self.rules.from_4_4_2 {
            self.count_down_shield();
        }
    }
}
