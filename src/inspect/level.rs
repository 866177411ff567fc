//! The description of a level.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::fact;
use super::triggers::{Analysis, PageOf, products};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::format;
use crate::model::element::Element;
use crate::model::level::{CustomElement, EventKind, Level, Page, Version};
use crate::model::sorted::{Order, VecMap};
use crate::source::text::{self, Names};

#[derive(Debug, Serialize)]
pub(super) struct LevelReport {
    name: String,
    author: String,
    /// None for a text level.
    file_version: Option<Version>,
    game_version: Version,
    date: Option<String>,
    width: i32,
    height: i32,
    /// Those that are not at their defaults, as lines of the text form.
    settings: Vec<String>,
    /// The cells of each element, the commonest first.
    elements: Vec<Count>,
    custom_elements: Vec<CustomReport>,
    groups: Vec<GroupReport>,
    triggers: Vec<Trigger>,
    unknown_chunks: Vec<String>,
    #[serde(skip)]
    names: Names,
}

#[derive(Debug, Serialize)]
struct Count {
    element: Element,
    count: usize,
}

#[derive(Debug, Serialize)]
struct CustomReport {
    element: Element,
    name: String,
    description: Option<String>,
    /// Whether the map holds it or can come to hold it.
    appears: bool,
    /// The other CEs and groups that it can make.
    creates: Vec<Element>,
    pages: Vec<PageReport>,
}

#[derive(Debug, Serialize)]
struct PageReport {
    page: usize,
    text: String,
    never_fires: Option<String>,
    /// Its file, line and column, in a level that was just compiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Debug, Serialize)]
struct GroupReport {
    element: Element,
    name: String,
    members: Vec<Element>,
}

/// `event` happening to `from` runs `page` of `to`.
#[derive(Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Trigger {
    from: Element,
    to: Element,
    page: usize,
    event: &'static str,
}

pub(super) fn describe(path: &Path, diagnostics: &mut Diagnostics) -> Result<LevelReport, Error> {
    let (level, file_version) = if text::is_text_path(path) {
        (text::load(path, diagnostics)?, None)
    } else {
        format::load_level_file(path, diagnostics)
            .map(|file| (file.level, Some(file.file_version)))?
    };
    let report = LevelReport { file_version, ..LevelReport::new(&level, Names::of(&level)) };
    diagnostics.extend(report.warnings());
    Ok(report)
}

fn counts(level: &Level) -> Vec<Count> {
    let mut counts = VecMap::new();
    level.map.cells().iter().for_each(|&element| *counts.entry(element).or_insert(0) += 1);
    let mut counts: Vec<_> =
        counts.into_iter().map(|(element, count)| Count { element, count }).collect();
    counts.order_by_key(|it| Reverse(it.count));
    counts
}

fn custom(
    element: Element,
    custom: &CustomElement,
    analysis: &Analysis<'_>,
    names: &Names,
) -> CustomReport {
    let appears = analysis.appears(element);
    let pages = PageOf::all(element, custom).filter(|it| *it.page != Page::default()).map(|it| {
        PageReport {
            page: it.index + 1,
            text: text::page_line(it.page, names),
            source: names.page_source(element, it.index + 1).map(ToString::to_string),
            never_fires: match (it.has_effect(), appears) {
                (false, _) => None,
                (true, true) => analysis.why_dead(it),
                (true, false) => Some(format!("`{}` never appears", names.get(element))),
            },
        }
    });
    let defined_here = |it: &Element| *it != element && (it.is_custom() || it.is_group());
    CustomReport {
        element,
        name: names.get(element).to_owned(),
        description: custom.description.clone(),
        appears,
        creates: products(element, custom).filter(defined_here).collect(),
        pages: pages.collect(),
    }
}

fn triggers(level: &Level, analysis: &Analysis<'_>) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    let pages = level.defined_customs().flat_map(|(owner, custom)| PageOf::all(owner, custom));
    for it in pages.filter(|it| it.has_effect()) {
        for event in it.events().filter(|event| event.kind() == EventKind::Indirect) {
            let edge =
                |from| Trigger { from, to: it.owner, page: it.index + 1, event: event.words() };
            triggers.extend(analysis.sources(it).into_iter().map(edge));
        }
    }
    triggers.order();
    triggers
}

