//! The index that finds a CE's own pages for something that happens to it.

use std::ops::Range;

use enumset::EnumSet;

use super::{Calculation, Number, Operand, Page, Rules, Step, Traits};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;

/// The four sides, and then one entry for every other [`DirMask`].
const SIDES: [DirMask; 5] =
    [DirMask::LEFT, DirMask::RIGHT, DirMask::UP, DirMask::DOWN, DirMask::ANY];
const EVENTS: usize = EnumSet::<Event>::variant_count() as usize;

#[derive(Debug, Default)]
pub(super) struct Reactions {
    /// An index into `by_side`, for each CE and event.
    by_event: Vec<[u16; EVENTS]>,
    by_side: Vec<[Range<u32>; SIDES.len()]>,
    all: Vec<Step>,
}

impl Reactions {
    pub fn new(pages: &[Page], traits: &[Traits], customs: usize) -> Self {
        let mut index = Self { by_side: vec![Default::default()], ..Self::default() };
        for owner in Element::customs().take(customs).map(|owner| &traits[owner.index()]) {
            let own = &pages[owner.pages.start.into()..owner.pages.end.into()];
            let mut by_event = [0; EVENTS];
            for event in owner.listens.iter().filter(|&event| Page::is_direct(event)) {
                by_event[event as usize] = index.by_side.len() as u16;
                let by_side = SIDES.map(|side| index.add(own, event, side));
                index.by_side.push(by_side);
            }
            index.by_event.push(by_event);
        }
        index
    }

    fn add(&mut self, pages: &[Page], event: Event, side: DirMask) -> Range<u32> {
        let start = self.all.len() as u32;
        let listening =
            pages.iter().filter(|page| page.events.contains(event) && page.sides.intersects(side));
        self.all.extend(listening.map(|page| {
            let reads_other =
                matches!(page.forms.number, Number::TriggerElement) && !page.forms.has_side_effects;
            let for_own_event = |calculation: Calculation| match reads_other {
                true => Calculation { operand: Operand::OtherElement, ..calculation },
                false => calculation,
            };
            let calculation = page.action.calculation.filter(|_| page.transform.is_none());
            Step {
                page: page.id,
                conditional: !side.is_straight()
                    || page.players != Page::ALL_PLAYERS
                    || (Page::names_neighbour(event) && page.trigger != Element::ANY_ELEMENT),
                calculation: calculation.map(for_own_event),
            }
        }));
        start..self.all.len() as u32
    }
}

impl Rules {
    /// The pages of the CE `owner` that may answer `event` on `side`, in order.
    #[inline]
    pub fn reactions(&self, owner: Element, event: Event, side: DirMask) -> &[Step] {
        let index = &self.reactions;
        let Some(by_event) = index.by_event.get(owner.custom_index()) else {
            return &[];
        };
        let side = if side.is_straight() { side.index().trailing_zeros() as usize } else { 4 };
        let range = &index.by_side[usize::from(by_event[event as usize])][side];
        &index.all[range.start as usize..range.end as usize]
    }
}
