//! The same sources and seed give the same bytes.

use super::{BUILD, LAYOUTS};
use crate::release::{cells_of, rooms_of};
use crate::support::{Folder, Run};

#[test]
fn on_any_number_of_threads() {
    for layout in LAYOUTS {
        let folder = Folder::starter(layout);
        let manifest = folder.text("tower.toml").replace("levels = 1", "") + "[[floor]]\ncount = 2";
        let small = if layout == "dungeon" { "\ndungeon.rooms = 4" } else { "" };
        folder.write("tower.toml", &(manifest + small));
        let results = ["1", "7"].map(|threads| {
            let run = |command: &str| {
                let run = Run::of(folder.command(command).env("RAYON_NUM_THREADS", threads));
                run.says(0, &[]);
                run
            };
            let built = run(&format!("build tower.toml -o {threads} --json"));
            (built, run("verify tower.toml --seeds 6 --solve 1 --json"), folder.files(threads))
        });
        assert!(results[0] == results[1], "{layout}");
    }
}

#[test]
fn whichever_files_hold_the_chunks() {
    let whole = Folder::seeded_starter("tower");
    whole.ok(BUILD);
    let text = whole.text("chunks/rooms.chunk");
    let (legend, chunks) = text.split_once("\nchunk ").unwrap();
    for name in [|n| format!("chunks/{n}.chunk"), |n: usize| format!("chunks/{}/Z.chunk", 99 - n)] {
        let split = Folder::with(&[("tower.toml", &whole.text("tower.toml"))]);
        for (number, chunk) in chunks.split("\nchunk ").enumerate() {
            split.write(&name(number), &format!("{legend}\nchunk {chunk}"));
        }
        split.ok(BUILD);
        assert!(split.files("out") == whole.files("out"));
    }
}

/// Designers share seeds. `docs/limits.md` says which of these lines a release may change.
#[test]
fn seeds_are_pinned() {
    let mut lines = Vec::new();
    for layout in LAYOUTS {
        let folder = Folder::seeded_starter(layout);
        for seed in [1, 2, u64::MAX] {
            let report = folder.ok(&format!("{BUILD} --json --seed {seed}")).json();
            lines.push(format!("{layout} {seed}: {}", rooms_of(&report["levels"][0], "")));
            lines.push(format!("  cells {:08x}", cells_of(&folder, "out/001.level")));
            lines.push(format!("  bytes {:08x}", crc32fast::hash(&folder.read("out/001.level"))));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}
