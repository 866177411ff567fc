//! Turns loops across frames, procedures and stacks into plain statements.
//!
//! The program is cut into segments, each of which runs while the state `at` has its number. A jump
//! forwards takes effect in the same frame, and one backwards in the next.

use super::{
    Declared, Expr, Program, Records, Register, StackType, Statement, Storage, Term, select,
};

/// A stack as a list of records.
struct Saved {
    records: Records,
    height: Register,
    what: StackType,
}

struct Flattener {
    at: Register,
    /// The segments that are finished.
    done: Vec<Statement>,
    /// The number of the one that the program's body holds, and the numbers given out so far.
    current: usize,
    segments: usize,
    /// For each procedure, its first segment and the state with the one that follows its call.
    procedures: Vec<(usize, Register)>,
}

impl Program {
    pub(super) fn flatten(&mut self) {
        let declared = std::mem::take(&mut self.stacks);
        let stack = |Declared { name, what }: Declared<StackType>| {
            let maxima = Vec::from_iter(what.states.iter().map(|&it| self.max_of(it)));
            Saved {
                records: Records::declare(self, &name, what.depth, &maxima),
                height: self.state(&format!("{name}_height"), what.depth),
                what,
            }
        };
        let stacks = Vec::from_iter(declared.into_iter().map(stack));
        let mut blocks = vec![std::mem::take(&mut self.body)];
        let (names, bodies): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.procedures).into_iter().map(|it| (it.name, it.what)).unzip();
        blocks.extend(bodies);
        blocks.iter_mut().for_each(|block| self.spell_out(block, &stacks));
        if blocks.len() == 1 && !blocks[0].iter().any(Statement::spans_frames) {
            return self.body = blocks.remove(0);
        }

        let at = self.state("at", 0);
        let returns = names.iter().map(|name| self.state(&format!("after_{name}"), 0));
        let procedures = Vec::from_iter((1..).zip(returns));
        let segments = blocks.len();
        let mut it = Flattener { at, done: Vec::new(), current: 0, segments, procedures };
        for (index, block) in blocks.into_iter().enumerate() {
            it.current = index;
            it.block(self, block);
            let back = index.checked_sub(1).map_or(0.into(), |own| it.procedures[own].1.into());
            it.jump(self, back, 0);
        }
        for state in it.procedures.iter().map(|it| it.1).chain([at]) {
            self.registers[state.0].what = Storage::State { max: it.segments - 1, initial: 0 };
        }
        self.body = it.done;
    }

    fn spell_out(&mut self, block: &mut [Statement], stacks: &[Saved]) {
        for statement in block {
            let write = match statement {
                Statement::If(_, body) | Statement::While(_, body) => {
                    self.spell_out(body, stacks);
                    continue;
                }
                Statement::Push(stack) => self.block(|it| stacks[stack.0].push(it)),
                Statement::Pop(stack) => self.block(|it| stacks[stack.0].pop(it)),
                _ => continue,
            };
            *statement = Statement::If(write.1, write.0);
        }
    }
}

impl Saved {
    /// Both return the condition under which their statements run.
    fn push(&self, program: &mut Program) -> Expr {
        let (height, depth) = (self.height, self.what.depth);
        let values = Vec::from_iter(self.what.states.iter().map(|&it| Expr::from(it)));
        self.records.store(program, height.min(depth - 1), &values);
        program.set(height, (height + 1).min(depth));
        height.below(depth)
    }

    fn pop(&self, program: &mut Program) -> Expr {
        let values = self.records.load(program, self.height - 1);
        self.what.states.iter().zip(values).for_each(|(&state, value)| program.set(state, value));
        program.set(self.height, self.height - 1);
        self.height.above(0)
    }
}

impl Flattener {
    fn segment(&mut self) -> usize {
        self.segments += 1;
        self.segments - 1
    }

    /// Ends the current segment with a jump to `target`, and begins the one numbered `next`.
    fn jump(&mut self, program: &mut Program, target: Expr, next: usize) {
        program.set(self.at, target);
        let current = std::mem::replace(&mut self.current, next);
        self.done.push(Statement::If(self.at.equals(current), std::mem::take(&mut program.body)));
    }

    /// Runs `body` if `condition` holds, and then jumps to `again` or else goes on.
    fn branch(
        &mut self,
        program: &mut Program,
        condition: Expr,
        body: Vec<Statement>,
        again: Option<usize>,
    ) {
        let (then, end) = (self.segment(), self.segment());
        self.jump(program, select(condition, then, end), then);
        self.block(program, body);
        self.jump(program, again.unwrap_or(end).into(), end);
    }

    fn block(&mut self, program: &mut Program, block: Vec<Statement>) {
        for statement in block {
            let spans_frames = statement.spans_frames();
            match statement {
                Statement::While(condition, body) => {
                    if program.body.iter().any(|it| !matches!(it, Statement::Part(_))) {
                        let test = self.segment();
                        self.jump(program, test.into(), test);
                    }
                    self.branch(program, condition, body, Some(self.current));
                }
                Statement::If(condition, body) if spans_frames => {
                    self.branch(program, condition, body, None);
                }
                Statement::Call(procedure) => {
                    let ((first, after), back) = (self.procedures[procedure.0], self.segment());
                    program.set(after, back);
                    self.jump(program, first.into(), back);
                }
                other => program.body.push(other),
            }
        }
    }
}
