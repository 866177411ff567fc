//! Putting locks on the way to the boss, and so many doors from their keys.
//!
//! Each lock and each room with its key has a *station*: a fixed number in the order of the walk.
//! Rules on which room a new one may join do the rest, for the compiler and for the game alike.
//! After a chokepoint, the walk grows only behind its lock, and the boss is found there.

use std::ops::RangeInclusive;

use enumset::EnumSet;

use super::map::PlacedRoom;
use super::plan::{DungeonPlan, Joining, WalkRules};
use super::pool::{ChosenPattern, PatternPool};
use super::tester::RoomTester;
use crate::diag::Diagnostic;
use crate::layout::FloorContext;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos};
use crate::model::sorted::VecSet;
use crate::source::chunk::{Appears, Barriers, Chunk, Parts, is_exit};
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::{Pattern, PatternKind, RoomKind};

/// The dead ends that every dungeon has: the boss's room, the treasure room and the shop.
const LEAVES: usize = 3;

/// Rooms that follow each other in the walk, each joined to the one before. Those with a number are
/// patterns of the pool.
type Chain = Vec<Option<usize>>;

struct Planner<'a> {
    pool: &'a PatternPool,
    chunks: &'a [Chunk],
    /// The first begins with the start.
    chains: Vec<Chain>,
    /// The patterns whose keys are being looked for.
    open: Vec<usize>,
}

/// Gives the locks of `pool` and their keys their stations, and returns the rules for the walk.
pub(super) fn assign(
    pool: &mut PatternPool,
    spec: &DungeonSpec,
    tester: &RoomTester,
    context: &FloorContext<'_>,
) -> Result<WalkRules, Diagnostic> {
    let mut planner = Planner {
        pool,
        chunks: &context.library.chunks,
        chains: vec![vec![None]],
        open: Vec::new(),
    };
    let locks =
        Vec::from_iter((0..pool.rooms.len()).filter_map(|at| Some((at, planner.lock(at)?))));
    let Some(&(_, first)) = locks.first() else { return Ok(WalkRules::default()) };
    let drawings = Vec::from_iter(pool.rooms.iter().chain(&pool.waves).map(Pattern::chunk));
    let barriers = Barriers::new(
        drawings.iter().flat_map(Chunk::drawn),
        &tester.definitions,
        context.settings,
    );
    let used = |it: &&Chunk| {
        pool.rooms.iter().any(|room| room.kind == PatternKind::Chunk && room.name == it.name)
    };
    barriers.check_bypasses(planner.chunks.iter().filter(used))?;
    let mut turns = Vec::new();
    for &(at, chunk) in &locks {
        chunk.check_key_distance()?;
        let pattern = &pool.rooms[at];
        if pattern.rooms.contains(RoomKind::Combat) {
            planner.station(at)?;
            let sides = chunk
                .rules
                .chokepoint
                .then(|| onward_doors(pattern, chunk, (spec, tester), barriers));
            turns.extend(sides.transpose()?.map(|it| (at, it)));
        } else {
            check_end(pattern, chunk, (spec, tester), barriers)?;
        }
    }
    let chains = planner.chains;
    let fixed: usize = chains.iter().map(Vec::len).sum();
    if fixed + LEAVES > spec.rooms {
        let fault = format!(
            "finds no room: with the locks and their keys, this dungeon takes {} rooms",
            fixed + LEAVES
        );
        return Err(first
            .fault_at("chokepoint", &fault)
            .related(&spec.span, format!("it has {}", spec.rooms))
            .hint("raise `rooms`"));
    }
    let mut rules =
        WalkRules { joinings: vec![Joining::default(); spec.rooms], ..WalkRules::default() };
    let (free, mut room) = (spec.rooms - fixed, 0);
    for (index, chain) in chains.iter().enumerate() {
        for (link, &pattern) in chain.iter().enumerate() {
            // The next room joins a station too, so that it is no dead end.
            if room > 0 || link + 1 < chain.len() {
                rules.joinings[room + 1].least_parent = room;
            }
            if let Some(at) = pattern {
                let pattern = &mut pool.rooms[at];
                pattern.appears = Appears::ExactlyOnce;
                if room > 0 {
                    (pattern.station, pattern.mirror, pattern.rooms) =
                        (Some(room), false, RoomKind::Combat.into());
                    rules.stations.insert(room);
                }
            }
            if let Some((_, onwards)) = turns.iter().find(|it| Some(it.0) == pattern) {
                rules.close_behind(room, *onwards);
            }
            room += 1;
        }
        room += free * (index + 1) / chains.len() - free * index / chains.len();
    }
    Ok(rules)
}

