//! The order of things in a frame, and which cells get a turn.

use super::Game;
use crate::model::element::{Element, Property};
use crate::model::tape::{Keys, Mouse};
use crate::sim::rules::Duty;
use crate::sim::state::{At, Mark, Sweep};
use crate::sim::story::Cause;
use crate::sim::way::Way;

impl Game<'_> {
    pub(in crate::sim) fn play_frame(&mut self, keys: Keys, mouse: Mouse) {
        self.world.clock.frame += 1;
        self.blame(|_| Cause::Player);
        self.field.marks.wipe();
        self.player_turn(keys);
        self.age_cells();
        self.click(mouse);
        self.take_turns();
        self.run_explosions();
        self.blame(|_| Cause::Timer);
        self.run_switch_timers();
        // The game wastes one draw a frame, so that the time of an event changes what it draws.
        self.random.next();
        self.run_level_time();
        self.tick();
    }

    fn run_explosions(&mut self) {
        self.exploding = true;
        let mut sweep = self.sweep();
        while let Some(at) = self.field.burning.next(&mut sweep) {
            self.burn(at);
            self.follow_scan_mode(&mut sweep);
        }
        self.exploding = false;
    }

    /// A scan that is under way when the order is reversed turns round where it is.
    #[inline]
    pub(super) fn follow_scan_mode(&self, sweep: &mut Sweep) {
        sweep.backwards = self.world.shared.scan_backwards;
    }

    /// Lets memories fade and wipes the marks that the player's turn has left.
    ///
    /// The game does so cell by cell, ending snaps on the way, so what a snap's end changes keeps
    /// its marks only in the cells already passed.
    fn age_cells(&mut self) {
        let (mut sweep, mut wiped_to) = (self.sweep(), None);
        let start = sweep.last;
        while let Some(at) = self.field.fresh.next(&mut sweep) {
            let element = self.tile(at);
            if !matches!(element, Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING) {
                self.field.fade(at);
                continue;
            }
            let cell = self.cell_mut(at);
            cell.wait = cell.wait.wrapping_sub(1);
            if cell.wait <= 0 {
                self.wipe_marks_past(wiped_to.replace(sweep.last).unwrap_or(start), sweep.last);
                match element {
                    Element::PLAYER_IS_LEAVING => self.clear(at),
                    _ => self.finish_snap(at),
                }
                self.field.marks.unset(at, Mark::HALTED);
                self.follow_scan_mode(&mut sweep);
            }
            self.cell_mut(at).recent.fade();
        }
        match wiped_to {
            Some(last) => self.wipe_marks_past(last, self.field.sweep(!sweep.backwards).last),
            None => self.field.marks.wipe(),
        }
    }

    fn wipe_marks_past(&mut self, from: usize, to: usize) {
        self.field.marks.wipe_range(if from < to { from + 1..to + 1 } else { to..from });
    }

    #[inline]
    fn take_turns(&mut self) {
        let mut sweep = self.sweep();
        while let Some(at) = self.field.awake.next(&mut sweep) {
            if !self.coast(at, self.traits(self.tile(at))) {
                self.take_turn(at);
                self.follow_scan_mode(&mut sweep);
            }
        }
    }

    #[inline(never)]
    fn take_turn(&mut self, at: At) {
        let element = self.tile(at);
        let mut traits = self.traits(element);
        if traits.is(Property::Inactive) {
            return self.field.awake.remove(at);
        }
        self.blame(|field| Cause::Turn { cell: field.pos(at), element });
        let cell = self.cell(at);
        if (traits.delay_page.is_some() || cell.countdown != 0) && !self.is_marked(at, Mark::HALTED)
        {
            self.count_down(at, traits.delay_page.unwrap_or(0));
            traits = self.traits(self.tile(at));
        }
        // The game goes on with the element from before this, even if it has changed by it.
        if traits.watched_sides != Way::NONE
            || (self.rules.watches_neighbours && self.has_player(at))
        {
            let element = self.tile(at);
            if !self.rules.formula(element).is_some_and(|it| self.calculate(at, element, it)) {
                self.feel_neighbours(at);
            }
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
            Duty::None | Duty::StayPut if self.traits(self.tile(at)).restless => {}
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
