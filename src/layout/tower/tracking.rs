//! How much a plan tells ways apart by their required chunks and their keys.
//!
//! A mark for each would double the plan each time. So chunks that can take each other's place are
//! only counted, and a key that no way depends on is left to the draw of each chunk.

use std::collections::BTreeSet;

use super::keys::needed;
use super::{Shape, Variant};
use crate::contracts::{Effect, Ends};
use crate::model::sorted::{Order, VecMap, VecSet};

/// Who draws from a plan. The compiler can try again; the game has to succeed at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    Compiler,
    Game,
}

/// The width of a beam, times the slots. It keeps the search within its budget.
const BEAM_SLOTS: usize = 150;

/// A tracking is tried last if its counts, times the slots, come to more than this. The game's
/// program has to fit in a level, and the compiler's draw only has to be quick.
const fn most_combinations(chooser: Chooser) -> usize {
    match chooser {
        Chooser::Compiler => 20_000,
        Chooser::Game => 5000,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tracking {
    /// The families that must appear. A way counts how many of each group it has placed, and takes a
    /// step for a group only if any of its members could be the one.
    pub groups: Vec<Vec<usize>>,
    /// A group has its turn when those before it are all placed.
    pub is_ordered: bool,
    /// Of the ways that come to one place with as many marks, only so many are followed.
    pub beam: Option<usize>,
    /// No way is lost by it.
    pub is_exact: bool,
    /// The keys that have a mark. A plan adds those that it turns out to depend on.
    pub keys: BTreeSet<String>,
}

/// The variants of one required chunk.
type Family<'a> = Vec<&'a Variant>;

impl Tracking {
    /// Those worth trying, from the one that keeps the most ways.
    pub fn choices(
        shape: Shape,
        variants: &[Variant],
        chooser: Chooser,
        counts_gems: bool,
    ) -> Vec<Self> {
        let mut families: VecMap<usize, Family<'_>> = VecMap::new();
        for variant in variants.iter().filter(|it| it.is_required()) {
            families.entry(variant.family).or_default().push(variant);
        }
        let families: Vec<Family<'_>> = families.into_values().collect();
        let of = |groups: &[Vec<&Family<'_>>], is_exact| Self {
            groups: groups.iter().map(|it| it.iter().map(|it| it[0].family).collect()).collect(),
            is_ordered: false,
            beam: None,
            is_exact,
            keys: BTreeSet::new(),
        };

        let mut choices = Vec::new();
        if chooser == Chooser::Compiler {
            // A seed's tower depends on how the steps are divided, so this one must stay as it is.
            let keys = variants.iter().flat_map(|it| {
                it.contract.crossings.iter().flat_map(|crossing| needed(it, crossing))
            });
            let each_alone = of(&grouped(&families, |_, _| false), true);
            choices.push(Self { keys: keys.map(str::to_owned).collect(), ..each_alone });
        }
        let mut alike = grouped(&families, |group, new| are_alike(group[0], new, counts_gems));
        choices.push(of(&alike, true));
        choices.push(of(&grouped(&families, have_most_crossings_in_common), false));
        if alike.len() > 1 {
            // A beam prefers the ways that have placed the first groups.
            alike.order_by_key(|group| *group[0][0].chunk.rules.rows.end());
            choices.push(Self {
                beam: Some(BEAM_SLOTS.div_ceil(shape.slot_count())),
                ..of(&alike, false)
            });
        }

        let mut distinct: Vec<Self> = Vec::new();
        for choice in choices {
            if distinct.iter().all(|it| *it != Self { is_exact: it.is_exact, ..choice.clone() }) {
                distinct.push(choice);
            }
        }
        let most = most_combinations(chooser) / shape.slot_count();
        distinct.order_by_key(|it| it.beam.is_none() && it.combinations() > most);
        distinct
    }

    /// The same, with the required chunks in the order in which one way has them. `placed` has a
    /// member of the pool of each of its steps.
    pub fn in_order_of(&self, placed: impl Iterator<Item = usize>) -> Self {
        let mut left = self.groups.clone();
        let group_of = |family| self.groups.iter().position(|group| group.contains(&family));
        let groups =
            placed.filter_map(|family| Some(vec![left[group_of(family)?].pop()?])).collect();
        Self { groups, is_ordered: true, beam: None, is_exact: false, keys: self.keys.clone() }
    }

    /// What its counts can be, taken together.
    fn combinations(&self) -> usize {
        self.groups.iter().fold(1, |all, group| all.saturating_mul(group.len() + 1))
    }
}

/// Puts each family into the first group that it `joins`.
fn grouped<'a, 'v>(
    families: &'a [Family<'v>],
    joins: impl Fn(&[&Family<'v>], &Family<'v>) -> bool,
) -> Vec<Vec<&'a Family<'v>>> {
    let mut groups: Vec<Vec<&Family<'v>>> = Vec::new();
    for family in families {
        match groups.iter_mut().find(|group| joins(group, family)) {
            Some(group) => group.push(family),
            None => groups.push(vec![family]),
        }
    }
    groups
}

fn have_the_same_rules(first: &Variant, second: &Variant) -> bool {
    let is_as_large = (first.extent, first.is_closed) == (second.extent, second.is_closed);
    let (first, second) = (&first.chunk, &second.chunk);
    is_as_large
        && !first.rules.places_lock()
        && !second.rules.places_lock()
        && (first.role, &first.rules.rows, &first.rules.needs, &first.rules.gives)
            == (second.role, &second.rules.rows, &second.rules.needs, &second.rules.gives)
}

/// Whether either can stand wherever the other can, and leaves the player as the other does.
fn are_alike(first: &Family<'_>, second: &Family<'_>, counts_gems: bool) -> bool {
    let counted = |effect: Effect| match counts_gems {
        true => effect,
        false => Effect { gems: 0, time: 0, rest: 0, ..effect },
    };
    let crossings = |variant: &Variant| -> Vec<_> {
        let effects = |it: &crate::contracts::Crossing| {
            [false, true].map(|rich| counted(it.solution(rich).effect))
        };
        variant
            .contract
            .crossings
            .iter()
            .map(|it| (it.ends, it.needs, it.accepts, effects(it)))
            .collect()
    };
    let is_same = |(first, second): (&&Variant, &&Variant)| {
        have_the_same_rules(first, second)
            && (first.guarded, &first.keeps_from, &first.rival)
                == (second.guarded, &second.keeps_from, &second.rival)
            && first.contract.condition.is_some() == second.contract.condition.is_some()
            && crossings(first) == crossings(second)
    };
    first.len() == second.len() && first.iter().zip(second).all(is_same)
}

/// Whether they all share more than half of the crossings that any of them has.
fn have_most_crossings_in_common(group: &[&Family<'_>], new: &Family<'_>) -> bool {
    let ends = |family: &Family<'_>| -> VecSet<Ends> {
        let crossings = family.iter().flat_map(|it| &it.contract.crossings);
        crossings.filter(|it| it.needs == Default::default()).map(|it| it.ends).collect()
    };
    let each: Vec<_> = group.iter().copied().chain([new]).map(ends).collect();
    let common = each[0].iter().filter(|&ends| each.iter().all(|it| it.contains(ends))).count();
    have_the_same_rules(group[0][0], new[0]) && each.iter().all(|it| 2 * common > it.len())
}
