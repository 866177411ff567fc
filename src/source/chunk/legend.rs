//! What the symbols of a chunk file stand for.

use super::{Cell, Connector, Definitions, Fill};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::{Element, Property};
use crate::model::sorted::VecMap;
use crate::source::syntax::{Block, DEFAULT_SYMBOLS, LegendEntry, legend_entries};

/// The default legend, with what a file or a chunk adds to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend(VecMap<char, Cell>);

impl Legend {
    /// Adds the lines of `block`, which override what was there.
    pub fn extend(
        &mut self,
        block: &Block,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) {
        for entry in legend_entries(block, diagnostics) {
            if diagnostics.is_full() {
                return;
            }
            // A faulty line still claims its symbol, so that the map's cells are not reported too.
            let cell = diagnostics.keep(cell(&entry, definitions));
            self.0.insert(entry.symbol, cell.unwrap_or(Cell::of(Element::EMPTY_SPACE)));
        }
    }

    /// Whether `symbol` has a line of its own, rather than its default meaning.
    pub fn defines(&self, symbol: char) -> bool {
        self.0.contains_key(&symbol)
    }

    /// The cell that `symbol` draws at `span`.
    pub fn cell(&self, symbol: char, span: Span) -> Result<Cell, Diagnostic> {
        let default = || DEFAULT_SYMBOLS.iter().find(|it| it.0 == symbol).map(|it| Cell::of(it.1));
        match self.0.get(&symbol).cloned().or_else(default) {
            Some(cell) => Ok(Cell { span: Some(span), ..cell }),
            None => {
                let shown = symbol.escape_debug();
                let hint = match symbol.is_whitespace() {
                    true => "it only looks like a space; type a plain one in its place".to_owned(),
                    false => {
                        format!("add a line such as `legend {{ '{shown}' = wall }}` to this file")
                    }
                };
                Err(Diagnostic::error(format!("the legend has no '{shown}'")).at(&span).hint(hint))
            }
        }
    }
}

fn cell(entry: &LegendEntry, definitions: &Definitions) -> Result<Cell, Diagnostic> {
    let connector = match &entry.choices[..] {
        [only] => only.name.text().parse::<Connector>().ok(),
        _ => None,
    };
    let fill = match connector {
        Some(_) => Fill::One(Element::EMPTY_SPACE),
        None => fill(entry, definitions)?,
    };
    Ok(Cell { fill, connector, span: None })
}

fn fill(entry: &LegendEntry, definitions: &Definitions) -> Result<Fill, Diagnostic> {
    let mut choices: Vec<(Element, u32)> = Vec::new();
    for choice in &entry.choices {
        let element = definitions.drawable(&choice.name)?;
        if element.has(Property::Player) && entry.choices.len() > 1 {
            return Err(Diagnostic::error("the player cannot be left to chance")
                .at(&choice.name)
                .hint("give the player a symbol of its own"));
        }
        match choices.iter_mut().find(|(known, _)| *known == element) {
            Some((_, weight)) => *weight += choice.weight,
            None => choices.push((element, choice.weight)),
        }
    }
    Ok(match choices[..] {
        [(element, _)] => Fill::One(element),
        _ => Fill::Weighted(choices.into()),
    })
}
