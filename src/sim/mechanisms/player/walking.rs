//! A player's step from one cell to the next.

use super::interaction::{Interaction, InteractionResult};
use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::RaisedEvent;
use crate::sim::mechanisms::goals::is_way_out;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CELL, CellId, PlayerId, Trail};

/// The frames that a step takes at `speed`, which counts as the power of two below it.
pub(super) fn pace_at(speed: u8) -> i16 {
    CELL >> i16::from(speed).clamp(1, CELL).ilog2()
}

impl Game<'_> {
    /// Takes effect with the next step.
    pub(in crate::sim::mechanisms) fn set_player_speed(&mut self, who: PlayerId, speed: u8) {
        self.team[who].next_pace = Some(pace_at(speed));
        self.team[who].frozen = speed == 0;
    }

    /// Makes a cell of the field count as taken by a player, or by none.
    pub(in crate::sim::mechanisms) fn occupy(&mut self, at: CellId, who: Option<PlayerId>) {
        self.field.set_player(at, who);
        if self.is_watched(at) {
            self.field.wake(at);
        }
        self.field.disturb_around(at);
        self.world.changed = true;
    }

    /// Tries to step `keys`, which may be diagonal.
    pub(super) fn walk(&mut self, who: PlayerId, keys: DirMask) {
        if !self.team[who].in_play() {
            return;
        }
        if keys == DirMask::NONE {
            return self.team[who].stop_all_actions();
        }
        if self.team[who].cooldown > 0 {
            return;
        }
        let start = self.team[who].at;
        self.team[who].cooldown = -1;
        self.team[who].was_forced = std::mem::take(&mut self.team[who].forced) != DirMask::NONE;
        if self.team[who].remaining != 0 {
            let pace = std::mem::replace(&mut self.team[who].pace, 8);
            self.finish_step_now(who);
            self.team[who].pace = pace;
        }
        self.team[who].engaged = false;
        let first =
            if self.team[who].went_sideways { DirMask::VERTICAL } else { DirMask::HORIZONTAL };
        let reached = match self.try_step(who, keys & first, keys) {
            InteractionResult::Nothing => self.try_step(who, keys & first.perpendicular(), keys),
            reached => reached,
        };

        let player = &mut self.team[who];
        if reached == InteractionResult::Nothing && !player.engaged {
            (player.digging, player.collecting, player.snapping, player.pushing) =
                (false, false, false, false);
        }
        player.moving = matches!(reached, InteractionResult::Cell | InteractionResult::Danger);
        if player.moving {
            let travelled = DirMask::between(self.field.pos(start), self.field.pos(player.at));
            if travelled.is_straight() {
                player.facing = travelled;
            }
            player.went_sideways = player.facing.intersects(DirMask::HORIZONTAL);
            (player.snapping, player.snap_held, player.pressing) = (false, false, None);
            player.release_drop_key();
        } else {
            if !self.rules.switches.failed_step_takes_time {
                player.cooldown = 0;
            }
            self.apply_gravity(who);
        }
        let player = &mut self.team[who];
        if player.cooldown == -1 {
            player.cooldown = player.pace;
        }
        if self.rules.switches.touches_ignore_motion {
            let at = player.at;
            self.check_deadly_neighbours(at, DirMask::NONE);
            self.touch_player(at);
        }
        if !self.team[who].in_play() {
            self.remove_player(who);
        }
    }

    fn try_step(&mut self, who: PlayerId, dir: DirMask, keys: DirMask) -> InteractionResult {
        if !self.team[who].in_play() || dir == DirMask::NONE {
            return InteractionResult::Nothing;
        }
        let from = self.team[who].at;
        let to = self.step(from, dir);
        self.team[who].facing = dir;
        if !self.inside(to) {
            return InteractionResult::Nothing;
        }
        if self.team[who].frozen {
            self.team[who].stop_all_actions();
        }
        if !self.stays_in_sight(who, to) {
            return InteractionResult::Nothing;
        }
        match self.interact(who, from, dir, Interaction::Step { keys }) {
            InteractionResult::Cell if self.team[who].at != from => {
                return InteractionResult::Nothing;
            }
            InteractionResult::Cell => {}
            reached => return reached,
        }
        self.occupy(from, None);
        self.occupy(to, Some(who));
        let player = &mut self.team[who];
        (player.came_from, player.at, player.moving) = (from, to, true);
        player.pace = player.next_pace.take().unwrap_or(player.pace);
        player.remaining = CELL - CELL / player.pace;
        if let Some(prints) = self.world.last_visits.get_mut(from.index()) {
            prints.player = self.world.clock.ticks;
        }
        if player.in_play() {
            player.advanced = true;
            self.leave_trail(who, from);
            if self.team[who].remaining == 0 {
                self.complete_step(who);
            }
        }
        InteractionResult::Cell
    }

    fn leave_trail(&mut self, who: PlayerId, at: CellId) {
        let player = &self.team[who];
        let Trail { during_step, extra_frames } = player.trail;
        if (during_step || extra_frames > 0) && self.tile(at) == EMPTY {
            let frames = match during_step {
                true if player.gravity && player.facing == DirMask::UP => player.pace - 1,
                true => player.pace + i16::from(extra_frames),
                false => extra_frames.into(),
            };
            self.actor_mut(at).pause = frames + 1;
            self.put(at, Element::PLAYER_IS_LEAVING);
        }
    }

    /// Advances a step that is under way, at most once in a tick of the clock.
    pub(super) fn continue_step(&mut self, who: PlayerId) {
        let player = &mut self.team[who];
        if !player.in_play()
            || player.remaining == 0
            || std::mem::replace(&mut player.advanced, true)
        {
            return;
        }
        player.remaining -= player.remaining.signum() * (CELL / player.pace);
        if player.remaining == 0 {
            self.apply_gravity(who);
            self.complete_step(who);
        }
    }

    /// Finishes a step at once, while the clock runs on and the rest of the level stands still.
    pub(super) fn finish_step_now(&mut self, who: PlayerId) {
        for _ in 0..2 * CELL {
            if self.team[who].remaining == 0 {
                return;
            }
            self.continue_step(who);
            self.tick(Some(who));
        }
        self.team[who].remaining = 0;
        self.refuse(
            self.team[who].at,
            Unsupported::Undefined(self.team[who].body, "failing to finish a step"),
        );
    }

    fn complete_step(&mut self, who: PlayerId) {
        let player = &mut self.team[who];
        let (from, at) = (player.came_from, player.at);
        if player.hurried_steps > 0 {
            player.hurried_steps -= 1;
            if player.hurried_steps == 0 {
                player.pace = (player.pace * 2).min(CELL);
                player.cooldown = 0;
            }
        }
        if is_way_out(self.tile(at)) {
            self.let_player_out(who);
            if self.world.shared.penguins_left == 0 || self.holds(at, Property::SpElement) {
                self.declare_solved();
            }
        }
        self.team[who].came_from = at;

        let (dir, entered) = (self.team[who].facing, self.tile(at));
        self.player_did(
            who,
            from,
            self.tile(from),
            [Event::LeftByPlayer, Event::PlayerLeaves],
            dir,
        );
        // What is being pushed is still in the cell, and has not been entered.
        if !self.team[who].pushing {
            self.player_did(
                who,
                at,
                entered,
                [Event::EnteredByPlayer, Event::PlayerEnters],
                dir.opposite(),
            );
        }
        self.broadcast(at, self.team[who].body, RaisedEvent::on(Event::MoveOf, dir));
        if !self.rules.switches.touches_ignore_motion {
            self.meet_neighbours(who, at);
        }
        if self.rules.settings.count_steps {
            self.spend_time();
        }
    }

    /// What the end of a step into `at` sets off around it.
    fn meet_neighbours(&mut self, who: PlayerId, at: CellId) {
        self.check_deadly_neighbours(at, DirMask::NONE);
        self.touch_player(at);
        if !self.team[who].pushing {
            self.touch_elements(at);
        }
        if self.rules.settings.finish_dig_collect
            && (self.team[who].digging || self.team[who].collecting)
        {
            let event =
                if self.team[who].digging { Event::PlayerDigs } else { Event::PlayerCollects };
            if let Some(taken) = self.team[who].last_taken {
                self.broadcast(
                    at,
                    taken,
                    RaisedEvent::by_player(who, event, self.team[who].facing.opposite()),
                );
            }
            self.team[who].last_taken = None;
        }
        if !self.team[who].in_play() {
            self.remove_player(who);
        }
    }
}
