//! `layout NAME { … }` and `wave NAME { … }`: what a dungeon's rooms hold.

mod classes;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

pub(crate) use classes::{ElementClass, named};
use enumset::{EnumSet, EnumSetType};

use super::chunk::{
    Appears, Chunk, Definitions, Fill, Legend, Setter, appears, block_name, range, setting, words,
};
use super::manifest::dungeon::FloorPattern;
use super::syntax::{Block, Item, rows_to_grid};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::Element;
use crate::model::grid::Grid;

pub(crate) const MOST_DIFFICULTY: u32 = 3;

#[derive(Debug, EnumSetType, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum RoomKind {
    Start,
    Combat,
    Boss,
    Treasure,
    Shop,
}

impl RoomKind {
    /// How many of a dungeon's `rooms` are of this kind: one, or else all that are left.
    pub fn count_among(self, rooms: usize) -> usize {
        if self == Self::Combat { rooms + 1 - EnumSet::<Self>::all().len() } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PatternKind {
    Layout,
    Wave,
    Chunk,
}

/// A drawing that is stretched over a room's floor.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub name: String,
    pub span: Option<Span>,
    pub rooms: EnumSet<RoomKind>,
    pub difficulty: RangeInclusive<u32>,
    pub floors: RangeInclusive<u32>,
    pub weight: u32,
    pub mirror: bool,
    pub appears: Appears,
    /// The words that earlier rooms must give.
    pub needs: BTreeSet<String>,
    pub gives: BTreeSet<String>,
    /// Where each of its keys is set.
    pub lines: BTreeMap<String, Span>,
    pub paving: Option<FloorPattern>,
    /// The one room of the walk that has it, if a lock has settled that.
    pub station: Option<usize>,
    /// Whether a space stands between every two symbols.
    pub is_spaced: bool,
    pub cells: Grid<PatternCell>,
}

/// What one symbol of a pattern puts into its block of cells.
#[derive(Clone, Debug)]
pub(crate) struct PatternCell {
    pub fill: Fill,
    /// Whether it is one object in the middle, not one in every cell.
    pub single: bool,
}

/// How many of the first [`KEYS`] a `wave` block has.
const WAVE_KEYS: usize = 5;

/// The keys of a `layout` block.
const KEYS: &[(&str, Setter<Pattern>)] = &[
    ("room", |it, at, _| {
        let kinds = at.list(|at| at.one_of("a kind of room", KINDS))?;
        it.rooms = kinds.into_iter().collect();
        Ok(())
    }),
    ("difficulty", |it, at, _| {
        let span = at.span();
        it.difficulty = range(at)?;
        if *it.difficulty.start() > MOST_DIFFICULTY {
            let error = Diagnostic::error("no room is this difficult").at(&span);
            return Err(error.hint(format!("a room's difficulty is 1 to {MOST_DIFFICULTY}")));
        }
        Ok(())
    }),
    ("floors", |it, at, _| range(at).map(|floors| it.floors = floors)),
    ("weight", |it, at, _| at.number(0..=Chunk::MOST_WEIGHT).map(|weight| it.weight = weight)),
    ("mirror", |it, at, _| at.boolean().map(|mirror| it.mirror = mirror)),
    ("paving", |it, at, _| {
        at.one_of("a floor pattern", FloorPattern::NAMES).map(|paving| it.paving = Some(paving))
    }),
    ("appears", |it, at, _| appears(at).map(|count| it.appears = count)),
    ("needs", |it, at, _| words(at).map(|needs| it.needs = needs)),
    ("gives", |it, at, _| words(at).map(|gives| it.gives = gives)),
];

pub(crate) const KINDS: &[(&str, RoomKind)] = &[
    ("start", RoomKind::Start),
    ("combat", RoomKind::Combat),
    ("boss", RoomKind::Boss),
    ("treasure", RoomKind::Treasure),
    ("shop", RoomKind::Shop),
];

/// The symbols that mean in a dungeon what they do in a tower.
const AS_IN_TOWERS: &str = " #@E";

/// The built-in element that `symbol` stands for in a layout or wave, unless a legend defines it.
fn usual_meaning(kind: PatternKind, symbol: char) -> Option<&'static str> {
    Some(match (kind, symbol) {
        (PatternKind::Layout, 'R') => "boulder",
        (PatternKind::Layout, 'P') => "pit",
        (PatternKind::Layout, 'D') => "crate",
        (PatternKind::Layout, '*') => "gem",
        (PatternKind::Layout, 'J') => "jewel",
        (PatternKind::Layout, '$') => "coin",
        (PatternKind::Layout, 'T') => "chest",
        (PatternKind::Wave, 'S') => "skulker",
        (PatternKind::Wave, 'H') => "shooter",
        (PatternKind::Wave, 'D') => "dasher",
        _ => return None,
    })
}

