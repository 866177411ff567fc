//! The manifest's floors: its own keys, and the `[[floor]]` entries that override them.

use std::path::PathBuf;

use super::{Layout, LevelTable, MOST_LEVELS};
use crate::diag::{Diagnostic, Spanned};
use crate::model::element::Element;
use crate::model::grid::Size;
use crate::model::level::Level;
use crate::source::chunk::LibraryPath;
use crate::source::table::{Table, Value};

/// One or more floors that are made in the same way.
#[derive(Clone, Debug)]
pub(crate) struct Floor {
    pub count: u32,
    /// The name of its levels, where that is not the set's.
    pub name: Option<String>,
    pub author: Option<String>,
    pub content: Content,
    /// The least verdict with which it builds.
    pub require: Option<Spanned<Requirement>>,
    /// The manifest's `draws` for these floors, from the first: which attempt to use, counted from
    /// 1.
    draws: Vec<u32>,
}

/// The value of `require`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Requirement {
    Nothing,
    Sampled,
    Proved,
}

impl Floor {
    /// The pinned draw of each of its floors.
    pub fn pins(&self) -> impl Iterator<Item = Option<u32>> {
        (0..self.count as usize).map(|index| self.draws.get(index).copied())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// A finished `.level` or `.rnd`.
    File(Spanned<PathBuf>),
    Generated(Box<Generated>),
}

/// What a floor is compiled from.
#[derive(Clone, Debug)]
pub(crate) struct Generated {
    pub seed: u64,
    pub chunks: Vec<LibraryPath>,
    pub layout: Layout,
    pub level: LevelTable,
    /// Whether a layout may strand the player.
    pub softlocks: Option<Spanned<bool>>,
}

pub(super) fn read_all(root: &Table<'_, '_>) -> Vec<Floor> {
    let levels = root.number("levels", 1..=MOST_LEVELS);
    let entries: Vec<_> = root.list("floor").iter().filter_map(Value::table).collect();
    let mut floors: Vec<Floor> =
        entries.iter().filter_map(|entry| read_entry(root, entry)).collect();
    let listed: u32 = floors.iter().map(|floor| floor.count).sum();
    let most = levels.unwrap_or(MOST_LEVELS);
    if let (true, Some(last)) = (listed > most, entries.last()) {
        let hint = match levels {
            Some(_) => "raise `levels`, or leave it out",
            None => "split the set in two",
        };
        let message = format!("the entries make {listed} floors, and the set has at most {most}");
        root.report(Diagnostic::error(message).at(last.span()).hint(hint));
    }

    // The manifest's own keys describe the floors that no entry does, and are checked either way.
    let rest = levels.unwrap_or(entries.is_empty().into()).saturating_sub(listed);
    let own = generated(root, layout_name(root), rest > 0);
    if let (Some(content), 1..) = (own, rest) {
        let (name, author, require, draws) = Default::default();
        floors.push(Floor { count: rest, name, author, content, require, draws });
    }
    let require = root.get("require");
    floors.iter_mut().for_each(|floor| floor.require = floor.require.take().or(require.clone()));
    pin_draws(root, &mut floors);
    floors
}

/// `draws` has a number for each floor of the set, from the first.
fn pin_draws(root: &Table<'_, '_>, floors: &mut [Floor]) {
    let listed = root.list("draws");
    let mut draws = listed.iter();
    for floor in &mut *floors {
        let own = draws.by_ref().take(floor.count as usize);
        floor.draws = own.map(|draw| draw.number(1..=u32::MAX).unwrap_or(1)).collect();
    }
    if let Some(extra) = draws.next().filter(|_| !floors.is_empty()) {
        let error = Diagnostic::error("`draws` has more numbers than the set has floors");
        root.report(error.at(&extra.span()).hint("list one draw for each floor, from the first"));
    }
}

fn read_entry<'a, 'd>(root: &Table<'a, 'd>, entry: &Table<'a, 'd>) -> Option<Floor> {
    let count = entry.number("count", 1..=MOST_LEVELS).unwrap_or(1);
    let (name, author) = (entry.plain("name"), entry.plain("author"));
    let content = match entry.value("file") {
        Some(file) => file.path().map(Content::File),
        None => {
            for key in ["seed", "chunks", "level", "softlocks"] {
                entry.value(key);
            }
            let layout = layout_name(entry).or_else(|| layout_name(root));
            generated(&root.overridden(entry), layout, true)
        }
    };
    let require = entry.get("require");
    entry.finish();
    Some(Floor { count, name, author, require, content: content?, draws: Vec::new() })
}

/// Which of the layouts' tables `table` has.
fn layout_name(table: &Table<'_, '_>) -> Option<&'static str> {
    let present: Vec<_> =
        Layout::NAMES.iter().filter_map(|&name| Some((name, table.value(name)?.span()))).collect();
    if let [(first, first_span), (second, second_span), ..] = &present[..] {
        table.report(
            Diagnostic::error(format!("a floor cannot be both a [{first}] and a [{second}]"))
                .at(second_span)
                .related(first_span, "the other layout")
                .hint(format!(
                    "keep one, or move one into an entry: [[floor]] and [floor.{second}]"
                )),
        );
    }
    present.first().map(|(name, _)| *name)
}

