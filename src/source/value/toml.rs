//! TOML, with a place for every value.

use toml::de::{DeTable, DeValue};

use super::invisible::or_invisible;
use super::node::{Content, Node};
use crate::diag::{Diagnostic, Diagnostics, Error, Source, Spanned};

/// The file's top table. It reports every fault of syntax that it can find.
pub(crate) fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Result<Node, Error> {
    let (root, errors) = DeTable::parse_recoverable(source.text());
    diagnostics.extend(errors.iter().map(|error| or_invisible(syntax_error(source, error))));
    diagnostics.check()?;
    Ok(Node { span: source.span(0..0), content: object(root.get_ref(), source) })
}

fn object(table: &DeTable<'_>, source: &Source) -> Content {
    let members = table.iter().map(|(key, value)| {
        let key = Spanned { value: key.get_ref().to_string(), span: source.span(key.span()) };
        (key, node(value, source))
    });
    Content::Object(members.collect())
}

fn node(value: &toml::Spanned<DeValue<'_>>, source: &Source) -> Node {
    let content = match value.get_ref() {
        DeValue::Table(table) => object(table, source),
        DeValue::Array(items) => Content::Array(items.iter().map(|it| node(it, source)).collect()),
        DeValue::String(text) => Content::Text(text.to_string()),
        DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
            .map_or(Content::Other, Content::Integer),
        DeValue::Float(digits) => digits.as_str().parse().map_or(Content::Other, Content::Float),
        DeValue::Boolean(flag) => Content::Flag(*flag),
        DeValue::Datetime(_) => Content::Other,
    };
    Node { span: source.span(value.span()), content }
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let span = error.span().map(|range| source.span(range));
    let diagnostic = Diagnostic::error(error.message()).maybe_at(span.as_ref());
    let before = error.span().and_then(|range| source.text().get(..range.start));
    let open_text = before.and_then(|text| text.rsplit(['"', '\n']).next());
    if open_text.is_some_and(|text| text.contains('\\')) {
        diagnostic.hint("write a path with `/`, or between single quotes, where `\\` means itself")
    } else {
        diagnostic
            .hint("a manifest is TOML: `key = \"text\"`, `key = 4`, `key = [\"a\"]` or `[table]`")
    }
}
