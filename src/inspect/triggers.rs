//! What a level's CEs can do to each other, worked out without playing it.
//!
//! The analysis errs towards "it can happen", so a page that it reports as dead certainly never
//! runs.

use std::collections::BTreeSet;

use crate::model::element::Element;
use crate::model::level::{ActionKind, CustomElement, Event, EventKind, Level, Page};
use crate::model::sorted::VecSet;
use crate::source::text::Names;

/// Targets that turn a number into an element, and so may make any.
const COMPUTED: [Element; 4] = [
    Element::TRIGGER_CE_VALUE,
    Element::TRIGGER_CE_SCORE,
    Element::CURRENT_CE_VALUE,
    Element::CURRENT_CE_SCORE,
];

/// A page of the CE `owner`.
#[derive(Clone, Copy)]
pub(super) struct PageOf<'a> {
    pub owner: Element,
    pub custom: &'a CustomElement,
    pub index: usize,
    pub page: &'a Page,
}

impl<'a> PageOf<'a> {
    pub fn all(owner: Element, custom: &'a CustomElement) -> impl Iterator<Item = Self> {
        custom.pages.iter().enumerate().map(move |(index, page)| Self {
            owner,
            custom,
            index,
            page,
        })
    }

    pub fn has_effect(self) -> bool {
        self.page.can_change || self.page.has_action
    }

    pub fn events(self) -> impl Iterator<Item = Event> {
        self.page.events.iter().filter(|event| event.kind() != EventKind::CheckBox)
    }

    pub fn trigger(self) -> Element {
        self.page.trigger.resolved(self.owner)
    }

    fn earlier(self) -> impl Iterator<Item = Self> {
        Self::all(self.owner, self.custom).take(self.index)
    }
}

pub(super) struct Analysis<'a> {
    level: &'a Level,
    names: &'a Names,
    /// For each group, its members and theirs.
    members: Vec<VecSet<Element>>,
    /// Whatever the map holds or can come to hold through CEs.
    appearing: VecSet<Element>,
    /// The indirect events that the game announces, with the element that they happen to.
    announced: VecSet<(Event, Element)>,
}

impl<'a> Analysis<'a> {
    pub fn new(level: &'a Level, names: &'a Names) -> Self {
        let members =
            Element::groups().map(|group| closure([group], |it| members_of(level, it))).collect();
        let mut settings = level.settings.clone();
        let placed = level.map.cells().iter().copied().chain(settings.elements_mut().map(|it| *it));
        let appearing = closure(placed, |element| match level.custom(element) {
            Some(custom) => products(element, custom).collect(),
            None if COMPUTED.contains(&element) => Element::customs().collect(),
            None => members_of(level, element),
        });
        let mut analysis = Self { level, names, members, appearing, announced: VecSet::new() };
        let pages = level.defined_customs().flat_map(|(owner, custom)| PageOf::all(owner, custom));
        for it in
            pages.filter(|it| it.has_effect() && it.page.events.contains(Event::ByOtherAction))
        {
            for source in analysis.sources(it) {
                analysis.announced.extend(it.events().map(|event| (event, source)));
            }
        }
        analysis
    }

    pub fn appears(&self, element: Element) -> bool {
        !element.is_custom() || self.appearing.contains(&element)
    }

    /// The elements that a page's trigger stands for. `any_element` stays as it is.
    pub fn sources(&self, it: PageOf<'_>) -> VecSet<Element> {
        match it.trigger().group_number() {
            Some(number) => {
                self.members[number - 1].iter().copied().filter(|it| !it.is_group()).collect()
            }
            None => VecSet::from([it.trigger()]),
        }
    }

    /// Why a page that has an effect never runs, if that is certain.
    pub fn why_dead(&self, it: PageOf<'_>) -> Option<String> {
        let reasons: BTreeSet<String> =
            it.events().map(|event| self.obstacle(it, event)).collect::<Option<_>>()?;
        Some(match reasons.is_empty() {
            true => "it has no event".to_owned(),
            false => Vec::from_iter(reasons).join("; "),
        })
    }

    fn obstacle(&self, it: PageOf<'_>, event: Event) -> Option<String> {
        if event == Event::Delay {
            let first = it
                .earlier()
                .find(|other| other.has_effect() && other.page.events.contains(event))?;
            return Some(format!(
                "only the first delay counts, which is on page {}",
                first.index + 1
            ));
        }
        let subjects = match event.kind() {
            EventKind::Indirect => self.sources(it),
            _ => VecSet::from([it.owner]),
        };
        let subject = self.names.get(if event.kind() == EventKind::Indirect {
            it.trigger()
        } else {
            it.owner
        });
        if event.kind() == EventKind::Indirect
            && !subjects.iter().any(|&source| self.appears(source))
        {
            return Some(format!("`{subject}` never appears"));
        }
        if is_announced(event) && !subjects.iter().any(|&source| self.announces(event, source)) {
            return Some("its `other_action` check box is off".to_owned());
        }
        if let Some((cause, lack)) = cause_of(event)
            && !subjects.iter().any(|&source| self.may_have(source, it.page, event, cause))
        {
            return Some(format!("`{subject}` {lack}"));
        }
        let winner =
            it.earlier().find(|&other| !it.page.has_action && self.preempts(other, it, event))?;
        Some(format!("page {} always changes it first", winner.index + 1))
    }

