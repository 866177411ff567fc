//! What the project's own tests ask of a built level beyond the public interface. It is no part of
//! that. With these, the tests that need the whole compiler share one build of it.

use crate::BuiltLevel;
use crate::build::plays::Plays;

/// Whether the contracts of the level's tower add up to a proof.
pub fn has_proof(level: &BuiltLevel) -> bool {
    level.tower().is_some_and(|tower| tower.gaps.is_empty())
}

/// The first of the game's seeds up to `last` that the plan of a proof does not win, and whether a
/// short search does.
pub fn first_refutation(level: &BuiltLevel, last: u32) -> Option<(u32, bool)> {
    let plays = Plays::of(level).expect("a built level can be read");
    let seed = (1..=last).find(|&seed| !plays.is_won_by_witnesses(seed))?;
    Some((seed, plays.win(seed, 5).is_ok()))
}
