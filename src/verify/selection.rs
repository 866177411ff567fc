//! Checking the chunks that the game has drawn against the tower's rules.

use crate::diag::Diagnostic;
use crate::layout::tower::{Plan, Selection, Slot, Step, Tower, way_up};
use crate::source::chunk::Appears;

/// What a tower was made of.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameDraw {
    /// An index into the variants for each slot.
    pub picks: Vec<usize>,
    /// The slots of the way up, in order, where the game chose it.
    pub way: Vec<Slot>,
}

/// `candidates` has the variants that each slot looks like, and `taken` the steps of the plan that
/// the machine has kept, counted through all forks.
pub(super) fn check(
    tower: &Tower,
    candidates: &[Vec<usize>],
    taken: &[usize],
) -> Result<GameDraw, Diagnostic> {
    let Tower { shape, variants, .. } = tower;
    let Selection::Game(plan) = &tower.selection else {
        return Ok(GameDraw {
            picks: candidates.iter().map(|twins| twins[0]).collect(),
            way: Vec::new(),
        });
    };
    let steps = follow(plan, taken)
        .ok_or_else(|| Diagnostic::error("the machine has drawn no whole way up"))?;
    let mut picks: Vec<usize> = Vec::new();
    for (slot, twins) in shape.slots().zip(candidates) {
        let pool =
            steps.iter().find(|step| step.slot == slot).map_or(Plan::FILLER, |step| step.pool);
        let is_used_up = |index: usize| {
            variants[index].chunk.rules.appears != Appears::Often
                && picks.iter().any(|&pick| variants[pick].family == variants[index].family)
        };
        let allowed = |&&index: &&usize| {
            plan.pools[pool].contains(&index)
                && variants[index].fits_row(slot.row)
                && !is_used_up(index)
        };
        let chunk = &variants[twins[0]].chunk;
        let pick = twins.iter().find(allowed).ok_or_else(|| {
            Diagnostic::error(format!(
                "the slot in {slot} holds `{}`, which may not be there",
                chunk.name
            ))
            .maybe_at(chunk.span.as_ref())
        })?;
        picks.push(*pick);
    }
    // The plan says so already. This walks the chunks themselves, in case the plan is wrong.
    let placed: Vec<_> = picks.iter().map(|&pick| &variants[pick]).collect();
    way_up(*shape, &placed).map_err(|stuck| Diagnostic::error(format!("the tower {stuck}")))?;
    Ok(GameDraw {
        picks,
        way: steps.iter().filter(|step| step.on_way).map(|step| step.slot).collect(),
    })
}

/// The steps numbered `taken`, if they lead from the plan's first fork to its end.
fn follow<'a>(plan: &'a Plan, taken: &[usize]) -> Option<Vec<&'a Step>> {
    let firsts = plan.first_steps();
    let mut fork = Some(0);
    let step = |&number: &usize| {
        let step = plan.forks[fork?].get(number.checked_sub(firsts[fork?])?)?;
        fork = step.next;
        Some(step)
    };
    let steps: Option<Vec<&Step>> = taken.iter().map(step).collect();
    steps.filter(|_| fork.is_none())
}