    fn announces(&self, event: Event, source: Element) -> bool {
        let of_event = self.announced.iter().filter(|it| it.0 == event);
        match source {
            Element::ANY_ELEMENT => of_event.count() > 0,
            _ => [source, Element::ANY_ELEMENT]
                .iter()
                .any(|&it| self.announced.contains(&(event, it))),
        }
    }

    /// Whether `source` may have a page that makes `event` happen for `listener`.
    fn may_have(
        &self,
        source: Element,
        listener: &Page,
        event: Event,
        cause: fn(&Page) -> bool,
    ) -> bool {
        let counts = |index| event != Event::ChangeOf || listener.trigger_pages.contains(index);
        match self.level.custom(source) {
            Some(custom) => {
                custom.pages.iter().enumerate().any(|(index, page)| counts(index) && cause(page))
            }
            // Some of the game's own elements change too, but none has a value or a score.
            None => source == Element::ANY_ELEMENT || event == Event::ChangeOf,
        }
    }

    /// Whether `first` always keeps `second` from changing the CE on `event`. One event changes a
    /// CE once, by the first page that matches.
    fn preempts(&self, first: PageOf<'_>, second: PageOf<'_>, event: Event) -> bool {
        let (a, b) = (first.page, second.page);
        a.can_change
            && a.events.contains(event)
            && a.trigger_sides.is_superset(b.trigger_sides)
            && a.trigger_players.is_superset(b.trigger_players)
            && b.trigger_pages.iter().all(|index| a.trigger_pages.contains(index))
            && (event.kind() == EventKind::Direct
                || first.trigger() == Element::ANY_ELEMENT
                || self.sources(second).is_subset(&self.sources(first)))
    }
}

/// Each page that never runs though its CE can appear: the CE, the page's index, and why.
pub(crate) fn dead_pages(level: &Level) -> Vec<(Element, usize, String)> {
    let names = Names::of(level);
    let analysis = Analysis::new(level, &names);
    let customs = level.defined_customs().filter(|(owner, _)| analysis.appears(*owner));
    let pages = customs.flat_map(|(owner, custom)| PageOf::all(owner, custom));
    let meant_to_run = pages.filter(|it| it.has_effect() && it.events().next().is_some());
    meant_to_run.filter_map(|it| Some((it.owner, it.index, analysis.why_dead(it)?))).collect()
}

/// Whether the game offers `event` to the whole playfield, rather than to a neighbour.
fn is_announced(event: Event) -> bool {
    let between_neighbours =
        Event::Touching | Event::NextTo | Event::Hitting | Event::HitBy | Event::Digging;
    event.kind() == EventKind::Indirect && !between_neighbours.contains(event)
}

type RequiredPage = (fn(&Page) -> bool, &'static str);

/// The kind of page that a CE needs for `event` to happen to it, and the message for when it has
/// none.
fn cause_of(event: Event) -> Option<RequiredPage> {
    use Event::*;
    Some(match event {
        ValueChanges | ValueChangesOf | ValueGetsZero | ValueGetsZeroOf => (
            |page| page.has_action && page.action.kind == ActionKind::SetCeValue,
            "has no page that sets its CE value",
        ),
        ScoreChanges | ScoreChangesOf | ScoreGetsZero | ScoreGetsZeroOf => (
            |page| page.has_action && page.action.kind == ActionKind::SetCeScore,
            "has no page that sets its CE score",
        ),
        ChangeOf => (|page| page.can_change, "has no such page that changes it"),
        _ => return None,
    })
}

/// The elements that the CE `owner` can put on the map or into the player's hands.
pub(super) fn products(owner: Element, custom: &CustomElement) -> impl Iterator<Item = Element> {
    let of_pages = custom.pages.iter().flat_map(|page| {
        let gives = page.has_action && page.action.kind == ActionKind::SetInventory;
        let area =
            page.content.into_iter().flatten().filter(|_| page.can_change && page.use_content);
        let target = (gives || (page.can_change && !page.use_content && !page.explode))
            .then_some(page.target);
        area.chain(target).chain(gives.then_some(page.action_element))
    });
    let all = custom.content.into_iter().flatten().chain([custom.leaves]).chain(of_pages);
    all.map(move |element| element.resolved(owner))
}

fn members_of(level: &Level, element: Element) -> Vec<Element> {
    level.group(element).map(|group| group.members.clone()).unwrap_or_default()
}

/// `start`, and every element reachable from it through `next`.
fn closure(
    start: impl IntoIterator<Item = Element>,
    next: impl Fn(Element) -> Vec<Element>,
) -> VecSet<Element> {
    let (mut found, mut open) = (VecSet::new(), Vec::from_iter(start));
    while let Some(element) = open.pop() {
        if found.insert(element) {
            open.extend(next(element));
        }
    }
    found
}
