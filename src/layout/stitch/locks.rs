//! Putting locks on the way to the exit, and so many doors from their keys.
//!
//! Once a chokepoint is placed, the map grows only behind it. What lies before it is then walled off
//! wherever the two touch.

use std::ops::RangeInclusive;

use super::catalog::Entry;
use super::partial::{OpenConnector, PartialMap, Rejection};
use super::piece::Piece;
use super::rooms::Cells;
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::source::chunk::{Barriers, Connector, Definitions, Fill, Parts, is_exit};

/// A piece that says where its lock goes.
pub(super) struct Lock {
    pub piece: usize,
    /// For each word that it wants, the pieces that offer it.
    givers: Vec<Vec<usize>>,
    distance: Option<RangeInclusive<u32>>,
    /// None unless it is a chokepoint.
    parts: Option<Parts>,
    /// The cell of its exit, if it is a chokepoint that draws one.
    exit: Option<Pos>,
}

impl Lock {
    pub fn all(
        pieces: &[Piece],
        barriers: Barriers<'_>,
        definitions: &Definitions,
    ) -> Result<Vec<Self>, Diagnostic> {
        let chunks = Vec::from_iter(pieces.iter().map(|it| it.drawing.chunk()));
        let mut locks = Vec::new();
        for (index, chunk) in chunks.iter().enumerate().filter(|(_, it)| it.rules.places_lock()) {
            chunk.check_key_distance()?;
            let givers = |word: String| {
                Vec::from_iter(
                    (0..chunks.len())
                        .filter(|&it| it != index && pieces[it].offers(&chunks[it], &word)),
                )
            };
            let mut exits = chunk
                .cells
                .iter()
                .filter(|(_, it)| it.fill.choices().all(|it| is_exit(it, definitions)));
            let piece = &pieces[index];
            let lock = Self {
                piece: index,
                givers: chunk.wants().into_iter().map(givers).collect(),
                distance: chunk.rules.key_distance.clone(),
                parts: chunk.rules.chokepoint.then(|| barriers.parts(&chunk.fills())),
                exit: exits
                    .next()
                    .map(|it| it.0)
                    .filter(|_| chunk.rules.chokepoint && piece.is_boss()),
            };
            let mut entrances =
                piece.entrances.iter().copied().map(Some).chain(piece.start.map(|_| None));
            if !entrances.any(|door| lock.takes(piece, door)) {
                return Err(barriers
                    .no_lock(chunk, "from a female connector to a male one, or to its exit,"));
            }
            locks.push(lock);
        }
        Ok(locks)
    }

    /// Whether a player who comes into `piece` by `door` has to pass the lock to get to `pos` of its drawing.
    pub fn guards(&self, piece: &Piece, door: Option<usize>, pos: Pos) -> bool {
        let from = door.map_or(piece.start, |door| Some(piece.doors[door].first));
        self.parts
            .as_ref()
            .zip(from)
            .is_some_and(|(parts, from)| parts[pos].is_some() && parts[from] != parts[pos])
    }

    /// Whether the map may go on from the male connector `to` of `piece`, if that is entered by `door`.
    pub fn leads(&self, piece: &Piece, door: Option<usize>, to: usize) -> bool {
        self.parts.is_none()
            || (self.exit.is_none() && self.guards(piece, door, piece.doors[to].first))
    }

    /// Whether `piece` may be entered by `door`.
    pub fn takes(&self, piece: &Piece, door: Option<usize>) -> bool {
        let mut males =
            (0..piece.doors.len()).filter(|&it| piece.doors[it].gender == Connector::Male);
        match self.exit {
            Some(exit) => self.guards(piece, door, exit),
            None => self.parts.is_none() || males.any(|to| self.leads(piece, door, to)),
        }
    }

    pub fn is_chokepoint(&self) -> bool {
        self.parts.is_some()
    }

    pub fn has_exit(&self) -> bool {
        self.exit.is_some()
    }

    pub fn keeps_distance(&self) -> bool {
        self.distance.is_some()
    }
}

impl PartialMap<'_> {
    /// The locks that are not placed yet.
    fn missing_locks(&self) -> impl Iterator<Item = &Lock> + Clone {
        self.catalog.locks.iter().filter(|it| !self.has(it.piece))
    }

    /// The chokepoints that have been placed.
    pub fn chokepoints(&self) -> u32 {
        self.catalog.locks.iter().filter(|it| it.is_chokepoint() && self.has(it.piece)).count()
            as u32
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

    /// The chokepoints before an exit that lies in `room`.
    pub fn passed_to_exit_in(&self, room: usize) -> u32 {
        let own = self.catalog.lock(self.entry_of(room).piece).is_some_and(Lock::has_exit);
        self.rooms[room].passed + u32::from(own)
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

/// A furnished room at its place.
pub(super) struct Zoned {
    pub rect: Rect,
    pub cells: Cells,
    /// For each cell, the chokepoints before it.
    pub passed: Grid<u32>,
}

/// Walls up each cell of `rooms` by which a player could get behind a chokepoint without passing it.
pub(super) fn wall_off(rooms: &mut [Zoned], outside: Element, barriers: Barriers<'_>) {
    let is_open = |element| !barriers.holds(&Fill::One(element));
    let mut gaps = Vec::new();
    for (index, room) in rooms.iter().enumerate() {
        let own = |pos| room.cells.get(pos).copied().flatten();
        let passed_at = |pos: Pos| {
            let mut found = rooms.iter().filter_map(|it| {
                Some((it.cells.get(it.rect.local(pos)).copied()??, it.passed[it.rect.local(pos)]))
            });
            Some(found.next().unwrap_or((outside, 0))).filter(|it| is_open(it.0)).map(|it| it.1)
        };
        for (pos, &passed) in
            room.passed.iter().filter(|&(pos, &passed)| passed > 0 && own(pos).is_some_and(is_open))
        {
            let mut around = pos.neighbours().into_iter().filter(|&it| own(it).is_none());
            let is_gap =
                around.any(|it| passed_at(room.rect.at(it)).is_some_and(|other| other < passed));
            gaps.extend(is_gap.then_some((index, pos)));
        }
    }
    gaps.into_iter().for_each(|(room, pos)| rooms[room].cells[pos] = Some(Element::STEELWALL));
}
