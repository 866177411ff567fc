//! When the search may place a lock, its key and the exit.
//!
//! Once a chokepoint is placed, the map grows only behind it.

use std::ops::RangeInclusive;

use super::catalog::Entry;
use super::lock::Lock;
use super::partial::{OpenConnector, PartialMap, Rejection};

impl PartialMap<'_> {
    /// The locks that are not placed yet.
    fn missing_locks(&self) -> impl Iterator<Item = &Lock> + Clone {
        self.catalog.locks.iter().filter(|it| !self.has(it.piece))
    }

    /// A chokepoint that the last level's exit does not lie behind.
    pub fn bypassed(&self) -> Option<usize> {
        let exit = self.rooms.last()?.exit_room;
        let is_short = self.passed_to_exit_in(exit) < self.chokepoints();
        let locks = self
            .rooms
            .iter()
            .rev()
            .filter_map(|it| self.catalog.lock(self.catalog.entries[it.entry].piece));
        locks.filter(|it| is_short && it.is_chokepoint()).map(|it| it.piece).next()
    }

    /// The doors between two rooms of one level.
    fn doors_between(&self, first: usize, second: usize) -> Option<u32> {
        let up = |room| {
            std::iter::successors(Some(room), |&it: &usize| Some(self.rooms[it].parent?.room))
        };
        up(first)
            .zip(0..)
            .find_map(|(room, doors)| Some(doors + up(second).position(|it| it == room)? as u32))
    }

    /// The doors from a room at `opening` to the first room that has one of `givers`.
    fn doors_to_key(&self, givers: &[usize], opening: OpenConnector) -> Option<u32> {
        let room = (0..self.rooms.len()).find(|&it| givers.contains(&self.entry_of(it).piece))?;
        Some(self.doors_between(room, opening.room)? + 1)
    }

    /// Why the locks keep `entry` from `opening`.
    pub fn rejects_for_locks(&self, entry: &Entry, opening: OpenConnector) -> Option<Rejection> {
        let is_last = self.catalog.kinds[entry.kind].is_boss;
        let is_early = |it: &Lock| is_last && it.is_chokepoint() && it.piece != entry.piece;
        let breaks_distance = |lock: &Lock| {
            let Some(range) = &lock.distance else { return false };
            lock.givers.iter().any(|givers| match lock.piece == entry.piece {
                true => self.doors_to_key(givers, opening).is_none_or(|it| !range.contains(&it)),
                false => givers.contains(&entry.piece) && givers.iter().any(|&it| self.has(it)),
            })
        };
        if opening.passed < self.chokepoints() || self.missing_locks().any(is_early) {
            Some(Rejection::Bypass)
        } else {
            self.catalog.locks.iter().any(breaks_distance).then_some(Rejection::KeyDistance)
        }
    }

    /// Whether it is time for `piece`, if that is a missing lock or has the key of one. The locks
    /// divide the rooms evenly among them, and each comes after `percent` of its share.
    pub fn is_time_for(&self, piece: usize, percent: u32) -> Option<bool> {
        let (all, missing) = (self.catalog.locks.len() as u32, self.missing_locks());
        let due = self.catalog.settings.rooms
            * (100 * (all - missing.clone().count() as u32) + percent)
            / (100 * all.max(1));
        let lacks = |givers: &Vec<usize>| !givers.iter().any(|&it| self.has(it));
        let time = |lock: &Lock| match lock.distance.as_ref().map(|it| *it.start()) {
            Some(_) if lock.piece == piece => Some(true),
            None if lock.piece == piece => Some(self.rooms.len() as u32 >= due),
            _ if !lock.givers.iter().any(|it| it.contains(&piece) && lacks(it)) => None,
            least => Some(self.rooms.len() as u32 + least.unwrap_or(due / 2) >= due),
        };
        missing.filter_map(time).max()
    }

    /// How near `opening` brings a missing lock to its distance from a key that is placed.
    pub fn lead_of(&self, opening: OpenConnector) -> u32 {
        let leads =
            self.missing_locks().flat_map(|lock| lock.distance.iter().zip(lock.givers.first()));
        let lead = |(range, givers): (&RangeInclusive<u32>, &Vec<usize>)| {
            self.doors_to_key(givers, opening)
                .filter(|it| it <= range.end())
                .map(|it| it.min(*range.start()))
        };
        leads.filter_map(lead).sum()
    }
}
