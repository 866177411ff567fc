//! Choosing the instructions for statements. `arithmetic` does it for expressions.

use super::code::{Code, Instruction, Item, Op, Operand, Var, Variable, Work, score, value};
use super::memory::{Memory, Tables, locate};
use crate::backend::ir::{
    DRAWS_PER_TICKET, Expr, Loop, Program, Ranges, Register, Statement, Storage, TICKETS,
};
use crate::backend::part::LIMIT;
use crate::model::level::Operator::{Add, Modulo, Multiply, Set, Subtract};
use crate::model::sorted::VecMap;

/// A variable with a CE of its own does its own sums until it has this many pages. The rest are kept
/// for taking further results over from temporaries.
const PAGES_FOR_SUMS: usize = 16;

pub(super) struct Selector<'a> {
    pub program: &'a Program,
    pub ranges: Ranges<'a>,
    pub code: Code<'a>,
    /// Where each register is, once that is known. A loop's index is nowhere.
    pub places: Vec<Option<Operand>>,
    /// The pages that each variable's own sums have taken so far.
    pages: VecMap<Var, usize>,
    /// [`LIMIT`] while the enclosing `if`s switch effects off, and otherwise 0. Subtracting it
    /// cancels a number, and taking a remainder by it keeps one.
    pub off: Option<Operand>,
    part: &'a str,
}

pub(super) fn select<'a>(program: &'a Program, ranges: Ranges<'a>) -> Code<'a> {
    let mut variables = Var::predefined();
    let mut declare = |variable| {
        variables.push(variable);
        Var(variables.len() - 1)
    };
    let registers: Vec<Option<Var>> = (program.registers.iter())
        .map(|it| (it.what != Storage::Local).then(|| declare(Variable::Own(it.name.clone()))))
        .collect();
    let signals =
        program.signals.iter().map(|it| declare(Variable::Signal(it.name.clone()))).collect();
    let rows = program.arrays.iter().filter(|it| it.what.is_row).count();
    let mut selector = Selector {
        program,
        ranges,
        places: registers.iter().map(|var| var.map(Operand::Score)).collect(),
        // What is to be stored has a page for each row, on which it is cleared.
        pages: VecMap::from_iter([(Var::TO_STORE, rows)]),
        code: Code {
            items: Vec::new(),
            variables,
            registers,
            signals,
            draws: Vec::new(),
            tables: Tables::default(),
            fetched: Vec::new(),
        },
        off: None,
        part: "program",
    };
    selector.block(&program.body);
    selector.clear_inputs();
    selector.code
}

impl<'a> Selector<'a> {
    pub fn declare(&mut self, variable: Variable) -> Var {
        self.code.variables.push(variable);
        Var(self.code.variables.len() - 1)
    }

    pub fn push(&mut self, target: Var, work: Work<'a>) {
        self.code.items.push(Item::Instruction(Instruction { target, work, part: self.part }));
    }

    /// The number that `ops` leave in the value, as an operand.
    pub fn keep(&mut self, mut ops: Vec<Op>) -> Operand {
        match ops[..] {
            [Op(_, Set, operand)] if !matches!(operand, Operand::Random(_)) => operand,
            _ => {
                ops.push(score(Set, Operand::Value));
                self.temporary(ops)
            }
        }
    }

    fn temporary(&mut self, ops: Vec<Op>) -> Operand {
        let target = self.declare(Variable::Temporary);
        let is_random = ops.iter().any(|op| matches!(op.2, Operand::Random(_)));
        self.push(target, if is_random { Work::Effect(ops) } else { Work::Pure(ops) });
        target.into()
    }

