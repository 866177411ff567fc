//! The project's own levels, against what the game did with them.
//!
//! `tools/record-traces --help` tells how to add one.

use std::fs;
use std::path::{Path, PathBuf};

use rndtower::diag::Diagnostics;
use rndtower::level::{Level, Player, Version};
use rndtower::sim::Playback;
use rndtower::tape::{Input, Keys, Tape};
use rndtower::testing::with_each_switch_reset;
use rndtower::{EnumSet, format, text};
use serde::Deserialize;

use super::recording::{Recording, Replay, crc};
use crate::support::{files_under, project, shipped};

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

/// The fixture at `path`, with its level's file.
fn load(path: &Path) -> (Fixture, Vec<u8>) {
    let fixture: Fixture = toml::from_str(&fs::read_to_string(path).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let bytes = match &fixture.level {
        Some(manifest) if manifest.ends_with(".toml") => {
            let file = format!("{:03}.level", fixture.number.unwrap_or(1));
            shipped(manifest).0.files()[&*file].to_vec()
        }
        other => {
            let source = other.as_deref().map_or(path.with_extension("rnd"), project);
            format::write_level(&text::load(&source, &mut Diagnostics::new()).unwrap()).unwrap()
        }
    };
    (fixture, bytes)
}

fn replay(path: &Path) -> Result<(), String> {
    let (fixture, bytes) = load(path);
    let recording =
        fixture.recorded.as_ref().ok_or("it is not recorded yet: run tools/record-traces")?;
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
    for level in files_under(&project(folder), ".rnd") {
        assert!(level.with_extension("trace").exists(), "{} has no trace", level.display());
    }
    let traces = files_under(&project(folder), ".trace");
    let failure =
        |path: &PathBuf| replay(path).err().map(|why| format!("{}: {why}", path.display()));
    let failures: Vec<_> = traces.iter().filter_map(failure).collect();
    assert!(!traces.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_and_every_difference_between_versions_matches_the_game() {
    replay_all("tests/rules");
}

#[test]
fn every_traced_level_matches_the_game() {
    replay_all("tests/traces");
}

#[test]
fn each_switch_decides_how_its_level_plays() {
    let names = with_each_switch_reset(&Level::default(), &Tape::new(1, Version::REFERENCE));
    // `push_draw` has a level for each value, and `command` tests the newer settings.
    let flags =
        names.iter().map(|it| it.0).filter(|it| !["push_draw", "has_newer_settings"].contains(it));
    let flags = flags.map(|it| (it, it.replace('_', "-")));
    let draws = ["after-push", "every-frame", "once-per-push"];
    for (switch, stem) in flags.chain(draws.map(|it| ("push_draw", format!("push-drawn-{it}")))) {
        let (fixture, bytes) = load(&project(&format!("tests/rules/versions/{stem}.trace")));
        let level = format::read_level(&bytes, "level", &mut Diagnostics::new()).unwrap();
        let tape = fixture.tape(&level);
        let start = with_each_switch_reset(&level, &tape).into_iter().find(|it| it.0 == switch);
        let replay = Replay::of(Ok(Playback::resume(start.unwrap().1, &tape)), |_| {});
        assert!(replay.hashes != fixture.recorded.unwrap().hashes(), "{stem} plays the same");
    }
}
