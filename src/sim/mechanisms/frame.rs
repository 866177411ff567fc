//! The order of things in a frame.

use super::Game;
use crate::model::element::Element;
use crate::model::tape::Input;
use crate::sim::cause_log::Cause;
use crate::sim::state::{CellId, Mark, Scan};

impl Game<'_> {
    pub(in crate::sim) fn play_frame(&mut self, input: &Input) {
        self.world.clock.frame += 1;
        self.begin_cause(|_| Cause::Player);
        self.player_turns(input.keys);
        self.age_cells();
        self.click(input.mouse);
        self.run_round();
        if !self.field.burning.is_empty() {
            self.run_explosions();
        }
        self.begin_cause(|_| Cause::Timer);
        self.run_switch_timers();
        // The game wastes one draw a frame, so that the time of an event changes what it draws.
        if !self.rules.switches.frames_draw_nothing {
            self.random.next();
        }
        self.run_level_time();
        self.tick(None);
        self.field.tidy();
        self.forget_changes();
    }

    /// Lets cells that have changed do so again in the players' next turn.
    fn forget_changes(&mut self) {
        if !self.rules.switches.changes_last_into_next_frame {
            self.field.flags.clear();
        }
    }

    fn run_explosions(&mut self) {
        self.exploding = true;
        let mut scan = self.scan();
        while let Some(at) = self.field.burning.next(&mut scan) {
            self.burn(at);
            self.follow_scan_mode(&mut scan);
        }
        self.exploding = false;
    }

    /// Applies a change of the scan order to a scan under way, which then turns round at its
    /// current cell.
    #[inline]
    pub(super) fn follow_scan_mode(&self, scan: &mut Scan) {
        scan.backwards = self.world.shared.scan_backwards;
    }

    /// Wears off momentum and the cells that players have left or snapped, and clears the marks of
    /// the players' turns.
    #[inline]
    fn age_cells(&mut self) {
        self.field.age();
        self.world.former.clear();
        match self.field.fading.is_empty() {
            true => self.field.flags.clear(),
            false => self.age_fading_cells(),
        }
    }

    /// The game ages cell by cell, and finishes snaps as it comes to them. So the marks that a
    /// finished snap sets survive only in the cells that the scan has already passed.
    fn age_fading_cells(&mut self) {
        let (mut scan, mut cleared_to) = (self.scan(), None);
        let start = scan.last;
        while let Some(at) = self.field.fading.next(&mut scan) {
            match self.tile(at) {
                Element::PLAYER_IS_LEAVING if self.has_faded(at) => self.clear(at),
                Element::ELEMENT_SNAPPING if self.has_faded(at) => {
                    self.clear_marks_between(
                        cleared_to.replace(scan.last).unwrap_or(start),
                        scan.last,
                    );
                    self.finish_snap(at);
                    self.field.flags.unset(at, Mark::HALTED);
                    let before = scan;
                    self.follow_scan_mode(&mut scan);
                    if scan.backwards != before.backwards {
                        self.field.correct_age(|at| {
                            i32::from(scan.will_reach(at)) - i32::from(before.will_reach(at))
                        });
                    }
                }
                _ => {}
            }
            if !matches!(self.tile(at), Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING) {
                self.field.fading.remove(at);
            }
        }
        match cleared_to {
            Some(last) => self.clear_marks_between(last, self.field.scan(!scan.backwards).last),
            None => self.field.flags.clear(),
        }
    }

    fn has_faded(&mut self, at: CellId) -> bool {
        let pause = &mut self.actor_mut(at).pause;
        *pause = pause.wrapping_sub(1);
        *pause <= 0
    }

    /// Also forgets what those cells held before, as of now.
    fn clear_marks_between(&mut self, from: usize, to: usize) {
        let cells = if from < to { from + 1..to + 1 } else { to..from };
        self.world.former.retain(|at, _| !cells.contains(&at.index()));
        self.field.flags.clear_range(cells);
    }
}
