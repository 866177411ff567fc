//! One value, and the ways to look into it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::diag::{Diagnostic, Span, Spanned};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Object(Vec<(Spanned<String>, Node)>),
    Array(Vec<Node>),
    Text(String),
    Integer(i128),
    Float(f64),
    Flag(bool),
    Null,
    /// What no key takes: a date, or a number beyond all bounds.
    Other,
}

/// What is wrong with one of an object's keys.
pub(crate) enum KeyFault {
    /// An earlier key differs from it only in letter case.
    Repeated,
    Unknown,
}

impl Node {
    /// An object's keys and values.
    pub fn members(&self) -> Result<&[(Spanned<String>, Node)], Diagnostic> {
        match &self.content {
            Content::Object(members) => Ok(members),
            _ => Err(self.expected("an object in braces")),
        }
    }

    /// The value under `key`, or else under `key` in another letter case, unless that is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let members = self.members().ok()?;
        let alike = || members.iter().find(|(known, _)| known.value.eq_ignore_ascii_case(key));
        let (_, node) = members.iter().find(|(known, _)| known.value == key).or_else(alike)?;
        (!matches!(node.content, Content::Null)).then_some(node)
    }

    /// The keys of an object that are repeated, or are not among the `known` in any letter case.
    pub fn faulty_keys(&self, known: &[impl AsRef<str>]) -> Vec<(&Spanned<String>, KeyFault)> {
        let known: BTreeSet<_> =
            known.iter().map(|key| key.as_ref().to_ascii_lowercase()).collect();
        let (mut seen, mut faults) = (BTreeSet::new(), Vec::new());
        for (key, _) in self.members().unwrap_or_default() {
            match known.get(&key.value.to_ascii_lowercase()) {
                None => faults.push((key, KeyFault::Unknown)),
                Some(known) if !seen.insert(known) => faults.push((key, KeyFault::Repeated)),
                Some(_) => {}
            }
        }
        faults
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.content {
            Content::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn text(&self) -> Result<Spanned<String>, Diagnostic> {
        match &self.content {
            Content::Text(text) => Ok(Spanned { value: text.clone(), span: self.span.clone() }),
            _ => Err(self.expected("text between double quotes")),
        }
    }

    /// The value, if it is a whole number in `range`.
    pub fn integer<T: TryFrom<i128> + PartialOrd>(&self, range: &RangeInclusive<T>) -> Option<T> {
        let Content::Integer(number) = self.content else { return None };
        T::try_from(number).ok().filter(|number| range.contains(number))
    }

    pub fn number(&self, least: u32, most: u32) -> Result<u32, Diagnostic> {
        self.integer(&(least..=most))
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.content {
            Content::Object(_) => "an object".to_owned(),
            Content::Array(items) => format!("a list of {}", items.len()),
            _ => self.span.text().to_owned(),
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(&self.span)
    }
}
