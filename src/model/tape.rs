//! A recorded game: the seed and the keys held in each frame.

use std::fmt;
use std::ops::BitOr;

use enumset::EnumSet;

use crate::model::grid::Direction;
use crate::model::level::{Player, UnknownChunk, Version};

/// The keys that one player holds in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Keys(u8);

impl Keys {
    /// No key: `.`
    pub const NONE: Self = Self(0);
    /// `L`
    pub const LEFT: Self = Self(1);
    /// `R`
    pub const RIGHT: Self = Self(2);
    /// `U`
    pub const UP: Self = Self(4);
    /// `D`
    pub const DOWN: Self = Self(8);
    /// `s`
    pub const SNAP: Self = Self(16);
    /// `d`
    pub const DROP: Self = Self(32);

    const LETTERS: [(char, Self); 6] = [
        ('s', Self::SNAP),
        ('d', Self::DROP),
        ('L', Self::LEFT),
        ('R', Self::RIGHT),
        ('U', Self::UP),
        ('D', Self::DOWN),
    ];

    /// The keys of a tape's byte. Its top two bits, which move the camera in team mode, are kept.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Their byte in a tape.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether all of `other` are held.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The arrow keys among them.
    pub fn directions(self) -> EnumSet<Direction> {
        EnumSet::from_u8_truncated(self.0)
    }
}

impl From<Direction> for Keys {
    fn from(direction: Direction) -> Self {
        Self(EnumSet::only(direction).as_u8())
    }
}

impl BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held = Self::LETTERS.iter().filter(|(_, key)| self.contains(*key));
        let letters: String = held.map(|(letter, _)| letter).collect();
        f.pad(if letters.is_empty() { "." } else { &letters })
    }
}

/// The mouse in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mouse {
    /// The column that it points at.
    pub x: u8,
    /// The row that it points at.
    pub y: u8,
    /// The button that is held, or 0.
    pub button: u8,
}

/// All input of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    /// The keys of each player.
    pub keys: [Keys; 4],
    /// The mouse.
    pub mouse: Mouse,
}

/// The first player's keys, and nothing else.
impl From<Keys> for Input {
    fn from(keys: Keys) -> Self {
        Self { keys: [keys, Keys::NONE, Keys::NONE, Keys::NONE], mouse: Mouse::default() }
    }
}

/// Frames in a row with the same input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// What is held.
    pub input: Input,
    /// For how many frames.
    pub frames: u32,
}

/// Which devices a tape records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Devices {
    /// The keyboard alone.
    Keys,
    /// The mouse alone.
    Mouse,
    /// Both.
    KeysAndMouse,
}

/// A recorded game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tape {
    /// The seed of the game's generator. With 0 the game draws one, so the tape cannot repeat.
    pub seed: u32,
    /// The game that recorded it.
    pub game_version: Version,
    /// The version whose rules it is played by.
    pub engine_version: Version,
    /// The pre-release parts of those two versions, which game 4.4 adds.
    pub version_extras: Option<[u8; 8]>,
    /// The day of recording as the decimal digits YYMMDD, with months from 0.
    pub date: u32,
    /// The folder name of its level set.
    pub level_set: String,
    /// The number of its level.
    pub level_number: u16,
    /// Who plays.
    pub players: EnumSet<Player>,
    /// What it records.
    pub devices: Devices,
    /// Whether it claims to solve its level.
    pub solved: bool,
    /// The game's other notes on the recording, such as the use of pause or single steps.
    pub notes: u16,
    /// The visible columns and rows, which limit how far a team can spread.
    pub screen: [u8; 2],
    /// Whether a key that is released within a step still counts.
    pub sticky_movement: bool,
    /// Whether two held directions alternate.
    pub zigzag_movement: bool,
    /// Whether it is in a file format before 2.0, under which the game lets every push succeed at
    /// once. It is written in that format again.
    pub instant_pushes: bool,
    /// The input. [`Tape::push`] keeps neighbouring runs distinct.
    pub runs: Vec<Run>,
    /// Chunks from a newer game or another tool.
    pub unknown: Vec<UnknownChunk>,
}

