//! A level's settings, which `.rnd` files and manifests name alike.

use super::definition::unknown_key;
use super::keys::{PLAYER, SETTINGS, changed};
use super::names::Names;
use super::{Resolver, Result, unknown};
use crate::diag::{Diagnostic, Diagnostics, Source};
use crate::model::element::Element;
use crate::model::level::Settings;
use crate::source::syntax::{self, Cursor, Item};

/// A `key = value` line for each setting that is not at its default.
pub(crate) fn lines(settings: &Settings, names: &Names) -> Vec<String> {
    let default = Settings::default();
    let mut lines = changed(SETTINGS, settings, &default, names);
    for key in PLAYER {
        let [first, others @ ..] = &settings.players;
        let alike = others.iter().all(|other| !(key.differs)(first, other));
        for (index, player) in settings.players.iter().enumerate() {
            if (key.differs)(player, &default.players[index]) {
                let prefix =
                    if alike { String::new() } else { format!("{}.", Element::PLAYERS[index]) };
                lines.push(format!("{prefix}{} = {}", key.name, (key.print)(player, names)));
                if alike {
                    break;
                }
            }
        }
    }
    lines.extend(settings.unknown_info.iter().map(unknown::print_field));
    lines.extend(settings.unknown_by_element.iter().map(unknown::print_element_field));
    lines
}

/// Reads the value of the setting `name`, or returns `None` if there is no such setting.
pub(super) fn parse(
    settings: &mut Settings,
    name: &str,
    cursor: &Cursor<'_>,
    resolve: Resolver<'_>,
) -> Option<Result<()>> {
    if let Some(key) = SETTINGS.iter().find(|key| key.name == name) {
        let cursor = &mut cursor.clone();
        return Some((key.parse)(settings, cursor, resolve).and_then(|()| cursor.finish()));
    }
    let (players, name) = match name.split_once('.') {
        Some((player, name)) => {
            let index = Element::PLAYERS.iter().position(|it| it.token() == player)?;
            (&mut settings.players[index..=index], name)
        }
        None => (&mut settings.players[..], name),
    };
    let key = PLAYER.iter().find(|key| key.name == name)?;
    Some(players.iter_mut().try_for_each(|player| {
        let cursor = &mut cursor.clone();
        (key.parse)(player, cursor, resolve).and_then(|()| cursor.finish())
    }))
}

/// The error for a setting that does not exist. `others` are further keys of the same place.
pub(super) fn no_such_setting(name: &str, others: &[&str]) -> Diagnostic {
    let of_one = Element::PLAYERS
        .iter()
        .flat_map(|it| PLAYER.iter().map(move |key| format!("{it}.{}", key.name)));
    let of_one: Vec<_> = of_one.collect();
    let known: Vec<&str> = (SETTINGS.iter().map(|key| key.name))
        .chain(PLAYER.iter().map(|key| key.name))
        .chain(of_one.iter().map(String::as_str))
        .chain(others.iter().copied())
        .collect();
    unknown_key(name, &known)
}

/// Sets the setting `key` from a manifest's `value`, in which a string holds what a `.rnd` file
/// would have after the `=`. The error has no span; the caller knows where the value stands.
pub(crate) fn set_setting(
    settings: &mut Settings,
    key: &str,
    value: &toml::Value,
    resolve: Resolver<'_>,
) -> Result<()> {
    if let toml::Value::Table(table) = value {
        return table.iter().try_for_each(|(inner, value)| {
            set_setting(settings, &format!("{key}.{inner}"), value, resolve)
        });
    }
    let text = as_words(value);
    let mut faults = Diagnostics::new();
    let items = syntax::parse(&Source::new(key, &text), &mut faults);
    let result = match items.as_slice() {
        [Item::Statement(statement)] if !faults.has_errors() => {
            parse(settings, key, &statement.cursor(), resolve)
                .unwrap_or_else(|| Err(no_such_setting(key, &[])))
        }
        _ => Err(Diagnostic::error(format!("cannot read {text:?} as a value of `{key}`"))
            .hint("the settings and their values are listed in docs/level-text.md")),
    };
    result.map_err(|mut error| {
        error.span = None;
        error
    })
}

fn as_words(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) if items.is_empty() => "none".to_owned(),
        toml::Value::Array(items) => items.iter().map(as_words).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
