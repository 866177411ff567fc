//! The keys of `[tower]`.

use serde::Deserialize;

use crate::diag::{Diagnostic, Span, Spanned, composed};
use crate::model::grid::Direction;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Chunk, Role};
use crate::source::table::{Table, Value};

/// More chunks than any playfield holds in a line. The real limit depends on their size.
const MOST_PER_LINE: usize = 9999;

#[derive(Clone, Debug)]
pub(crate) struct TowerSpec {
    pub span: Span,
    pub chunks_per_row: usize,
    pub chunks_per_column: usize,
    pub select: Select,
    pub copier: Copier,
    /// Up or down: where the exit lies.
    pub heading: Direction,
    /// Whether a chunk may lie next to a copy of itself.
    pub identical_neighbours: bool,
    /// Whether the player has to be able to get into each room off the way.
    pub reachable_side_rooms: bool,
    /// Whether the openings let the player pass and nothing else.
    pub thresholds: bool,
    /// The `mirror` of the chunks that have none of their own.
    pub mirror: bool,
    /// A fixed choice by name, top row first.
    pub rows: Option<Vec<Vec<Spanned<String>>>>,
    /// If not empty, a path or side chunk needs one of these tags.
    pub include: Vec<Spanned<String>>,
    pub exclude: Vec<Spanned<String>>,
    /// The greatest difficulty on the set's first floor and on its last.
    pub difficulty: Option<(u32, u32)>,
}

/// Who picks the chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Select {
    Seeded,
    Manual,
    Random,
}

/// How the chunks get into the play area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Copier {
    Baked,
    Classic,
    Lanes,
}

/// The chunk's name, if `name` in `rows` asks for its mirror image.
pub(crate) fn unmirrored(name: &str) -> Option<&str> {
    let (bare, last) = name.rsplit_once(' ')?;
    last.eq_ignore_ascii_case("mirrored").then_some(bare.trim_end())
}

fn is_name_of(name: &str, chunk: &Chunk) -> bool {
    composed(name).to_lowercase() == chunk.name.to_lowercase()
}

impl TowerSpec {
    /// The slots of a row and of a column, unless they are given.
    pub const USUAL_SLOTS: usize = 4;

    /// Whether `rows` names the mirror image of `chunk`, or else whether a `mirror` asks for it.
    pub fn may_mirror(&self, chunk: &Chunk) -> bool {
        let Some(rows) = &self.rows else { return chunk.mirror.unwrap_or(self.mirror) };
        rows.iter().flatten().filter_map(|it| unmirrored(&it.value)).any(|it| is_name_of(it, chunk))
    }

    /// The greatest difficulty on `floor`. It rises evenly from the first of the set's `floors` to
    /// the last.
    pub fn hardest(&self, chunks: &[Chunk], floor: u32, floors: u32) -> u32 {
        let rated = || chunks.iter().filter_map(|chunk| chunk.rules.difficulty);
        let (first, last) =
            self.difficulty.or_else(|| rated().min().zip(rated().max())).unwrap_or_default();
        match (floor - 1, floors - 1) {
            (_, 0) => last,
            (climbed, all) => (first * (all - climbed) + last * climbed + all / 2) / all,
        }
    }

    /// Whether `rows` names `chunk`, or else whether its weight, floors, difficulty and tags allow it.
    pub fn admits(&self, chunk: &Chunk, floor: u32, hardest: u32) -> bool {
        if let Some(rows) = &self.rows {
            return rows
                .iter()
                .flatten()
                .any(|it| is_name_of(unmirrored(&it.value).unwrap_or(&it.value), chunk));
        }
        let rules = &chunk.rules;
        let tagged = |tag: &Spanned<String>| rules.tags.contains(&tag.value.to_lowercase());
        // Every tower needs its two ends, so those without tags belong to every theme.
        let neutral = rules.tags.is_empty() && matches!(chunk.role, Role::Start | Role::Exit);
        chunk.weight > 0
            && rules.floors.contains(&floor)
            && rules.difficulty.is_none_or(|it| it <= hardest)
            && (self.include.is_empty() || neutral || self.include.iter().any(tagged))
            && !self.exclude.iter().any(tagged)
    }

