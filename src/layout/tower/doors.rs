//! The places along a chunk's sides at which a way may pass from one slot to the next.

use super::{Shape, Variant};
use crate::model::grid::Direction;

/// The offsets worth telling apart on `side` and the side that faces it.
///
/// An offset is left out if another lies in the same opening of every chunk that is open there.
/// Where all chunks have their openings in one place, one offset is left.
pub(super) fn doors(shape: Shape, variants: &[Variant], side: Direction) -> Vec<i32> {
    let length = if side.is_horizontal() { shape.chunk.height } else { shape.chunk.width };
    let openings =
        |side, at| variants.iter().map(move |variant| variant.crossings.opening_at(side, at));
    let both = |at| openings(side, at).chain(openings(side.opposite(), at));
    let covers = |wide, narrow| both(wide).zip(both(narrow)).all(|(w, n)| n.is_none() || n == w);
    let replaced = |at| {
        (0..length)
            .any(|other| other != at && covers(other, at) && (other < at || !covers(at, other)))
    };
    (0..length).filter(|&at| both(at).any(|opening| opening.is_some()) && !replaced(at)).collect()
}
