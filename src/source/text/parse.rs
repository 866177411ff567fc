//! Text to a level.

use std::collections::{BTreeMap, BTreeSet};

use super::definition::{Seen, parse_custom, parse_empty, parse_envelope, parse_group};
use super::names::{check_name, description_of};
use super::{FORMAT, Resolver, Result, keys, settings, unknown};
use crate::diag::{Diagnostic, Diagnostics, Error, Source, Span};
use crate::format::Section;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::syntax::{self, Block, Cursor, Item, Statement};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Legend,
    Map,
    Envelope,
    Element,
    Group,
}

const KINDS: [(&str, Kind); 5] = [
    ("legend", Kind::Legend),
    ("map", Kind::Map),
    ("envelope", Kind::Envelope),
    ("element", Kind::Element),
    ("group", Kind::Group),
];

/// A block whose head has been read.
struct Part<'a> {
    kind: Kind,
    block: &'a Block,
    name: Option<Span>,
    /// What it defines, unless that is left to the parser.
    element: Option<Element>,
}

/// The level that `source` describes.
///
/// # Errors
/// With every fault that was found. Warnings stay in `diagnostics`.
pub fn parse(source: &Source, diagnostics: &mut Diagnostics) -> std::result::Result<Level, Error> {
    let items = syntax::parse(source, diagnostics);
    items.iter().try_for_each(check_format)?;
    let mut seen = Seen::default();
    let mut parts = Vec::new();
    for item in &items {
        match item {
            Item::Block(block) => parts.extend(diagnostics.keep(part(block, &mut seen))),
            Item::Row(row) => diagnostics.push(
                Diagnostic::error("this row is outside the map")
                    .at(&row.span)
                    .hint("put the rows between `map {` and `}`"),
            ),
            Item::Statement(_) => {}
        }
    }
    number(&mut parts, source, diagnostics);
    let names: BTreeMap<&str, Element> =
        parts.iter().filter_map(|part| Some((part.name.as_ref()?.text(), part.element?))).collect();
    let resolve = |name: &Span| {
        names
            .get(name.text())
            .map_or_else(|| syntax::element_among(name, names.keys().copied()), |&it| Ok(it))
    };

    let mut level = Level::default();
    let mut seen = Seen::default();
    for item in &items {
        if let Item::Statement(statement) = item {
            diagnostics.keep(line(statement, &mut level, &mut seen, &resolve));
        }
    }
    let block_of = |kind| parts.iter().find(|part| part.kind == kind).map(|part| part.block);
    let legend = legend(block_of(Kind::Legend), &resolve, diagnostics);
    match block_of(Kind::Map) {
        Some(block) => level.map = map(block, &legend, diagnostics).unwrap_or(level.map),
        None if diagnostics.has_errors() => {}
        None => diagnostics.push(
            Diagnostic::error(format!("{} has no map", source.name()))
                .hint("add `map {`, rows such as `|#@.E#|`, and `}`"),
        ),
    }
    parts.iter().for_each(|part| define(part, &mut level, &resolve, diagnostics));
    diagnostics.check().map(|()| level)
}

/// Rejects a newer `format`. The rest of such a file may mean anything, so no other error is
/// reported.
fn check_format(item: &Item) -> Result<()> {
    let Item::Statement(statement) = item else { return Ok(()) };
    let mut cursor = statement.cursor();
    if !cursor.eat("format =") {
        return Ok(());
    }
    match cursor.number(1..=u32::MAX)? {
        FORMAT => cursor.finish(),
        found => Err(Diagnostic::error(format!("expected format {FORMAT}, found {found}"))
            .at(&statement.span())
            .hint("a newer rndtower wrote this file; update yours")),
    }
}

fn part<'a>(block: &'a Block, seen: &mut Seen) -> Result<Part<'a>> {
    let (cursor, head) = (&mut block.head.cursor(), block.head.span());
    let kind = cursor.one_of("a kind of block", &KINDS)?;
    let mut part = Part { kind, block, name: None, element: None };
    match kind {
        Kind::Legend | Kind::Map => {
            seen.once(&format!("{} {{", head.text().to_lowercase()), &head)?
        }
        Kind::Envelope => part.element = Element::envelopes().nth(cursor.number(1..=4)? - 1),
        Kind::Element | Kind::Group => definition_head(&mut part, cursor)?,
    }
    cursor.finish()?;
    for name in part.name.iter().map(Span::text).chain(part.element.map(Element::token)) {
        seen.once(name, &head)?;
    }
    Ok(part)
}

/// `custom_7`, `name` or `name = custom_7`.
fn definition_head(part: &mut Part<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    let is_group = part.kind == Kind::Group;
    let slot = |word: &Span| {
        Element::from_token(word.text()).filter(|it| {
            if is_group { it.is_group() } else { it.is_custom() || it.empty_number().is_some() }
        })
    };
    let word = cursor.word("a name")?;
    part.element = slot(&word);
    if part.element.is_none() {
        check_name(&word)?;
        part.name = Some(word);
        if cursor.eat("=") {
            let error = cursor.expected(if is_group {
                "`group_1` to `group_32`"
            } else {
                "`custom_1` to `custom_256`"
            });
            part.element = Some(cursor.word("").ok().as_ref().and_then(slot).ok_or(error)?);
        }
    }
    Ok(())
}

