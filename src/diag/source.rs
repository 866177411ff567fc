//! Text files, and pieces of them to point at.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Diagnostic;

/// The largest text file that is read.
const MOST_BYTES: u64 = 16 << 20;

/// A text file's name and contents, with `\n` for every line end. Clones share the text.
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
        Self(Arc::new(File { name: name.into(), text }))
    }

    /// Reads a file in UTF-8, UTF-16 or Latin-1.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::io("read", path, &error))?;
        let name = path.display().to_string();
        if bytes.len() as u64 > MOST_BYTES {
            let message = format!("{name} is larger than {} MB", MOST_BYTES >> 20);
            return Err(Diagnostic::error(message).hint("split it into several files"));
        }
        match decode(bytes) {
            Some(text) if !text.contains('\0') => Ok(Self::new(name, &text)),
            _ => Err(Diagnostic::error(format!("{name} is not a text file"))
                .hint("check the path, or save the file as UTF-8")),
        }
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

fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty())
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => Some(String::from_utf8(bytes).unwrap_or_else(|not_utf8| {
            not_utf8.as_bytes().iter().copied().map(char::from).collect()
        })),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "\u{feff}é = 1\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes().to_vec(), little, big, b"\xe9 = 1\r".to_vec()] {
            assert_eq!(Source::new("f", &decode(bytes).unwrap()).text(), "é = 1\n");
        }
    }

    #[test]
    fn a_span_covers_whole_characters_inside_the_text() {
        let source = Source::new("f", "a\néb");
        assert_eq!(source.span(3..4).text(), "é");
        assert_eq!(source.span(4..99).to_string(), "f:2:2");
        assert_eq!(source.span(50..99).text(), "");
    }
}
