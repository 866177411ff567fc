//! The index that finds a CE's own pages for something that happens to it.

use std::ops::Range;

use enumset::EnumSet;

use super::{Number, NumberEvents, Operand, Page, Rules, Step, Traits};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;

/// The four sides, and then one entry for every other [`DirMask`].
const SIDES: [DirMask; 5] =
    [DirMask::LEFT, DirMask::RIGHT, DirMask::UP, DirMask::DOWN, DirMask::ANY];
/// The place in `SIDES`, by [`DirMask::index`].
static SIDE_INDEX: [u8; 16] = [4, 0, 1, 4, 2, 4, 4, 4, 3, 4, 4, 4, 4, 4, 4, 4];
const EVENTS: usize = EnumSet::<Event>::variant_count() as usize;

#[derive(Debug, Default)]
pub(super) struct Reactions {
    /// An index into `by_side`, for each CE and event.
    by_event: Vec<[u16; EVENTS]>,
    by_side: Vec<[Cases; SIDES.len()]>,
    /// Ranges of `steps`, each for one neighbour that pages name.
    by_neighbour: Vec<(Element, Range<u32>)>,
    steps: Vec<Step>,
}

/// The steps for one CE, event and side.
#[derive(Debug, Default)]
struct Cases {
    /// In `by_neighbour`.
    named: Range<u32>,
    /// In `steps`, for any other neighbour.
    rest: Range<u32>,
}

impl Reactions {
    pub fn new(pages: &[Page], traits: &[Traits], customs: usize) -> Self {
        let mut index = Self { by_side: vec![Default::default()], ..Self::default() };
        for owner in Element::customs().take(customs).map(|owner| &traits[owner.index()]) {
            let own = &pages[owner.pages.start.into()..owner.pages.end.into()];
            let mut by_event = [0; EVENTS];
            for event in owner.listens.iter().filter(|&event| Page::is_direct(event)) {
                by_event[event as usize] = index.by_side.len() as u16;
                let by_side = SIDES.map(|side| index.add_cases(own, event, side));
                index.by_side.push(by_side);
            }
            index.by_event.push(by_event);
        }
        index
    }

    fn add_cases(&mut self, pages: &[Page], event: Event, side: DirMask) -> Cases {
        let listening =
            pages.iter().filter(|page| page.events.contains(event) && page.sides.intersects(side));
        let names_neighbour = Page::names_neighbour(event);
        if !names_neighbour
            || !side.is_straight()
            || listening.clone().any(|page| page.trigger.is_group())
        {
            let has_conditions = |page: &Page| {
                !NumberEvents::is_own(event)
                    && (names_neighbour || !side.is_straight() || page.players != Page::ALL_PLAYERS)
            };
            return Cases { named: 0..0, rest: self.add_steps(listening, has_conditions) };
        }
        let beside = |neighbour| {
            listening
                .clone()
                .filter(move |page| [neighbour, Element::ANY_ELEMENT].contains(&page.trigger))
        };
        let first = self.by_neighbour.len();
        for neighbour in listening.clone().map(|page| page.trigger) {
            if neighbour != Element::ANY_ELEMENT
                && self.by_neighbour[first..].iter().all(|case| case.0 != neighbour)
            {
                let steps = self.add_steps(beside(neighbour), |_| false);
                self.by_neighbour.push((neighbour, steps));
            }
        }
        let rest = self.add_steps(beside(Element::ANY_ELEMENT), |_| false);
        Cases { named: first as u32..self.by_neighbour.len() as u32, rest }
    }

    fn add_steps<'a>(
        &mut self,
        pages: impl Iterator<Item = &'a Page>,
        has_conditions: impl Fn(&Page) -> bool,
    ) -> Range<u32> {
        let start = self.steps.len() as u32;
        self.steps.extend(pages.map(|page| {
            let mut calculation = page.action.calculation.filter(|_| page.transform.is_none());
            if let Some(calculation) = &mut calculation
                && matches!(page.forms.number, Number::TriggerElement)
                && !page.forms.may_have_side_effects
            {
                calculation.operand = Operand::OtherElement;
            }
            Step { page: page.id, conditional: has_conditions(page), calculation }
        }));
        start..self.steps.len() as u32
    }
}

#[inline(always)]
fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Rules {
    /// The pages of the CE `owner` that may answer `event` with `other` on `side`, in order.
    #[inline(always)]
    pub fn reactions(
        &self,
        owner: Element,
        event: Event,
        side: DirMask,
        other: Option<Element>,
    ) -> &[Step] {
        let index = &self.reactions;
        let Some(by_event) = index.by_event.get(owner.custom_index()) else {
            return &[];
        };
        let cases = &index.by_side[usize::from(by_event[event as usize])]
            [usize::from(SIDE_INDEX[side.index()])];
        for (neighbour, steps) in slice(&index.by_neighbour, &cases.named) {
            if Some(*neighbour) == other {
                return slice(&index.steps, steps);
            }
        }
        slice(&index.steps, &cases.rest)
    }
}
