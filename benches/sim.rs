//! The simulator beside the game's `autotest`, on the same levels and tapes, in CPU time.
//!
//! ```sh
//! RND_ENGINE=/path/to/rocksndiamonds RNDTOWER_CORPUS=/path/to/corpus cargo bench --bench sim
//! ```
//!
//! Without either variable it leaves out what needs it. An argument names another manifest or
//! level to use as the tower. It reads CPU times from `/proc`, so it needs Linux.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use rndtower::diag::Diagnostics;
use rndtower::element::Property;
use rndtower::format;
use rndtower::grid::Size;
use rndtower::level::Level;
use rndtower::sim::{Playback, Simulation};
use rndtower::tape::{Keys, Tape};

const TOWER: &str = "benches/tower.toml";
const ROUNDS: usize = 3;
const ROAMING_FRAMES: u32 = 2000;

/// Levels, each with a tape.
type Games<'a> = Vec<(&'a Level, Tape)>;

fn own_seconds() -> f64 {
    // The kernel brings the figure up to date when it switches tasks.
    std::thread::yield_now();
    let stat =
        fs::read_to_string("/proc/thread-self/schedstat").expect("Linux's scheduler statistics");
    stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}

fn children_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

fn least(measure: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(measure).take(ROUNDS).fold(f64::MAX, f64::min)
}

/// The seconds of one call, from at least a fifth of a second of them.
fn time<T>(mut call: impl FnMut() -> T) -> f64 {
    least(|| {
        let (start, mut calls, mut batch) = (own_seconds(), 0, 1);
        while own_seconds() - start < 0.2 {
            (0..batch).for_each(|_| drop(black_box(call())));
            (calls, batch) = (calls + batch, batch * 2);
        }
        (own_seconds() - start) / f64::from(calls)
    })
}

/// The frames that the tapes take, and the simulator's seconds for them.
fn simulate(games: &Games) -> (u32, f64) {
    let start = |(level, tape): &(&Level, Tape)| Simulation::for_tape(level, tape);
    let starts: Vec<_> = games.iter().map(|game| start(game).unwrap()).collect();
    let play = || -> u32 {
        let play = |(start, (_, tape)): (&Simulation, &(_, Tape))| {
            Playback::resume(start.restarted(tape.seed).unwrap(), tape).finish().unwrap().frame()
        };
        starts.iter().zip(games).map(play).sum()
    };
    (play(), time(play))
}

/// The game's seconds for one run over `copies` of all the games, with its start and loading.
fn autotest(engine: &Path, games: &Games, copies: usize) -> f64 {
    let home = tempfile::tempdir().unwrap();
    let (set, settings) = (home.path().join("levels/bench"), home.path().join(".rocksndiamonds"));
    fs::create_dir_all(set.join("tapes")).unwrap();
    fs::create_dir(&settings).unwrap();
    fs::write(settings.join("serversetup.conf"), "use_api_server: false\n").unwrap();
    let count = games.len() * copies;
    fs::write(
        set.join("levelinfo.conf"),
        format!("name: bench\nlevels: {count}\nfirst_level: 1\n"),
    )
    .unwrap();
    for (number, (level, tape)) in (1..=count).zip(games.iter().cycle()) {
        fs::write(set.join(format!("{number:03}.level")), format::write_level(level).unwrap())
            .unwrap();
        fs::write(set.join(format!("tapes/{number:03}.tape")), format::write_tape(tape).unwrap())
            .unwrap();
    }
    least(|| {
        let before = children_seconds();
        let status = Command::new(engine)
            .current_dir(engine.parent().unwrap())
            .arg("--levels")
            .arg(home.path().join("levels"))
            .args(["-e", "autotest bench"])
            .env("HOME", home.path())
            .envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.expect("RND_ENGINE names the game's binary").success());
        children_seconds() - before
    })
}

