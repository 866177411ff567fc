//! From held directions to a step into a neighbouring cell, and what its end sets off.

use super::interaction::{Interaction, Reached};
use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::{Deed, RaisedEvent};
use crate::sim::mechanisms::goals::is_way_out;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CELL, CellId, Player, PlayerId, Rest, Stride, Trail};

impl Game<'_> {
    /// Makes a cell of the field count as taken by a player, or by none.
    pub(in crate::sim::mechanisms) fn occupy(&mut self, at: CellId, who: Option<PlayerId>) {
        self.field.set_player(at, who);
        if self.is_watched(at) {
            self.field.wake(at);
        }
        self.field.disturb_around(at);
        self.world.changed = true;
    }

    /// Tries each held direction until one has an effect, first the axis that was not taken last.
    pub(super) fn walk(&mut self, who: PlayerId, held: DirMask) {
        let player = &mut self.team[who];
        match (player.in_play(), held, player.stride.rest) {
            (true, DirMask::NONE, _) => return player.stop_all_actions(),
            (true, _, Rest::Over) => player.stride.rest = Rest::Owed,
            _ => return,
        }
        // A step that is still under way is finished at normal speed.
        let (start, pace) = (player.at, std::mem::replace(&mut player.stride.pace, 8));
        player.was_forced = std::mem::take(&mut player.forced) != DirMask::NONE;
        self.finish_step_now(who);
        let player = &mut self.team[who];
        (player.stride.pace, player.engaged) = (pace, false);

        let first = if player.went_sideways { DirMask::VERTICAL } else { DirMask::HORIZONTAL };
        let effect = [held & first, held & first.perpendicular()]
            .into_iter()
            .filter(|&dir| dir != DirMask::NONE)
            .find_map(|dir| self.try_step(who, dir, held));
        match effect {
            Some(Reached::Cell | Reached::Danger) => self.get_going(who, start),
            _ => self.stay(who, effect.is_some()),
        }
        if let stride @ Stride { rest: Rest::Owed, .. } = &mut self.team[who].stride {
            stride.rest = Rest::Frames(stride.pace);
        }
        if self.rules.switches.touches_ignore_motion {
            self.brush_neighbours(self.team[who].at);
        }
        self.remove_if_gone(who);
    }

    /// A player who has left `start` faces away from it, and lets go of whatever they held.
    fn get_going(&mut self, who: PlayerId, start: CellId) {
        let player = &mut self.team[who];
        let way = DirMask::between(self.field.pos(start), self.field.pos(player.at));
        player.facing = if way.is_straight() { way } else { player.facing };
        player.went_sideways = player.facing.intersects(DirMask::HORIZONTAL);
        (player.moving, player.snapping, player.snap_held) = (true, false, false);
        player.pressing = None;
        player.release_drop_key();
    }

    /// A player who gets nowhere may try again in the next frame, or fall.
    fn stay(&mut self, who: PlayerId, has_switched: bool) {
        let player = &mut self.team[who];
        player.moving = false;
        if !has_switched && !player.engaged {
            (player.digging, player.collecting, player.snapping, player.pushing) =
                Default::default();
        }
        if !self.rules.switches.failed_step_takes_time {
            player.stride.rest = Rest::Over;
        }
        self.apply_gravity(who);
    }

    /// Turns the player to `dir`, and steps there if the cell opens.
    fn try_step(&mut self, who: PlayerId, dir: DirMask, keys: DirMask) -> Option<Reached> {
        let from = self.team[who].in_play().then_some(self.team[who].at)?;
        self.team[who].facing = dir;
        let to = Some(self.step(from, dir)).filter(|&to| self.inside(to))?;
        if self.team[who].frozen {
            self.team[who].stop_all_actions();
        }
        self.stays_in_sight(who, to).then_some(())?;
        let reached = self.interact(who, from, dir, Interaction::Step { keys });
        match reached {
            Reached::Nothing => return None,
            // An event of the opening cell may have taken the player elsewhere.
            Reached::Cell if self.team[who].at != from => return None,
            Reached::Cell => self.begin_step(who, from, to),
            Reached::Effect | Reached::Danger => {}
        }
        Some(reached)
    }

    /// The player counts as being in the new cell from the step's first frame on.
    fn begin_step(&mut self, who: PlayerId, from: CellId, to: CellId) {
        self.occupy(from, None);
        self.occupy(to, Some(who));
        if let Some(visits) = self.world.last_visits.get_mut(from.index()) {
            visits.player = self.world.clock.ticks;
        }
        let player = &mut self.team[who];
        (player.came_from, player.at, player.moving) = (from, to, true);
        player.stride.begin();
        if !player.in_play() {
            return;
        }
        player.stride.advanced = true;
        if let Some(frames) = trail_frames(player).filter(|_| self.tile(from) == EMPTY) {
            self.actor_mut(from).pause = frames + 1;
            self.put(from, Element::PLAYER_IS_LEAVING);
        }
        if !self.team[who].stride.is_under_way() {
            self.end_step(who);
        }
    }

    #[inline]
    pub(super) fn continue_step(&mut self, who: PlayerId) {
        if self.team[who].in_play() && self.team[who].stride.advance() {
            self.apply_gravity(who);
            self.end_step(who);
        }
    }

    /// Finishes a step at once, while the clock runs on and the rest of the level stands still.
    pub(super) fn finish_step_now(&mut self, who: PlayerId) {
        for _ in 0..2 * CELL {
            if !self.team[who].stride.is_under_way() {
                return;
            }
            self.continue_step(who);
            self.tick(Some(who));
        }
        let Player { at, body, .. } = self.team[who];
        self.team[who].stride.left = 0;
        self.refuse(at, Unsupported::Undefined(body, "failing to finish a step"));
    }

    /// Each consequence sees the player and the cells as the one before has left them.
    fn end_step(&mut self, who: PlayerId) {
        let Player { came_from, at, .. } = self.team[who];
        self.team[who].stride.end();
        self.take_exit(who, at);
        self.team[who].came_from = at;
        self.announce_step(who, came_from, at);
        if !self.rules.switches.touches_ignore_motion {
            self.brush_neighbours(at);
            // What is being pushed is still in the cell.
            if !self.team[who].pushing {
                self.touch_elements(at);
            }
            self.announce_taking(who, at);
            self.remove_if_gone(who);
        }
        if self.rules.settings.count_steps {
            self.spend_time();
        }
    }

    /// Only a Supaplex exit does not wait for the penguins.
    fn take_exit(&mut self, who: PlayerId, at: CellId) {
        if is_way_out(self.tile(at)) {
            self.let_player_out(who);
            if self.world.shared.penguins_left == 0 || self.holds(at, Property::SpElement) {
                self.declare_solved();
            }
        }
    }

    fn announce_step(&mut self, who: PlayerId, from: CellId, to: CellId) {
        let (dir, entered) = (self.team[who].facing, self.tile(to));
        self.player_did(who, from, self.tile(from), Deed::LEAVE, dir);
        if !self.team[who].pushing {
            self.player_did(who, to, entered, Deed::ENTER, dir.opposite());
        }
        self.broadcast(to, self.team[who].body, RaisedEvent::on(Event::MoveOf, dir));
    }

    fn announce_taking(&mut self, who: PlayerId, at: CellId) {
        let Player { digging, collecting, facing, last_taken, .. } = self.team[who];
        let is_due = self.rules.settings.finish_dig_collect && (digging || collecting);
        if let Some(taken) = last_taken.filter(|_| is_due) {
            let event = if digging { Event::PlayerDigs } else { Event::PlayerCollects };
            self.tell(who, event, at, taken, facing);
            self.team[who].last_taken = None;
        }
    }

    /// What a player who comes to be in `at` risks and touches there.
    pub(super) fn brush_neighbours(&mut self, at: CellId) {
        self.check_deadly_neighbours(at, DirMask::NONE);
        self.touch_player(at);
    }

    fn remove_if_gone(&mut self, who: PlayerId) {
        if !self.team[who].in_play() {
            self.remove_player(who);
        }
    }
}

/// For how long the cell that `player` has just left stays blocked, if at all.
fn trail_frames(player: &Player) -> Option<i16> {
    let (pace, climbs) = (player.stride.pace, player.gravity && player.facing == DirMask::UP);
    match player.trail {
        Trail { during_step: true, .. } if climbs => Some(pace - 1),
        Trail { during_step: true, extra_frames } => Some(pace + i16::from(extra_frames)),
        Trail { extra_frames, .. } => (extra_frames > 0).then_some(extra_frames.into()),
    }
}
