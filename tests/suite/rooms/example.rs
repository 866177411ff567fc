//! `levels/keep.toml`, which uses all that a room can bring along.

use rndtower::diag::Diagnostics;
use rndtower::{BuildOptions, Manifest};

use crate::support::project;

#[test]
fn the_keep_builds_without_a_warning_and_wakes_within_a_second() {
    let warnings = &mut Diagnostics::new();
    let manifest = Manifest::load(&project("levels/keep.toml"), warnings).unwrap();
    // Its two towers require a proof.
    let set = rndtower::build(&manifest, &BuildOptions::default(), warnings).unwrap();
    assert_eq!(warnings.to_string(), "");
    let frames = Vec::from_iter(set.levels.iter().map(|it| it.ready_frame));
    assert_eq!(frames, [Some(27), Some(29), Some(0), Some(0)]);
    assert!(set.levels.iter().all(|it| it.tape.is_some()));
}
