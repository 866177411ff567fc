//! Nothing that cannot be won is written, and nothing is called proved that can be lost.

use std::path::PathBuf;

use rndtower::verify::Verdict::{Proved, Sampled};

use super::{Judged, PLAIN, column, refused, room, tower};
use crate::support::{Folder, project};

fn case(manifest: &str) -> PathBuf {
    project(&format!("tests/cases/{manifest}.toml"))
}

#[test]
fn what_is_hopeless_is_refused_with_its_cause_even_without_plays() {
    for (manifest, cause) in [
        ("unwinnable-exit-0/tower", "the exit needs 99 gems, and the player can get at most 4"),
        ("unwinnable-exit-0/no-exit", "this tower has no exit"),
        ("unwinnable-exit-0/no-player", "this tower has no player"),
        ("unwinnable-exit-0/walled", "the exit at 3,1 is walled off"),
        ("slow-hopeless-time/tower", "`time` is 1, and the walk to the exit alone takes 2"),
    ] {
        refused(&case(manifest), &[cause, "`require = \"nothing\"` builds it"]);
        let run =
            Folder::with(&[]).run(&format!("build {} -o out --no-tapes", case(manifest).display()));
        assert!(run.status == 1 && run.stderr.contains(cause), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn what_cannot_be_won_can_still_be_played() {
    let folder = Folder::with(&[]);
    let command = format!("play {} --install-only", case("unwinnable-exit-0/no-exit").display());
    let run = folder.command(&command).env("HOME", folder.path("")).output().unwrap();
    let warnings = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && warnings.contains("this tower has no exit"), "{warnings}");
}

#[test]
fn a_rare_outcome_that_cannot_be_won_is_found() {
    let manifest = case("sampled-but-unwinnable/tower");
    refused(&manifest, &["`c2` has drawn sand here", r#"rows = [["roof"], ["c2"], ["porch"]]"#]);
    let run = Folder::with(&[]).run(&format!("verify {} --seeds 2", manifest.display()));
    assert!(run.status == 1 && run.stdout.contains("failed: 1 of 3"), "{run:?}");
}

#[test]
fn a_rare_room_that_cannot_be_won_is_found() {
    let reaper = "element reaper { after 1 seconds: kill player any }\nlegend { 'X' = reaper }\n";
    let rare = room("rare", "role = side", "#######/#..X..#/#.....#/#######");
    let open = "###.###/......./#.....#/###.###";
    let rooms = [
        room("start", "role = start", "###.###/......./#..@..#/#######"),
        room("top", "role = exit", "#######/......./#..E..#/###.###"),
        room("hall", "weight = 1000", open),
    ];
    let folder = tower(&[reaper, &rare, &rooms.concat()].concat(), (2, 5), "");
    folder.edit("rooms.chunk", "role = side", "role = side; rows = 1");
    refused(&folder.path("tower.toml"), &["the game can draw this tower", "\"rare\""]);
}

#[test]
fn a_room_that_no_floor_can_draw_is_refused_where_its_way_stops() {
    let words = ["`puzzle` can never be drawn", "steelwall in column 4, row 3", "`role = side`"];
    refused(&case("room-left-out/tower"), &words);
}

#[test]
fn a_room_that_only_one_floor_cannot_cross_is_a_warning() {
    let store = room("store", "legend { 'O' = sokoban_object }", "###.###/#O....#/#.....#/###.###");
    let floors = "[[floor]]\n[[floor]]\nlevel.sokoban_objects_needed = false";
    let folder = column(&(store + PLAIN), 3, floors);
    assert!(folder.ok("build tower.toml -o out").stderr.contains("another floor can draw it"));
}

#[test]
fn a_default_that_leaves_no_tower_is_named() {
    let hard = room("hard", "difficulty = 2", "###.###/#.....#/#.....#/###.###");
    let easy = room("easy", "difficulty = 1; role = side", "#######/#.....#/#.....#/#######");
    let folder = column(&(hard + &easy), 3, "");
    folder.edit("tower.toml", "chunks =", "levels = 3\nchunks =");
    refused(&folder.path("tower.toml"), &["unless `difficulty` is set", "`difficulty = [2, 2]`"]);

    let folder = column(PLAIN, 3, "");
    folder.edit("tower.toml", "chunks_per_row = 1", "");
    folder.edit("rooms.chunk", "chunk plain {", "chunk plain { appears = at most once");
    refused(&folder.path("tower.toml"), &["`chunks_per_row = 1`"]);
}

#[test]
fn a_gem_that_slips_off_the_steel_below_is_a_leak() {
    Judged::of(&case("em-gem-slips-off-steel/tower")).is(Proved);
}

#[test]
fn every_first_heading_of_a_custom_element_is_played() {
    refused(&case("ce-random-start/tower"), &["`crossing` can never be drawn"]);
}

#[test]
fn a_player_who_would_arrive_in_a_deadly_touch_is_refused() {
    let run = Folder::with(&[])
        .run(&format!("build {} -o out", case("thorn-beside-start/tower").display()));
    assert!(run.status == 2 && run.stderr.contains("in `thicket`, the player arrives"), "{run:?}");
    Judged::of(&case("thorn-beside-start/baked")).is(Proved);
}

#[test]
fn what_an_explosion_in_a_sealed_room_leaves_prevents_a_proof() {
    let rooms = [
        room("start", "role = start", "###.###/......./#..@..#/#######"),
        room("top", "role = exit", "#######/......./#..E..#/###.###"),
        room("hall", "", "###.###/......./#.....#/###.###"),
        room("cage", "role = side", "#######/#Y   o#/##### #/#######"),
    ];
    let contents = "yamyam_contents = '[_ _ _, _ player_1 _, _ _ _]'";
    let folder = tower(&rooms.concat(), (2, 2), contents);
    folder.edit("rooms.chunk", "#Y   o#", "#Y  .o#");
    assert_eq!(Judged::folder(&folder).is(Sampled).built.chunks, ["cage"]);
}