impl<'a> Planner<'a> {
    /// The chunk of a pattern that says where its lock goes.
    fn lock(&self, at: usize) -> Option<&'a Chunk> {
        let pattern = Some(&self.pool.rooms[at]).filter(|it| it.kind == PatternKind::Chunk)?;
        self.chunks.iter().find(|it| it.name == pattern.name && it.rules.places_lock())
    }

    fn has(&self, at: usize) -> bool {
        self.chains.iter().flatten().any(|&it| it == Some(at))
    }

    /// Gives the pattern `at` a station, after those that give what it needs.
    fn station(&mut self, at: usize) -> Result<(), Diagnostic> {
        if self.has(at) {
            return Ok(());
        }
        let (pool, distance) =
            (self.pool, self.lock(at).and_then(|it| it.rules.key_distance.clone()));
        self.open.push(at);
        let mut keys = VecSet::new();
        for word in &pool.rooms[at].needs {
            let giver = self.giver(at, word, distance.is_some())?;
            keys.insert(giver);
            match pool.rooms[giver].rooms.contains(RoomKind::Combat) {
                true => self.station(giver)?,
                false => self.chains[0][0] = Some(giver),
            }
        }
        self.open.pop();
        match distance {
            Some(distance) => self.chain_to(at, &keys, distance),
            None => {
                self.chains.push(vec![Some(at)]);
                Ok(())
            }
        }
    }

    /// The pattern that is to give `word` to the one `at`; if it `is_measured`, the only one.
    fn giver(&self, at: usize, word: &str, is_measured: bool) -> Result<usize, Diagnostic> {
        let rooms = &self.pool.rooms;
        let givers = Vec::from_iter(
            (0..rooms.len()).filter(|&it| it != at && rooms[it].gives.contains(word)),
        );
        let is_start = |it: usize| {
            rooms[it].rooms.contains(RoomKind::Start)
                && self.chains[0][0].is_none_or(|start| start == it)
        };
        let early = givers.iter().copied().filter(|&it| {
            !self.open.contains(&it) && (rooms[it].rooms.contains(RoomKind::Combat) || is_start(it))
        });
        let chosen = early.max_by_key(|&it| {
            (self.has(it), rooms[it].appears == Appears::ExactlyOnce, rooms[it].needs.is_empty())
        });
        let error = |fault: String| {
            Diagnostic::error(format!("`{}` {fault}", rooms[at].name))
                .maybe_at(rooms[at].span.as_ref())
        };
        match chosen {
            Some(_) if is_measured && givers.len() > 1 => {
                Err(error(format!("has `key_distance`, and {} rooms give `{word}`", givers.len()))
                    .hint("let one room give it"))
            }
            Some(giver) => Ok(giver),
            None => Err(error(format!(
                "needs `{word}`, and no start or combat room before it gives that"
            ))
            .hint("give the room with the key `role = path`, or `room = combat`")),
        }
    }

    /// Joins the pattern `at` to the last stations, so that all its `keys` lie at a `distance`.
    fn chain_to(
        &mut self,
        at: usize,
        keys: &VecSet<usize>,
        distance: RangeInclusive<u32>,
    ) -> Result<(), Diagnostic> {
        let has_key = |chain: &Chain| chain.iter().flatten().any(|it| keys.contains(it));
        let first = self.chains.iter().position(has_key).unwrap_or(0);
        let mut chain = self.chains.split_off(first).concat();
        let places = || {
            chain
                .iter()
                .rev()
                .zip(1..)
                .filter(|(it, _)| it.is_some_and(|it| keys.contains(&it)))
                .map(|it| it.1)
        };
        let (nearest, farthest): (u32, u32) =
            (places().min().unwrap_or(1), places().max().unwrap_or(1));
        let between = distance.start().saturating_sub(nearest);
        if let Some(lock) = self.lock(at).filter(|_| farthest + between > *distance.end()) {
            let fault = format!(
                "cannot have its keys that near: one comes {} doors before it",
                farthest + between
            );
            return Err(lock.fault_at("key_distance", &fault).hint("allow a wider range"));
        }
        chain.extend((0..between).map(|_| None).chain([Some(at)]));
        self.chains.push(chain);
        Ok(())
    }
}

