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
mod spec;
mod stock;
mod unfit;
mod way;

pub(crate) use plan::{Chooser, ODDS_RANGE, Plan, Step};
pub(crate) use shape::{Shape, Slot};
pub(crate) use spec::{Copier, Select, Spec};
pub(crate) use stock::Variant;
pub(crate) use way::way_up;

use super::{Area, Laid, Room, Site};
use crate::diag::{Diagnostics, Error, Span};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::rng::Rng;
use crate::source::chunk::{Cell, Fill, Role};

/// A tower for a machine to build.
#[derive(Clone, Debug)]
pub(crate) struct Tower {
    /// Its table in the manifest.
    pub span: Span,
    pub shape: Shape,
    pub copier: Copier,
    /// What the level's library holds.
    pub stock: Vec<Variant>,
    pub choice: Choice,
    /// In the play area's coordinates; none unless the choice is fixed.
    pub rooms: Vec<Room>,
}

/// Who picks the chunks.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    /// The compiler has: an index into the stock for each slot.
    Fixed(Vec<usize>),
    Player,
    Game(Plan),
}

impl Spec {
    pub(super) fn lay_out(
        &self,
        mut site: Site<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Laid, Error> {
        if let Some(rows) = &self.rows {
            let (shape, placed) = fixed::place(self, rows, &site, diagnostics)?;
            let kinds: Vec<_> = placed.iter().map(|variant| variant.chunk.role).collect();
            return Ok(self.finish(shape, placed, &kinds, &mut site.rng));
        }
        let (shape, stock) = stock::gather(self, &site, diagnostics)?;
        let tower = |stock, choice| {
            Laid::Copied(Tower {
                span: self.span.clone(),
                shape,
                copier: self.copier,
                stock,
                choice,
                rooms: Vec::new(),
            })
        };
        let unfit = |error: Error| error.or_at(&self.span);
        match self.select {
            Select::Manual => Ok(tower(stock, Choice::Player)),
            Select::Random => {
                let mut plan = Plan::new(shape, &stock, Chooser::Game).map_err(unfit)?;
                let stock = plan.drop_unused(stock, diagnostics);
                Ok(tower(stock, Choice::Game(plan)))
            }
            Select::Seeded => {
                let plan = Plan::new(shape, &stock, Chooser::Compiler).map_err(unfit)?;
                let drawn = plan.draw_patiently(&stock, &mut site.rng).map_err(unfit)?;
                let placed = drawn.picks.iter().map(|&pick| stock[pick].clone()).collect();
                Ok(self.finish(shape, placed, &drawn.kinds, &mut site.rng))
            }
        }
    }

    /// Draws the weighted cells of the chunks that the compiler has `placed`, one for each slot.
    fn finish(
        &self,
        shape: Shape,
        mut placed: Vec<Variant>,
        kinds: &[Role],
        rng: &mut Rng,
    ) -> Laid {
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
        if self.copier == Copier::Baked {
            return Laid::Areas(vec![Area { cells, rooms, ..Area::default() }]);
        }
        let mut stock: Vec<Variant> = Vec::new();
        let shelve = |variant: Variant| {
            let twin =
                |other: &Variant| other.family == variant.family && other.looks_like(&variant);
            stock.iter().position(twin).unwrap_or_else(|| {
                stock.push(variant);
                stock.len() - 1
            })
        };
        let choice = Choice::Fixed(placed.into_iter().map(shelve).collect());
        Laid::Copied(Tower {
            span: self.span.clone(),
            shape,
            copier: self.copier,
            stock,
            choice,
            rooms,
        })
    }
}
