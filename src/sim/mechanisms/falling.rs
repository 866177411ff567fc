//! How a loose element starts to fall, roll off or ride a belt.

use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::Slipperiness;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark};

/// The result of checking whether an element can fall, roll off or ride a belt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FallCheck {
    /// Nothing will happen until a cell nearby changes.
    Stable,
    /// The element has not started to move, but may later without any change nearby.
    Waiting,
    /// The element has started to move.
    Moving,
    /// The element's turn is over.
    TurnOver,
}

impl Game<'_> {
    /// The turn of an element that can fall or move, and is not moving yet. True if it has done
    /// nothing, and will not until a cell nearby changes.
    #[inline(never)]
    pub(super) fn try_start_move(&mut self, at: CellId) -> bool {
        let element = self.tile(at);
        let traits = self.traits(element);
        if self.is_marked(at, Mark::HALTED) {
            return false;
        }
        let fall_check = match traits.is(Property::CanFall) {
            true => self.check_fall(at, element),
            false => FallCheck::Waiting,
        };
        let roams = traits.is(Property::CanMove) && fall_check != FallCheck::Moving;
        let is_held = match element {
            Element::BALLOON => self.is_becalmed(at),
            _ => fall_check == FallCheck::Stable && self.actor(at).heading == DirMask::NONE,
        };
        let is_stable = is_held
            && !(roams && (self.actor(at).pause != 0 || self.field.momentum(at).may_hit > 0));
        self.world.balloons_rest |= is_stable && element == Element::BALLOON;
        let goes_on = fall_check != FallCheck::TurnOver && (!roams || self.roam(at, element));
        // Quirk: a heading that is left in the cell moves a loose element, with no cell claimed.
        if goes_on && self.actor(at).heading != DirMask::NONE {
            self.advance(at);
        }
        is_stable
    }

    /// Whether a player is in the middle of pushing something into the cell.
    #[inline]
    pub(super) fn is_pushed_into(&self, at: CellId) -> bool {
        let mut pushers = self.team.in_play().filter(|it| it.pushing && it.stride.is_under_way());
        pushers.any(|player| {
            let (now, before) = (self.field.pos(player.at), self.field.pos(player.came_from));
            self.field.pos(at) == now.offset(now.x - before.x, now.y - before.y)
        })
    }

    /// Whether an element that has just arrived lands on what has got in below it since.
    #[inline]
    fn lands_late(&self, at: CellId, below: CellId) -> bool {
        let (switches, momentum) = (&self.rules.switches, self.field.momentum(at));
        let is_claimed = self.tile(below) == Element::BLOCKED;
        if switches.rocks_hit_arrivals_after_any_move {
            return momentum.settling > 0 && is_claimed && !self.actor(below).shoved;
        }
        let catches_up = momentum.falling > 0 && (is_claimed || self.has_player(below));
        (momentum.may_land > 0 && !self.is_free(below))
            || (catches_up && !switches.rocks_never_catch_up)
    }

    fn check_fall(&mut self, at: CellId, element: Element) -> FallCheck {
        let below = self.step(at, DirMask::DOWN);
        if !self.inside(below) {
            return FallCheck::Stable;
        }
        let beside_player = || {
            [DirMask::LEFT, DirMask::RIGHT]
                .into_iter()
                .any(|dir| self.has_player(self.step(at, dir)))
        };
        if self.is_pushed_into(at) && beside_player() {
            return FallCheck::TurnOver;
        }
        if let Some(fall_check) = self.sink(at, element) {
            return fall_check;
        }
        let (ground, free) = (self.tile(below), self.is_free(below));
        if ground == Element::ACID {
            self.splash(below);
            self.start_move(at, DirMask::DOWN);
            self.site_mut(at).cargo = Element::ACID;
            FallCheck::Moving
        } else if self.lands_late(at, below) {
            self.field
                .change_momentum(at, |momentum| (momentum.may_hit, momentum.may_land) = (0, 0));
            self.land(at);
            FallCheck::Waiting
        } else if free || ground == Element::DIAMOND_BREAKING {
            let sails_on = free && element == Element::SPRING && self.rules.settings.use_spring_bug;
            if sails_on && self.actor(at).heading != DirMask::NONE {
                return FallCheck::Waiting;
            }
            self.start_move(at, DirMask::DOWN);
            FallCheck::Moving
        } else if element == Element::AMOEBA_DROP {
            self.land_amoeba_drop(at);
            FallCheck::Waiting
        } else if self.is(ground, Property::BeltActive) {
            self.ride_belt(at, ground)
        } else {
            self.roll_off(at, element, below)
        }
    }

    fn roll_off(&mut self, at: CellId, element: Element, below: CellId) -> FallCheck {
        let ground = self.traits(self.tile(below));
        let slippery = (ground.is(Property::Slippery) && !self.has_player(below))
            || (ground.is(Property::EmSlipperyWall) && self.is(element, Property::Gem));
        if !slippery || matches!(element, Element::DX_SUPABOMB | Element::SP_DISK_ORANGE) {
            return FallCheck::Stable;
        }
        let open = |dir| {
            let drop = self.step(below, dir);
            self.is_free(self.step(at, dir))
                && (self.is_free(drop) || self.tile(drop) == Element::ACID)
        };
        let left = open(DirMask::LEFT) && ground.slipperiness != Slipperiness::OnlyRight;
        let right = open(DirMask::RIGHT) && ground.slipperiness != Slipperiness::OnlyLeft;
        let under = self.actor(below);
        let dir = match (left, right) {
            (false, false) => return FallCheck::Stable,
            _ if self.field.momentum(below).settling > 0
                || (under.progress != 0 && under.heading == DirMask::DOWN) =>
            {
                return FallCheck::Waiting;
            }
            (true, false) => DirMask::LEFT,
            (false, true) => DirMask::RIGHT,
            _ => match ground.slipperiness {
                Slipperiness::RightThenLeft => DirMask::RIGHT,
                Slipperiness::Random
                    if !matches!(element, Element::BD_ROCK | Element::BD_DIAMOND) =>
                {
                    self.random.either(DirMask::RIGHT, DirMask::LEFT)
                }
                _ => DirMask::LEFT,
            },
        };
        self.start_move(at, dir);
        FallCheck::Moving
    }

    fn ride_belt(&mut self, at: CellId, belt: Element) -> FallCheck {
        let dir = self.belt_dir(belt);
        let ahead = self.step(at, dir);
        if dir == DirMask::NONE || !self.is_free(ahead) {
            self.actor_mut(at).heading = DirMask::NONE;
            return FallCheck::Waiting;
        }
        self.start_move(at, dir);
        self.shove(at, ahead);
        FallCheck::Moving
    }

    /// Puts splashes above `acid` on both sides, except where something is about to fall in.
    pub(super) fn splash(&mut self, acid: CellId) {
        for (side, splash) in [
            (DirMask::LEFT, Element::ACID_SPLASH_LEFT),
            (DirMask::RIGHT, Element::ACID_SPLASH_RIGHT),
        ] {
            let at = self.field.neighbour(acid, DirMask::UP | side);
            if self.tile(at) == EMPTY
                && !self.has_player(at)
                && !self.is(self.occupant(self.step(at, DirMask::UP)), Property::CanFall)
            {
                self.put(at, splash);
            }
        }
    }
}
