//! Pushing, and Sokoban's fields.

use super::reaching::{Attempt, Reach};
use crate::model::element::{Element as E, Property};
use crate::model::level::RandomRange;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::At;
use crate::sim::way::Way;

impl Game<'_> {
    /// True once the element gives way.
    pub(super) fn push(&mut self, attempt: Attempt, was_pushing: bool) -> bool {
        let Attempt { at, way, element, reach, .. } = attempt;
        let beyond = self.step(at, way);
        let traits = self.traits(element);
        if (reach == Reach::Snap && element != E::BD_ROCK) || self.escapes_push(at, element, way) {
            return false;
        }
        if self.player.push_takes.is_none() || !was_pushing {
            self.player.push_takes = Some(self.random.within(traits.push_delay));
        }
        (self.player.pushing, self.player.engaged) = (true, true);

        let digs = element.is_custom() && self.custom_may_enter(beyond, element);
        let onto_field =
            traits.is(Property::SbElement) && self.tile(beyond) == E::SOKOBAN_FIELD_EMPTY;
        if !(self.is_free(beyond) || onto_field || digs) || self.would_rather_sidestep(way, reach) {
            return false;
        }
        let pushed_for = *self.player.pushed_for.get_or_insert(0);
        if Some(pushed_for) < self.player.push_takes && !matches!(element, E::SPRING | E::BALLOON) {
            self.player.cooldown = 0;
            return false;
        }
        if digs && !self.dig_as_custom(beyond, element) {
            return false;
        }
        if traits.is(Property::SbElement) {
            self.shift_sokoban_object(at, beyond, element);
        }
        self.depart(at, way);
        match reach {
            Reach::Snap => self.advance(at),
            Reach::Step { .. } => self.cell_mut(at).progress = way.sign(),
        }
        self.cell_mut(at).pushed = true;
        self.cell_mut(beyond).pushed = true;
        self.player.push_takes = None;
        true
    }

    /// Whether the element is about to fall or move off, or cannot be pushed that way at all.
    fn escapes_push(&self, at: At, element: E, way: Way) -> bool {
        let traits = self.traits(element);
        let hovers = element == E::SPRING && self.rules.settings.use_spring_bug;
        if traits.is(Property::CanFall)
            && (way.meets(Way::VERTICAL) || (self.is_free(self.step(at, Way::DOWN)) && !hovers))
        {
            return true;
        }
        let slips_aside = || {
            let open =
                |side: Way| traits.pattern_ways.meets(side) && self.is_free(self.step(at, side));
            traits.move_delay == RandomRange::default() && (open(way.left()) || open(way.right()))
        };
        let outruns = || self.cell(at).heading == way && self.stride(at, way).abs() > 4;
        traits.is(Property::CanMove) && (slips_aside() || outruns())
    }

    /// With two directions held, the player pushes only if the other one is shut.
    fn would_rather_sidestep(&self, way: Way, reach: Reach) -> bool {
        let Reach::Step { keys } = reach else { return false };
        keys.is_diagonal() && {
            let aside = self.step(self.player.at, keys & way.across());
            self.inside(aside) && !self.holds(aside, Property::SolidForPushing)
        }
    }

    fn shift_sokoban_object(&mut self, from: At, to: At, element: E) {
        let settings = &self.rules.settings;
        if element == E::SOKOBAN_FIELD_FULL {
            self.cell_mut(from).floor = E::SOKOBAN_FIELD_EMPTY;
            self.world.shared.sokoban_fields_open += i32::from(settings.sokoban_fields_needed);
            self.world.shared.sokoban_objects_loose += i32::from(settings.sokoban_objects_needed);
        }
        if self.tile(to) == E::SOKOBAN_FIELD_EMPTY {
            self.cell_mut(to).floor = E::SOKOBAN_FIELD_EMPTY;
            let newly_placed = self.cell(from).floor == EMPTY;
            let shared = &mut self.world.shared;
            shared.sokoban_fields_open = (shared.sokoban_fields_open - 1).max(0);
            shared.sokoban_objects_loose = (shared.sokoban_objects_loose - 1).max(0);
            let complete = shared.sokoban_fields_open == 0 && shared.sokoban_objects_loose == 0;
            if newly_placed && complete && settings.auto_exit_sokoban {
                shared.exits_needed = 0;
                self.declare_solved();
            }
        }
        self.put(from, E::SOKOBAN_OBJECT);
    }
}
