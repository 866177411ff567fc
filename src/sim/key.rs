//! The key by which a search recognises a state that it has seen.

use std::hash::{Hash, Hasher};

use super::Simulation;
use super::state::{Momentum, Player, Site};
use super::versions::PushDraw;

/// A fast hasher that gives the same result on every machine, which the standard one does not
/// promise.
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u8(byte));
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
        let mut sum = 0_u64;
        let mut add = |hash| sum = sum.wrapping_add(hash);
        for (at, actor, site, momentum) in self.field.states() {
            add(mix((at, actor)));
            if (*site, momentum) != (Site::default(), Momentum::default()) {
                add(mix((at, site, momentum)));
            }
        }
        self.field.flags.for_each_changed(|at, marks| add(mix((at, marks))));
        let triggers = self.world.triggers.iter().zip(&self.rules.lasting_triggers).enumerate();
        for (slot, (trigger, _)) in
            triggers.filter(|(_, (trigger, lasts))| trigger.fired && **lasts)
        {
            add(mix((slot, trigger)));
        }
        self.team.involved().iter().for_each(|player| add(self.player_key(player)));
        let scores = self.world.registers.scores(self.rules.tracked_customs);
        mix((self.field.hash(), sum, scores, self.team.camera, &self.world.shared))
    }

    fn player_key(&self, player: &Player) -> u64 {
        // These are overwritten before they are next read, so they must not tell two states apart.
        let mut player = Player { engaged: false, ..player.clone() };
        let draws_anew = self.rules.switches.push_draw == PushDraw::OncePerAttempt;
        if draws_anew && player.remaining == 0 && !player.pushing {
            player.push_takes = None;
        }
        mix(player)
    }
}
