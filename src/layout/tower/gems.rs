//! The gems that a tower is sure to have, whoever chooses its chunks.

use super::{Plan, Selection, Slot, Step, Tower, Variant};
use crate::source::chunk::Role;

impl Tower {
    /// The fewest gems in any tower that can be built.
    pub fn least_gems(&self) -> u32 {
        match &self.selection {
            Selection::Fixed(picks) => self.placed(picks).variants().map(|it| it.gems).sum(),
            Selection::Player => {
                let least = |roles: &[Role]| {
                    let suited = self.variants.iter().filter(|v| roles.contains(&v.chunk.role));
                    suited.map(|variant| variant.gems).min().unwrap_or(0)
                };
                let ends = [least(&[Role::Start]), least(&[Role::Exit])];
                let others = std::iter::repeat(least(&[Role::Path, Role::Side]));
                ends.into_iter().chain(others).take(self.shape.slot_count()).sum()
            }
            Selection::Game(plan) => least_gems(plan, &self.variants),
        }
    }
}

/// The fewest gems in any tower that can be drawn from `plan`.
pub(super) fn least_gems(plan: &Plan, variants: &[Variant]) -> u32 {
    let least = |pool, row| {
        let gems = plan.candidates(variants, pool, row).map(|at| variants[at].gems);
        i64::from(gems.min().unwrap_or(0))
    };
    let filler = |slot: Slot| least(plan.fillers[slot.column], slot.row);
    let filled: i64 = plan.shape.slots().map(filler).sum();
    let gain =
        |step: &Step| least(step.pool, step.row()) - step.block.slots().map(filler).sum::<i64>();
    (filled + poorest_way(plan, gain)) as u32
}

/// The least that `worth` adds up to along a way.
fn poorest_way(plan: &Plan, worth: impl Fn(&Step) -> i64) -> i64 {
    let mut onwards = vec![0; plan.forks.len()];
    for (fork, steps) in plan.forks.iter().enumerate().rev() {
        let total = |step: &Step| worth(step) + step.next.map_or(0, |next| onwards[next]);
        onwards[fork] = steps.iter().map(total).min().unwrap_or(0);
    }
    onwards[0]
}
