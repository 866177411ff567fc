//! Text files, and pieces of them to point at.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A text file's name and contents, with `\n` for every line end and with composed accents.
/// Clones share the text.
#[derive(Clone, PartialEq, Eq)]
pub struct Source(Arc<File>);

#[derive(PartialEq, Eq)]
struct File {
    name: String,
    text: String,
}

impl Source {
    /// `text`, which diagnostics will call `name`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new(File { name: name.into(), text: composed(&text) }))
    }

    /// What diagnostics call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its contents.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The bytes in `range`, cut to the text and widened to whole characters.
    pub fn span(&self, range: Range<usize>) -> Span {
        let text = self.text();
        let start = (0..=range.start.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let start = start.unwrap_or(0);
        let end = (range.end.max(start)..text.len()).find(|&at| text.is_char_boundary(at));
        Span { source: self.clone(), start, end: end.unwrap_or(text.len()) }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// `text` normalised so that each visible symbol is one `char`: an accent is composed with its
/// letter, and an emoji loses its variation selector.
pub(crate) fn composed(text: &str) -> String {
    let text = text.replace(['\u{fe0e}', '\u{fe0f}'], "");
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

/// A piece of a [`Source`]. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    source: Source,
    start: usize,
    end: usize,
}

impl Span {
    /// The file that it is a piece of.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its bytes in the file's text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.source.text()[self.range()]
    }

    /// From the start of this span to the end of `last`, in the same file.
    #[must_use]
    pub fn to(&self, last: &Self) -> Self {
        self.source.span(self.start..last.end)
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        self.source.text()[..self.start].matches('\n').count() + 1
    }

    /// The character of that line that it starts on, from 1.
    pub fn column(&self) -> usize {
        self.source.text()[..self.start].chars().rev().take_while(|&c| c != '\n').count() + 1
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}

/// A value, and where it stands in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_covers_whole_characters_inside_the_text() {
        let source = Source::new("f", "a\néb");
        assert_eq!(source.span(3..4).text(), "é");
        assert_eq!(source.span(4..99).to_string(), "f:2:2");
        assert_eq!(source.span(50..99).text(), "");
    }
}
