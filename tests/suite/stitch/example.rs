//! The example and the starter.

use std::collections::BTreeSet;

use crate::support::{Folder, project, try_build, unplayed};

#[test]
fn the_example_and_the_starter_build_cleanly_with_any_seed() {
    let starter = Folder::seeded_starter("stitch");
    for (manifest, drawn, placed) in
        [(project("levels/stitch.toml"), 19, 18), (starter.path("tower.toml"), 6, 12)]
    {
        let mut used = BTreeSet::new();
        for seed in 1..=16 {
            let (set, warnings) = try_build(&manifest, &unplayed(seed));
            assert_eq!(warnings, "");
            let [level] = &set.unwrap().levels[..] else {
                panic!("seed {seed} takes several levels")
            };
            assert_eq!(level.rooms.len(), placed);
            used.extend(level.rooms.iter().map(|room| room.chunk.clone()));
        }
        assert_eq!(used.len(), drawn);
    }
}

#[test]
fn a_new_project_builds_as_it_is() {
    let folder = Folder::with(&[]);
    folder.ok("new caves --layout stitch");
    let report = folder.ok("build caves/tower.toml -o out --json").json();
    assert_eq!(report["levels"][0]["stored_map"]["of"], 400, "{report}");
}
