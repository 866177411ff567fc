//! Pushing, and Sokoban's fields.

use super::interaction::{Attempt, Interaction};
use crate::model::element::{Element as E, Property};
use crate::model::level::RandomRange;
use crate::sim::dir_mask::DirMask;
use crate::sim::play::{EMPTY, Game};
use crate::sim::state::CellId;

impl Game<'_> {
    /// Pushes against an element for a frame. True once it moves.
    pub(super) fn push(&mut self, attempt: Attempt, was_pushing: bool) -> bool {
        let Attempt { at, dir, element, interaction, .. } = attempt;
        let beyond = self.step(at, dir);
        let traits = self.traits(element);
        if (interaction == Interaction::Snap && element != E::BD_ROCK)
            || self.escapes_push(at, element, dir)
        {
            return false;
        }
        if self.player.push_takes.is_none() || !was_pushing {
            self.player.push_takes = Some(self.random.within(traits.push_delay));
        }
        (self.player.pushing, self.player.engaged) = (true, true);

        let digs = element.is_custom() && self.custom_may_enter(beyond, element);
        let onto_field =
            traits.is(Property::SbElement) && self.tile(beyond) == E::SOKOBAN_FIELD_EMPTY;
        if !(self.is_free(beyond) || onto_field || digs)
            || self.would_rather_sidestep(dir, interaction)
        {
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
        self.start_move(at, dir);
        match interaction {
            Interaction::Snap => self.advance(at),
            Interaction::Step { .. } => self.cell_mut(at).progress = dir.sign(),
        }
        self.cell_mut(at).pushed = true;
        self.cell_mut(beyond).pushed = true;
        self.player.push_takes = None;
        true
    }

    /// Whether the element is about to fall or move off, or cannot be pushed that way at all.
    fn escapes_push(&self, at: CellId, element: E, dir: DirMask) -> bool {
        let traits = self.traits(element);
        let hovers = element == E::SPRING && self.rules.settings.use_spring_bug;
        if traits.is(Property::CanFall)
            && (dir.intersects(DirMask::VERTICAL)
                || (self.is_free(self.step(at, DirMask::DOWN)) && !hovers))
        {
            return true;
        }
        let slips_aside = || {
            let open = |side: DirMask| {
                traits.pattern_dirs.intersects(side) && self.is_free(self.step(at, side))
            };
            traits.move_delay == RandomRange::default() && (open(dir.left()) || open(dir.right()))
        };
        let outruns = || self.cell(at).heading == dir && self.move_step(at, dir).abs() > 4;
        traits.is(Property::CanMove) && (slips_aside() || outruns())
    }

    /// With two directions held, the player pushes only if the other direction is blocked.
    fn would_rather_sidestep(&self, dir: DirMask, interaction: Interaction) -> bool {
        let Interaction::Step { keys } = interaction else { return false };
        keys.is_diagonal() && {
            let aside = self.step(self.player.at, keys & dir.perpendicular());
            self.inside(aside) && !self.holds(aside, Property::SolidForPushing)
        }
    }

    fn shift_sokoban_object(&mut self, from: CellId, to: CellId, element: E) {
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
