//! A broadcast that changes a score in cell after cell, each of which answers with its own value.
//!
//! The scores do not depend on the answers. So they are worked out for a batch of cells first, and
//! each answer then runs over the whole batch. As in [`bulk`](super::bulk), nothing here is a rule.

use super::Game;
use crate::model::element::Element;
use crate::model::level::{Event, Operator};
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Alert, Calculation, NumberEvents, Operand, combine};
use crate::sim::state::{CellId, Register, Registers, Scan};

/// Batches start small, since all work is wasted after the first cell whose result is heard.
const SMALLEST: usize = 8;
const LARGEST: usize = 256;

struct Batch {
    cells: usize,
    values: [i32; LARGEST],
    /// Before the first cell, and after each.
    scores: [i32; LARGEST + 1],
    /// Whether a page would hear the cell's value reach zero.
    is_heard: [bool; LARGEST],
}

impl Batch {
    /// `own` is the register of the cells' score.
    fn answer(&mut self, answer: &Calculation, registers: &Registers, own: Register) {
        let mut operands = [0; LARGEST];
        let operands = &mut operands[..self.cells];
        match answer.operand {
            Operand::Direct(Register::VALUE, _) => {
                operands.copy_from_slice(&self.values[..self.cells])
            }
            Operand::Direct(source, _) if source == own => {
                operands.copy_from_slice(&self.scores[1..=self.cells])
            }
            Operand::Direct(source, constant) => {
                operands.fill(registers[source].wrapping_add(constant))
            }
            Operand::OtherElement | Operand::Computed => {}
        }
        // A loop of its own for each operator lets the optimiser take many cells at once.
        let is_alert = answer.alert != Alert::Never;
        match answer.operator {
            Operator::Set => self.apply(Operator::Set, operands, is_alert),
            Operator::Add => self.apply(Operator::Add, operands, is_alert),
            Operator::Subtract => self.apply(Operator::Subtract, operands, is_alert),
            Operator::Multiply => self.apply(Operator::Multiply, operands, is_alert),
            Operator::Divide => self.apply(Operator::Divide, operands, is_alert),
            Operator::Modulo => self.apply(Operator::Modulo, operands, is_alert),
            operator => self.apply(operator, operands, is_alert),
        }
    }

    #[inline(always)]
    fn apply(&mut self, operator: Operator, operands: &[i32], is_alert: bool) {
        let (mut cell, cells) = (0, operands.len().min(LARGEST));
        while cell < cells {
            let old = self.values[cell];
            self.values[cell] = combine(old, operator, operands[cell], Calculation::MOST);
            if is_alert {
                self.is_heard[cell] |= (self.values[cell] == 0) & (old != 0);
            }
            cell += 1;
        }
    }
}

impl Game<'_> {
    /// Applies `calculation` and its answers to the cells of `owner` that a forward `scan` comes to
    /// in `index`. Returns the first from which more may follow, and leaves that as it was.
    #[inline(never)]
    pub(super) fn calculate_in_batches(
        &mut self,
        owner: Element,
        calculation: &Calculation,
        (source, constant): (Register, i32),
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let answers = self.rules.reactions(owner, Event::ScoreChanges, DirMask::ANY, None);
        let hears_zero = self.traits(owner).is_heard(NumberEvents::SCORE.gets_zero);
        let (own, mut size) = (calculation.result, SMALLEST);
        let shared = self.world.registers[source].wrapping_add(constant);
        loop {
            let mut batch =
                Batch { cells: 0, values: [0; _], scores: [0; _], is_heard: [false; _] };
            batch.scores[0] = self.world.registers[own];
            self.field.update_values(
                index,
                &mut { *scan },
                #[inline(always)]
                |actor| {
                    let (value, old) = (actor.value.into(), batch.scores[batch.cells]);
                    let operand = match source {
                        Register::VALUE => value,
                        _ if source == own => old,
                        _ => shared,
                    };
                    let new = calculation.apply(old, operand);
                    let is_deaf = actor.delay.postponed.is_some();
                    if batch.cells == size || is_deaf || (hears_zero && new == 0 && old != 0) {
                        return None;
                    }
                    (batch.values[batch.cells], batch.scores[batch.cells + 1]) = (value, new);
                    batch.cells += 1;
                    Some(actor.value)
                },
            );
            for answer in answers.iter().filter_map(|step| step.calculation.as_ref()) {
                batch.answer(answer, &self.world.registers, own);
            }
            let (mut done, mut events) = (0, 0);
            let stop = self.field.update_values(
                index,
                scan,
                #[inline(always)]
                |actor| {
                    if done == batch.cells {
                        return None;
                    }
                    let has_event = batch.scores[done] != batch.scores[done + 1];
                    if has_event && batch.is_heard[done] {
                        return None;
                    }
                    let value = if has_event { batch.values[done] as i16 } else { actor.value };
                    (done, events) = (done + 1, events + u32::from(has_event));
                    Some(value)
                },
            );
            self.world.registers[own] = batch.scores[done];
            self.world.changed |= events > 0;
            self.events_run = self.events_run.saturating_add(events);
            if done < size {
                return stop;
            }
            (scan.last, size) = (stop?.index() - 1, LARGEST.min(2 * size));
        }
    }
}
