//! The key by which a search recognises a state that it has seen.

use std::hash::{Hash, Hasher};

use super::Simulation;
use super::state::{CellId, CellState};
use crate::model::level::Event;
use crate::model::tape::Keys;

/// A fast hasher that gives the same result on every machine, which the standard one does not
/// promise.
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u8(&mut self, word: u8) {
        self.write_u64(word.into());
    }

    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed ^ mixed >> 29
    }
}

fn mix(value: impl Hash) -> u64 {
    let mut mixer = KeyHasher(1);
    value.hash(&mut mixer);
    mixer.finish()
}

impl Simulation {
    /// A hash of everything that decides how play goes on, except the clock and the generator.
    ///
    /// The time left, the points and the visit times that maze runners follow are left out too. The
    /// cost grows with the number of cells that have state, not with the size of the playfield.
    pub fn search_key(&self) -> u64 {
        let memory = |(at, cell): (CellId, &CellState)| {
            let [a, b, c, d] = cell.packed();
            mix((at, a, b, c, d))
        };
        let states = self.field.states().map(memory).fold(0, u64::wrapping_add);
        // A trigger from an earlier frame matters only to a delay page, so the others are left out.
        let triggers = (self.rules.pages.iter().zip(&self.world.triggers).enumerate())
            .filter(|(_, (page, trigger))| trigger.fired && page.events.contains(Event::Delay))
            .map(|(id, (_, trigger))| mix((id, trigger)))
            .fold(0, u64::wrapping_add);
        let mut player = self.player.clone();
        // These are overwritten before they are next read, so they must not tell two states apart.
        (player.held, player.engaged) = (Keys::NONE, false);
        if player.remaining == 0 && !player.pushing {
            player.push_takes = None;
        }
        mix((self.field.tile_hash(), states, triggers, player, &self.world.shared))
    }
}
