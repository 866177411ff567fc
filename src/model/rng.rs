//! The compiler's random numbers.

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A stream of draws that is the same on every platform and in every release.
///
/// Only the generator's raw words are fixed across versions of `rand`, so ranges are derived here.
#[derive(Clone, Debug)]
pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    /// The stream numbered `stream` of `seed`. Streams are independent of each other.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// A number below `bound`; 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// One of `items`, each as likely as its `weight` says; none if the weights add up to 0.
    pub fn weighted<I>(&mut self, items: I, weight: impl Fn(&I::Item) -> u32) -> Option<I::Item>
    where
        I: IntoIterator<IntoIter: Clone>,
    {
        let mut items = items.into_iter();
        let total: usize = items.clone().map(|item| weight(&item) as usize).sum();
        let mut ticket = self.below(total);
        items.find(|item| match ticket.checked_sub(weight(item) as usize) {
            Some(rest) => {
                ticket = rest;
                false
            }
            None => true,
        })
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_set_the_odds() {
        let mut rng = Rng::new(1, 0);
        let mut counts = [0_u32; 3];
        for _ in 0..8000 {
            counts[rng.weighted(0..3, |&index| [1, 0, 7][index]).unwrap()] += 1;
        }
        assert_eq!(counts[1], 0);
        assert!((900..1100).contains(&counts[0]), "{counts:?}");
        assert_eq!(rng.weighted(0..3, |_| 0), None);
    }
}
