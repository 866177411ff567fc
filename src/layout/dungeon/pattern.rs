//! `layout NAME { … }` and `wave NAME { … }`, and chunks that serve as rooms.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use enumset::EnumSet;

use super::BUILT_IN;
use super::classes::{ElementClass, named};
use super::plan::{MOST_DIFFICULTY, RoomKind};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};
use crate::source::chunk::{
    Appears, Belts, Cell, Chunk, Definitions, Fill, Legend, Role, Setter, block_name, in_room,
    range, setting,
};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::syntax::{Block, Item, rows_to_grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum PatternKind {
    Layout,
    Wave,
    Chunk,
}

/// A drawing that is stretched over a room's floor.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub kind: PatternKind,
    pub name: String,
    pub span: Option<Span>,
    pub rooms: EnumSet<RoomKind>,
    pub difficulty: RangeInclusive<u32>,
    pub floors: RangeInclusive<u32>,
    pub weight: u32,
    pub mirror: bool,
    pub repeats: bool,
    pub paving: Option<FloorPattern>,
    /// Whether a space stands between every two symbols.
    pub is_spaced: bool,
    pub cells: Grid<PatternCell>,
}

/// What one symbol of a pattern puts into its block of cells.
#[derive(Clone, Debug)]
pub(super) struct PatternCell {
    pub fill: Fill,
    /// Whether it is one object in the middle, not one in every cell.
    pub single: bool,
}

/// The keys of a `layout` block. A `wave` block has all but the last.
const KEYS: &[(&str, Setter<Pattern>)] = &[
    ("room", |it, at| {
        let kinds = at.list(|at| at.one_of("a kind of room", KINDS))?;
        it.rooms = kinds.into_iter().collect();
        Ok(())
    }),
    ("difficulty", |it, at| {
        let span = at.span();
        it.difficulty = range(at)?;
        if *it.difficulty.start() > MOST_DIFFICULTY {
            let error = Diagnostic::error("no room is this difficult").at(&span);
            return Err(error.hint(format!("a room's difficulty is 1 to {MOST_DIFFICULTY}")));
        }
        Ok(())
    }),
    ("floors", |it, at| range(at).map(|floors| it.floors = floors)),
    ("weight", |it, at| at.number(0..=Chunk::MOST_WEIGHT).map(|weight| it.weight = weight)),
    ("mirror", |it, at| at.boolean().map(|mirror| it.mirror = mirror)),
    ("paving", |it, at| {
        at.one_of("a floor pattern", FloorPattern::NAMES).map(|paving| it.paving = Some(paving))
    }),
];

const KINDS: &[(&str, RoomKind)] = &[
    ("start", RoomKind::Start),
    ("combat", RoomKind::Combat),
    ("boss", RoomKind::Boss),
    ("treasure", RoomKind::Treasure),
    ("shop", RoomKind::Shop),
];

/// The most enemies of a wave on a `floor`.
pub(super) fn most_enemies(floor: Size) -> usize {
    floor.area() / 6
}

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