/// The pieces of puzzles that the exit waits for, and that only work exactly as they are drawn.
const PUZZLE_PIECES: [Element; 5] = [
    Element::SOKOBAN_OBJECT,
    Element::SOKOBAN_FIELD_EMPTY,
    Element::SOKOBAN_FIELD_FULL,
    Element::SOKOBAN_FIELD_PLAYER,
    Element::PENGUIN,
];

impl Pattern {
    pub fn new(kind: PatternKind, name: String, span: Option<Span>) -> Self {
        Self {
            kind,
            name,
            span,
            rooms: RoomKind::Combat.into(),
            difficulty: 1..=MOST_DIFFICULTY,
            floors: 1..=u32::MAX,
            weight: 1,
            mirror: false,
            appears: Appears::Often,
            needs: BTreeSet::new(),
            gives: BTreeSet::new(),
            lines: BTreeMap::new(),
            paving: None,
            station: None,
            is_spaced: false,
            cells: Grid::default(),
        }
    }

    /// The pattern that `block` draws, if its rows can be read.
    pub fn parse(
        (block, file_legend): &(Block, Legend),
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let kind =
            if block.head.cursor().eat("wave") { PatternKind::Wave } else { PatternKind::Layout };
        let keys = if kind == PatternKind::Wave { &KEYS[..WAVE_KEYS] } else { KEYS };
        let (name, span) = diagnostics.keep(block_name(block))?;
        let mut pattern = Self::new(kind, name, Some(span.clone()));
        let (mut legend, mut rows, mut given) = (Legend::default(), Vec::new(), BTreeMap::new());
        for item in &block.items {
            match item {
                Item::Row(row) => rows.push(row),
                Item::Statement(line) => {
                    diagnostics.keep(setting(
                        &mut pattern,
                        line,
                        (&kind.to_string(), keys),
                        &mut given,
                        diagnostics.inputs(),
                    ));
                }
                Item::Block(inner) if inner.head.cursor().eat("legend") => {
                    legend.extend(inner, definitions, diagnostics);
                }
                Item::Block(inner) => diagnostics.push(
                    Diagnostic::error(format!("a {kind} holds settings, rows and a legend only"))
                        .at(&inner.head.span())
                        .hint(format!(
                            "close {kind} `{}` with `}}` before this line",
                            pattern.name
                        )),
                ),
            }
        }
        if rows.is_empty() && pattern.weight > 0 {
            let error = Diagnostic::error(format!("{kind} `{}` has no rows", pattern.name));
            diagnostics.push(error.at(&span).hint("draw each row between bars, as in `|R...R|`"));
        }
        let chest = named(definitions, "chest");
        // The first fault of each symbol.
        let mut faults = BTreeMap::new();
        pattern.lines = given;
        pattern.is_spaced =
            rows.iter().all(|row| row.span.text().chars().skip(1).step_by(2).all(|it| it == ' '));
        let cells = rows_to_grid(&rows, diagnostics, |symbol, span| {
            let fill = match (symbol, usual_meaning(kind, symbol)) {
                _ if legend.defines(symbol) => legend.cell(symbol, span.clone())?.fill,
                // A file's legend often makes `.` sand for its chunks. In a pattern it stays empty
                // floor.
                ('.', _) => Fill::One(Element::EMPTY_SPACE),
                (_, Some(name)) if !file_legend.defines(symbol) => {
                    Fill::One(named(definitions, name))
                }
                _ => {
                    let fill = file_legend.cell(symbol, span.clone())?.fill;
                    if !file_legend.defines(symbol) && !AS_IN_TOWERS.contains(symbol) {
                        faults.entry(symbol).or_insert_with(|| {
                            Diagnostic::error(format!("'{symbol}' has no meaning in a {kind}"))
                                .at(&span)
                                .hint(format!("say what you mean; for that of the towers, write `legend {{ '{symbol}' = {fill} }}`"))
                        });
                    }
                    fill
                }
            };
            if let Some(piece) = fill.outcomes(definitions).find(|it| PUZZLE_PIECES.contains(it)) {
                faults.entry(symbol).or_insert_with(|| {
                    Diagnostic::error(format!("a {kind} cannot hold `{piece}`"))
                        .at(&span)
                        .note(format!("the exit waits for its puzzle, and a {kind} is stretched and changed to fit its room"))
                        .hint("draw the room as a `chunk`, which is copied as it is")
                });
            }
            let single = fill.choices().all(|one| {
                [chest, Element::LAMP].contains(&one)
                    || ElementClass::of(one, definitions) <= ElementClass::Enemy
            });
            Ok(PatternCell { fill, single })
        });
        diagnostics.extend(faults.into_values().filter(|_| pattern.weight > 0));
        pattern.cells = cells.or_else(|| rows.is_empty().then(Grid::default))?;
        Some(pattern)
    }
}
