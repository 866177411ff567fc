//! `layout NAME { … }` and `wave NAME { … }`, and chunks that serve as rooms.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use enumset::EnumSet;

use super::BUILT_IN;
use super::nature::{Nature, named};
use super::plan::{Kind, MOST_DIFFICULTY};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};
use crate::source::chunk::{
    Appears, Chunk, Definitions, Fill, Legend, Role, Setter, block_name, range, setting,
};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::syntax::{Block, Item, rows_to_grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Form {
    Layout,
    Wave,
    Chunk,
}

/// A drawing that is stretched over a room's floor.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub form: Form,
    pub name: String,
    pub span: Option<Span>,
    pub rooms: EnumSet<Kind>,
    pub difficulty: RangeInclusive<u32>,
    pub floors: RangeInclusive<u32>,
    pub weight: u32,
    pub mirror: bool,
    pub repeats: bool,
    pub paving: Option<FloorPattern>,
    pub marks: Grid<Mark>,
}

/// What a symbol puts in its block.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub fill: Fill,
    /// Whether it is one object in the middle, not one in every cell.
    pub single: bool,
}

/// A wave has all but the last.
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

const KINDS: &[(&str, Kind)] = &[
    ("start", Kind::Start),
    ("combat", Kind::Combat),
    ("boss", Kind::Boss),
    ("treasure", Kind::Treasure),
    ("shop", Kind::Shop),
];

/// The symbols that mean something else than in a chunk, unless a legend defines them.
fn usual_meaning(form: Form, symbol: char) -> Option<&'static str> {
    Some(match (form, symbol) {
        (Form::Layout, 'R') => "boulder",
        (Form::Layout, 'P') => "pit",
        (Form::Layout, 'D') => "crate",
        (Form::Layout, '*') => "gem",
        (Form::Layout, 'J') => "jewel",
        (Form::Layout, '$') => "coin",
        (Form::Layout, 'T') => "chest",
        (Form::Wave, 'S') => "skulker",
        (Form::Wave, 'H') => "shooter",
        (Form::Wave, 'D') => "dasher",
        _ => return None,
    })
}

