//! Pushing, and Sokoban's fields.

use super::interaction::{Attempt, Interaction};
use crate::model::element::{Element as E, Property};
use crate::model::level::RandomRange;
use crate::sim::dir_mask::DirMask;
use crate::sim::mechanisms::events::Deed;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CellId, PlayerId, Rest};
use crate::sim::versions::PushDraw;

impl Game<'_> {
    /// Pushes against an element for a frame. True once it moves.
    pub(super) fn push(&mut self, attempt: Attempt, was_pushing: bool) -> bool {
        let Attempt { who, at, dir, element, interaction, .. } = attempt;
        let beyond = self.step(at, dir);
        let traits = self.traits(element);
        if (interaction == Interaction::Snap && element != E::BD_ROCK)
            || self.escapes_push(at, element, dir)
        {
            return false;
        }
        let (switches, player) = (&self.rules.switches, &self.team[who]);
        let draws = match switches.push_draw {
            PushDraw::AfterPush => false,
            PushDraw::EveryFrame => !player.pushing,
            PushDraw::OncePerPush => player.push_takes.is_none(),
            PushDraw::OncePerAttempt => player.push_takes.is_none() || !was_pushing,
        };
        if draws {
            self.team[who].push_takes = Some(self.random.within(traits.push_delay));
        }
        (self.team[who].pushing, self.team[who].engaged) = (true, true);

        let digs = element.is_custom() && self.custom_may_enter(beyond, element);
        let onto_field =
            traits.is(Property::SbElement) && self.tile(beyond) == E::SOKOBAN_FIELD_EMPTY;
        if !(self.is_free(beyond) || onto_field || digs)
            || self.would_rather_sidestep(who, dir, interaction)
        {
            return false;
        }
        let pushed_for = *self.team[who].pushed_for.get_or_insert(0);
        let is_instant = matches!(element, E::SPRING | E::BALLOON)
            || (switches.pushes_are_instant && !self.after_tape);
        if Some(pushed_for) < self.team[who].push_takes && !is_instant {
            if !switches.waiting_push_takes_time {
                self.team[who].stride.rest = Rest::Over;
            }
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
            Interaction::Step { .. } => self.actor_mut(at).progress = dir.sign(),
        }
        self.shove(at, beyond);
        self.team[who].push_takes = (switches.push_draw == PushDraw::AfterPush)
            .then(|| self.random.within(traits.push_delay));
        if switches.push_events_come_first {
            self.player_did(who, at, element, Deed::PUSH, dir.opposite());
        }
        true
    }

    /// `element` has arrived in `at` from a push.
    pub(in crate::sim::mechanisms) fn finish_push(
        &mut self,
        who: PlayerId,
        at: CellId,
        element: E,
        dir: DirMask,
    ) {
        if !self.rules.switches.push_events_come_first {
            self.player_did(who, at, element, Deed::PUSH, dir.opposite());
        }
        if element == E::EMC_ANDROID {
            self.actor_mut(at).pause = 1;
        }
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
        let outruns = || self.actor(at).heading == dir && self.stride(at, dir).abs() > 4;
        traits.is(Property::CanMove) && (slips_aside() || outruns())
    }

    /// With two directions held, the player pushes only if the other direction is blocked.
    fn would_rather_sidestep(&self, who: PlayerId, dir: DirMask, interaction: Interaction) -> bool {
        let Interaction::Step { keys } = interaction else { return false };
        keys.is_diagonal() && {
            let aside = self.step(self.team[who].at, keys & dir.perpendicular());
            self.inside(aside) && !self.holds(aside, Property::SolidForPushing)
        }
    }

    fn shift_sokoban_object(&mut self, from: CellId, to: CellId, element: E) {
        let settings = &self.rules.settings;
        if element == E::SOKOBAN_FIELD_FULL {
            self.site_mut(from).floor = E::SOKOBAN_FIELD_EMPTY;
            self.world.shared.sokoban_fields_open += i32::from(settings.sokoban_fields_needed);
            self.world.shared.sokoban_objects_loose += i32::from(settings.sokoban_objects_needed);
        }
        if self.tile(to) == E::SOKOBAN_FIELD_EMPTY {
            self.site_mut(to).floor = E::SOKOBAN_FIELD_EMPTY;
            let newly_placed = self.site(from).floor == EMPTY;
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
