//! A level to text.

use super::keys::{self, Key, changed};
use super::names::{Names, description_of};
use super::value::quoted;
use super::{FORMAT, legend, page, settings, unknown};
use crate::model::element::Element;
use crate::model::level::{CustomElement, EmptySpace, Envelope, Extensible, Group, Level, Page};

/// A longer line is broken after a comma or a colon.
const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// The text form of `level`, with whatever is at its default left out.
pub fn print(level: &Level) -> String {
    let names = Names::of(level);
    let mut head = vec![format!("format = {FORMAT}")];
    head.extend(
        keys::LEVEL.iter().map(|key| format!("{} = {}", key.name, (key.print)(level, &names))),
    );
    let mut parts = vec![head, settings::lines(&level.settings, &names)];

    let symbols = legend::symbols(&level.map, &names);
    let entries =
        symbols.iter().map(|(element, symbol)| format!("'{symbol}' = {}", names.get(*element)));
    parts.push(block("legend", entries));
    let rows = level.map.rows().map(|row| row.iter().map(|cell| symbols[cell]).collect::<String>());
    parts.push(block("map", rows.map(|row| format!("|{row}|"))));

    for (number, it) in (1..).zip(&level.envelopes).filter(|(_, it)| **it != Envelope::default()) {
        parts.push(block(&format!("envelope {number}"), envelope(it, &names)));
    }
    for (element, it) in level.defined_customs() {
        parts.push(block(&head_of("element", element, &names), custom(element, it, &names)));
    }
    for (element, it) in level.defined_groups() {
        let default =
            Group { description: names.own(element).map(description_of), ..Group::default() };
        let lines = lines_of(keys::GROUP, it, &default, &names);
        parts.push(block(&head_of("group", element, &names), lines));
    }
    let default = EmptySpace::default();
    for (element, it) in
        Element::empty_spaces().zip(&level.empty_spaces).filter(|(_, it)| **it != default)
    {
        let lines = lines_of(keys::EMPTY, it, &default, &names);
        parts.push(block(&head_of("element", element, &names), lines));
    }
    parts.push(level.unknown.iter().map(unknown::print_chunk).collect());

    let parts = parts.iter().filter(|lines| !lines.is_empty());
    parts
        .map(|lines| lines.iter().map(|line| wrapped(line)).collect::<String>())
        .collect::<Vec<_>>()
        .join("\n")
}

/// A line for each key in which `owner` differs from `usual`, and for each of its unknown fields.
fn lines_of<T: Extensible>(table: &[Key<T>], owner: &T, usual: &T, names: &Names) -> Vec<String> {
    let unknown = owner.unknown().iter().map(unknown::print_field);
    changed(table, owner, usual, names).into_iter().chain(unknown).collect()
}

fn head_of(kind: &str, element: Element, names: &Names) -> String {
    match names.own(element) {
        Some(name) => format!("{kind} {name} = {element}"),
        None => format!("{kind} {element}"),
    }
}

fn block(head: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let inner = lines.into_iter().map(|line| format!("{INDENT}{line}"));
    [format!("{head} {{")].into_iter().chain(inner).chain(["}".to_owned()]).collect()
}

fn envelope(envelope: &Envelope, names: &Names) -> Vec<String> {
    let mut lines = lines_of(keys::ENVELOPE, envelope, &Envelope::default(), names);
    if !envelope.text.is_empty() {
        lines.extend(envelope.text.split('\n').map(quoted));
    }
    lines
}

fn custom(element: Element, custom: &CustomElement, names: &Names) -> Vec<String> {
    let default = CustomElement {
        description: names.own(element).map(description_of),
        ..CustomElement::default()
    };
    let mut lines = lines_of(keys::CUSTOM, custom, &default, names);
    if custom.pages != default.pages {
        lines.extend(custom.pages.iter().map(|it| page_line(it, names)));
    }
    lines
}

/// The sentence for `page`, followed by the fields that it does not express.
pub(crate) fn page_line(page: &Page, names: &Names) -> String {
    let (sentence, said) = page::sentence(page, names);
    let details = lines_of(keys::PAGE, page, &said, names);
    if details.is_empty() { sentence } else { format!("{sentence} {{ {} }}", details.join("; ")) }
}

/// `line` with its line end, on several lines if it is long. The three rows of a content stay
/// together.
fn wrapped(line: &str) -> String {
    let body = line.trim_start();
    if line.chars().count() <= WIDTH || body.starts_with('|') || body.contains('"') {
        return format!("{line}\n");
    }
    let indent = &line[..line.len() - body.len()];
    let mut in_content = false;
    let pieces = body.split_inclusive(|c| {
        in_content = (in_content || c == '[') && c != ']';
        matches!(c, ',' | ':') && !in_content
    });
    let (mut text, mut current) = (String::new(), indent.to_owned());
    for piece in pieces {
        if current.len() > indent.len() && current.len() + piece.len() > WIDTH {
            text.extend([&current, "\n"]);
            current = format!("{indent}{INDENT}{}", piece.trim_start());
        } else {
            current += piece;
        }
    }
    text + &current + "\n"
}