impl Pattern {
    fn new(form: Form, name: String, span: Option<Span>) -> Self {
        Self {
            form,
            name,
            span,
            rooms: Kind::Combat.into(),
            difficulty: 1..=MOST_DIFFICULTY,
            floors: 1..=u32::MAX,
            weight: 1,
            mirror: false,
            repeats: true,
            paving: None,
            marks: Grid::default(),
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
        let form = if block.head.cursor().eat("wave") { Form::Wave } else { Form::Layout };
        let keys = &KEYS[..KEYS.len() - usize::from(form == Form::Wave)];
        let (name, span) = diagnostics.keep(block_name(block))?;
        let mut pattern = Self::new(form, name, Some(span.clone()));
        let (mut legend, mut rows, mut given) = (Legend::default(), Vec::new(), BTreeMap::new());
        for item in &block.items {
            match item {
                Item::Row(row) => rows.push(row),
                Item::Statement(line) => {
                    diagnostics.keep(setting(
                        &mut pattern,
                        line,
                        (&form.to_string(), keys),
                        &mut given,
                    ));
                }
                Item::Block(inner) if inner.head.cursor().eat("legend") => {
                    legend.extend(inner, definitions, diagnostics);
                }
                Item::Block(inner) => diagnostics.push(
                    Diagnostic::error(format!("a {form} holds settings, rows and a legend only"))
                        .at(&inner.head.span())
                        .hint(format!(
                            "close {form} `{}` with `}}` before this line",
                            pattern.name
                        )),
                ),
            }
        }
        if rows.is_empty() && pattern.weight > 0 {
            let error = Diagnostic::error(format!("{form} `{}` has no rows", pattern.name));
            diagnostics.push(error.at(&span).hint("draw each row between bars, as in `|R...R|`"));
        }
        let chest = named(definitions, "chest");
        let marks = rows_to_grid(&rows, diagnostics, |symbol, span| {
            let fill = match (symbol, usual_meaning(form, symbol)) {
                _ if legend.defines(symbol) => legend.cell(symbol, span)?.fill,
                // A file's legend is likely to make this sand, for the sake of its chunks.
                ('.', _) => Fill::One(Element::EMPTY_SPACE),
                (_, Some(name)) if !file_legend.defines(symbol) => {
                    Fill::One(named(definitions, name))
                }
                _ => file_legend.cell(symbol, span)?.fill,
            };
            let single = fill
                .choices()
                .all(|one| one == chest || Nature::of(one, definitions) <= Nature::Enemy);
            Ok(Mark { fill, single })
        });
        pattern.marks = marks.or_else(|| rows.is_empty().then(Grid::default))?;
        Some(pattern)
    }

    /// Checks that the designer has drawn on the manifest's grid, with or without spaces between
    /// the symbols. The built-in drawings are stretched to any.
    pub fn fit(&mut self, grid: Size) -> Result<(), Diagnostic> {
        let blank = |mark: &Mark| mark.fill == Fill::One(Element::EMPTY_SPACE);
        let size = self.marks.size();
        if size == Size::new(2 * grid.width - 1, grid.height)
            && self.marks.iter().all(|(pos, mark)| pos.x % 2 == 0 || blank(mark))
        {
            self.marks = Grid::from_fn(grid, |pos| self.marks[Pos::new(2 * pos.x, pos.y)].clone());
        } else if size != grid && self.weight > 0 && !self.is_built_in() {
            let (form, name) = (self.form, &self.name);
            return Err(Diagnostic::error(format!(
                "{form} `{name}` is {size}, and the grid is {grid}"
            ))
            .maybe_at(self.span.as_ref())
            .hint(format!(
                "redraw it, or set grid = [{}, {}] in [dungeon]",
                size.width, size.height
            )));
        }
        Ok(())
    }

    /// Checks that the player is drawn only where the level can begin.
    pub fn check_player(&self) -> Result<(), Diagnostic> {
        let players = self.marks.cells().iter().filter(|mark| mark.fill.is_player()).count();
        if players <= usize::from(self.form != Form::Wave && self.rooms == Kind::Start) {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{} `{}` has a player too many", self.form, self.name))
            .maybe_at(self.span.as_ref())
            .hint(
                "only a layout with `room = start`, or a chunk with `role = start`, may have one",
            ))
    }

    /// `chunk` as a room, if it has the size of one with or without the walls.
    pub fn of_chunk(chunk: &Chunk, spec: &DungeonSpec) -> Option<Self> {
        let margin = [spec.floor_size(), spec.room_size()]
            .iter()
            .position(|&size| size == chunk.cells.size())?;
        let mark = |pos: Pos| {
            let fill = chunk.cells[pos.offset(margin as i32, margin as i32)].fill.clone();
            Mark { fill, single: false }
        };
        let tagged = KINDS.iter().filter(|(tag, _)| chunk.rules.tags.contains(*tag));
        let tagged: EnumSet<Kind> = tagged.map(|&(_, kind)| kind).collect();
        let difficulty = chunk.rules.difficulty.map(|level| level.min(MOST_DIFFICULTY));
        Some(Self {
            rooms: match chunk.role {
                Role::Start => Kind::Start.into(),
                _ if !tagged.is_empty() => tagged,
                Role::Exit => Kind::Boss.into(),
                Role::Path => Kind::Combat.into(),
                Role::Side => Kind::Treasure.into(),
            },
            difficulty: difficulty.map_or(1..=MOST_DIFFICULTY, |level| level..=level),
            floors: chunk.rules.floors.clone(),
            weight: chunk.weight,
            mirror: chunk.mirror,
            repeats: chunk.rules.appears == Appears::Often,
            paving: Some(FloorPattern::Plain),
            marks: Grid::from_fn(spec.floor_size(), mark),
            ..Self::new(Form::Chunk, chunk.name.clone(), chunk.span.clone())
        })
    }
}
