//! Compiling a dungeon that the game generates.

use std::sync::Arc;

use crate::backend::dungeon::{self, Generator};
use crate::check::GeneratedDungeon;
use crate::diag::{Diagnostic, Error};
use crate::driver::BuiltLevel;
use crate::driver::assemble::Assembler;
use crate::layout::dungeon::Stock;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::model::sorted::VecSet;
use crate::source::pattern::named;

/// A level with its machine.
struct Installed {
    level: Level,
    /// The designer's elements.
    taken: VecSet<Element>,
    generator: Generator,
}

/// The level that generates dungeons from `stock`, with as many of its built-in drawings as fit.
pub(super) fn level(
    assembler: &Assembler<'_>,
    name: &str,
    stock: Stock,
    percent: usize,
) -> Result<BuiltLevel, Error> {
    let surplus = stock.layers().count() * (100 - percent) / 100;
    let stock = std::iter::successors(Some(stock), Stock::reduced)
        .take(surplus + 1)
        .last()
        .expect("there is a first");
    let install = |stock: &Stock| {
        let used =
            stock.elements().chain([named(&stock.definitions, "threshold")]).chain(stock.warden);
        let gems = assembler.gems.map_or(0, |gems| gems.value.needed(stock.least_gems()));
        let (mut level, taken) =
            assembler.level(name.to_owned(), Grid::default(), gems, &stock.definitions, used);
        let generator = dungeon::install(&mut level, stock, &taken)?;
        Ok::<_, Diagnostic>(Installed { level, taken, generator })
    };
    let (Installed { mut level, taken, generator }, stock) = match install(&stock) {
        Ok(installed) => (installed, stock),
        Err(_) => {
            let stocks: Vec<Stock> = std::iter::successors(Some(stock), Stock::reduced).collect();
            let fitting = stocks.partition_point(|stock| install(stock).is_err());
            let stock = &stocks[fitting.min(stocks.len() - 1)];
            let refusal = |error| Error::from(with_count(error, stock)).or_at(&stock.spec.span);
            (install(stock).map_err(refusal)?, stock.clone())
        }
    };
    assembler.dress(&mut level);
    let program = Arc::new(GeneratedDungeon { stock, generator });
    let stock = &program.stock;
    let mut built = assembler.with_machine(&level, program.clone(), &stock.definitions, &taken)?;
    built.room_grid = Some(stock.room_grid(built.play_area.origin));
    built.gaps = stock.gaps(built.gems_needed, &assembler.settings);
    built.flaw = assembler.too_few_gems(stock.least_gems());
    Ok(built)
}

/// `error`, with how much of `stock` is the designer's if that has mirror images to spare.
fn with_count(error: Diagnostic, stock: &Stock) -> Diagnostic {
    let own = || stock.layers().filter(|it| it.drawing.kind.is_some() && !it.drawing.is_built_in);
    match (own().count(), own().filter(|it| it.mirrored).count()) {
        (_, 0) => error,
        (all, images) => error.note(format!(
            "the level stores {all} drawings of yours, and `mirror = false` would save {images}"
        )),
    }
}
