//! The project's own levels, against what the game did with them.
//!
//! `tools/record-traces --help` tells how to add one.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use rndtower::diag::Diagnostics;
use rndtower::sim::Playback;
use rndtower::tape::Tape;
use rndtower::{format, text};
use serde::Deserialize;

use super::recording::{Recording, Replay, crc};
use crate::support;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    level: Option<String>,
    number: Option<u16>,
    seed: Option<u32>,
    keys: Option<String>,
    recorded: Option<Recording>,
}

fn level_bytes(source: &Path, number: u16) -> Vec<u8> {
    if source.extension().is_some_and(|extension| extension == "toml") {
        let folder = tempfile::tempdir().unwrap();
        let run = support::rndtower(
            folder.path(),
            [Path::new("build"), source, "-o".as_ref(), "set".as_ref()],
        );
        assert_eq!(run.status, 0, "{}", run.stderr);
        return fs::read(folder.path().join(format!("set/{number:03}.level"))).unwrap();
    }
    format::write_level(&text::load(source, &mut Diagnostics::new()).unwrap()).unwrap()
}

fn replay(path: &Path) -> Result<(), String> {
    let fixture: Fixture =
        toml::from_str(&fs::read_to_string(path).unwrap()).map_err(|error| error.to_string())?;
    let recording = fixture.recorded.ok_or("it is not recorded yet: run tools/record-traces")?;
    let source = fixture.level.map_or(path.with_extension("rnd"), |level| support::project(&level));
    let bytes = level_bytes(&source, fixture.number.unwrap_or(1));
    let level = format::read_level(&bytes, "level", &mut Diagnostics::new()).unwrap();
    let keys = fixture.keys.as_deref().unwrap_or(".100");
    let tape = Tape::from_keys(keys, fixture.seed.unwrap_or(1), level.game_version).unwrap();
    let replay = Replay::of(Playback::new(&level, &tape), |_| {});
    if let Some(refusal) = replay.refusal {
        return Err(refusal.to_string());
    }
    recording.compare(&replay).map_err(|why| match crc(&bytes) == recording.level_crc {
        true => why,
        false => format!("{why}, but the level has changed: run tools/record-traces"),
    })
}

fn replay_all(folder: &str) {
    let paths = fs::read_dir(support::project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.collect();
    paths.sort();
    let is =
        |path: &Path, wanted: &str| path.extension().is_some_and(|extension| extension == wanted);
    for level in paths.iter().filter(|path| is(path, "rnd")) {
        assert!(level.with_extension("trace").exists(), "{} has no trace", level.display());
    }
    paths.retain(|path| is(path, "trace"));
    assert!(!paths.is_empty());
    let failure = |path: &std::path::PathBuf| {
        replay(path).err().map(|why| format!("{}: {why}", path.display()))
    };
    let failures: Vec<_> = paths.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_matches_the_game() {
    replay_all("tests/rules");
}

#[test]
fn every_traced_level_matches_the_game() {
    replay_all("tests/traces");
}
