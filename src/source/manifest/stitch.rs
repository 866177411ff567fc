//! The manifest's `[stitch]` table.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::stitch_settings::StitchSettings;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::source::chunk::Chunk;
use crate::source::chunk::painted::{Meanings, type_name};
use crate::source::table::{Table, Value};

#[derive(Clone, Debug)]
pub(crate) struct StitchSpec {
    pub span: Span,
    pub map: Option<Spanned<PathBuf>>,
    pub name: Option<Spanned<String>>,
    /// Whether the game stitches the map.
    pub is_random: bool,
    pub settings: Adjustment,
    pub materials: Box<MaterialNames>,
    pub meanings: Meanings,
    pub recipes: BTreeMap<String, Recipe>,
}

#[derive(PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Select {
    Seeded,
    Random,
}

#[derive(Clone, Debug)]
pub(crate) struct MaterialNames {
    /// What joined connectors become.
    pub floor: Option<Spanned<String>>,
    /// What unused connectors become.
    pub wall: Option<Spanned<String>>,
    /// What lies between the rooms.
    pub outside: Option<Spanned<String>>,
    /// Whether joined connectors let the player pass and nothing else.
    pub thresholds: bool,
}

/// The generation settings that one table gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Adjustment {
    rooms: Option<u32>,
    rotate: Option<bool>,
    mirror: Option<bool>,
    repeat: Option<bool>,
    loops: Option<bool>,
    width: Option<i32>,
    height: Option<i32>,
    search_limit: Option<u64>,
    types: Vec<(Spanned<String>, RuleKeys)>,
    /// Where it gives `loops = true` or a `search_limit`, which only the compiler's search has.
    pub seeded_only: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
struct RuleKeys {
    least: Option<u32>,
    most: Option<u32>,
    in_a_row: Option<u32>,
    least_distance: Option<u32>,
    most_distance: Option<u32>,
}

/// What `create` can name: `settings` are for a map, and `fill` is for a room.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub span: Span,
    pub settings: Adjustment,
    pub fill: Vec<Filling>,
}

/// One kind of thing to put in a room.
#[derive(Clone, Debug)]
pub(crate) struct Filling {
    pub element: Spanned<String>,
    /// The one kind of floor that it may replace.
    pub on: Option<Spanned<String>>,
    pub count: Option<RangeInclusive<u32>>,
    /// In percent: of each cell, or with a count, of the whole lot.
    pub chance: Option<u32>,
}

impl StitchSpec {
    pub(super) fn read(table: &Table<'_, '_>) -> Option<Self> {
        let entries = |key| table.table(key).map_or(Vec::new(), |inner| inner.entries());
        let textures = entries("textures").into_iter();
        let collisions = entries("collisions").into_iter();
        let meanings = Meanings {
            textures: textures.map(|(name, value)| (name.value, texture(table, &value))).collect(),
            collisions: collisions.filter_map(|(name, it)| Some((name.value, it.get()?))).collect(),
        };
        let recipes = tables(table, "recipes", |recipe| Recipe {
            span: recipe.span().clone(),
            settings: Adjustment::read(recipe),
            fill: recipe.list("fill").iter().filter_map(|it| filling(&it.table()?)).collect(),
        });
        Some(Self {
            span: table.span().clone(),
            map: table.value("map").and_then(|map| map.path()),
            name: table.get("name"),
            is_random: table.plain("select") == Some(Select::Random),
            settings: Adjustment::read(table),
            materials: Box::new(MaterialNames {
                floor: table.get("floor"),
                wall: table.get("wall"),
                outside: table.get("outside"),
                thresholds: table.plain("thresholds").unwrap_or(false),
            }),
            meanings,
            recipes: recipes.into_iter().map(|(name, recipe)| (name.value, recipe)).collect(),
        })
    }
}

impl Adjustment {
    fn read(table: &Table<'_, '_>) -> Self {
        const MOST: u32 = StitchSettings::MOST_ROOMS;
        let loops = table.get::<bool>("loops");
        Self {
            rooms: table.number("rooms", 1..=MOST),
            rotate: table.plain("rotate"),
            mirror: table.plain("mirror"),
            repeat: table.plain("repeat"),
            loops: loops.as_ref().map(|it| it.value),
            seeded_only: (loops.filter(|it| it.value).map(|it| it.span))
                .or(table.value("search_limit").map(|it| it.span())),
            width: table.number("level_width", StitchSettings::SIDES),
            height: table.number("level_height", StitchSettings::SIDES),
            search_limit: table.number("search_limit", 1..=1_000_000_000_000),
            types: tables(table, "types", |rule| RuleKeys {
                least: rule.number("least", 0..=MOST),
                most: rule.number("most", 0..=MOST),
                in_a_row: rule.number("in_a_row", 1..=MOST),
                least_distance: rule.number("least_distance", 0..=MOST),
                most_distance: rule.number("most_distance", 0..=MOST),
            }),
        }
    }

