//! Finding the contracts of the rooms of `benches/tower.toml`, of ten times as many, and after one edit.
#![allow(missing_docs)]

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rndtower::diag::Diagnostics;
use rndtower::{BuildOptions, Manifest, build};

/// Writes `copies` of that library into `folder`. Each has its own kind of wall in the top
/// left corner of its rooms, so that no two drawings are the same.
fn write_library(folder: &Path, copies: u32) {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/release-rooms");
    for (index, entry) in fs::read_dir(sources).unwrap().enumerate() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        for copy in 0..copies {
            let mut is_first_row = false;
            let line = |line: &str| match line.strip_prefix("chunk ") {
                Some(rest) => {
                    is_first_row = true;
                    format!("chunk c{copy}_{rest}\n")
                }
                None if line.starts_with("    |") && std::mem::take(&mut is_first_row) => {
                    format!("    |`{}\n", &line[6..])
                }
                None => format!("{line}\n"),
            };
            let text: String = text.lines().map(line).collect();
            let text = format!("legend {{ '`' = steel_char_{copy} }}\n{text}");
            fs::write(folder.join(format!("{index}_{copy}.chunk")), text).unwrap();
        }
    }
}

fn timed(folder: &Path, select: &str, options: &BuildOptions) -> Duration {
    let manifest = format!(
        "chunks = ['.']\n[tower]\nselect = '{select}'\n[level]\ntime = 300\ngems_needed = '20%'"
    );
    fs::write(folder.join("tower.toml"), manifest).unwrap();
    let (start, warnings) = (Instant::now(), &mut Diagnostics::new());
    let manifest = Manifest::load(&folder.join("tower.toml"), warnings).unwrap();
    build(&manifest, options, warnings).unwrap();
    start.elapsed()
}

fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}

fn main() {
    for copies in [1, 10] {
        let folder = tempfile::tempdir().unwrap();
        write_library(folder.path(), copies);
        let mut options = BuildOptions::default();
        options.no_tapes = true;
        let time = timed(folder.path(), "seeded", &options);
        println!("{copies} × the library: {time:.2?}, peak memory {}", peak_memory());
    }

    // A build that follows another with the same options, as under `--watch`.
    let (folder, options) = (tempfile::tempdir().unwrap(), BuildOptions::default());
    write_library(folder.path(), 1);
    println!("a first build with its plays: {:.2?}", timed(folder.path(), "random", &options));
    let file = folder.path().join("0_0.chunk");
    fs::write(&file, fs::read_to_string(&file).unwrap().replacen("|`", "|#", 1)).unwrap();
    println!("after an edit to one room: {:.2?}", timed(folder.path(), "random", &options));
}
