//! The typed model that every phase shares: grids, elements, levels and tapes.

pub(crate) mod defaults;
pub mod element;
pub(crate) mod fingerprint;
pub(crate) mod flood;
pub(crate) mod gait;
pub mod grid;
pub mod level;
pub(crate) mod parallel;
pub(crate) mod passage;
pub(crate) mod rng;
pub(crate) mod sorted;
pub mod tape;

/// The index of `item` in `all`, to which it is added if need be.
pub(crate) fn number_in<T: PartialEq>(all: &mut Vec<T>, item: T) -> usize {
    all.iter().position(|known| *known == item).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}
