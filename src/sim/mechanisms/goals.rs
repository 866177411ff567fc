//! Exits, points, the level's time and the end of the game.

use super::Game;
use crate::model::element::Element as E;
use crate::sim::cause_log::Cause;
use crate::sim::state::{CellId, Player, PlayerId, Presence, SECOND};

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
        if shared.gems_needed > 0 || shared.players_gone || (chores && element != E::SP_EXIT_CLOSED)
        {
            return;
        }
        if let Some(exit) = element.exit_states().filter(|exit| exit.closed == element) {
            self.put(at, exit.opening);
        }
    }

    /// Adds the points for collecting, cracking or killing `element`.
    pub(super) fn add_points(&mut self, element: E) {
        let points = self.traits(element).points.map_or_else(|| self.score(element), i32::from);
        self.world.points = self.world.points.wrapping_add(points);
    }

    /// The level is solved, provided that enough players have left.
    pub(super) fn declare_solved(&mut self) {
        self.world.shared.solved |= self.world.shared.exits_needed == 0;
    }

    /// Marks the level as won, as the game does between two frames once it is solved and the player
    /// stands still.
    pub(in crate::sim) fn acknowledge_win(&mut self) {
        let (shared, local) = (&mut self.world.shared, &self.team[self.team.local]);
        if !shared.solved || shared.won || (local.in_play() && local.stride.is_under_way()) {
            return;
        }
        shared.won = true;
        let (at, gone) = (shared.last_seen, shared.players_gone);
        self.begin_cause(|_| Cause::Timer);
        let element = self.tile(at);
        if let Some(exit) = element.exit_states().filter(|exit| exit.open == element)
            && (gone || matches!(element, E::EM_EXIT_OPEN | E::EM_STEEL_EXIT_OPEN))
        {
            self.put(at, exit.closing);
        }
        for who in self.team.ids() {
            if self.team[who].presence != Presence::Absent {
                self.remove_player(who);
            }
        }
    }

    pub(super) fn run_level_time(&mut self) {
        if self.world.clock.ticks_into_second < SECOND {
            return;
        }
        self.world.clock.ticks_into_second = 0;
        if !self.rules.switches.shields_count_frames {
            self.team.involved_mut().iter_mut().for_each(Player::wear_shield);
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
                self.run_out_of_time();
            }
        }
    }

    pub(super) fn run_out_of_time(&mut self) {
        if !self.rules.outlives_time {
            self.kill_all_players();
        }
    }

    /// Advances the clock by a frame, and the counters of one player or of all.
    #[inline]
    pub(super) fn tick(&mut self, only: Option<PlayerId>) {
        self.world.clock.ticks = self.world.clock.ticks.wrapping_add(1);
        self.world.clock.ticks_into_second += 1;
        for who in self.team.ids() {
            let player = &mut self.team[who];
            player.stride.advanced = false;
            if only.is_none_or(|only| only == who) {
                player.tick();
                if self.rules.switches.shields_count_frames {
                    player.wear_shield();
                }
            }
        }
    }
}
