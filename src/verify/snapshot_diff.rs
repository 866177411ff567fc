//! What has changed in a file of a snapshot, in terms of the sources.

use std::collections::BTreeMap;
use std::fmt::Write;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use crate::driver::BuiltLevel;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::source::text::Names;

/// The lines of one file's diff that are shown.
const MOST_LINES: usize = 60;

/// How the name of a stand-in begins.
const STAND_IN: &str = "dormant_";

/// A line of a level's text form.
struct Line<'a> {
    /// From 1.
    number: usize,
    text: &'a str,
    /// The head of the block that it lies in, and the lines since that.
    block: Option<(&'a str, usize)>,
}

/// The lines that differ between `old` and `new`, which is the text of `built` if that is given.
pub(super) fn short_diff(
    old: &str,
    new: &str,
    built: Option<&BuiltLevel>,
    with_machine: bool,
) -> String {
    let names = built.and_then(|built| built.names().ok()).unwrap_or_default();
    let (mut old, mut new) = (lines(old), lines(new));
    let of_machine: Vec<&str> =
        Element::customs().filter(|&it| names.is_machine(it)).map(|it| names.get(it)).collect();
    let (mut text, mut machines) = (String::new(), [Vec::new(), Vec::new()]);
    if let Some(built) = built.filter(|_| !with_machine && !of_machine.is_empty()) {
        // A machine's map has other symbols after any change, so only its library is compared.
        let has_library = !built.shelves().is_empty();
        if has_library {
            text = changed_cells(&cells(&old), &cells(&new), built);
        }
        let is_machine = |line: &mut Line<'_>| match line.block {
            Some(("legend" | "map", _)) => has_library,
            Some((head, _)) => {
                let name = head.strip_prefix("element ").and_then(|it| it.split(' ').next());
                name.is_some_and(|it| of_machine.contains(&it) || it.starts_with(STAND_IN))
            }
            None => line.text.is_empty(),
        };
        machines = [&mut old, &mut new].map(|all| {
            let is_element = |it: &Line<'_>| it.block.is_some_and(|it| it.0.starts_with("element"));
            all.extract_if(.., is_machine).filter(is_element).map(|it| it.text).collect()
        });
    }
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|line| line.text));
    input.update_after(new.iter().map(|line| line.text));
    for Hunk { before, after } in Diff::compute(Algorithm::Myers, &input).hunks() {
        let [before, after] = [before, after].map(|it| it.start as usize..it.end as usize);
        let above = after.start.checked_sub(1).map(|line| &new[line]);
        if let Some(first) = above.or(new.first()) {
            let block = first.block.map_or(String::new(), |(head, _)| format!(", in {head}"));
            let changed = (old.get(before.start), new.get(after.start));
            let source = built.and_then(|built| source_of(changed, built, &names));
            let source = source.map_or(String::new(), |source| format!(", from {source}"));
            _ = writeln!(text, "@@ line {}{block}{source}", first.number);
        }
        let below = new.get(after.end);
        let changes =
            old[before].iter().map(|it| ('-', it)).chain(new[after].iter().map(|it| ('+', it)));
        for (sign, line) in
            above.map(|it| (' ', it)).into_iter().chain(changes).chain(below.map(|it| (' ', it)))
        {
            _ = writeln!(text, "{sign}{}", line.text);
        }
    }
    let lines: Vec<&str> = text.lines().collect();
    if let Some(more @ 1..) = lines.len().checked_sub(MOST_LINES) {
        text = format!("{}\n… and {more} more lines\n", lines[..MOST_LINES].join("\n"));
    }
    if machines[0] != machines[1] || text.is_empty() {
        text += "the machine has changed; --machine shows how\n";
    }
    text
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut block = None;
    let line = |(number, text)| {
        let text: &str = text;
        block = match text.starts_with([' ', '}']) {
            true => block.map(|(head, count)| (head, count + 1)),
            false => text.strip_suffix(" {").map(|head| (head, 0)),
        };
        Line { number, text, block }
    };
    (1..).zip(text.lines()).map(line).collect()
}

/// The name of what each cell of the map holds, or stands in for.
fn cells<'a>(lines: &[Line<'a>]) -> BTreeMap<Pos, &'a str> {
    let (mut legend, mut cells) = (BTreeMap::new(), BTreeMap::new());
    for line in lines {
        let mut symbols = line.text.trim_start().chars().skip(1);
        match line.block {
            Some(("legend", 1..)) => {
                let name = line.text.rsplit(' ').next().map(|it| it.trim_start_matches(STAND_IN));
                legend.extend(symbols.next().zip(name));
            }
            Some(("map", row @ 1..)) => {
                let cell = |(x, symbol)| Some((Pos::new(x, row as i32 - 1), *legend.get(&symbol)?));
                cells.extend((0..).zip(symbols).filter_map(cell));
            }
            _ => {}
        }
    }
    cells
}

/// A part of a diff for each cell that differs in the library of `built`.
fn changed_cells(
    old: &BTreeMap<Pos, &str>,
    new: &BTreeMap<Pos, &str>,
    built: &BuiltLevel,
) -> String {
    let change = |pos: Pos| {
        let (before, after) = (old.get(&pos).unwrap_or(&"nothing"), new.get(&pos)?);
        let source = (before != after).then(|| built.drawn_at(pos))??;
        Some(format!("@@ cell {pos}, in map, from {source}\n-{before}\n+{after}\n"))
    };
    built.shelves().iter().flat_map(|shelf| shelf.positions()).filter_map(change).collect()
}

/// The place in the sources of a line that has changed from `before`.
fn source_of(
    (before, line): (Option<&Line<'_>>, Option<&Line<'_>>),
    built: &BuiltLevel,
    names: &Names,
) -> Option<String> {
    let line = line?;
    match line.block? {
        ("map", row) => {
            let [before, after] = [before?, line].map(|it| it.text.trim_start().chars().skip(1));
            let column = before.zip(after).position(|(before, after)| before != after)?;
            built.drawn_at(Pos::new(column as i32, row as i32 - 1))
        }
        (head, _) => {
            let element = Element::from_token(head.rsplit(' ').next()?)?;
            names
                .page_source(element, 1)
                .map(|span| format!("{}:{}", span.source().name(), span.line()))
        }
    }
}
