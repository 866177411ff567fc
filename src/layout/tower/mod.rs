//! `[tower]`: chunks in rows and columns, with a way from the bottom row to the top.
//!
//! [`Plan`] holds every way that the library allows. The compiler draws from it for a seeded tower,
//! and a machine holds it as a table for a random one, so both keep the same rules.

mod doors;
mod draw;
mod explore;
mod fixed;
mod gems;
mod plan;
mod shape;
mod unfit;
mod variants;
mod way;

pub(crate) use explore::Chooser;
pub(crate) use plan::{ODDS_RANGE, Plan, Step};
pub(crate) use shape::{Shape, Slot};
pub(crate) use variants::Variant;
pub(crate) use way::way_up;

use super::{Area, FloorContext, FloorLayout, Room};
use crate::diag::{Diagnostics, Error, Span};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::rng::Rng;
use crate::source::chunk::{Cell, Fill, Role};
use crate::source::manifest::tower::{Copier, Select, TowerSpec};

/// A tower for a machine to build.
#[derive(Clone, Debug)]
pub(crate) struct Tower {
    /// Its table in the manifest.
    pub span: Span,
    pub shape: Shape,
    pub copier: Copier,
    /// What the level's library holds.
    pub variants: Vec<Variant>,
    pub selection: Selection,
    /// In the play area's coordinates; none unless the selection is fixed.
    pub rooms: Vec<Room>,
}

/// Who picks the chunks.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    /// The compiler has: an index into the variants for each slot.
    Fixed(Vec<usize>),
    Player,
    Game(Plan),
}

pub(super) fn lay_out(
    spec: &TowerSpec,
    mut context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<FloorLayout, Error> {
    if let Some(rows) = &spec.rows {
        let (shape, placed) = fixed::place(spec, rows, &context, diagnostics)?;
        let kinds: Vec<_> = placed.iter().map(|variant| variant.chunk.role).collect();
        return Ok(finish(spec, shape, placed, &kinds, &mut context.rng));
    }
    let (shape, variants) = variants::gather(spec, &context, diagnostics)?;
    let tower = |variants, selection| {
        FloorLayout::Copied(Tower {
            span: spec.span.clone(),
            shape,
            copier: spec.copier,
            variants,
            selection,
            rooms: Vec::new(),
        })
    };
    let unfit = |error: Error| error.or_at(&spec.span);
    match spec.select {
        Select::Manual => Ok(tower(variants, Selection::Player)),
        Select::Random => {
            let mut plan = Plan::new(shape, &variants, Chooser::Game).map_err(unfit)?;
            let variants = plan.drop_unused(variants, diagnostics);
            Ok(tower(variants, Selection::Game(plan)))
        }
        Select::Seeded => {
            let plan = Plan::new(shape, &variants, Chooser::Compiler).map_err(unfit)?;
            let drawn = plan.draw_with_retries(&variants, &mut context.rng).map_err(unfit)?;
            let placed = drawn.picks.iter().map(|&pick| variants[pick].clone()).collect();
            Ok(finish(spec, shape, placed, &drawn.kinds, &mut context.rng))
        }
    }
}

/// Draws the weighted cells of the chunks that the compiler has `placed`, one for each slot.
fn finish(
    spec: &TowerSpec,
    shape: Shape,
    mut placed: Vec<Variant>,
    kinds: &[Role],
    rng: &mut Rng,
) -> FloorLayout {
    let mut cells = Grid::filled(shape.size(), Element::EMPTY_SPACE);
    let mut rooms = Vec::new();
    for ((slot, variant), kind) in shape.slots().zip(&mut placed).zip(kinds) {
        let rect = shape.rect(slot);
        for (pos, Cell { fill, .. }) in rect.positions().zip(variant.chunk.cells.cells_mut()) {
            cells[pos] = fill.draw(rng);
            *fill = Fill::One(cells[pos]);
        }
        rooms.push(Room {
            chunk: variant.chunk.name.clone(),
            kind: kind.to_string(),
            rect,
            mirrored: variant.mirrored,
            difficulty: variant.chunk.rules.difficulty,
            ..Room::default()
        });
    }
    rooms.sort_by_key(|room| room.rect.origin);
    if spec.copier == Copier::Baked {
        return FloorLayout::Areas(vec![Area { cells, rooms, definitions: None }]);
    }
    let mut variants: Vec<Variant> = Vec::new();
    let index_of = |variant: Variant| {
        let twin = |other: &Variant| other.family == variant.family && other.looks_like(&variant);
        variants.iter().position(twin).unwrap_or_else(|| {
            variants.push(variant);
            variants.len() - 1
        })
    };
    let selection = Selection::Fixed(placed.into_iter().map(index_of).collect());
    FloorLayout::Copied(Tower {
        span: spec.span.clone(),
        shape,
        copier: spec.copier,
        variants,
        selection,
        rooms,
    })
}
