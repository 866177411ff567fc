//! What a designer is told, word for word.

use super::{OPEN_ROOMS, room};
use crate::support::Folder;

/// Builds, and checks the exit status and the messages.
macro_rules! says {
    ($status:literal, $chunks:expr, $manifest:expr) => {
        let project = Folder::project($chunks, $manifest);
        let run = project.run("build tower.toml -o out");
        assert_eq!(run.status, $status, "{run:?}");
        assert_eq!(project.path("out").exists(), $status == 0);
        insta::assert_snapshot!(run.stderr);
    };
}

fn open_rooms() -> String {
    OPEN_ROOMS.to_owned() + &room('a', "")
}

#[test]
fn every_fault_of_a_chunk_file_in_one_run() {
    let chunks = "legend {
    'x' = emerlad
    'y' = rock 0
    'z' = trigger_element
}
chunk one {
    role = strat
    wieght = 3
    |#..#|
    |#.#|
    |#&.#|
}
chunk two {
    mirror = yes
    |#\t#|
    #..#
}
chunk three {
    |##|
";
    says!(2, chunks, "[tower]");
}

#[test]
fn every_fault_of_a_manifest_in_one_run() {
    let manifest = "nmae = 'x'\nlevels = 0\n[tower]\nchunks_per_row = '4'\nselect = 'randon'\ncopeir = 'lanes'\n[level]\ngems_needed = 'half'";
    says!(2, &open_rooms(), manifest);
}

#[test]
fn a_newer_format() {
    says!(2, &open_rooms(), "format = 2\nanything = 1");
}

#[test]
fn unknown_names_and_settings() {
    says!(2, &open_rooms(), "[tower]\nrows = [['exti'], ['strat']]");
    says!(2, &open_rooms(), "[tower]\n[level]\ngravty = true");
}

#[test]
fn chunks_that_do_not_suit_a_tower() {
    let chunks = open_rooms()
        + "chunk small {\n|..|\n}\n"
        + &room('b', "role = start")
        + &room('c', "role = exit");
    says!(2, &chunks, "[tower]");
}

#[test]
fn the_slot_that_nothing_fits() {
    let corridor = "chunk corridor {\n|##.##|\n|#####|\n|##.##|\n}\nchunk bend {\n|#####|\n|.....|\n|##.##|\n}";
    says!(1, &(OPEN_ROOMS.to_owned() + corridor), "[tower]");
    says!(1, &room('a', ""), "[tower]");
}

#[test]
fn what_the_game_cannot_guarantee() {
    let few = OPEN_ROOMS.to_owned() + &room('a', "appears = at most once");
    says!(1, &few, "[tower]\nselect = 'random'");
    says!(1, &open_rooms(), "[tower]\nselect = 'random'\n[level]\ngems_needed = 15");
    says!(1, &(open_rooms() + &room('b', "appears = exactly once; rows = 9")), "[tower]");
}

#[test]
fn a_chunk_that_can_never_be_drawn() {
    let giver = room('c', "gives = torch; floors = 2");
    let needing = |word: &str| open_rooms() + &room('b', &format!("needs = {word}")) + &giver;
    says!(0, &needing("torch"), "[tower]\nselect = 'random'");
    says!(2, &needing("troch"), "[tower]\nselect = 'random'");
}

#[test]
fn a_fixed_choice_that_cannot_be_won() {
    let chunks = open_rooms() + "chunk wall {\n|#####|\n|#####|\n|#####|\n}";
    says!(1, &chunks, "[tower]\nrows = [['exit'], ['wall'], ['a'], ['start']]");
    says!(1, &chunks, "[tower]\nrows = [['a'], ['start']]");
    says!(1, &chunks, "[tower]\nrows = [['exit'], ['start']]\n[level]\ngems_needed = 1");
}

#[test]
fn a_tower_beyond_the_playfield() {
    says!(2, &open_rooms(), "[tower]\nchunks_per_row = 26");
    says!(
        2,
        &open_rooms(),
        "[tower]\nchunks_per_row = 25\nchunks_per_column = 40\ncopier = 'lanes'"
    );
}

#[test]
fn a_tower_beyond_the_custom_elements() {
    let elements: String = (0..240)
        .map(|n| format!("element own{n} {{ after 1 second: change to own{} }}\n", (n + 1) % 240))
        .collect();
    let chunks = format!("{elements}legend {{ 'x' = own0 }}\nchunk a {{\n|x@.E|\n}}");
    says!(2, &chunks, "[tower]\ncopier = 'classic'\nrows = [['a']]");
}

#[test]
fn a_value_of_the_wrong_type_is_shown_with_what_would_fit() {
    for (manifest, message, hint) in [
        ("name = 5", "expected a string, found 5", "between double quotes"),
        ("name = 2026-01-01", "expected a string, found 2026-01-01", "between double quotes"),
        ("stitch.loops = 'no'", "expected a boolean, found 'no'", ""),
        ("tower.copier = 1", "expected one of `baked`, `classic`, `lanes`, found 1", ""),
        ("tower.copier = 'LANE'", "found 'LANE'", "did you mean `lanes`?"),
        ("chunks = [{ file = 'a.level', grid = [1] }]", "an array of length 2, found [1]", ""),
        ("chunks = [{ file = 'a.level', grid = [1, 'x'] }]", "found 'x'", ""),
        (r#"chunks = "C:\Users\me""#, "error", "between single quotes"),
    ] {
        let run = Folder::with(&[("a.toml", manifest)]).run("build a.toml -o out");
        assert!(run.stderr.contains(message) && run.stderr.contains(hint), "{}", run.stderr);
    }
}
