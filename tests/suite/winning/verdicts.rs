//! What the commands say, and what they keep.

use rndtower::sim::{Outcome, Playback};
use serde_json::{Value, json};

use super::{PLAIN, column, refused, room};
use crate::support::Folder;

fn winnable(folder: &Folder, flags: &str) -> Value {
    let run = folder.ok(&format!("build tower.toml -o out --json{flags}"));
    serde_json::from_str::<Value>(&run.stdout).unwrap()["levels"][0]["winnable"].take()
}

fn require(folder: &Folder, verdict: &str) {
    folder.edit("tower.toml", "chunks =", &format!("require = '{verdict}'\nchunks ="));
}

#[test]
fn a_build_reports_its_verdict_unless_it_does_not_play() {
    let folder = column(PLAIN, 3, "");
    let proved = json!({ "verdict": "proved", "tried": 8, "won": 8, "chunks": [], "reasons": [] });
    assert_eq!(winnable(&folder, ""), proved);
    assert_eq!(winnable(&folder, " --no-tapes")["verdict"], "unchecked");
    require(&folder, "proved");
    assert_eq!(winnable(&folder, " --no-tapes"), proved);
}

#[test]
fn a_required_proof_that_is_missing_is_an_error_that_names_the_room() {
    let folder = column(&room("free", "", "###.###/#R    #/#.....#/###.###"), 3, "");
    require(&folder, "proved");
    let run = folder.run("build tower.toml -o out");
    assert_eq!(run.status, 1);
    for words in
        ["expected the verdict `proved`, found `sampled`", "`free`: the robot at 1,1 is free"]
    {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_library_without_a_safe_draw_builds_only_if_nothing_is_required() {
    let store = room("store", "legend { 'O' = sokoban_object }", "###.###/#O....#/#.....#/###.###");
    let folder = column(&store, 3, "");
    let words =
        ["no tower of these chunks is sure", "in the chunk `store`", "a `solution`", "seed 1"];
    refused(&folder.path("tower.toml"), &words);
    let run = folder.run("verify tower.toml --seeds 2");
    assert!(run.status == 1 && !run.stdout.contains("proved"), "{}", run.stdout);
    require(&folder, "nothing");
    let run = folder.ok("build tower.toml -o out");
    assert!(run.stdout.contains("failed: 1 of 1 plays not won"), "{}", run.stdout);
    assert!(run.stderr.contains("in the chunk `store`"), "{}", run.stderr);
}

#[test]
fn a_finished_level_that_the_solver_does_not_win_is_unchecked() {
    let level = "legend { 'c' = sokoban_object }\nmap {\n|@.E=|\n|===c|\n}";
    let folder = Folder::with(&[("a.rnd", level), ("tower.toml", "[[floor]]\nfile = 'a.rnd'")]);
    assert_eq!(winnable(&folder, "")["verdict"], "unchecked");
}

#[test]
fn a_level_with_its_own_seed_has_one_play() {
    let folder =
        column(&room("free", "", "###.###/#R    #/#.....#/###.###"), 3, "random_seed = 77");
    let run = folder.ok("build tower.toml -o out --json");
    let level = serde_json::from_str::<Value>(&run.stdout).unwrap()["levels"][0].take();
    assert_eq!(
        (&level["tape"]["seed"], &level["winnable"]["verdict"]),
        (&json!(77), &json!("proved"))
    );
    let run = folder.ok("verify tower.toml --keep kept");
    assert!(run.stdout.contains("1 of 1 game seeds pass"), "{}", run.stdout);
    assert_eq!(folder.level("kept/001.level").settings.random_seed, 77);
}

#[test]
fn verify_keeps_a_level_and_a_tape_for_each_seed() {
    let folder = column(PLAIN, 3, "");
    folder.ok("verify tower.toml --seeds 3 --first-seed 7 --keep kept");
    for (number, seed) in (1..).zip(7..10) {
        let level = folder.level(&format!("kept/{number:03}.level"));
        let bytes = folder.read(&format!("kept/tapes/{number:03}.tape"));
        let tape = rndtower::format::read_tape(&bytes, "tape", &mut Default::default()).unwrap();
        assert_eq!((level.settings.random_seed, tape.seed), (seed, seed));
        assert_eq!(Playback::new(&level, &tape).unwrap().finish().unwrap().outcome(), Outcome::Won);
    }
    assert!(!folder.path("kept/004.level").exists());
    folder.write("kept/001.level", "edited");
    folder.refuses("verify tower.toml --seeds 1 --keep kept", "--force");
    folder.ok("verify tower.toml --seeds 1 --keep kept --force");
    assert_eq!(folder.level("kept/001.level").settings.random_seed, 1);
    folder.refuses("verify tower.toml --seeds 1000 --keep kept", "a set holds 999");
}
