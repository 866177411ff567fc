//! How an event reaches the pages that listen for it.

use super::{EMPTY, Game};
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::level::{Event, EventKind};
use crate::model::tape::Mouse;
use crate::sim::Unsupported;
use crate::sim::cause_log::Cause;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Page, Step};
use crate::sim::state::{CellId, Mark, PlayerId, Trigger};

/// The game gives up on a chain of events that is nested deeper than this.
pub(super) const MAX_DEPTH: u32 = 1280;

/// Events can also multiply without nesting that deep, and then hang the game. The simulator gives
/// up on a frame that runs more events than this.
const MOST_EVENTS: u32 = 10_000_000;

/// An event, with the side, player and page that a listening page may filter on.
#[derive(Clone, Copy, Debug)]
pub(super) struct RaisedEvent {
    pub event: Event,
    pub side: DirMask,
    player: Option<PlayerId>,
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
        Self { event, side, player: None, page: None }
    }

    pub fn by_player(who: PlayerId, event: Event, side: DirMask) -> Self {
        Self { player: Some(who), ..Self::on(event, side) }
    }

    pub fn change_by(page: u8) -> Self {
        Self { page: Some(page), ..Event::ChangeOf.into() }
    }

    #[inline]
    fn suits(self, page: &Page) -> bool {
        page.sides.intersects(self.side)
            && self.player.is_none_or(|who| page.players & who.bit() != 0)
    }
}

/// Something that a player does to an element: the event for its own pages, then for all others.
#[derive(Clone, Copy)]
pub(super) struct Deed(Event, Event);

impl Deed {
    pub const LEAVE: Self = Self(Event::LeftByPlayer, Event::PlayerLeaves);
    pub const ENTER: Self = Self(Event::EnteredByPlayer, Event::PlayerEnters);
    pub const DROP: Self = Self(Event::DroppedByPlayer, Event::PlayerDrops);
    pub const TOUCH: Self = Self(Event::TouchedByPlayer, Event::PlayerTouches);
    pub const STAND_BY: Self = Self(Event::NextToPlayer, Event::PlayerNextTo);
    pub const PRESS: Self = Self(Event::PressedByPlayer, Event::PlayerPresses);
    pub const PUSH: Self = Self(Event::PushedByPlayer, Event::PlayerPushes);
    pub const SNAP: Self = Self(Event::SnappedByPlayer, Event::PlayerSnaps);
    pub const SWITCH: Self = Self(Event::SwitchedByPlayer, Event::PlayerSwitches);
    /// The switch that a falling rock can throw as well.
    pub const THROW: Self = Self(Event::Switched, Event::SwitchOf);
}

/// An event that happens to a CE itself, and the other element in it.
pub(super) struct Occasion {
    pub raised: RaisedEvent,
    pub other: Option<Element>,
}

impl<'a> Game<'a> {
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

    #[inline]
    pub(super) fn player_did(
        &mut self,
        who: PlayerId,
        at: CellId,
        element: Element,
        deed: Deed,
        side: DirMask,
    ) {
        self.notify(at, element, RaisedEvent::by_player(who, deed.0, side), Some(EMPTY));
        self.broadcast(at, element, RaisedEvent::by_player(who, deed.1, side));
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
        let steps = self.rules.reactions(element, raised.event, raised.side, other);
        if steps.is_empty() && self.depth <= MAX_DEPTH {
            return false;
        }
        let is_deaf = match self.rules.switches.changed_cells_still_react {
            true => self.tile(at) != element,
            false => self.is_marked(at, Mark::CHANGED) || self.actor(at).delay.postponed.is_some(),
        };
        if is_deaf || !self.enter_event(at) {
            return false;
        }
        let (occasion, mut has_changed) = (Occasion { raised, other }, false);
        for step in steps {
            match &step.calculation {
                _ if step.conditional && !self.applies(step, &occasion) => {}
                // To be explained, a page has to be entered.
                Some(calculation) if self.cause_log.is_none() => {
                    self.calculate(at, element, (step.page, calculation), Some(&occasion))
                }
                _ => has_changed |= self.run_own_page(at, step, &occasion, !has_changed),
            }
        }
        self.depth -= 1;
        has_changed
    }

    #[inline(never)]
    fn applies(&self, step: &Step, &Occasion { raised, other }: &Occasion) -> bool {
        let page = &self.rules.pages[usize::from(step.page)];
        let involved = || other.is_some_and(|other| self.rules.matches(other, page.trigger));
        raised.suits(page) && (!Page::names_neighbour(raised.event) || involved())
    }

