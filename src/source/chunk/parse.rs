//! `chunk NAME { … }`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::declare::declare;
use super::drawn::Excerpt;
use super::family::{Families, as_declaration, is_declaration};
use super::{Appears, Chunk, Definitions, Legend, Role, messages, walkthrough};
use crate::diag::{Diagnostic, Diagnostics, Inputs, Span};
use crate::model::grid::Grid;
use crate::source::syntax::{Block, Cursor, Item, Statement, TokenKind, rows_to_grid};

/// Reads the value of one key.
pub(crate) type Setter<T> = fn(&mut T, &mut Cursor<'_>, &Inputs) -> Result<(), Diagnostic>;

const KEYS: &[(&str, Setter<Chunk>)] = &[
    ("role", |it, at, _| at.one_of("a role", ROLES).map(|role| it.role = role)),
    ("weight", |it, at, _| at.number(0..=Chunk::MOST_WEIGHT).map(|weight| it.weight = weight)),
    ("mirror", |it, at, _| at.boolean().map(|mirror| it.mirror = Some(mirror))),
    ("floors", |it, at, _| range(at).map(|floors| it.rules.floors = floors)),
    ("rows", |it, at, _| range(at).map(|rows| it.rules.rows = rows)),
    ("tags", |it, at, _| words(at).map(|tags| it.rules.tags = tags)),
    ("appears", |it, at, _| {
        let count = appears(at)?;
        it.rules.settle_count(count);
        it.rules.run_limit = count.limit().filter(|_| at.eat("a run"));
        Ok(())
    }),
    ("chokepoint", |it, at, _| {
        it.rules.chokepoint = at.boolean()?;
        it.rules.settle_count(it.rules.appears);
        Ok(())
    }),
    ("key_distance", |it, at, _| {
        it.rules.key_distance = Some(range(at)?);
        it.rules.settle_count(it.rules.appears);
        Ok(())
    }),
    ("difficulty", |it, at, _| at.number(1..=99).map(|level| it.rules.difficulty = Some(level))),
    ("needs", |it, at, _| words(at).map(|needs| it.rules.needs = needs)),
    ("gives", |it, at, _| words(at).map(|gives| it.rules.gives = gives)),
    ("solution", |it, at, _| walkthrough::keys(at).map(|all| it.walkthroughs.extend(all))),
    ("solution_tape", |it, at, inputs| {
        walkthrough::tapes(at, inputs).map(|all| it.walkthroughs.extend(all))
    }),
];

const EXCERPT_KEYS: &[(&str, Setter<Excerpt>)] =
    &[("level", Excerpt::read_level), ("area", |it, at, _| it.read_area(at))];

const INNER_BLOCKS: [&str; 5] = ["legend", "envelope", "element", "group", "template"];

const ROLES: &[(&str, Role)] =
    &[("start", Role::Start), ("exit", Role::Exit), ("path", Role::Path), ("side", Role::Side)];

pub(crate) fn appears(cursor: &mut Cursor<'_>) -> Result<Appears, Diagnostic> {
    const WORDS: &[(&str, Appears)] = &[
        ("often", Appears::Often),
        ("at most once", Appears::AtMost(1)),
        // It shows the form in a hint. Any number is read below.
        ("at most 3", Appears::AtMost(3)),
        ("exactly once", Appears::ExactlyOnce),
    ];
    let mut ahead = cursor.clone();
    if !(ahead.eat("at most") && ahead.at_number()) {
        return cursor.one_of("how often", WORDS);
    }
    *cursor = ahead;
    let limit = cursor.number(1..=999)?;
    cursor.eat("times");
    Ok(Appears::AtMost(limit))
}

/// The name in a block's head, after its keyword: a word, words joined by `-`, or quoted text.
pub(crate) fn block_name(block: &Block) -> Result<(String, Span), Diagnostic> {
    let mut cursor = block.head.cursor();
    let keyword = cursor.word("a keyword")?;
    let span = cursor.span().to(&block.head.span());
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    match cursor.peek().map(|token| &token.kind) {
        Some(TokenKind::Text(_)) => {
            let name = cursor.text("a name")?;
            cursor.finish().map(|()| (name, span))
        }
        Some(_) if span.text().chars().all(is_name) => Ok((span.text().to_owned(), span)),
        _ => Err(Diagnostic::error(format!("expected a name after `{}`", keyword.text()))
            .at(&span)
            .hint("a name is letters, digits, `_` and `-`, or any text between double quotes")),
    }
}

/// The chunk that `block` draws, if its map can be read. Its private elements are added to
/// `definitions`, but their names are not.
pub(super) fn chunk(
    block: &Block,
    file_legend: &Legend,
    families: &Arc<Families>,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Option<Chunk> {
    let declarations: Vec<_> = block.items.iter().filter_map(as_declaration).collect();
    let outer = definitions.scope.clone();
    let (private, _) = declare(&declarations, Some(Arc::clone(families)), definitions, diagnostics);
    let chunk = drawing(block, file_legend, definitions, diagnostics);
    definitions.scope = outer;
    let mut chunk = chunk?;
    chunk.private.extend(private);
    chunk.private.iter().for_each(|&it| definitions.details_mut(it).is_private = true);
    messages::check_used(&chunk, definitions, diagnostics);
    Some(chunk)
}

fn drawing(
    block: &Block,
    file_legend: &Legend,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Option<Chunk> {
    let (name, span) = diagnostics.keep(block_name(block))?;
    let mut chunk = Chunk::new(name, Some(span.clone()), Grid::default());
    let mut legend = file_legend.clone();
    let (mut rows, mut excerpt) = (Vec::new(), Excerpt::default());
    let mut given = BTreeMap::new();
    for item in &block.items {
        match item {
            _ if is_declaration(item) => {}
            Item::Row(row) => rows.push(row),
            Item::Statement(line) if line.cursor().one_of("", EXCERPT_KEYS).is_ok() => {
                diagnostics.keep(setting(&mut excerpt, line, ("chunk", EXCERPT_KEYS), &mut given, diagnostics.inputs()));
            }
            Item::Statement(line) => {
                let set = |()| setting(&mut chunk, line, ("chunk", KEYS), &mut given, diagnostics.inputs());
                diagnostics.keep(check_key(line).and_then(set));
            }
            Item::Block(inner) if inner.head.cursor().eat("legend") => {
                legend.extend(inner, definitions, diagnostics);
            }
            Item::Block(inner) if inner.head.cursor().eat("envelope") => {
                let parsed = messages::parse(inner, &mut chunk, definitions, diagnostics);
                diagnostics.keep(parsed);
            }
            Item::Block(inner) => diagnostics.push(
                Diagnostic::error(
                    "a chunk holds settings, rows, a legend, elements and envelopes, but no such block",
                )
                .at(&inner.head.span())
                .hint(format!("close chunk `{}` with `}}` before this line", chunk.name))
                .suggest(inner.head.cursor().span().text(), INNER_BLOCKS),
            ),
        }
    }
    chunk.lines.clone_from(&given);
    if let Some(line) = given.get("level").or(given.get("area")) {
        if let Some(row) = rows.first() {
            let error =
                Diagnostic::error("a chunk is drawn in rows or taken from a level, not both");
            diagnostics
                .push(error.at(line).related(&row.span, "its rows").hint("remove one of the two"));
        }
        let mut room = excerpt.room(definitions, diagnostics)?;
        room.messages.retain(|it| chunk.messages.iter().all(|own| own.element != it.element));
        chunk.messages.append(&mut room.messages);
        let role = if given.contains_key("role") { chunk.role } else { room.role };
        return Some(Chunk { role, cells: room.cells, private: room.private, ..chunk });
    }
    if rows.is_empty() {
        let error = Diagnostic::error(format!("chunk `{}` has no rows", chunk.name));
        diagnostics.push(error.at(&span).hint("draw each row between bars, as in `|#..#|`"));
    }
    chunk.cells = rows_to_grid(&rows, diagnostics, |symbol, span| legend.cell(symbol, span))?;
    Some(chunk)
}

/// Refuses a word that is in neither table of a chunk's keys, with a hint that knows both.
fn check_key(line: &Statement) -> Result<(), Diagnostic> {
    let names = KEYS.iter().map(|it| it.0).chain(EXCERPT_KEYS.iter().map(|it| it.0));
    match line.cursor().peek().is_some_and(|token| token.kind == TokenKind::Word) {
        true => {
            line.cursor().one_of("a chunk's setting", &Vec::from_iter(names.map(|it| (it, ()))))
        }
        false => Ok(()),
    }
}

/// Applies the lines of a `settings` block to `chunk`.
pub(super) fn settings(block: &Block, chunk: &mut Chunk, diagnostics: &mut Diagnostics) {
    let mut given = BTreeMap::new();
    for item in &block.items {
        let line = item.statement().ok_or_else(|| {
            let error = Diagnostic::error("expected `key = value`").at(&item.span());
            error.hint("a `settings` block holds a chunk's settings, and no drawing")
        });
        diagnostics.keep(
            line.and_then(|it| {
                setting(chunk, it, ("chunk", KEYS), &mut given, diagnostics.inputs())
            }),
        );
    }
    chunk.lines.extend(given);
}

/// Applies one `key = value` line to `owner`, a `kind` of block that has `keys`. `given` records
/// the keys seen so far, since each may appear once.
pub(crate) fn setting<T>(
    owner: &mut T,
    statement: &Statement,
    (kind, keys): (&str, &[(&str, Setter<T>)]),
    given: &mut BTreeMap<String, Span>,
    inputs: &Inputs,
) -> Result<(), Diagnostic> {
    let mut cursor = statement.cursor();
    let key = cursor.span();
    if cursor.peek().is_some_and(|token| token.kind != TokenKind::Word) {
        let error = cursor.expected("a setting or a row");
        return Err(error.hint("draw each row between bars, as in `|#..#|`"));
    }
    let set = cursor.one_of(&format!("a {kind}'s setting"), keys)?;
    if let Some(first) = given.insert(key.text().to_lowercase(), key.clone()) {
        return Err(Diagnostic::error(format!("`{}` is set twice", key.text()))
            .at(&key)
            .related(&first, "first set here")
            .hint("remove one of the two"));
    }
    cursor.expect("=")?;
    set(owner, &mut cursor, inputs)?;
    cursor.finish()
}

/// `3`, `3..5`, `3..` or `..5`, with both ends included.
pub(crate) fn range(cursor: &mut Cursor<'_>) -> Result<RangeInclusive<u32>, Diagnostic> {
    const MOST: u32 = 999;
    let first = if cursor.clone().eat("..") { 1 } else { cursor.number(1..=MOST)? };
    Ok(match cursor.eat("..") {
        false => first..=first,
        true if cursor.at_end() => first..=u32::MAX,
        true => first..=cursor.number(first..=MOST)?,
    })
}

pub(crate) fn words(cursor: &mut Cursor<'_>) -> Result<BTreeSet<String>, Diagnostic> {
    let words = cursor.list(|cursor| cursor.word("a word"))?;
    Ok(words.iter().map(|word| word.text().to_lowercase()).collect())
}
