//! How an event reaches the pages that listen for it.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::model::tape::Mouse;
use crate::sim::Unsupported;
use crate::sim::rules::{Page, PageId, Reaction};
use crate::sim::state::{At, Mark, Trigger};
use crate::sim::story::Cause;
use crate::sim::way::Way;

/// The game gives up on a chain of events that is nested deeper than this.
const DEEPEST: u32 = 1280;

/// Events can also multiply without nesting that deep, and then hang the game. The simulator gives
/// up on a frame that runs more events than this.
pub(super) const MOST_EVENTS: u32 = 10_000_000;

/// An event with its circumstances.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signal {
    pub event: Event,
    pub side: Way,
    by_player: bool,
    /// The page that made a change.
    page: Option<u8>,
}

impl From<Event> for Signal {
    fn from(event: Event) -> Self {
        Self::on(event, Way::ANY)
    }
}

impl Signal {
    pub fn on(event: Event, side: Way) -> Self {
        Self { event, side, by_player: false, page: None }
    }

    pub fn by_player(event: Event, side: Way) -> Self {
        Self { by_player: true, ..Self::on(event, side) }
    }

    pub fn change_by(page: u8) -> Self {
        Self { page: Some(page), ..Event::ChangeOf.into() }
    }

    #[inline]
    fn suits(self, page: &Page) -> bool {
        page.sides.meets(self.side) && (page.for_first_player || !self.by_player)
    }
}

