//! Reading a TOML table key by key, so that one run reports every fault in it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::de::{DeTable, DeValue};

use crate::diag::{Diagnostic, Diagnostics, Source, Span, Spanned};
use crate::files::input;

/// The manifest that a table is part of.
pub(crate) struct Document<'a> {
    pub source: &'a Source,
    /// What its paths are relative to.
    pub folder: &'a Path,
    pub diagnostics: RefCell<&'a mut Diagnostics>,
}

/// A table, or several that override each other key by key. Keys match in any letter case.
///
/// A getter reports a faulty value and returns `None`, as it does for a missing key.
pub(crate) struct Table<'a, 'd> {
    document: &'a Document<'d>,
    /// The last wins.
    layers: Vec<&'a DeTable<'a>>,
    span: Span,
    asked: RefCell<Vec<String>>,
}

/// One value of a table or a list.
pub(crate) struct Value<'a, 'd> {
    document: &'a Document<'d>,
    value: &'a toml::Spanned<DeValue<'a>>,
}

impl<'a, 'd> Table<'a, 'd> {
    pub fn new(document: &'a Document<'d>, table: &'a DeTable<'a>, span: Span) -> Self {
        Self { document, layers: vec![table], span, asked: RefCell::default() }
    }

    /// Its header, for a fault of the table as a whole.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// This table with the keys of `over` in place of its own.
    pub fn overridden(&self, over: &Self) -> Self {
        Self {
            document: self.document,
            layers: [&self.layers[..], &over.layers].concat(),
            span: over.span.clone(),
            asked: RefCell::default(),
        }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.document.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn value(&self, key: &str) -> Option<Value<'a, 'd>> {
        self.asked.borrow_mut().push(key.to_owned());
        let value = self.layers.iter().rev().find_map(|layer| lookup(layer, key))?;
        Some(Value { document: self.document, value })
    }

    /// Whatever serde can read: text, a flag, a list, or an enum by name.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<Spanned<T>> {
        self.value(key)?.get()
    }

    /// As [`Table::get`], without the span.
    pub fn plain<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.get(key).map(|spanned| spanned.value)
    }

    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        self.value(key)?.number(range)
    }

    /// The items of a list; a lone value is a list of one.
    pub fn list(&self, key: &str) -> Vec<Value<'a, 'd>> {
        self.value(key).map_or(Vec::new(), Value::items)
    }

    /// The table under `key`, with its layers from each of this table's.
    pub fn table(&self, key: &str) -> Option<Self> {
        self.asked.borrow_mut().push(key.to_owned());
        let values = self.layers.iter().filter_map(|layer| lookup(layer, key));
        let tables = values.filter_map(|value| Value { document: self.document, value }.table());
        tables.reduce(|base, over| base.overridden(&over))
    }

    /// Every key with its value, in the order of the keys.
    pub fn entries(&self) -> Vec<(Spanned<String>, Value<'a, 'd>)> {
        let mut keys = self.keys();
        keys.sort_by(|a, b| a.value.cmp(&b.value));
        keys.dedup_by(|a, b| a.value == b.value);
        keys.into_iter()
            .filter_map(|key| self.value(&key.value).map(|value| (key, value)))
            .collect()
    }

    /// Reports the keys that no getter has asked for, and those that differ only in letter case.
    pub fn finish(&self) {
        let mut known = self.asked.take();
        known.sort();
        known.dedup();
        let is_known = |key: &str| known.iter().any(|known| known.eq_ignore_ascii_case(key));
        for layer in &self.layers {
            let mut seen = BTreeSet::new();
            for key in layer.keys().filter(|key| is_known(key.get_ref())) {
                if !seen.insert(key.get_ref().to_ascii_lowercase()) {
                    let error = Diagnostic::error(format!("`{}` is set twice", key.get_ref()));
                    let span = self.document.source.span(key.span());
                    self.report(error.at(&span).hint("remove one of the two"));
                }
            }
        }
        for key in self.keys().into_iter().filter(|key| !is_known(&key.value)) {
            let error = Diagnostic::error(format!("unknown key `{}`", key.value)).at(&key.span);
            let listed = format!("the keys here are {}", known.join(", "));
            self.report(error.hint(listed).suggest(&key.value, &known));
        }
    }

    fn keys(&self) -> Vec<Spanned<String>> {
        let keys = self.layers.iter().rev().flat_map(|layer| layer.keys());
        keys.map(|key| Spanned {
            value: key.get_ref().to_string(),
            span: self.document.source.span(key.span()),
        })
        .collect()
    }
}

