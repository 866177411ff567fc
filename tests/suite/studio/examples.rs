//! What the shipped examples promise: they build cleanly, can be won, and are no stroll.

use rndtower::verify::{Difficulty, FloorReport, Verdict};

use crate::support::{Folder, project, shipped, verified};

/// Each floor of the manifest at `path`, over `seeds` seeds. It has to give no warning.
fn floors(path: &str, seeds: u32) -> Vec<FloorReport> {
    let (report, warnings) = verified(&project(path), |it| it.seeds = seeds);
    assert_eq!(warnings, "");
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

/// It uses all that a room can bring along.
#[test]
fn the_keep_builds_without_a_warning_and_wakes_within_a_second() {
    // Its two towers require a proof.
    let (set, warnings) = shipped("levels/keep.toml");
    assert_eq!(warnings, "");
    let frames = Vec::from_iter(set.levels.iter().map(|it| it.ready_frame));
    assert_eq!(frames, [Some(27), Some(29), Some(0), Some(0)]);
    assert!(set.levels.iter().all(|it| it.tape.is_some()));
}

#[test]
fn a_new_tower_is_proved_and_is_not_overwritten() {
    let folder = Folder::starter("tower");
    let build = folder.ok("build tower.toml -o out");
    assert!(build.stdout.contains("\n  proved") && build.stderr.is_empty(), "{build:?}");
    folder.refuses("new .", "exists already");
}
