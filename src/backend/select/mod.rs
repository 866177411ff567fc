//! The programs that say which chunk goes into which slot of a tower.
//!
//! Each copies one chunk whenever the copier is ready, row by row from the start's.

mod big_rooms;
mod gem_share;
mod lamps;
mod lottery;
mod painting;
mod towers;
mod way;

use crate::model::sorted::Order;
use crate::source::chunk::Renumbering;
pub(crate) use gem_share::MOST_GEMS;
pub(super) use gem_share::share_of;
pub(super) use lamps::Lamps;
pub(super) use painting::paint_tower;
pub(super) use towers::Towers;
pub(super) use way::Climb;

use self::gem_share::GemShare;
use super::ir::{Canvas, Expr, Program, READY, Register, Signal, Term};
use crate::diag::Diagnostic;
use crate::layout::tower::{Selection, Shape, Shelf, Tower};
use crate::model::grid::Direction;

/// A program, with its ties to the rest of the level.
pub(super) struct Selector {
    pub program: Program,
    pub lamps: Option<Lamps>,
    /// See [`Machine::step`](super::Machine::step).
    pub step: Option<[Signal; 2]>,
    /// Holds the gem goal in the end, where that differs from play to play.
    pub gem_goal: Option<Register>,
}

pub(super) fn selector(tower: &Tower, shelves: &[Shelf]) -> Result<Selector, Diagnostic> {
    let shape = tower.shape;
    let mut sites: Vec<_> = shape.slots().map(|slot| shape.rect(slot).origin).collect();
    sites.order();
    let canvas = Canvas { area: shape.size(), shelves: shelves.len(), piece: shape.chunk, sites };
    let mut program = Program::new(canvas);
    let (mut lamps, mut step) = (None, None);
    let share = GemShare::new(&mut program, tower, shelves)?;
    match &tower.selection {
        Selection::Fixed(picks) => fixed(&mut program, shape, &tower.shelves_for(picks)),
        Selection::Player => lamps = Some(Lamps::select(&mut program, shape, share)),
        Selection::Game(_) => {
            let add = |it: &mut Program, shelf: Register, is_on_way: Register| {
                share.inspect(|share| share.add(it, shelf, is_on_way));
            };
            let outlets = way::Outlets {
                site: &|from_top, column| from_top * shape.columns + column,
                add_gems: share.is_some().then_some(&add),
                finish: &|program| finish(program, share),
            };
            let numbers = Renumbering::default();
            let towers = Towers::new([(tower, &numbers)].into_iter());
            step = Some(way::climb(&mut program, &towers, &0.into(), outlets)?.step);
        }
    }
    Ok(Selector { program, lamps, step, gem_goal: share.map(|it| it.gems) })
}

fn fixed(program: &mut Program, shape: Shape, picks: &[usize]) {
    let picks = program.table("picks", picks.iter().copied());
    program.part("selector");
    program.when(READY, |program| fill_next_slot(program, shape, None, |slot| picks.at(slot)));
}

/// Copies to the slots in the order of their indices, and wakes the tower with the last.
fn fill_next_slot(
    program: &mut Program,
    shape: Shape,
    share: Option<GemShare>,
    chunk: impl Fn(Register) -> Expr,
) {
    let slots = shape.slot_count();
    let slot = program.state("slot", slots - 1);
    program.copy(chunk(slot), site(shape, slot / shape.columns, slot % shape.columns));
    share.inspect(|share| share.add(program, chunk(slot), 1));
    program.when(slot.equals(slots - 1), |program| finish(program, share));
    program.set(slot, (slot + 1) % slots);
}

fn finish(program: &mut Program, share: Option<GemShare>) {
    share.inspect(|share| share.settle(program));
    program.wake();
}

/// Rows count from the start's, and sites from the top.
fn site(shape: Shape, row: impl Into<Expr>, column: impl Into<Expr>) -> Expr {
    let from_top =
        if shape.heading == Direction::Up { Expr::from(shape.rows - 1) - row } else { row.into() };
    from_top * shape.columns + column
}
