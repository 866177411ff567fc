//! From a program to CEs and the cells of the circuit.
//!
//! | Pass | Does |
//! |---|---|
//! | `select` | Turns statements into instructions of the game's six arithmetic actions |
//! | `unroll` | Repeats each loop's body, and drops the instructions that would change nothing |
//! | `allocate` | Lets temporaries share CEs, as far as their lifetimes and the 32 pages allow |
//! | `emit` | Writes the pages, and a cell for each instruction |

mod allocate;
mod arithmetic;
mod code;
mod emit;
mod memory;
mod select;
mod unroll;

use super::builder::{Builder, Signal};
use super::ir::{self, Program};
use crate::diag::Diagnostic;
use crate::model::element::Element;

/// The CEs by which others reach a program.
#[derive(Clone, Debug)]
pub(super) struct Ports {
    registers: Vec<Option<Element>>,
    signals: Vec<Element>,
}

impl Ports {
    /// The CE whose score is a state or an input. Only a local has none.
    pub fn register(&self, register: ir::Register) -> Element {
        self.registers[register.0].expect("a state or an input has a CE")
    }

    /// The event of a `raise`.
    pub fn signal(&self, signal: ir::Signal) -> Signal {
        Signal(self.signals[signal.0])
    }
}

/// Adds `program` to the circuit, where it runs from the second frame on. A copier must have
/// [expanded](Program::expand) it.
pub(super) fn lower(builder: &mut Builder<'_>, program: &Program) -> Result<Ports, Diagnostic> {
    let ranges = ir::check(program).map_err(|it| builder.product.beyond_the_machine(it))?;
    let code = select::select(program, ranges);
    let cells = unroll::unroll(program, &code);
    let homes = allocate::allocate(&code.variables, &cells);
    Ok(emit::emit(builder, program, &code, &cells, &homes))
}
