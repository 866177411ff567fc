//! The turn of an element that moves by itself: steer, wait, then enter the cell ahead.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::model::level::MovePattern;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

/// What a moving element does about the cell ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NextMove {
    /// It goes there.
    Open,
    /// It stays as it is for this frame.
    Stay,
    /// It picks another direction.
    Turn,
}

impl Game<'_> {
    /// Plays that turn. True if the element has started to move.
    pub(super) fn roam(&mut self, at: CellId, element: E) -> bool {
        let traits = self.traits(element);
        if traits.is(Property::Pushable) && self.is_pushed_into(at) {
            return false;
        }
        let heading = self.actor(at).heading;
        if self.field.momentum(at).may_hit > 0 && !self.is_free(self.field.neighbour(at, heading)) {
            self.field
                .change_momentum(at, |momentum| (momentum.settling, momentum.may_hit) = (0, 0));
            self.hit_ahead(at, heading);
            if self.tile(at) != element {
                return false;
            }
        }
        if self.actor(at).pause == 0 && !self.steers_only_when_blocked(element) {
            self.steer(at);
        }
        if self.actor(at).pause != 0 {
            self.pause_is_over(at, 0);
            if element == E::DRAGON {
                self.breathe_fire(at);
            }
            if self.actor(at).pause != 0 {
                return false;
            }
        }
        match self.next_move(at, element) {
            NextMove::Open => {
                self.start_move(at, self.actor(at).heading);
                return true;
            }
            NextMove::Stay => {}
            NextMove::Turn => {
                self.steer(at);
                if traits.is(Property::DontTouch) {
                    self.check_deadly_contact(at, DirMask::NONE);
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
            Some(_) => traits.pattern_dirs != DirMask::NONE,
        }
    }

    /// Picks the next heading and wait of whatever is in the cell.
    pub(super) fn steer(&mut self, at: CellId) {
        let element = self.tile(at);
        match self.traits(element).pattern {
            Some(pattern) => self.steer_custom(at, element, pattern),
            None => self.steer_creature(at, element),
        }
    }

    /// Whether the cell is free, or holds acid that `element` can move into.
    #[inline]
    pub(super) fn is_open_to(&self, at: CellId, element: E) -> bool {
        self.is_free(at)
            || (self.tile(at) == E::ACID && self.is(element, Property::CanMoveIntoAcid))
    }

    /// Whether `element` would kill the player by entering the cell.
    #[inline]
    pub(super) fn can_kill_player_at(&self, at: CellId, element: E) -> bool {
        self.has_player(at)
            && self.is(element, Property::DontCollideWith)
            && !self.safe_from_enemies(at)
    }

    /// Deals with the cell ahead, eating or digging what is there if the element does that.
    fn next_move(&mut self, at: CellId, element: E) -> NextMove {
        let heading = self.actor(at).heading;
        let ahead = self.field.neighbour(at, heading);
        if !self.inside(ahead) {
            NextMove::Turn
        } else if self.can_kill_player_at(ahead, element) {
            self.check_deadly_contact(at, heading);
            NextMove::Stay
        } else if self.tile(ahead) == E::ACID
            && self.is(element, Property::CanMoveIntoAcid)
            && !heading.is_diagonal()
            && (heading == DirMask::DOWN || !self.rules.switches.acid_only_from_above)
        {
            self.splash(ahead);
            self.site_mut(at).cargo = E::ACID;
            NextMove::Open
        } else if !element.is_custom() {
            self.creature_next_move(at, ahead, element)
        } else if !self.custom_may_enter(ahead, element) {
            NextMove::Turn
        } else if self.dig_as_custom(ahead, element) {
            if matches!(
                self.traits(element).pattern,
                Some(MovePattern::MazeRunner | MovePattern::MazeHunter)
            ) {
                let prints = &mut self.world.last_visits[at.index()];
                prints.runner = self.world.clock.ticks;
                prints.player /= 8;
            }
            NextMove::Open
        } else {
            NextMove::Stay
        }
    }

    #[inline]
    pub(super) fn custom_may_enter(&self, at: CellId, element: E) -> bool {
        let diggable =
            || !self.has_player(at) && self.rules.matches(self.tile(at), self.traits(element).digs);
        self.inside(at)
            && (self.is_open_to(at, element) || diggable() || self.can_kill_player_at(at, element))
    }

    /// Clears the cell for the CE `digger`, and notes there what it has dug. False if it cannot.
    pub(super) fn dig_as_custom(&mut self, at: CellId, digger: E) -> bool {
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
            self.site_mut(at).charge = None;
        }
        let dug = self.rules.matches(element, self.traits(digger).digs);
        self.site_mut(at).cargo = if dug { element } else { EMPTY };
        true
    }
}
