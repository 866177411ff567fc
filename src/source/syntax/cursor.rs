//! Reading the tokens of a statement, with an "expected X, found Y" error for each mismatch.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Token, TokenKind};
use crate::diag::{Diagnostic, Span};

/// The tokens of a statement that have not been read yet. Words match in any letter case.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    rest: &'a [Token],
    statement: Span,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token], statement: Span) -> Self {
        Self { rest: tokens, statement }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.rest.first()
    }

    /// Reads the next token, if it is `wanted`.
    pub fn next_if(&mut self, wanted: impl FnOnce(&Token) -> bool) -> Option<&'a Token> {
        let token = self.peek().filter(|token| wanted(token))?;
        self.rest = &self.rest[1..];
        Some(token)
    }

    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next token, or the empty span after the last.
    pub fn span(&self) -> Span {
        let end = self.statement.range().end;
        self.peek().map_or_else(|| self.statement.source().span(end..end), |t| t.span.clone())
    }

    /// An error that says that `what` should come next.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.peek() {
            Some(token) => format!("`{}`", token.span.text()),
            None => "the end of the line".to_owned(),
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(&self.span())
    }

    /// Steps over `phrase`, which is words and signs with spaces between, if all of it comes next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut rest = self.rest;
        for part in phrase.split(' ') {
            match rest.split_first() {
                Some((token, after)) if token.span.text().eq_ignore_ascii_case(part) => {
                    rest = after
                }
                _ => return false,
            }
        }
        self.rest = rest;
        true
    }

    pub fn expect(&mut self, phrase: &str) -> Result<(), Diagnostic> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    /// Reads one of the phrases of `options`; the longest, where one begins another.
    pub fn one_of<T: Clone>(&mut self, what: &str, options: &[(&str, T)]) -> Result<T, Diagnostic> {
        let matches = options.iter().filter(|(phrase, _)| self.clone().eat(phrase));
        if let Some((phrase, value)) = matches.max_by_key(|(phrase, _)| phrase.len()) {
            self.eat(phrase);
            return Ok(value.clone());
        }
        let phrases = || options.iter().map(|(phrase, _)| *phrase);
        let listed: Vec<_> = phrases().map(|phrase| format!("`{phrase}`")).collect();
        let error = self.expected(what).hint(format!("write one of {}", listed.join(", ")));
        // A phrase is compared with as many words as it has, and the longest near miss wins.
        let most = phrases().map(|phrase| phrase.split(' ').count()).max().unwrap_or(0);
        Err((1..=most.min(self.rest.len())).fold(error, |error, count| {
            let found: Vec<_> = self.rest[..count].iter().map(|token| token.span.text()).collect();
            let as_long = phrases().filter(|phrase| phrase.split(' ').count() == count);
            error.suggest(&found.join(" "), as_long)
        }))
    }

    /// Reads any word. Its text is its span's.
    pub fn word(&mut self, what: &str) -> Result<Span, Diagnostic> {
        self.take(what, |token| (token.kind == TokenKind::Word).then(|| token.span.clone()))
    }

    pub fn text(&mut self, what: &str) -> Result<String, Diagnostic> {
        self.take(what, |token| match &token.kind {
            TokenKind::Text(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub fn symbol(&mut self) -> Result<char, Diagnostic> {
        self.take("a map symbol in single quotes", |token| match token.kind {
            TokenKind::Symbol(symbol) => Some(symbol),
            _ => None,
        })
    }

    pub fn boolean(&mut self) -> Result<bool, Diagnostic> {
        self.one_of("`true` or `false`", &[("true", true), ("false", false)])
    }

    pub fn at_number(&self) -> bool {
        self.peek().is_some_and(|token| token.kind == TokenKind::Number)
    }

    /// Reads a whole number, perhaps negative, that lies in `range`.
    pub fn number<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Diagnostic>
    where
        T: FromStr + PartialOrd + Display,
    {
        let what = format!("a number from {} to {}", range.start(), range.end());
        let start = self.span();
        let sign = if self.eat("-") { "-" } else { "" };
        let digits = self
            .take(&what, |token| (token.kind == TokenKind::Number).then(|| token.span.clone()))?;
        let text = format!("{sign}{}", digits.text());
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            Diagnostic::error(format!("expected {what}, found {text}")).at(&start.to(&digits))
        })
    }

    /// Reads one or more of what `item` reads, with commas between.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = vec![item(self)?];
        while self.eat(",") && !self.at_end() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Checks that nothing is left.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        match self.at_end() {
            true => Ok(()),
            false => Err(self
                .expected("the end of the line")
                .hint("remove the rest, or start a comment with `//`")),
        }
    }

    fn take<T>(
        &mut self,
        what: &str,
        accept: impl FnOnce(&'a Token) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let value = self.peek().and_then(accept).ok_or_else(|| self.expected(what))?;
        self.rest = &self.rest[1..];
        Ok(value)
    }
}
