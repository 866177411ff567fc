//! The example in `docs/internals/machine.md`.

use crate::backend::builder::Builder;
use crate::backend::circuit::{Tile, ZERO};
use crate::backend::ir::parse::parse;
use crate::backend::lower::lower;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{ActionKind, Argument, Choice, Event, Level, Page};
use crate::model::sorted::VecSet;

fn name(level: &Level, element: Element) -> &str {
    level.custom(element).and_then(|custom| custom.description.as_deref()).unwrap()
}

fn action(level: &Level, page: &Page) -> String {
    let register = if page.action.kind == ActionKind::SetCeValue { "value" } else { "score" };
    let operand = match page.action.argument {
        Argument::Number(number) => number.to_string(),
        Argument::CeValue => "value".to_owned(),
        Argument::CeDelay => format!("random {}", page.delay.random),
        _ => format!("`{}`", name(level, page.action_element)),
    };
    let operator = page.action.operator.words().unwrap();
    format!("{register} {}= {operand}", operator.trim_end_matches('='))
}

/// A line of the page's table: the CE, its letters, and the pages that the upper letter selects.
fn row(level: &Level, tile: Tile) -> String {
    let letter = |it: Element| match it {
        Element::STEELWALL => String::new(),
        _ => format!("`{}`", char::from((it.index() - ZERO) as u8 + b' ')),
    };
    let pages = level.custom(tile.unit).unwrap().pages.iter();
    let selected = pages.filter(|it| it.events.contains(Event::NextTo) && it.trigger == tile.above);
    let actions: Vec<_> = selected.map(|page| action(level, page)).collect();
    let [above, below] = [tile.above, tile.below].map(letter);
    format!("| `{}` | {above} | {below} | {}", name(level, tile.unit), actions.join("; "))
}

#[test]
fn the_example_becomes_the_cells_that_the_page_shows() {
    let page = include_str!("../../../docs/internals/machine.md").replace('\r', "");
    let program = parse(page.split("```program").nth(1).unwrap().split("```").next().unwrap());
    let mut level = Level::new(Grid::default());
    let mut builder = Builder::new(&mut level, &VecSet::new());
    lower(&mut builder, &program).unwrap();
    let rows: Vec<_> = builder.circuit.iter().map(|&tile| row(builder.level, tile)).collect();
    let shown = page.lines().skip_while(|line| !line.starts_with("| `boot`"));
    let shown: Vec<_> = shown.take_while(|line| line.starts_with('|')).collect();
    let agree = shown.iter().zip(&rows).all(|(shown, row)| shown.starts_with(row.trim_end()));
    assert!(agree && shown.len() == rows.len(), "expected\n{}", rows.join("\n"));
}
