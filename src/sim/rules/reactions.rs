//! The index that finds a CE's own pages for something that happens to it.

use std::ops::Range;

use enumset::EnumSet;

use super::{Arithmetic, Page, PageId, Rules, Traits};
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::dir_mask::DirMask;

/// A page that may run for one event.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Reaction {
    pub page: PageId,
    /// Whether the page's side, player or trigger element can still rule it out.
    pub conditional: bool,
    /// Set if the page does nothing but this arithmetic.
    pub arithmetic: Option<Arithmetic>,
}

/// The four sides, and then one entry for every other [`DirMask`].
const SIDES: [DirMask; 5] =
    [DirMask::LEFT, DirMask::RIGHT, DirMask::UP, DirMask::DOWN, DirMask::ANY];
const EVENTS: usize = EnumSet::<Event>::variant_count() as usize;

#[derive(Debug, Default)]
pub(super) struct Reactions {
    /// An index into `by_side`, for each CE and event.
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
        self.all.extend(listening.map(|page| Reaction {
            page: page.id,
            conditional: !side.is_straight()
                || !page.for_first_player
                || (Page::names_neighbour(event) && page.trigger != Element::ANY_ELEMENT),
            arithmetic: page.arithmetic.filter(|_| !page.spec.can_change),
        }));
        start..self.all.len() as u32
    }
}

impl Rules {
    /// The pages of the CE `owner` that may answer `event` on `side`, in order.
    #[inline]
    pub fn reactions(&self, owner: Element, event: Event, side: DirMask) -> &[Reaction] {
        let index = &self.reactions;
        let Some(by_event) = index.by_event.get(owner.custom_index()) else {
            return &[];
        };
        let side = if side.is_straight() { side.index().trailing_zeros() as usize } else { 4 };
        let range = &index.by_side[usize::from(by_event[event as usize])][side];
        &index.all[range.start as usize..range.end as usize]
    }
}
