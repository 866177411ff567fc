//! Whether a finished tower can be climbed.

use std::collections::BTreeSet;
use std::fmt;

use super::{Block, Placed, Shape, Slot};
use crate::map::{Demand, Route};
use crate::model::element::Element;
use crate::model::sorted::VecSet;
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

/// Checks that `placed` has a route, or at least openings and keys that lead from the player to an
/// exit, in any direction.
pub(crate) fn way_up(placed: &Placed<'_>) -> Result<(), Stuck> {
    let has_route = || Route::through(&placed.map(), Demand::default()).is_ok();
    flood(placed).or_else(|stuck| has_route().then_some(()).ok_or(stuck))
}

fn flood(placed: &Placed<'_>) -> Result<(), Stuck> {
    let (start, _) = placed.start().ok_or(Stuck::NoPlayer)?;
    let mut held: VecSet<&str> = VecSet::new();
    // A key opens gates that the walk has already met, so it starts again with each new one.
    loop {
        let had = held.len();
        let mut entered = VecSet::from([(start, Port::Start)]);
        let mut pending = vec![(start, Port::Start)];
        while let Some((block, entry)) = pending.pop() {
            let (_, variant) = placed.at(block.first);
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
                if crosses(Port::Door(opening.side, opening.cells.start)) {
                    let met = opening.cells.clone().filter_map(|at| {
                        let (next, Port::Door(side, at)) =
                            placed.beyond(block, Port::Door(opening.side, at))?
                        else {
                            return None;
                        };
                        let met = placed.at(next.first).1.crossings.opening_at(side, at)?;
                        Some((next, Port::Door(side, met.cells.start)))
                    });
                    pending.extend(met.filter(|&door| entered.insert(door)));
                }
            }
        }
        if held.len() == had {
            let (highest, _) = entered.last().copied().unwrap_or((start, Port::Start));
            let has_exit = placed.variants().any(|variant| variant.crossings.has_exit());
            return Err(if has_exit {
                Stuck::At(placed.shape, highest.first)
            } else {
                Stuck::NoExit
            });
        }
    }
}

/// A room of `placed` that no chain of crossings from the player leads into.
pub(crate) fn unreachable_room(placed: &Placed<'_>) -> Option<Block> {
    let mut pending = vec![(placed.start()?.0, Port::Start)];
    let (mut tried, mut entered) = (VecSet::new(), VecSet::new());
    while let Some((block, entry)) = pending.pop() {
        let crossings = placed.at(block.first).1.contract.crossings.iter();
        for crossing in crossings.filter(|it| it.ends.from == entry) {
            entered.insert(block);
            pending.extend(placed.beyond(block, crossing.ends.to).filter(|&it| tried.insert(it)));
        }
    }
    placed.rooms().map(|(block, _)| block).find(|block| !entered.contains(block))
}

fn names<'a>(
    keys: &'a VecSet<Element>,
    words: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a str> {
    words.iter().map(String::as_str).chain(keys.iter().map(|key| -> &str { key.token() }))
}
