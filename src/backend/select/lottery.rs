//! The game draws a chunk from a pool, by weight.
//!
//! Each variant has a tally in the circuit, which adds its weight to a running total if it may be
//! drawn. A ticket below the total then falls into one variant's stretch.

use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::{DIGITS, Tile, ZERO, digit};
use crate::backend::part::{
    NONE, Operand, SCORE, VALUE, above, below, beside, none_unless_zero, when,
};
use crate::diag::Diagnostic;
use crate::layout::tower::{Plan, Variant};
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::Event::ValueGetsZero;
use crate::source::chunk::{Appears, Role};

/// The range of a draw. It is odd, because the game's generator is poor in its low bits, and leaves
/// room in a register for the sum of two.
const DRAW_RANGE: u16 = 4999;

/// One draw's remainder favours the small tickets. Each further one added divides that bias by
/// about 3 × [`DRAW_RANGE`] over the total weight.
const DRAWS_PER_TICKET: usize = 4;

/// Tells a cell to start afresh when it is above it, and strikes out a tally that it is beside.
const MARK: Element = Element::STEELWALL;

/// Pads a pool list to an even length. It must match no pool in the modulo test below.
const PADDING: Element = Element::WALL;

/// Checks that the circuit's digits and registers can hold `plan`.
pub(in crate::backend) fn check_limits(
    plan: &Plan,
    variants: &[Variant],
) -> Result<(), Diagnostic> {
    if plan.pools.len() > DIGITS {
        let message = format!(
            "the slots need {} different sets of chunks, and the game can tell {DIGITS} apart",
            plan.pools.len()
        );
        return Err(Diagnostic::error(message)
            .hint("draw the openings in fewer different places, or use select = \"seeded\""));
    }
    if plan.shape.rows > DIGITS {
        let message =
            format!("the tower has {} rows, and the game can choose for {DIGITS}", plan.shape.rows);
        return Err(Diagnostic::error(message).hint("use fewer rows, or select = \"seeded\""));
    }
    let weights = weights(variants);
    let total = |pool: &Vec<usize>| pool.iter().map(|&index| weights[index]).sum::<usize>();
    match plan.pools.iter().map(total).max() {
        Some(total) if total > DRAW_RANGE.into() => {
            let message = format!(
                "the weights for one slot add up to {total}, and the game can draw among {DRAW_RANGE}"
            );
            Err(Diagnostic::error(message)
                .hint("use smaller weights; only their proportions matter"))
        }
        _ => Ok(()),
    }
}

/// The smallest whole numbers in the proportions of the variants' weights.
fn weights(variants: &[Variant]) -> Vec<usize> {
    let least = variants.iter().map(|variant| variant.weight).min().unwrap_or(1);
    let divides_all = |divisor: &u32| variants.iter().all(|variant| variant.weight % divisor == 0);
    let divisor = (1..=least).rfind(divides_all).unwrap_or(1);
    variants.iter().map(|variant| (variant.weight / divisor) as usize).collect()
}

pub(super) fn install(
    builder: &mut Builder<'_>,
    slot: Element,
    pool: Element,
    plan: &Plan,
    variants: &[Variant],
) -> Signal {
    let row = (builder.register("row"))
        .each_frame([
            VALUE.set(slot),
            VALUE.minus(1),
            VALUE.over(plan.shape.columns),
            VALUE.plus(ZERO),
            SCORE.set(VALUE),
        ])
        .id();
    let watch = builder.new_unit("variant: not yet drawn").id();
    let tally = tallies(builder, [pool, row], watch, plan, variants);

    let total = builder
        .register("total weight")
        .each_frame([VALUE.set(tally), VALUE.minus(1), SCORE.set(VALUE)])
        .id();
    let draw = [VALUE.plus(Operand::Random(0, DRAW_RANGE)), VALUE.modulo(total)];
    let ticket = (builder.register("ticket").each_frame([VALUE.set(0)]))
        .each_frame(draw.repeat(DRAWS_PER_TICKET))
        .each_frame([VALUE.plus(1), SCORE.set(VALUE)])
        .id();
    // The tallies past the ticket count themselves into their score, and the first is the pick.
    let drawn = builder.signal("draw", slot, [SCORE.set(ticket)]);
    builder.part(tally).run(
        drawn.raised(),
        [VALUE.minus(Operand::TriggerScore), VALUE.over(VALUE), SCORE.plus(VALUE)],
    );
    let pick = (builder.register("pick"))
        .each_frame([
            VALUE.set(total),
            VALUE.plus(variants.len() + 2),
            VALUE.minus(tally),
            SCORE.set(VALUE),
        ])
        .each_frame([VALUE.set(slot), VALUE.over(NONE)])
        .each_frame(none_unless_zero())
        .id();
    let picked = builder.announce("picked", pick);

    let ring = variants.len() + 1;
    (builder.part(watch).loads(VALUE))
        .run(picked.raised(), [VALUE.minus(Operand::TriggerScore), VALUE.modulo(ring)])
        .page(when(ValueGetsZero).change_to(MARK));
    picked
}