/// The parts of `pattern` that lie behind the door on `side`.
fn parts_at(parts: &Parts, side: Direction, spec: &DungeonSpec) -> VecSet<usize> {
    let room =
        PlacedRoom::all(&DungeonPlan::of_one_room(RoomKind::Combat, side.into()), spec).remove(0);
    room.door_cells()
        .filter_map(|(pos, _)| parts[room.floor.local(pos.step(side.opposite()))])
        .collect()
}

/// For each door of a chokepoint, the doors to which the player gets by its lock and no other way.
fn onward_doors(
    pattern: &Pattern,
    chunk: &Chunk,
    (spec, tester): (&DungeonSpec, &RoomTester),
    barriers: Barriers<'_>,
) -> Result<[EnumSet<Direction>; 4], Diagnostic> {
    let (parts, chosen) =
        (barriers.parts(&pattern.chunk().fills()), ChosenPattern { pattern, mirrored: false });
    let leads = |from: Direction, to: Direction| {
        from != to
            && parts_at(&parts, from, spec).is_disjoint(&parts_at(&parts, to, spec))
            && tester.fits(chosen, (RoomKind::Combat, from | to), Some(from)).is_ok()
    };
    let onwards = Direction::ALL.map(|from| {
        Direction::ALL.into_iter().filter(|&to| leads(from, to)).collect::<EnumSet<_>>()
    });
    match onwards.iter().all(|it| it.is_empty()) {
        true => Err(barriers.no_lock(chunk, "from the middle of one side to that of another")),
        false => Ok(onwards),
    }
}

/// Checks a lock that is no combat room: it has to shut the exit in, or the player.
fn check_end(
    pattern: &Pattern,
    chunk: &Chunk,
    (spec, tester): (&DungeonSpec, &RoomTester),
    barriers: Barriers<'_>,
) -> Result<(), Diagnostic> {
    if chunk.rules.key_distance.is_some() {
        return Err(chunk
            .fault_at(
                "key_distance",
                "has `key_distance`, which in a dungeon only a combat room can keep",
            )
            .hint("give it `role = path`"));
    } else if !pattern.rooms.is_subset(RoomKind::Start | RoomKind::Boss) {
        return Err(chunk
            .fault_at("chokepoint", "is a chokepoint, and lies off the way to the exit")
            .hint("give it `role = path`"));
    }
    let fills = pattern.chunk().fills();
    let parts = barriers.parts(&fills);
    let is_end = |it: Element| {
        it.has(crate::model::element::Property::Player) || is_exit(it, &tester.definitions)
    };
    let ends: Vec<Pos> =
        fills.iter().filter(|(_, it)| it.choices().any(is_end)).map(|it| it.0).collect();
    let is_open = |side| {
        ends.iter()
            .any(|&pos| parts[pos].is_some_and(|it| parts_at(&parts, side, spec).contains(&it)))
    };
    match ends.is_empty() || Direction::ALL.into_iter().any(is_open) {
        true => Err(barriers.no_lock(chunk, "between a door and its exit or player")),
        false => Ok(()),
    }
}
