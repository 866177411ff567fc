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
    /// The turn of an element that can fall or move, and is not moving yet.
    pub(super) fn try_start_move(&mut self, at: CellId) {
        let element = self.tile(at);
        let traits = self.traits(element);
        if self.is_marked(at, Mark::HALTED) {
            return;
        }
        let fall_check = match traits.is(Property::CanFall) {
            true => self.check_fall(at, element),
            false => FallCheck::Waiting,
        };
        let roams = traits.is(Property::CanMove) && fall_check != FallCheck::Moving;
        if fall_check == FallCheck::TurnOver || (roams && !self.roam(at, element)) {
            return;
        }
        if self.cell(at).heading != DirMask::NONE {
            self.advance(at);
        } else if fall_check == FallCheck::Stable {
            self.sleep_if_idle(at);
        }
    }

    /// Whether the player is in the middle of pushing something into the cell.
    pub(super) fn is_pushed_into(&self, at: CellId) -> bool {
        let player = &*self.player;
        player.pushing && player.in_play && player.remaining != 0 && {
            let (now, before) = (self.field.pos(player.at), self.field.pos(player.came_from));
            self.field.pos(at) == now.offset(now.x - before.x, now.y - before.y)
        }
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
        let recent = self.cell(at).recent;
        let caught_up = recent.fell > 0 && (ground == Element::BLOCKED || self.has_player(below));
        if ground == Element::ACID {
            self.splash(below);
            self.start_move(at, DirMask::DOWN);
            self.cell_mut(at).stored = Element::ACID;
            FallCheck::Moving
        } else if (recent.may_land > 0 && !free) || caught_up {
            let recent = &mut self.cell_mut(at).recent;
            (recent.may_hit, recent.may_land) = (0, 0);
            self.land(at);
            FallCheck::Waiting
        } else if free || ground == Element::DIAMOND_BREAKING {
            let sails_on = free && element == Element::SPRING && self.rules.settings.use_spring_bug;
            if sails_on && self.cell(at).heading != DirMask::NONE {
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
        let under = self.cell(below);
        let dir = match (left, right) {
            (false, false) => return FallCheck::Stable,
            _ if under.recent.arrived > 0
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
            self.cell_mut(at).heading = DirMask::NONE;
            return FallCheck::Waiting;
        }
        self.start_move(at, dir);
        self.cell_mut(at).pushed = true;
        self.cell_mut(ahead).pushed = true;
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
