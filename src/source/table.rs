//! Reading a TOML table key by key, so that one run reports every fault in it.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::value::{Content, KeyFault, Node};
use crate::diag::{Diagnostic, Diagnostics, Inputs, Span, Spanned};
use crate::model::sorted::Order;

/// The manifest that a table is part of.
pub(crate) struct Document<'a> {
    /// What its paths are relative to.
    pub folder: &'a Path,
    pub inputs: &'a Inputs,
    pub diagnostics: RefCell<&'a mut Diagnostics>,
}

/// A table, or several that override each other key by key. Keys match in any letter case.
///
/// A getter reports a faulty value and returns `None`, as it does for a missing key.
pub(crate) struct Table<'a, 'd> {
    document: &'a Document<'d>,
    /// The last wins.
    layers: Vec<&'a Node>,
    span: Span,
    asked: RefCell<Vec<String>>,
}

/// One value of a table or a list.
pub(crate) struct Value<'a, 'd> {
    document: &'a Document<'d>,
    value: &'a Node,
}

impl<'a, 'd> Table<'a, 'd> {
    pub fn new(document: &'a Document<'d>, table: &'a Node) -> Self {
        Self { document, layers: vec![table], span: table.span.clone(), asked: RefCell::default() }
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

    pub fn inputs(&self) -> &Inputs {
        self.document.inputs
    }

    pub fn value(&self, key: &str) -> Option<Value<'a, 'd>> {
        self.asked.borrow_mut().push(key.to_owned());
        let value = self.layers.iter().rev().find_map(|layer| layer.get(key))?;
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
        let values = self.layers.iter().filter_map(|layer| layer.get(key));
        let tables = values.filter_map(|value| Value { document: self.document, value }.table());
        tables.reduce(|base, over| base.overridden(&over))
    }

    /// Every key with its value, in the order of the keys.
    pub fn entries(&self) -> Vec<(Spanned<String>, Value<'a, 'd>)> {
        let members =
            self.layers.iter().rev().flat_map(|layer| layer.members().unwrap_or_default());
        let mut keys: Vec<_> = members.map(|(key, _)| key.clone()).collect();
        keys.order_by(|a, b| a.value.cmp(&b.value));
        keys.dedup_by(|a, b| a.value == b.value);
        keys.into_iter()
            .filter_map(|key| self.value(&key.value).map(|value| (key, value)))
            .collect()
    }

    /// Reports the keys that no getter has asked for, and those that differ only in letter case.
    pub fn finish(&self) {
        let mut known = self.asked.take();
        known.order();
        known.dedup();
        let faults = self.layers.iter().flat_map(|layer| layer.faulty_keys(&known));
        for (Spanned { value: key, span }, fault) in faults {
            self.report(match fault {
                KeyFault::Repeated => Diagnostic::error(format!("`{key}` is set twice"))
                    .at(span)
                    .hint("remove one of the two"),
                KeyFault::Unknown => Diagnostic::error(format!("unknown key `{key}`"))
                    .at(span)
                    .hint(format!("the keys here are {}", known.join(", ")))
                    .suggest(key, &known),
            });
        }
    }
}

impl<'a, 'd> Value<'a, 'd> {
    pub fn span(&self) -> Span {
        self.value.span.clone()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value.content, Content::Text(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value.content, Content::Object(_))
    }

    /// As [`Value::get`], but leaves the report to the caller.
    pub fn try_get<T: DeserializeOwned>(&self) -> Option<T> {
        self.value.read().ok().map(|read| read.value)
    }

    pub fn get<T: DeserializeOwned>(&self) -> Option<Spanned<T>> {
        self.document.diagnostics.borrow_mut().keep(self.value.read())
    }

    pub fn number<T: TryFrom<i128> + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        self.value.integer(&range).or_else(|| {
            let (least, most, span) = (range.start(), range.end(), self.span());
            let message =
                format!("expected a number from {least} to {most}, found {}", span.text());
            let error = Diagnostic::error(message).at(&span);
            self.fail(if self.is_text() {
                error.hint("write a number without quotes")
            } else {
                error
            })
        })
    }

    /// A path, made relative to the manifest.
    pub fn path(&self) -> Option<Spanned<PathBuf>> {
        let Spanned { value, span } = self.get::<String>()?;
        Some(Spanned { value: self.document.inputs.resolve(self.document.folder, &value), span })
    }

    /// The items of a list; a lone value is a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.items() {
            Some(items) => {
                items.iter().map(|value| Self { document: self.document, value }).collect()
            }
            None => vec![self],
        }
    }

    pub fn table(&self) -> Option<Table<'a, 'd>> {
        match self.is_table() {
            true => Some(Table::new(self.document, self.value)),
            false => self.fail(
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