    pub(super) fn read(table: &Table<'_, '_>) -> Self {
        let select = table.plain("select").unwrap_or(Select::Seeded);
        let names = |list: Vec<Value<'_, '_>>| -> Vec<Spanned<String>> {
            list.iter().filter_map(Value::get).collect()
        };
        let rows = table.value("rows").and_then(|rows| fixed_rows(table, rows, select));
        let count = |key, fixed: Option<usize>| {
            let given = table.number(key, 1..=MOST_PER_LINE);
            if let (Some(given), Some(fixed), Some(value)) = (given, fixed, table.value(key))
                && given != fixed
            {
                let error =
                    Diagnostic::error(format!("`{key}` is {given}, but `rows` has {fixed}"));
                table.report(
                    error.at(&value.span()).hint(format!("with `rows`, leave `{key}` out")),
                );
            }
            fixed.or(given).unwrap_or(Self::USUAL_SLOTS)
        };
        let copier = copier(table, select);
        Self {
            span: table.span().clone(),
            chunks_per_row: count("chunks_per_row", rows.as_ref().map(|rows| rows[0].len())),
            chunks_per_column: count("chunks_per_column", rows.as_ref().map(Vec::len)),
            select,
            copier,
            heading: heading(table, copier),
            identical_neighbours: table.plain("identical_neighbours").unwrap_or(true),
            reachable_side_rooms: table.plain("reachable_side_rooms").unwrap_or(false),
            thresholds: table.plain("thresholds").unwrap_or(false),
            mirror: table.plain("mirror").unwrap_or(false),
            include: names(table.list("include")),
            exclude: names(table.list("exclude")),
            difficulty: difficulty(table),
            rows,
        }
    }
}

fn heading(table: &Table<'_, '_>, copier: Copier) -> Direction {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Heading {
        Up,
        Down,
    }
    let Some(Spanned { value: Heading::Down, span }) = table.get("direction") else {
        return Direction::Up;
    };
    if copier == Copier::Classic {
        let error = Diagnostic::error("the classic copier builds a tower from the bottom only");
        table.report(error.at(&span).hint("add copier = \"lanes\""));
    }
    Direction::Down
}

fn copier(table: &Table<'_, '_>, select: Select) -> Copier {
    let usual = match select {
        Select::Seeded => Copier::Baked,
        Select::Manual => Copier::Classic,
        Select::Random => Copier::Lanes,
    };
    let Some(Spanned { value: copier, span }) = table.get("copier") else { return usual };
    if copier == Copier::Baked && select != Select::Seeded {
        let error =
            Diagnostic::error("a baked tower has no machine to choose its chunks during play");
        table.report(error.at(&span).hint("use \"classic\" or \"lanes\", or select = \"seeded\""));
    }
    copier
}

/// At least one row, all of one length and none empty.
fn fixed_rows(
    table: &Table<'_, '_>,
    value: Value<'_, '_>,
    select: Select,
) -> Option<Vec<Vec<Spanned<String>>>> {
    let span = value.span();
    let fail = |message: &str, hint: &str| {
        table.report(Diagnostic::error(message).at(&span).hint(hint));
        None
    };
    if select != Select::Seeded {
        return fail(
            "`rows` fixes the choice, which `select` leaves to the play",
            "remove one of them",
        );
    }
    let lengths: Option<Vec<Vec<String>>> = value.try_get();
    let lengths: VecSet<usize> = lengths.iter().flatten().map(Vec::len).collect();
    if lengths.len() != 1 || lengths.contains(&0) {
        let hint = "write rows = [[\"a\", \"b\"], [\"c\", \"a\"]]; the number of rows is `chunks_per_column`";
        return fail("expected lists of chunk names, all of one length", hint);
    }
    value.items().into_iter().map(|row| row.items().iter().map(Value::get).collect()).collect()
}

/// `3`, or `[1, 5]`.
fn difficulty(table: &Table<'_, '_>) -> Option<(u32, u32)> {
    let items = table.list("difficulty");
    if let Some(extra) = items.get(2) {
        let error = Diagnostic::error("expected one difficulty, or two").at(&extra.span());
        table.report(error.hint("write [1, 5] for the first floor and the last"));
    }
    Some((items.first()?.number(1..=99)?, items.last()?.number(1..=99)?))
}
