//! What `tools/record-traces` writes, and the comparison of a simulation with it.

use flate2::Crc;
use rndtower::grid::Pos;
use rndtower::level::Player;
use rndtower::sim::{Outcome, Playback, Refusal, Simulation};
use serde::Deserialize;

/// The `[recorded]` table of a trace file.
#[derive(Deserialize)]
pub struct Recording {
    pub game: String,
    pub level_crc: String,
    #[serde(default)]
    pub solved: bool,
    #[serde(default)]
    pub crashed: bool,
    frames: String,
}

/// The hashes of a simulation's frames, as far as it got.
pub struct Replay {
    pub hashes: Vec<u16>,
    pub solved: bool,
    pub refusal: Option<Refusal>,
}

pub fn crc(bytes: &[u8]) -> String {
    let mut crc = Crc::new();
    crc.update(bytes);
    format!("{:08x}", crc.sum())
}

/// Adds the frame just played to a checksum of all frames.
fn digest(simulation: &Simulation, crc: &mut Crc) -> u16 {
    let size = simulation.size();
    let mut bytes = vec![0; 4 * size.area()];
    for (y, row) in simulation.rows().enumerate() {
        for (x, element) in row.iter().enumerate() {
            let place = 2 * (x * size.height as usize + y);
            let value = simulation.value(Pos::new(x as i32, y as i32)) as i16;
            bytes[place..][..2].copy_from_slice(&element.number().to_le_bytes());
            bytes[place + 2 * size.area()..][..2].copy_from_slice(&value.to_le_bytes());
        }
    }
    let player = simulation.position_of(Player::One).unwrap_or(Pos::new(-1, -1));
    for number in
        [simulation.random_checksum(), player.x as u32, player.y as u32, simulation.gems_needed()]
    {
        bytes.extend(number.to_le_bytes());
    }
    for other in !Player::One {
        if let Some(Pos { x, y }) = simulation.position_of(other) {
            bytes.extend([other as i32, x, y].into_iter().flat_map(i32::to_le_bytes));
        }
    }
    crc.update(&bytes);
    crc.sum() as u16
}

impl Replay {
    /// Plays to the end, and shows `watch` every frame.
    pub fn of(playback: Result<Playback<'_>, Refusal>, mut watch: impl FnMut(&Simulation)) -> Self {
        let (mut hashes, mut crc, mut solved) = (Vec::new(), Crc::new(), false);
        let played = playback.and_then(|mut playback| {
            loop {
                hashes.push(digest(playback.simulation(), &mut crc));
                watch(playback.simulation());
                solved = playback.simulation().outcome() == Outcome::Won;
                if !playback.step()? {
                    return Ok(());
                }
            }
        });
        Self { hashes, solved, refusal: played.err() }
    }
}

impl Recording {
    pub fn hashes(&self) -> Vec<u16> {
        self.frames.split_whitespace().map(|word| u16::from_str_radix(word, 16).unwrap()).collect()
    }

    /// Checks every frame of the replay, and its end unless that is a refusal.
    pub fn compare(&self, replay: &Replay) -> Result<(), String> {
        let (game, recorded) = (&self.game, self.hashes());
        if let Some(frame) = recorded.iter().zip(&replay.hashes).position(|(a, b)| a != b) {
            return Err(format!("frame {frame} differs from game {game}"));
        }
        let (expected, found) =
            ((recorded.len(), self.solved), (replay.hashes.len(), replay.solved));
        match replay.refusal {
            Some(_) if found.0 <= expected.0 => Ok(()),
            _ if self.crashed => Err(format!("game {game} crashed in frame {}", recorded.len())),
            _ if expected == found => Ok(()),
            _ => Err(format!("expected (frames, solved) to be {expected:?}, found {found:?}")),
        }
    }
}
