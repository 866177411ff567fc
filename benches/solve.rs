//! Solving `benches/tower.toml` from frame 0, with another of the game's seeds each time.
#![allow(missing_docs)]

use std::path::Path;
use std::time::Instant;

use rndtower::diag::Diagnostics;
use rndtower::solve::{Answer, Options, solve};
use rndtower::{BuildOptions, Manifest, build};

const SEEDS: u32 = 100;

/// Prints quantiles over the towers, which differ too much for repeats of one to say anything.
fn main() {
    let warnings = &mut Diagnostics::new();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/tower.toml");
    let mut options = BuildOptions::default();
    options.no_tapes = true;
    let set = build(&Manifest::load(&path, warnings).unwrap(), &options, warnings).unwrap();
    let level = set.levels[0].level().unwrap();

    let (mut options, mut times, mut solved) = (Options::default(), Vec::new(), 0);
    for seed in 1..=SEEDS {
        options.seed = seed;
        let start = Instant::now();
        solved += u32::from(matches!(solve(&level, &options), Ok(Answer::Solved(_))));
        times.push(start.elapsed());
    }
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    println!("solved {solved} of {SEEDS} towers");
    println!("median {:.1?}, nine in ten within {:.1?}, slowest {:.1?}", at(50), at(90), at(100));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory {}", peak.trim());
    }
}
