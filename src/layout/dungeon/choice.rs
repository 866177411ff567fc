//! Which drawings a room may have, and at what odds. The compiler draws by these rules, the
//! machine's tables are made from them, and the check holds the game's dungeons against them.

use std::collections::{BTreeMap, BTreeSet};

use enumset::EnumSet;

use super::plan::PlannedRoom;
use crate::diag::{Diagnostic, Span};
use crate::model::grid::Direction;
use crate::model::sorted::VecSet;
use crate::source::chunk::Appears;
use crate::source::pattern::{MOST_DIFFICULTY, Pattern, PatternKind, RoomKind};

/// How much likelier the designer's drawing is than a built-in one of its weight.
const OWN_ODDS: u32 = 4;

/// How much likelier a layout is while the dungeon does not have it yet.
pub(crate) const UNUSED_ODDS: u32 = 32;

/// What decides the drawings that a room may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Situation {
    pub kind: RoomKind,
    /// One of its doors. It matters to the boss's room, which has no other.
    pub door: Direction,
    pub difficulty: u32,
    /// Its number in the walk, if that is kept for one drawing.
    pub station: Option<usize>,
}

impl From<&PlannedRoom> for Situation {
    fn from(room: &PlannedRoom) -> Self {
        let door = room.doors.iter().next().unwrap_or(Direction::Left);
        Self { kind: room.kind, door, difficulty: room.difficulty(), station: room.station }
    }
}

/// What a draw knows of a layout, a chunk or a wave.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    /// None for a bare room.
    pub kind: Option<PatternKind>,
    pub name: String,
    pub span: Option<Span>,
    /// Where each of its keys is set.
    lines: BTreeMap<String, Span>,
    pub is_built_in: bool,
    pub rooms: EnumSet<RoomKind>,
    pub difficulties: VecSet<u32>,
    pub station: Option<usize>,
    pub odds: u32,
    pub appears: Appears,
    pub needs: BTreeSet<String>,
    pub gives: BTreeSet<String>,
}

/// The same for a drawing's mirror image, and in every kind of room.
pub(crate) type DrawingId<'a> = (Option<PatternKind>, &'a str);

impl Drawing {
    pub fn of(pattern: &Pattern) -> Self {
        let is_built_in = pattern.is_built_in();
        Self {
            kind: Some(pattern.kind),
            name: pattern.name.clone(),
            span: pattern.span.clone(),
            lines: pattern.lines.clone(),
            is_built_in,
            rooms: pattern.rooms,
            difficulties: (1..=MOST_DIFFICULTY)
                .filter(|level| pattern.difficulty.contains(level))
                .collect(),
            odds: pattern.weight * if is_built_in { 1 } else { OWN_ODDS },
            station: pattern.station,
            appears: pattern.appears,
            needs: pattern.needs.clone(),
            gives: pattern.gives.clone(),
        }
    }

    /// What a room has when no drawing is left for it.
    pub fn bare() -> Self {
        let empty = Pattern::new(PatternKind::Layout, "bare".to_owned(), None);
        Self { kind: None, rooms: EnumSet::all(), ..Self::of(&empty) }
    }

    pub fn id(&self) -> DrawingId<'_> {
        (self.kind, &self.name)
    }

    /// A chunk has its own enemies, and a station has no others either.
    pub fn takes_wave(&self) -> bool {
        self.kind != Some(PatternKind::Chunk) && self.station.is_none()
    }

    pub fn suits(&self, room: Situation) -> bool {
        self.station == room.station
            && (room.station.is_some()
                || (self.rooms.contains(room.kind) && self.difficulties.contains(&room.difficulty)))
    }

    /// Whether a room that it suits can have it, whatever the earlier rooms have.
    pub fn is_always_at_hand(&self) -> bool {
        self.odds > 0 && self.appears == Appears::Often && self.needs.is_empty()
    }

    fn is_used_up(&self, copies: u32) -> bool {
        self.appears.limit().is_some_and(|limit| copies >= limit)
    }

    /// Its odds in a dungeon that has `copies` of it, where being unused multiplies them by `boost`.
    pub fn odds_after(&self, copies: u32, boost: u32) -> u32 {
        match copies {
            0 => self.odds * boost,
            _ if self.is_used_up(copies) => 0,
            _ => self.odds,
        }
    }

    /// An error that starts with its name, at the line of `key` or else at its name.
    pub fn error(&self, key: &str, fault: &str) -> Diagnostic {
        let span = self.lines.get(key).or(self.span.as_ref());
        Diagnostic::error(format!("`{}` {fault}", self.name)).maybe_at(span)
    }
}

/// What the rooms so far have been given, in the order of the walk. A room's way to the start leads
/// through earlier rooms only, so the player can get all that they give before entering it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dealt<'a> {
    copies: BTreeMap<DrawingId<'a>, u32>,
    given: BTreeSet<&'a str>,
}

impl<'a> Dealt<'a> {
    pub fn add(&mut self, drawing: &'a Drawing) {
        *self.copies.entry(drawing.id()).or_default() += 1;
        self.given.extend(drawing.gives.iter().map(String::as_str));
    }

    pub fn copies(&self, drawing: &Drawing) -> u32 {
        self.copies.get(&drawing.id()).copied().unwrap_or(0)
    }

    /// A word that `drawing` needs, and that has not been given.
    pub fn lacks<'d>(&self, drawing: &'d Drawing) -> Option<&'d str> {
        drawing.needs.iter().map(String::as_str).find(|word| !self.given.contains(word))
    }

    /// The odds of `drawing` in the next `room`.
    pub fn odds(&self, drawing: &Drawing, room: Situation) -> u32 {
        let is_allowed = drawing.suits(room) && self.lacks(drawing).is_none();
        if is_allowed { drawing.odds_after(self.copies(drawing), UNUSED_ODDS) } else { 0 }
    }

    /// Checks that the next room breaks no rule by having `drawing`.
    pub fn check(&self, drawing: &Drawing) -> Result<(), Diagnostic> {
        let copies = self.copies(drawing);
        if drawing.is_used_up(copies) {
            let fault =
                format!("is in the dungeon {} times, and its limit is {copies}", copies + 1);
            return Err(drawing.error("appears", &fault));
        }
        self.lacks(drawing).map_or(Ok(()), |word| {
            Err(drawing.error("needs", &format!("comes before any room that gives `{word}`")))
        })
    }
}
