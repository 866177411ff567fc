//! A player's steps: which one the keys ask for, and how it begins, goes on and ends.

use super::interaction::{Interaction, Reached};
use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::{Deed, RaisedEvent};
use crate::sim::mechanisms::{EMPTY, Game, goals};
use crate::sim::state::{CELL, CellId, Player, PlayerId, Rest};

/// The pace at which a step is completed when the next one is due, whatever the player's own.
const CATCH_UP_PACE: i16 = 8;

/// What the held directions have led to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// A step, or a run into something deadly.
    Going,
    Switching,
    Nothing,
}

/// For how many frames the cell that a player is stepping out of stays blocked, if at all.
fn trail_frames(player: &Player) -> Option<i16> {
    let (pace, extra) = (player.stride.pace, i16::from(player.trail.extra_frames));
    match player.trail.during_step {
        true if player.gravity && player.facing == DirMask::UP => Some(pace - 1),
        true => Some(pace + extra),
        false => (extra > 0).then_some(extra),
    }
}

impl Game<'_> {
    /// Answers the held directions, of which there is at most one on each axis.
    pub(super) fn walk(&mut self, who: PlayerId, held: DirMask) {
        let player = &mut self.team[who];
        match (player.in_play(), held, player.stride.rest) {
            (true, DirMask::NONE, _) => player.stop_all_actions(),
            (true, _, Rest::Over) => self.attempt_step(who, held),
            _ => {}
        }
    }

    fn attempt_step(&mut self, who: PlayerId, held: DirMask) {
        let player = &mut self.team[who];
        let origin = player.at;
        player.was_forced = std::mem::take(&mut player.forced) != DirMask::NONE;
        player.stride.rest = Rest::Owed;
        // Quirk: a change of pace in the course of catching up is lost.
        let pace = std::mem::replace(&mut player.stride.pace, CATCH_UP_PACE);
        self.finish_step_now(who);
        let player = &mut self.team[who];
        (player.stride.pace, player.engaged) = (pace, false);

        let axis = if player.went_sideways { DirMask::VERTICAL } else { DirMask::HORIZONTAL };
        let outcome = match self.try_direction(who, held, axis) {
            Outcome::Nothing => self.try_direction(who, held, axis.perpendicular()),
            outcome => outcome,
        };
        match outcome {
            Outcome::Going => self.get_going(who, origin),
            _ => self.stay_put(who, outcome),
        }
        let stride = &mut self.team[who].stride;
        if stride.rest == Rest::Owed {
            stride.rest = Rest::Frames(stride.pace);
        }
        if self.rules.switches.touches_ignore_motion {
            self.brush_neighbours(self.team[who].at);
        }
        self.remove_if_out_of_play(who);
    }

    /// Tries the direction that is held on `axis`, if there is one.
    fn try_direction(&mut self, who: PlayerId, keys: DirMask, axis: DirMask) -> Outcome {
        let (from, dir) = (self.team[who].at, keys & axis);
        if dir == DirMask::NONE || !self.team[who].in_play() {
            return Outcome::Nothing;
        }
        self.team[who].facing = dir;
        let to = self.step(from, dir);
        if self.team[who].frozen && self.inside(to) {
            self.team[who].stop_all_actions();
        }
        if !self.inside(to) || !self.stays_in_sight(who, to) {
            return Outcome::Nothing;
        }
        match self.interact(who, from, dir, Interaction::Step { keys }) {
            // An event may have taken the player elsewhere.
            Reached::Cell if self.team[who].at == from => {
                self.begin_step(who, from, to);
                Outcome::Going
            }
            Reached::Danger => Outcome::Going,
            Reached::Effect => Outcome::Switching,
            Reached::Cell | Reached::Nothing => Outcome::Nothing,
        }
    }

    fn get_going(&mut self, who: PlayerId, origin: CellId) {
        let player = &mut self.team[who];
        let course = DirMask::between(self.field.pos(origin), self.field.pos(player.at));
        if course.is_straight() {
            player.facing = course;
        }
        player.went_sideways = player.facing.intersects(DirMask::HORIZONTAL);
        (player.moving, player.pressing) = (true, None);
        (player.snapping, player.snap_held) = (false, false);
        player.release_drop_key();
    }

    fn stay_put(&mut self, who: PlayerId, outcome: Outcome) {
        let player = &mut self.team[who];
        player.moving = false;
        if outcome == Outcome::Nothing && !player.engaged {
            (player.digging, player.collecting) = (false, false);
            (player.snapping, player.pushing) = (false, false);
        }
        if !self.rules.switches.failed_step_takes_time {
            player.stride.rest = Rest::Over;
        }
        self.apply_gravity(who);
    }

    /// The player is in the new cell from a step's first frame.
    fn begin_step(&mut self, who: PlayerId, from: CellId, to: CellId) {
        self.occupy(from, None);
        self.occupy(to, Some(who));
        if let Some(visits) = self.world.last_visits.get_mut(from.index()) {
            visits.player = self.world.clock.ticks;
        }
        let player = &mut self.team[who];
        (player.came_from, player.at, player.moving) = (from, to, true);
        player.stride.begin();
        // Quirk: a player whom the new cell has put out of play gets this far too.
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
        let player = &mut self.team[who];
        if player.in_play() && player.stride.advance() {
            self.apply_gravity(who);
            self.end_step(who);
        }
    }

    /// Completes a step within this frame. The clock runs on, but nothing else moves.
    pub(super) fn finish_step_now(&mut self, who: PlayerId) {
        let mut rounds = 0..2 * CELL;
        while self.team[who].stride.is_under_way() {
            if rounds.next().is_none() {
                self.team[who].stride.left = 0;
                let what = Unsupported::Undefined(self.team[who].body, "failing to finish a step");
                return self.refuse(self.team[who].at, what);
            }
            self.continue_step(who);
            self.tick(Some(who));
        }
    }

    /// All of this happens in the step's own cells, even if the player is moved, leaves or dies.
    fn end_step(&mut self, who: PlayerId) {
        let (old, new) = (self.team[who].came_from, self.team[who].at);
        self.team[who].stride.end();
        if goals::is_way_out(self.tile(new)) {
            self.let_player_out(who);
            if self.world.shared.penguins_left == 0 || self.holds(new, Property::SpElement) {
                self.declare_solved();
            }
        }
        self.team[who].came_from = new;
        let (dir, entered) = (self.team[who].facing, self.tile(new));
        self.player_did(who, old, self.tile(old), Deed::LEAVE, dir);
        if !self.team[who].pushing {
            self.player_did(who, new, entered, Deed::ENTER, dir.opposite());
        }
        self.broadcast(new, self.team[who].body, RaisedEvent::on(Event::MoveOf, dir));
        if !self.rules.switches.touches_ignore_motion {
            self.brush_neighbours(new);
            // What is being pushed is still in the cell.
            if !self.team[who].pushing {
                self.touch_elements(new);
            }
            self.tell_of_taking(who, new);
            self.remove_if_out_of_play(who);
        }
        if self.rules.settings.count_steps {
            self.spend_time();
        }
    }

    /// Raises the dig or collect event, in a level that keeps it for the end of the step.
    fn tell_of_taking(&mut self, who: PlayerId, at: CellId) {
        let Player { digging, collecting, last_taken, facing, .. } = self.team[who];
        let is_due = self.rules.settings.finish_dig_collect && (digging || collecting);
        if let Some(taken) = last_taken.filter(|_| is_due) {
            let event = if digging { Event::PlayerDigs } else { Event::PlayerCollects };
            self.tell(who, event, at, taken, facing);
            self.team[who].last_taken = None;
        }
    }

    /// Makes a cell count as taken by a player, or by none.
    pub(in crate::sim::mechanisms) fn occupy(&mut self, at: CellId, who: Option<PlayerId>) {
        self.field.set_player(at, who);
        if self.is_watched(at) {
            self.field.wake(at);
        }
        self.field.disturb_around(at);
        self.world.changed = true;
    }

    /// What a player who comes to be in a cell risks and touches.
    pub(super) fn brush_neighbours(&mut self, at: CellId) {
        self.check_deadly_neighbours(at, DirMask::NONE);
        self.touch_player(at);
    }

    /// Quirk: a player who has been removed already is removed again.
    fn remove_if_out_of_play(&mut self, who: PlayerId) {
        if !self.team[who].in_play() {
            self.remove_player(who);
        }
    }
}
