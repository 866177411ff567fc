//! The insides of `element`, `group` and `envelope` blocks.

use std::collections::BTreeMap;

use super::keys::{self, Key};
use super::value::check_text;
use super::{Resolver, Result, page, unknown};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::format::Section;
use crate::model::level::{CustomElement, EmptySpace, Envelope, Extensible, Group};
use crate::source::syntax::{Block, Cursor, Item};

/// The keys that a block has had so far.
#[derive(Default)]
pub(super) struct Seen(BTreeMap<String, Span>);

impl Seen {
    /// Notes that `name` is set or defined `at` some place, which must be the first.
    pub fn once(&mut self, name: &str, at: &Span) -> Result<()> {
        match self.0.insert(name.to_owned(), at.clone()) {
            None => Ok(()),
            Some(first) => Err(Diagnostic::error(format!("`{name}` appears twice"))
                .at(at)
                .related(&first, "the first")
                .hint("remove one of them")),
        }
    }

    /// Reads `key =`.
    pub fn key(&mut self, cursor: &mut Cursor<'_>) -> Result<Span> {
        let key = cursor.word("a key")?;
        cursor.expect("=").map_err(|error| error.hint("write a setting as `key = value`"))?;
        self.once(key.text(), &key).map(|()| key)
    }
}

pub(super) fn unknown_key(key: &str, known: &[&str]) -> Diagnostic {
    let hint = match known.len() {
        ..=30 => format!("the keys here are `{}`", known.join("`, `")),
        _ => "the settings are listed in docs/level-text.md".to_owned(),
    };
    Diagnostic::error(format!("there is no key `{key}` here")).hint(hint).suggest(key, known)
}

/// The lines that every block can have: the keys of `table`, and unknown fields.
struct Lines<'a, T> {
    table: &'a [Key<T>],
    /// The keys that the caller has taken out of the block, for the hint at an unknown one.
    other_keys: &'a [&'a str],
    section: Section,
    resolve: Resolver<'a>,
    seen: Seen,
}

impl<'a, T: Extensible> Lines<'a, T> {
    fn new(table: &'a [Key<T>], section: Section, resolve: Resolver<'a>) -> Self {
        Self { table, other_keys: &[], section, resolve, seen: Seen::default() }
    }

    fn line(&mut self, item: &Item, owner: &mut T) -> Result<()> {
        let Item::Statement(statement) = item else {
            return Err(Diagnostic::error("expected `key = value`")
                .at(&item.span())
                .hint("close the block with `}` before this line"));
        };
        let cursor = &mut statement.cursor();
        if cursor.eat(unknown::FIELD) {
            return unknown::parse_field(cursor, self.section).map(|(_, field)| owner.keep(field));
        }
        let name = self.seen.key(cursor)?;
        let key = self.table.iter().find(|key| key.name == name.text()).ok_or_else(|| {
            let known =
                self.table.iter().map(|key| key.name).chain(self.other_keys.iter().copied());
            let stem = name.text().split('.').next().unwrap_or_default();
            unknown_key(name.text(), &Vec::from_iter(known))
                .suggest(stem, self.other_keys)
                .at(&name)
        })?;
        (key.parse)(owner, cursor, self.resolve)?;
        cursor.finish()
    }

    fn all(mut self, block: &Block, mut owner: T, diagnostics: &mut Diagnostics) -> T {
        for item in &block.items {
            diagnostics.keep(self.line(item, &mut owner));
        }
        owner
    }
}

/// The CE that the lines of `block` describe, less those that it reports. The head is not read.
/// `other_keys` are those that the caller has taken out of it.
pub(crate) fn parse_custom(
    block: &Block,
    other_keys: &[&str],
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> CustomElement {
    let mut custom = CustomElement::default();
    let mut lines = Lines::new(keys::CUSTOM, Section::Custom, resolve);
    lines.other_keys = other_keys;
    let mut pages = Vec::new();
    for item in &block.items {
        let (mut cursor, details) = match item {
            Item::Statement(statement) if page::starts(&statement.cursor()) => {
                (statement.cursor(), None)
            }
            Item::Block(inner) if page::starts(&inner.head.cursor()) => {
                (inner.head.cursor(), Some(inner))
            }
            _ => {
                diagnostics.keep(lines.line(item, &mut custom));
                continue;
            }
        };
        if pages.len() == CustomElement::MAX_PAGES {
            let message = format!("an element has at most {} pages", CustomElement::MAX_PAGES);
            diagnostics.push(
                Diagnostic::error(message)
                    .at(&item.span())
                    .hint("share the work between two elements"),
            );
            break;
        }
        let page = diagnostics.keep(page::parse(&mut cursor, resolve)).unwrap_or_default();
        let lines = Lines::new(keys::PAGE, Section::Page, resolve);
        pages.push(match details {
            Some(details) => lines.all(details, page, diagnostics),
            None => page,
        });
    }
    if !pages.is_empty() {
        custom.pages = pages;
    }
    custom
}

/// The line of each page that [`parse_custom`] finds in `block`.
pub(crate) fn page_spans(block: &Block) -> Vec<Span> {
    let is_page = |item: &&Item| match item {
        Item::Statement(line) | Item::Block(Block { head: line, .. }) => {
            page::starts(&line.cursor())
        }
        Item::Row(_) => false,
    };
    block.items.iter().filter(is_page).map(Item::span).collect()
}

/// The group that the lines of `block` describe, less those that it reports. The head is not read.
pub(crate) fn parse_group(
    block: &Block,
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Group {
    Lines::new(keys::GROUP, Section::Group, resolve).all(block, Group::default(), diagnostics)
}

pub(super) fn parse_empty(
    block: &Block,
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> EmptySpace {
    Lines::new(keys::EMPTY, Section::Empty, resolve).all(block, EmptySpace::default(), diagnostics)
}

/// Each line in quotes is a line of the message.
pub(crate) fn parse_envelope(
    block: &Block,
    resolve: Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Envelope {
    let mut envelope = Envelope::default();
    let mut lines = Lines::new(keys::ENVELOPE, Section::Envelope, resolve);
    let mut message = Vec::new();
    for item in &block.items {
        if let Item::Statement(statement) = item
            && let mut cursor = statement.cursor()
            && let Ok(line) = cursor.text("")
        {
            diagnostics.keep(check_text(&line, usize::MAX, &item.span()).and(cursor.finish()));
            message.push(line);
        } else {
            diagnostics.keep(lines.line(item, &mut envelope));
        }
    }
    envelope.text = message.join("\n");
    if envelope.text.chars().count() > Envelope::MAX_LENGTH {
        diagnostics.keep(check_text(&envelope.text, Envelope::MAX_LENGTH, &block.head.span()));
    }
    envelope
}
