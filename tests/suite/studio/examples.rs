//! What the shipped examples promise: they build cleanly, can be won, and are no stroll.

use std::collections::BTreeSet;

use rndtower::sim::Simulation;
use rndtower::verify::{Cause, Difficulty, FloorReport, Verdict};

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
fn the_roguelike_is_one_level_that_walking_does_not_win() {
    let run = floors("levels/roguelike.toml", 10);
    assert!(run.len() == 1 && difficulty(&run[0]).won_by_walking == 0, "{}", run[0]);
    assert_eq!(run[0].solving.as_ref().map(|it| it.solved), Some(10));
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
fn nobody_falls_past_the_gems_of_the_keep() {
    let (report, _) = verified(&project("levels/keep.toml"), |it| (it.traps, it.solve) = (true, 0));
    let traps = report.floors[1].traps.as_ref().unwrap();
    assert!(traps.iter().all(|it| it.cause == Cause::Room), "{}", report.floors[1]);
}

#[test]
fn a_new_tower_is_proved_and_is_not_overwritten() {
    let folder = Folder::starter("tower");
    let build = folder.ok("build tower.toml -o out");
    assert!(build.stdout.contains("\n  proved") && build.stderr.is_empty(), "{build:?}");
    folder.refuses("new .", "exists already");
}

#[test]
fn the_main_menu_shows_a_play_and_the_game_starts_without_it() {
    for layout in ["tower", "dungeon", "stitch"] {
        let set = Folder::starter(layout).build(1);
        let (level, area) = (set.levels[0].level().unwrap(), set.levels[0].play_area);
        let cells = Vec::from_iter(level.map.iter().filter(|it| area.contains(it.0)));
        let looks = cells.iter().filter(|it| it.0.y < 34).filter_map(|it| level.group(*it.1));
        let looks = BTreeSet::from_iter(looks.filter_map(|it| it.graphic.get()));
        assert!(looks.len() >= 5, "{layout}: {looks:?}");

        let start = Simulation::new(&level, 1).unwrap();
        assert!(
            cells.iter().all(|it| start.element(it.0).is_some_and(|it| !looks.contains(&it)
                || it.token().contains("steel")
                || it.token().contains("empty"))),
            "{layout}"
        );
        assert!(set.files()["graphics/graphicsinfo.conf"].ends_with(b"anim_mode: none\n"));
    }
}