    /// True if the page has started a change.
    #[inline(never)]
    fn run_own_page(
        &mut self,
        at: CellId,
        step: &Step,
        occasion: &Occasion,
        may_change: bool,
    ) -> bool {
        let page = &self.rules.pages[usize::from(step.page)];
        let changes = may_change && page.transform.is_some();
        self.note_own_trigger(page, at, occasion);
        self.run_page(at, page, occasion, changes);
        changes
    }

    #[inline(always)]
    pub(super) fn note_own_trigger(&mut self, page: &Page, at: CellId, occasion: &Occasion) {
        if page.trigger_slot.is_none() {
            return;
        }
        let RaisedEvent { event, side, .. } = occasion.raised;
        let dir = if Page::names_neighbour(event) { side.opposite() } else { DirMask::NONE };
        self.note_trigger(page, self.step(at, dir), occasion);
    }

    fn run_listeners(&mut self, source: CellId, subject: Element, raised: RaisedEvent) {
        if !self.enter_event(source) {
            return;
        }
        let occasion = Occasion { raised, other: Some(subject) };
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
            self.note_trigger(page, source, &occasion);
            let changes = page.transform.is_some() && changed_owner != Some(page.owner);
            if changes {
                changed_owner = Some(page.owner);
            }
            if changes || page.spec.has_action {
                self.run_in_all_cells(page, &occasion, changes);
            }
        }
        self.depth -= 1;
    }

    #[inline(always)]
    fn run_in_all_cells(&mut self, page: &'a Page, occasion: &Occasion, changes: bool) {
        let Some(index) = self.traits(page.owner).cell_index else { return };
        let mut scan = self.scan();
        let in_bulk = page.runs_in_bulk && !changes && self.cause_log.is_none();
        while let Some(at) = match &page.action.calculation {
            Some(calculation) if in_bulk && !scan.backwards && !self.has_side_effects(page) => {
                self.calculate_in_bulk(page, calculation, index, &mut scan)
            }
            _ => self.field.next_in(index, &mut scan),
        } {
            if !self.is_marked(at, Mark::CHANGED) || self.rules.acts_after_change {
                self.run_page(at, page, occasion, changes);
                self.follow_scan_mode(&mut scan);
            }
        }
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
        self.events_run = self.events_run.saturating_add(1);
        if self.events_run > MOST_EVENTS {
            self.world.shared.endless_loop = true;
            self.refuse(at, Unsupported::Avalanche);
        }
        true
    }

    /// What last triggered the page.
    #[inline]
    pub(super) fn trigger(&self, page: &Page) -> Trigger {
        page.trigger_slot.map_or(Trigger::NONE, |slot| self.world.triggers[usize::from(slot)])
    }

    /// Does nothing for a page that never reads its trigger.
    #[inline(always)]
    pub(super) fn set_trigger(&mut self, page: &Page, trigger: impl FnOnce(&Self) -> Trigger) {
        if let Some(slot) = page.trigger_slot {
            self.world.triggers[usize::from(slot)] = trigger(self);
        }
    }

    #[inline(always)]
    fn note_trigger(
        &mut self,
        page: &Page,
        source: CellId,
        &Occasion { raised, other }: &Occasion,
    ) {
        self.set_trigger(page, |game| Trigger {
            fired: true,
            player: raised.player,
            element: other,
            side: raised.side,
            value: game.actor(source).value,
            score: other.map_or(0, |element| game.score(element)),
        });
    }

    /// Runs a triggered page in one cell, in full or only its action.
    #[inline(always)]
    fn run_page(&mut self, at: CellId, page: &'a Page, occasion: &Occasion, changes: bool) {
        self.enter_page(at, page, Some(occasion.raised.event), occasion.other);
        if changes {
            self.trigger_change(at, page);
        } else {
            self.act(at, page);
        }
        self.leave_page();
    }

    #[inline]
    pub(super) fn enter_page(
        &mut self,
        at: CellId,
        page: &Page,
        event: Option<Event>,
        other: Option<Element>,
    ) {
        if self.cause_log.is_some() {
            self.record_page(at, page, event, other);
        }
    }

    #[cold]
    fn record_page(
        &mut self,
        at: CellId,
        page: &Page,
        event: Option<Event>,
        other: Option<Element>,
    ) {
        let cause = Cause::Page {
            cell: self.field.pos(at),
            element: page.owner,
            page: usize::from(page.number) + 1,
            event,
            trigger: other
                .filter(|_| event.is_some_and(|event| event.kind() == EventKind::Indirect)),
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
        let Some(at) = self.field.at(Pos::new(mouse.x.into(), mouse.y.into())) else {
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
