//! A hash that is wide and even enough to stand for a value.

use std::hash::{Hash, Hasher};

/// A fast hasher with 64 bits on every machine. The standard one is slow, and that of the hash maps
/// is as wide as a pointer.
struct Mixer(u64);

impl Hasher for Mixer {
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
        // With the low half alone, a change in the top bit could be undone by one in the next word.
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed ^ mixed >> 29
    }
}

pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut mixer = Mixer(0x243f_6a88_85a3_08d3);
    value.hash(&mut mixer);
    mixer.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_that_differ_in_a_bit_or_two_differ() {
        let bits = || (0..64).map(|bit| 1_u64 << bit).chain([0]);
        let pairs = bits().flat_map(|a| bits().map(move |b| super::fingerprint((a, b))));
        assert_eq!(std::collections::HashSet::<u64>::from_iter(pairs).len(), 65 * 65);
    }
}
