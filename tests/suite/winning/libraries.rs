//! The libraries in `tests/winning`.

use rndtower::verify::Verdict::{Proved, Sampled};

use super::{Judged, refused};
use crate::support::project;

fn judged(manifest: &str) -> Judged {
    Judged::of(&project(&format!("tests/winning/{manifest}.toml")))
}

#[test]
fn a_port_is_joined_only_to_a_free_cell() {
    judged("port-meets-sand/tower").is(Proved).has_no_warning().draws(&["valve", "dirt"]);
}

#[test]
fn a_gem_that_falls_into_acid_does_not_count() {
    let tower = judged("gem-falls-into-acid/tower").is(Proved).has_no_warning().draws(&["pit"]);
    assert_eq!(tower.gems, [0, 2]);
}

#[test]
fn one_white_key_opens_one_gate() {
    let tower = judged("white-key-used-up/tower").is(Proved).has_no_warning().draws(&["door"]);
    assert!(tower.count("door") <= tower.count("start"));
}

#[test]
fn a_rock_is_kept_from_the_room_that_it_would_plug() {
    judged("rock-from-above/tower").is(Proved).has_no_warning().draws(&["drop", "bend"]);
}

#[test]
fn rooms_are_played_under_the_floors_gravity() {
    judged("gravity-pit/tower").is(Proved).draws(&["pit"]);
    judged("ladders/tower").is(Proved).has_no_warning().draws(&["zigzag", "ledge", "pit"]);
}

#[test]
fn a_room_that_would_keep_the_exit_shut_is_refused_with_the_reason() {
    let refused =
        |name, words| refused(&project(&format!("tests/winning/{name}/tower.toml")), words);
    refused("walled-in-lamp", &["`shrine` can never be drawn", "its lamp"]);
    refused("spare-sokoban-object", &["`store` can never be drawn", "column 2, row 2"]);
}

#[test]
fn puzzles_are_ways_up() {
    judged("push-room/tower").is(Proved).has_no_warning().draws(&["shove", "breach"]);
    let puzzles = ["push", "blast", "sokoban", "lever", "teleporter"];
    let tower = judged("five-puzzles/tower").is(Sampled).has_no_warning().draws(&puzzles);
    assert_eq!(tower.built.chunks, ["lever"]);
}

#[test]
fn a_lever_opens_a_door_in_its_own_room_or_in_another() {
    judged("lever/tower").is(Proved).has_no_warning();
    judged("lever/fixed").is(Proved).has_no_warning();
    judged("lever/needs").is(Proved).has_no_warning().draws(&["lever_room", "door_room"]);
}
