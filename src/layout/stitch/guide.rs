//! The order in which the search tries things. It leaves nothing out, so it decides which map is
//! found and how soon, but never whether one exists.

use super::partial::{Opening, Partial};
use super::stock::Entry;
use crate::model::rng::Rng;

/// How soon a move is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A rule asks for the room.
    Wanted,
    Usual,
    /// The map has few ways left to grow, and the room adds none.
    DeadEnd,
    /// Leaving the connector unused.
    Wall,
    /// The room is better kept for later.
    Early,
}

/// What the next step aims for.
pub(super) struct Aim {
    /// A type that has too few rooms.
    goal: Option<usize>,
    /// Whether rules are met at the first chance, rather than all over the map.
    eager: bool,
    owed: u32,
}

impl Aim {
    pub fn new(map: &Partial<'_>, eager: bool, rng: &mut Rng) -> Self {
        let mut aim = Self { goal: None, eager, owed: map.owed() };
        let remaining = map.remaining();
        let lacking = (0..map.counts.len()).filter(|&kind| map.lacking(kind) > 0);
        let deepest = map.open.iter().map(|opening| opening.distance).max().unwrap_or(0);
        let due: Vec<usize> = lacking
            .filter(|&kind| {
                let rule = &map.stock.kinds[kind].rule;
                let climb = rule.least_distance.saturating_sub(deepest);
                let steps = climb + if aim.keeps(map, kind) { 0 } else { map.lacking(kind) };
                eager
                    || rule.most_distance.is_some()
                    || (steps > 0 && remaining <= 2 * (aim.owed + climb))
                    || rng.below(remaining as usize) < 3 * steps as usize
            })
            .collect();
        aim.goal = due.get(rng.below(due.len())).copied();
        aim
    }

    /// Which of the open connectors to decide next.
    pub fn opening(&self, map: &Partial<'_>, rng: &mut Rng) -> usize {
        let count = map.open.len();
        let from = rng.below(count);
        let Some(goal) = self.goal.map(|kind| &map.stock.kinds[kind]) else { return from };
        let appeal = |&index: &usize| match map.open[index].distance {
            distance if goal.rule.most_distance.is_some_and(|most| distance > most) => 0,
            distance if goal.is_boss => distance,
            distance => distance.min(goal.rule.least_distance.max(1)),
        };
        (from..count).chain(0..from).max_by_key(appeal).unwrap_or(from)
    }

    pub fn rank(&self, map: &Partial<'_>, entry: &Entry, opening: Opening) -> Rank {
        let rule = &map.stock.kinds[entry.kind].rule;
        let (count, rooms) = (map.counts[entry.kind], map.stock.settings.rooms);
        let ahead = |most| count * rooms > most * map.rooms.len() as u32;
        let climbing = |kind: usize| map.stock.kinds[kind].rule.least_distance > opening.distance;
        let must_grow =
            map.remaining() > 1 && (map.open.len() < 2 || self.goal.is_some_and(climbing));
        let wanted = self.goal == Some(entry.kind) || map.missing().any(|it| it == entry.piece);
        if self.keeps(map, entry.kind)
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

    /// A boss that the rules ask for comes last, at the far end of the map.
    fn keeps(&self, map: &Partial<'_>, kind: usize) -> bool {
        let rule = &map.stock.kinds[kind].rule;
        map.stock.kinds[kind].is_boss
            && !self.eager
            && map.lacking(kind) > 0
            && rule.most_distance.is_none()
            && map.remaining() > self.owed + 2
    }
}
