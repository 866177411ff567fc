//! Sharing CEs among the variables that need none of their own.

use super::code::{Cell, Op, Var, Variable};

/// A CE that variables of one kind share.
struct Shared {
    /// The first variable in it, which stands for all.
    home: Var,
    /// For each cell, whether its score has to last from there to the next.
    is_busy: Vec<bool>,
    /// Its different instructions. Equal ones share their pages.
    instructions: Vec<Vec<Op>>,
}

impl Shared {
    /// The pages that it would have with `ops`.
    fn pages_with(&self, ops: &[Op]) -> usize {
        self.instructions.iter().filter(|it| *it != ops).map(Vec::len).sum::<usize>() + ops.len()
    }
}

/// For each variable, the one in whose CE it lives.
pub(super) fn allocate(variables: &[Variable], cells: &[Cell<'_>]) -> Vec<Var> {
    // From each write to the last read of what it wrote. An instruction writes its score last, so
    // it can take over the CE of its own operand.
    let mut lifetimes = vec![Vec::<std::ops::Range<usize>>::new(); variables.len()];
    for (at, cell) in cells.iter().enumerate() {
        for read in cell.action.ops().iter().filter_map(|op| op.reads()) {
            lifetimes[read.0].last_mut().into_iter().for_each(|lifetime| lifetime.end = at);
        }
        lifetimes[cell.target.0].push(at..at + 1);
    }

    let mut homes: Vec<Option<Var>> = vec![None; variables.len()];
    let mut shared: Vec<Shared> = Vec::new();
    for Cell { target, action, .. } in cells {
        let kind = &variables[target.0];
        if homes[target.0].is_some()
            || matches!(kind, Variable::Own(_) | Variable::Signal(_) | Variable::Row(_))
        {
            continue;
        }
        let alive = || lifetimes[target.0].iter().cloned().flatten();
        let ops = Vec::from_iter(
            action.ops().iter().map(|it| it.at_home(|var| homes[var.0].unwrap_or(var))),
        );
        let suits = |it: &Shared| {
            variables[it.home.0] == *kind
                && it.pages_with(&ops) <= kind.pages()
                && !alive().any(|at| it.is_busy[at])
        };
        let merit = |it: &Shared| (it.instructions.contains(&ops), it.pages_with(&ops));
        let suitable = (0..shared.len()).filter(|&at| suits(&shared[at]));
        let chosen = suitable.max_by_key(|&at| merit(&shared[at])).unwrap_or_else(|| {
            let is_busy = vec![false; cells.len()];
            shared.push(Shared { home: *target, is_busy, instructions: Vec::new() });
            shared.len() - 1
        });
        let chosen = &mut shared[chosen];
        alive().for_each(|at| chosen.is_busy[at] = true);
        if !chosen.instructions.contains(&ops) {
            chosen.instructions.push(ops);
        }
        homes[target.0] = Some(chosen.home);
    }
    homes.into_iter().enumerate().map(|(var, home)| home.unwrap_or(Var(var))).collect()
}
