//! Change pages, and the index that finds those listening for an event.

use std::collections::BTreeMap;
use std::ops::Range;

use enumset::{EnumSet, enum_set};

use super::arguments::ArgumentForms;
use super::{
    Alert, Calculation, FlatGroup, Number, Operand, PageId, Rules, Step, Subject, Traits,
    Transform, builtin,
};
use crate::model::element::Element;
use crate::model::level::{self, ActionKind, CustomElement, Event, Level};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::Register;

pub(super) const NEIGHBOUR_EVENTS: EnumSet<Event> =
    enum_set!(Event::NextTo | Event::NextToPlayer | Event::PlayerNextTo);
pub(super) const TOUCH_EVENTS: EnumSet<Event> =
    enum_set!(Event::Touching | Event::TouchedByPlayer | Event::PlayerTouches);

#[derive(Debug)]
pub(in crate::sim) struct Page {
    pub id: PageId,
    pub owner: Element,
    /// Its number among the owner's pages, from 0.
    pub number: u8,
    /// Empty if it neither changes nor acts.
    pub events: EnumSet<Event>,
    pub sides: DirMask,
    /// The players that can trigger it, one bit each.
    pub players: u8,
    /// With a relative reference resolved.
    pub trigger: Element,
    pub forms: ArgumentForms,
    pub transform: Option<Transform>,
    /// Its action alone.
    pub action: Step,
    /// A broadcast can run its calculation in many cells at once.
    pub runs_in_bulk: bool,
    /// The element that it changes its cell to, if it does no more and no page hears of that.
    pub successor: Option<Element>,
    /// Where the event that last triggered it is kept, if it ever looks at that.
    pub trigger_slot: Option<u16>,
    pub spec: level::Page,
}

impl Page {
    pub const ALL_PLAYERS: u8 = 15;

    fn new(
        id: PageId,
        owner: Element,
        number: usize,
        spec: level::Page,
        level: &Level,
        traits: &[Traits],
    ) -> Self {
        let or_all = |dir| if dir == DirMask::NONE { DirMask::ANY } else { dir };
        let players = spec.trigger_players;
        Self {
            id,
            owner,
            number: number as u8,
            events: if spec.can_change || spec.has_action { spec.events } else { EnumSet::empty() },
            sides: or_all(spec.trigger_sides.into()),
            players: if players.is_empty() { Self::ALL_PLAYERS } else { players.as_u8() },
            trigger: spec.trigger.resolved(owner),
            forms: ArgumentForms::of(&spec, owner, &level.settings, traits),
            transform: Transform::of(&spec, owner, traits),
            action: Step { page: id, conditional: false, calculation: None },
            runs_in_bulk: false,
            successor: None,
            trigger_slot: None,
            spec,
        }
    }

    pub(super) fn reads_trigger(&self) -> bool {
        use Number::{TriggerElement, TriggerScore, TriggerValue};
        let is_plain_calculation =
            matches!(self.spec.action.kind, ActionKind::SetCeValue | ActionKind::SetCeScore)
                && matches!(self.forms.subject, Subject::Fixed(_))
                && !matches!(self.forms.number, TriggerElement | TriggerScore | TriggerValue);
        (self.spec.has_action && !is_plain_calculation)
            || self.transform.as_ref().is_some_and(Transform::reads_trigger)
    }
}

/// The pages of all CEs that have a working one, and one for each of the game's own elements that
/// turns into another after a while.
pub(super) fn collect(level: &Level, traits: &mut [Traits]) -> Vec<Page> {
    let mut pages = Vec::new();
    let mut add = |owner: Element, specs: &[level::Page]| {
        let first = pages.len();
        let specs = specs.iter().take(CustomElement::MAX_PAGES).cloned().enumerate();
        pages.extend(specs.map(|(number, spec)| {
            Page::new((first + number) as PageId, owner, number, spec, level, traits)
        }));
        let (own, traits) = (&pages[first..], &mut traits[owner.index()]);
        let delay_page = own.iter().position(|page| page.events.contains(Event::Delay));
        traits.pages = first as PageId..pages.len() as PageId;
        traits.delay_page = delay_page.map(|number| number as u8);
        traits.listens = own.iter().fold(EnumSet::empty(), |all, page| all | page.events);
        let watching = own.iter().filter(|page| page.events.contains(Event::NextTo));
        traits.watched_sides = watching.fold(DirMask::NONE, |sides, page| sides | page.sides);
    };
    for (owner, custom) in Element::customs().zip(level.customs.iter()) {
        if custom.pages.iter().any(|page| page.can_change || page.has_action) {
            add(owner, &custom.pages);
        }
    }
    for &(owner, frames, target) in builtin::TIMED_CHANGES {
        add(owner, &[level::Page::default().after_frames(frames).change_to(target)]);
    }
    pages
}

