//! Columns of cells that a program can call by address: the read spawners at each shelf, and the
//! write spawners at each site.
//!
//! A spawner's value is how far its address lies from the one last called, so a call is one addition
//! for all of them, after which only those called are at zero.

use super::builder::{Builder, Signal};
use super::ir::{self, Expr, Program, Register};
use super::lower::Ports;
use super::part::{Operand, SCORE, VALUE, above, below, when_other};
use crate::model::element::Element;
use crate::model::grid::{Grid, Rect};
use crate::model::level::{Event, Page};

/// The program's side of some spawners.
pub(super) struct Calls {
    /// The address last called, counted from 1.
    last: Register,
    signal: ir::Signal,
    /// Distances are taken modulo this, which is 1 more than there are addresses.
    ring: usize,
}

impl Calls {
    pub fn declare(program: &mut Program, what: &str, addresses: usize) -> Self {
        Self {
            last: program.state(&format!("last_{what}"), addresses),
            signal: program.signal(&format!("call_{what}")),
            ring: addresses + 1,
        }
    }

    /// The event of a call, and what the distances are taken modulo.
    pub fn ring(&self, ports: &Ports) -> (Signal, usize) {
        (ports.signal(self.signal), self.ring)
    }

    /// `address` counts from 0. A spawner can answer once in a frame.
    pub fn call(&self, program: &mut Program, address: Expr) {
        let name = format!("next_{}", program.signals[self.signal.0].name);
        let next = program.local(&name, address + 1);
        // The signal carries 1 more. Adding a whole ring calls the same spawners again.
        program.raise(self.signal, (self.last + (self.ring - 1) - next) % self.ring);
        program.set(self.last, next);
    }
}

pub(super) struct Spawners {
    /// What the level file has at the top of a column, and below that. In the first frame they work
    /// out their addresses, in reading order, and become `idle`.
    top: Element,
    lower: Element,
    /// Its value gets zero when it is called. What happens then is up to the copier.
    pub idle: Element,
    pub called: Signal,
}

impl Spawners {
    /// Each column has `per_column` addresses: one for all its cells, or one for each.
    pub fn for_reading(
        builder: &mut Builder<'_>,
        ports: &Ports,
        calls: &Calls,
        per_column: usize,
    ) -> Self {
        Self::new(builder, ("read", Element::STEELWALL), ports, calls, per_column)
    }

    pub fn for_writing(builder: &mut Builder<'_>, ports: &Ports, calls: &Calls) -> Self {
        Self::new(builder, ("write", Element::EMPTY_SPACE), ports, calls, 1)
    }

    /// Write spawners that stay where they are, beside their sites.
    pub fn in_wall(builder: &mut Builder<'_>, ports: &Ports, calls: &Calls) -> Self {
        Self::new(builder, ("write", Element::STEELWALL), ports, calls, 1)
    }

    fn new(
        builder: &mut Builder<'_>,
        (kind, look): (&str, Element),
        ports: &Ports,
        calls: &Calls,
        per_column: usize,
    ) -> Self {
        builder.must_count_to(2 * calls.ring);
        let (called, name) =
            (ports.signal(calls.signal), |form| format!("{kind} spawner ({form})"));
        let idle = (builder.new_unit(&name("idle")).looks_like(look))
            .indestructible()
            .keeps_value()
            .run(called.raised(), [VALUE.plus(Signal::CARRIED), VALUE.modulo(calls.ring)])
            .id();
        let top = (builder.new_part(&name("new, top")).looks_like(look).score(1))
            .run(below(), [VALUE.set(SCORE), SCORE.plus(per_column)])
            .page(below().change_to(idle))
            .id();
        let next = [VALUE.set(Operand::TriggerValue), VALUE.plus(usize::from(per_column > 1))];
        let lower = (builder.new_part(&name("new")).looks_like(look).run(above(), next))
            .page(below().change_to(idle))
            .id();
        Self { top, lower, idle, called }
    }

    pub fn draw(&self, map: &mut Grid<Element>, column: Rect) {
        map.fill(column, self.lower);
        map[column.origin] = self.top;
    }

    /// The pages that end a read head's run: at steel, or at the next chunk's spawner.
    pub fn end_of_line(&self) -> [Page; 2] {
        [Element::STEELWALL, self.idle]
            .map(|stop| when_other(Event::Hitting, stop).change_to(Element::EMPTY_SPACE))
    }
}
