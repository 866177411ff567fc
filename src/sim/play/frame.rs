//! The order of things in a frame, and which cells get a turn.

use super::Game;
use crate::model::element::{Element, Property};
use crate::model::tape::{Keys, Mouse};
use crate::sim::cause_log::Cause;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::Behaviour;
use crate::sim::state::{CellId, Mark, Scan};

impl Game<'_> {
    pub(in crate::sim) fn play_frame(&mut self, keys: Keys, mouse: Mouse) {
        self.world.clock.frame += 1;
        self.begin_cause(|_| Cause::Player);
        self.field.marks.clear();
        self.player_turn(keys);
        self.age_cells();
        self.click(mouse);
        self.take_turns();
        self.run_explosions();
        self.begin_cause(|_| Cause::Timer);
        self.run_switch_timers();
        // The game wastes one draw a frame, so that the time of an event changes what it draws.
        self.random.next();
        self.run_level_time();
        self.tick();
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

    /// Ages the state of each cell by a frame, and clears the marks that the player's turn has
    /// left.
    ///
    /// The game does this cell by cell, and finishes snaps as it comes to them. So the marks that a
    /// finished snap sets survive only in the cells that the scan has already passed.
    fn age_cells(&mut self) {
        let (mut scan, mut cleared_to) = (self.scan(), None);
        let start = scan.last;
        while let Some(at) = self.field.recently_written.next(&mut scan) {
            let element = self.tile(at);
            if !matches!(element, Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING) {
                self.field.age(at);
                continue;
            }
            let cell = self.cell_mut(at);
            cell.wait = cell.wait.wrapping_sub(1);
            if cell.wait <= 0 {
                self.clear_marks_between(cleared_to.replace(scan.last).unwrap_or(start), scan.last);
                match element {
                    Element::PLAYER_IS_LEAVING => self.clear(at),
                    _ => self.finish_snap(at),
                }
                self.field.marks.unset(at, Mark::HALTED);
                self.follow_scan_mode(&mut scan);
            }
            self.cell_mut(at).recent.age();
        }
        match cleared_to {
            Some(last) => self.clear_marks_between(last, self.field.scan(!scan.backwards).last),
            None => self.field.marks.clear(),
        }
    }

    fn clear_marks_between(&mut self, from: usize, to: usize) {
        self.field.marks.clear_range(if from < to { from + 1..to + 1 } else { to..from });
    }

    #[inline]
    fn take_turns(&mut self) {
        let mut scan = self.scan();
        while let Some(at) = self.field.awake.next(&mut scan) {
            if !self.try_fast_turn(at, self.traits(self.tile(at))) {
                self.take_turn(at);
                self.follow_scan_mode(&mut scan);
            }
        }
    }

    #[inline(never)]
    fn take_turn(&mut self, at: CellId) {
        let element = self.tile(at);
        let mut traits = self.traits(element);
        if traits.is(Property::Inactive) {
            return self.field.awake.remove(at);
        }
        self.begin_cause(|field| Cause::Turn { cell: field.pos(at), element });
        let cell = self.cell(at);
        if (traits.delay_page.is_some() || cell.countdown != 0) && !self.is_marked(at, Mark::HALTED)
        {
            self.count_down(at, traits.delay_page.unwrap_or(0));
            traits = self.traits(self.tile(at));
        }
        // The game goes on with the traits from before these events, even if they change the
        // element.
        if traits.watched_sides != DirMask::NONE
            || (self.rules.watches_neighbours && self.has_player(at))
        {
            let element = self.tile(at);
            if !self.rules.formula(element).is_some_and(|it| self.try_formula(at, element, it)) {
                self.raise_next_to_events(at);
            }
        }
        if self.is_moving(at) {
            if traits.behaviour != Behaviour::StayPut {
                self.advance(at);
            }
        } else if traits.is(Property::CanFall) || traits.is(Property::CanMove) {
            self.try_start_move(at);
        } else {
            self.run_behaviour(at, traits.behaviour);
        }
    }

    #[inline]
    fn run_behaviour(&mut self, at: CellId, behaviour: Behaviour) {
        match behaviour {
            Behaviour::None | Behaviour::StayPut if self.holds(at, Property::CanFall) => {}
            Behaviour::None | Behaviour::StayPut if self.traits(self.tile(at)).always_awake => {}
            Behaviour::None | Behaviour::StayPut => self.sleep_if_idle(at),
            Behaviour::BurnFuse => self.burn_fuse(at),
            Behaviour::GrowAmoeba => self.grow_amoeba(at),
            Behaviour::ShrinkAmoeba => self.shrink_amoeba(at),
            Behaviour::SpreadAmoeba => self.spread_amoeba(at),
            Behaviour::GameOfLife => self.run_game_of_life(at),
            Behaviour::OpenExit => self.try_open_exit(at),
            Behaviour::FinishWall => self.finish_wall(at),
            Behaviour::GrowWall => self.grow_wall(at),
            Behaviour::CheckFlames => self.check_flames(at),
        }
    }

    /// Stops giving turns to a cell that had nothing to do, unless it may act again by itself.
    /// [`Game::put`] wakes it when it or a cell that supports it changes.
    #[inline]
    pub(super) fn sleep_if_idle(&mut self, at: CellId) {
        let element = self.tile(at);
        let traits = self.traits(element);
        let counting =
            self.cell(at).countdown != 0 && (traits.has_pages() || element == Element::BLOCKED);
        let watched = self.rules.watches_neighbours && self.has_player(at);
        if !(traits.always_awake || counting || watched) {
            self.field.awake.remove(at);
        }
    }
}
