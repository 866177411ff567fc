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

/// Like `assert_eq!`, but shows only the lines that differ: a level's debug form is long.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(found: &T, expected: &T, what: impl Debug) {
    if found != expected {
        let (found, expected) = (format!("{found:#?}"), format!("{expected:#?}"));
        let diff = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
        panic!("{what:?} differs:\n{}", diff.lines().take(40).collect::<Vec<_>>().join("\n"));
    }
}
