//! What a room's lock shuts off, and what opens it.

use std::collections::BTreeSet;

use super::{Chunk, Definitions, Fill, Role, is_exit};
use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos};
use crate::model::level::{CustomElement, Page, Settings};
use crate::model::passage::{Ground, Passage, is_explosive, is_worked_from_afar};
use crate::model::sorted::VecSet;

/// What an opening is made of if it lets the player pass and nothing else.
pub(crate) const THRESHOLD: Element = Element::TUBE_ANY;

/// For each cell, the number of the region that it lies in; none for walls and locks.
pub(crate) type Parts = Grid<Option<usize>>;

/// Which elements no player of a floor gets past.
#[derive(Clone, Copy)]
pub(crate) struct Barriers<'a> {
    definitions: &'a Definitions,
    /// Something on the floor that can blow a hole in a wall.
    explosive: Option<Element>,
}

impl<'a> Barriers<'a> {
    /// For a floor whose rooms hold `drawn`.
    pub fn new(
        drawn: impl Iterator<Item = Element>,
        definitions: &'a Definitions,
        settings: &Settings,
    ) -> Self {
        let player = &settings.players[0];
        let brought = player.inventory.iter().copied().filter(|_| player.use_inventory);
        let mut all = VecSet::from_iter(drawn.chain(brought));
        let made = definitions
            .with_references(all.iter().copied())
            .into_iter()
            .flat_map(|it| definitions.outcomes(it));
        for element in Vec::from_iter(made) {
            let pages = definitions.custom(element).into_iter().flat_map(|it| &it.pages);
            all.extend(pages.filter(|it| it.can_change).flat_map(Page::products).chain([element]));
        }
        Self {
            definitions,
            explosive: all.into_iter().find(|&it| is_explosive(it, definitions.custom(it))),
        }
    }

    fn is_wall(self, element: Element) -> bool {
        use Property::*;
        let custom = self.definitions.custom(element);
        let stays = self
            .definitions
            .properties(element)
            .is_disjoint(CanFall | CanMove | CanGrow | Amoeboid)
            && custom.is_none_or(|it| it.pages.iter().all(|page| !page.can_change));
        let digs = |it: &CustomElement| self.definitions.outcomes(it.digs).any(|it| it == element);
        let is_dug = || self.definitions.behaviour().0.iter().any(digs);
        match Passage::of(element, custom).ground {
            Ground::Solid => stays,
            Ground::Brittle => stays && self.explosive.is_none() && !is_dug(),
            _ => false,
        }
    }

    /// Whether `fill` is a wall that lasts, however it is drawn.
    pub fn holds(self, fill: &Fill) -> bool {
        fill.outcomes(self.definitions).all(|it| self.is_wall(it))
    }

    fn is_lock(self, fill: &Fill) -> bool {
        let is_lock = |it: Element| {
            it.lock().is_some() || is_worked_from_afar(it, self.definitions.custom(it))
        };
        fill.outcomes(self.definitions).all(is_lock)
    }

    /// The regions into which its walls and locks divide `cells`.
    pub fn parts(self, cells: &Grid<Fill>) -> Parts {
        let is_free = cells.map(|it| !self.holds(it) && !self.is_lock(it));
        let mut parts = cells.map(|_| None);
        for (number, (first, &is_start)) in is_free.iter().enumerate() {
            if is_start && parts[first].is_none() {
                Flood::over(cells.size(), [first], |pos| is_free[pos])
                    .cells()
                    .for_each(|pos| parts[pos] = Some(number));
            }
        }
        parts
    }

    /// The error for a chokepoint whose lock does not lie `between` two places.
    pub fn no_lock(self, chunk: &Chunk, between: &str) -> Diagnostic {
        let fault = format!("is a chokepoint, and has no lock that every way {between} passes");
        let error = chunk
            .fault_at("chokepoint", &fault)
            .note("a lock is a gate, or a door that is opened from elsewhere");
        let blasts = self
            .explosive
            .map(|it| format!("this floor has {it}, so only walls that cannot be blown up count"));
        blasts
            .into_iter()
            .fold(error, Diagnostic::note)
            .hint("close the way around the lock with steel")
    }

    /// Checks that none of `chunks` offers a way past the chokepoints: an exit or a teleporter.
    pub fn check_bypasses<'c>(
        self,
        chunks: impl Iterator<Item = &'c Chunk> + Clone,
    ) -> Result<(), Diagnostic> {
        let Some(lock) = chunks.clone().find(|it| it.rules.chokepoint) else { return Ok(()) };
        let drawn = |chunk: &'c Chunk| {
            chunk.cells.cells().iter().flat_map(|it| it.fill.outcomes(self.definitions))
        };
        for chunk in chunks.clone() {
            let is_elsewhere = |element| {
                chunks.clone().any(|it| it.name != chunk.name && drawn(it).any(|it| it == element))
            };
            let fetches = |it| {
                self.definitions
                    .custom(it)
                    .is_some_and(|it| it.teleports().any(|page| is_elsewhere(page.trigger)))
            };
            let leads_out = |it| chunk.role != Role::Exit && is_exit(it, self.definitions);
            if let Some(element) = drawn(chunk).find(|&it| leads_out(it) || fetches(it)) {
                let what =
                    if leads_out(element) { "an exit" } else { "a teleporter from another room" };
                let fault = format!(
                    "is a chokepoint, and `{}` has {what} that would lead around it",
                    chunk.name
                );
                return Err(lock
                    .fault_at("chokepoint", &fault)
                    .hint("keep the two on different floors"));
            }
        }
        Ok(())
    }
}

impl Chunk {
    /// An error that starts with its name, at the line of `key` or else at its name.
    pub fn fault_at(&self, key: &str, fault: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` {fault}", self.name))
            .maybe_at(self.lines.get(key).or(self.span.as_ref()))
    }

    pub fn drawn(&self) -> impl Iterator<Item = Element> + Clone {
        self.cells.cells().iter().flat_map(|cell| cell.fill.choices())
    }

    pub fn fills(&self) -> Grid<Fill> {
        self.cells.map(|cell| cell.fill.clone())
    }

    /// Whether it gives `word`, or draws the key of that name.
    pub fn offers(&self, word: &str) -> bool {
        self.rules.gives.contains(word)
            || self.drawn().filter_map(Element::key).any(|key| key.element().token() == word)
    }

    /// What opens it from other rooms: its `needs`, and the keys of its gates.
    pub fn wants(&self) -> BTreeSet<String> {
        let keys =
            self.drawn().filter_map(Element::lock).map(|key| key.element().token().to_owned());
        keys.filter(|key| !self.offers(key)).chain(self.rules.needs.iter().cloned()).collect()
    }

    pub fn check_key_distance(&self) -> Result<(), Diagnostic> {
        match self.rules.key_distance.is_some() && self.wants().is_empty() {
            true => Err(self
                .fault_at("key_distance", "has `key_distance`, and needs nothing from another room")
                .hint("draw a gate without its key, or add `needs`")),
            false => Ok(()),
        }
    }

    pub fn border(&self) -> impl Iterator<Item = Pos> + use<> {
        let rect = self.cells.rect();
        rect.positions().filter(move |&pos| !rect.grown(-1).contains(pos))
    }

    /// Makes the bare floor of its border a threshold.
    pub fn add_thresholds(&mut self) {
        let is_bare = |it: Element| {
            it == Element::SAND || it == Element::SP_BASE || it.empty_number().is_some()
        };
        for pos in self.border() {
            if self.cells[pos].fill.choices().all(is_bare) {
                self.cells[pos].fill = Fill::One(THRESHOLD);
            }
        }
    }
}
