//! How an event reaches the pages that listen for it.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::model::tape::Mouse;
use crate::sim::Unsupported;
use crate::sim::cause_log::Cause;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Page, PageId, Reaction};
use crate::sim::state::{CellId, Mark, Trigger};

/// The game gives up on a chain of events that is nested deeper than this.
const MAX_DEPTH: u32 = 1280;

/// Events can also multiply without nesting that deep, and then hang the game. The simulator gives
/// up on a frame that runs more events than this.
pub(super) const MOST_EVENTS: u32 = 10_000_000;

/// An event, with the side, player and page that a listening page may filter on.
#[derive(Clone, Copy, Debug)]
pub(super) struct RaisedEvent {
    pub event: Event,
    pub side: DirMask,
    by_player: bool,
    /// The page that made a change.
    page: Option<u8>,
}

impl From<Event> for RaisedEvent {
    fn from(event: Event) -> Self {
        Self::on(event, DirMask::ANY)
    }
}

impl RaisedEvent {
    pub fn on(event: Event, side: DirMask) -> Self {
        Self { event, side, by_player: false, page: None }
    }

    pub fn by_player(event: Event, side: DirMask) -> Self {
        Self { by_player: true, ..Self::on(event, side) }
    }

    pub fn change_by(page: u8) -> Self {
        Self { page: Some(page), ..Event::ChangeOf.into() }
    }

    #[inline]
    fn suits(self, page: &Page) -> bool {
        page.sides.intersects(self.side) && (page.for_first_player || !self.by_player)
    }
}

