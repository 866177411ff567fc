//! `levels/keep.toml`, which uses all that a room can bring along.

use crate::support::shipped;

#[test]
fn the_keep_builds_without_a_warning_and_wakes_within_a_second() {
    // Its two towers require a proof.
    let (set, warnings) = shipped("levels/keep.toml");
    assert_eq!(warnings, "");
    let frames = Vec::from_iter(set.levels.iter().map(|it| it.ready_frame));
    assert_eq!(frames, [Some(27), Some(29), Some(0), Some(0)]);
    assert!(set.levels.iter().all(|it| it.tape.is_some()));
}