    fn block(&mut self, block: &'a [Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Part(name) => self.part = name,
            Statement::Let(local, expr) => {
                let place = match self.operand(expr) {
                    // A state may change while the local is still in use.
                    Operand::Score(var)
                        if matches!(self.code.variables[var.0], Variable::Own(_)) =>
                    {
                        self.temporary(vec![score(Set, var)])
                    }
                    operand => operand,
                };
                self.places[local.0] = Some(place);
            }
            Statement::Random(local, bound) => {
                self.places[local.0] = Some(self.keep(vec![value(Set, Operand::Random(*bound))]));
            }
            Statement::Draw { result, among, weight } => {
                self.places[result.0] = Some(self.draw(*result, among, weight));
            }
            Statement::Scan { result, row, index } => {
                let cells = self.declare(Variable::Row(*row));
                self.push(cells, Work::Scan(index));
                self.places[result.0] = Some(cells.into());
            }
            Statement::Set(state, expr) => self.set(*state, expr),
            Statement::Store { array, index, value } => {
                // An array holds each number plus 1, so that 0 can mean "store nothing".
                let (memory, first) = locate(self.program, *array);
                let number =
                    if memory == Memory::Arrays { self.plus(value, 1) } else { self.ops(value) };
                let mut number = self.unless_off(number);
                let address = self.plus(index, first);
                let address = self.unless_off(address);
                number.push(score(Set, Operand::Value));
                let number = self.within_pages(Var::TO_STORE, number);
                self.push(Var::TO_STORE, Work::Effect(number));
                let erase = vec![score(Set, Var::TO_STORE), score(Multiply, LIMIT)];
                self.push(Var::TO_ERASE, Work::Effect(erase));
                let port = self.declare(Variable::Port(memory));
                self.push(port, Work::Effect(address));
            }
            Statement::If(condition, body) => {
                let outer = self.off;
                if self.ranges.of(condition).constant() != Some(1) {
                    let failure = self.failure(condition);
                    self.switch_off_if(failure);
                }
                self.block(body);
                self.off = outer;
            }
            Statement::For(each) => self.repeat(each, |_| {}),
            Statement::Raise(signal, number) => {
                let number = self.plus(number, 1);
                self.raise(self.code.signals[signal.0], number);
            }
            Statement::Copy(_)
            | Statement::Wake
            | Statement::While(..)
            | Statement::Call(_)
            | Statement::Push(_)
            | Statement::Pop(_) => unreachable!("a copier has expanded these"),
        }
    }

    /// Switches effects off if `ops` leave anything but 0.
    pub fn switch_off_if(&mut self, mut ops: Vec<Op>) {
        ops.push(value(Multiply, LIMIT));
        ops.extend(self.off.map(|outer| value(Add, outer)));
        self.off = Some(self.keep(ops));
    }

    /// Makes the result of `ops` 0 while effects are off.
    pub fn unless_off(&self, mut ops: Vec<Op>) -> Vec<Op> {
        ops.extend(self.off.map(|off| value(Subtract, off)));
        ops
    }

    /// Whether the CE of `own` can spare `pages`, which it then takes.
    fn spares(&mut self, own: Var, pages: usize) -> bool {
        let taken = self.pages.entry(own).or_default();
        let has_room = *taken + pages <= PAGES_FOR_SUMS;
        *taken += if has_room { pages } else { 0 };
        has_room
    }

    /// `ops`, which end by setting the score, or one action that takes their result over.
    fn within_pages(&mut self, own: Var, ops: Vec<Op>) -> Vec<Op> {
        if self.spares(own, ops.len()) { ops } else { vec![score(Set, self.temporary(ops))] }
    }

    fn raise(&mut self, signal: Var, carried: Vec<Op>) {
        let mut ops = self.unless_off(carried);
        if !self.spares(signal, ops.len()) {
            ops = vec![value(Set, self.keep(ops))];
        }
        self.push(signal, Work::Effect(ops));
    }

    fn set(&mut self, state: Register, expr: &'a Expr) {
        let is_constant = self.ranges.of(&state.into()).constant().is_some();
        let Some(target) = self.code.registers[state.0].filter(|_| !is_constant) else { return };
        let new = self.ops(expr);
        let mut ops = self.unless_off(new);
        let off = self.off;
        let ops = match off {
            None => self.within_pages(target, [ops, vec![score(Set, Operand::Value)]].concat()),
            Some(off) if self.spares(target, ops.len() + 2) => {
                ops.extend([score(Modulo, off), score(Add, Operand::Value)]);
                ops
            }
            Some(off) => {
                let new = self.keep(ops);
                let either = vec![value(Set, target), value(Modulo, off), value(Add, new)];
                vec![score(Set, self.keep(either))]
            }
        };
        self.push(target, Work::Effect(ops));
    }

    fn clear_inputs(&mut self) {
        for (declared, var) in self.program.registers.iter().zip(self.code.registers.clone()) {
            if let (Storage::Input { .. }, Some(input)) = (declared.what, var) {
                self.push(input, Work::Effect(vec![score(Set, 0)]));
            }
        }
    }

    /// `last` adds to the end of the loop's body.
    fn repeat(&mut self, each: &'a Loop, last: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.code.items);
        self.block(&each.body);
        last(self);
        let body = std::mem::replace(&mut self.code.items, outer);
        self.code.items.push(Item::Loop { index: each.index, count: each.count, body });
    }

    /// Each pass leaves a cell whose value is the sum of the weights so far. When the ticket is
    /// raised, the cells past it count themselves, which tells the first of them.
    ///
    /// The sums and the count start at 1, because the game searches the whole playfield whenever a
    /// score reaches 0.
    fn draw(&mut self, result: Register, among: &'a Loop, weight: &'a Expr) -> Operand {
        let name = &self.program.registers[result.0].name;
        let tally = self.declare(Variable::Own(format!("{name}: weights")));
        let ticket = self.declare(Variable::Signal(format!("{name}: ticket")));
        self.code.draws.push((tally, ticket));
        let restart = || Work::Effect(vec![score(Set, 1)]);

        self.push(tally, restart());
        self.repeat(among, |selector| {
            let mut ops = selector.ops(weight);
            ops.extend([score(Add, Operand::Value), value(Set, tally)]);
            selector.push(tally, Work::Effect(ops));
        });
        let capped = [value(Add, LIMIT - TICKETS - 1), value(Subtract, LIMIT - TICKETS)];
        let total = self.keep([&[value(Set, tally)], &capped[..]].concat());
        let add_random = [value(Add, Operand::Random(TICKETS)), value(Modulo, total)];
        let random = add_random.repeat(DRAWS_PER_TICKET);
        self.push(tally, restart());
        self.raise(ticket, [&[value(Set, 0)], &random[..], &[value(Add, 1)]].concat());
        let later = self.keep(vec![value(Set, tally), value(Subtract, 2)]);
        self.keep(vec![value(Set, among.count - 1), value(Subtract, later)])
    }
}
