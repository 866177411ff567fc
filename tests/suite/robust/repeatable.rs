//! The same sources and seed give the same bytes.

use super::{BUILD, LAYOUTS, starter};
use crate::support::{Folder, without_progress};

#[test]
fn on_any_number_of_threads() {
    for layout in LAYOUTS {
        let folder = starter(layout);
        let manifest = folder.text("tower.toml").replace("levels = 1", "") + "[[floor]]\ncount = 2";
        let small = if layout == "dungeon" { "\ndungeon.rooms = 4" } else { "" };
        folder.write("tower.toml", &(manifest + small));
        let results = ["1", "7"].map(|threads| {
            let run = |command: &str| {
                let run =
                    folder.command(command).env("RAYON_NUM_THREADS", threads).output().unwrap();
                assert!(run.status.success(), "{run:?}");
                (run.stdout, without_progress(&String::from_utf8(run.stderr).unwrap()))
            };
            let built = run(&format!("build tower.toml -o {threads} --json"));
            (built, run("verify tower.toml --seeds 6 --solve 1 --json"), folder.files(threads))
        });
        assert!(results[0] == results[1], "{layout}");
    }
}

#[test]
fn whichever_files_hold_the_chunks() {
    let whole = Folder::baked_starter();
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

/// Designers share seeds. `docs/compatibility.md` says which of these lines a release may change.
#[test]
fn seeds_are_pinned() {
    let mut lines = Vec::new();
    for layout in LAYOUTS {
        let folder = if layout == "tower" { Folder::baked_starter() } else { starter(layout) };
        if layout == "dungeon" {
            folder.edit("tower.toml", "select = \"random\"", "");
        }
        for seed in [1, 2, u64::MAX] {
            let report = folder.ok(&format!("{BUILD} --json --seed {seed}")).stdout;
            let report: serde_json::Value = serde_json::from_str(&report).unwrap();
            let rooms = report["levels"][0]["rooms"].as_array().unwrap().iter().map(|room| {
                format!(
                    "{}@{},{}",
                    room["chunk"].as_str().unwrap(),
                    room["rect"][0],
                    room["rect"][1]
                )
            });
            let level = folder.level("out/001.level");
            let cells: Vec<u8> =
                level.map.cells().iter().flat_map(|it| it.number().to_be_bytes()).collect();
            lines.push(format!("{layout} {seed}: {}", rooms.collect::<Vec<_>>().join(" ")));
            lines.push(format!("  cells {:08x}", crc32fast::hash(&cells)));
            lines.push(format!("  bytes {:08x}", crc32fast::hash(&folder.read("out/001.level"))));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}
