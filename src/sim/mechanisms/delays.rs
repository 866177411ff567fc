//! When a page that can change its cell runs: after its delay, on an event, or on arrival.

use super::Game;
use crate::model::element::Element;
use crate::model::level::{ActionKind, Event};
use crate::sim::Unsupported;
use crate::sim::rules::Page;
use crate::sim::state::{CellId, Delay, Mark};

/// Why a page's time has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    AfterDelay,
    OnEvent,
}

impl<'a> Game<'a> {
    /// Lets a frame of the delay of page `number` pass, and runs the page if that was the last.
    #[inline(never)]
    pub(super) fn count_down(&mut self, at: CellId, number: u8) {
        let owner = self.occupant(at);
        if !self.traits(owner).has_pages() {
            return;
        }
        let frames = match self.actor(at).delay.frames {
            0 => self.draw_delay(at, owner, number),
            running => running,
        };
        match frames.wrapping_sub(1) {
            0 => self.come_due(at, owner, number, Due::AfterDelay),
            left => self.actor_mut(at).delay.frames = left,
        }
    }

    /// Draws the frames of a delay, with the one in which the page runs.
    #[inline]
    fn draw_delay(&mut self, at: CellId, owner: Element, number: u8) -> i16 {
        let Some(Page { spec, .. }) = self.page(at, owner, number) else { return 0 };
        let frames = |units: u16| i32::from(units).wrapping_mul(spec.delay_unit.code().into());
        let drawn =
            frames(spec.delay.fixed).wrapping_add(self.random.below(frames(spec.delay.random)));
        let lifetime = if owner.is_custom() { None } else { self.builtin_lifetime(at, owner) };
        lifetime.unwrap_or(drawn.wrapping_add(1)) as i16
    }

    /// Runs `page` because of an event.
    #[inline(always)]
    pub(super) fn trigger_change(&mut self, at: CellId, page: &Page) {
        self.mark(at, Mark::BY_EVENT);
        if let Some(new) = page.successor
            && self.tile(at) == page.owner
            && self.actor(at).delay.postponed.is_none()
            && !self.is_marked(at, Mark::CHANGED)
            && self.change_plainly(at, new)
        {
            return;
        }
        self.trigger_page(at, page.number);
    }

    /// Quirk: it is that page of whatever is in the cell by now. If that has none, the next element
    /// with pages to be put there finds its delay nearly over.
    #[inline(never)]
    fn trigger_page(&mut self, at: CellId, number: u8) {
        let owner = self.occupant(at);
        if self.traits(owner).has_pages() {
            self.come_due(at, owner, number, Due::OnEvent);
        } else {
            self.actor_mut(at).delay.frames = 1;
            self.field.wake(at);
        }
    }

    /// Nothing changes between two cells, so a mover keeps the page for its arrival.
    #[inline(always)]
    fn come_due(&mut self, at: CellId, owner: Element, number: u8, due: Due) {
        let delay = self.actor(at).delay;
        let number = delay.postponed.unwrap_or(number);
        if self.is_moving(at) {
            self.actor_mut(at).delay = Delay::until_arrival(number);
            return self.field.wake(at);
        }
        if delay != Delay::default() {
            self.actor_mut(at).delay = Delay::default();
        }
        let Some(page) = self.page(at, owner, number) else { return };
        // An event has named the page as a cause already, and the game's own timers are no pages.
        if due == Due::AfterDelay && owner.is_custom() {
            self.enter_page(at, page, delay.postponed.is_none().then_some(Event::Delay), None);
            self.run_whole_page(at, page);
            self.leave_page();
        } else {
            self.run_whole_page(at, page);
        }
    }

    #[inline(always)]
    fn run_whole_page(&mut self, at: CellId, page: &'a Page) {
        // A new seed has to be in place before the change draws from it.
        if page.spec.action.kind == ActionKind::SetRandomSeed {
            self.act(at, page);
            self.change(at, page);
        } else {
            self.change(at, page);
            self.act(at, page);
        }
    }

    #[inline(always)]
    fn page(&mut self, at: CellId, owner: Element, number: u8) -> Option<&'a Page> {
        let pages = &self.traits(owner).pages;
        let id = pages.start + u16::from(number);
        if id >= pages.end {
            self.refuse(at, Unsupported::Undefined(owner, "running a page that it does not have"));
            return None;
        }
        Some(&self.rules.pages[usize::from(id)])
    }
}