fn lookup<'a>(table: &'a DeTable<'a>, key: &str) -> Option<&'a toml::Spanned<DeValue<'a>>> {
    let alike = || table.iter().find(|(known, _)| known.get_ref().eq_ignore_ascii_case(key));
    table.get(key).or_else(|| alike().map(|(_, value)| value))
}

impl<'a, 'd> Value<'a, 'd> {
    pub fn span(&self) -> Span {
        self.document.source.span(self.value.span())
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// As [`Value::get`], but leaves the report to the caller.
    pub fn try_get<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(self.value.clone().into_deserializer()).ok()
    }

    pub fn get<T: DeserializeOwned>(&self) -> Option<Spanned<T>> {
        let error = match T::deserialize(self.value.clone().into_deserializer()) {
            Ok(value) => return Some(Spanned { value, span: self.span() }),
            Err(error) => error,
        };
        // A name from a fixed list may be in any letter case.
        let lower =
            self.value.get_ref().as_str().map(|name| toml::Value::from(name.to_lowercase()));
        if let Some(Ok(value)) = lower.map(T::deserialize) {
            return Some(Spanned { value, span: self.span() });
        }
        let span = error.span().map_or_else(|| self.span(), |at| self.document.source.span(at));
        // serde says "unknown variant `x`, expected one of `a`, `b`" or "invalid type: …, expected …".
        let (found, expected) = error.message().split_once(", expected ").unwrap_or_default();
        if expected.is_empty() {
            return self.fail(Diagnostic::error(error.message()).at(&span));
        }
        let error =
            Diagnostic::error(format!("expected {expected}, found {}", span.text())).at(&span);
        let text = self.value.get_ref().as_str().filter(|_| found.starts_with("unknown"));
        self.fail(match text {
            Some(text) => error.suggest(text, expected.split('`').skip(1).step_by(2)),
            None if expected == "a string" => error.hint("put text between double quotes"),
            None => error,
        })
    }

    pub fn number<T: TryFrom<i128> + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let digits = self.value.get_ref().as_integer();
        let number =
            digits.and_then(|digits| i128::from_str_radix(digits.as_str(), digits.radix()).ok());
        number.and_then(|number| T::try_from(number).ok()).filter(|n| range.contains(n)).or_else(
            || {
                let (least, most, span) = (range.start(), range.end(), self.span());
                let message =
                    format!("expected a number from {least} to {most}, found {}", span.text());
                let error = Diagnostic::error(message).at(&span);
                self.fail(if self.is_text() {
                    error.hint("write a number without quotes")
                } else {
                    error
                })
            },
        )
    }

    /// A path, made relative to the manifest.
    pub fn path(&self) -> Option<Spanned<PathBuf>> {
        let Spanned { value, span } = self.get::<String>()?;
        Some(Spanned { value: input::resolve(self.document.folder, &value), span })
    }

    /// The items of a list; a lone value is a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(items) => {
                items.iter().map(|value| Self { document: self.document, value }).collect()
            }
            None => vec![self],
        }
    }

    pub fn table(&self) -> Option<Table<'a, 'd>> {
        match self.value.get_ref().as_table() {
            Some(table) => Some(Table::new(self.document, table, self.span())),
            None => self.fail(
                Diagnostic::error(format!("expected a table, found {}", self.span().text()))
                    .at(&self.span())
                    .hint("write its name in square brackets, and its keys on the lines below"),
            ),
        }
    }

    fn fail<T>(&self, error: Diagnostic) -> Option<T> {
        self.document.diagnostics.borrow_mut().push(error);
        None
    }
}