impl Game<'_> {
    /// Tells `element` at `at` of an event that involves `other`. True if a page set about
    /// changing it.
    #[inline]
    pub(super) fn notify(
        &mut self,
        at: At,
        element: Element,
        signal: Signal,
        other: Option<Element>,
    ) -> bool {
        self.traits(element).listens.contains(signal.event)
            && self.run_own_pages(at, element, signal, other)
    }

    /// Tells all CEs that an event has happened to `subject` at `at`.
    #[inline]
    pub(super) fn announce(&mut self, at: At, subject: Element, signal: Signal) {
        if self.traits(subject).announces.contains(signal.event) {
            self.run_listeners(at, subject, signal);
        }
    }

    /// Tells first `element` and then all CEs that the player has done something to it.
    #[inline]
    pub(super) fn player_did(&mut self, at: At, element: Element, events: [Event; 2], side: Way) {
        self.notify(at, element, Signal::by_player(events[0], side), Some(EMPTY));
        self.announce(at, element, Signal::by_player(events[1], side));
    }

    #[inline(never)]
    fn run_own_pages(
        &mut self,
        at: At,
        element: Element,
        signal: Signal,
        other: Option<Element>,
    ) -> bool {
        let (at, element) = match self.tile(at) {
            Element::BLOCKED => (self.origin(at), self.occupant(at)),
            _ => (at, element),
        };
        self.react(at, element, signal, other)
    }

    /// The same as [`Game::notify`], for a cell that is not a reservation.
    #[inline(always)]
    pub(super) fn react(
        &mut self,
        at: At,
        element: Element,
        signal: Signal,
        other: Option<Element>,
    ) -> bool {
        if self.is_marked(at, Mark::CHANGED)
            || self.cell(at).postponed.is_some()
            || !self.descend(at)
        {
            return false;
        }
        let mut changing = false;
        let mut reactions = self.rules.reactions(element, signal.event, signal.side);
        loop {
            reactions = self.do_sums(at, element, reactions, signal, other);
            let Some((reaction, later)) = reactions.split_first() else { break };
            reactions = later;
            if self.applies(reaction, signal, other) {
                let page = &self.rules.pages[usize::from(reaction.page)];
                self.note_own_trigger(page.id, at, other, signal);
                let changes = page.spec.can_change && !changing;
                self.run_page(at, page, signal.event, changes);
                changing |= changes;
            }
        }
        self.depth -= 1;
        changing
    }

    #[inline(always)]
    pub(super) fn applies(
        &self,
        reaction: &Reaction,
        signal: Signal,
        other: Option<Element>,
    ) -> bool {
        !reaction.conditional || {
            let page = &self.rules.pages[usize::from(reaction.page)];
            let involved = || other.is_some_and(|other| self.rules.matches(other, page.trigger));
            signal.suits(page) && (!Page::names_neighbour(signal.event) || involved())
        }
    }

    #[inline]
    pub(super) fn note_own_trigger(
        &mut self,
        id: PageId,
        at: At,
        other: Option<Element>,
        signal: Signal,
    ) {
        let way = if Page::names_neighbour(signal.event) { signal.side.back() } else { Way::NONE };
        self.note_trigger(id, self.step(at, way), other, signal);
    }

    fn run_listeners(&mut self, source: At, subject: Element, signal: Signal) {
        if !self.descend(source) {
            return;
        }
        // Of one CE's pages, only the first that can change it does so. The others only act.
        let mut changed_owner = None;
        for &id in self.rules.listeners(subject, signal.event) {
            let page = &self.rules.pages[usize::from(id)];
            let pages = page.spec.trigger_pages;
            let right_page =
                signal.page.map_or(pages.0 != 0, |number| pages.contains(number.into()));
            if !(signal.suits(page) && right_page) {
                continue;
            }
            self.note_trigger(id, source, Some(subject), signal);
            let changes = page.spec.can_change && changed_owner != Some(page.owner);
            if changes {
                changed_owner = Some(page.owner);
            } else if !page.spec.has_action {
                continue;
            }
            let mut sweep = self.sweep();
            let sum = page.sum.filter(|_| !changes);
            while let Some(at) = self.tally(page, sum, &mut sweep) {
                if !self.is_marked(at, Mark::CHANGED) || self.rules.acts_after_change {
                    self.run_page(at, page, signal.event, changes);
                    self.follow_scan_mode(&mut sweep);
                }
            }
        }
        self.depth -= 1;
    }

    /// Enters one more level of events, unless the game has given up on them.
    #[inline]
    fn descend(&mut self, at: At) -> bool {
        if self.world.shared.endless_loop {
            return false;
        }
        self.world.shared.endless_loop = self.depth > DEEPEST;
        self.depth += 1;
        self.events_run += 1;
        if self.events_run > MOST_EVENTS {
            self.world.shared.endless_loop = true;
            self.refuse(at, Unsupported::Avalanche);
        }
        true
    }

    /// What last triggered the page.
    #[inline]
    pub(super) fn trigger(&self, page: &Page) -> Trigger {
        self.world.triggers[usize::from(page.id)]
    }

    #[inline(always)]
    fn note_trigger(&mut self, id: PageId, source: At, element: Option<Element>, signal: Signal) {
        self.world.triggers[usize::from(id)] = Trigger {
            fired: true,
            by_player: signal.by_player,
            element,
            side: signal.side,
            value: self.cell(source).value,
            score: element.map_or(0, |element| self.score(element)),
        };
    }

    /// Runs a triggered page in one cell, in full or only its action.
    #[inline(always)]
    fn run_page(&mut self, at: At, page: &Page, event: Event, changes: bool) {
        self.enter_page(at, page, Some(event));
        if changes {
            self.turn_page_now(at, page.number);
        } else {
            self.act(at, page);
        }
        self.leave_page();
    }

    #[inline]
    pub(super) fn enter_page(&mut self, at: At, page: &Page, event: Option<Event>) {
        if self.story.is_some() {
            self.record_page(at, page, event);
        }
    }

    #[cold]
    fn record_page(&mut self, at: At, page: &Page, event: Option<Event>) {
        let cause = Cause::Page {
            cell: self.field.pos(at),
            element: page.owner,
            page: usize::from(page.number) + 1,
            event,
            trigger: self.trigger(page).element.filter(|_| {
                event.is_some_and(|event| event.kind() == crate::model::level::EventKind::Indirect)
            }),
        };
        if let Some(story) = &mut self.story {
            story.enter(cause);
        }
    }

    #[inline]
    pub(super) fn leave_page(&mut self) {
        if let Some(story) = &mut self.story {
            story.leave();
        }
    }

    /// Passes the mouse on to the cell under it. Its buttons take the place of sides.
    pub(super) fn click(&mut self, mouse: Mouse) {
        let was_held = std::mem::replace(&mut self.world.shared.mouse_held, mouse.button != 0);
        if mouse.button == 0 {
            return;
        }
        let Some(at) = self.field.at(crate::model::grid::Pos::new(mouse.x.into(), mouse.y.into()))
        else {
            return;
        };
        self.blame(|_| Cause::Mouse);
        let side = match mouse.button {
            1 => Way::LEFT,
            2 => Way::VERTICAL,
            3 => Way::RIGHT,
            _ => Way::NONE,
        };
        let element = self.tile(at);
        let events = [
            (Event::ClickedByMouse, Event::MouseClickedOn),
            (Event::PressedByMouse, Event::MousePressedOn),
        ];
        for &(own, announced) in &events[usize::from(was_held)..] {
            self.notify(at, element, Signal::on(own, side), None);
            self.announce(at, element, Signal::on(announced, side));
        }
        let traits = self.traits(element);
        let heeded = |&(own, announced): &_| {
            traits.listens.contains(own) || traits.announces.contains(announced)
        };
        if self.rules.settings.count_steps && !was_held && events.iter().any(heeded) {
            self.spend_time();
        }
    }
}
