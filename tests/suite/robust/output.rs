//! A set is written whole or not at all, inside its folder, and over nobody's work.

use std::process::Stdio;

use super::BUILD;
use crate::support::{Folder, Run};

/// A built set of `levels` small floors.
fn built(levels: u32) -> Folder {
    let rooms = "legend { '?' = emerald, sand, wall }\nchunk a { role = start\n|@.E????????|\n}";
    let manifest = format!("chunks = 'a.chunk'\nlevels = {levels}\n[tower]\nrows = [['a']]");
    let folder = Folder::with(&[("a.chunk", rooms), ("tower.toml", &manifest)]);
    folder.ok(BUILD);
    folder
}

#[test]
fn an_edited_level_is_not_removed_and_only_replaced_by_force() {
    let folder = built(3);
    folder.ok("build tower.toml -o out");
    folder.write("out/003.level", "edited");
    folder.edit("tower.toml", "levels = 3", "levels = 1");
    assert!(folder.ok(BUILD).stderr.contains("003.level is no longer part of the set"));
    let names: Vec<_> = folder.files("out").into_keys().collect();
    assert_eq!(names, [".rndtower", "001.level", "003.level", "levelinfo.conf"]);
    assert!(!folder.path("out/tapes").exists());
    folder.write("out/001.level", "edited");
    folder.refuses(BUILD, "has been changed since");
    folder.ok(&format!("{BUILD} --force"));
    assert!(folder.read("out/001.level") != b"edited" && folder.text("out/003.level") == "edited");
}

#[test]
fn a_fault_or_a_folder_in_the_way_changes_nothing() {
    let folder = built(2);
    folder.write("out/003.level/mine", "mine");
    let before = folder.files("out");
    folder.edit("tower.toml", "levels = 2", "levels = 3\nseed = 2");
    folder.refuses(&format!("{BUILD} --force"), "003.level");
    folder.edit("tower.toml", "levels = 3", "floor = [{}, { tower.rows = [['b']] }]");
    folder.refuses(BUILD, "no chunk is named `b`");
    assert!(folder.files("out") == before);
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let folder = built(1);
    folder.write("precious", "mine");
    let (sum, absolute) = (crc32fast::hash(b"mine"), folder.path("precious"));
    let claims = format!("{sum:08x} ../precious\n{sum:08x} {}\n", absolute.display());
    folder.write("out/.rndtower", &(folder.text("out/.rndtower") + &claims));
    folder.edit("tower.toml", "levels = 1", "name = '../precious'\nset.graphics_set = '../..'");
    folder.ok(BUILD);
    folder.refuses("build tower.toml -o ...zip", "not a path inside the set");
    let mut outside = folder.files("");
    outside.retain(|name, _| !name.starts_with("out/"));
    assert_eq!(Vec::from_iter(outside.keys()), ["a.chunk", "precious", "tower.toml"]);
    assert_eq!(folder.text("precious"), "mine");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::starter("dungeon");
    for command in [
        "build tower.toml -o out --json --no-tapes",
        "sim out/001.level --trace",
        "convert out/001.level -",
        "inspect out",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut prepared = folder.command(command);
        prepared.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(prepared.status().unwrap().code(), Some(0), "{command}");
    }
}

/// A limit on the size of files fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_changes_nothing() {
    let folder = Folder::starter("dungeon");
    folder.edit("tower.toml", "select = \"random\"", "");
    folder.ok(BUILD);
    let before = folder.files("");
    for command in [
        "build tower.toml -o out --seed 2 --no-tapes",
        "build tower.toml -o fresh/set --no-tapes",
        "build tower.toml -o set.zip --no-tapes",
        "convert out/001.level out/001.rnd",
        "new fresh",
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {command}");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_rndtower")];
        let run =
            Run::of(std::process::Command::new("sh").args(arguments).current_dir(folder.path("")));
        run.says(2, &["make room on the disk"]);
        assert!(folder.files("") == before && !folder.path("fresh").exists(), "{command}");
    }
}

/// Sends `signal` to a build once it has begun to write. Returns whether that ended it.
#[cfg(unix)]
fn signal_while_writing(folder: &Folder, command: &str, signal: &str) -> bool {
    let mut build = folder.command(command).stdout(Stdio::null()).spawn().unwrap();
    let is_writing = || {
        let mut entries = folder.path("out").read_dir().unwrap().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".rndtower-"))
    };
    while build.try_wait().unwrap().is_none() {
        if is_writing() {
            let kill = format!("kill -{signal} {}", build.id());
            std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
            break;
        }
    }
    build.wait().unwrap().code().is_none()
}

#[cfg(unix)]
#[test]
fn an_interrupt_waits_for_the_whole_set_and_a_kill_is_mended_by_the_next_build() {
    let folder = built(300);
    let mut seeds = 2..;
    for signal in ["INT", "TERM", "KILL"] {
        // A build can finish before the signal arrives.
        let ended =
            |seed: &u32| signal_while_writing(&folder, &format!("{BUILD} --seed {seed}"), signal);
        let seed = seeds.by_ref().take(20).find(ended).expect("a signal arrives in time");
        if signal == "KILL" {
            folder.ok(&format!("{BUILD} --seed {seed}"));
        }
        folder.ok(&format!("build tower.toml -o whole --no-tapes --seed {seed}"));
        assert!(folder.files("out") == folder.files("whole"), "{signal}");
    }
}
