//! `legend { '?' = emerald 1, rock 2 }`: what each map symbol stands for.

use super::{Block, Item, Statement};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::Element;
use crate::model::sorted::VecMap;

/// The symbols that a map may use without a legend.
pub(crate) const DEFAULT_SYMBOLS: &[(char, Element)] = &[
    (' ', Element::EMPTY_SPACE),
    ('#', Element::STEELWALL),
    ('=', Element::WALL),
    ('~', Element::WALL_SLIPPERY),
    ('.', Element::SAND),
    ('@', Element::PLAYER_1),
    ('E', Element::EXIT_CLOSED),
    ('*', Element::EMERALD),
    ('D', Element::DIAMOND),
    ('o', Element::ROCK),
    ('n', Element::NUT),
    ('b', Element::BOMB),
    ('!', Element::DYNAMITE),
    ('B', Element::BUG),
    ('S', Element::SPACESHIP),
    ('Y', Element::YAMYAM),
    ('R', Element::ROBOT),
    ('P', Element::PACMAN),
    ('F', Element::BD_FIREFLY),
    ('U', Element::BD_BUTTERFLY),
    ('a', Element::AMOEBA_DRY),
    ('q', Element::QUICKSAND_EMPTY),
    ('m', Element::MAGIC_WALL),
    ('1', Element::KEY_1),
    ('2', Element::KEY_2),
    ('3', Element::KEY_3),
    ('4', Element::KEY_4),
    ('5', Element::GATE_1),
    ('6', Element::GATE_2),
    ('7', Element::GATE_3),
    ('8', Element::GATE_4),
];

/// One line of a legend.
pub(crate) struct LegendEntry {
    pub symbol: char,
    pub span: Span,
    /// At least one.
    pub choices: Vec<WeightedName>,
}

/// An element that a symbol may stand for.
pub(crate) struct WeightedName {
    pub name: Span,
    /// 1 where it is left out.
    pub weight: u32,
}

/// The well-formed lines of a legend, each symbol once.
pub(crate) fn legend_entries(block: &Block, diagnostics: &mut Diagnostics) -> Vec<LegendEntry> {
    let mut first_lines = VecMap::new();
    let mut entries = Vec::new();
    for item in &block.items {
        let entry = match item {
            Item::Statement(statement) => entry(statement),
            _ => Err(Diagnostic::error("expected a legend line")
                .at(&item.span())
                .hint("write it as `'#' = steelwall`, or close the legend with `}` before it")),
        };
        let Some(entry) = diagnostics.keep(entry) else { continue };
        match first_lines.get(&entry.symbol) {
            Some(first) => diagnostics.push(
                Diagnostic::error(format!("the legend has '{}' twice", entry.symbol))
                    .at(&entry.span)
                    .related(first, "the first")
                    .hint("give one of them another symbol"),
            ),
            None => {
                first_lines.insert(entry.symbol, entry.span.clone());
                entries.push(entry);
            }
        }
    }
    entries
}

fn entry(statement: &Statement) -> Result<LegendEntry, Diagnostic> {
    let mut cursor = statement.cursor();
    let symbol = cursor.symbol().map_err(|error| error.hint("write it as `'#' = steelwall`"))?;
    cursor.expect("=")?;
    let choices = cursor.list(|cursor| {
        let name = cursor.word("an element")?;
        let weight = if cursor.at_number() { cursor.number(1..=9999)? } else { 1 };
        Ok(WeightedName { name, weight })
    })?;
    cursor.finish()?;
    Ok(LegendEntry { symbol, span: statement.span(), choices })
}
