//! Depth-first search with restarts.
//!
//! Each step decides one open male connector: a room joins it, or it becomes wall. Every map is
//! one sequence of such steps, so a try that runs out of them proves that there is none. Restarts
//! get the search out of an early mistake that backing up room by room would take too long to reach.

use std::collections::BTreeMap;

use super::guide::{Aim, Rank};
use super::partial::{Obstacle, Opening, Partial, Placed};
use super::proof::{self, Proof};
use super::stock::Stock;
use crate::model::rng::Rng;

/// The tries that keep to one level, where the rooms could fit one.
const SINGLE_LEVEL_TRIES: u32 = 6;

/// What a step costs besides the rooms that it looks at.
const STEP_WORK: u64 = 16;

pub(super) enum Failure {
    /// Counting shows that no map exists.
    Proved(Proof),
    /// Every combination fails.
    Exhausted,
    /// The search limit was reached.
    GaveUp,
}

/// What the search has done.
#[derive(Default)]
pub(super) struct Log {
    pub tries: u32,
    pub work: u64,
    pub placed: u64,
    /// The most rooms that stood at once.
    pub furthest: usize,
    /// The rule that ended the furthest try that any rule ended, and that try's rooms.
    pub unmet: Option<(usize, Unmet)>,
    /// Likewise, a connector that no room would join.
    pub stuck: Option<(usize, Stuck)>,
}

#[derive(Clone, Copy)]
pub(super) enum Unmet {
    Kind(usize),
    Piece(usize),
}

pub(super) struct Stuck {
    pub shape: usize,
    pub door: usize,
    pub socket: usize,
    pub obstacles: BTreeMap<Obstacle, usize>,
}

/// The rooms of a map, level after level.
pub(super) fn find(stock: &Stock, rng: &mut Rng, log: &mut Log) -> Result<Vec<Placed>, Failure> {
    proof::by_rules(stock).map_or(Ok(()), |proof| Err(Failure::Proved(proof)))?;
    let (rooms, limit) = (u64::from(stock.settings.rooms), stock.settings.work_limit());
    let mut one_level = could_fit_one_level(stock);
    loop {
        // Half of the work is kept for one long try, which may get through every combination.
        let last = log.work >= limit / 2;
        one_level &= !last && log.tries < SINGLE_LEVEL_TRIES;
        let steps = if last { u64::MAX } else { (64 + 16 * rooms) * luby(log.tries + 1) };
        let eager = log.tries % 4 >= 2;
        log.tries += 1;
        let map = Partial::new(stock);
        let mut attempt =
            Try { map, choices: Vec::new(), one_level, eager, met_edge: false, rng, log };
        let end = attempt.run(steps, limit);
        if end == End::Found {
            return Ok(attempt.map.rooms);
        }
        let confined = one_level && attempt.met_edge;
        if let Some(proof) = (log.tries == 1).then(|| proof::by_connectors(stock)).flatten() {
            return Err(Failure::Proved(proof));
        }
        match end {
            End::Exhausted if confined => one_level = false,
            End::Exhausted => return Err(Failure::Exhausted),
            _ if log.work >= limit => return Err(Failure::GaveUp),
            _ => {}
        }
    }
}

/// Whether rooms of the average size would take at most half of a level.
fn could_fit_one_level(stock: &Stock) -> bool {
    let cells: u64 =
        stock.shapes.iter().flat_map(|it| &it.rows).map(|row| u64::from(row.count_ones())).sum();
    2 * cells * u64::from(stock.settings.rooms)
        <= (stock.settings.area().area() * stock.shapes.len()) as u64
}

/// 1, 1, 2, 1, 1, 2, 4, …: the lengths of tries that do well whatever the right length is.
fn luby(index: u32) -> u64 {
    match (index + 1).is_power_of_two() {
        true => u64::from(index.div_ceil(2)),
        false => luby(index + 1 - (1 << index.ilog2())),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Found,
    Exhausted,
    Stopped,
}

/// One way to decide a connector: the entry that joins it, or none.
#[derive(Clone, Copy)]
struct Move {
    entry: Option<usize>,
    rank: Rank,
}

struct Choice {
    /// The connector and its index among the open ones; none where a level begins.
    opening: Option<(usize, Opening)>,
    untried: Vec<Move>,
    has_placed: bool,
    /// Whether the level's edge has barred a room, here or at one of its earlier connectors.
    outgrown: bool,
}

struct Try<'a> {
    map: Partial<'a>,
    choices: Vec<Choice>,
    one_level: bool,
    eager: bool,
    met_edge: bool,
    rng: &'a mut Rng,
    log: &'a mut Log,
}

