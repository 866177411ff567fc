//! JSON as people type it, with a place for every value.

use std::collections::BTreeMap;

use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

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

/// A value.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub span: Span,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Object(Vec<(Spanned<String>, Node)>),
    Array(Vec<Node>),
    Text(String),
    Null,
    /// A number or a flag, which the span spells.
    Scalar,
}

/// The file's value. Braces around the whole file may be left out.
pub(super) fn parse(source: &Source) -> Result<Node, Diagnostic> {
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
            Err(Diagnostic::error(initial.to_lowercase() + rest)
                .at(&span(error.range()))
                .hint(hint))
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
        Value::NumberLit(_) | Value::BooleanLit(_) => Content::Scalar,
    };
    Ok(Node { span: whole, content })
}

impl Node {
    /// An object's keys and values, in the file's order.
    pub fn members(&self) -> Result<&[(Spanned<String>, Node)], Diagnostic> {
        match &self.content {
            Content::Object(members) => Ok(members),
            _ => Err(self.expected("an object in braces")),
        }
    }

    /// The value under `key` in any letter case, unless that is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let (_, node) =
            self.members().ok()?.iter().find(|(known, _)| known.value.eq_ignore_ascii_case(key))?;
        (!matches!(node.content, Content::Null)).then_some(node)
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

    /// A whole number. Exporters write 3 as `3.0`.
    pub fn number(&self, least: u32, most: u32) -> Result<u32, Diagnostic> {
        let (whole, fraction) = self.span.text().split_once('.').unwrap_or((self.span.text(), ""));
        let number = whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'));
        number
            .filter(|number| (least..=most).contains(number))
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
