//! The game draws a chunk from a pool, by weight.

use crate::backend::ir::{Expr, Program, Register, TICKETS, Term};
use crate::diag::Diagnostic;
use crate::layout::tower::{Plan, Variant};
use crate::source::chunk::{Appears, Role};

/// The bits in one entry of a table.
const BITS: usize = 12;

/// The smallest whole numbers in the proportions of the variants' weights, if the game can draw
/// among them.
pub(super) fn weights(plan: &Plan, variants: &[Variant]) -> Result<Vec<usize>, Diagnostic> {
    let least = variants.iter().map(|variant| variant.weight).min().unwrap_or(1);
    let divides_all = |divisor: &u32| variants.iter().all(|variant| variant.weight % divisor == 0);
    let divisor = (1..=least).rfind(divides_all).unwrap_or(1);
    let weights: Vec<_> = variants.iter().map(|it| (it.weight / divisor) as usize).collect();
    let total = |pool: &Vec<usize>| pool.iter().map(|&index| weights[index]).sum::<usize>();
    match plan.pools.iter().map(total).max().filter(|&total| total > TICKETS) {
        Some(total) => Err(Diagnostic::error(format!(
            "the weights for one slot add up to {total}, and the game can draw among {TICKETS}"
        ))
        .hint("use smaller weights; only their proportions matter")),
        None => Ok(weights),
    }
}

/// Draws a member of `pool` that may stand in `row` and is not used up.
pub(super) fn draw(
    program: &mut Program,
    plan: &Plan,
    variants: &[Variant],
    weights: Vec<usize>,
    [pool, row]: [Register; 2],
) -> Register {
    program.part("lottery");
    let weights = program.table("weights", weights);
    let rows = |variant| (0..plan.shape.rows).filter(move |&row| Variant::fits_row(variant, row));
    let first_row =
        program.table("first_row", variants.iter().map(|it| rows(it).next().unwrap_or(0)));
    let last_row =
        program.table("last_row", variants.iter().map(|it| rows(it).next_back().unwrap_or(0)));

    // Each variant has a bit for each pool.
    let mut in_pool = Vec::new();
    for (word, pools) in plan.pools.chunks(BITS).enumerate() {
        let bit = |at: usize| if at / BITS == word { 1 << (at % BITS) } else { 1 << BITS };
        let bits = program.table(&format!("pool_bits_{word}"), (0..plan.pools.len()).map(bit));
        let mask =
            |index| (0..).zip(pools).map(|(at, it)| usize::from(it.contains(&index)) << at).sum();
        let masks = program.table(&format!("pools_{word}"), (0..variants.len()).map(mask));
        in_pool.push((masks, program.local(&format!("pool_bit_{word}"), bits.at(pool))));
    }

    // The families that appear at most once are numbered from 1. All others are 0.
    let can_run_out = |it: &&Variant| {
        it.chunk.rules.appears == Appears::AtMostOnce
            && matches!(it.chunk.role, Role::Path | Role::Side)
    };
    let mut limited: Vec<usize> = variants.iter().filter(can_run_out).map(|it| it.family).collect();
    limited.sort_unstable();
    limited.dedup();
    let number = |it: &Variant| limited.binary_search(&it.family).map_or(0, |at| at + 1);
    let used = (!limited.is_empty()).then(|| {
        let family = program.table("family", variants.iter().map(number));
        (family, program.array("used_up", limited.len() + 1, 1))
    });

    let chunk = program.draw("chunk", variants.len(), |program, each| {
        let fits = first_row.at(each).at_most(row) & row.at_most(last_row.at(each));
        let mut allowed = Expr::from(program.local("fits_row", fits));
        let tests = in_pool.iter().map(|&(masks, bit)| masks.at(each) / bit % 2);
        allowed =
            allowed & program.local("is_in_pool", tests.reduce(|a, b| a | b).unwrap_or(0.into()));
        if let Some((family, used_up)) = used {
            allowed = allowed & !used_up.at(family.at(each));
        }
        allowed * weights.at(each)
    });
    if let Some((family, used_up)) = used {
        let drawn = program.local("drawn_family", family.at(chunk));
        program.store(used_up, drawn, drawn.above(0));
    }
    chunk
}