/// Prints the speed over the frames that `long` has and `short` has not. Taking one from the
/// other leaves out the game's start and its loading of levels.
fn compare(name: &str, short: &Games, long: &Games, copies: usize) {
    let ((skipped, lead_in), (frames, seconds)) = (simulate(short), simulate(long));
    let frames = f64::from(frames - skipped);
    let ours = frames / (seconds - lead_in);
    print!("{name:<16} {frames:>7} frames   simulator {ours:>9.0}/s");
    if let Some(engine) = env::var_os("RND_ENGINE").map(PathBuf::from) {
        let seconds = autotest(&engine, long, copies) - autotest(&engine, short, copies);
        let theirs = frames * copies as f64 / seconds;
        print!("   game {theirs:>6.0}/s   {:.0}×", ours / theirs);
    }
    println!();
}

fn idle(tape: &Tape, frames: u32) -> Tape {
    let mut idle = Tape::new(tape.seed, tape.engine_version);
    idle.push(Keys::NONE, frames);
    idle
}

fn corpus(folder: &Path, found: &mut Vec<(Level, Tape)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            corpus(&path, found);
        } else if path.with_extension("trace.gz").exists()
            && path.extension().is_some_and(|it| it == "level")
        {
            let level = format::load_level(&path, &mut Diagnostics::new()).unwrap();
            found.push((
                level,
                format::load_tape(&path.with_extension("tape"), &mut Diagnostics::new()).unwrap(),
            ));
        }
    }
}

fn tower(source: &Path) -> Level {
    let folder = tempfile::tempdir().unwrap();
    let mut file = source.to_owned();
    if source.extension().is_some_and(|extension| extension == "toml") {
        let mut build = Command::new(env!("CARGO_BIN_EXE_rndtower"));
        let built = build
            .arg("build")
            .arg(source)
            .arg("-o")
            .arg(folder.path().join("set"))
            .output()
            .unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        file = folder.path().join("set/001.level");
    }
    format::load_level(&file, &mut Diagnostics::new()).unwrap()
}

/// The frame in which the machine brings the player into the tower.
fn ready_frame(level: &Level) -> u32 {
    let mut simulation = Simulation::new(level, 1).unwrap();
    let waiting_place = simulation.player();
    while simulation.player() == waiting_place {
        simulation.step(Keys::NONE).unwrap();
        assert!(simulation.frame() < 100_000, "the player never arrives");
    }
    simulation.frame()
}

fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

fn main() {
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let source = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let level = tower(Path::new(source.as_deref().unwrap_or(TOWER)));
    let (ready, tape) = (ready_frame(&level), Tape::new(1, level.game_version));
    let until = |frames| vec![(&level, idle(&tape, frames))];

    let start = Simulation::new(&level, 1).unwrap();
    let live = Playback::resume(start.clone(), &idle(&tape, ready + 100)).finish().unwrap();
    let count = |property| live.rows().flatten().filter(|element| element.has(property)).count();
    let (size, peak): (Size, _) = (live.size(), peak_megabytes());
    println!(
        "tower of {size}: {} creatures, {} loose elements",
        count(Property::CanMove),
        count(Property::CanFall)
    );
    println!("peak memory of this process with it: {peak:.1} MB");
    for (name, seconds) in [
        ("new", time(|| Simulation::new(&level, 1))),
        ("restarted", time(|| start.restarted(2))),
        ("clone", time(|| live.clone())),
        ("search_key", time(|| live.search_key())),
    ] {
        println!("{name:<16} {:>7.1} µs", seconds * 1e6);
    }

    compare("tower, building", &until(1), &until(ready), (3000 / ready).max(1) as usize);
    compare("tower, roaming", &until(ready), &until(ready + ROAMING_FRAMES), 3);
    if let Some(folder) = env::var_os("RNDTOWER_CORPUS") {
        let mut found = Vec::new();
        corpus(Path::new(&folder), &mut found);
        let short = found.iter().map(|(level, tape)| (level, idle(tape, 1))).collect();
        let long = found.iter().map(|(level, tape)| (level, tape.clone())).collect();
        compare("corpus", &short, &long, 1);
    }
}
