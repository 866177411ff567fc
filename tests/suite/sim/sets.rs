//! `rndtower verify SET_DIR`.

use std::path::PathBuf;

use rndtower::format;
use rndtower::level::Version;
use rndtower::tape::Tape;
use serde_json::Value;

use crate::support::{self, Folder, parsed};

const CORRIDOR: &str = "legend { 'X' = exit_open }\nmap {\n|@.X|\n}";

impl Folder {
    fn add_level(&self, path: &str, source: &str) {
        self.write(path, &format::write_level(&parsed(source)).unwrap());
    }

    fn add_tape(&self, path: &str, seed: u32, keys: &str) {
        let tape = Tape::from_keys(keys, seed, Version::COMPILED).unwrap();
        self.write(path, &format::write_tape(&tape).unwrap());
    }
}

#[test]
fn a_tape_that_no_longer_wins_is_named() {
    let folder = Folder::with(&[]);
    for number in ["001", "002"] {
        folder.add_level(&format!("{number}.level"), CORRIDOR);
        folder.add_tape(&format!("tapes/{number}.tape"), 1, "R20");
    }
    let run = folder.run("verify .");
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, "tapes that win: 2 of 2\n", ""));

    folder.add_level("002.level", &CORRIDOR.replace('.', "="));
    let run = folder.run("verify . --json");
    let report = run.json();
    let verdicts = [0, 1].map(|index| report["tapes"][index]["verdict"].as_str().unwrap());
    assert_eq!((run.status, &report["ok"], verdicts), (1, &Value::Bool(false), ["won", "lost"]));
    assert!(run.stderr.contains("002.tape does not win: it runs out after 21"), "{}", run.stderr);
}

#[test]
fn a_tape_that_cannot_be_played_is_not_passed_over() {
    let folder = Folder::with(&[]);
    folder.run("verify .").says(2, &["has no solution tapes"]);

    (1..=4).for_each(|number| folder.add_level(&format!("00{number}.level"), CORRIDOR));
    folder.add_level("004.level", &format!("engine = supaplex\n{CORRIDOR}"));
    for (name, seed) in [("001", 1), ("002", 0), ("004", 1), ("005", 1), ("001 copy", 1)] {
        folder.add_tape(&format!("tapes/{name}.tape"), seed, "R20");
    }
    folder.write("tapes/003.tape", "no tape");
    let run = folder.run("verify .");
    assert_eq!((run.status, &*run.stdout), (2, "tapes that win: 1 of 5; 4 could not be played\n"));
    run.says(
        2,
        &["seed is 0", "003.tape", "an engine other", "005.level", "copy.tape is left out"],
    );
    folder.run("verify . --seeds 3").says(2, &["all options but --json"]);
}

#[test]
fn a_level_takes_its_name_and_its_elements_from_its_set() {
    let folder = Folder::with(&[]);
    folder.write("inner/levelinfo.conf", "filename: cave%02d.level\nlevels: 8\n");
    let map = "legend { 'X' = exit_open; 'd' = custom_1 }\nmap {\n|@dX|\n}";
    folder.add_level("inner/cave07.level", &format!("use_template = true\n{map}"));
    folder.add_tape("inner/tapes/007.tape", 1, "R20");
    assert_eq!(folder.run("verify .").status, 1);
    folder.add_level(
        "inner/template.level",
        &format!("{map}\nelement custom_1 {{ properties = diggable }}"),
    );
    assert_eq!(folder.run("verify .").status, 0);
}

#[test]
fn latest_engine_lifts_the_settings_of_an_old_level() {
    let folder = Folder::with(&[]);
    // Before game 3.2.0.7, holding the snap key takes only the first gem.
    let map = "gems_needed = 2\nmap {\n|E@*|\n|=*=|\n}";
    folder.add_level("001.level", &format!("game_version = 3.2.0.6\n{map}"));
    folder.add_tape("tapes/001.tape", 1, "sR2 sD2 .40 L12");
    assert_eq!(folder.run("verify .").status, 1);
    folder.write("levelinfo.conf", "latest_engine: true\nlevels: 2\n");
    assert_eq!(folder.run("verify .").status, 0);
}

#[test]
fn a_set_inherits_the_keys_of_its_group() {
    let folder = Folder::with(&[]);
    let keys =
        "name: all\nlevel_group: true\nfilename: room%02d.level\nlevels: 1\nfirst_level: 1\n";
    folder.write("levelinfo.conf", keys);
    folder.write("inner/levelinfo.conf", "author: me\n");
    folder.add_level("inner/room01.level", &format!("time = 1\n{CORRIDOR}"));
    folder.add_tape("inner/tapes/001.tape", 1, "R20");
    assert_eq!(folder.run("verify .").status, 0);
    let run = folder.run("inspect inner");
    assert!(run.stderr.is_empty() && run.stdout.contains("(unnamed)"), "{run:?}");
    assert!(run.stdout.contains("room01.level"), "{run:?}");

    folder.add_tape("inner/tapes/001.tape", 1, ".100 R20");
    assert_eq!(folder.run("verify .").status, 1);
    folder.write("levelinfo.conf", &format!("{keys}time_limit: false\n"));
    assert_eq!(folder.run("verify .").status, 0);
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
        let folder = Folder::with(&[]);
        folder.write(&format!("{name}/levelinfo.conf"), info);
        folder.add_level(&format!("{name}/001.level"), CORRIDOR);
        folder.add_tape(&format!("{name}/tapes/001.tape"), 1, "R20");
        for (command, status) in [("verify", 2), ("inspect", 0)] {
            let run = support::rndtower(&folder.path(name), [command, "."]);
            assert!(run.status == status && run.stderr.contains(words), "{run:?}");
        }
    }
}

#[test]
fn a_sokoban_solution_is_played_where_there_is_no_tape() {
    let folder = Folder::with(&[]);
    let legend = "legend { '$' = sokoban_object; '+' = sokoban_field_empty }";
    folder.add_level(
        "001.level",
        &format!("auto_exit_sokoban = true\n{legend}\nmap {{\n|@ $ +|\n}}"),
    );
    for (moves, status) in [("r RR\r\n", 0), ("rR", 1), ("r2R", 2)] {
        folder.write("tapes/001.sln", moves);
        assert_eq!(folder.run("verify .").status, status, "{moves}");
    }
    folder.add_tape("tapes/001.tape", 1, "R40");
    assert_eq!(folder.run("verify .").stdout, "tapes that win: 1 of 1\n");
}

#[test]
#[ignore = "needs the game's binary in RND_ENGINE"]
fn every_tape_that_ships_with_the_game_wins() {
    let game = PathBuf::from(std::env::var_os("RND_ENGINE").expect("RND_ENGINE names the game"));
    let run = support::rndtower(game.parent().unwrap(), ["verify", "levels"]);
    assert_eq!((run.status, &*run.stdout), (0, "tapes that win: 124 of 124\n"), "{}", run.stderr);
}
