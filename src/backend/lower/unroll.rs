//! From instructions in loops to one row of cells.
//!
//! An instruction is left out of a pass if nothing that it reads has changed since it last ran. So
//! a loop over a sorted table costs little more than the entries that differ from their neighbours.

use super::code::{
    Action, Cell, Code, Instruction, Item, Memory, Op, Operand, Var, Variable, Work, score,
};
use crate::backend::ir::{Program, Values};
use crate::model::level::Operator;
use crate::model::sorted::VecSet;

pub(super) fn unroll<'a>(program: &Program, code: &Code<'a>) -> Vec<Cell<'a>> {
    let mut needed = VecSet::new();
    find_needed(&code.items, &mut needed);
    let mut unroller = Unroller {
        indices: Values::initial(program),
        needed,
        writes: vec![0; code.variables.len()],
        last_inputs: vec![None; code.variables.len()],
        variables: &code.variables,
        fetched: None,
        cells: Vec::new(),
    };
    unroller.items(&code.items);
    unroller.cells
}

/// The variables on which the result of `work` depends.
fn inputs(work: &Work<'_>) -> Vec<Var> {
    match work {
        Work::Pure(ops) | Work::Effect(ops) => ops.iter().copied().filter_map(Op::reads).collect(),
        Work::Fetch { memory, address, .. } => {
            let stores = (*memory != Memory::Tables).then_some(Var::TO_STORE);
            address.iter().copied().filter_map(Op::reads).chain(stores).collect()
        }
        Work::Literal(_) | Work::Scan(_) => Vec::new(),
    }
}

/// Adds the variables that some effect depends on.
fn find_needed(items: &[Item<'_>], needed: &mut VecSet<Var>) {
    for item in items.iter().rev() {
        match item {
            Item::Loop { body, .. } => find_needed(body, needed),
            Item::Instruction(Instruction { target, work, .. }) => {
                if matches!(work, Work::Effect(_) | Work::Scan(_)) || needed.contains(target) {
                    needed.extend(inputs(work).into_iter().chain([*target]));
                }
            }
        }
    }
}

struct Unroller<'a, 'p> {
    indices: Values<'p>,
    needed: VecSet<Var>,
    /// How often each variable has been written so far.
    writes: Vec<usize>,
    /// What each variable was last computed from: the writes of its inputs, or its literal.
    last_inputs: Vec<Option<Vec<usize>>>,
    variables: &'p [Variable],
    /// The address of the word that was last fetched, and what that was computed from.
    fetched: Option<(Memory, Vec<Op>, Option<Vec<usize>>)>,
    cells: Vec<Cell<'a>>,
}

impl<'a> Unroller<'a, '_> {
    fn items(&mut self, items: &[Item<'a>]) {
        for item in items {
            match item {
                Item::Instruction(instruction) => self.instruction(instruction),
                Item::Loop { index, count, body } => (0..*count).for_each(|pass| {
                    self.indices.registers[index.0] = pass;
                    self.items(body);
                }),
            }
        }
    }

    fn instruction(&mut self, &Instruction { target, ref work, part }: &Instruction<'a>) {
        let now = Some(match work {
            Work::Literal(expr) | Work::Scan(expr) => vec![self.indices.of(expr)],
            _ => inputs(work).iter().map(|input| self.writes[input.0]).collect(),
        });
        let is_idle = !matches!(work, Work::Effect(_)) && self.last_inputs[target.0] == now;
        if is_idle || !self.needed.contains(&target) {
            return;
        }
        self.last_inputs[target.0].clone_from(&now);
        if matches!(self.variables[target.0], Variable::Port(_)) {
            self.fetched = None;
        }
        self.writes[target.0] += 1;
        let action = match work {
            Work::Pure(ops) | Work::Effect(ops) => Action::Run(ops.clone()),
            Work::Fetch { memory, port, address, ops } => {
                // Tables that share their words are often read one after the other.
                let word = Some((*memory, address.clone(), now));
                if self.fetched != word {
                    self.cells.push(Cell {
                        target: *port,
                        action: Action::Run(address.clone()),
                        part,
                    });
                    self.fetched = word;
                }
                Action::Run(ops.clone())
            }
            Work::Scan(_) => Action::Run(vec![score(Operator::Set, Operand::Value)]),
            Work::Literal(expr) => Action::Load(self.indices.of(expr)),
        };
        self.cells.push(Cell { target, action, part });
    }
}
