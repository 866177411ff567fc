//! The turn of an element that moves by itself: steer, wait, then enter the cell ahead.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::model::level::MovePattern;
use crate::sim::state::At;
use crate::sim::way::Way;

/// What a mover makes of the cell ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prospect {
    /// It goes there.
    Open,
    /// It stays as it is for this frame.
    Stay,
    /// It picks another way.
    Turn,
}

impl Game<'_> {
    /// True if the element has set off.
    pub(super) fn roam(&mut self, at: At, element: E) -> bool {
        let traits = self.traits(element);
        if traits.is(Property::Pushable) && self.is_pushed_into(at) {
            return false;
        }
        let cell = self.cell(at);
        if cell.recent.may_hit > 0 && !self.is_free(self.field.leap(at, cell.heading)) {
            let cell = self.cell_mut(at);
            (cell.recent.arrived, cell.recent.may_hit) = (0, 0);
            let heading = cell.heading;
            self.hit_ahead(at, heading);
            if self.tile(at) != element {
                return false;
            }
        }
        if self.cell(at).wait == 0 && !self.steers_only_when_blocked(element) {
            self.steer(at);
        }
        if self.cell(at).wait != 0 {
            let cell = self.field.busy_cell_mut(at);
            cell.wait = cell.wait.wrapping_sub(1);
            if element == E::DRAGON {
                self.breathe_fire(at);
            }
            if self.cell(at).wait != 0 {
                return false;
            }
            self.field.fresh.insert(at);
        }
        match self.prospect(at, element) {
            Prospect::Open => {
                self.depart(at, self.cell(at).heading);
                return true;
            }
            Prospect::Stay => {}
            Prospect::Turn => {
                self.steer(at);
                if traits.is(Property::DontTouch) {
                    self.endanger(at, Way::NONE);
                }
            }
        }
        false
    }

    fn steers_only_when_blocked(&self, element: E) -> bool {
        use MovePattern::*;
        let traits = self.traits(element);
        match traits.pattern {
            None => matches!(element, E::YAMYAM | E::DARK_YAMYAM | E::PACMAN),
            Some(
                TurningLeft | TurningRight | TurningLeftRight | TurningRightLeft | TurningRandom,
            ) => true,
            Some(_) => traits.pattern_ways != Way::NONE,
        }
    }

    /// Picks the next heading and wait of whatever is in the cell.
    pub(super) fn steer(&mut self, at: At) {
        let element = self.tile(at);
        match self.traits(element).pattern {
            Some(pattern) => self.steer_custom(at, element, pattern),
            None => self.steer_creature(at, element),
        }
    }

    /// Whether the cell is free, or acid that `element` does not shy from.
    #[inline]
    pub(super) fn is_open_to(&self, at: At, element: E) -> bool {
        self.is_free(at)
            || (self.tile(at) == E::ACID && self.is(element, Property::CanMoveIntoAcid))
    }

    /// Whether `element` would kill the player by entering the cell.
    #[inline]
    pub(super) fn is_prey_of(&self, at: At, element: E) -> bool {
        self.has_player(at)
            && self.is(element, Property::DontCollideWith)
            && !self.safe_from_enemies(at)
    }

    /// Deals with the cell ahead, eating or digging what is there if the element does that.
    fn prospect(&mut self, at: At, element: E) -> Prospect {
        let heading = self.cell(at).heading;
        let ahead = self.field.leap(at, heading);
        if !self.inside(ahead) {
            Prospect::Turn
        } else if self.is_prey_of(ahead, element) {
            self.endanger(at, heading);
            Prospect::Stay
        } else if self.tile(ahead) == E::ACID
            && self.is(element, Property::CanMoveIntoAcid)
            && !heading.is_diagonal()
        {
            self.splash(ahead);
            self.cell_mut(at).cargo = E::ACID;
            Prospect::Open
        } else if !element.is_custom() {
            self.creature_prospect(at, ahead, element)
        } else if !self.custom_may_enter(ahead, element) {
            Prospect::Turn
        } else if self.dig_as_custom(ahead, element) {
            if matches!(
                self.traits(element).pattern,
                Some(MovePattern::MazeRunner | MovePattern::MazeHunter)
            ) {
                let prints = &mut self.world.footprints[at.index()];
                prints.runner = self.world.clock.ticks;
                prints.player /= 8;
            }
            Prospect::Open
        } else {
            Prospect::Stay
        }
    }

    #[inline]
    pub(super) fn custom_may_enter(&self, at: At, element: E) -> bool {
        let diggable =
            || !self.has_player(at) && self.rules.matches(self.tile(at), self.traits(element).digs);
        self.inside(at)
            && (self.is_open_to(at, element) || diggable() || self.is_prey_of(at, element))
    }

    /// Clears the cell for the CE `digger`, and notes there what it has dug. False if it cannot.
    pub(super) fn dig_as_custom(&mut self, at: At, digger: E) -> bool {
        let element = self.tile(at);
        if !self.is_free(at) {
            let traits = self.traits(element);
            if traits.is(Property::Indestructible)
                && !traits.is(Property::Diggable)
                && !traits.is(Property::Collectible)
            {
                return false;
            }
            self.leave_colony(at, element);
            if self.is_moving(at) {
                self.abort_move(at);
            } else {
                self.clear(at);
            }
            self.cell_mut(at).blast = None;
        }
        let dug = self.rules.matches(element, self.traits(digger).digs);
        self.cell_mut(at).cargo = if dug { element } else { EMPTY };
        true
    }
}
