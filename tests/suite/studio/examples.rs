//! What the shipped examples promise: they build cleanly, can be won, and are no stroll.

use rndtower::Manifest;
use rndtower::diag::Diagnostics;
use rndtower::verify::{Difficulty, FloorReport, Verdict, VerifyOptions, verify};

use crate::support::{project, shipped};

/// Each floor of the manifest at `path`, over `seeds` seeds. It has to give no warning.
fn floors(path: &str, seeds: u32) -> Vec<FloorReport> {
    let mut warnings = Diagnostics::new();
    let manifest = Manifest::load(&project(path), &mut warnings).unwrap();
    let mut options = VerifyOptions::default();
    options.seeds = seeds;
    let report = verify(&manifest, &options, &|_| {}, &mut warnings).unwrap();
    assert!(report.ok, "{report}");
    assert_eq!(warnings.to_string(), "");
    report.floors
}

fn difficulty(floor: &FloorReport) -> &Difficulty {
    floor.solving.as_ref().and_then(|solving| solving.difficulty.as_ref()).unwrap()
}

fn is_seldom_won_by_walking(floor: &FloorReport) -> bool {
    20 * difficulty(floor).won_by_walking <= difficulty(floor).plays
}

#[test]
fn the_main_tower_is_proved_and_takes_time() {
    let tower = floors("levels/tower.toml", 60).remove(0);
    assert_eq!(tower.winnable.verdict, Verdict::Proved, "{tower}");
    assert!(tower.chunks.len() >= 60, "{} rooms", tower.chunks.len());
    assert!(is_seldom_won_by_walking(&tower) && difficulty(&tower).median >= 45, "{tower}");
}

#[test]
fn from_the_third_of_ten_floors_walking_is_not_enough() {
    let floors = floors("levels/ten-floors.toml", 20);
    assert_eq!(floors.len(), 10);
    floors[2..].iter().for_each(|floor| assert!(is_seldom_won_by_walking(floor), "{floor}"));
}

#[test]
fn every_room_of_the_puzzle_shaft_takes_more_than_walking() {
    let shaft = floors("levels/puzzles.toml", 20).remove(0);
    assert_eq!(shaft.winnable.verdict, Verdict::Proved, "{shaft}");
    // A key that was found further down can leave one gate with nothing to do.
    assert!(difficulty(&shaft).rooms_beyond_walking > difficulty(&shaft).rooms - 0.5, "{shaft}");
}

#[test]
fn the_tower_starter_is_proved() {
    let (set, warnings) = shipped("starters/tower/tower.toml");
    assert_eq!((set.levels[0].winnable.verdict, &*warnings), (Verdict::Proved, ""));
}
