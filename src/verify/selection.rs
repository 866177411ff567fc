//! Checking the chunks that the game has drawn against the tower's rules.

use std::collections::{BTreeMap, BTreeSet};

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

/// A step of the way, as the machine tells it.
#[derive(Clone, Copy)]
pub(super) struct Told {
    pub turn: usize,
    /// This only decides between chunks that look the same.
    pub variant: usize,
}

/// `candidates` has the variants that each slot looks like.
pub(super) fn check(
    tower: &Tower,
    candidates: &[Vec<usize>],
    told: &[Told],
) -> Result<GameDraw, Diagnostic> {
    let Tower { shape, variants, .. } = tower;
    let Selection::Game(plan) = &tower.selection else {
        return Ok(GameDraw {
            picks: candidates.iter().map(|twins| twins[0]).collect(),
            way: Vec::new(),
        });
    };
    let steps = follow(plan, told)
        .ok_or_else(|| Diagnostic::error("the machine has drawn no whole way up"))?;
    let on_way =
        steps.iter().zip(told).map(|(&step, told)| (step.slot, Some(step), Some(told.variant)));
    let off_way = shape.slots().filter(|&slot| steps.iter().all(|step| step.slot != slot));
    let (mut picks, mut families, mut held) =
        (vec![0; shape.slot_count()], BTreeMap::new(), BTreeSet::new());
    for (slot, step, told) in on_way.chain(off_way.map(|slot| (slot, None, None))) {
        let twins = &candidates[shape.index(slot)];
        let keys =
            |index: usize| step.map(|it| plan.keys_of(it, &variants[index])).unwrap_or_default();
        let allowed = |&&index: &&usize| {
            let variant = &variants[index];
            plan.pools[step.map_or(Plan::FILLER, |step| step.pool)].contains(&index)
                && told.is_none_or(|told| told == index)
                && variant.fits_row(slot.row)
                && plan.has_room_for(variant, slot, &families)
                && keys(index).needs.is_subset(&held)
        };
        let chunk = &variants[twins[0]].chunk;
        let pick = twins.iter().find(allowed).ok_or_else(|| {
            Diagnostic::error(format!(
                "the slot in {} holds `{}`, which may not be there",
                shape.name(slot),
                chunk.name
            ))
            .maybe_at(chunk.span.as_ref())
        })?;
        picks[shape.index(slot)] = *pick;
        families.insert(slot, variants[*pick].family);
        held.extend(keys(*pick).gives);
    }
    let mut required = variants.iter().filter(|it| it.chunk.rules.appears == Appears::ExactlyOnce);
    if let Some(missing) = required.find(|it| families.values().all(|&family| family != it.family))
    {
        let message =
            format!("the tower lacks `{}`, which must appear exactly once", missing.chunk.name);
        return Err(Diagnostic::error(message).maybe_at(missing.chunk.span.as_ref()));
    }
    // The plan says so already. This walks the chunks themselves, in case the plan is wrong.
    let placed: Vec<_> = picks.iter().map(|&pick| &variants[pick]).collect();
    way_up(*shape, &placed).map_err(|stuck| Diagnostic::error(format!("the tower {stuck}")))?;
    Ok(GameDraw {
        picks,
        way: steps.iter().filter(|step| step.on_way).map(|step| step.slot).collect(),
    })
}

/// The steps that were `told`, if they lead from the plan's first fork to its end.
fn follow<'a>(plan: &'a Plan, told: &[Told]) -> Option<Vec<&'a Step>> {
    let mut fork = Some(0);
    let step = |told: &Told| {
        let step = &plan.forks[fork?][plan.junctions.step_of(fork?, told.turn)?];
        fork = step.next;
        Some(step)
    };
    let steps: Option<Vec<&Step>> = told.iter().map(step).collect();
    steps.filter(|_| fork.is_none())
}
