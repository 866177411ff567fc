//! How a loose element starts to fall, roll off or ride a belt.

use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::Slipperiness;
use crate::sim::state::{At, Mark};
use crate::sim::way::Way;

/// What came of a loose element's look at the cells below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Footing {
    /// Nothing will happen until a cell nearby changes.
    Firm,
    /// It has not set off, but may do so by itself.
    Unsure,
    /// It has set off.
    Lost,
    /// Its turn is over.
    Held,
}

impl Game<'_> {
    /// The turn of an element that can fall or move, and stands in its cell.
    pub(super) fn set_off(&mut self, at: At) {
        let element = self.tile(at);
        let traits = self.traits(element);
        if self.is_marked(at, Mark::HALTED) {
            return;
        }
        let footing = match traits.is(Property::CanFall) {
            true => self.test_footing(at, element),
            false => Footing::Unsure,
        };
        let roams = traits.is(Property::CanMove) && footing != Footing::Lost;
        if footing == Footing::Held || (roams && !self.roam(at, element)) {
            return;
        }
        if self.cell(at).heading != Way::NONE {
            self.advance(at);
        } else if footing == Footing::Firm {
            self.doze(at);
        }
    }

    /// Whether the player is in the middle of pushing something into the cell.
    pub(super) fn is_pushed_into(&self, at: At) -> bool {
        let player = &*self.player;
        player.pushing && player.in_play && player.remaining != 0 && {
            let (now, before) = (self.field.pos(player.at), self.field.pos(player.came_from));
            self.field.pos(at) == now.offset(now.x - before.x, now.y - before.y)
        }
    }

    fn test_footing(&mut self, at: At, element: Element) -> Footing {
        let below = self.step(at, Way::DOWN);
        if !self.inside(below) {
            return Footing::Firm;
        }
        let beside_player =
            || [Way::LEFT, Way::RIGHT].into_iter().any(|way| self.has_player(self.step(at, way)));
        if self.is_pushed_into(at) && beside_player() {
            return Footing::Held;
        }
        if let Some(footing) = self.sink(at, element) {
            return footing;
        }
        let (ground, free) = (self.tile(below), self.is_free(below));
        let recent = self.cell(at).recent;
        let caught_up = recent.fell > 0 && (ground == Element::BLOCKED || self.has_player(below));
        if ground == Element::ACID {
            self.splash(below);
            self.depart(at, Way::DOWN);
            self.cell_mut(at).cargo = Element::ACID;
            Footing::Lost
        } else if (recent.may_land > 0 && !free) || caught_up {
            let recent = &mut self.cell_mut(at).recent;
            (recent.may_hit, recent.may_land) = (0, 0);
            self.land(at);
            Footing::Unsure
        } else if free || ground == Element::DIAMOND_BREAKING {
            let sails_on = free && element == Element::SPRING && self.rules.settings.use_spring_bug;
            if sails_on && self.cell(at).heading != Way::NONE {
                return Footing::Unsure;
            }
            self.depart(at, Way::DOWN);
            Footing::Lost
        } else if element == Element::AMOEBA_DROP {
            self.take_root(at);
            Footing::Unsure
        } else if self.is(ground, Property::BeltActive) {
            self.ride_belt(at, ground)
        } else {
            self.roll_off(at, element, below)
        }
    }

    fn roll_off(&mut self, at: At, element: Element, below: At) -> Footing {
        let ground = self.traits(self.tile(below));
        let slippery = (ground.is(Property::Slippery) && !self.has_player(below))
            || (ground.is(Property::EmSlipperyWall) && self.is(element, Property::Gem));
        if !slippery || matches!(element, Element::DX_SUPABOMB | Element::SP_DISK_ORANGE) {
            return Footing::Firm;
        }
        let open = |way| {
            let drop = self.step(below, way);
            self.is_free(self.step(at, way))
                && (self.is_free(drop) || self.tile(drop) == Element::ACID)
        };
        let left = open(Way::LEFT) && ground.slipperiness != Slipperiness::OnlyRight;
        let right = open(Way::RIGHT) && ground.slipperiness != Slipperiness::OnlyLeft;
        let under = self.cell(below);
        let way = match (left, right) {
            (false, false) => return Footing::Firm,
            _ if under.recent.arrived > 0
                || (under.progress != 0 && under.heading == Way::DOWN) =>
            {
                return Footing::Unsure;
            }
            (true, false) => Way::LEFT,
            (false, true) => Way::RIGHT,
            _ => match ground.slipperiness {
                Slipperiness::RightThenLeft => Way::RIGHT,
                Slipperiness::Random
                    if !matches!(element, Element::BD_ROCK | Element::BD_DIAMOND) =>
                {
                    self.random.either(Way::RIGHT, Way::LEFT)
                }
                _ => Way::LEFT,
            },
        };
        self.depart(at, way);
        Footing::Lost
    }

    fn ride_belt(&mut self, at: At, belt: Element) -> Footing {
        let way = self.belt_way(belt);
        let ahead = self.step(at, way);
        if way == Way::NONE || !self.is_free(ahead) {
            self.cell_mut(at).heading = Way::NONE;
            return Footing::Unsure;
        }
        self.depart(at, way);
        self.cell_mut(at).pushed = true;
        self.cell_mut(ahead).pushed = true;
        Footing::Lost
    }

    /// Throws up acid on both sides above `acid`, where nothing is about to fall.
    pub(super) fn splash(&mut self, acid: At) {
        for (side, splash) in
            [(Way::LEFT, Element::ACID_SPLASH_LEFT), (Way::RIGHT, Element::ACID_SPLASH_RIGHT)]
        {
            let at = self.field.leap(acid, Way::UP | side);
            if self.tile(at) == EMPTY
                && !self.has_player(at)
                && !self.is(self.occupant(self.step(at, Way::UP)), Property::CanFall)
            {
                self.put(at, splash);
            }
        }
    }
}
