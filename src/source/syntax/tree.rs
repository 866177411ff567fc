//! Tokens to a tree of blocks, statements and map rows.

use super::Cursor;
use super::lex::{Token, TokenKind, lex};
use crate::diag::{Diagnostic, Diagnostics, Source, Span};
use crate::model::grid::{Grid, Size};
use crate::model::level::Level;
use crate::model::sorted::Order;

/// How deep blocks may nest.
const MOST_DEPTH: usize = 16;

/// One thing in a file or a block.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Statement(Statement),
    Row(Row),
    Block(Block),
}

impl Item {
    pub fn statement(&self) -> Option<&Statement> {
        if let Self::Statement(statement) = self { Some(statement) } else { None }
    }

    /// Where it starts: the statement, the row or the block's head.
    pub fn span(&self) -> Span {
        match self {
            Self::Statement(statement) => statement.span(),
            Self::Row(row) => row.span.clone(),
            Self::Block(block) => block.head.span(),
        }
    }
}

/// The tokens of one line, at least one. A line that ends in a comma or a colon continues on the
/// next.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    tokens: Vec<Token>,
    span: Span,
}

impl Statement {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.span())
    }

    pub fn span(&self) -> Span {
        self.span.clone()
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The same line with other `tokens`, at least one, which may stand anywhere.
    pub fn with(&self, tokens: Vec<Token>) -> Self {
        Self { tokens, span: self.span() }
    }
}

/// A map row, without its bars.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub span: Span,
}

impl Row {
    /// Each character with its own span.
    pub fn cells(&self) -> impl Iterator<Item = (char, Span)> {
        let start = self.span.range().start;
        self.span.text().char_indices().map(move |(at, symbol)| {
            (symbol, self.span.source().span(start + at..start + at + symbol.len_utf8()))
        })
    }
}

/// `head { items }`.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub head: Statement,
    pub items: Vec<Item>,
}

/// Parses `source`, leaving out the lines that it reports.
pub(crate) fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Item> {
    let mut builder = TreeBuilder { open: Vec::new(), items: Vec::new(), line: Vec::new() };
    let mut tokens = lex(source, diagnostics).into_iter().peekable();
    while let Some(token) = tokens.next() {
        match (&token.kind, token.span.text()) {
            (TokenKind::End, "\n") => {
                while tokens.next_if(|next| next.span.text() == "\n").is_some() {}
                let goes_on = builder.line.last().is_some_and(|last| is_sign(last, &[",", ":"]))
                    || tokens.peek().is_some_and(|next| is_sign(next, &["{"]));
                if !goes_on {
                    builder.end_line();
                }
            }
            (TokenKind::End, _) => builder.end_line(),
            (TokenKind::Row, _) => {
                builder.end_line();
                builder.items.push(Item::Row(Row { span: token.span }));
            }
            (TokenKind::Sign, "{") if builder.open.len() == MOST_DEPTH => {
                let message = format!("blocks nest more than {MOST_DEPTH} deep");
                diagnostics
                    .push(Diagnostic::error(message).at(&token.span).hint("add the missing `}`"));
                return Vec::new();
            }
            (TokenKind::Sign, "{") => builder.open(token.span, diagnostics),
            (TokenKind::Sign, "}") => {
                if builder.close().is_none() {
                    let error = Diagnostic::error("this `}` closes no block");
                    diagnostics.push(error.at(&token.span).hint("remove it"));
                }
            }
            _ => builder.line.push(token),
        }
    }
    while let Some(brace) = builder.close() {
        let error = Diagnostic::error("this block is never closed");
        diagnostics.push(error.at(&brace).hint("add `}` after its last line"));
    }
    builder.items
}

fn is_sign(token: &Token, signs: &[&str]) -> bool {
    token.kind == TokenKind::Sign && signs.contains(&token.span.text())
}

struct TreeBuilder {
    open: Vec<OpenBlock>,
    /// The items of the innermost open block, or of the file.
    items: Vec<Item>,
    line: Vec<Token>,
}

struct OpenBlock {
    head: Option<Statement>,
    brace: Span,
    outer_items: Vec<Item>,
}

