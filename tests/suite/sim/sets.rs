//! `rndtower verify SET_DIR`.

use std::fs;
use std::path::{Path, PathBuf};

use rndtower::format;
use rndtower::level::Version;
use rndtower::tape::Tape;
use serde_json::Value;

use crate::support::{self, Run, parsed};

const CORRIDOR: &str = "legend { 'X' = exit_open }\nmap {\n|@.X|\n}";

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn add_level(set: &Path, name: &str, source: &str) {
    write(&set.join(name), format::write_level(&parsed(source)).unwrap());
}

fn add_tape(set: &Path, name: &str, seed: u32, keys: &str) {
    let tape = Tape::from_keys(keys, seed, Version::COMPILED).unwrap();
    write(&set.join("tapes").join(name), format::write_tape(&tape).unwrap());
}

fn verify(set: &Path, options: &[&str]) -> Run {
    support::rndtower(set, ["verify", "."].iter().chain(options))
}

#[test]
fn a_tape_that_no_longer_wins_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path();
    for number in ["001", "002"] {
        add_level(set, &format!("{number}.level"), CORRIDOR);
        add_tape(set, &format!("{number}.tape"), 1, "R20");
    }
    let run = verify(set, &[]);
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, "tapes that win: 2 of 2\n", ""));

    add_level(set, "002.level", &CORRIDOR.replace('.', "="));
    let run = verify(set, &["--json"]);
    let report = run.json();
    let verdicts = [0, 1].map(|index| report["tapes"][index]["verdict"].as_str().unwrap());
    assert_eq!((run.status, &report["ok"], verdicts), (1, &Value::Bool(false), ["won", "lost"]));
    assert!(run.stderr.contains("002.tape does not win: it runs out after 21"), "{}", run.stderr);
}

#[test]
fn a_tape_that_cannot_be_played_is_not_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path();
    let run = verify(set, &[]);
    assert!(run.status == 2 && run.stderr.contains("has no solution tapes"), "{}", run.stderr);

    (1..=4).for_each(|number| add_level(set, &format!("00{number}.level"), CORRIDOR));
    add_level(set, "004.level", &format!("engine = supaplex\n{CORRIDOR}"));
    for (name, seed) in [("001", 1), ("002", 0), ("004", 1), ("005", 1), ("001 copy", 1)] {
        add_tape(set, &format!("{name}.tape"), seed, "R20");
    }
    write(&set.join("tapes/003.tape"), "no tape");
    let run = verify(set, &[]);
    assert_eq!((run.status, &*run.stdout), (2, "tapes that win: 1 of 5; 4 could not be played\n"));
    for complaint in
        ["seed is 0", "003.tape", "an engine other", "005.level", "copy.tape is left out"]
    {
        assert!(run.stderr.contains(complaint), "{complaint}: {}", run.stderr);
    }
    let run = verify(set, &["--seeds", "3"]);
    assert!(run.status == 2 && run.stderr.contains("all options but --json"), "{}", run.stderr);
}

#[test]
fn a_level_takes_its_name_and_its_elements_from_its_set() {
    let folder = tempfile::tempdir().unwrap();
    let set = &folder.path().join("inner");
    write(&set.join("levelinfo.conf"), "filename: cave%02d.level\nlevels: 8\n");
    let map = "legend { 'X' = exit_open; 'd' = custom_1 }\nmap {\n|@dX|\n}";
    add_level(set, "cave07.level", &format!("use_template = true\n{map}"));
    add_tape(set, "007.tape", 1, "R20");
    assert_eq!(verify(folder.path(), &[]).status, 1);
    add_level(
        set,
        "template.level",
        &format!("{map}\nelement custom_1 {{ properties = diggable }}"),
    );
    assert_eq!(verify(folder.path(), &[]).status, 0);
}

#[test]
fn latest_engine_lifts_the_settings_of_an_old_level() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path();
    // Before game 3.2.0.7, holding the snap key takes only the first gem.
    let map = "gems_needed = 2\nmap {\n|E@*|\n|=*=|\n}";
    add_level(set, "001.level", &format!("game_version = 3.2.0.6\n{map}"));
    add_tape(set, "001.tape", 1, "sR2 sD2 .40 L12");
    assert_eq!(verify(set, &[]).status, 1);
    write(&set.join("levelinfo.conf"), "latest_engine: true\nlevels: 2\n");
    assert_eq!(verify(set, &[]).status, 0);
}

#[test]
fn a_set_inherits_the_keys_of_its_group() {
    let folder = tempfile::tempdir().unwrap();
    let (group, set) = (folder.path(), &folder.path().join("inner"));
    let keys =
        "name: all\nlevel_group: true\nfilename: room%02d.level\nlevels: 1\nfirst_level: 1\n";
    write(&group.join("levelinfo.conf"), keys);
    write(&set.join("levelinfo.conf"), "author: me\n");
    add_level(set, "room01.level", &format!("time = 1\n{CORRIDOR}"));
    add_tape(set, "001.tape", 1, "R20");
    assert_eq!(verify(group, &[]).status, 0);
    let run = support::rndtower(group, ["inspect", "inner"]);
    assert!(run.stderr.is_empty() && run.stdout.contains("(unnamed)"), "{run:?}");
    assert!(run.stdout.contains("room01.level"), "{run:?}");

    add_tape(set, "001.tape", 1, ".100 R20");
    assert_eq!(verify(group, &[]).status, 1);
    write(&group.join("levelinfo.conf"), format!("{keys}time_limit: false\n"));
    assert_eq!(verify(group, &[]).status, 0);
}

#[test]
fn a_tape_does_not_count_if_the_game_cannot_get_at_its_level() {
    for (name, info, words) in [
        ("set", "\u{feff}levels: 1\nfirst_level: 1", "byte-order mark, so the game loses `levels`"),
        ("set", "levels: 1", "does not offer"),
        ("set", "levels: 2\nlevel_group: true", "a group holds only sets"),
        ("set", "levels: 2\nfiletype: EM", "those of another game"),
        ("music", "levels: 2", "never lists a set"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let set = &folder.path().join(name);
        write(&set.join("levelinfo.conf"), info);
        add_level(set, "001.level", CORRIDOR);
        add_tape(set, "001.tape", 1, "R20");
        for (command, status) in [("verify", 2), ("inspect", 0)] {
            let run = support::rndtower(set, [command, "."]);
            assert!(run.status == status && run.stderr.contains(words), "{run:?}");
        }
    }
}

#[test]
fn a_sokoban_solution_is_played_where_there_is_no_tape() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path();
    let legend = "legend { '$' = sokoban_object; '+' = sokoban_field_empty }";
    add_level(
        set,
        "001.level",
        &format!("auto_exit_sokoban = true\n{legend}\nmap {{\n|@ $ +|\n}}"),
    );
    for (moves, status) in [("r RR\r\n", 0), ("rR", 1), ("r2R", 2)] {
        write(&set.join("tapes/001.sln"), moves);
        assert_eq!(verify(set, &[]).status, status, "{moves}");
    }
    add_tape(set, "001.tape", 1, "R40");
    assert_eq!(verify(set, &[]).stdout, "tapes that win: 1 of 1\n");
}

#[test]
#[ignore = "needs the game's binary in RND_ENGINE"]
fn every_tape_that_ships_with_the_game_wins() {
    let game = PathBuf::from(std::env::var_os("RND_ENGINE").expect("RND_ENGINE names the game"));
    let run = support::rndtower(game.parent().unwrap(), ["verify", "levels"]);
    assert_eq!((run.status, &*run.stdout), (0, "tapes that win: 124 of 124\n"), "{}", run.stderr);
}
