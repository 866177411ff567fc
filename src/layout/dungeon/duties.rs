//! Seeing to it that a dungeon has each drawing with `appears = exactly once`.
//!
//! Those drawings, and one that gives each word that they need, wait in a queue for each kind of
//! room. Any of them may be drawn by its odds. Once the first that is still missing has waited long
//! enough, the next room that it suits has to take it, or another of its turn. A drawing that comes early only shortens its
//! queue, so what holds if none does holds for every draw.

use std::collections::{BTreeMap, BTreeSet};

use super::choice::{Dealt, Drawing, DrawingId};
use super::plan::difficulty_at;
use crate::diag::Diagnostic;
use crate::model::sorted::Order;
use crate::source::chunk::Appears;
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::{MOST_DIFFICULTY, RoomKind};

/// A drawing that some room has to take.
#[derive(Clone, Debug)]
pub(crate) struct Duty {
    pub drawing: Drawing,
    pub room: RoomKind,
    /// The combat rooms that may go by before it is due.
    pub patience: usize,
    /// A number from 1. Those that share it can take each other's rooms, and so come in any order.
    pub turn: usize,
}

/// Each comes after those that give what it needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Duties(pub Vec<Duty>);

impl Duties {
    /// `parts` may have a drawing several times, for its kinds of room and its mirror image.
    pub fn new<'a>(
        parts: impl IntoIterator<Item = &'a Drawing>,
        spec: &DungeonSpec,
    ) -> Result<Self, Diagnostic> {
        let (stationed, mut drawings): (Vec<_>, Vec<_>) =
            merged(parts).into_iter().partition(|it| it.station.is_some());
        // Every station comes before the boss's room.
        for boss in drawings.iter_mut().filter(|it| it.rooms == RoomKind::Boss) {
            boss.needs.retain(|word| !stationed.iter().any(|it| it.gives.contains(word)));
        }
        let spec = &DungeonSpec { rooms: spec.rooms - stationed.len(), ..spec.clone() };
        let (rounds, given) = rounds(&drawings);
        let mut required: Vec<_> = drawings.iter().filter(|it| is_required(it)).collect();
        if let Some(drawing) = required.iter().find(|it| !rounds.contains_key(&it.id())) {
            return Err(unmet(drawing, &given, &drawings));
        }
        // Those with the fewest rooms to choose from go first.
        required.order_by_key(|it| {
            let levels = (it.difficulties.iter().max(), it.difficulties.iter().min());
            let kinds = (it.rooms.len(), it.rooms != RoomKind::Start, it.rooms == RoomKind::Combat);
            (kinds, suits_any_level(it), levels)
        });
        let mut duties = Self::default();
        required.into_iter().for_each(|it| duties.add(it, &drawings, &rounds, spec));
        duties.check_count(spec)?;

        let awaited = duties.0.iter().filter(|it| it.room != RoomKind::Combat);
        let awaited: BTreeSet<_> = awaited.flat_map(|it| it.drawing.needs.clone()).collect();
        let can_wait = |(_, it): &(usize, &mut Duty)| {
            suits_any_level(&it.drawing) && it.drawing.gives.is_disjoint(&awaited)
        };
        let shared_turn = duties.0.len() + 1;
        let last_first = duties.0.iter_mut().rev().filter(|it| it.room == RoomKind::Combat);
        for (later, duty) in last_first.enumerate().take_while(can_wait) {
            duty.patience = RoomKind::Combat.count_among(spec.rooms) - 1 - later;
            duty.turn = shared_turn;
        }
        Ok(duties)
    }

    fn add(
        &mut self,
        drawing: &Drawing,
        drawings: &[Drawing],
        rounds: &BTreeMap<DrawingId<'_>, usize>,
        spec: &DungeonSpec,
    ) {
        use RoomKind::*;
        if self.has(drawing) {
            return;
        }
        let is_earlier =
            |it: &&Drawing| rounds.get(&it.id()).is_some_and(|&it| it < rounds[&drawing.id()]);
        for word in &drawing.needs {
            let givers = drawings.iter().filter(|it| it.gives.contains(word)).filter(is_earlier);
            let giver = givers.min_by_key(|it| {
                let is_early = it.rooms.contains(Combat)
                    || it.rooms.contains(Start) && (self.has(it) || self.has_space(Start, spec));
                let is_planned = (self.has(it), is_required(it));
                let ease = (it.rooms == Start, it.needs.is_empty(), it.difficulties.len());
                std::cmp::Reverse((is_early, is_planned, ease))
            });
            giver.into_iter().for_each(|giver| self.add(giver, drawings, rounds, spec));
        }
        let kinds = [Combat, Start, Boss, Treasure, Shop].into_iter();
        let kinds = kinds.filter(|&kind| drawing.rooms.contains(kind));
        let room = kinds.min_by_key(|&kind| !self.has_space(kind, spec)).unwrap_or(Combat);
        self.0.push(Duty { drawing: drawing.clone(), room, patience: 0, turn: self.0.len() + 1 });
    }

    pub fn of(&self, drawing: &Drawing) -> Option<&Duty> {
        self.0.iter().find(|it| it.drawing.id() == drawing.id())
    }

    fn has(&self, drawing: &Drawing) -> bool {
        self.of(drawing).is_some()
    }

    fn queue(&self, kind: RoomKind) -> impl Iterator<Item = &Duty> {
        self.0.iter().filter(move |it| it.room == kind)
    }

    fn has_space(&self, kind: RoomKind, spec: &DungeonSpec) -> bool {
        self.queue(kind).count() < kind.count_among(spec.rooms)
    }

    fn check_count(&self, spec: &DungeonSpec) -> Result<(), Diagnostic> {
        for kind in enumset::EnumSet::<RoomKind>::all() {
            let (rooms, has) = (spec.rooms, kind.count_among(spec.rooms));
            let Some(extra) = self.queue(kind).nth(has) else { continue };
            let names = Vec::from_iter(self.queue(kind).map(|it| format!("`{}`", it.drawing.name)));
            let (count, names) = (names.len(), names.join(", "));
            let fault = format!(
                "finds no room: {count} must be {kind} rooms, and a dungeon of {rooms} has {has}"
            );
            let more = if kind == RoomKind::Combat { "raise `rooms`, or " } else { "" };
            return Err((extra.drawing.error("appears", &fault))
                .note(format!("these appear exactly once, or give what such a one needs: {names}"))
                .hint(format!("{more}write `appears = at most once`")));
        }
        Ok(())
    }

    /// The drawings of which the next room, of `kind`, has to take one if it can, after so many
    /// `combat_rooms`.
    pub fn due(
        &self,
        dealt: &Dealt<'_>,
        kind: RoomKind,
        combat_rooms: usize,
    ) -> Vec<DrawingId<'_>> {
        let missing = || self.queue(kind).filter(|it| dealt.copies(&it.drawing) == 0);
        let turn = missing().next().filter(|it| it.patience <= combat_rooms).map(|it| it.turn);
        missing().filter(|it| Some(it.turn) == turn).map(|it| it.drawing.id()).collect()
    }

    /// A drawing that has to appear, and that a whole dungeon lacks.
    pub fn missing(&self, dealt: &Dealt<'_>) -> Option<&Drawing> {
        self.0.iter().map(|it| &it.drawing).find(|it| is_required(it) && dealt.copies(it) == 0)
    }

    /// Checks that all are done in every walk, since the game cannot start over.
    pub fn check_every_walk(&self, spec: &DungeonSpec, stations: usize) -> Result<(), Diagnostic> {
        let combat_rooms = RoomKind::Combat.count_among(spec.rooms - stations);
        let too_choosy = |duty: &Duty| {
            let fault = format!(
                "has to appear, and not every walk has a {} room of its difficulty left",
                duty.room
            );
            (duty.drawing.error("difficulty", &fault))
                .hint("allow it any `difficulty`, or use select = \"seeded\"")
        };
        for (at, duty) in self.0.iter().enumerate() {
            // The first combat room is beside the start, and comes before the boss's.
            let first = self.queue(RoomKind::Combat).next();
            let first = first.filter(|it| it.patience == 0 && it.drawing.difficulties.contains(&1));
            let is_before = |giver: &&Duty| match (giver.room, duty.room) {
                (_, RoomKind::Start) => false,
                (RoomKind::Start, _) | (RoomKind::Combat, RoomKind::Combat) => true,
                (_, RoomKind::Boss) => first.is_some_and(|it| std::ptr::eq(it, *giver)),
                _ => false,
            };
            let mut dealt = Dealt::default();
            self.0[..at].iter().filter(is_before).for_each(|it| dealt.add(&it.drawing));
            if let Some(word) = dealt.lacks(&duty.drawing) {
                let fault =
                    format!("has to appear, and may come before any room that gives `{word}`");
                return Err((duty.drawing.error("needs", &fault))
                    .note("only the start is sure to come before a dead end, and one combat room of difficulty 1 before the boss")
                    .hint("give the word in an earlier kind of room, or use select = \"seeded\""));
            }
            if stations > 0 && duty.room != RoomKind::Start && !suits_any_level(&duty.drawing) {
                return Err(too_choosy(duty));
            }
            let distances = match duty.room {
                RoomKind::Combat => continue,
                RoomKind::Start => 0..=0,
                RoomKind::Boss if combat_rooms > 1 => 2..=combat_rooms as u32 + 1,
                _ => 1..=combat_rooms as u32 + 1,
            };
            if !distances.map(difficulty_at).all(|it| duty.drawing.difficulties.contains(&it)) {
                return Err(too_choosy(duty));
            }
        }
        self.left_over(combat_rooms).map_or(Ok(()), |duty| Err(too_choosy(duty)))
    }

    /// The first of the combat rooms' queue that some order of their difficulties leaves undone.
    fn left_over(&self, combat_rooms: usize) -> Option<&Duty> {
        let queue = Vec::from_iter(self.queue(RoomKind::Combat));
        // The duties done, and the rooms of difficulty 1 and 2 that have gone by.
        let mut states = BTreeSet::from([(0, 0, 0)]);
        for passed in 0..combat_rooms {
            let mut next = BTreeSet::new();
            for (done, easy, middling) in states {
                // There are 4 places at distance 1, and 20 at distance 2 or 3. The way to a room
                // leads through an earlier combat room at each lesser distance.
                let levels = [(1, easy < 4), (2, easy > 0 && middling < 20), (3, middling > 1)];
                for (level, _) in levels.into_iter().filter(|&(_, is_possible)| is_possible) {
                    let takes = queue.get(done).is_some_and(|it: &&Duty| {
                        it.patience <= passed && it.drawing.difficulties.contains(&level)
                    });
                    let [done, easy, middling] =
                        [(done, takes), (easy, level == 1), (middling, level == 2)]
                            .map(|(count, rises)| count + usize::from(rises));
                    next.insert((done, easy, middling));
                }
            }
            states = next;
        }
        queue.get(states.first()?.0).copied()
    }
}

