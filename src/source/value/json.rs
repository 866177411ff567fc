//! JSON as people type it, with a place for every value.

use std::collections::BTreeMap;

use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::invisible::or_invisible;
use super::node::{Content, Node};
use crate::diag::{Diagnostic, Source, Span, Spanned};

/// Plain JSON, with comments and trailing commas.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The file's value. Braces around the whole file may be left out.
pub(crate) fn parse(source: &Source) -> Result<Node, Diagnostic> {
    let mut scanner = Scanner::new(source.text(), &ScannerOptions::default());
    let is_comment =
        |token: &Token<'_>| matches!(token, Token::CommentLine(_) | Token::CommentBlock(_));
    let first = std::iter::from_fn(|| scanner.scan().ok()?).find(|token| !is_comment(token));
    let (open, close) = match first {
        Some(Token::OpenBrace | Token::OpenBracket) => ("", ""),
        _ => ("{", "\n}"),
    };
    let text = [open, source.text(), close].concat();
    let span = |Range { start, end }| {
        source.span(start.saturating_sub(open.len())..end.saturating_sub(open.len()))
    };
    match parse_to_ast(&text, &CollectOptions::default(), &DIALECT) {
        Ok(parsed) => match parsed.value {
            Some(value) => node(value, &span),
            None => Ok(Node { span: source.span(0..0), content: Content::Null }),
        },
        Err(error) => {
            let hint = match error.kind() {
                ParseErrorKind::ExpectedColonAfterObjectKey => r#"write "key": value"#,
                ParseErrorKind::ExpectedComma => "put a comma between one item and the next",
                ParseErrorKind::UnterminatedObject | ParseErrorKind::MultipleRootJsonValues => {
                    "check that each `{` has one `}`"
                }
                _ => "keys and text stand between double quotes, and numbers are plain digits",
            };
            let message = error.kind().to_string();
            let (initial, rest) = message.split_at_checked(1).unwrap_or_default();
            Err(or_invisible(
                Diagnostic::error(initial.to_lowercase() + rest)
                    .at(&span(error.range()))
                    .hint(hint),
            ))
        }
    }
}

fn node(value: Value<'_>, span: &impl Fn(Range) -> Span) -> Result<Node, Diagnostic> {
    let whole = span(value.range());
    let content = match value {
        Value::Object(object) => {
            let mut seen = BTreeMap::new();
            let mut members = Vec::new();
            for member in object.properties {
                let at = span(member.name.range());
                let key = member.name.into_string();
                if let Some(first) = seen.insert(key.clone(), at.clone()) {
                    return Err(Diagnostic::error(format!("`{key}` appears twice"))
                        .at(&at)
                        .related(&first, "the first")
                        .hint("rename or remove one of them"));
                }
                members.push((Spanned { value: key, span: at }, node(member.value, span)?));
            }
            Content::Object(members)
        }
        Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| node(item, span));
            Content::Array(items.collect::<Result<_, _>>()?)
        }
        Value::StringLit(text) => Content::Text(text.value.into_owned()),
        Value::NullKeyword(_) => Content::Null,
        Value::NumberLit(digits) => number(digits.value),
        Value::BooleanLit(flag) => Content::Flag(flag.value),
    };
    Ok(Node { span: whole, content })
}

/// Exporters write 3 as `3.0`.
fn number(digits: &str) -> Content {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    match whole.parse() {
        Ok(whole) if fraction.bytes().all(|digit| digit == b'0') => Content::Integer(whole),
        _ => digits.parse().map_or(Content::Other, Content::Float),
    }
}
