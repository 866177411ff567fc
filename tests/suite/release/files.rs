//! The sources that the release read, and the sets that it wrote.

use std::io::Cursor;

use rndtower::diag::Diagnostics;
use rndtower::format;
use rndtower::sim::{Outcome, Playback};

use super::{cells_of, released, rooms_of};
use crate::support::Folder;

#[track_caller]
fn assert_tapes_win(folder: &Folder, set: &str, levels: usize) {
    for number in 1..=levels {
        let level = folder.level(&format!("{set}/{number:03}.level"));
        let tape = folder.path(format!("{set}/tapes/{number:03}.tape"));
        let tape = format::load_tape(&tape, &mut Diagnostics::new()).unwrap();
        let end = Playback::new(&level, &tape).unwrap().finish().unwrap();
        assert_eq!(end.outcome(), Outcome::Won, "level {number} of {set}");
    }
}

#[test]
fn every_source_format_builds_a_set_that_can_be_won() {
    let folder = released(1);
    for name in ["tower", "editor", "random", "dungeon", "stitch"] {
        folder.ok(&format!("build sources/{name}.toml -o {name}"));
        assert_tapes_win(&folder, name, 1);
    }
}

#[test]
fn a_seed_draws_the_same_rooms_and_cells() {
    let (folder, mut drawn) = (released(1), String::new());
    for name in ["tower", "editor", "stitch"] {
        for seed in [1, 2, u64::MAX] {
            let build = format!("build sources/{name}.toml -o out --no-tapes --json --seed {seed}");
            for level in folder.ok(&build).json()["levels"].as_array().unwrap() {
                let cells = cells_of(&folder, &format!("out/{}", level["file"].as_str().unwrap()));
                drawn += &format!("{name} {seed} {cells:08x} {}\n", rooms_of(level, "~"));
            }
        }
    }
    assert_eq!(drawn, folder.text("seeds.txt"));
}

#[test]
fn a_built_set_still_plays_and_can_be_built_over() {
    let folder = released(1);
    assert_tapes_win(&folder, "set", 5);
    folder.ok("build sources/floors.toml -o set");
    assert_tapes_win(&folder, "set", 5);

    let folder = released(1);
    std::fs::remove_dir_all(folder.path("sources/graphics")).unwrap();
    folder.ok("build sources/tower.toml -o set");
    folder.ok("build sources/tower.toml -o fresh");
    assert!(folder.files("set") == folder.files("fresh"), "stale files have stayed");
}

#[test]
fn a_zip_still_plays_and_can_be_built_over() {
    let folder = released(1);
    let old = folder.read("tower.zip");
    zip::ZipArchive::new(Cursor::new(&old)).unwrap().extract(folder.path("")).unwrap();
    assert_tapes_win(&folder, "tower", 2);
    folder.ok("build sources/lesson.toml -o tower.zip");
    assert!(folder.read("tower.zip") != old);
}

#[test]
fn a_snapshot_still_matches_and_can_be_updated() {
    let folder = released(1);
    folder.ok("verify sources/lesson.toml --snapshot snapshot");
    folder.ok("verify sources/tower.toml --snapshot snapshot --update");
    assert!(folder.text("snapshot/002.rnd").contains("First Release 2"));
}

#[test]
fn the_second_release_s_files_still_play_match_and_can_be_built_over() {
    let folder = released(2);
    assert_tapes_win(&folder, "set", 4);
    folder.ok("build sources/keep.toml -o set");
    assert_tapes_win(&folder, "set", 4);
    folder.ok("build sources/seeded.toml -o seeded.zip");
    folder.ok("verify sources/lesson.toml --snapshot snapshot");
    for line in folder.text("seeds.txt").lines() {
        let (seed, pinned) = line.split_once(' ').unwrap();
        let run =
            folder.ok(&format!("build sources/seeded.toml -o out --no-tapes --json --seed {seed}"));
        assert_eq!(rooms_of(&run.json()["levels"][0], ""), pinned);
    }
}
