//! The reference interpreter: what a checked program means.

use super::{
    DRAWS_PER_TICKET, Expr, Loop, Order, Program, READY, Signal, Statement, TICKETS, Values,
};

/// What a frame does to the world outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::backend) enum Effect {
    Raise(Signal, usize),
    Copy { shelf: usize, site: usize, layers: usize },
    Wake,
}

/// A program between two frames.
pub(in crate::backend) struct Interpreter<'p> {
    program: &'p Program,
    pub values: Values<'p>,
    /// Whether it draws the random numbers of statements that are switched off, as the game does.
    pub draws_all: bool,
    stacks: Vec<Vec<Vec<usize>>>,
    /// Where the next frame begins, and where each procedure returns to. Loops and calls are
    /// numbered from 1 in the order of the text, and 0 is the start.
    resumes_at: usize,
    returns_to: Vec<usize>,
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            values: Values::initial(program),
            draws_all: true,
            stacks: vec![Vec::new(); program.stacks.len()],
            resumes_at: 0,
            returns_to: vec![0; program.procedures.len()],
        }
    }

    /// Runs one frame. The caller sets the inputs first. `random` gives a number below its argument.
    pub fn run_frame(&mut self, random: &mut dyn FnMut(usize) -> usize) -> Vec<Effect> {
        let (program, begins_at) = (self.program, self.resumes_at);
        let mut frame =
            Frame { it: self, random, effects: Vec::new(), begins_at, place: 0, called: None };
        if frame.block(&program.body, begins_at == 0) {
            frame.it.resumes_at = 0;
        }
        for (index, procedure) in program.procedures.iter().enumerate() {
            if frame.block(&procedure.what, frame.called == Some(index)) {
                frame.it.resumes_at = frame.it.returns_to[index];
            }
        }
        frame.effects
    }
}

struct Frame<'a, 'p> {
    it: &'a mut Interpreter<'p>,
    random: &'a mut dyn FnMut(usize) -> usize,
    effects: Vec<Effect>,
    begins_at: usize,
    /// The number of the last loop or call that the text has had.
    place: usize,
    called: Option<usize>,
}

impl Frame<'_, '_> {
    /// `is_on` tells whether the program comes to the block, and the result whether it gets to its end.
    fn block(&mut self, block: &[Statement], is_on: bool) -> bool {
        block.iter().fold(is_on, |is_on, statement| match statement {
            _ if !is_on && !self.it.draws_all && !statement.spans_frames() => false,
            Statement::If(condition, body) => {
                let holds = self.it.values.of(condition) == 1;
                self.block(body, is_on && holds) || (is_on && !holds)
            }
            Statement::While(condition, body) => {
                self.place += 1;
                let (place, holds) = (self.place, self.it.values.of(condition) == 1);
                let is_on = is_on || self.begins_at == place;
                if self.block(body, is_on && holds) {
                    self.it.resumes_at = place;
                }
                is_on && !holds
            }
            Statement::Call(procedure) => {
                self.place += 1;
                if is_on {
                    (self.it.returns_to[procedure.0], self.called) =
                        (self.place, Some(procedure.0));
                }
                self.begins_at == self.place
            }
            _ => {
                self.plain(statement, is_on);
                is_on
            }
        })
    }

    fn plain(&mut self, statement: &Statement, is_on: bool) {
        let Interpreter { program, values, stacks, .. } = &mut *self.it;
        match statement {
            Statement::Let(local, value) => values.registers[local.0] = values.of(value),
            Statement::Random(local, bound) => values.registers[local.0] = (self.random)(*bound),
            Statement::Scan { result, row, index } => {
                values.registers[result.0] = values.arrays[row.0][values.of(index)];
            }
            Statement::Draw { result, among, weight } => {
                self.it.values.registers[result.0] = self.draw(among, weight, is_on);
            }
            Statement::For(each) => (0..each.count).for_each(|at| self.pass(each, at, is_on)),
            _ if !is_on => {}
            Statement::Set(state, value) => values.registers[state.0] = values.of(value),
            Statement::Store { array, index, value } => {
                let (index, value) = (values.of(index), values.of(value));
                values.arrays[array.0][index] = value;
            }
            Statement::Push(stack) => {
                let (what, saved) = (&program.stacks[stack.0].what, &mut stacks[stack.0]);
                if saved.len() < what.depth {
                    saved.push(what.states.iter().map(|it| values.registers[it.0]).collect());
                }
            }
            Statement::Pop(stack) => {
                let saved = stacks[stack.0].pop().into_iter().flatten();
                let states = program.stacks[stack.0].what.states.iter().zip(saved);
                states.for_each(|(state, number)| values.registers[state.0] = number);
            }
            Statement::Raise(signal, number) => {
                self.effects.push(Effect::Raise(*signal, values.of(number)));
            }
            Statement::Copy(Order { shelf, site, layers }) if values.registers[READY.0] == 1 => {
                let [shelf, site, layers] = [shelf, site, layers].map(|it| values.of(it));
                self.effects.retain(|it| !matches!(it, Effect::Copy { .. }));
                self.effects.push(Effect::Copy { shelf, site, layers });
            }
            Statement::Wake => self.effects.push(Effect::Wake),
            _ => {}
        }
    }

    fn pass(&mut self, each: &Loop, index: usize, is_on: bool) {
        self.it.values.registers[each.index.0] = index;
        self.block(&each.body, is_on);
    }

    fn draw(&mut self, among: &Loop, weight: &Expr, is_on: bool) -> usize {
        let (mut total, mut totals) = (0, Vec::new());
        for index in 0..among.count {
            self.pass(among, index, is_on);
            total += self.it.values.of(weight);
            totals.push(total);
        }
        let sum: usize = (0..DRAWS_PER_TICKET).map(|_| (self.random)(TICKETS)).sum();
        let ticket = sum % total.clamp(1, TICKETS);
        totals.iter().position(|&total| total > ticket).unwrap_or(among.count - 1)
    }
}
