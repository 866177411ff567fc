//! The game's files and the text form of levels.

mod commands;
mod corpus;
mod damage;
mod files;
mod generated;
mod old_files;
mod old_levels;

use std::fmt::Debug;

use crate::support::parsed;
use old_files::chunk;

/// Like `assert_eq!`, but shows only where they part: a level's debug form is long.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(found: &T, expected: &T, what: impl Debug) {
    if found != expected {
        let (found, expected) = (format!("{found:#?}"), format!("{expected:#?}"));
        let pairs = found.lines().zip(expected.lines()).skip_while(|(a, b)| a == b);
        let shown: String = pairs.take(20).map(|(a, b)| format!("{a:60} | {b}\n")).collect();
        panic!("{what:?} differs from what is expected, on the right:\n{shown}");
    }
}
