//! Compiling a dungeon that the game generates.

use std::sync::Arc;

use super::BuiltLevel;
use super::assemble::Assembler;
use crate::backend::dungeon::{self, Generator};
use crate::check::Expected;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::dungeon::{Layer, Stock};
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

/// The level that generates dungeons from as much of `stock` as fits.
pub(super) fn level(
    assembler: &Assembler<'_>,
    name: &str,
    stock: Stock,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltLevel, Error> {
    let install = |stock: &Stock| {
        let used = stock.elements().chain([named(&stock.definitions, "threshold")]);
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
            let installed = install(stock).map_err(|it| Error::from(it).or_at(&stock.spec.span))?;
            diagnostics.extend(left_out(&stocks[0], stock));
            (installed, stock.clone())
        }
    };
    let theme = super::dungeon::theme(&stock.spec.walls);
    assembler.dress(&mut level, &theme);
    let mut built =
        assembler.with_machine(&level, &generator.machine, &stock.definitions, &taken)?;
    (built.walls, built.room_grid) = (theme.walls, Some(stock.room_grid(built.play_area.origin)));
    built.flaw = assembler.too_few_gems(stock.least_gems());
    built.expected = Expected::Generated(Arc::new(stock), Arc::new(generator));
    Ok(built)
}

/// The warning for what `whole` has and `kept` lacks, unless that is only built-in mirror images.
fn left_out(whole: &Stock, kept: &Stock) -> Option<Diagnostic> {
    let is_kept =
        |it: &Layer, mirrored| kept.layers().any(|k| k.is_akin(it) && k.mirrored == mirrored);
    let name = |it: &Layer| match () {
        () if !is_kept(it, false) => Some(format!("`{}`", it.name)),
        () if it.is_built_in || is_kept(it, it.mirrored) => None,
        () => Some(format!("the mirror image of `{}`", it.name)),
    };
    let names = Vec::from_iter(VecSet::from_iter(whole.layers().filter_map(name)));
    let (stored, all) = (kept.layers().count(), whole.layers().count());
    (!names.is_empty()).then(|| {
        Diagnostic::warning(format!("the level has room for {stored} of its {all} drawings"))
            .at(&kept.spec.span)
            .note(format!("it leaves out {}", names.join(", ")))
            .hint("use a smaller `grid` or fewer `places`, or give some drawings `weight = 0`")
    })
}
