//! Saying which chunk is missing when no tower can be laid out.

use std::collections::{BTreeMap, BTreeSet};

use super::explore::Explorer;
use super::way_state::{Transition, WayState};
use super::{Extent, misses};
use crate::diag::Diagnostic;
use crate::model::grid::Direction;
use crate::source::chunk::{Port, Role};

pub(super) const BRANCHES: &str = "with `reachable_side_rooms`, a room needs an opening towards each slot off the way on its left and right, all at one height, and a way there and back";

pub(super) const BIG_ROOMS: &str = "the way comes into a big room in its first row of slots and leaves from its last, by openings that line up with those of the small rooms";

/// `needs_retries` says that the game is to draw, and that only the compiler could: it may try again.
pub(super) fn explain(
    explorer: &Explorer<'_>,
    states: &BTreeMap<WayState, Vec<Transition>>,
    needs_retries: bool,
) -> Diagnostic {
    let error = what_is_missing(explorer, states);
    let error = match (needs_retries, explorer.rules.identical_neighbours) {
        (false, _) => error,
        (true, true) => error.note("the chunks that fit appear at most once, and the game cannot draw again when they have run out"),
        (true, false) => error.note("without identical neighbours, the game needs one more chunk for a slot than the slot has neighbours drawn before it, or one with `appears = exactly once`"),
    };
    if explorer.rules.reachable_side_rooms { error.note(BRANCHES) } else { error }
}

fn what_is_missing(
    explorer: &Explorer<'_>,
    states: &BTreeMap<WayState, Vec<Transition>>,
) -> Diagnostic {
    let variants = explorer.variants;
    let endings = states.values().flatten().filter(|step| step.next.is_none());
    let best =
        endings.map(|step| step.marks).max_by_key(|it| (it & explorer.all_required()).count_ones());
    let missing = best.and_then(|it| explorer.required.get(it.trailing_ones() as usize));
    let Some(&family) = missing else { return dead_end(explorer, states) };

    let variant = variants.iter().find(|variant| variant.family == family).unwrap_or(&variants[0]);
    let miss = variant.contract.misses.first().filter(|_| variant.contract.crossings.is_empty());
    let chunk = &variant.chunk;
    let error = Diagnostic::error(format!(
        "no way up has room for `{}`, which must appear exactly once",
        chunk.name
    ))
    .maybe_at(chunk.span.as_ref())
    .note(match chunk.role {
        Role::Side => "a required side chunk goes beside the way, one to a row",
        _ if chunk.rules.key_distance.is_some() => "its key has to lie on the way, as many doors before it as `key_distance` says",
        _ if variant.closes_row() => "a chokepoint comes after its key and before the last row, and the other rooms of its row are walled up",
        _ if !chunk.rules.needs.is_empty() => "a room that gives what it needs has to lie on the way before it",
        _ if variant.extent != Extent::ONE => BIG_ROOMS,
        _ => "a required chunk lies on the way, so the way has to cross it",
    })
    .hint("check its openings and its `rows`, or make the tower larger");
    miss.into_iter().fold(error, |error, miss| misses::explain(error, variant, miss))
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
    if shape.columns > 1 && !explorer.has_filler[slot.row][0] {
        return Diagnostic::error(format!(
            "no chunk fits the slots off the way in row {} from the {}",
            slot.row + 1,
            shape.ends().0
        ))
        .hint(match explorer.rules.identical_neighbours {
            true => "add a path or side chunk that may appear often, and in that row",
            false => {
                "without identical neighbours, a slot needs three chunks that may appear often"
            }
        });
    }
    let is_top = slot.row + 1 == shape.rows;
    let (near, far) = shape.ends();
    let far_opening = format!("a {far} opening");
    let (role, goal) = match (state.entry, is_top) {
        (Port::Start, true) if shape.columns == 1 => ("a start", "an exit in the same chunk"),
        (Port::Start, true) => {
            ("a start", "a side opening, and on through an exit chunk that is open there")
        }
        (Port::Start, false) => ("a start", far_opening.as_str()),
        (_, true) => ("an exit", "the exit"),
        (_, false) => ("a path", far_opening.as_str()),
    };
    let from = match state.entry {
        Port::Door(_, offset) => format!("a {near} opening at cell {} from the left", offset + 1),
        _ => "the player".to_owned(),
    };
    let mut error = Diagnostic::error(format!("no chunk fits the slot in {}", shape.name(slot)))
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
    let rooms = explorer.variants.iter().filter(|variant| variant.fits_row(slot.row));
    let tried =
        rooms.flat_map(|variant| variant.contract.misses.iter().map(move |miss| (variant, miss)));
    let leads_on =
        |to: Port| if is_top { to == Port::Exit } else { to.side() == Some(shape.heading) };
    let tried = tried.filter(|(_, miss)| miss.ends.from == state.entry);
    if let Some((variant, miss)) =
        tried.min_by_key(|(_, miss)| (!leads_on(miss.ends.to), miss.distance))
    {
        error = misses::explain(
            error.note(format!("the nearest miss is `{}`", variant.chunk.name)),
            variant,
            miss,
        );
    }
    error.hint("draw such a chunk, or check the `role`, `rows`, `floors` and `difficulty` of those that you have")
}
