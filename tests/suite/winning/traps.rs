//! Traps are found and told apart, and `softlocks = false` draws none of a layout's.

use rndtower::sim::{Outcome, Playback};
use rndtower::solve::{Answer, Options, solve};
use rndtower::tape::Tape;
use rndtower::verify::{Cause, Trap};

use super::maps::{LAIR, map};
use super::{PLAIN, column, refused, room, tower};
use crate::support::{Folder, verified};

const LEGEND: &str =
    "legend { '^' = sp_port_up; '>' = sp_port_right; 'k' = dc_key_white; 'W' = dc_gate_white }\n";

fn valve(others: &str, keys: &str) -> Folder {
    let folder = column(
        &format!("{LEGEND}{}{others}", room("valve", "", "### ###/### ###/###^###/###.###")),
        4,
        keys,
    );
    folder.edit("rooms.chunk", "#..@..#", "#*.@..#");
    folder
}

fn safe(others: &str) -> Folder {
    let rooms = [
        room("start", "role = start", "## ##/# k #/  @  /#####"),
        room("safe", "role = side", "#####/#####/ W * /#####"),
        room("roof", "role = exit", "#####/#E  #/##W##/## ##"),
    ];
    tower(&format!("{LEGEND}{}{others}", rooms.concat()), (2, 2), "")
}

fn pit() -> Folder {
    let rooms = [
        room("start", "role = start", "#######/#     #/  @    /#### ##/#### ##"),
        room("pit", "role = side", "#######/#     #/       /#     #/#######"),
        room("cellar", "role = exit", "#### ##/#     #/  E    /#######/#######"),
    ];
    let folder = tower(&rooms.concat(), (2, 2), "gravity = true");
    folder.edit("tower.toml", "[tower]", "[tower]\ndirection = 'down'");
    folder
}

/// The traps of `folder`. The keys of each leave a living player, with whom the solver does not win.
fn traps(folder: &Folder) -> Vec<(String, Cause)> {
    let (mut report, _) =
        verified(&folder.path("tower.toml"), |it| (it.traps, it.seeds) = (true, 8));
    folder.ok("build tower.toml -o out");
    let (level, traps) = (folder.level("out/001.level"), report.floors.remove(0).traps.unwrap());
    assert!(report.ok);
    for Trap { seed, keys, .. } in &traps {
        let tape = Tape::from_keys(keys, *seed, level.game_version).unwrap();
        let end = Playback::new(&level, &tape).and_then(Playback::finish).unwrap();
        assert!(end.outcome() == Outcome::Playing && end.player().is_some(), "{keys}");
        let mut options = Options::default();
        (options.seed, options.budget) = (*seed, 3);
        options.opening = tape.inputs().map(|it| (it.keys[0], 1)).collect();
        assert!(!matches!(solve(&level, &options).unwrap(), Answer::Solved(_)), "{keys}");
    }
    traps.into_iter().map(|it| (it.chunk, it.cause)).collect()
}

fn one(chunk: &str, cause: Cause) -> [(String, Cause); 1] {
    [(chunk.to_owned(), cause)]
}

#[test]
fn traps_of_the_layout_are_found() {
    assert_eq!(traps(&valve("", "gems_needed = 1")), one("valve", Cause::Layout));
    assert_eq!(traps(&safe("")), one("safe", Cause::Layout));
    assert_eq!(traps(&pit()), one("pit", Cause::Layout));
}

#[test]
fn traps_of_a_room_are_found() {
    let wasted_dynamite = "#######/#  E  #/###=###/#.@!..#/#.....#/#######";
    let falling_rock = "#######/#.o#.E#/#..#..#/##..@.#/#######";
    for rows in [wasted_dynamite, falling_rock] {
        let folder = tower(&room("snare", "role = start", rows), (1, 1), "");
        assert_eq!(traps(&folder), one("snare", Cause::Room), "{rows}");
    }
}

#[test]
fn where_every_move_can_be_undone_there_is_none() {
    assert_eq!(traps(&column(PLAIN, 4, "")), []);
    assert_eq!(traps(&valve("", "")), []);
    let run = column(PLAIN, 3, "").ok("verify tower.toml --traps --seeds 2");
    assert!(run.stdout.contains("traps: 0 found in "), "{run:?}");
}

#[test]
fn the_report_has_each_trap_with_keys_that_render_takes() {
    let folder = valve("", "gems_needed = 1");
    let trap = &folder.ok("verify tower.toml --traps --json").json()["floors"][0]["traps"][0];
    assert_eq!((&trap["chunk"], &trap["cause"]), (&"valve".into(), &"layout".into()));
    let (seed, keys) = (trap["seed"].to_string(), trap["keys"].as_str().unwrap());
    let arguments = ["render", "tower.toml", "--seed", &seed, "--keys", keys, "-o", "trap.gif"];
    crate::support::rndtower(&folder.path(""), arguments).says(0, &[]);
    assert!(folder.ok("verify tower.toml --json").json()["floors"][0].get("traps").is_none());
}

fn forbid(folder: Folder) -> Folder {
    folder.edit("tower.toml", "chunks =", "softlocks = false\nchunks =");
    folder
}

#[test]
fn without_softlocks_a_floor_that_needs_one_is_refused_with_its_rooms() {
    for (folder, room) in
        [(valve("", "gems_needed = 1"), "`valve`"), (safe(""), "`safe`"), (pit(), "`pit`")]
    {
        let folder = forbid(folder);
        refused(&folder.path("tower.toml"), &["no layout is free of softlocks", room]);
        folder.edit("tower.toml", "'random'", "'seeded'");
        refused(&folder.path("tower.toml"), &["no layout is free of softlocks", room]);
    }
}

#[test]
fn without_softlocks_only_the_rooms_that_strand_are_left_out() {
    let harmless = forbid(valve("", ""));
    assert!(!harmless.ok("build tower.toml -o out").stderr.contains("left out"));
    for folder in [
        valve(PLAIN, "gems_needed = 1"),
        safe(&room("closet", "role = side", "#####/#####/ . . /#####")),
    ]
    .map(forbid)
    {
        assert!(folder.ok("build tower.toml -o out").stderr.contains("is left out"));
        assert_eq!(traps(&folder), []);
    }
}

#[test]
fn without_softlocks_a_map_has_its_valves_only_where_they_do_no_harm() {
    let rooms = [
        ["fork", "", "#####/F...M/##.##/##M##"],
        ["valve", "legend { '>' = sp_port_right }", "#####/F.> M/#####"],
        LAIR,
    ];
    let loose = map(&rooms, "rooms = 8\nrotate = true");
    assert!((1..=6).any(|seed| {
        loose.write(
            "tower.toml",
            &format!(
                "seed = {seed}\n{}",
                loose.text("tower.toml").trim_start_matches(|it| it != 'c')
            ),
        );
        !traps(&loose).is_empty()
    }));
    assert_eq!(traps(&forbid(loose)), []);
}

#[test]
fn a_pit_that_a_crate_fills_is_no_point_of_no_return() {
    let elements = "element pit { properties = deadly when running into }
        element crate { properties = pushable; push_delay = 4; digs = pit; when digging pit: change to empty_space }
        legend { 'c' = crate; 'p' = pit }\n";
    let folder = forbid(column(
        &(elements.to_owned() + &room("ford", "", "###.###/###p###/###c###/###.###")),
        3,
        "",
    ));
    folder.edit("tower.toml", "'random'", "'seeded'");
    assert_eq!(traps(&folder), []);
}
