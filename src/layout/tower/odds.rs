//! How often each chunk is drawn.

use super::{Plan, Variant};
use crate::model::rng::Rng;

impl Plan {
    /// The copies of each variant that a tower has on average, estimated from so many `draws`.
    ///
    /// Each slot counts the odds of all chunks that were left for it, which vary far less than the
    /// one that it gets. A required chunk counts as drawn, and so comes to exactly one.
    pub fn mean_copies(&self, variants: &[Variant], draws: usize) -> Vec<f64> {
        let weight = |&index: &usize| variants[index].weight;
        let (mut sums, mut rng, mut towers) = (vec![0.0; variants.len()], Rng::new(0, 0), 0_u32);
        for _ in 0..draws {
            let (way, mut more) = (self.draw_way(&mut rng), sums.clone());
            let drawn = self.fill(variants, &way, |left, _| {
                let total: f64 = left.iter().map(|it| f64::from(weight(it))).sum();
                let pick = rng.weighted(left.iter().copied(), weight)?;
                for index in left {
                    more[*index] += match variants[*index].is_required() {
                        true => f64::from(*index == pick),
                        false => f64::from(weight(index)) / total,
                    };
                }
                Some(pick)
            });
            if drawn.is_ok() {
                (sums, towers) = (more, towers + 1);
            }
        }
        sums.into_iter().map(|sum| sum / f64::from(towers.max(1))).collect()
    }
}
