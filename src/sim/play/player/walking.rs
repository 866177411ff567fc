//! The player's step from one cell to the next.

use super::reaching::{Reach, Reached};
use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::sim::Unsupported;
use crate::sim::play::events::Signal;
use crate::sim::play::goals::is_way_out;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::{At, CELL};
use crate::sim::way::Way;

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
    pub(in crate::sim::play) fn occupy(&mut self, cell: Option<At>) {
        for at in [std::mem::replace(&mut self.player.occupies, cell), cell].into_iter().flatten() {
            self.field.awake.insert(at);
            self.wake_around(at);
        }
        self.world.changed = true;
    }

    /// Tries to step `keys`, which may be diagonal.
    pub(super) fn walk(&mut self, keys: Way) {
        if !self.player.in_play {
            return;
        }
        if keys == Way::NONE {
            return self.player.let_go();
        }
        if self.player.cooldown > 0 {
            return;
        }
        let start = self.player.at;
        self.player.cooldown = -1;
        self.player.was_forced = std::mem::take(&mut self.player.forced) != Way::NONE;
        if self.player.remaining != 0 {
            let pace = std::mem::replace(&mut self.player.pace, 8);
            self.rush_step();
            self.player.pace = pace;
        }
        self.player.engaged = false;
        let first = if self.player.went_sideways { Way::VERTICAL } else { Way::HORIZONTAL };
        let reached = match self.try_step(keys & first, keys) {
            Reached::Nothing => self.try_step(keys & first.across(), keys),
            reached => reached,
        };

        let player = &mut *self.player;
        if reached == Reached::Nothing && !player.engaged {
            (player.digging, player.collecting, player.snapping, player.pushing) =
                (false, false, false, false);
        }
        player.moving = matches!(reached, Reached::Cell | Reached::Danger);
        if player.moving {
            let travelled = Way::between(self.field.pos(start), self.field.pos(player.at));
            if travelled.is_straight() {
                player.facing = travelled;
            }
            player.went_sideways = player.facing.meets(Way::HORIZONTAL);
            (player.snapping, player.snap_held, player.pressing) = (false, false, None);
            player.release_drop_key();
            if player.cooldown == -1 {
                player.cooldown = player.pace;
            }
        } else {
            player.cooldown = 0;
            self.feel_gravity();
        }
        if !self.player.in_play {
            self.remove_player();
        }
    }

    fn try_step(&mut self, way: Way, keys: Way) -> Reached {
        if !self.player.in_play || way == Way::NONE {
            return Reached::Nothing;
        }
        let from = self.player.at;
        let to = self.step(from, way);
        self.player.facing = way;
        if !self.inside(to) {
            return Reached::Nothing;
        }
        if self.player.frozen {
            self.player.let_go();
        }
        match self.reach(from, way, Reach::Step { keys }) {
            Reached::Cell if self.player.at != from => return Reached::Nothing,
            Reached::Cell => {}
            reached => return reached,
        }
        self.occupy(Some(to));
        let player = &mut *self.player;
        (player.came_from, player.at, player.moving) = (from, to, true);
        player.pace = player.next_pace.take().unwrap_or(player.pace);
        player.remaining = CELL - CELL / player.pace;
        if let Some(prints) = self.world.footprints.get_mut(from.index()) {
            prints.player = self.world.clock.ticks;
        }
        if player.in_play {
            player.advanced = true;
            self.leave_trail(from);
            if self.player.remaining == 0 {
                self.complete_step();
            }
        }
        Reached::Cell
    }

    fn leave_trail(&mut self, at: At) {
        let player = &*self.player;
        if let Some(extra) = player.trail.filter(|_| self.tile(at) == EMPTY) {
            let extra = if player.gravity && player.facing == Way::UP { -1 } else { extra };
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
            self.feel_gravity();
            self.complete_step();
        }
    }

    /// Finishes a step at once, while the clock runs on and the rest of the level stands still.
    pub(super) fn rush_step(&mut self) {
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

        let (way, entered) = (self.player.facing, self.tile(at));
        self.player_did(from, self.tile(from), [Event::LeftByPlayer, Event::PlayerLeaves], way);
        // What is being pushed is still in the cell, and has not been entered.
        if !self.player.pushing {
            self.player_did(at, entered, [Event::EnteredByPlayer, Event::PlayerEnters], way.back());
        }
        self.announce(at, self.player.body, Signal::on(Event::MoveOf, way));
        self.take_risks(at, Way::NONE);
        self.touch_player(at);
        if !self.player.pushing {
            self.touch_elements(at);
        }
        if self.rules.settings.finish_dig_collect && (self.player.digging || self.player.collecting)
        {
            let event = if self.player.digging { Event::PlayerDigs } else { Event::PlayerCollects };
            if let Some(taken) = self.player.last_taken {
                self.announce(at, taken, Signal::by_player(event, self.player.facing.back()));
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
