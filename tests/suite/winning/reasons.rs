//! A reason for `sampled` names the element, its cell, and where it can go.

use super::maps::{LAIR, map};
use super::{PLAIN, column, room};
use crate::support::Folder;

#[track_caller]
fn has_reason(folder: &Folder, reason: &str) {
    folder.write("tower.toml", &format!("require = 'nothing'\n{}", folder.text("tower.toml")));
    let run = folder.ok("build tower.toml -o out --json");
    assert!(run.stdout.contains(reason), "{}", run.stdout);
}

#[test]
fn a_free_creature_is_shown_where_it_is_drawn_however_its_room_lies() {
    let den =
        ["den", "appears = exactly once", "#########/#R      #/#       #/F.......M/#########"];
    let reason =
        "`den`: the robot at 1,1 is free, and does not run in a fixed cycle (rooms.chunk:9:3)";
    for seed in 1..=6 {
        let folder = map(&[den, LAIR], "rooms = 3\nrotate = true\nmirror = true");
        folder.write("tower.toml", &format!("seed = {seed}\n{}", folder.text("tower.toml")));
        has_reason(&folder, reason);
    }
}

#[test]
fn a_leak_names_both_rooms() {
    let idol = room("idol", "appears = exactly once", "###.###/#.....#/#..  Y#/### ###");
    let folder = column(&format!("{PLAIN}{idol}"), 4, "");
    has_reason(&folder, "`idol`: the yamyam at 5,2 can get through the border at 3,3 and into `");
}
