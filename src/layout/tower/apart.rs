//! Keeping rooms apart that would do each other harm.
//!
//! A way knows the room before each of its rooms and the room after, but not the rooms off the way.
//! So of two rooms that must not meet, one is guarded: it is placed only where the side in question
//! faces the frame or the next room on the way.

use super::{Placed, Shape, Variant};
use crate::contracts::Contracts;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::grid::Direction;
use crate::model::sorted::{Order, VecMap, VecSet};
use crate::source::chunk::Appears;

/// Which leaks a layout avoids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leaks {
    Harmful,
    /// This is what a proof takes.
    All,
}

/// Whether a tower of `shape` can have `other` on `side` of `variant`.
pub(super) fn may_meet(shape: Shape, variant: &Variant, side: Direction, other: &Variant) -> bool {
    let is_itself = variant.family == other.family && variant.is_unique();
    let are_ends = variant.is_end() && variant.chunk.role == other.chunk.role;
    !is_itself
        && !are_ends
        && shape.slots().any(|slot| {
            let beside = shape.neighbour(slot, side);
            variant.may_lie_in(shape, slot.row)
                && beside.is_some_and(|it| other.may_lie_in(shape, it.row))
        })
}

/// Tells each of `variants`, which are in the order of `contracts`, whom to keep from.
pub(super) fn separate_neighbours(
    variants: &mut [Variant],
    shape: Shape,
    contracts: &Contracts,
    leaks: Leaks,
) {
    // Each pair is two faces that must not touch, the leaking one first.
    let avoided = contracts.leaks.iter().filter(|leak| leak.harms || leaks == Leaks::All);
    let avoided =
        avoided.filter(|it| may_meet(shape, &variants[it.room], it.side, &variants[it.other]));
    let mut pairs: Vec<[(usize, Direction); 2]> =
        avoided.map(|it| [(it.room, it.side), (it.other, it.side.opposite())]).collect();
    for &[first, second] in &pairs {
        for ((room, side), (other, _)) in [(first, second), (second, first)] {
            variants[room].keeps_from.entry(side).or_default().insert(other);
        }
    }
    while !pairs.is_empty() {
        let mut scores: VecMap<(usize, Direction), usize> = VecMap::new();
        for &[leaking, other] in &pairs {
            *scores.entry(leaking).or_default() += 3;
            *scores.entry(other).or_default() += 2;
        }
        let Some((face, _)) = scores.into_iter().max_by_key(|&(_, score)| score) else { break };
        variants[face.0].guarded |= face.1;
        pairs.retain(|pair| !pair.contains(&face));
    }
}

/// Keeps rooms that harm each other from anywhere out of one tower.
pub(super) fn separate_rivals(
    variants: &mut [Variant],
    contracts: &Contracts,
    diagnostics: &mut Diagnostics,
) {
    let links = contracts.links.iter().filter(|link| link.harms || link.is_private);
    let families = links.map(|it| [it.sender, it.hearer].map(|room| variants[room].family));
    let families: VecSet<[usize; 2]> = families.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    for pair in families {
        let first_of = |family| variants.iter().find(|it| it.family == family);
        let (Some(first), Some(second)) = (first_of(pair[0]), first_of(pair[1])) else { continue };
        let (rules, other) = (&first.chunk.rules, &second.chunk.rules);
        let work_together =
            !rules.gives.is_disjoint(&other.needs) || !rules.needs.is_disjoint(&other.gives);
        let never_meet = first.is_end() && first.chunk.role == second.chunk.role;
        if work_together || never_meet || first.rival.is_some() || second.rival.is_some() {
            continue;
        }
        if pair[0] == pair[1] && !first.is_unique() {
            diagnostics.push(
                Diagnostic::warning(format!(
                    "`{}` is drawn at most once in a tower",
                    first.chunk.name
                ))
                .maybe_at(first.chunk.span.as_ref())
                .note("two copies of it would share their elements, and react to each other")
                .hint("give it `appears = at most once`"),
            );
            let copies = variants.iter_mut().filter(|it| it.family == pair[0]);
            copies.for_each(|it| it.chunk.rules.appears = Appears::AtMost(1));
        } else if pair[0] != pair[1] {
            let is_needed =
                |it: &Variant| it.is_end() || it.chunk.rules.appears == Appears::ExactlyOnce;
            let mut rivals = [first, second];
            rivals.order_by_key(|it| std::cmp::Reverse((is_needed(it), it.chunk.weight)));
            let (winner, loser) = (rivals[0].chunk.name.clone(), rivals[1].family);
            let copies = variants.iter_mut().filter(|it| it.family == loser);
            copies.for_each(|it| it.rival = Some(winner.clone()));
        }
    }
}

/// Whether `placed` has two rooms side by side that are to be kept apart.
pub(super) fn has_bad_neighbours(placed: &Placed<'_>) -> bool {
    placed.neighbours().any(|(room, side, other)| {
        room.keeps_from.get(&side).is_some_and(|others| others.contains(&other.room))
    })
}
