//! The game draws a way up, in its first frame.
//!
//! The plan's steps lie in the circuit in order, and each leads to a later one. So one pass over
//! them walks the whole plan: a step that is due is taken by its odds, and then says how many to
//! skip. The steps taken stay behind, each holding its pool under the number of its slot.

use crate::backend::builder::Builder;
use crate::backend::circuit::{RecordId, Tile, ZERO, digit};
use crate::backend::part::{NONE, Operand, SCORE, VALUE, above, below, when, when_other};
use crate::layout::tower::{ODDS_RANGE, Plan};
use crate::model::element::Element;
use crate::model::level::Event::{ScoreGetsZeroOf, ValueGetsZero};

/// Returns the register that has the pool of `slot`, as the element number of its digit, and the
/// record of each step.
pub(super) fn install(
    builder: &mut Builder<'_>,
    slot: Element,
    plan: &Plan,
) -> (Element, Vec<RecordId>) {
    let sought = builder
        .register("slot sought")
        .each_frame([VALUE.set(slot), VALUE.modulo(NONE), SCORE.set(VALUE)])
        .id();
    let ring = plan.shape.slot_count() + 1;
    let taken = (builder.new_unit("step (taken)").keeps_value().loads(SCORE))
        .run(below(), [SCORE.plus(ring), SCORE.minus(sought), SCORE.modulo(ring)])
        .id();
    let pool = (builder.register("pool").each_frame([SCORE.set(ZERO + Plan::FILLER)]))
        .run(when_other(ScoreGetsZeroOf, taken), [SCORE.set(Operand::TriggerValue)])
        .id();

    // The score of `skip` is 1 while a step is due. That of `draw` is the step's pool if it is
    // taken, and otherwise none.
    let vanish = || below().change_to(Element::EMPTY_SPACE);
    let skip = builder.new_part("step: skip").id();
    let ticket = Operand::Random(ZERO as u16 + 1, ODDS_RANGE as u16);
    let draw = (builder.new_part("step: draw"))
        .run(above(), [VALUE.set(ticket), VALUE.minus(Operand::TriggerNumber)])
        .run(above(), [VALUE.plus(skip), VALUE.minus(1), VALUE.times(NONE)])
        .run(below(), [VALUE.plus(Operand::TriggerNumber), SCORE.set(VALUE)])
        .page(vanish())
        .id();
    (builder.part(skip).score(1).loads(VALUE))
        .run(
            below(),
            [VALUE.minus(draw), VALUE.plus(SCORE), VALUE.minus(2), VALUE.plus(1), SCORE.set(VALUE)],
        )
        .page(vanish());
    let keep = (builder.new_part("step: keep").run(above(), [VALUE.set(draw), VALUE.modulo(NONE)]))
        .page(when(ValueGetsZero).change_to(Element::EMPTY_SPACE))
        .page(below().change_to(taken))
        .id();

    let firsts = plan.first_steps();
    let count = plan.forks.iter().map(Vec::len).sum();
    let mut records = Vec::new();
    for (index, step) in plan.forks.iter().flatten().enumerate() {
        let ahead = step.next.map_or(count, |fork| firsts[fork]) - index;
        let pool = digit(step.pool);
        builder.circuit.push(Tile { above: digit(step.odds as usize), unit: draw, below: pool });
        // Subtracting the score of `draw` leaves `ahead` if the step is taken, and 0 if not.
        builder.circuit.push(Tile::numbered(skip, ahead + pool.index()));
        records.push(builder.circuit.push(Tile::numbered(keep, plan.shape.index(step.slot) + 1)));
    }
    (pool, records)
}