/// Reads the keys of a compiled floor. They must be complete only if some floor is built from
/// `table`, as `used` tells.
fn generated(table: &Table<'_, '_>, layout: Option<&str>, used: bool) -> Option<Content> {
    let seed = table.number("seed", 0..=u64::MAX).unwrap_or(1);
    let listed = table.list("chunks");
    let chunks = listed.iter().filter_map(library_path).collect();
    let level = table.table("level").map(|level| LevelTable::read(&level)).unwrap_or_default();
    let softlocks = table.get("softlocks");
    let Some(name) = layout else {
        if used {
            let error = Diagnostic::error("this floor has no layout").at(table.span());
            table.report(error.hint("add a [tower], [dungeon] or [stitch] table"));
        }
        return None;
    };
    let layout = Layout::read(name, table.table(name)?)?;
    if used && listed.is_empty() && layout.needs_chunks() {
        let error = Diagnostic::error("this floor has no chunks").at(table.span());
        table.report(
            error.hint("list files or folders above the first table: chunks = [\"chunks\"]"),
        );
    }
    Some(Content::Generated(Box::new(Generated { seed, chunks, layout, level, softlocks })))
}

/// `"path"`, or `{ file = "rooms.level", grid = [10, 8] }`.
fn library_path(item: &Value<'_, '_>) -> Option<LibraryPath> {
    if !item.is_table() {
        return Some(LibraryPath { path: item.path()?, grid: None });
    }
    let table = item.table()?;
    let grid =
        table.get::<[i32; 2]>("grid").and_then(|Spanned { value: [width, height], span }| {
            let fits = |side| (1..=Level::MAX_SIZE.width).contains(&side);
            if !fits(width) || !fits(height) {
                table.report(
                    Diagnostic::error("expected a width and a height from 1 to 128").at(&span),
                );
                return None;
            }
            Some(Size::new(width, height))
        });
    let file = table.value("file");
    table.finish();
    if file.is_none() {
        let error = Diagnostic::error("this item names no file").at(table.span());
        table.report(error.hint("write it as { file = \"rooms.level\", grid = [10, 8] }"));
    }
    Some(LibraryPath { path: file?.path()?, grid })
}

impl Generated {
    /// The envelopes that no room can have for its own text, each with what takes it.
    pub fn reserved_envelopes(&self) -> Vec<(Element, &'static str)> {
        let texts = Element::envelopes().zip(&self.level.envelopes);
        let given = texts.filter(|(_, text)| text.is_some()).map(|(it, _)| (it, "the manifest"));
        let welcome = matches!(self.layout, Layout::Dungeon(_))
            .then_some((Element::ENVELOPE_1, "the dungeon's start room"));
        welcome.into_iter().chain(given).collect()
    }
}
