//! The index that finds a CE's own pages for something that happens to it.

use std::ops::Range;

use enumset::EnumSet;

use super::{Number, Page, PageId, Rules, Traits};
use crate::model::element::Element;
use crate::model::level::{ActionKind, Event, Operator};
use crate::sim::way::Way;

/// An action that only works out a CE value or score, of which nobody hears unless it gets zero.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Sum {
    pub of_score: bool,
    pub operator: Operator,
    pub number: Number,
    /// Somebody listens for it getting zero.
    pub loud_at_zero: bool,
}

impl Sum {
    pub(super) fn of(page: &Page, owner: &Traits) -> Option<Self> {
        use Event::*;
        let (of_score, changes, zero) = match page.spec.action.kind {
            ActionKind::SetCeValue => {
                (false, [ValueChanges, ValueChangesOf], [ValueGetsZero, ValueGetsZeroOf])
            }
            ActionKind::SetCeScore => {
                (true, [ScoreChanges, ScoreChangesOf], [ScoreGetsZero, ScoreGetsZeroOf])
            }
            _ => return None,
        };
        let heard = |[own, announced]: [Event; 2]| {
            owner.listens.contains(own) || owner.announces.contains(announced)
        };
        (page.spec.has_action && !page.readings.has_side_effects && !heard(changes)).then(|| Self {
            of_score,
            operator: page.spec.action.operator,
            number: page.readings.number,
            loud_at_zero: heard(zero),
        })
    }
}

/// A page as one event sees it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Reaction {
    pub page: PageId,
    /// Whether the page's side, player or trigger element can still rule it out.
    pub conditional: bool,
    /// Set if that is all that the page does.
    pub sum: Option<Sum>,
}

/// The four sides, and then any other [`Way`].
const SIDES: [Way; 5] = [Way::LEFT, Way::RIGHT, Way::UP, Way::DOWN, Way::ANY];
const EVENTS: usize = EnumSet::<Event>::variant_count() as usize;

#[derive(Debug, Default)]
pub(super) struct Reactions {
    /// By CE and event, a place in `by_side`.
    by_event: Vec<[u16; EVENTS]>,
    by_side: Vec<[Range<u32>; SIDES.len()]>,
    all: Vec<Reaction>,
}

impl Reactions {
    pub fn new(pages: &[Page], traits: &[Traits], customs: usize) -> Self {
        let mut index = Self { by_side: vec![Default::default()], ..Self::default() };
        for owner in Element::customs().take(customs).map(|owner| &traits[owner.index()]) {
            let own = &pages[owner.pages.start.into()..owner.pages.end.into()];
            let mut by_event = [0; EVENTS];
            for event in owner.listens.iter().filter(|&event| Page::is_told(event)) {
                by_event[event as usize] = index.by_side.len() as u16;
                let by_side = SIDES.map(|side| index.add(own, event, side));
                index.by_side.push(by_side);
            }
            index.by_event.push(by_event);
        }
        index
    }

    fn add(&mut self, pages: &[Page], event: Event, side: Way) -> Range<u32> {
        let start = self.all.len() as u32;
        let listening =
            pages.iter().filter(|page| page.events.contains(event) && page.sides.meets(side));
        self.all.extend(listening.map(|page| Reaction {
            page: page.id,
            conditional: !side.is_straight()
                || !page.for_first_player
                || (Page::names_neighbour(event) && page.trigger != Element::ANY_ELEMENT),
            sum: page.sum.filter(|_| !page.spec.can_change),
        }));
        start..self.all.len() as u32
    }
}

impl Rules {
    /// The pages of the CE `owner` that may answer `event` on `side`, in order.
    #[inline]
    pub fn reactions(&self, owner: Element, event: Event, side: Way) -> &[Reaction] {
        let index = &self.reactions;
        let Some(by_event) = index.by_event.get(owner.custom_index()) else {
            return &[];
        };
        let side = if side.is_straight() { side.index().trailing_zeros() as usize } else { 4 };
        let range = &index.by_side[usize::from(by_event[event as usize])][side];
        &index.all[range.start as usize..range.end as usize]
    }
}
