//! The order of things in a frame, and which cells get a turn.

use super::Game;
use crate::element::{Element, Property};
use crate::sim::rules::Duty;
use crate::sim::state::{At, CellSet, Field};
use crate::sim::story::Cause;
use crate::tape::{Keys, Mouse};

impl Game<'_> {
    pub(in crate::sim) fn play_frame(&mut self, keys: Keys, mouse: Mouse) {
        self.world.clock.frame += 1;
        self.blame(|_| Cause::Player);
        self.player_turn(keys);
        self.each(|field| &field.fresh, Self::age);
        self.click(mouse);
        self.each(|field| &field.awake, Self::take_turn);
        self.exploding = true;
        self.each(|field| &field.burning, Self::burn);
        self.exploding = false;
        self.blame(|_| Cause::Timer);
        self.run_switch_timers();
        // The game wastes one draw a frame, so that the time of an event changes what it draws.
        self.random.next();
        self.run_level_time();
        self.tick();
    }

    /// Visits the members of a set in the scan order, which a CE can reverse at any moment.
    #[inline]
    fn each(&mut self, set: impl Fn(&Field) -> &CellSet, visit: impl Fn(&mut Self, At)) {
        let mut sweep = self.sweep();
        while let Some(at) = set(self.field).next(&mut sweep) {
            visit(self, at);
            self.follow_scan_mode(&mut sweep);
        }
    }

    /// A scan that is under way when the order is reversed turns round where it is.
    #[inline]
    pub(super) fn follow_scan_mode(&self, sweep: &mut crate::sim::state::Sweep) {
        sweep.backwards = self.world.shared.scan_backwards;
    }

    /// Lets every cell change again. The game does so before the player's turn and after it.
    pub(super) fn allow_changes(&mut self) {
        let mut sweep = self.field.sweep(false);
        while let Some(at) = self.field.fresh.next(&mut sweep) {
            if self.cell(at).recent.changed || self.cell(at).recent.by_event {
                let recent = &mut self.field.busy_cell_mut(at).recent;
                (recent.changed, recent.by_event) = (false, false);
            }
        }
    }

    #[inline]
    fn age(&mut self, at: At) {
        let lingers = |tile| matches!(tile, Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING);
        self.field.forget_former_tile(at);
        if !lingers(self.tile(at)) {
            return self.field.fade(at);
        }
        let cell = self.cell_mut(at);
        (cell.recent.changed, cell.recent.by_event) = (false, false);
        cell.wait = cell.wait.wrapping_sub(1);
        if cell.wait <= 0 {
            match self.tile(at) {
                Element::PLAYER_IS_LEAVING => self.clear(at),
                _ => self.finish_snap(at),
            }
        }
        // A change that this has set off counts for the rest of the frame.
        let recent = &mut self.cell_mut(at).recent;
        let flags = (recent.changed, recent.by_event);
        recent.fade();
        (recent.changed, recent.by_event) = flags;
    }

    #[inline]
    fn take_turn(&mut self, at: At) {
        let element = self.tile(at);
        let mut traits = self.traits(element);
        if traits.is(Property::Inactive) {
            return self.field.awake.remove(at);
        }
        self.blame(|field| Cause::Turn { cell: field.pos(at), element });
        let cell = self.cell(at);
        if (traits.delay_page.is_some() || cell.countdown != 0) && !cell.recent.halted {
            self.count_down(at, traits.delay_page.unwrap_or(0));
            traits = self.traits(self.tile(at));
        }
        // The game goes on with the element from before this, even if it has changed by it.
        if self.rules.watches_neighbours {
            self.feel_neighbours(at);
        }
        if self.is_moving(at) {
            if traits.duty != Duty::StayPut {
                self.advance(at);
            }
        } else if traits.is(Property::CanFall) || traits.is(Property::CanMove) {
            self.set_off(at);
        } else {
            self.do_duty(at, traits.duty);
        }
    }

    #[inline]
    fn do_duty(&mut self, at: At, duty: Duty) {
        match duty {
            Duty::None | Duty::StayPut if self.holds(at, Property::CanFall) => {}
            Duty::None | Duty::StayPut => self.doze(at),
            Duty::BurnFuse => self.burn_fuse(at),
            Duty::Swell => self.swell(at),
            Duty::Shrink => self.shrink(at),
            Duty::Spread => self.spread(at),
            Duty::Live => self.live(at),
            Duty::AwaitGoals => self.await_goals(at),
            Duty::Harden => self.harden(at),
            Duty::Expand => self.expand(at),
            Duty::Flicker => self.flicker(at),
        }
    }

    /// Leaves a cell that had nothing to do out of later frames, unless it may have by itself.
    /// [`Game::put`] wakes it when it or a cell that supports it changes.
    #[inline]
    pub(super) fn doze(&mut self, at: At) {
        let element = self.tile(at);
        let traits = self.traits(element);
        let counting =
            self.cell(at).countdown != 0 && (traits.has_pages() || element == Element::BLOCKED);
        let watched = self.rules.watches_neighbours && self.has_player(at);
        if !(traits.restless || counting || watched) {
            self.field.awake.remove(at);
        }
    }
}