impl TreeBuilder {
    fn take_line(&mut self) -> Option<Statement> {
        let line = std::mem::take(&mut self.line);
        let span = line.first()?.span.to(&line.last()?.span);
        let whole = line.iter().all(|token| token.kind != TokenKind::Broken);
        whole.then_some(Statement { tokens: line, span })
    }

    fn end_line(&mut self) {
        let statement = self.take_line();
        self.items.extend(statement.map(Item::Statement));
    }

    fn open(&mut self, brace: Span, diagnostics: &mut Diagnostics) {
        if self.line.is_empty() {
            let error = Diagnostic::error("expected a word before `{`");
            diagnostics.push(error.at(&brace).hint("say what the block is, as in `legend {`"));
        }
        let head = self.take_line();
        self.open.push(OpenBlock { head, brace, outer_items: std::mem::take(&mut self.items) });
    }

    /// Closes the innermost block, and returns its opening brace.
    fn close(&mut self) -> Option<Span> {
        self.end_line();
        let block = self.open.pop()?;
        let items = std::mem::replace(&mut self.items, block.outer_items);
        self.items.extend(block.head.map(|head| Item::Block(Block { head, items })));
        Some(block.brace)
    }
}

/// The rectangle that `rows` draw, if there are any and `cell` makes something of every symbol.
pub(crate) fn rows_to_grid<T>(
    rows: &[&Row],
    diagnostics: &mut Diagnostics,
    mut cell: impl FnMut(char, Span) -> Result<T, Diagnostic>,
) -> Option<Grid<T>> {
    let width_of = |row: &Row| row.span.text().chars().count();
    let mut widths: Vec<usize> = rows.iter().map(|row| width_of(row)).collect();
    widths.order();
    let width = *widths.get(widths.len() / 2)?;
    let (widest, most) = (widths[widths.len() - 1], Level::MAX_SIZE);
    if widest > most.width as usize || rows.len() > most.height as usize {
        let message = format!("expected at most {most} cells, found {widest} × {}", rows.len());
        let hint = "the game's playfield holds no more; draw it smaller";
        diagnostics.push(Diagnostic::error(message).at(&rows[0].span).hint(hint));
        return None;
    }
    let mut cells = Vec::new();
    let mut whole = true;
    for row in rows {
        if let Some((_, tab)) = row.cells().find(|(symbol, _)| *symbol == '\t') {
            let error = Diagnostic::error("a tab in a map row has no certain width");
            diagnostics.push(error.at(&tab).hint("write one space for each empty cell"));
            whole = false;
        } else if width_of(row) != width || width == 0 {
            let message = match width_of(row) {
                0 => "this row has no cells".to_owned(),
                found => format!("expected a row of {width} cells, found {found}"),
            };
            let hint = "all rows of a map have the same number of cells between their bars";
            diagnostics.push(Diagnostic::error(message).at(&row.span).hint(hint));
            whole = false;
        } else {
            cells.extend(
                row.cells().filter_map(|(symbol, span)| diagnostics.keep(cell(symbol, span))),
            );
        }
    }
    Grid::from_cells(Size::new(width as i32, rows.len() as i32), cells).filter(|_| whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(items: &[Item]) -> String {
        let one = |item: &Item| match item {
            Item::Statement(statement) => format!("<{}>", statement.span().text()),
            Item::Row(row) => format!("[{}]", row.span.text()),
            Item::Block(block) => {
                format!("{}({})", block.head.span().text(), outline(&block.items))
            }
        };
        items.iter().map(one).collect()
    }

    fn parsed(text: &str) -> (String, Vec<String>) {
        let mut diagnostics = Diagnostics::new();
        let items = parse(&Source::new("f", text), &mut diagnostics);
        (outline(&items), diagnostics.into_iter().map(|d| d.message).collect())
    }

    #[test]
    fn blocks_hold_statements_and_rows() {
        let (tree, errors) = parsed("a b\n{ c = '}'; d,\n e // x\n |#|// #| // y|z\n}");
        assert_eq!(errors, [""; 0]);
        assert_eq!(tree, "a b(<c = '}'><d,\n e>[#])");
        assert_eq!(parsed("|a|b |  // note").0, "[a|b ]");
    }
}
