//! Random levels as files, and the game's play of them. `examples/record_fixtures.rs` shares this.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use rndtower::diag::Diagnostics;
use rndtower::format;
use rndtower::level::Level;
use rndtower::sim::Playback;
use rndtower::tape::Tape;
use serde::Deserialize;

use super::generator::generate_case;
use super::recording::{Recording, Replay};

pub const RECORDED: &str = "tests/traces/random-levels.txt";
pub const RECORDED_SEEDS: Range<u32> = 0..2000;

/// A generated level and tape as files, and the level as it is read back.
pub struct Case {
    level_bytes: Vec<u8>,
    pub level: Level,
    pub tape: Tape,
}

impl Case {
    pub fn new(seed: u32) -> Self {
        Self::of(generate_case(seed))
    }

    pub fn of((level, tape): (Level, Tape)) -> Self {
        let level_bytes = format::write_level(&level).unwrap();
        let level = format::read_level(&level_bytes, "random", &mut Diagnostics::new()).unwrap();
        Self { level_bytes, level, tape }
    }

    pub fn replay(&self) -> Replay {
        Replay::of(Playback::new(&self.level, &self.tape), |_| {})
    }

    pub fn save(&self, stem: &Path) {
        fs::write(stem.with_extension("level"), &self.level_bytes).unwrap();
        fs::write(stem.with_extension("tape"), format::write_tape(&self.tape).unwrap()).unwrap();
    }
}

/// Has the game at `$RND_ENGINE` play the cases.
pub fn record(cases: &[Case]) -> Vec<Recording> {
    #[derive(Deserialize)]
    struct File {
        recorded: Recording,
    }
    let folder = tempfile::tempdir().unwrap();
    let stem = |index: usize| folder.path().join(format!("{index:06}"));
    cases.iter().enumerate().for_each(|(index, case)| case.save(&stem(index)));
    let recorder = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tools/record-traces"))
        .arg("--folder")
        .arg(folder.path())
        .status();
    assert!(recorder.unwrap().success());
    let read = |index| fs::read_to_string(stem(index).with_extension("trace")).unwrap();
    (0..cases.len()).map(|index| toml::from_str::<File>(&read(index)).unwrap().recorded).collect()
}

/// A level's number of frames and the hash of the last, which covers all before it.
pub fn summary(hashes: &[u16]) -> String {
    format!("{}:{:04x}", hashes.len(), hashes.last().copied().unwrap_or(0))
}
