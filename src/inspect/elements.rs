//! What each of the game's elements does.

use std::fmt;

use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::source::syntax::DEFAULT_SYMBOLS;

/// Patterns for tokens, each with its description.
const DESCRIPTIONS: &str = include_str!("elements.txt");

/// An element that a map can hold. `Display` gives it as one line of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ElementEntry {
    /// The element.
    pub element: Element,
    /// What stands for it in a map without a legend.
    pub symbol: Option<char>,
    /// What it does.
    pub description: String,
}

impl fmt::Display for ElementEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = self.symbol.map(|it| format!("'{it}'")).unwrap_or_default();
        write!(f, "{:28} {symbol:3}  {}", self.element, self.description)
    }
}

/// The elements whose token or description has `word`, in any letter case.
///
/// # Errors
/// If there is none.
pub fn elements(word: &str) -> Result<Vec<ElementEntry>, Diagnostic> {
    let rows = DESCRIPTIONS.lines().filter_map(|line| line.split_once(" = "));
    let rows = rows.flat_map(|(all, text)| all.split_whitespace().map(move |it| (it, text)));
    let (rows, wanted) = (Vec::from_iter(rows), word.to_lowercase());
    let entry = |element: Element| {
        let filled = |&(pattern, text): &(&str, &str)| {
            Some(text.replace('*', &matched(pattern, element.token())?.replace(['_', '.'], " ")))
        };
        let symbol = DEFAULT_SYMBOLS.iter().find(|it| it.1 == element).map(|it| it.0);
        Some(ElementEntry { element, symbol, description: rows.iter().find_map(filled)? })
    };
    let all = Element::all().filter(|it| !it.is_runtime());
    let mut found = Vec::from_iter(all.clone().filter_map(entry));
    found.retain(|it| {
        it.element.token().contains(&wanted) || it.description.to_lowercase().contains(&wanted)
    });
    if found.is_empty() {
        let error = Diagnostic::error(format!("no element's token or description has `{word}`"));
        let error = error.hint("try a shorter word, or none for the whole list");
        return Err(error.suggest(&wanted, all.map(Element::token)));
    }
    Ok(found)
}

/// What the `*` in `pattern` stands for, if the pattern fits `token`.
fn matched<'a>(pattern: &str, token: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => token.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == token).then_some(""),
    }
}