    pub fn apply(&self, to: &mut StitchSettings) {
        to.rooms = self.rooms.unwrap_or(to.rooms);
        to.rotate = self.rotate.unwrap_or(to.rotate);
        to.mirror = self.mirror.unwrap_or(to.mirror);
        to.repeat = self.repeat.unwrap_or(to.repeat);
        to.loops = self.loops.unwrap_or(to.loops);
        to.level_size.width = self.width.unwrap_or(to.level_size.width);
        to.level_size.height = self.height.unwrap_or(to.level_size.height);
        to.search_limit = self.search_limit.or(to.search_limit);
        for (name, keys) in &self.types {
            let rule = to.rule(&name.value);
            rule.least = keys.least.unwrap_or(rule.least);
            rule.most = keys.most.or(rule.most);
            rule.in_a_row = keys.in_a_row.or(rule.in_a_row);
            rule.least_distance = keys.least_distance.unwrap_or(rule.least_distance);
            rule.most_distance = keys.most_distance.or(rule.most_distance);
        }
    }

    /// Where it gives a rule on the type `name`.
    pub fn rule_span(&self, name: &str) -> Option<&Span> {
        self.types
            .iter()
            .find(|(known, _)| type_name(&known.value) == name)
            .map(|(known, _)| &known.span)
    }
}

/// Reads each table in the table under `key`. A floor's keys override the manifest's one by one.
fn tables<T>(
    table: &Table<'_, '_>,
    key: &str,
    read: impl Fn(&Table<'_, '_>) -> T,
) -> Vec<(Spanned<String>, T)> {
    let Some(outer) = table.table(key) else { return Vec::new() };
    let read_one = |name: Spanned<String>| {
        let inner = outer.table(&name.value)?;
        let value = read(&inner);
        inner.finish();
        Some((name, value))
    };
    outer.entries().into_iter().filter_map(|(name, _)| read_one(name)).collect()
}

/// `"sand"`, or `{ sand = 5, emerald = 1 }`.
fn texture(table: &Table<'_, '_>, value: &Value<'_, '_>) -> Vec<(Spanned<String>, u32)> {
    if !value.is_table() {
        return value.get().map(|name| (name, 1)).into_iter().collect();
    }
    let choices = value.table().map_or(Vec::new(), |choices| choices.entries());
    if choices.is_empty() {
        let error = Diagnostic::error("this texture has no element").at(&value.span());
        table.report(error.hint("give elements and weights, as in { sand = 5, emerald = 1 }"));
    }
    let weighted =
        |(name, weight): (_, Value)| Some((name, weight.number(1..=Chunk::MOST_WEIGHT)?));
    choices.into_iter().filter_map(weighted).collect()
}

fn filling(table: &Table<'_, '_>) -> Option<Filling> {
    if table.value("element").is_none() {
        let error = Diagnostic::error("this has no `element`").at(table.span());
        table.report(error.hint(r#"write { element = "bug", count = 2 }"#));
    }
    let (element, on) = (table.get("element"), table.get("on"));
    let count = table.value("count").and_then(|value| count(table, value));
    let chance = table.value("chance").and_then(|value| chance(table, &value));
    table.finish();
    Some(Filling { element: element?, on, count, chance })
}

/// `2`, or `[1, 3]`.
fn count(table: &Table<'_, '_>, value: Value<'_, '_>) -> Option<RangeInclusive<u32>> {
    let span = value.span();
    let ends: Option<Vec<u32>> = value.items().iter().map(|end| end.number(0..=9999)).collect();
    match ends?[..] {
        [count] => Some(count..=count),
        [least, most] if least <= most => Some(least..=most),
        _ => {
            let error = Diagnostic::error(format!("expected a count, found {}", span.text()));
            table.report(error.at(&span).hint("write 2, or the least and the most: [1, 3]"));
            None
        }
    }
}

/// `"10%"`.
fn chance(table: &Table<'_, '_>, value: &Value<'_, '_>) -> Option<u32> {
    let span = value.span();
    let digits = span.text().trim_matches(['"', '\'']).strip_suffix('%');
    let percent = digits.and_then(|it| it.trim().parse().ok()).filter(|percent| *percent <= 100);
    if percent.is_none() {
        let error = Diagnostic::error(format!("expected a chance, found {}", span.text()));
        table.report(error.at(&span).hint(r#"write it in quotes, from "0%" to "100%""#));
    }
    percent
}