impl Pattern {
    fn new(kind: PatternKind, name: String, span: Option<Span>) -> Self {
        Self {
            kind,
            name,
            span,
            rooms: RoomKind::Combat.into(),
            difficulty: 1..=MOST_DIFFICULTY,
            floors: 1..=u32::MAX,
            weight: 1,
            mirror: false,
            repeats: true,
            paving: None,
            is_spaced: false,
            cells: Grid::default(),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.span.as_ref().is_some_and(|span| span.source().name().starts_with(BUILT_IN))
    }

    /// The pattern that `block` draws, if its rows can be read.
    pub fn parse(
        (block, file_legend): &(Block, Legend),
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let kind =
            if block.head.cursor().eat("wave") { PatternKind::Wave } else { PatternKind::Layout };
        let keys = &KEYS[..KEYS.len() - usize::from(kind == PatternKind::Wave)];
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
        let mut borrowed = BTreeMap::new();
        pattern.is_spaced =
            rows.iter().all(|row| row.span.text().chars().skip(1).step_by(2).all(|it| it == ' '));
        let cells = rows_to_grid(&rows, diagnostics, |symbol, span| {
            let fill = match (symbol, usual_meaning(kind, symbol)) {
                _ if legend.defines(symbol) => legend.cell(symbol, span)?.fill,
                // A file's legend often makes `.` sand for its chunks. In a pattern it stays empty
                // floor.
                ('.', _) => Fill::One(Element::EMPTY_SPACE),
                (_, Some(name)) if !file_legend.defines(symbol) => {
                    Fill::One(named(definitions, name))
                }
                _ => {
                    let fill = file_legend.cell(symbol, span.clone())?.fill;
                    if !file_legend.defines(symbol) && !AS_IN_TOWERS.contains(symbol) {
                        borrowed.entry(symbol).or_insert((span, fill.clone()));
                    }
                    fill
                }
            };
            let single = fill.choices().all(|one| {
                one == chest || ElementClass::of(one, definitions) <= ElementClass::Enemy
            });
            Ok(PatternCell { fill, single })
        });
        for (symbol, (span, fill)) in borrowed {
            diagnostics.push(
                Diagnostic::warning(format!(
                    "'{symbol}' has no meaning in a {kind}, so it is the towers' `{fill}`"
                ))
                .at(&span)
                .hint(format!("say what you mean, as in `legend {{ '{symbol}' = {fill} }}`")),
            );
        }
        pattern.cells = cells.or_else(|| rows.is_empty().then(Grid::default))?;
        Some(pattern)
    }

    /// Drops the spaces between the symbols, unless the drawing has the manifest's grid with them.
    /// The designer's is refused if the room has too few cells to show it all.
    pub fn fit(&mut self, spec: &DungeonSpec) -> Result<(), Diagnostic> {
        let blank = |cell: &PatternCell| cell.fill == Fill::One(Element::EMPTY_SPACE);
        let (size, grid, floor) = (self.cells.size(), spec.grid, spec.floor_size());
        let may_have_gaps = size == Size::new(2 * grid.width - 1, grid.height)
            || (self.is_spaced && size != grid && !self.is_built_in());
        if may_have_gaps && self.cells.iter().all(|(pos, cell)| pos.x % 2 == 0 || blank(cell)) {
            let dense = Size::new((size.width + 1) / 2, size.height);
            self.cells = Grid::from_fn(dense, |pos| self.cells[Pos::new(2 * pos.x, pos.y)].clone());
        }
        let (size, kind, name) = (self.cells.size(), self.kind, &self.name);
        let enemies = self.cells.cells().iter().filter(|cell| !blank(cell)).count();
        let most = most_enemies(floor);
        let fault = match () {
            () if self.is_built_in() => return Ok(()),
            () if size.width > floor.width || size.height > floor.height => {
                format!("is {size}, and a room's floor is {floor}")
            }
            () if kind == PatternKind::Wave && enemies > most => {
                format!("has {enemies} enemies, and a floor of {floor} holds {most}")
            }
            () => return Ok(()),
        };
        Err(Diagnostic::error(format!("{kind} `{name}` {fault}"))
            .maybe_at(self.span.as_ref())
            .hint("draw less, or raise `grid` or `block` in [dungeon]"))
    }

    /// Checks that the player is drawn only where the level can begin.
    pub fn check_player(&self) -> Result<(), Diagnostic> {
        let players = self.cells.cells().iter().filter(|cell| cell.fill.is_player()).count();
        if players <= usize::from(self.kind != PatternKind::Wave && self.rooms == RoomKind::Start) {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{} `{}` has a player too many", self.kind, self.name))
            .maybe_at(self.span.as_ref())
            .hint(
                "only a layout with `room = start`, or a chunk with `role = start`, may have one",
            ))
    }

    /// Checks that it has a mirror image if it asks for one, and that it agrees with `belts`.
    pub fn check_cells(
        &self,
        belts: &mut Belts,
        definitions: &Definitions,
    ) -> Result<(), Diagnostic> {
        let cells =
            self.cells.map(|it| Cell { fill: it.fill.clone(), span: None, connector: None });
        let explain = |fault| in_room(fault, &self.name, self.span.as_ref());
        let mirrors = definitions.mirrors(&cells, Some(self.mirror), false).map_err(explain)?;
        let add = |is_image| belts.add(&self.name, &cells, is_image, definitions).map_err(explain);
        [false, mirrors].into_iter().try_for_each(add)
    }

    /// `chunk` as a room, if it has the size of one with or without the walls.
    pub fn of_chunk(chunk: &Chunk, spec: &DungeonSpec) -> Option<Self> {
        let margin = [spec.floor_size(), spec.room_size()]
            .iter()
            .position(|&size| size == chunk.cells.size())?;
        let cell = |pos: Pos| {
            let fill = chunk.cells[pos.offset(margin as i32, margin as i32)].fill.clone();
            PatternCell { fill, single: false }
        };
        let tagged = KINDS.iter().filter(|(tag, _)| chunk.rules.tags.contains(*tag));
        let tagged: EnumSet<RoomKind> = tagged.map(|&(_, kind)| kind).collect();
        let difficulty = chunk.rules.difficulty.map(|level| level.min(MOST_DIFFICULTY));
        Some(Self {
            rooms: match chunk.role {
                Role::Start => RoomKind::Start.into(),
                _ if !tagged.is_empty() => tagged,
                Role::Exit => RoomKind::Boss.into(),
                Role::Path => RoomKind::Combat.into(),
                Role::Side => RoomKind::Treasure.into(),
            },
            difficulty: difficulty.map_or(1..=MOST_DIFFICULTY, |level| level..=level),
            floors: chunk.rules.floors.clone(),
            weight: chunk.weight,
            mirror: chunk.mirror == Some(true),
            repeats: chunk.rules.appears == Appears::Often,
            paving: Some(FloorPattern::Plain),
            cells: Grid::from_fn(spec.floor_size(), cell),
            ..Self::new(PatternKind::Chunk, chunk.name.clone(), chunk.span.clone())
        })
    }
}
