//! What is said when there is no map.

use rndtower::diag::ErrorKind::{BadInput, CheckFailed};

use super::project::{BOSS, HALL, Painting, Project, SPAWN};
use crate::support::rndtower;

const CROSS: Painting = ("cross", "plain", "##M##/#...#/F...M/#...#/##M##");

#[test]
fn rules_that_cannot_add_up_are_named() {
    let project = Project::new(&[SPAWN, HALL, BOSS]);
    for (keys, reason) in [
        (
            "types.boss = { least = 2, most = 1 }",
            "no map can keep the rule `boss = { least = 2, most = 1 }`",
        ),
        (
            "types.boss = { least = 1, least_distance = 12 }",
            "least_distance = 12 }` takes more rooms",
        ),
        ("types.boss.least = 6\ntypes.plain.least = 6", "the rules ask for 13"),
        ("repeat = false", "only 3 rooms can be used"),
        ("types.plain.most = 4", "there are at most 5"),
        ("types.plain.in_a_row = 3", "the connectors lead to at most 5 rooms"),
        ("types.plain.most_distance = 7", "the connectors lead to at most 9 rooms"),
        ("types.boss.least = 2", "at most 1 room for the rule `boss = { least = 2 }`"),
    ] {
        project.fails(keys, CheckFailed, &["a map of 12 rooms is impossible", reason]);
    }
}

#[test]
fn a_connector_without_a_partner_is_named_by_its_pixel() {
    let wide = ("wide", "plain", "####/F..M/F..M/####");
    let parts = [
        "the male connector of `home` at pixel 4,1 of",
        "no female connector of length 1 faces left",
    ];
    Project::new(&[SPAWN, wide]).fails("rooms = 3", CheckFailed, &parts);
}

#[test]
fn a_room_that_fits_nowhere_is_proved_impossible_among_endless_combinations() {
    let boss = ("lair", "boss", "####/F..#/F..#/####");
    let parts = ["is impossible", "`lair` at pixel 0,9 of", "needs a male one of length 2"];
    let keys = "rooms = 300\nrotate = true\ntypes.boss.least = 1";
    Project::new(&[SPAWN, CROSS, boss]).fails(keys, CheckFailed, &parts);
}

#[test]
fn a_search_that_tries_everything_says_what_stood_in_the_way() {
    // Three right turns lead back to the spawn room.
    let turn = ("turn", "plain", "#####/#...#/F...#/#...#/##M##");
    let parts =
        ["is impossible: every combination fails", "1 would overlap", "the furthest had 4 rooms"];
    Project::new(&[SPAWN, turn]).fails("rooms = 6\nrotate = true", CheckFailed, &parts);
}

#[test]
fn giving_up_is_not_called_impossible() {
    // Only 24 rooms of a grid lie within four doors of the spawn room; a tree would have 40.
    let keys = "rooms = 36\nrotate = true\ntypes.plain.most_distance = 4\nsearch_limit = 20000";
    let project = Project::new(&[SPAWN, CROSS]);
    project.fails(
        keys,
        CheckFailed,
        &["gave up at the search limit", "raise `search_limit`", "tried "],
    );
    assert!(!project.build(keys, 1).unwrap_err().to_string().contains("impossible"));
}

#[test]
fn a_map_needs_a_spawn_room() {
    Project::new(&[HALL]).fails("", BadInput, &["no spawn room"]);
}

#[test]
fn the_command_exits_with_1_and_writes_nothing() {
    let project = Project::new(&[SPAWN, BOSS]);
    project.write("tower.toml", "[stitch]\nmap = 'map.json'\nrooms = 3");
    let run = rndtower(project.path(), ["build", "tower.toml", "-o", "out"]);
    assert_eq!(run.status, 1, "{run:?}");
    assert!(!project.path().join("out").exists());
}