/// Gives each definition without a number the lowest that the text does not mention.
fn number(parts: &mut [Part<'_>], source: &Source, diagnostics: &mut Diagnostics) {
    let words = source.text().split(|c: char| !c.is_alphanumeric() && c != '_');
    let mentioned: VecSet<Element> =
        words.filter_map(|word| Element::from_token(&word.to_lowercase())).collect();
    let mut customs = Element::customs().filter(|it| !mentioned.contains(it));
    let mut groups = Element::groups().filter(|it| !mentioned.contains(it));
    for part in parts.iter_mut().filter(|part| part.name.is_some() && part.element.is_none()) {
        let (free, limit) = match part.kind {
            Kind::Group => (groups.next(), format!("{} groups", Element::GROUP_COUNT)),
            _ => (customs.next(), format!("{} custom elements", Element::CUSTOM_COUNT)),
        };
        part.element = free;
        if free.is_none() {
            let error =
                Diagnostic::error(format!("a level has only {limit}")).maybe_at(part.name.as_ref());
            diagnostics.push(error.hint("remove one that is not needed"));
        }
    }
}

fn line(
    statement: &Statement,
    level: &mut Level,
    seen: &mut Seen,
    resolve: Resolver<'_>,
) -> Result<()> {
    let cursor = &mut statement.cursor();
    if cursor.eat(unknown::CHUNK) {
        return unknown::parse_chunk(cursor).map(|chunk| level.unknown.push(chunk));
    }
    if cursor.eat(unknown::FIELD) {
        match unknown::parse_field(cursor, Section::General)? {
            (Some(owner), field) => level.settings.unknown_by_element.push((owner, field)),
            (None, field) => crate::format::add_general_field(&mut level.settings, field),
        }
        return Ok(());
    }
    let name = seen.key(cursor)?;
    match keys::LEVEL.iter().find(|key| key.name == name.text()) {
        Some(key) => (key.parse)(level, cursor, resolve).and_then(|()| cursor.finish()),
        None if name.text() == "format" => Ok(()),
        None => settings::parse(&mut level.settings, name.text(), cursor, resolve).unwrap_or_else(
            || {
                let others: Vec<_> =
                    keys::LEVEL.iter().map(|key| key.name).chain(["format"]).collect();
                Err(settings::no_such_setting(name.text(), &others).at(&name))
            },
        ),
    }
}

fn legend(
    block: Option<&Block>,
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> VecMap<char, Element> {
    let mut legend: VecMap<char, Element> = syntax::DEFAULT_SYMBOLS.iter().copied().collect();
    for entry in block.map(|block| syntax::legend_entries(block, diagnostics)).unwrap_or_default() {
        let element = match entry.choices.as_slice() {
            [only] => resolve(&only.name),
            _ => Err(Diagnostic::error("in a level, a symbol stands for one element")
                .at(&entry.span)
                .hint("for a random choice, define a `group` of them")),
        };
        // A faulty entry still defines its symbol, so that the map does not repeat the fault.
        legend.insert(entry.symbol, diagnostics.keep(element).unwrap_or(Element::UNKNOWN));
    }
    legend
}

fn map(
    block: &Block,
    legend: &VecMap<char, Element>,
    diagnostics: &mut Diagnostics,
) -> Option<Grid<Element>> {
    let mut rows = Vec::new();
    for item in &block.items {
        match item {
            Item::Row(row) => rows.push(row),
            _ => diagnostics.push(
                Diagnostic::error("expected a map row")
                    .at(&item.span())
                    .hint("a row stands between two bars, as in `|#@.E#|`"),
            ),
        }
    }
    if rows.is_empty() {
        let error = Diagnostic::error("this map has no rows").at(&block.head.span());
        diagnostics.push(error.hint("draw each row between bars, as in `|#..#|`"));
    }
    let mut missing = BTreeSet::new();
    syntax::rows_to_grid(&rows, diagnostics, |symbol, span| match legend.get(&symbol) {
        Some(&element) => Ok(element),
        None if !missing.insert(symbol) => Ok(Element::UNKNOWN),
        None => Err(Diagnostic::error(format!("'{symbol}' is not in the legend"))
            .at(&span)
            .hint(format!("add it, as in `legend {{ '{symbol}' = nut }}`"))),
    })
}

fn define(
    part: &Part<'_>,
    level: &mut Level,
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) {
    let Some(element) = part.element else { return };
    let implied = part.name.as_ref().map(|name| description_of(name.text()));
    if let Some(custom) = level.custom_mut(element) {
        *custom = parse_custom(part.block, &[], resolve, diagnostics);
        custom.description = custom.description.take().or(implied);
    } else if let Some(group) = level.group_mut(element) {
        *group = parse_group(part.block, resolve, diagnostics);
        group.description = group.description.take().or(implied);
    } else if let Some(number) = element.envelope_number() {
        level.envelopes[number - 1] = parse_envelope(part.block, resolve, diagnostics);
    } else if let Some(number) = element.empty_number() {
        level.empty_spaces[number] = parse_empty(part.block, resolve, diagnostics);
    }
}