fn is_required(drawing: &Drawing) -> bool {
    drawing.appears == Appears::ExactlyOnce
}

fn suits_any_level(drawing: &Drawing) -> bool {
    drawing.difficulties.len() == MOST_DIFFICULTY as usize
}

/// Each drawing once, with what any of its `parts` needs and what all of them give.
fn merged<'a>(parts: impl IntoIterator<Item = &'a Drawing>) -> Vec<Drawing> {
    let mut drawings = BTreeMap::new();
    for part in parts {
        let whole = drawings.entry(part.id()).or_insert_with(|| part.clone());
        whole.rooms |= part.rooms;
        whole.needs.extend(part.needs.iter().cloned());
        whole.gives.retain(|word| part.gives.contains(word));
    }
    drawings.into_values().collect()
}

/// For each drawing whose needs can be met, the length of the chain that it takes. Also all that
/// those give.
fn rounds(drawings: &[Drawing]) -> (BTreeMap<DrawingId<'_>, usize>, Dealt<'_>) {
    let (mut rounds, mut dealt) = (BTreeMap::new(), Dealt::default());
    for round in 0.. {
        let is_new = |it: &&Drawing| {
            dealt.copies(it) == 0
                && dealt.lacks(it).is_none()
                && (round == 0 || it.rooms != RoomKind::Start)
        };
        let new = Vec::from_iter(drawings.iter().filter(is_new));
        if new.is_empty() {
            break;
        }
        for drawing in new {
            rounds.insert(drawing.id(), round);
            dealt.add(drawing);
        }
    }
    (rounds, dealt)
}

/// An error for each of `drawings` whose needs none of the others can meet.
pub(super) fn never_drawn(drawings: &[Drawing]) -> Vec<Diagnostic> {
    let (rounds, given) = rounds(drawings);
    let stranded = drawings.iter().filter(|it| !rounds.contains_key(&it.id()));
    stranded.map(|it| unmet(it, &given, drawings)).collect()
}

fn unmet(drawing: &Drawing, given: &Dealt<'_>, drawings: &[Drawing]) -> Diagnostic {
    let word = given.lacks(drawing).or(drawing.needs.first().map(String::as_str));
    let word = word.unwrap_or_default();
    let others = drawings.iter().flat_map(|it| &it.gives).filter(|it| *it != word);
    (drawing.error("needs", &format!("needs `{word}`, and no room before it can give that")))
        .note("a gate needs its key, unless that is in the same drawing")
        .hint("add the word to the `gives` of another layout or chunk, or draw the key")
        .suggest(word, others)
}
