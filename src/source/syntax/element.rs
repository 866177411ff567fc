//! The game's elements by their tokens.

use crate::diag::{Diagnostic, Span};
use crate::model::element::Element;

/// The element that a level can hold and whose token `name` is, in any letter case. If `name` is
/// misspelt, the names in `others` are offered too.
pub(crate) fn element_among<'a>(
    name: &Span,
    others: impl IntoIterator<Item = &'a str>,
) -> Result<Element, Diagnostic> {
    let text = name.text();
    match Element::from_token(&text.to_lowercase()) {
        Some(element) if element.is_runtime() => Err(Diagnostic::error(format!(
            "`{text}` exists only during play, so no level can hold it"
        ))
        .at(name)
        .hint("use the element that turns into it")),
        Some(element) => Ok(element),
        None => {
            let tokens =
                Element::all().filter(|it| !it.is_runtime()).map(|it| -> &str { it.token() });
            Err(Diagnostic::error(format!("there is no element `{text}`"))
                .at(name)
                .hint(format!(
                    "use one of the game's tokens, or define it with `element {text} {{ }}`"
                ))
                .suggest(text, others.into_iter().chain(tokens)))
        }
    }
}