/// Lays a tally for each variant, after the tests in which it differs from the one before.
/// Each tally's value ends up as 1 more than the weights so far, and so does their score.
fn tallies(
    builder: &mut Builder<'_>,
    [pool, row]: [Element; 2],
    watch: Element,
    plan: &Plan,
    variants: &[Variant],
) -> Element {
    // The score of a test is 1 if the variant passes it, and more if not.
    let is_listed = [VALUE.set(Operand::TriggerNumber), VALUE.modulo(pool)];
    let in_pool =
        (builder.new_unit("variant: pools").run(beside(Direction::Up, MARK), [SCORE.set(2)]))
            .run(above(), is_listed)
            .run(below(), is_listed)
            .run(when(ValueGetsZero), [SCORE.set(1)])
            .id();
    let in_rows = (builder.new_unit("variant: rows"))
        .run(
            above(),
            [VALUE.set(Operand::TriggerNumber), VALUE.minus(row), VALUE.plus(1), SCORE.set(VALUE)],
        )
        .run(below(), [VALUE.set(row), VALUE.minus(Operand::TriggerNumber), SCORE.plus(VALUE)])
        .id();
    let weight = builder.new_unit("variant: weight").loads(SCORE).id();
    let tally =
        (builder.new_unit("variant: tally").run(beside(Direction::Up, MARK), [SCORE.set(1)]))
            .run(above(), [VALUE.set(1), VALUE.over(in_pool), VALUE.over(in_rows)])
            .run(beside(Direction::Left, MARK), [VALUE.set(0)])
            .run(beside(Direction::Right, MARK), [VALUE.set(0)])
            .run(below(), [VALUE.times(weight), SCORE.plus(VALUE), VALUE.set(SCORE)])
            .id();

    let weights = weights(variants);
    let pools_of = |index: usize| -> Vec<Element> {
        (0..plan.pools.len()).filter(|&pool| plan.pools[pool].contains(&index)).map(digit).collect()
    };
    let rows_of = |index: usize| {
        let rows = &variants[index].chunk.rules.rows;
        [rows.start(), rows.end()].map(|&row| digit((row as usize).min(plan.shape.rows) - 1))
    };
    for (index, variant) in variants.iter().enumerate() {
        let before = index.checked_sub(1);
        if before.map(pools_of) != Some(pools_of(index)) {
            for pair in [&[MARK], &pools_of(index)[..]].concat().chunks(2) {
                builder.circuit.push(Tile {
                    above: pair[0],
                    unit: in_pool,
                    below: *pair.get(1).unwrap_or(&PADDING),
                });
            }
        }
        if before.map(rows_of) != Some(rows_of(index)) {
            let [first, last] = rows_of(index);
            builder.circuit.push(Tile { above: first, unit: in_rows, below: last });
        }
        if before.map(|before| weights[before]) != Some(weights[index]) {
            builder.circuit.push(Tile::numbered(weight, weights[index]));
        }

        let above = if index == 0 { MARK } else { Element::EMPTY_SPACE };
        let mut record = vec![Tile { above, ..tally.into() }];
        let chunk = &variant.chunk;
        if chunk.rules.appears == Appears::AtMostOnce
            && matches!(chunk.role, Role::Path | Role::Side)
        {
            // A watch for itself on one side and for its mirror image on the other, with gaps that
            // keep them from the next tallies.
            let family =
                (0..variants.len()).filter(|&other| variants[other].family == variant.family);
            let mut watches =
                family.map(|other| Tile::numbered(watch, other + 1 + variants.len() + 1));
            record.splice(..0, [Tile::default()].into_iter().chain(watches.next()));
            record.extend(watches.chain([Tile::default()]));
        }
        builder.circuit.push_record(record);
    }
    tally
}
