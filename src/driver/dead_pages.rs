//! Warnings of the designer's change pages that can never run.

use crate::diag::{Diagnostic, Diagnostics};
use crate::inspect::dead_pages;
use crate::layout;
use crate::model::element::Element;
use crate::model::grid::{Grid, Size};
use crate::model::level::Level;
use crate::model::sorted::Order;
use crate::source::chunk::Library;
use crate::source::manifest::Generated;

/// Warns of each page that runs in no level of `floor`, whichever rooms are drawn.
pub(super) fn warn(floor: &Generated, library: &Library, diagnostics: &mut Diagnostics) {
    let definitions = &library.definitions;
    let all = || Element::customs().chain(Element::groups());
    let cells = library.chunks.iter().flat_map(|chunk| chunk.cells.cells());
    let mut placed: Vec<_> = cells.flat_map(|cell| cell.fill.choices()).collect();
    if !floor.layout.needs_chunks() {
        // Layouts, waves, colours and recipes can place any element that has a shared name.
        placed.extend(all().filter(|&it| !definitions.is_private(it)));
    }
    placed.order();
    placed.dedup();
    let map = Grid::from_cells(Size::new(placed.len() as i32, 1), placed);
    let mut level = Level::new(map.unwrap_or_default());
    let usual = layout::default_settings(&floor.layout, definitions);
    level.settings = floor.level.settings(usual, definitions, &mut Diagnostics::new());
    definitions.install(&mut level, all());

    let built_in = layout::built_in_files(&floor.layout);
    for (element, index, reason) in dead_pages(&level) {
        let line = definitions.details().get(&element).and_then(|it| it.pages.get(index));
        let Some(line) = line.filter(|it| !built_in.contains(it.source())) else { continue };
        let warning = Diagnostic::warning(format!("this page never runs: {reason}")).at(line);
        diagnostics.push(warning.hint("remove the page, or give it a cause that can happen"));
    }
}
