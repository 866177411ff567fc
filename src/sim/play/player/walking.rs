//! The player's step from one cell to the next.

use super::interaction::{Interaction, InteractionResult};
use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::play::events::RaisedEvent;
use crate::sim::play::goals::is_way_out;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::{CELL, CellId};

/// The frames that a step takes at `speed`, which counts as the power of two below it.
pub(super) fn pace_at(speed: u8) -> i16 {
    CELL >> i16::from(speed).clamp(1, CELL).ilog2()
}

impl Game<'_> {
    /// Takes effect with the next step.
    pub(in crate::sim::play) fn set_player_speed(&mut self, speed: u8) {
        self.player.next_pace = Some(pace_at(speed));
        self.player.frozen = speed == 0;
    }

    /// Makes `cell` the one that counts as taken by the player.
    pub(in crate::sim::play) fn occupy(&mut self, cell: Option<CellId>) {
        for at in [std::mem::replace(&mut self.player.occupies, cell), cell].into_iter().flatten() {
            self.field.awake.insert(at);
            self.wake_around(at);
        }
        self.world.changed = true;
    }

    /// Tries to step `keys`, which may be diagonal.
    pub(super) fn walk(&mut self, keys: DirMask) {
        if !self.player.in_play {
            return;
        }
        if keys == DirMask::NONE {
            return self.player.stop_all_actions();
        }
        if self.player.cooldown > 0 {
            return;
        }
        let start = self.player.at;
        self.player.cooldown = -1;
        self.player.was_forced = std::mem::take(&mut self.player.forced) != DirMask::NONE;
        if self.player.remaining != 0 {
            let pace = std::mem::replace(&mut self.player.pace, 8);
            self.finish_step_now();
            self.player.pace = pace;
        }
        self.player.engaged = false;
        let first = if self.player.went_sideways { DirMask::VERTICAL } else { DirMask::HORIZONTAL };
        let reached = match self.try_step(keys & first, keys) {
            InteractionResult::Nothing => self.try_step(keys & first.perpendicular(), keys),
            reached => reached,
        };

        let player = &mut *self.player;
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
            if player.cooldown == -1 {
                player.cooldown = player.pace;
            }
        } else {
            player.cooldown = 0;
            self.apply_gravity();
        }
        if !self.player.in_play {
            self.remove_player();
        }
    }

    fn try_step(&mut self, dir: DirMask, keys: DirMask) -> InteractionResult {
        if !self.player.in_play || dir == DirMask::NONE {
            return InteractionResult::Nothing;
        }
        let from = self.player.at;
        let to = self.step(from, dir);
        self.player.facing = dir;
        if !self.inside(to) {
            return InteractionResult::Nothing;
        }
        if self.player.frozen {
            self.player.stop_all_actions();
        }
        match self.interact(from, dir, Interaction::Step { keys }) {
            InteractionResult::Cell if self.player.at != from => return InteractionResult::Nothing,
            InteractionResult::Cell => {}
            reached => return reached,
        }
        self.occupy(Some(to));
        let player = &mut *self.player;
        (player.came_from, player.at, player.moving) = (from, to, true);
        player.pace = player.next_pace.take().unwrap_or(player.pace);
        player.remaining = CELL - CELL / player.pace;
        if let Some(prints) = self.world.last_visits.get_mut(from.index()) {
            prints.player = self.world.clock.ticks;
        }
        if player.in_play {
            player.advanced = true;
            self.leave_trail(from);
            if self.player.remaining == 0 {
                self.complete_step();
            }
        }
        InteractionResult::Cell
    }

    fn leave_trail(&mut self, at: CellId) {
        let player = &*self.player;
        if let Some(extra) = player.trail.filter(|_| self.tile(at) == EMPTY) {
            let extra = if player.gravity && player.facing == DirMask::UP { -1 } else { extra };
            self.cell_mut(at).wait = player.pace + extra + 1;
            self.put(at, Element::PLAYER_IS_LEAVING);
        }
    }

    /// Advances a step that is under way, at most once in a tick of the clock.
    pub(super) fn continue_step(&mut self) {
        let player = &mut *self.player;
        if !player.in_play || player.remaining == 0 || std::mem::replace(&mut player.advanced, true)
        {
            return;
        }
        player.remaining -= player.remaining.signum() * (CELL / player.pace);
        if player.remaining == 0 {
            self.apply_gravity();
            self.complete_step();
        }
    }

    /// Finishes a step at once, while the clock runs on and the rest of the level stands still.
    pub(super) fn finish_step_now(&mut self) {
        for _ in 0..2 * CELL {
            if self.player.remaining == 0 {
                return;
            }
            self.continue_step();
            self.tick();
        }
        self.player.remaining = 0;
        self.refuse(
            self.player.at,
            Unsupported::Undefined(self.player.body, "failing to finish a step"),
        );
    }

    fn complete_step(&mut self) {
        let player = &mut *self.player;
        let (from, at) = (player.came_from, player.at);
        if player.hurried_steps > 0 {
            player.hurried_steps -= 1;
            if player.hurried_steps == 0 {
                player.pace = (player.pace * 2).min(CELL);
                player.cooldown = 0;
            }
        }
        if is_way_out(self.tile(at)) {
            self.let_player_out();
            if self.world.shared.penguins_left == 0 || self.holds(at, Property::SpElement) {
                self.declare_solved();
            }
        }
        self.player.came_from = at;

        let (dir, entered) = (self.player.facing, self.tile(at));
        self.player_did(from, self.tile(from), [Event::LeftByPlayer, Event::PlayerLeaves], dir);
        // What is being pushed is still in the cell, and has not been entered.
        if !self.player.pushing {
            self.player_did(
                at,
                entered,
                [Event::EnteredByPlayer, Event::PlayerEnters],
                dir.opposite(),
            );
        }
        self.broadcast(at, self.player.body, RaisedEvent::on(Event::MoveOf, dir));
        self.check_deadly_neighbours(at, DirMask::NONE);
        self.touch_player(at);
        if !self.player.pushing {
            self.touch_elements(at);
        }
        if self.rules.settings.finish_dig_collect && (self.player.digging || self.player.collecting)
        {
            let event = if self.player.digging { Event::PlayerDigs } else { Event::PlayerCollects };
            if let Some(taken) = self.player.last_taken {
                self.broadcast(
                    at,
                    taken,
                    RaisedEvent::by_player(event, self.player.facing.opposite()),
                );
            }
            self.player.last_taken = None;
        }
        if !self.player.in_play {
            self.remove_player();
        }
        if self.rules.settings.count_steps {
            self.spend_time();
        }
    }
}
