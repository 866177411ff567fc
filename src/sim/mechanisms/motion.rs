//! An element between two cells. It stays in the cell that it leaves until it arrives, and
//! `BLOCKED` holds the other one for it.

use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::RandomRange;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CELL, CellId, PlayerId};

/// The two cells of a move.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub from: CellId,
    pub to: CellId,
}

/// What keeps a move going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drive {
    Own,
    Belt,
    Player(PlayerId),
}

impl Game<'_> {
    /// How far the element at `at` gets in a frame, with the sign of `dir`.
    #[inline(always)]
    pub(super) fn stride(&self, at: CellId, dir: DirMask) -> i16 {
        let element = self.tile(at);
        let traits = self.traits(element);
        let slides = traits.is(Property::CanFall) && dir.intersects(DirMask::HORIZONTAL);
        let speed = match element {
            _ if !slides => traits.speed,
            _ if self.holds(self.step(at, DirMask::DOWN), Property::BeltActive) => 2,
            Element::SPRING => 8,
            _ => traits.speed,
        };
        dir.sign() * i16::from(speed)
    }

    /// A shove counts as a player's for as long as one is in the cell.
    #[inline]
    pub(super) fn drive(&self, at: CellId) -> Drive {
        match self.actor(at).shoved {
            true => self.player_in(at).map_or(Drive::Belt, Drive::Player),
            false => Drive::Own,
        }
    }

    /// Turns the element at `at` to `dir` and, unless its speed is zero, claims the cell ahead.
    pub(super) fn start_move(&mut self, at: CellId, dir: DirMask) {
        self.field.wake(at);
        self.actor_mut(at).heading = dir;
        if self.stride(at, dir) != 0 {
            self.claim(Hop { from: at, to: self.step(at, dir) }, dir);
        }
    }

    /// Quirk: the cell gets the mover's heading and value even if something else is in it.
    #[inline]
    fn claim(&mut self, Hop { from, to }: Hop, heading: DirMask) {
        let value = self.actor(from).value;
        let claimed = self.actor_mut(to);
        (claimed.heading, claimed.value) = (heading, value);
        match self.tile(to) {
            EMPTY => self.put(to, Element::BLOCKED),
            _ => self.field.wake(to),
        }
    }

    /// Marks both cells of the move that has just started as shoved.
    pub(super) fn shove(&mut self, from: CellId, to: CellId) {
        for at in [from, to] {
            self.actor_mut(at).shoved = true;
        }
    }

    /// Moves the element at `at` on by a frame's worth.
    pub(super) fn advance(&mut self, at: CellId) {
        let actor = *self.actor(at);
        let step_delay = self.traits(self.tile(at)).step_delay;
        let progress = match self.drive(at) {
            // The player is as far into this cell as the element is out of it.
            Drive::Player(who) => {
                actor.progress.signum() * (CELL - self.team[who].stride.left.abs())
            }
            _ if step_delay == RandomRange::default() => {
                actor.progress + self.stride(at, actor.heading)
            }
            _ => match self.stutter(at, step_delay) {
                Some(progress) => progress,
                None => return,
            },
        };
        match progress.abs() {
            CELL.. => self.arrive(at),
            _ => self.actor_mut(at).progress = progress,
        }
    }

    /// A frame of a CE that pauses after each stride. Its progress, unless it is pausing now.
    #[inline(never)]
    fn stutter(&mut self, at: CellId, step_delay: RandomRange) -> Option<i16> {
        let mut actor = *self.actor(at);
        if actor.pause == 0 {
            actor.progress += self.stride(at, actor.heading);
            actor.pause = self.random.within(step_delay) as i16;
        } else {
            actor.sit_out(0);
        }
        *self.actor_mut(at) = actor;
        (actor.pause == 0).then_some(actor.progress)
    }

    /// The move that leaves the cell or has claimed it.
    fn hop_through(&self, at: CellId) -> Option<Hop> {
        let from = if self.is_moving(at) { at } else { self.origin(at) };
        let to = if from == at { self.field.neighbour(at, self.actor(at).heading) } else { at };
        self.is_moving(from).then_some(Hop { from, to })
    }

    /// Takes an element that is between two cells off the field. Either cell may be named.
    #[inline(always)]
    pub(super) fn abort_move(&mut self, at: CellId) {
        if self.in_transit(at) {
            self.remove_mover(at);
        }
    }

    #[inline(never)]
    fn remove_mover(&mut self, at: CellId) {
        let Some(Hop { from, to }) = self.hop_through(at) else { return };
        let is_claimed = self.tile(to) == Element::BLOCKED;
        // Quicksand and the like survive if only what they are letting out is hit.
        let survivor = super::sinking::emptied(self.tile(from)).filter(|_| at != from);
        self.clear(from);
        self.site_mut(from).unload();
        if is_claimed {
            self.clear(to);
        }
        if let Some(container) = survivor {
            self.put(from, container);
        }
    }

    /// Removes whatever a creature eats.
    pub(super) fn remove_eaten(&mut self, at: CellId) {
        if self.is_moving(at) {
            self.abort_move(at);
        } else {
            self.put(at, EMPTY);
        }
    }
}
