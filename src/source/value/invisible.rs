//! Characters that come along when text is copied from a web page, and cannot be seen.

use crate::diag::Diagnostic;

/// In place of `error`, one that names an invisible character outside the quotes of its line.
pub(super) fn or_invisible(error: Diagnostic) -> Diagnostic {
    let Some(span) = &error.span else { return error };
    let text = span.source().text();
    let start = text[..span.range().start].rfind('\n').map_or(0, |at| at + 1);
    let mut quote = None;
    for (at, symbol) in text[start..].char_indices() {
        match (quote, symbol) {
            (_, '\n') | (None, '#' | '/') => break,
            (None, '"' | '\'') => quote = Some(symbol),
            (Some(open), _) => quote = quote.filter(|_| open != symbol),
            (None, _) => {
                let Some(name) = name(symbol) else { continue };
                let message = format!("this is {name}, U+{:04X}", u32::from(symbol));
                return Diagnostic::error(message)
                    .at(&span.source().span(start + at..start + at + symbol.len_utf8()))
                    .hint("it may have come with text from a web page; delete it, or type a plain space");
            }
        }
    }
    error
}

fn name(symbol: char) -> Option<&'static str> {
    match symbol {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{ad}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => Some("an invisible character"),
        _ => (symbol.is_whitespace() && !symbol.is_ascii()).then_some("a special kind of space"),
    }
}
