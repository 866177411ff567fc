//! The offers of all of a level's searches in one list, and the patterns that they use.

use super::Plan;
use crate::backend::ir::{Expr, Program, TICKETS};
use crate::diag::Diagnostic;
use crate::layout::stitch::random::{Offer, Pattern};
use crate::model::number_in;
use crate::model::sorted::{VecMap, VecSet};

/// The searches that one word has bits for.
const MOST_PLANS: usize = 12;

/// What the search multiplies the weight of a room by that has a key for the way, and that of a lock.
pub(super) const URGENT: usize = 16;
const LOCK: u32 = 8;

/// The class of connector that no room has, and that of the place for the spawn room.
const FIRST_CLASS: usize = 2;
pub(super) const SPAWN_CLASS: usize = 1;

pub(super) struct Listed {
    /// Its shape is an index into the list's patterns.
    pub offer: Offer,
    /// A bit for each search that has it.
    pub plans: usize,
    /// The indices of its counters.
    pub kind: usize,
    pub piece: usize,
}

pub(super) struct Offers<'a> {
    pub all: Vec<Listed>,
    /// Each with its shelf.
    pub patterns: Vec<(&'a Pattern, usize)>,
    classes: VecSet<(usize, i32)>,
    /// The greatest sum of the weights that one connector draws from.
    heaviest: u64,
}

impl<'a> Offers<'a> {
    pub fn of(plans: &[Plan<'a>]) -> Result<Self, Diagnostic> {
        if plans.len() > MOST_PLANS {
            let message = format!(
                "this run has {} different kinds of map, and the limit is {MOST_PLANS}",
                plans.len()
            );
            return Err(
                Diagnostic::error(message).hint("let more floors have the same rooms and rules")
            );
        }
        let (mut masks, mut keys, mut patterns) =
            (VecMap::<Offer, usize>::new(), Vec::new(), Vec::new());
        for (index, plan) in plans.iter().enumerate() {
            for offer in &plan.search.offers {
                let (pattern, shelf) = (&plan.patterns[offer.shape], plan.shelves[offer.shape]);
                let shape = number_in(&mut keys, (shelf, &pattern.cover, &pattern.mates));
                patterns.extend((shape == patterns.len()).then_some((pattern, shelf)));
                let weight = offer.weight * if offer.is_lock { LOCK } else { 1 };
                *masks.entry(Offer { shape, weight, ..offer.clone() }).or_default() |= 1 << index;
            }
        }
        let (mut kinds, mut pieces) = (Vec::new(), Vec::new());
        let list = |(offer, plans): (Offer, usize)| {
            let kind = number_in(&mut kinds, offer.kind.clone());
            // The rooms of a type that may appear often share a counter, which nothing reads.
            let counted = offer.piece.limit.map(|_| offer.piece.clone());
            pieces.extend(
                (pieces.last() != Some(&(kind, counted.clone()))).then_some((kind, counted)),
            );
            Listed { kind, piece: pieces.len() - 1, offer, plans }
        };
        let all = Vec::from_iter(masks.into_iter().map(list));
        let total = |class| {
            all.iter()
                .filter(|it| it.offer.class == class)
                .map(|it| u64::from(it.offer.weight))
                .sum()
        };
        let heaviest = VecSet::from_iter(all.iter().map(|it| it.offer.class))
            .into_iter()
            .map(total)
            .max()
            .unwrap_or(1);
        Ok(Self {
            classes: all.iter().filter_map(|it| it.offer.class).collect(),
            all,
            patterns,
            heaviest,
        })
    }

    pub fn class(&self, class: Option<(usize, i32)>) -> usize {
        class.map_or(SPAWN_CLASS, |it| {
            self.classes.binary_search(&it).map_or(0, |at| FIRST_CLASS + at)
        })
    }

    /// The weight of `offer`, on a scale at which no draw outgrows the game's tickets.
    pub fn weight(&self, offer: &Offer) -> usize {
        let room = (TICKETS / URGENT).saturating_sub(self.all.len() / 2) as u64;
        (u64::from(offer.weight) * room / self.heaviest).max(1) as usize
    }

    /// What `value` is for the offer at `index`. The index after the last stands for none, and has `none`.
    pub fn or(
        &self,
        program: &mut Program,
        name: &str,
        index: &Expr,
        none: usize,
        value: impl Fn(&Listed) -> usize,
    ) -> Expr {
        program.one_of(name, index, self.all.iter().map(value).chain([none]))
    }

    /// The same where it does not matter what none has.
    pub fn at(
        &self,
        program: &mut Program,
        name: &str,
        index: &Expr,
        value: impl Fn(&Listed) -> usize,
    ) -> Expr {
        self.or(program, name, index, self.all.last().map_or(0, &value), value)
    }

    pub fn most(&self, value: impl Fn(&Listed) -> usize) -> usize {
        self.all.iter().map(value).max().unwrap_or(0)
    }

    /// What `value` is for the pattern at `index`.
    pub fn of_pattern(
        &self,
        program: &mut Program,
        name: &str,
        index: &Expr,
        value: impl Fn(&Pattern) -> usize,
    ) -> Expr {
        program.one_of(name, index, self.patterns.iter().map(|it| value(it.0)))
    }
}
