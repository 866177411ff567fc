//! Depth-first search with restarts.
//!
//! Each step decides one open male connector: a room joins it, or it becomes wall. Every map is one
//! sequence of such steps, so a run that exhausts them proves that no map exists. Restarts get the
//! search out of an early mistake that backtracking would take too long to reach.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::heuristic::{Heuristic, Rank};
use super::partial::{OpenConnector, PartialMap, Placement, Rejection};
use super::proof::{self, Proof};
use crate::model::rng::Rng;

/// How many runs try for a single level first, if the rooms could fit into one.
const SINGLE_LEVEL_TRIES: u32 = 6;

/// The units of work for a step, besides those for the rooms that it tests.
const STEP_WORK: u64 = 16;

pub(super) enum SearchFailure {
    /// Counting shows that no map exists.
    Proved(Proof),
    /// Every combination fails.
    Exhausted,
    /// The search limit was reached.
    GaveUp,
}

/// Statistics of the search, and its furthest dead ends, for the error message.
#[derive(Default)]
pub(super) struct SearchLog {
    pub tries: u32,
    pub work: u64,
    pub placed: u64,
    /// The most rooms that were placed at once.
    pub furthest: usize,
    /// The unmet rule that ended a branch with the most rooms placed, and that number of rooms.
    pub unmet: Option<(usize, Unmet)>,
    /// The same for a connector that no room would join.
    pub stuck: Option<(usize, DeadConnector)>,
    /// A room was rejected for lack of what a later one might give, so the order of the steps matters.
    met_lock: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Unmet {
    Kind(usize),
    Piece(usize),
}

pub(super) struct DeadConnector {
    pub shape: usize,
    pub door: usize,
    pub socket: usize,
    pub rejections: BTreeMap<Rejection, usize>,
}

/// Searches for a map. Returns its rooms, level after level.
pub(super) fn find(
    catalog: &Catalog,
    rng: &mut Rng,
    log: &mut SearchLog,
) -> Result<Vec<Placement>, SearchFailure> {
    proof::by_rules(catalog).map_or(Ok(()), |proof| Err(SearchFailure::Proved(proof)))?;
    let (rooms, limit) = (u64::from(catalog.settings.rooms), catalog.settings.work_limit());
    let mut one_level = could_fit_one_level(catalog);
    loop {
        // Half of the work is kept for one long run, which may be able to try every combination.
        let last = log.work >= limit / 2;
        one_level &= !last && log.tries < SINGLE_LEVEL_TRIES;
        let steps = if last { u64::MAX } else { (64 + 16 * rooms) * luby(log.tries + 1) };
        let eager = log.tries % 4 >= 2;
        log.tries += 1;
        let map = PartialMap::new(catalog);
        let lock_percent =
            if catalog.locks.is_empty() || eager { 0 } else { 20 + rng.below(55) as u32 };
        let mut attempt = SearchRun {
            map,
            lock_percent,
            choices: Vec::new(),
            one_level,
            eager,
            met_edge: false,
            rng,
            log,
        };
        let end = attempt.run(steps, limit);
        if end == RunEnd::Found {
            return Ok(attempt.map.rooms);
        }
        let confined = one_level && attempt.met_edge;
        if let Some(proof) = (log.tries == 1).then(|| proof::by_connectors(catalog)).flatten() {
            return Err(SearchFailure::Proved(proof));
        }
        match end {
            RunEnd::Exhausted if confined => one_level = false,
            RunEnd::Exhausted if !log.met_lock => return Err(SearchFailure::Exhausted),
            _ if log.work >= limit => return Err(SearchFailure::GaveUp),
            _ => {}
        }
    }
}

/// Whether rooms of the average size would take at most half of a level.
fn could_fit_one_level(catalog: &Catalog) -> bool {
    let cells: u64 =
        catalog.shapes.iter().flat_map(|it| &it.rows).map(|row| u64::from(row.count_ones())).sum();
    2 * cells * u64::from(catalog.settings.rooms)
        <= (catalog.settings.area().area() * catalog.shapes.len()) as u64
}

/// The Luby sequence 1, 1, 2, 1, 1, 2, 4, …, which gives good restart intervals when the best one
/// is unknown.
fn luby(index: u32) -> u64 {
    match (index + 1).is_power_of_two() {
        true => u64::from(index.div_ceil(2)),
        false => luby(index + 1 - (1 << index.ilog2())),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum RunEnd {
    Found,
    Exhausted,
    Stopped,
}

/// One way to decide a connector: the entry that joins it, or none.
#[derive(Clone, Copy)]
struct Alternative {
    entry: Option<usize>,
    rank: Rank,
}

struct ChoicePoint {
    /// The connector and its index among the open ones; none where a level begins.
    opening: Option<(usize, OpenConnector)>,
    untried: Vec<Alternative>,
    has_placed: bool,
    /// Whether a room was rejected for crossing the level's edge, here or at an earlier connector.
    /// Only then may the map continue on a new level.
    hit_edge: bool,
}

struct SearchRun<'a> {
    map: PartialMap<'a>,
    choices: Vec<ChoicePoint>,
    one_level: bool,
    eager: bool,
    met_edge: bool,
    /// How far into its share of the rooms each lock is due.
    lock_percent: u32,
    rng: &'a mut Rng,
    log: &'a mut SearchLog,
}

impl SearchRun<'_> {
    fn run(&mut self, steps: u64, limit: u64) -> RunEnd {
        for _ in 0..steps {
            self.log.work += STEP_WORK + self.map.open.len() as u64 / 4;
            self.log.furthest = self.log.furthest.max(self.map.rooms.len());
            match self.unmet() {
                Some(unmet) if self.is_further(&self.log.unmet) => {
                    self.log.unmet = Some((self.map.rooms.len(), unmet));
                }
                Some(_) => {}
                None if self.map.remaining() == 0 => return RunEnd::Found,
                None => self.branch(),
            }
            if !self.advance() {
                return RunEnd::Exhausted;
            }
            if self.log.work >= limit {
                break;
            }
        }
        RunEnd::Stopped
    }

    fn is_further<T>(&self, record: &Option<(usize, T)>) -> bool {
        record.as_ref().is_none_or(|(rooms, _)| self.map.rooms.len() > *rooms)
    }

    /// A rule that can no longer be met, however the map goes on.
    fn unmet(&self) -> Option<Unmet> {
        let map = &self.map;
        let remaining = map.remaining();
        if let Some(piece) = map
            .missing()
            .nth(remaining as usize)
            .or_else(|| map.bypassed().filter(|_| remaining == 0))
        {
            return Some(Unmet::Piece(piece));
        }
        let (required_rooms, exit) = (map.required_rooms(), map.exit_distance()?);
        let next_level = (!self.one_level).then_some(exit + 1);
        let distances = map.open.iter().map(|opening| opening.distance).chain(next_level);
        let is_unreachable = |&kind: &usize| {
            let rule = &map.catalog.kinds[kind].rule;
            let too_far = |most| distances.clone().min().is_some_and(|nearest| nearest > most);
            let too_near = |deepest| deepest + remaining <= rule.least_distance;
            required_rooms > remaining
                || rule.most_distance.is_some_and(too_far)
                || (rule.least_distance > 0 && distances.clone().max().is_some_and(too_near))
        };
        (0..map.counts.len())
            .filter(|&kind| map.lacking(kind) > 0)
            .find(is_unreachable)
            .map(Unmet::Kind)
    }

    /// Pushes the next choice point, if there is anything left to decide.
    fn branch(&mut self) {
        let hit_edge = self.choices.last().is_some_and(|choice| choice.hit_edge);
        if !self.map.open.is_empty() {
            self.branch_at_connector(hit_edge);
        } else if self.map.rooms.is_empty()
            || (hit_edge && !self.one_level && self.map.bypassed().is_none())
        {
            let roots = self.map.catalog.roots.iter();
            let untried =
                roots.map(|&root| Alternative { entry: Some(root), rank: Rank::Usual }).collect();
            self.choices.push(ChoicePoint {
                opening: None,
                untried,
                has_placed: false,
                hit_edge: false,
            });
        }
    }

    fn branch_at_connector(&mut self, mut hit_edge: bool) {
        let heuristic = Heuristic::new(&self.map, (self.eager, self.lock_percent), self.rng);
        let index = heuristic.opening(&self.map, self.rng);
        let opening = self.map.open.swap_remove(index);
        let (map, catalog) = (&self.map, self.map.catalog);
        let (male, all_required) = (map.male(opening), map.required_rooms() == map.remaining());
        let rejected: Vec<_> = (0..catalog.kinds.len())
            .map(|it| map.rejects_kind(it, opening, all_required))
            .collect();
        let rejection = |entry: usize| {
            let entry = &catalog.entries[entry];
            rejected[entry.kind]
                .or_else(|| map.rejects_for_locks(entry, opening))
                .or_else(|| map.rejects_entry(entry, male))
        };

        let entries = &catalog.sockets[opening.socket].entries;
        self.log.work += entries.len() as u64 * catalog.fitting_work + rejected.len() as u64;
        let mut untried = vec![Alternative { entry: None, rank: Rank::Wall }];
        for &entry in entries {
            match rejection(entry) {
                None => {
                    let rank = heuristic.rank(map, &catalog.entries[entry], opening);
                    untried.push(Alternative { entry: Some(entry), rank });
                }
                Some(rejection) => {
                    hit_edge |= rejection == Rejection::Edge;
                    self.log.met_lock |= matches!(
                        rejection,
                        Rejection::Locked | Rejection::Bypass | Rejection::KeyDistance
                    );
                }
            }
        }
        if untried.len() == 1 && self.is_further(&self.log.stuck) {
            let mut rejections = BTreeMap::new();
            entries
                .iter()
                .filter_map(|&it| rejection(it))
                .for_each(|it| *rejections.entry(it).or_default() += 1);
            let OpenConnector { room, door, socket, .. } = opening;
            let stuck = DeadConnector { shape: map.entry_of(room).shape, door, socket, rejections };
            self.log.stuck = Some((map.rooms.len(), stuck));
        }
        self.met_edge |= hit_edge;
        self.choices.push(ChoicePoint {
            opening: Some((index, opening)),
            untried,
            has_placed: false,
            hit_edge,
        });
    }

    /// Backtracks to the latest choice point that has an untried option, and applies that. False if
    /// there is none.
    fn advance(&mut self) -> bool {
        let entries = &self.map.catalog.entries;
        while let Some(choice) = self.choices.last_mut() {
            if choice.has_placed {
                self.map.undo_last();
            }
            let best = choice.untried.iter().map(|it| it.rank).min();
            let weight = |&index: &usize| match choice.untried[index] {
                Alternative { rank, .. } if Some(rank) != best => 0,
                Alternative { entry, .. } => entry.map_or(1, |entry| entries[entry].weight),
            };
            self.log.work += choice.untried.len() as u64 / 4;
            if let Some(index) = self.rng.weighted(0..choice.untried.len(), weight) {
                let entry = choice.untried.swap_remove(index).entry;
                choice.has_placed = entry.is_some();
                if let Some(entry) = entry {
                    self.map.place(entry, choice.opening.map(|(_, opening)| opening));
                    self.log.placed += 1;
                }
                return true;
            }
            if let Some((index, opening)) = choice.opening {
                let last = self.map.open.len();
                self.map.open.push(opening);
                self.map.open.swap(index, last);
            }
            self.choices.pop();
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::super::piece::{Drawing, Piece};
    use super::*;
    use crate::diag::Diagnostics;
    use crate::model::element::Element;
    use crate::model::grid::{Grid, Pos, Size};
    use crate::source::chunk::{Cell, Chunk, Connector, Definitions, Role};
    use crate::source::manifest::stitch_settings::StitchSettings;

    /// A room with a female connector of one length on its left and a male of another on its right.
    fn link(name: &str, female: i32, male: i32) -> Chunk {
        let wall = |connector| Cell { connector, ..Cell::of(Element::STEELWALL) };
        let cells = Grid::from_fn(Size::new(3, 8), |Pos { x, y }| match (x, y) {
            (0, 1..) if y <= female => wall(Some(Connector::Female)),
            (2, 1..) if y <= male => wall(Some(Connector::Male)),
            (1, 1..7) => Cell::of(Element::SAND),
            _ => wall(None),
        });
        Chunk::new(name.to_owned(), None, cells)
    }

    #[test]
    fn a_likely_start_that_ends_four_rooms_later_is_undone_room_by_room() {
        let chunks = [
            Chunk { role: Role::Start, ..link("home", 0, 1) },
            Chunk { weight: 1000, ..link("lure", 1, 2) },
            link("second", 2, 3),
            link("third", 3, 4),
            link("dead_end", 4, 5),
            link("way", 1, 6),
            link("onwards", 6, 6),
        ];
        let (definitions, diagnostics) = (&Definitions::default(), &mut Diagnostics::new());
        let settings = StitchSettings { rooms: 6, ..StitchSettings::default() };
        let drawings = chunks.iter().filter_map(|chunk| Drawing::written(chunk, &settings));
        let pieces = drawings.map(|it| {
            Piece::new(it, &settings, definitions, &mut Default::default(), diagnostics).unwrap()
        });
        let catalog = Catalog::new(pieces.collect(), Vec::new(), settings, definitions, None);

        let mut log = SearchLog::default();
        let rooms = find(&catalog, &mut Rng::new(1, 0), &mut log).ok().unwrap();
        let name = |room: &Placement| {
            catalog.pieces[catalog.entries[room.entry].piece].drawing.name.as_str()
        };
        assert_eq!(rooms.iter().map(name).collect::<Vec<_>>()[..3], ["home", "way", "onwards"]);
        assert_eq!((log.tries, log.placed), (1, 6 + 4));
    }

    #[test]
    fn tries_grow_as_lubys_sequence() {
        assert_eq!(
            (1..=15).map(luby).collect::<Vec<_>>(),
            [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
        );
    }
}
