//! The example and the starter.

use std::collections::BTreeSet;

use rndtower::stitch::Recipes;

use super::project::build;
use crate::support::{project, rndtower};

#[test]
fn the_example_and_the_starter_build_cleanly_with_any_seed() {
    for (manifest, drawn, placed) in
        [("levels/stitch.toml", 19, 18), ("starters/stitch/tower.toml", 6, 12)]
    {
        let mut used = BTreeSet::new();
        for seed in 1..=40 {
            let (set, warnings) = build(&project(manifest), seed, Recipes::default());
            assert_eq!(warnings.to_string(), "");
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
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(rndtower(folder.path(), ["new", "caves", "--layout", "stitch"]).status, 0);
    let run = rndtower(folder.path(), ["build", "caves/tower.toml", "-o", "out", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(report["levels"][0]["rooms"][0]["kind"], "spawn");
}
