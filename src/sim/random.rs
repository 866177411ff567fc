//! The game's random number generator.

use crate::model::level::RandomRange;

const DEGREE: usize = 31;
const LAG: usize = 3;

/// An additive generator of degree 31. It differs from glibc's in how it is seeded.
#[derive(Clone, Debug)]
pub(super) struct Random {
    words: [u32; DEGREE],
    oldest: usize,
}

impl Random {
    pub fn new(seed: u32) -> Self {
        let mut words = [seed; DEGREE];
        for index in 1..DEGREE {
            // The textbook multiplier ends in 245. The game's does not.
            words[index] = words[index - 1].wrapping_mul(1_103_515_145).wrapping_add(12_345);
        }
        let mut random = Self { words, oldest: 0 };
        for _ in 0..10 * DEGREE {
            random.next();
        }
        random
    }

    pub fn next(&mut self) -> u32 {
        let wrap = |index| if index >= DEGREE { index - DEGREE } else { index };
        let target = wrap(self.oldest + LAG);
        self.words[target] = self.words[target].wrapping_add(self.words[self.oldest]);
        self.oldest = wrap(self.oldest + 1);
        self.words[target] >> 1
    }

    /// A number from 0 up to `range`, exclusive. An empty range gives 0 and does not advance the
    /// generator.
    #[inline]
    pub fn below(&mut self, range: i32) -> i32 {
        if range > 0 { (self.next() % range as u32) as i32 } else { 0 }
    }

    #[inline]
    pub fn within(&mut self, range: RandomRange) -> i32 {
        i32::from(range.fixed) + self.below(range.random.into())
    }

    /// Draws a number, and returns `odd` or `even` according to its lowest bit.
    pub fn either<T>(&mut self, odd: T, even: T) -> T {
        if self.below(2) == 1 { odd } else { even }
    }

    /// The wrapping sum of the state words. Traces compare it to show that no draw was missed.
    pub fn checksum(&self) -> u32 {
        self.words.iter().fold(0, |arithmetic, &word| arithmetic.wrapping_add(word))
    }
}