impl Try<'_> {
    fn run(&mut self, steps: u64, limit: u64) -> End {
        for _ in 0..steps {
            self.log.work += STEP_WORK + self.map.open.len() as u64 / 4;
            self.log.furthest = self.log.furthest.max(self.map.rooms.len());
            match self.unmet() {
                Some(unmet) if self.is_further(&self.log.unmet) => {
                    self.log.unmet = Some((self.map.rooms.len(), unmet));
                }
                Some(_) => {}
                None if self.map.remaining() == 0 => return End::Found,
                None => self.branch(),
            }
            if !self.advance() {
                return End::Exhausted;
            }
            if self.log.work >= limit {
                break;
            }
        }
        End::Stopped
    }

    fn is_further<T>(&self, record: &Option<(usize, T)>) -> bool {
        record.as_ref().is_none_or(|(rooms, _)| self.map.rooms.len() > *rooms)
    }

    /// A rule that no way of going on can meet.
    fn unmet(&self) -> Option<Unmet> {
        let map = &self.map;
        let remaining = map.remaining();
        if let Some(piece) = map.missing().nth(remaining as usize) {
            return Some(Unmet::Piece(piece));
        }
        let (owed, exit) = (map.owed(), map.exit_distance()?);
        let next_level = (!self.one_level).then_some(exit + 1);
        let distances = map.open.iter().map(|opening| opening.distance).chain(next_level);
        let hopeless = |&kind: &usize| {
            let rule = &map.stock.kinds[kind].rule;
            let too_far = |most| distances.clone().min().is_some_and(|nearest| nearest > most);
            let too_near = |deepest| deepest + remaining <= rule.least_distance;
            owed > remaining
                || rule.most_distance.is_some_and(too_far)
                || (rule.least_distance > 0 && distances.clone().max().is_some_and(too_near))
        };
        (0..map.counts.len()).filter(|&kind| map.lacking(kind) > 0).find(hopeless).map(Unmet::Kind)
    }

    /// Opens the next choice, if there is one to make.
    fn branch(&mut self) {
        let outgrown = self.choices.last().is_some_and(|choice| choice.outgrown);
        if !self.map.open.is_empty() {
            self.branch_at_connector(outgrown);
        } else if self.map.rooms.is_empty() || (outgrown && !self.one_level) {
            let roots = self.map.stock.roots.iter();
            let untried =
                roots.map(|&root| Move { entry: Some(root), rank: Rank::Usual }).collect();
            self.choices.push(Choice {
                opening: None,
                untried,
                has_placed: false,
                outgrown: false,
            });
        }
    }

    fn branch_at_connector(&mut self, mut outgrown: bool) {
        let aim = Aim::new(&self.map, self.eager, self.rng);
        let index = aim.opening(&self.map, self.rng);
        let opening = self.map.open.swap_remove(index);
        let (map, stock) = (&self.map, self.map.stock);
        let (male, all_owed) = (map.male(opening), map.owed() == map.remaining());
        let barred: Vec<_> =
            (0..stock.kinds.len()).map(|it| map.bars_kind(it, opening, all_owed)).collect();
        let obstacle = |entry: usize| {
            let entry = &stock.entries[entry];
            barred[entry.kind].or_else(|| map.bars_entry(entry, male))
        };

        let entries = &stock.sockets[opening.socket].entries;
        self.log.work += entries.len() as u64 * stock.fitting_work + barred.len() as u64;
        let mut untried = vec![Move { entry: None, rank: Rank::Wall }];
        for &entry in entries {
            match obstacle(entry) {
                None => {
                    let rank = aim.rank(map, &stock.entries[entry], opening);
                    untried.push(Move { entry: Some(entry), rank });
                }
                Some(obstacle) => outgrown |= obstacle == Obstacle::Edge,
            }
        }
        if untried.len() == 1 && self.is_further(&self.log.stuck) {
            let mut obstacles = BTreeMap::new();
            entries
                .iter()
                .filter_map(|&it| obstacle(it))
                .for_each(|it| *obstacles.entry(it).or_default() += 1);
            let Opening { room, door, socket, .. } = opening;
            let stuck = Stuck { shape: map.entry_of(room).shape, door, socket, obstacles };
            self.log.stuck = Some((map.rooms.len(), stuck));
        }
        self.met_edge |= outgrown;
        self.choices.push(Choice {
            opening: Some((index, opening)),
            untried,
            has_placed: false,
            outgrown,
        });
    }

    /// Makes the next move of the latest choice that has one, and undoes all after that.
    fn advance(&mut self) -> bool {
        let entries = &self.map.stock.entries;
        while let Some(choice) = self.choices.last_mut() {
            if choice.has_placed {
                self.map.take_back();
            }
            let best = choice.untried.iter().map(|it| it.rank).min();
            let weight = |&index: &usize| match choice.untried[index] {
                Move { rank, .. } if Some(rank) != best => 0,
                Move { entry, .. } => entry.map_or(1, |entry| entries[entry].weight),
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
    use crate::diag::{Diagnostics, Source};
    use crate::source::chunk::Library;
    use crate::source::manifest::stitch_settings::StitchSettings;

    /// A room with a female connector of one length on its left and a male of another on its right.
    fn link(name: &str, setting: &str, female: usize, male: usize) -> String {
        let side = |symbol, length, y| if y < length { symbol } else { '#' };
        let rows: String = (0..6)
            .map(|y| format!("|{}.{}|\n", side('F', female, y), side('M', male, y)))
            .collect();
        format!("chunk {name} {{ {setting}\n|###|\n{rows}|###|\n}}\n")
    }

    #[test]
    fn a_likely_start_that_ends_four_rooms_later_is_undone_room_by_room() {
        let chunks = [
            "legend { 'M' = male_connector; 'F' = female_connector }\n".to_owned(),
            link("home", "role = start", 0, 1),
            link("lure", "weight = 1000", 1, 2),
            link("second", "", 2, 3),
            link("third", "", 3, 4),
            link("dead_end", "", 4, 5),
            link("way", "", 1, 6),
            link("onwards", "", 6, 6),
        ];
        let diagnostics = &mut Diagnostics::new();
        let library =
            Library::parse(&[Source::new("test", &chunks.concat())], diagnostics).unwrap();
        let settings = StitchSettings { rooms: 6, ..StitchSettings::default() };
        let drawings = library.chunks.iter().filter_map(|chunk| Drawing::written(chunk, &settings));
        let pieces = drawings
            .map(|it| Piece::new(it, settings.area(), &library.definitions, diagnostics).unwrap());
        let stock = Stock::new(pieces.collect(), settings);

        let mut log = Log::default();
        let rooms = find(&stock, &mut Rng::new(1, 0), &mut log).ok().unwrap();
        let name =
            |room: &Placed| stock.pieces[stock.entries[room.entry].piece].drawing.name.as_str();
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
