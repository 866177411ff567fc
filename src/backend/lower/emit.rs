//! Writing the pages and the cells.
//!
//! A CE holds the pages of all its instructions. Each instruction has a letter, and its pages run
//! in the cells that have this letter above them.

use super::code::{Action, Cell, Code, Op, Operand, Var, Variable};
use super::memory::Memory;
use super::{Ports, memory};
use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::{Tile, ZERO, digit};
use crate::backend::ir::{Program, Storage};
use crate::backend::part::{self, SCORE, VALUE, below, beside};
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::sorted::VecMap;

struct Emitter<'a, 'b> {
    builder: &'a mut Builder<'b>,
    program: &'a Program,
    variables: &'a [Variable],
    homes: &'a [Var],
    elements: VecMap<Var, Element>,
    /// The instructions that each CE has pages for, in the order of their letters.
    instructions: VecMap<Var, Vec<Vec<Op>>>,
}

pub(super) fn emit(
    builder: &mut Builder<'_>,
    program: &Program,
    code: &Code<'_>,
    cells: &[Cell<'_>],
    homes: &[Var],
) -> Ports {
    let (elements, instructions) = Default::default();
    let mut emitter =
        Emitter { builder, program, variables: &code.variables, homes, elements, instructions };
    cells.iter().for_each(|cell| emitter.cell(cell));
    for &(tally, ticket) in &code.draws {
        let (tally, ticket) = (emitter.element(tally), Signal(emitter.element(ticket)));
        let is_past = [VALUE.minus(Signal::CARRIED), VALUE.over(VALUE)];
        emitter
            .builder
            .part(tally)
            .run(ticket.raised(), is_past)
            .run(ticket.raised(), [SCORE.plus(VALUE)]);
    }
    emitter.memory(code);

    let mut registers = Vec::new();
    for (var, register) in code.registers.iter().zip(&program.registers) {
        let element = var.map(|var| emitter.present(var));
        if let (Some(element), Storage::State { initial, .. }) = (element, register.what) {
            emitter.builder.part(element).score(initial);
        }
        registers.push(element);
    }
    let signals = code.signals.iter().map(|&signal| emitter.element(signal)).collect();
    Ports { registers, signals }
}

impl Emitter<'_, '_> {
    fn element(&mut self, var: Var) -> Element {
        let home = self.homes[var.0];
        if let Some(&element) = self.elements.get(&home) {
            return element;
        }
        let kind = &self.variables[home.0];
        let number = 1 + self.elements.keys().filter(|it| self.variables[it.0] == *kind).count();
        let raise = [SCORE.set(1), SCORE.minus(VALUE)];
        let part = match kind {
            Variable::Own(name) => self.builder.new_unit(name),
            Variable::Signal(name) => self.builder.new_unit(name).run(below(), raise),
            Variable::Port(memory) => {
                let name = if *memory == Memory::Tables { "read table" } else { "use array" };
                self.builder.new_unit(&format!("{name} {number}")).run(below(), raise)
            }
            Variable::Row(row) => self.builder.new_store(&self.program.arrays[row.0].name).value(1),
            Variable::Temporary => self.builder.new_unit(&format!("temporary {number}")),
            Variable::Literal => self.builder.new_unit(&format!("literal {number}")).loads(SCORE),
        };
        let element = part.score(0).id();
        self.elements.insert(home, element);
        element
    }

    /// The CE of `var`, with at least one cell. Without one, no other CE could set its score.
    fn present(&mut self, var: Var) -> Element {
        let element = self.element(var);
        self.instructions.entry(var).or_insert_with(|| {
            self.builder.push(element);
            Vec::new()
        });
        element
    }

    fn cell(&mut self, Cell { target, action, part }: &Cell<'_>) {
        self.builder.costs.charge_to(part);
        let (home, unit) = (self.homes[target.0], self.element(*target));
        self.instructions.entry(home).or_insert_with(|| {
            // A cell that has changed sits out the rest of the frame. The first frame is for
            // loading the tables and numbering the spawners.
            let sit_out = self.builder.at_boot().change_to(unit);
            self.builder.part(unit).page(sit_out);
            Vec::new()
        });
        let tile = match action {
            Action::Load(number) => Tile::numbered(unit, *number),
            Action::Run(ops) => Tile { above: self.letter(home, ops), ..unit.into() },
        };
        self.builder.push(tile);
    }

    /// The letter that makes a cell of `home` run `ops`.
    fn letter(&mut self, home: Var, ops: &[Op]) -> Element {
        let ops = Vec::from_iter(ops.iter().map(|it| it.at_home(|var| self.homes[var.0])));
        let known = self.instructions.entry(home).or_default();
        let found = known.iter().position(|known| *known == ops);
        let letter = digit(Element::CHAR_A.index() - ZERO + found.unwrap_or(known.len()));
        if found.is_none() {
            known.push(ops.clone());
            let ops: Vec<part::Op> = ops.into_iter().map(|op| self.action(op)).collect();
            let unit = self.element(home);
            self.builder.part(unit).run(beside(Direction::Up, letter), ops);
        }
        letter
    }

    fn action(&mut self, Op(register, operator, operand): Op) -> part::Op {
        let operand = match operand {
            Operand::Number(number) => number.into(),
            Operand::Value => VALUE.into(),
            Operand::Score(var) => self.element(var).into(),
            Operand::Random(bound) => part::Operand::Random(0, bound as u16),
        };
        part::Op(register, operator, operand)
    }

    fn ports(&self, memory: Memory) -> Vec<Signal> {
        let ports = self.elements.iter();
        let ports = ports.filter(|(var, _)| self.variables[var.0] == Variable::Port(memory));
        ports.map(|(_, &element)| Signal(element)).collect()
    }

    fn memory(&mut self, code: &Code<'_>) {
        let ports = self.ports(Memory::Tables);
        if !ports.is_empty() {
            self.builder.costs.charge_to("tables");
            let fetched = self.present(Var::FETCHED);
            code.tables.install(self.builder, &ports, fetched);
        }
        let rows = self.elements.iter().filter_map(|(var, &word)| match self.variables[var.0] {
            Variable::Row(row) => Some((Memory::Row(row), Some(word))),
            _ => None,
        });
        for (memory, word) in Vec::from_iter([(Memory::Arrays, None)].into_iter().chain(rows)) {
            let ports = self.ports(memory);
            if ports.is_empty() {
                continue;
            }
            self.builder.costs.charge_to("arrays");
            let fetched = code.fetched.contains(&memory).then(|| self.present(Var::FETCHED));
            let word = word.unwrap_or_else(|| memory::install_arrays(self.builder, self.program));
            memory::address(self.builder, word, &ports, fetched);
            if self.elements.contains_key(&Var::TO_STORE) {
                let writers = [Var::TO_STORE, Var::TO_ERASE].map(|var| self.element(var));
                memory::make_writable(self.builder, word, writers);
            }
        }
        self.builder.costs.charge_to("copier");
    }
}
