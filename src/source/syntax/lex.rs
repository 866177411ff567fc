//! Text to tokens.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, none_of, one_of, satisfy};
use nom::combinator::{map, map_opt, opt, recognize, value};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::diag::{Diagnostic, Diagnostics, Source, Span};

/// Enough for 256 custom elements, each with 32 pages of 240 words and signs.
const MOST_TOKENS: usize = 2_000_000;

/// A token and where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// What a token is. The text of a word, number or sign is its span's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// Letters, digits, `_` and inner `.`, and not digits alone: `steelwall`, `3x3`, `rock.left`.
    Word,
    /// Digits.
    Number,
    /// `"…"`, with its escapes resolved.
    Text(String),
    /// `'…'`.
    Symbol(char),
    /// `..`, or one character of punctuation.
    Sign,
    /// A map row. Its span leaves out the bars.
    Row,
    /// A line's end, or `;`.
    End,
    /// Something unreadable, which has been reported.
    Broken,
}

/// Splits `source` into tokens, leaving out spaces and comments.
pub(super) fn lex(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Token> {
    let text = source.text();
    let offset = |rest: &str| text.len() - rest.len();
    let mut tokens = Vec::new();
    let mut rest = skip_blank(text);
    while let Some(first) = rest.chars().next() {
        let start = offset(rest);
        if tokens.len() == MOST_TOKENS {
            let message = format!("this file has more than {MOST_TOKENS} words, signs and lines");
            let error = Diagnostic::error(message).at(&source.span(start..start));
            diagnostics.push(error.hint("check the path; a chunk file can be split into several"));
            return Vec::new();
        }
        let line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
        let read = match first {
            '|' => row(line()).map(|cells| {
                let after = &rest[cells.len() + 2..];
                (after, TokenKind::Row, start + 1..start + 1 + cells.len())
            }),
            _ => token(rest).ok().map(|(after, kind)| (after, kind, start..offset(after))),
        };
        let (after, kind, range) = read.unwrap_or_else(|| {
            let range = start..start + line().trim_end().len().max(first.len_utf8());
            diagnostics.push(unreadable(first).at(&source.span(range.clone())));
            (&text[range.end..], TokenKind::Broken, range)
        });
        tokens.push(Token { kind, span: source.span(range) });
        rest = skip_blank(after);
    }
    tokens
}

fn skip_blank(text: &str) -> &str {
    let blank = take_while(|c: char| c.is_whitespace() && c != '\n');
    let comment = preceded(tag("//"), take_till(|c| c == '\n'));
    let skipped: IResult<&str, _> = (blank, opt(comment)).parse(text);
    skipped.map_or(text, |(rest, _)| rest)
}

/// The cells of the row that `line` starts with. A bar may be a cell too, so the row ends at the
/// first bar that only a comment or a closing brace follows.
fn row(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let closes = |after: &str| matches!(skip_blank(after), "" | "}");
    let (end, _) = line.match_indices('|').skip(1).find(|(at, _)| closes(&line[at + 1..]))?;
    Some(&line[1..end])
}

fn token(input: &str) -> IResult<&str, TokenKind> {
    alt((
        value(TokenKind::End, one_of("\n;")),
        word_or_number,
        map(quoted_text, TokenKind::Text),
        map(symbol, TokenKind::Symbol),
        value(TokenKind::Sign, tag("..")),
        value(TokenKind::Sign, satisfy(|c| c.is_ascii_punctuation() && !"'\"".contains(c))),
    ))
    .parse(input)
}

fn word_or_number(input: &str) -> IResult<&str, TokenKind> {
    let part = || take_while1(|c: char| c.is_alphanumeric() || c == '_');
    let more = fold_many0(preceded(char('.'), part()), || (), |(), _| ());
    let kind = |text: &str| match text.bytes().all(|byte| byte.is_ascii_digit()) {
        true => TokenKind::Number,
        false => TokenKind::Word,
    };
    map(recognize((part(), more)), kind).parse(input)
}

fn quoted_text(input: &str) -> IResult<&str, String> {
    let push = |mut text: String, c| {
        text.push(c);
        text
    };
    let body = fold_many0(alt((escape, none_of("\"\\\n"))), String::new, push);
    delimited(char('"'), body, char('"')).parse(input)
}

/// A quote or a backslash between quotes needs no escape, but may have one.
fn symbol(input: &str) -> IResult<&str, char> {
    alt((
        delimited(char('\''), escape, char('\'')),
        delimited(char('\''), none_of("\n"), char('\'')),
    ))
    .parse(input)
}

fn escape(input: &str) -> IResult<&str, char> {
    let digits = take_while_m_n(1, 6, |c: char| c.is_ascii_hexdigit());
    let code = map_opt(delimited(tag("u{"), digits, char('}')), |hex| {
        char::from_u32(u32::from_str_radix(hex, 16).ok()?)
    });
    let named = alt((value('\n', char('n')), value('\t', char('t')), one_of("\\\"'")));
    preceded(char('\\'), alt((named, code))).parse(input)
}

fn unreadable(first: char) -> Diagnostic {
    match first {
        '|' => Diagnostic::error("expected `|` at the end of this row")
            .hint("a row stands between two bars, and only a comment may follow it"),
        '"' => Diagnostic::error("this text has no closing `\"`, or an unknown escape")
            .hint(r#"text ends on its own line; the escapes are \n, \t, \", \\ and \u{e9}"#),
        '\'' => Diagnostic::error("expected one character between single quotes")
            .hint("write a map symbol as '#'"),
        '‘' | '’' | '“' | '”' => {
            Diagnostic::error(format!("expected a straight quote, found `{first}`"))
                .hint("a word processor may have changed it; write ' or \"")
        }
        _ => Diagnostic::error(format!("unexpected character `{}`", first.escape_debug()))
            .hint("remove it, or start a comment with `//`"),
    }
}
