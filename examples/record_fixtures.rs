//! Records what the game does with the levels that the tests generate. `tools/record-traces` runs
//! it after the hand-written fixtures.
//!
//! `RND_ENGINE=path/to/rocksndiamonds cargo run --example record_fixtures`

// The tests use the rest of these modules.
#![allow(dead_code)]

#[path = "../tests/suite/sim/cases.rs"]
mod cases;
#[path = "../tests/suite/sim/generator.rs"]
mod generator;
#[path = "../tests/suite/formats/old_files.rs"]
mod old_files;
#[path = "../tests/suite/sim/recording.rs"]
mod recording;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;

use cases::{Case, RECORDED, RECORDED_SEEDS};
use flate2::Compression;
use flate2::write::GzEncoder;
use recording::Recording;
use rndtower::output::write_file;

fn main() -> Result<(), Box<dyn Error>> {
    std::env::var_os("RND_ENGINE").ok_or("set RND_ENGINE to the binary of game 4.4.1.3")?;
    record_old_files()?;
    record_random_levels()
}

/// One file of each old version, as the game saves it after loading it.
fn record_old_files() -> Result<(), Box<dyn Error>> {
    let levels: Vec<_> = (0..old_files::VERSIONS.len()).map(old_files::old_level).collect();
    let home = tempfile::tempdir()?;
    let set = old_files::resaved_by_the_game(&levels, "", home.path());
    for seed in 0..levels.len() {
        let mut packed = GzEncoder::new(Vec::new(), Compression::best());
        packed.write_all(&fs::read(set.join(format!("{seed:03}.level")))?)?;
        write_file(&old_files::recording(seed), &packed.finish()?)?;
    }
    Ok(())
}

/// One hash for each level, as far as the simulator agrees to play it.
fn record_random_levels() -> Result<(), Box<dyn Error>> {
    let cases: Vec<_> = RECORDED_SEEDS.map(Case::new).collect();
    let word = |(case, recording): (&Case, Recording)| {
        let (mut hashes, replay) = (recording.hashes(), case.replay());
        if replay.refusal.is_some() {
            hashes.truncate(replay.hashes.len());
        }
        cases::summary(&hashes)
    };
    let words: Vec<_> = cases.iter().zip(cases::record(&cases)).map(word).collect();
    let lines: String = words.chunks(10).map(|line| line.join(" ") + "\n").collect();
    Ok(write_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join(RECORDED), lines.as_bytes())?)
}
