//! Drawing one tower from a plan, as the compiler does.

use super::{Extent, ODDS_RANGE, Plan, Slot, Step, Variant};
use crate::diag::{Diagnostic, Error};
use crate::model::rng::Rng;
use crate::model::sorted::{Order, VecMap, VecSet};
use crate::source::chunk::Role;

/// How often the compiler starts again when the chunks that may appear once have run out.
const ATTEMPTS: usize = 1000;

/// A tower's chunks, by the indices of their slots.
#[derive(Clone)]
pub(crate) struct Assignment {
    /// Indices into the variants. A big room's stands in all of its slots.
    pub picks: Vec<usize>,
    /// What each slot is to the way up.
    pub kinds: Vec<Role>,
}

impl Plan {
    /// Draws a way, and then a chunk for each slot.
    ///
    /// # Errors
    /// The slot for which no chunk was left.
    pub fn draw(&self, variants: &[Variant], rng: &mut Rng) -> Result<Assignment, Slot> {
        self.fill(variants, &self.draw_way(rng), |left, _| {
            rng.weighted(left.iter().copied(), |&index| variants[index].weight)
        })
    }

    pub(super) fn draw_way(&self, rng: &mut Rng) -> Vec<&Step> {
        let first = self.draw_step(0, rng);
        std::iter::successors(first, |step| self.draw_step(step.next?, rng)).collect()
    }

    /// A way on which each step of a fork is as likely as any other.
    pub(super) fn any_way(&self, rng: &mut Rng) -> Vec<&Step> {
        let mut any = |fork: usize| self.forks[fork].get(rng.below(self.forks[fork].len()));
        std::iter::successors(any(0), |step| any(step.next?)).collect()
    }

    /// Has `choose` pick a chunk for each slot among those that are left for it: for the `steps`
    /// first, or in the game's order if the plan is for the game.
    pub(super) fn fill(
        &self,
        variants: &[Variant],
        steps: &[&Step],
        mut choose: impl FnMut(&[usize], Option<&Step>) -> Option<usize>,
    ) -> Result<Assignment, Slot> {
        let mut wanted = Vec::from_iter(steps.iter().map(|&step| (step.block, Some(step))));
        let mut off_way = vec![true; self.shape.slot_count()];
        let settled = wanted.iter().flat_map(|(block, _)| block.slots());
        settled.for_each(|slot| off_way[self.shape.index(slot)] = false);
        let rest = self.shape.slots().filter(|&slot| off_way[self.shape.index(slot)]);
        wanted.extend(rest.map(|slot| (Extent::ONE.at(slot), None)));

        if !self.junctions.turns.is_empty() {
            let order = self.order_in_the_game(steps);
            wanted.order_by_key(|(block, _)| order.iter().position(|&it| it == block.first));
        }

        let mut drawn =
            Assignment { picks: vec![0; off_way.len()], kinds: vec![Role::Side; off_way.len()] };
        let (mut filled, mut held) = (VecMap::new(), VecSet::new());
        for (block, step) in wanted {
            let slot = block.first;
            let (pool, on_way) =
                step.map_or((self.filler(slot, steps), false), |step| (step.pool, step.on_way));
            let ends = step.and_then(Step::ends_on_way);
            let left = self.candidates(variants, pool, slot.row).filter(|&index| {
                self.has_room_for(&variants[index], block, &filled)
                    && self.keys.suffice(&held, &variants[index], ends)
            });
            let pick = choose(&Vec::from_iter(left), step).ok_or(slot)?;
            held.extend(self.keys.used_by(&variants[pick], ends).gives);
            let Variant { chunk, family, .. } = &variants[pick];
            for slot in block.slots() {
                filled.insert(slot, *family);
                drawn.picks[self.shape.index(slot)] = pick;
                drawn.kinds[self.shape.index(slot)] = if on_way { chunk.role } else { Role::Side };
            }
        }
        Ok(drawn)
    }

    /// The slots in the order in which the game fills them, if its way takes `steps`. In each row
    /// the steps come first, then the slots to their left and then those to their right, outwards.
    pub fn order_in_the_game(&self, steps: &[&Step]) -> Vec<Slot> {
        let mut order = Vec::new();
        for row in 0..self.shape.rows {
            let taken = steps.iter().filter(|it| it.row() == row).flat_map(|it| it.block.columns());
            let mut columns = Vec::from_iter(taken);
            let leftmost = columns.iter().copied().min().unwrap_or(0);
            columns.extend((0..leftmost).rev().chain(leftmost + columns.len()..self.shape.columns));
            order.extend(columns.into_iter().map(|column| Slot { row, column }));
        }
        order
    }

    /// Every tower that can be drawn, unless there are more than `most`.
    pub fn all_draws(&self, variants: &[Variant], most: usize) -> Option<Vec<Assignment>> {
        // Each choice that the last draw has made, with the number of its options.
        let (mut choices, mut draws) = (Vec::<(usize, usize)>::new(), Vec::new());
        for _ in 0..most {
            let mut made = 0;
            let mut choose = |options: usize| {
                choices.extend((made == choices.len()).then_some((0, options)));
                made += 1;
                choices[made - 1].0
            };
            let mut step = |fork: usize| self.forks[fork].get(choose(self.forks[fork].len()));
            let way = Vec::from_iter(std::iter::successors(step(0), |it| step(it.next?)));
            draws
                .extend(self.fill(variants, &way, |left, _| left.get(choose(left.len())).copied()));
            while choices.pop_if(|(taken, options)| *taken + 1 >= *options).is_some() {}
            let Some((taken, _)) = choices.last_mut() else { return Some(draws) };
            *taken += 1;
        }
        None
    }

    pub(super) fn draw_step(&self, fork: usize, rng: &mut Rng) -> Option<&Step> {
        let steps = &self.forks[fork];
        if self.junctions.turns.is_empty() {
            return steps.iter().find(|step| (rng.below(ODDS_RANGE as usize) as u32) < step.odds);
        }
        rng.weighted(0..steps.len(), |&index| self.junctions.odds(fork, index)).map(|it| &steps[it])
    }

    /// As [`Plan::draw`], trying again when the chunks have run out.
    pub fn draw_with_retries(
        &self,
        variants: &[Variant],
        rng: &mut Rng,
    ) -> Result<Assignment, Error> {
        let mut drawn = self.draw(variants, rng);
        for _ in 1..ATTEMPTS {
            drawn = drawn.or_else(|_| self.draw(variants, rng));
        }
        drawn.map_err(|slot| {
            Error::check_failed(
                Diagnostic::error(format!(
                    "no chunk is left for the slot in {}",
                    self.shape.name(slot)
                ))
                .note(format!(
                    "in each of {ATTEMPTS} draws, the chunks that {} ran out",
                    if self.identical_neighbours {
                        "appear at most once"
                    } else {
                        "differ from their neighbours"
                    }
                ))
                .hint("add chunks, or let one that is open on all sides appear often"),
            )
        })
    }
}
