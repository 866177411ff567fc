//! Saying which chunk is missing when no tower can be laid out.

use std::collections::{BTreeMap, BTreeSet};

use super::explore::{Explorer, FILLER, Transition, WayState};
use super::{Shape, Variant};
use crate::diag::Diagnostic;
use crate::model::grid::Direction;
use crate::source::chunk::{Port, Role};

/// `needs_retries` says that the game is to draw, and that only the compiler could: it may try again.
pub(super) fn explain(
    explorer: &Explorer<'_>,
    states: &BTreeMap<WayState, Vec<Transition>>,
    needs_retries: bool,
) -> Diagnostic {
    let variants = explorer.variants;
    if needs_retries {
        return dead_end(explorer, states)
            .note("the chunks that fit appear at most once, and the game cannot draw again when they have run out");
    }
    let endings = states.values().flatten().filter(|step| step.next.is_none());
    let Some(best) = endings
        .map(|step| step.marks)
        .max_by_key(|marks| (marks & explorer.all_required()).count_ones())
    else {
        return dead_end(explorer, states);
    };
    let family = explorer.required[best.trailing_ones() as usize];
    let chunk =
        &variants.iter().find(|variant| variant.family == family).unwrap_or(&variants[0]).chunk;
    Diagnostic::error(format!(
        "no way up has room for `{}`, which must appear exactly once",
        chunk.name
    ))
    .maybe_at(chunk.span.as_ref())
    .note(match chunk.role {
        Role::Side => "a required side chunk goes beside the way, one to a row",
        _ => "a required chunk lies on the way, so the way has to cross it",
    })
    .hint("check its openings and its `rows`, or make the tower larger")
}

/// The slot at which the way comes into the highest row that it reaches.
fn dead_end(explorer: &Explorer<'_>, states: &BTreeMap<WayState, Vec<Transition>>) -> Diagnostic {
    let shape = explorer.shape;
    let entries = || states.keys().filter(|state| state.opens_row());
    let highest = entries().map(|state| state.slot().row).max();
    let Some(&state) = entries().find(|state| Some(state.slot().row) == highest) else {
        return Diagnostic::error("no slot can hold the start");
    };
    let slot = state.slot();
    if shape.columns > 1 && !explorer.serves(FILLER, slot.row) {
        return Diagnostic::error(format!(
            "no chunk fits the slots off the way in row {} from the bottom",
            slot.row + 1
        ))
        .hint("add a path or side chunk that may appear often, and in that row");
    }
    let is_top = slot.row + 1 == shape.rows;
    let (role, goal) = match (state.entry, is_top) {
        (Port::Start, true) if shape.columns == 1 => ("a start", "an exit in the same chunk"),
        (Port::Start, true) => {
            ("a start", "a side opening, and on through an exit chunk that is open there")
        }
        (Port::Start, false) => ("a start", "a top opening"),
        (_, true) => ("an exit", "the exit"),
        (_, false) => ("a path", "a top opening"),
    };
    let from = match state.entry {
        Port::Door(_, offset) => format!("a bottom opening at cell {} from the left", offset + 1),
        _ => "the player".to_owned(),
    };
    let mut error = Diagnostic::error(format!("no chunk fits the slot in {slot}"))
        .note(format!("it needs {role} chunk that leads from {from} to {goal}"));
    let sideways: BTreeSet<_> = (states.iter())
        .filter(|(other, transitions)| other.slot().row == slot.row && transitions.is_empty())
        .filter_map(|(other, _)| match other.entry {
            Port::Door(side @ (Direction::Left | Direction::Right), offset) => {
                Some(format!("a {side} opening at cell {} from the top", offset + 1))
            }
            _ => None,
        })
        .collect();
    if !sideways.is_empty() {
        let sideways = Vec::from_iter(sideways).join(", or from ");
        error = error.note(format!(
            "the way can move along that row, but no chunk leads to {goal} from {sideways}"
        ));
    }
    error.hint("draw such a chunk, or check the `role`, `rows`, `floors` and `difficulty` of those that you have")
}

/// Why no tower holds `variant`.
pub(super) fn why_unused(variant: &Variant, shape: Shape) -> &'static str {
    let rules = &variant.chunk.rules;
    match variant.chunk.role {
        _ if !(0..shape.rows).any(|row| variant.fits_row(row)) => "the tower has none of its rows",
        Role::Side => "this tower has no slot off the way",
        _ if !rules.needs.is_empty() => "no way gets what it needs and then crosses it",
        Role::Start => "no way up begins at its player",
        Role::Exit => "no way up ends at its exit",
        Role::Path => "no way up crosses it",
    }
}
