//! The description of a tape.

use std::fmt;

use serde::Serialize;

use super::fact;
use crate::model::level::{DelayUnit, Version};
use crate::model::tape::{Devices, Tape};

#[derive(Debug, Serialize)]
pub(super) struct TapeReport {
    level_set: String,
    level_number: u16,
    game_version: Version,
    engine_version: Version,
    seed: u32,
    frames: u64,
    solved: bool,
    devices: Devices,
    players: Vec<PlayerKeys>,
}

#[derive(Debug, Serialize)]
struct PlayerKeys {
    player: usize,
    keys: String,
}

pub(super) fn describe(tape: &Tape) -> TapeReport {
    let keys = |player| PlayerKeys { player: player as usize + 1, keys: tape.keys_of(player) };
    TapeReport {
        level_set: tape.level_set.clone(),
        level_number: tape.level_number,
        game_version: tape.game_version,
        engine_version: tape.engine_version,
        seed: tape.seed,
        frames: tape.frames(),
        solved: tape.solved,
        devices: tape.devices,
        players: tape.players.iter().map(keys).collect(),
    }
}

impl fmt::Display for TapeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level_set.as_str() {
            "" => fact(f, "tape", "of an unnamed level set")?,
            set => fact(f, "tape", format_args!("of level {} in {set}", self.level_number))?,
        }
        fact(f, "game version", self.game_version)?;
        fact(f, "rules of", self.engine_version)?;
        match self.seed {
            0 => fact(f, "seed", "0, so the game draws one at every replay")?,
            seed => fact(f, "seed", seed)?,
        }
        let seconds = self.frames / u64::from(DelayUnit::Seconds.code());
        fact(
            f,
            "length",
            format_args!("{} frames ({}:{:02})", self.frames, seconds / 60, seconds % 60),
        )?;
        fact(f, "marked solved", if self.solved { "yes" } else { "no" })?;
        if self.devices != Devices::Keys {
            fact(f, "mouse", "recorded")?;
        }
        self.players.iter().try_for_each(|it| fact(f, &format!("player {}", it.player), &it.keys))
    }
}
