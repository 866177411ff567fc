//! The game's random number generator.

use std::sync::LazyLock;

use crate::model::level::RandomRange;

const DEGREE: usize = 31;
const LAG: usize = 3;

/// An additive generator of degree 31. It differs from glibc's in how it is seeded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Random {
    words: [u32; DEGREE],
    oldest: usize,
    dictation: Option<Dictation>,
}

/// Draws that are dictated in place of the generator's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Dictation {
    /// The draws to come, as the digits of a number whose radixes are their ranges.
    digits: u64,
    /// The product of the ranges so far.
    ways: u64,
}

impl Random {
    /// Seeding only adds, and multiplies by constants, so each word is linear in the seed.
    /// That makes it cheap for a page to set the seed in every frame.
    pub fn new(seed: u32) -> Self {
        static ENDS: LazyLock<[Random; 2]> = LazyLock::new(|| [0, 1].map(Random::warmed_up));
        let [mut random, one] = ENDS.clone();
        for (word, next) in random.words.iter_mut().zip(one.words) {
            *word = next.wrapping_sub(*word).wrapping_mul(seed).wrapping_add(*word);
        }
        random
    }

    fn warmed_up(seed: u32) -> Self {
        let mut words = [seed; DEGREE];
        for index in 1..DEGREE {
            // The textbook multiplier ends in 245. The game's does not.
            words[index] = words[index - 1].wrapping_mul(1_103_515_145).wrapping_add(12_345);
        }
        let mut random = Self { words, oldest: 0, dictation: None };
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
        match &mut self.dictation {
            _ if range <= 0 => 0,
            None => (self.next() % range as u32) as i32,
            Some(Dictation { digits, ways }) => {
                let drawn = *digits % range as u64;
                (*digits, *ways) = (*digits / range as u64, ways.saturating_mul(range as u64));
                drawn as i32
            }
        }
    }

    /// Takes the next draws from the digits of `digits`, the lowest first.
    pub fn dictate(&mut self, digits: u64) {
        self.dictation = Some(Dictation { digits, ways: 1 });
    }

    /// Goes back to the generator, and returns in how many ways the dictated draws could have
    /// come out.
    pub fn end_dictation(&mut self) -> u64 {
        self.dictation.take().map_or(1, |dictation| dictation.ways)
    }

    #[inline]
    pub fn within(&mut self, range: RandomRange) -> i32 {
        i32::from(range.fixed) + self.below(range.random.into())
    }

    pub fn chance(&mut self, percent: i32) -> bool {
        self.below(100) < percent
    }

    /// Draws a number, and returns `odd` or `even` according to its lowest bit.
    pub fn either<T>(&mut self, odd: T, even: T) -> T {
        if self.below(2) == 1 { odd } else { even }
    }

    /// The wrapping sum of the state words. Traces compare it to show that no draw was missed.
    pub fn checksum(&self) -> u32 {
        self.words.iter().fold(0, |sum, &word| sum.wrapping_add(word))
    }
}
