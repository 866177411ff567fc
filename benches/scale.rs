//! Time and memory for each kind of work, at its usual size and at ten times that.
//!
//! Each run is a process of its own. It reads its figures from `/proc`, so this needs Linux.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use rndtower::diag::Diagnostics;
use rndtower::output::Overwrite;
use rndtower::render::{Floors, Format, Scene};
use rndtower::sim::Playback;
use rndtower::tape::Tape;
use rndtower::verify::{VerifyOptions, verify};
use rndtower::{BuildOptions, Manifest, Starter, text};

/// Does so much work in an empty folder.
type Work = fn(usize, &Path);

const CASES: [(&str, usize, Work); 11] = [
    ("chunks in a library", 70, library),
    ("floors of a random tower", 3, |count, folder| {
        floors(Starter::Tower, "random", count, folder)
    }),
    ("floors of a seeded dungeon", 3, |count, folder| {
        floors(Starter::Dungeon, "seeded", count, folder)
    }),
    ("floors of a random dungeon", 3, |count, folder| {
        floors(Starter::Dungeon, "random", count, folder)
    }),
    ("rooms in a stitched map", 30, stitched),
    ("rooms painted in an image", 60, painted),
    ("CEs in a text level", 25, elements),
    ("seeds verified", 1000, seeds),
    ("frames simulated", 30_000, simulated),
    ("frames in a GIF", 3000, |frames, folder| drawn(Format::Gif, frames, folder)),
    ("frames in a page", 3000, |frames, folder| drawn(Format::Html, frames, folder)),
];

fn start(starter: Starter, folder: &Path, from: &str, to: &str) -> Manifest {
    edited(&starter.write(folder).unwrap(), from, to)
}

fn edited(path: &Path, from: &str, to: &str) -> Manifest {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(from), "the starter no longer has `{from}`");
    fs::write(path, text.replace(from, to)).unwrap();
    Manifest::load(path, &mut Diagnostics::new()).unwrap()
}

fn build(manifest: &Manifest, folder: &Path, no_tapes: bool) {
    let (mut options, warnings) = (BuildOptions::default(), &mut Diagnostics::new());
    options.no_tapes = no_tapes;
    let set = rndtower::build(manifest, &options, warnings).unwrap();
    set.write(&folder.join("out"), Overwrite::Own, warnings).unwrap();
}

fn library(count: usize, folder: &Path) {
    let manifest = start(Starter::Tower, folder, "\"random\"", "\"seeded\"");
    let rooms = fs::read_to_string(folder.join("chunks/rooms.chunk")).unwrap();
    let rooms = rooms.replace("exactly once", "often");
    for copy in 1..count / rooms.matches("\nchunk ").count() {
        let renamed = rooms.replace("\nchunk ", &format!("\nchunk copy_{copy}_"));
        fs::write(folder.join(format!("chunks/{copy}.chunk")), renamed).unwrap();
    }
    build(&manifest, folder, true);
}

fn floors(starter: Starter, select: &str, count: usize, folder: &Path) {
    let path = starter.write(folder).unwrap();
    let text = fs::read_to_string(&path).unwrap().replace("levels = 1", "");
    let text = text.replacen("\"random\"", &format!("\"{select}\""), 1);
    fs::write(&path, format!("levels = {count}\n{text}")).unwrap();
    build(&Manifest::load(&path, &mut Diagnostics::new()).unwrap(), folder, false);
}

fn stitched(count: usize, folder: &Path) {
    start(Starter::Stitch, folder, "\"random\"", "\"seeded\"");
    build(&edited(&folder.join("tower.toml"), "= 12", &format!("= {count}")), folder, false);
}

fn painted(count: usize, folder: &Path) {
    let manifest = start(Starter::Stitch, folder, "\"random\"", "\"seeded\"");
    let json = fs::read_to_string(folder.join("rooms.json")).unwrap();
    let room = |n| format!(r#""{n}": {{ "location": [19, 1, 10, 7], "type": "passage" }},"#);
    let more: String = (6..count).map(room).collect();
    fs::write(folder.join("rooms.json"), json.replace("\"camp\"", &(more + "\"camp\""))).unwrap();
    build(&manifest, folder, true);
}

fn elements(count: usize, folder: &Path) {
    let pages = "when touched by player: set CE value + 1, change to rock\n".repeat(32);
    let blocks: String = (0..count).map(|n| format!("element e{n} {{\n{pages}}}\n")).collect();
    fs::write(folder.join("a.rnd"), blocks + "map {\n|@E|\n}").unwrap();
    for (from, to) in [("a.rnd", "a.level"), ("a.level", "b.rnd")] {
        text::convert(
            &folder.join(from),
            &folder.join(to),
            Default::default(),
            &mut Diagnostics::new(),
        )
        .unwrap();
    }
}

fn seeds(count: usize, folder: &Path) {
    let mut options = VerifyOptions::default();
    (options.seeds, options.solve) = (count as u32, 0);
    let manifest = start(Starter::Tower, folder, "", "");
    assert!(verify(&manifest, &options, &|_| {}, &mut Diagnostics::new()).unwrap().ok);
}

/// A tower without a time limit, in which the player waits while enemies roam.
fn waiting(frames: usize, folder: &Path) -> (Scene, Tape) {
    let manifest = start(Starter::Tower, folder, "= 300", "= 0");
    let (options, warnings) = (BuildOptions::default(), &mut Diagnostics::new());
    let floors = Floors::new(&manifest, &options, warnings).unwrap();
    let scene = floors.scenes(1, None, warnings).unwrap().remove(0);
    let tape = Tape::from_keys(&format!(".{frames}"), 1, scene.level().game_version).unwrap();
    (scene, tape)
}

fn simulated(frames: usize, folder: &Path) {
    let (scene, tape) = waiting(frames, folder);
    let end = Playback::new(scene.level(), &tape).and_then(Playback::finish).unwrap();
    assert!(end.frame() as usize >= frames);
}

fn drawn(format: Format, frames: usize, folder: &Path) {
    let (mut scene, _) = waiting(frames, folder);
    scene.frame = Some(frames as u32);
    let mut warnings = Diagnostics::new();
    format.draw(&scene, &mut warnings).unwrap();
    assert!(warnings.as_slice().is_empty(), "{warnings}");
}

/// The least seconds of three runs, and its megabytes.
fn measure(case: usize, size: usize) -> (f64, f64) {
    let run = |_| {
        let arguments = [case.to_string(), size.to_string()];
        let run = Command::new(env::current_exe().unwrap()).args(arguments).output().unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        serde_json::from_slice::<(f64, f64)>(&run.stdout).unwrap()
    };
    (0..3).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn main() {
    let numbers: Vec<usize> = env::args().filter_map(|argument| argument.parse().ok()).collect();
    if let [case, size] = numbers[..] {
        let (folder, start) = (tempfile::tempdir().unwrap(), Instant::now());
        CASES[case].2(size, folder.path());
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        let kilobytes: f64 = peak.split_whitespace().next().unwrap().parse().unwrap();
        println!("[{}, {}]", start.elapsed().as_secs_f64(), kilobytes / 1024.0);
    } else if env::args().any(|argument| argument == "--bench") {
        for (case, (name, usual, _)) in CASES.into_iter().enumerate() {
            print!("{name:<30}");
            for size in [usual, 10 * usual] {
                let (seconds, megabytes) = measure(case, size);
                print!("{size:>9}: {:>6.0} ms {megabytes:>4.0} MB", seconds * 1000.0);
            }
            println!();
        }
    }
}