impl LevelReport {
    pub fn new(level: &Level, names: Names) -> Self {
        let analysis = Analysis::new(level, &names);
        let customs =
            level.defined_customs().map(|(element, it)| custom(element, it, &analysis, &names));
        let groups = level.defined_groups().map(|(element, group)| GroupReport {
            element,
            name: names.get(element).to_owned(),
            members: group.members.clone(),
        });
        Self {
            name: level.name.clone(),
            author: level.author.clone(),
            file_version: None,
            game_version: level.game_version,
            date: level.date.map(|date| date.to_string()),
            width: level.map.size().width,
            height: level.map.size().height,
            settings: text::setting_lines(&level.settings, &names),
            elements: counts(level),
            custom_elements: customs.collect(),
            groups: groups.collect(),
            triggers: triggers(level, &analysis),
            unknown_chunks: level
                .unknown
                .iter()
                .map(|chunk| chunk.name.escape_ascii().to_string())
                .collect(),
            names,
        }
    }

    pub fn leave_out_machine(&mut self) {
        let is_own = |element| !self.names.is_machine(element);
        self.elements.retain(|it| is_own(it.element));
        self.custom_elements.retain(|it| is_own(it.element));
        self.triggers.retain(|it| is_own(it.from) && is_own(it.to));
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (mut warnings, mut absent) = (Vec::new(), Vec::new());
        for CustomReport { element, name, appears, pages, .. } in &self.custom_elements {
            let mut dead = pages.iter().filter_map(|page| Some((page, page.never_fires.as_ref()?)));
            if !appears {
                absent.extend(dead.next().map(|_| format!("`{name}`")));
                continue;
            }
            warnings.extend(dead.map(|(PageReport { page, text, .. }, reason)| {
                Diagnostic::warning(format!("page {page} of `{name}` can never fire: {reason}"))
                    .maybe_at(self.names.page_source(*element, *page))
                    .note(text)
            }));
        }
        if !absent.is_empty() {
            let message = format!("the pages of {} can never fire", absent.join(", "));
            warnings.push(
                Diagnostic::warning(message)
                    .note("the map has no such cell, and nothing makes one"),
            );
        }
        warnings
    }

    fn listed<'a>(&self, elements: impl IntoIterator<Item = &'a Element>) -> String {
        elements.into_iter().map(|&it| self.names.get(it)).collect::<Vec<_>>().join(", ")
    }

    fn heading(&self, f: &mut fmt::Formatter<'_>, element: Element) -> fmt::Result {
        match self.names.own(element) {
            Some(name) => write!(f, "  {name} ({element})"),
            None => write!(f, "  {element}"),
        }
    }

    fn write_customs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for custom in &self.custom_elements {
            self.heading(f, custom.element)?;
            writeln!(f, "{}", if custom.appears { "" } else { ", which never appears" })?;
            for PageReport { page, text, never_fires, source } in &custom.pages {
                let source = source.as_ref().map_or(String::new(), |it| format!("  // {it}"));
                writeln!(f, "    {page:2}  {text}{source}")?;
                if let Some(reason) = never_fires.as_ref().filter(|_| custom.appears) {
                    writeln!(f, "        never fires: {reason}")?;
                }
            }
            if !custom.creates.is_empty() {
                writeln!(f, "    creates {}", self.listed(&custom.creates))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for LevelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fact(f, "level", self.name.trim())?;
        fact(f, "author", self.author.trim())?;
        if let Some(Version([major, minor, ..])) = self.file_version {
            fact(f, "file version", format_args!("{major}.{minor}"))?;
        }
        fact(f, "game version", self.game_version)?;
        self.date.iter().try_for_each(|date| fact(f, "saved", date))?;
        fact(f, "size", format_args!("{} × {}", self.width, self.height))?;
        self.unknown_chunks.iter().try_for_each(|name| fact(f, "unknown chunk", name))?;

        let section = |f: &mut fmt::Formatter<'_>, title: &str, count: usize| match count {
            0 => Ok(()),
            _ => writeln!(f, "\n{title} ({count})"),
        };
        section(f, "settings", self.settings.len())?;
        self.settings.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        section(f, "elements", self.elements.len())?;
        for Count { element, count } in &self.elements {
            writeln!(f, "  {count:5}  {}", self.names.get(*element))?;
        }
        section(f, "custom elements", self.custom_elements.len())?;
        self.write_customs(f)?;
        section(f, "groups", self.groups.len())?;
        for group in &self.groups {
            self.heading(f, group.element)?;
            writeln!(f, ": {}", self.listed(&group.members))?;
        }
        section(f, "triggers", self.triggers.len())?;
        self.triggers.iter().try_for_each(|Trigger { from, to, page, event }| {
            writeln!(
                f,
                "  {event} {} → {}, page {page}",
                self.names.get(*from),
                self.names.get(*to)
            )
        })
    }
}