impl Game<'_> {
    /// Runs the pages of `element` at `at` for an event that involves `other`. True if one of them
    /// started a change.
    #[inline]
    pub(super) fn notify(
        &mut self,
        at: CellId,
        element: Element,
        raised: RaisedEvent,
        other: Option<Element>,
    ) -> bool {
        self.traits(element).listens.contains(raised.event)
            && self.run_own_pages(at, element, raised, other)
    }

    /// Runs the pages of all CEs that listen for this event happening to `subject`.
    #[inline]
    pub(super) fn broadcast(&mut self, at: CellId, subject: Element, raised: RaisedEvent) {
        if self.traits(subject).broadcasts.contains(raised.event) {
            self.run_listeners(at, subject, raised);
        }
    }

    /// Raises a player's action twice: for `element`'s own pages, and then for all CEs that listen
    /// for it.
    #[inline]
    pub(super) fn player_did(
        &mut self,
        at: CellId,
        element: Element,
        events: [Event; 2],
        side: DirMask,
    ) {
        self.notify(at, element, RaisedEvent::by_player(events[0], side), Some(EMPTY));
        self.broadcast(at, element, RaisedEvent::by_player(events[1], side));
    }

    #[inline(never)]
    fn run_own_pages(
        &mut self,
        at: CellId,
        element: Element,
        raised: RaisedEvent,
        other: Option<Element>,
    ) -> bool {
        let (at, element) = match self.tile(at) {
            Element::BLOCKED => (self.origin(at), self.occupant(at)),
            _ => (at, element),
        };
        self.react(at, element, raised, other)
    }

    /// The same as [`Game::notify`], for a cell that is known not to hold `BLOCKED`.
    #[inline(always)]
    pub(super) fn react(
        &mut self,
        at: CellId,
        element: Element,
        raised: RaisedEvent,
        other: Option<Element>,
    ) -> bool {
        if self.is_marked(at, Mark::CHANGED)
            || self.cell(at).postponed.is_some()
            || !self.enter_event(at)
        {
            return false;
        }
        let mut changing = false;
        let mut reactions = self.rules.reactions(element, raised.event, raised.side);
        loop {
            reactions = self.run_arithmetic(at, element, reactions, raised, other);
            let Some((reaction, later)) = reactions.split_first() else { break };
            reactions = later;
            if self.applies(reaction, raised, other) {
                let page = &self.rules.pages[usize::from(reaction.page)];
                self.note_own_trigger(page.id, at, other, raised);
                let changes = page.spec.can_change && !changing;
                self.run_page(at, page, raised.event, changes);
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
        raised: RaisedEvent,
        other: Option<Element>,
    ) -> bool {
        !reaction.conditional || {
            let page = &self.rules.pages[usize::from(reaction.page)];
            let involved = || other.is_some_and(|other| self.rules.matches(other, page.trigger));
            raised.suits(page) && (!Page::names_neighbour(raised.event) || involved())
        }
    }

    #[inline]
    pub(super) fn note_own_trigger(
        &mut self,
        id: PageId,
        at: CellId,
        other: Option<Element>,
        raised: RaisedEvent,
    ) {
        let dir = if Page::names_neighbour(raised.event) {
            raised.side.opposite()
        } else {
            DirMask::NONE
        };
        self.note_trigger(id, self.step(at, dir), other, raised);
    }

    fn run_listeners(&mut self, source: CellId, subject: Element, raised: RaisedEvent) {
        if !self.enter_event(source) {
            return;
        }
        // Of one CE's pages, only the first that can change it does so. The others only act.
        let mut changed_owner = None;
        for &id in self.rules.listeners(subject, raised.event) {
            let page = &self.rules.pages[usize::from(id)];
            let pages = page.spec.trigger_pages;
            let right_page =
                raised.page.map_or(pages.0 != 0, |number| pages.contains(number.into()));
            if !(raised.suits(page) && right_page) {
                continue;
            }
            self.note_trigger(id, source, Some(subject), raised);
            let changes = page.spec.can_change && changed_owner != Some(page.owner);
            if changes {
                changed_owner = Some(page.owner);
            } else if !page.spec.has_action {
                continue;
            }
            let mut scan = self.scan();
            let arithmetic = page.arithmetic.filter(|_| !changes);
            while let Some(at) = self.next_cell_to_run(page, arithmetic, &mut scan) {
                if !self.is_marked(at, Mark::CHANGED) || self.rules.acts_after_change {
                    self.run_page(at, page, raised.event, changes);
                    self.follow_scan_mode(&mut scan);
                }
            }
        }
        self.depth -= 1;
    }

    /// Goes one level deeper into nested events. False if a limit is reached and the event must be
    /// dropped.
    #[inline]
    fn enter_event(&mut self, at: CellId) -> bool {
        if self.world.shared.endless_loop {
            return false;
        }
        self.world.shared.endless_loop = self.depth > MAX_DEPTH;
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
    fn note_trigger(
        &mut self,
        id: PageId,
        source: CellId,
        element: Option<Element>,
        raised: RaisedEvent,
    ) {
        self.world.triggers[usize::from(id)] = Trigger {
            fired: true,
            by_player: raised.by_player,
            element,
            side: raised.side,
            value: self.cell(source).value,
            score: element.map_or(0, |element| self.score(element)),
        };
    }

    /// Runs a triggered page in one cell, in full or only its action.
    #[inline(always)]
    fn run_page(&mut self, at: CellId, page: &Page, event: Event, changes: bool) {
        self.enter_page(at, page, Some(event));
        if changes {
            self.execute_page_now(at, page.number);
        } else {
            self.act(at, page);
        }
        self.leave_page();
    }

    #[inline]
    pub(super) fn enter_page(&mut self, at: CellId, page: &Page, event: Option<Event>) {
        if self.cause_log.is_some() {
            self.record_page(at, page, event);
        }
    }

    #[cold]
    fn record_page(&mut self, at: CellId, page: &Page, event: Option<Event>) {
        let cause = Cause::Page {
            cell: self.field.pos(at),
            element: page.owner,
            page: usize::from(page.number) + 1,
            event,
            trigger: self.trigger(page).element.filter(|_| {
                event.is_some_and(|event| event.kind() == crate::model::level::EventKind::Indirect)
            }),
        };
        if let Some(cause_log) = &mut self.cause_log {
            cause_log.enter(cause);
        }
    }

    #[inline]
    pub(super) fn leave_page(&mut self) {
        if let Some(cause_log) = &mut self.cause_log {
            cause_log.leave();
        }
    }

    /// Raises the mouse events of the cell under the pointer. The game passes the buttons as sides.
    pub(super) fn click(&mut self, mouse: Mouse) {
        let was_held = std::mem::replace(&mut self.world.shared.mouse_held, mouse.button != 0);
        if mouse.button == 0 {
            return;
        }
        let Some(at) = self.field.at(crate::model::grid::Pos::new(mouse.x.into(), mouse.y.into()))
        else {
            return;
        };
        self.begin_cause(|_| Cause::Mouse);
        let side = match mouse.button {
            1 => DirMask::LEFT,
            2 => DirMask::VERTICAL,
            3 => DirMask::RIGHT,
            _ => DirMask::NONE,
        };
        let element = self.tile(at);
        let events = [
            (Event::ClickedByMouse, Event::MouseClickedOn),
            (Event::PressedByMouse, Event::MousePressedOn),
        ];
        for &(own, announced) in &events[usize::from(was_held)..] {
            self.notify(at, element, RaisedEvent::on(own, side), None);
            self.broadcast(at, element, RaisedEvent::on(announced, side));
        }
        let traits = self.traits(element);
        let heeded = |&(own, announced): &_| {
            traits.listens.contains(own) || traits.broadcasts.contains(announced)
        };
        if self.rules.settings.count_steps && !was_held && events.iter().any(heeded) {
            self.spend_time();
        }
    }
}
