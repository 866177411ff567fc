//! The project's own levels, against what the game did with them.
//!
//! `tools/record-traces --help` tells how to add one.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use rndtower::diag::Diagnostics;
use rndtower::level::{Level, Player};
use rndtower::sim::Playback;
use rndtower::tape::{Input, Keys, Tape};
use rndtower::{EnumSet, format, text};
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
    keys_2: Option<String>,
    keys_3: Option<String>,
    keys_4: Option<String>,
    rules: Option<String>,
    screen: Option<[u8; 2]>,
    #[serde(default)]
    instant_pushes: bool,
    recorded: Option<Recording>,
}

impl Fixture {
    fn tape(&self, level: &Level) -> Tape {
        let version = self.rules.as_ref().map_or(level.game_version, |it| it.parse().unwrap());
        let mut seats =
            [&self.keys, &self.keys_2, &self.keys_3, &self.keys_4].map(Option::as_deref);
        if seats == [None; 4] {
            seats[0] = Some(".100");
        }
        let mut tape = Tape::new(self.seed.unwrap_or(1), version);
        tape.players =
            EnumSet::<Player>::all().iter().filter(|&it| seats[it as usize].is_some()).collect();
        tape.screen = self.screen.unwrap_or(tape.screen);
        tape.instant_pushes = self.instant_pushes;
        let held = seats.map(|keys| -> Vec<Keys> {
            let alone = Tape::from_keys(keys.unwrap_or(""), 1, version).unwrap();
            alone.inputs().map(|input| input.keys[0]).collect()
        });
        for frame in 0..held.iter().map(Vec::len).max().unwrap() {
            let keys = held.each_ref().map(|keys| keys.get(frame).copied().unwrap_or_default());
            tape.push(Input { keys, ..Input::default() }, 1);
        }
        tape
    }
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
    let recording =
        fixture.recorded.as_ref().ok_or("it is not recorded yet: run tools/record-traces")?;
    let source =
        fixture.level.as_ref().map_or(path.with_extension("rnd"), |level| support::project(level));
    let bytes = level_bytes(&source, fixture.number.unwrap_or(1));
    let level = format::read_level(&bytes, "level", &mut Diagnostics::new()).unwrap();
    let tape = fixture.tape(&level);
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
fn every_difference_between_versions_matches_the_game() {
    replay_all("tests/rules/versions");
}

#[test]
fn every_traced_level_matches_the_game() {
    replay_all("tests/traces");
}
