//! Whether a finished tower can be climbed.

use std::collections::BTreeSet;
use std::fmt;

use super::{Demand, Route, Shape, Slot, Variant};
use crate::model::element::Element;
use crate::source::chunk::Port;

/// Why a tower cannot be climbed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stuck {
    NoPlayer,
    NoExit,
    /// The farthest slot that the player gets to.
    At(Shape, Slot),
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPlayer => f.write_str("has no player, and so no way up"),
            Self::NoExit => f.write_str("has no exit"),
            Self::At(shape, slot) => write!(
                f,
                "has no way {} to its exit; the way ends in {}",
                shape.heading,
                shape.name(*slot)
            ),
        }
    }
}

/// Checks that the tower that has `placed` in its slots has a route, or at least openings and keys
/// that lead from the player to an exit, in any direction.
pub(crate) fn way_up(shape: Shape, placed: &[&Variant]) -> Result<(), Stuck> {
    let has_route = || Route::through(shape, placed, Demand::default()).is_some();
    flood(shape, placed).or_else(|stuck| has_route().then_some(()).ok_or(stuck))
}

fn flood(shape: Shape, placed: &[&Variant]) -> Result<(), Stuck> {
    let in_slot = |slot| placed[shape.index(slot)];
    let start = shape.slots().filter(|&slot| in_slot(slot).players() > 0);
    let start = start.max_by_key(|&slot| shape.rect(slot).origin).ok_or(Stuck::NoPlayer)?;
    let mut held: BTreeSet<&str> = BTreeSet::new();
    // A key opens gates that the walk has already met, so it starts again with each new one.
    loop {
        let had = held.len();
        let mut entered = BTreeSet::from([(start, Port::Start)]);
        let mut pending = vec![(start, Port::Start)];
        while let Some((slot, entry)) = pending.pop() {
            let variant = in_slot(slot);
            let mut crosses = |exit| {
                let rules = &variant.chunk.rules;
                let walk = variant.crossings.between(entry, exit);
                let walk = walk
                    .filter(|walk| names(&walk.needs, &rules.needs).all(|key| held.contains(key)));
                walk.map(|walk| held.extend(names(&walk.gives, &rules.gives))).is_some()
            };
            if crosses(Port::Exit) {
                return Ok(());
            }
            for opening in variant.crossings.openings() {
                let (side, facing) = (opening.side, opening.side.opposite());
                let leaves = crosses(Port::Door(side, opening.cells.start));
                let Some(next) = shape.neighbour(slot, side).filter(|_| leaves) else { continue };
                let met = opening
                    .cells
                    .clone()
                    .filter_map(|at| in_slot(next).crossings.opening_at(facing, at));
                let doors = met.map(|met| (next, Port::Door(facing, met.cells.start)));
                pending.extend(doors.filter(|&door| entered.insert(door)));
            }
        }
        if held.len() == had {
            let highest = entered.last().map_or(start, |&(slot, _)| slot);
            let has_exit = placed.iter().any(|variant| variant.crossings.has_exit());
            return Err(if has_exit { Stuck::At(shape, highest) } else { Stuck::NoExit });
        }
    }
}

fn names<'a>(
    keys: &'a BTreeSet<Element>,
    words: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a str> {
    words.iter().map(String::as_str).chain(keys.iter().map(|key| -> &str { key.token() }))
}