pub(super) fn any_listens(pages: &[Page], events: EnumSet<Event>) -> bool {
    pages.iter().any(|page| !page.events.is_disjoint(events))
}

/// Maps an event, and the element that it happens to, to the pages that listen for it.
#[derive(Debug)]
pub(super) struct Routes {
    /// Each element's entries are contiguous, and `Traits::routes` has their range.
    named: Vec<(Event, Range<usize>)>,
    /// By event, for the elements that no page names.
    unnamed: Vec<Range<usize>>,
    pages: Vec<PageId>,
}

impl Routes {
    pub fn new(pages: &[Page], groups: &[FlatGroup], traits: &mut [Traits]) -> Self {
        let mut named = BTreeMap::<(Element, Event), Vec<PageId>>::new();
        let mut unnamed = vec![Vec::new(); EnumSet::<Event>::variant_count() as usize];
        let mut always_announced = EnumSet::empty();
        for (id, page) in (0..).zip(pages).filter(|(_, page)| page.owner.is_custom()) {
            // If one page has this flag, the game also passes the event to the pages without it.
            let opens = page.events.contains(Event::ByOtherAction);
            let announced = if opens { page.events } else { EnumSet::empty() };
            let events = page.events.iter().filter(|&event| is_broadcast(event));
            if page.trigger == Element::ANY_ELEMENT {
                always_announced |= announced;
                events.for_each(|event| unnamed[event as usize].push(id));
                continue;
            }
            let subjects = match page.trigger.group_number() {
                Some(number) => &groups[number - 1].members[..],
                None => &[page.trigger],
            };
            for &subject in subjects {
                traits[subject.index()].broadcasts |= announced;
                for event in events.clone() {
                    named.entry((subject, event)).or_default().push(id);
                }
            }
        }

        let mut routes = Self { named: Vec::new(), unnamed: Vec::new(), pages: Vec::new() };
        for ((subject, event), mut ids) in named {
            ids.extend(&unnamed[event as usize]);
            ids.sort_unstable();
            ids.dedup();
            let own = &mut traits[subject.index()].routes;
            let end = routes.named.len() as u32 + 1;
            *own = if own.start == own.end { end - 1 } else { own.start }..end;
            let ids = routes.store(&ids);
            routes.named.push((event, ids));
        }
        routes.unnamed = unnamed.iter().map(|ids| routes.store(ids)).collect();
        for traits in traits {
            traits.broadcasts |= always_announced;
        }
        routes
    }

    fn store(&mut self, ids: &[PageId]) -> Range<usize> {
        self.pages.extend(ids);
        self.pages.len() - ids.len()..self.pages.len()
    }
}

/// Whether `event` goes to every CE that listens for it, rather than only to the cells involved.
pub(super) fn is_broadcast(event: Event) -> bool {
    event.kind() == level::EventKind::Indirect && !Page::names_neighbour(event)
}

impl Page {
    /// Whether `event` happens to a CE itself.
    pub(super) fn is_direct(event: Event) -> bool {
        event.kind() == level::EventKind::Direct || Self::names_neighbour(event)
    }

    /// Whether `event` happens to a CE itself and yet counts only with the page's trigger element.
    pub fn names_neighbour(event: Event) -> bool {
        use Event::{Digging, HitBy, Hitting, NextTo, Touching};
        matches!(event, NextTo | Touching | Hitting | HitBy | Digging)
    }
}

impl Rules {
    /// See [`Page::runs_in_bulk`]. A page may hear each of its results only if that is a score, and
    /// the cell itself answers by calculating a value.
    pub(super) fn runs_in_bulk(&self, page: &Page) -> bool {
        let Some(Calculation { result, alert, .. }) = page.action.calculation else { return false };
        let only_sets_value = |step: &Step| {
            step.calculation.is_some_and(|it| {
                it.result == Register::VALUE
                    && it.alert != Alert::OnChange
                    && matches!(it.operand, Operand::Direct(..))
            })
        };
        let is_only_answered = || {
            result != Register::VALUE
                && !self.of(page.owner).broadcasts.contains(Event::ScoreChangesOf)
                && self
                    .reactions(page.owner, Event::ScoreChanges, DirMask::ANY, None)
                    .iter()
                    .all(only_sets_value)
        };
        !(self.acts_after_change || matches!(page.forms.number, Number::Drawn(_)))
            && (alert != Alert::OnChange || is_only_answered())
    }

    /// The pages that listen for `event` happening to `subject`, in order.
    pub fn listeners(&self, subject: Element, event: Event) -> &[PageId] {
        let own = &self.of(subject).routes;
        let own = &self.routes.named[own.start as usize..own.end as usize];
        let found = own.iter().find(|(named, _)| *named == event);
        let ids = found.map_or(&self.routes.unnamed[event as usize], |(_, ids)| ids);
        &self.routes.pages[ids.clone()]
    }
}
