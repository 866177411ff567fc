//! Tapes, draws and the check of each chunk, as `build` and `verify` show them.

use std::path::Path;

use rndtower::diag::Diagnostics;
use rndtower::format::{load_level, load_tape};
use serde_json::Value;

use super::wins;
use crate::support::Folder;

pub const ENDS: &str = "
chunk foot {
    role = start
    |##.##|
    |#.@.#|
    |#####|
}
chunk top {
    role = exit
    |#####|
    |#.E.#|
    |##.##|
}";

pub const SHAFT: &str = "
chunk shaft {
    |##.##|
    |#.*.#|
    |##.##|
}";

/// The flood fill and the check of the chunk pass it, but a player without its gem cannot win.
const NEEDS_ITS_GEM: &str = "
chunk miser {
    |##.##|
    |*#.##|
    |##.##|
}";

/// A project with a tower of one column, whose middle slot takes one of `chunks`.
pub fn project(chunks: &str, head: &str, select: &str) -> Folder {
    let manifest = format!(
        "name = \"Test\"\nchunks = [\"a.chunk\"]\n{head}\n[level]\ngems_needed = 1\n\
         [tower]\nchunks_per_row = 1\nchunks_per_column = 3\nselect = \"{select}\"\n"
    );
    Folder::with(&[("tower.toml", &manifest), ("a.chunk", &format!("{chunks}{ENDS}"))])
}

#[track_caller]
fn build(folder: &Folder, flags: &str) -> (Vec<Value>, String) {
    let run = folder.ok(format!("build tower.toml -o out --json {flags}").trim());
    (run.json()["levels"].as_array().unwrap().clone(), run.stderr)
}

fn has_winning_tape(set: &Path, number: usize) -> bool {
    let warnings = &mut Diagnostics::new();
    let level = load_level(&set.join(format!("{number:03}.level")), warnings).unwrap();
    let tape = load_tape(&set.join(format!("tapes/{number:03}.tape")), warnings);
    tape.is_ok_and(|tape| usize::from(tape.level_number) == number && wins(&level, &tape))
}

#[test]
fn each_kind_of_tower_gets_a_tape_that_wins() {
    for select in ["seeded", "manual", "random"] {
        let folder = project(SHAFT, "levels = 2", select);
        let (levels, _) = build(&folder, "");
        assert_eq!(levels[1]["tape"]["file"], "tapes/002.tape", "{select}");
        assert!((1..=2).all(|number| has_winning_tape(&folder.path("out"), number)));
    }
}

#[test]
fn no_tapes_skips_the_search_and_clears_old_tapes() {
    let folder = project(SHAFT, "", "seeded");
    build(&folder, "");
    assert!(build(&folder, "--no-tapes").0[0]["tape"].is_null());
    assert!(!folder.path("out/tapes/001.tape").exists());
}

#[test]
fn an_unsolved_draw_is_drawn_again_and_can_be_pinned() {
    let chunks = format!("{SHAFT}{NEEDS_ITS_GEM}");
    let free = project(&chunks, "levels = 6", "seeded");
    let (levels, _) = build(&free, "");
    let redrawn = levels.iter().position(|level| level["draw"] != 1).expect("a miser is drawn");
    assert!(has_winning_tape(&free.path("out"), redrawn + 1));

    let draws: Vec<_> = levels.iter().map(|level| &level["draw"]).collect();
    let pins = format!("levels = 6\ndraws = {}", serde_json::to_string(&draws).unwrap());
    let pinned = project(&chunks, &pins, "seeded");
    build(&pinned, "--no-tapes");
    let file = format!("out/{:03}.level", redrawn + 1);
    let bytes = |folder: &Folder| folder.read(&file);
    assert_eq!(bytes(&pinned), bytes(&free));

    let stubborn =
        project(&chunks, "require = 'nothing'\nlevels = 6\ndraws = [1, 1, 1, 1, 1, 1]", "seeded");
    let (levels, warnings) = build(&stubborn, "");
    assert!(levels[redrawn]["draw"] == 1 && levels[redrawn]["tape"].is_null());
    assert!(warnings.contains("the exit needs 1 gems, and the player can get at most 0"));
}

#[test]
fn a_pin_without_a_floor_is_refused() {
    project(SHAFT, "draws = [1, 2]", "seeded")
        .run("build tower.toml -o out")
        .says(2, &["more numbers than the set has floors"]);
}

#[test]
fn an_unsolved_level_is_a_failure_in_build_and_in_verify() {
    let folder = project(NEEDS_ITS_GEM, "", "seeded");
    let built = folder.run("build tower.toml -o out");
    assert!(built.status == 1 && built.stderr.starts_with("error: the level is proved unsolvable"));
    let verified = folder.run("verify tower.toml --seeds 3");
    assert_eq!(verified.status, 1);
    assert!(verified.stdout.contains("solved at the first draw: 0 of 3 (0.0%)"));
    folder.ok("verify tower.toml --seeds 3 --solve 0");
}

#[test]
fn verify_samples_and_names_the_chunk_at_fault() {
    // The gem lies behind a rock that cannot be pushed.
    let vault = "
        chunk vault {
            |##.##|
            |*o.##|
            |##.##|
        }";
    let run =
        project(vault, "draws = 1", "seeded").run("verify tower.toml --seeds 9 --solve 1 --json");
    let report = run.json();
    let solving = &report["floors"][0]["solving"];
    assert_eq!((&solving["tried"], &solving["solved"]), (&1.into(), &0.into()));
    assert_eq!(solving["at_fault"][0]["chunk"], "vault");
}

#[test]
fn a_shaft_that_a_rock_seals_is_refused_at_its_line() {
    let sealed = "chunk sealed {
            weight = 100
            |##.##|
            |#o *#|
            |#~ ##|
        }";
    for select in ["seeded", "random"] {
        let folder = project(&format!("{sealed}{SHAFT}"), "", select);
        for command in ["build tower.toml -o out --no-tapes", "verify tower.toml"] {
            let words =
                ["error: `sealed` can never be drawn", "a.chunk:1:7", "stopped at the rock"];
            folder.run(command).says(1, &words);
        }
    }
}
