//! The order in which the search tries its options. No option is left out, so this affects which
//! map is found and how soon, but never whether one exists.

use super::catalog::Entry;
use super::partial::{OpenConnector, PartialMap};
use crate::model::rng::Rng;

/// How soon an option is tried; the first variant is tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A rule asks for the room.
    Wanted,
    Usual,
    /// The map has few open connectors left, and the room adds none.
    DeadEnd,
    /// Leaving the connector unused.
    Wall,
    /// The room is better kept for later.
    Early,
}

/// The preferences for one step of the search.
pub(super) struct Heuristic {
    /// The room type to prefer, which is one that still has too few rooms.
    goal: Option<usize>,
    /// Whether to place required rooms as early as possible, rather than spread over the map.
    eager: bool,
    required_rooms: u32,
    lock_percent: u32,
}

impl Heuristic {
    pub fn new(map: &PartialMap<'_>, (eager, lock_percent): (bool, u32), rng: &mut Rng) -> Self {
        let mut heuristic =
            Self { goal: None, eager, lock_percent, required_rooms: map.required_rooms() };
        let remaining = map.remaining();
        let lacking = (0..map.counts.len()).filter(|&kind| map.lacking(kind) > 0);
        let deepest = map.open.iter().map(|opening| opening.distance).max().unwrap_or(0);
        let due: Vec<usize> = lacking
            .filter(|&kind| {
                let rule = &map.catalog.kinds[kind].rule;
                let climb = rule.least_distance.saturating_sub(deepest);
                let steps =
                    climb + if heuristic.is_held_back(map, kind) { 0 } else { map.lacking(kind) };
                eager
                    || rule.most_distance.is_some()
                    || (steps > 0 && remaining <= 2 * (heuristic.required_rooms + climb))
                    || rng.below(remaining as usize) < 3 * steps as usize
            })
            .collect();
        heuristic.goal = due.get(rng.below(due.len())).copied();
        heuristic
    }

    /// Which of the open connectors to decide next.
    pub fn opening(&self, map: &PartialMap<'_>, rng: &mut Rng) -> usize {
        let count = map.open.len();
        let from = rng.below(count);
        let order = (from..count).chain(0..from).filter(|&it| map.is_unlocked(map.open[it]));
        let (passed, lead) = (map.chokepoints(), |it: usize| map.lead_of(map.open[it]));
        if let Some(dead) = (0..count).find(|&it| map.open[it].passed < passed) {
            return dead;
        }
        let best = if map.catalog.locks.is_empty() { None } else { order.clone().map(lead).max() };
        let mut order = order.filter(|&it| best.is_none_or(|best| lead(it) == best));
        let Some(goal) = self.goal.map(|kind| &map.catalog.kinds[kind]) else {
            return order.next().unwrap_or(from);
        };
        let preference = |&index: &usize| match map.open[index].distance {
            distance if goal.rule.most_distance.is_some_and(|most| distance > most) => 0,
            distance if goal.is_boss => distance,
            distance => distance.min(goal.rule.least_distance.max(1)),
        };
        order.max_by_key(preference).unwrap_or(from)
    }

    pub fn rank(&self, map: &PartialMap<'_>, entry: &Entry, opening: OpenConnector) -> Rank {
        let rule = &map.catalog.kinds[entry.kind].rule;
        let (count, rooms) = (map.counts[entry.kind], map.catalog.settings.rooms);
        let ahead = |most| count * rooms > most * map.rooms.len() as u32;
        let climbing = |kind: usize| map.catalog.kinds[kind].rule.least_distance > opening.distance;
        let must_grow =
            map.remaining() > 1 && (map.open.len() < 2 || self.goal.is_some_and(climbing));
        let wanted = self.goal == Some(entry.kind) || map.missing().any(|it| it == entry.piece);
        if let Some(is_due) = map
            .is_time_for(entry.piece, self.lock_percent)
            .filter(|_| !map.catalog.kinds[entry.kind].is_boss)
        {
            if is_due { Rank::Wanted } else { Rank::Early }
        } else if self.is_held_back(map, entry.kind)
            || (!self.eager && count >= rule.least && rule.most.is_some_and(ahead))
        {
            Rank::Early
        } else if must_grow && entry.exits.is_empty() {
            Rank::DeadEnd
        } else if wanted {
            Rank::Wanted
        } else {
            Rank::Usual
        }
    }

    /// Whether to hold rooms of `kind` back. A required boss is placed last, at the far end of the
    /// map.
    fn is_held_back(&self, map: &PartialMap<'_>, kind: usize) -> bool {
        let rule = &map.catalog.kinds[kind].rule;
        map.catalog.kinds[kind].is_boss
            && !self.eager
            && map.lacking(kind) > 0
            && rule.most_distance.is_none()
            && map.remaining() > self.required_rooms + 2
    }
}