/// Why [`Tape::from_keys`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeysError {
    /// A word is not a run.
    #[error(
        "cannot read the key run `{0}`: expected any of L, R, U, D, s and d, or `.`, then a frame count, as in `R8 .40 sU4`"
    )]
    BadRun(String),
    /// The runs add up to too many frames.
    #[error("the keys last more than {} frames, the most that a tape can hold", Tape::MAX_FRAMES)]
    TooLong,
}

impl Tape {
    /// The most frames that the game's 500,000 entries of 255 frames can hold.
    pub const MAX_FRAMES: u32 = 500_000 * 255;

    pub(crate) const DEFAULT_SCREEN: [u8; 2] = [17, 17];

    /// An empty one-player tape for level 1, played by the rules of `version`.
    pub fn new(seed: u32, version: Version) -> Self {
        Self {
            seed,
            game_version: version,
            engine_version: version,
            version_extras: None,
            date: 0,
            level_set: String::new(),
            level_number: 1,
            players: Player::One.into(),
            devices: Devices::Keys,
            solved: false,
            notes: 0,
            screen: Self::DEFAULT_SCREEN,
            sticky_movement: true,
            zigzag_movement: true,
            instant_pushes: false,
            runs: Vec::new(),
            unknown: Vec::new(),
        }
    }

    /// A one-player tape from runs such as `R8 .40 U16 sR4`: keys, then a frame count.
    ///
    /// # Errors
    /// If a run is malformed or the whole is too long for a tape.
    pub fn from_keys(notation: &str, seed: u32, version: Version) -> Result<Self, KeysError> {
        let mut tape = Self::new(seed, version);
        let mut total = 0_u32;
        for word in notation.split_whitespace() {
            let (keys, count) =
                split_run(word).ok_or_else(|| KeysError::BadRun(word.to_owned()))?;
            let frames = count.parse().map_err(|_| KeysError::TooLong)?;
            total = total.saturating_add(frames);
            if total > Self::MAX_FRAMES {
                return Err(KeysError::TooLong);
            }
            tape.push(keys, frames);
        }
        Ok(tape)
    }

    /// The keys of `player` in the notation of [`Tape::from_keys`].
    pub fn keys_of(&self, player: Player) -> String {
        let keys = |run: &Run| run.input.keys[player as usize];
        let words = self.runs.chunk_by(|a, b| keys(a) == keys(b)).map(|runs| {
            format!(
                "{}{}",
                keys(&runs[0]),
                runs.iter().map(|run| u64::from(run.frames)).sum::<u64>()
            )
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Appends `frames` frames of `input`.
    pub fn push(&mut self, input: impl Into<Input>, frames: u32) {
        let input = input.into();
        match self.runs.last_mut() {
            Some(last) if last.input == input => last.frames = last.frames.saturating_add(frames),
            _ if frames > 0 => self.runs.push(Run { input, frames }),
            _ => {}
        }
    }

    /// The input of each frame.
    pub fn inputs(&self) -> impl Iterator<Item = Input> + Clone {
        self.runs.iter().flat_map(|run| std::iter::repeat_n(run.input, run.frames as usize))
    }

    /// Its length in frames.
    pub fn frames(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.frames)).sum()
    }
}

fn split_run(word: &str) -> Option<(Keys, &str)> {
    let (letters, count) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    if letters.is_empty() || !count.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if letters == "." {
        return Some((Keys::NONE, count));
    }
    let add = |keys: Keys, letter| Some(keys | Keys::LETTERS.iter().find(|key| key.0 == letter)?.1);
    Some((letters.chars().try_fold(Keys::NONE, add)?, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(notation: &str) -> Result<Tape, KeysError> {
        Tape::from_keys(notation, 1, Version::COMPILED)
    }

    #[test]
    fn keys_print_as_they_parse() {
        let tape = parse("R8 R2 .400 U0 Rs4 dLD1").unwrap();
        assert_eq!(tape.keys_of(Player::One), "R10 .400 sR4 dLD1");
        assert_eq!(tape.frames(), 415);
        assert_eq!(tape.inputs().nth(410).unwrap().keys[0].bits(), 18);
    }

    #[test]
    fn malformed_runs_are_named() {
        for word in ["R", "8", "x3", ".R3", "R3x", "R-1", "é1"] {
            assert_eq!(parse(word), Err(KeysError::BadRun(word.to_owned())));
        }
        assert_eq!(parse("R99999999999"), Err(KeysError::TooLong));
    }
}
