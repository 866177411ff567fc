//! The reference interpreter: what a checked program means.

use super::{DRAWS_PER_TICKET, Expr, Loop, Program, READY, Signal, Statement, TICKETS, Values};

/// What a frame does to the world outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::backend) enum Effect {
    Raise(Signal, usize),
    Copy { shelf: usize, site: usize },
    Wake,
}

/// Runs one frame. The caller sets the inputs in `values` first. `random` gives a number below its
/// argument.
pub(in crate::backend) fn run_frame(
    program: &Program,
    values: &mut Values<'_>,
    random: &mut dyn FnMut(usize) -> usize,
) -> Vec<Effect> {
    let mut frame = Frame { values, random, effects: Vec::new() };
    frame.block(&program.body, true);
    frame.effects
}

struct Frame<'a, 'p> {
    values: &'a mut Values<'p>,
    random: &'a mut dyn FnMut(usize) -> usize,
    effects: Vec<Effect>,
}

impl Frame<'_, '_> {
    /// `is_on` is false inside an `if` whose condition fails.
    fn block(&mut self, block: &[Statement], is_on: bool) {
        for statement in block {
            let values = &mut *self.values;
            match statement {
                Statement::Part(_) => {}
                Statement::Let(local, value) => values.registers[local.0] = values.of(value),
                Statement::Random(local, bound) => {
                    values.registers[local.0] = (self.random)(*bound)
                }
                Statement::Draw { result, among, weight } => {
                    self.values.registers[result.0] = self.draw(among, weight, is_on);
                }
                Statement::If(condition, body) => {
                    let holds = values.of(condition) == 1;
                    self.block(body, is_on && holds);
                }
                Statement::For(each) => (0..each.count).for_each(|at| self.pass(each, at, is_on)),
                _ if !is_on => {}
                Statement::Set(state, value) => values.registers[state.0] = values.of(value),
                Statement::Store { array, index, value } => {
                    let (index, value) = (values.of(index), values.of(value));
                    values.arrays[array.0][index] = value;
                }
                Statement::Raise(signal, number) => {
                    self.effects.push(Effect::Raise(*signal, values.of(number)));
                }
                Statement::Copy { shelf, site } => {
                    let copy = Effect::Copy { shelf: values.of(shelf), site: values.of(site) };
                    self.effects.extend((values.registers[READY.0] == 1).then_some(copy));
                }
                Statement::Wake => self.effects.push(Effect::Wake),
            }
        }
    }

    fn pass(&mut self, each: &Loop, index: usize, is_on: bool) {
        self.values.registers[each.index.0] = index;
        self.block(&each.body, is_on);
    }

    fn draw(&mut self, among: &Loop, weight: &Expr, is_on: bool) -> usize {
        let (mut total, mut totals) = (0, Vec::new());
        for index in 0..among.count {
            self.pass(among, index, is_on);
            total += self.values.of(weight);
            totals.push(total);
        }
        let sum: usize = (0..DRAWS_PER_TICKET).map(|_| (self.random)(TICKETS)).sum();
        let ticket = sum % total.clamp(1, TICKETS);
        totals.iter().position(|&total| total > ticket).unwrap_or(among.count - 1)
    }
}
