//! The game draws a way up, a step in each frame, and fills each row when the way has left it.

use super::lottery;
use crate::backend::ir::{Program, READY, Register, Term, select};
use crate::diag::Diagnostic;
use crate::layout::tower::{ODDS_RANGE, Plan, Shape, Step, Variant};

/// Returns the register that tells the last step taken.
pub(super) fn climb(
    program: &mut Program,
    plan: &Plan,
    variants: &[Variant],
) -> Result<Register, Diagnostic> {
    let weights = lottery::weights(plan, variants)?;
    let Shape { columns, rows, .. } = plan.shape;
    let (steps, firsts) = (|| plan.forks.iter().flatten(), plan.first_steps());
    let (count, widest) = (steps().count(), plan.forks.iter().map(Vec::len).max().unwrap_or(1));
    let stays =
        |step: &Step| step.next.is_some_and(|it| plan.forks[it][0].slot.row == step.slot.row);
    let after = |steps: &Vec<Step>| (0..steps.len()).rev();
    let chance = program.table("chance", plan.forks.iter().flat_map(|fork| chances(fork)));
    let pool_of = program.table("pool_of", steps().map(|step| step.pool));
    let next = program.table("next", steps().map(|step| step.next.map_or(0, |it| firsts[it])));
    let column_of = program.table("column_of", steps().map(|step| step.slot.column));
    let stays = program.table("stays", steps().map(|step| stays(step).into()));
    let others = program.table("others", plan.forks.iter().flat_map(after));

    let fork = program.state("fork", count - 1);
    let step = program.state("step", count);
    let on_way = program.state_from("on_way", 1, 1);
    let row = program.state("row", rows - 1);
    // The slots of the row that have a chunk lie side by side.
    let filled = program.state("filled", columns - 1);
    let leftmost = program.state_from("leftmost", columns - 1, columns - 1);

    program.part("way");
    program.when(READY, |program| {
        let choices = program.local("choices", others.at(fork));
        let choice = program.draw("choice", widest, |_, each| {
            each.at_most(choices) * chance.at((fork + each).min(count - 1))
        });
        let taken = program.local("taken", (fork + choice).min(count - 1));
        let free = select(leftmost.above(0), leftmost - 1, filled);
        let column = (on_way * column_of.at(taken) + !on_way * free).min(columns - 1);
        let column = program.local("column", column);
        let pool = program.local("pool", select(on_way, pool_of.at(taken), Plan::FILLER));
        program.when(on_way, |program| {
            program.set(step, taken + 1);
            program.set(fork, next.at(taken));
            program.set(on_way, stays.at(taken));
        });

        let chunk = lottery::draw(program, plan, variants, weights, [pool, row]);
        program.part("way");
        program.copy(chunk, super::site(plan.shape, row, column));
        program.set(leftmost, Term::min(leftmost, column));
        program.set(filled, (filled + 1) % columns);
        program.when(filled.equals(0), |program| {
            program.when(row.equals(rows - 1), Program::wake);
            program.set(row, (row + 1) % rows);
            program.set(leftmost, columns - 1);
            program.set(on_way, 1);
        });
    });
    Ok(step)
}

/// Each step's share of the fork, out of about [`ODDS_RANGE`].
fn chances(fork: &[Step]) -> impl Iterator<Item = usize> {
    fork.iter().scan(1.0, |rest, step| {
        let share = *rest * f64::from(step.odds);
        *rest -= share / f64::from(ODDS_RANGE);
        Some((share.round() as usize).max(1))
    })
}
