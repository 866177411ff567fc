//! Calculating in many cells at once. Nothing here is a rule.
//!
//! Each function goes through cells for as long as nothing follows from their results, and returns
//! the first from which something may. That cell is left as it was, to be run the ordinary way.

use super::Game;
use super::events::MAX_DEPTH;
use crate::model::element::Element;
use crate::model::level::Operator;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{
    Alert, Calculation, Calculator, NumberEvents, Operand, Page, Step, combine,
};
use crate::sim::state::{Actor, CellId, Delay, Mark, Register, Registers, Scan, Trigger};

/// Runs `steps` on `registers`. False, and part of the way, if one does more than calculate with
/// them, or has a result that some page hears.
#[inline(always)]
fn run_unheard(registers: &mut Registers, steps: &[Step]) -> bool {
    for step in steps {
        let Step { conditional: false, calculation: Some(calculation), .. } = step else {
            return false;
        };
        let Operand::Direct(source, constant) = calculation.operand else { return false };
        let operand = registers[source].wrapping_add(constant);
        if calculation.run(&mut registers[calculation.result], operand) {
            return false;
        }
    }
    true
}

impl Game<'_> {
    /// Takes the turns of the [`Calculator`]s that follow each other in this round, from `at` on.
    /// Returns the cell whose turn is next.
    #[inline(never)]
    pub(super) fn run_calculators(&mut self, mut at: CellId) -> Option<CellId> {
        let all = &self.rules.calculators[..];
        if self.cause_log.is_some() || self.world.shared.endless_loop {
            return Some(at);
        }
        for (cell, calculator) in &all[all.partition_point(|it| it.0.index() < at.index())..] {
            if *cell != at || !self.run_calculator(at, calculator) {
                break;
            }
            at = self.field.next_turn(self.world.shared.scan_backwards)?;
        }
        Some(at)
    }

    #[inline(always)]
    fn run_calculator(&mut self, at: CellId, calculator: &Calculator) -> bool {
        let (field, world) = (&mut *self.field, &mut *self.world);
        let &Actor { progress, delay, value, .. } = field.actor(at);
        let is_idle =
            progress == 0 && delay == Delay::default() && !field.flags.has(at, Mark::CHANGED);
        if !is_idle || field.tile(at) != calculator.element || field.flags.has_player(at) {
            return false;
        }
        for &(dir, element) in &calculator.neighbours {
            let neighbour = field.step(at, dir);
            if field.tile(neighbour) != element || field.actor(neighbour).progress != 0 {
                return false;
            }
        }
        let (registers, own) = (&mut world.registers, calculator.score);
        let score = registers[own];
        registers[Register::VALUE] = value.into();
        if !run_unheard(registers, &calculator.steps) {
            registers[own] = score;
            return false;
        }
        let new = registers[Register::VALUE] as i16;
        world.changed |= (new != value) | (registers[own] != score);
        if new != value {
            field.set_value(at, new);
        }
        for &(slot, element) in &calculator.triggers {
            world.triggers[usize::from(slot)] = Trigger::of_element(Some(element));
        }
        true
    }

    /// Applies the `calculation` of `page` to the cells of `index` that a forward `scan` comes to.
    #[inline(always)]
    pub(super) fn calculate_in_bulk(
        &mut self,
        page: &Page,
        calculation: &Calculation,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let (source, constant) = match calculation.operand {
            Operand::Direct(source, constant) => (source, constant),
            _ => (Register::ZERO, self.number(CellId::default(), page, 0)),
        };
        let Calculation { result, operator, alert, .. } = *calculation;
        if alert == Alert::OnChange {
            return match self.cells_answer() {
                true => self.calculate_in_batches(
                    page.owner,
                    calculation,
                    (source, constant),
                    index,
                    scan,
                ),
                false => self.field.next_in(index, scan),
            };
        }
        if source == Register::VALUE || source == result {
            return self.run_in_each(page.owner, std::slice::from_ref(&page.action), index, scan);
        }
        let operand = self.world.registers[source].wrapping_add(constant);
        if result != Register::VALUE {
            return self.count_score(calculation, operand, index, scan);
        }
        match (operator, operand) {
            (Operator::Divide, ..=1) | (Operator::Add | Operator::Subtract, 0)
                if self.rules.values_are_in_range =>
            {
                None
            }
            _ => self.change_values(calculation, operand, index, scan),
        }
    }

    /// For a score that each cell changes by the same `operand`.
    #[inline(always)]
    fn count_score(
        &mut self,
        calculation: &Calculation,
        operand: i32,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let old = self.world.registers[calculation.result];
        let new = calculation.apply(old, operand);
        if new == old {
            return None;
        }
        if calculation.operator == Operator::Subtract && new == old - operand && operand > 0 {
            return self.count_score_down(calculation.result, operand, index, scan);
        }
        let first = self.field.next_unchanged(index, scan)?;
        if calculation.operator != Operator::Set || calculation.alert.is_raised(old, new) {
            return Some(first);
        }
        (self.world.registers[calculation.result], self.world.changed) = (new, true);
        None
    }

    /// Lets the cells take `each` off a score, up to the one that would bring it to zero.
    #[inline(never)]
    fn count_score_down(
        &mut self,
        score: Register,
        each: i32,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let quiet = (self.world.registers[score] - 1) / each;
        let (passed, stop) = self.field.skip_unchanged(index, scan, quiet as usize);
        self.world.registers[score] -= passed as i32 * each;
        self.world.changed |= passed > 0;
        stop
    }

    /// For values that each change by the same `operand`.
    #[inline(always)]
    fn change_values(
        &mut self,
        calculation: &Calculation,
        operand: i32,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        // A loop of its own for each common operator spares a branch in every cell.
        let stop_at = if calculation.alert == Alert::Never { -1 } else { 0 };
        let with = move |operator, old| combine(old, operator, operand, Calculation::MOST);
        match calculation.operator {
            Operator::Add => {
                self.map_values(index, scan, stop_at, move |old| with(Operator::Add, old))
            }
            Operator::Subtract => {
                self.map_values(index, scan, stop_at, move |old| with(Operator::Subtract, old))
            }
            Operator::Divide => {
                self.map_values(index, scan, stop_at, move |old| with(Operator::Divide, old))
            }
            Operator::Modulo => {
                self.map_values(index, scan, stop_at, move |old| with(Operator::Modulo, old))
            }
            operator => self.map_values(index, scan, stop_at, move |old| with(operator, old)),
        }
    }

    /// Goes up to the first cell whose value would change to `stop_at`.
    #[inline(never)]
    fn map_values(
        &mut self,
        index: u8,
        scan: &mut Scan,
        stop_at: i16,
        map: impl Fn(i32) -> i32,
    ) -> Option<CellId> {
        let mut changes = 0;
        let stop = self.field.update_values(
            index,
            scan,
            #[inline(always)]
            |actor| {
                let new = map(actor.value.into()) as i16;
                if new == stop_at && new != actor.value {
                    return None;
                }
                changes |= new ^ actor.value;
                Some(new)
            },
        );
        self.world.changed |= changes != 0;
        stop
    }

    /// Tells the cells of `owner`, which `index` lists, that its score has reached zero.
    pub(super) fn answer_zero_score(
        &mut self,
        owner: Element,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let answers =
            self.rules.reactions(owner, NumberEvents::SCORE.gets_zero[0], DirMask::ANY, None);
        if scan.backwards || !self.cells_answer() {
            return self.field.next_in(index, scan);
        }
        self.run_in_each(owner, answers, index, scan)
    }

    /// Whether an event of a cell that has not changed runs its pages now, and does no more.
    #[inline]
    fn cells_answer(&self) -> bool {
        self.cause_log.is_none()
            && self.depth <= MAX_DEPTH
            && !self.world.shared.endless_loop
            && !self.rules.switches.changed_cells_still_react
    }

    /// For any `steps` of `owner`.
    #[inline(never)]
    fn run_in_each(
        &mut self,
        owner: Element,
        steps: &[Step],
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let (registers, own) = (&mut self.world.registers, Register::score_of(owner));
        let (mut changes, mut cells) = (0, 0);
        let stop = self.field.update_values(
            index,
            scan,
            #[inline(always)]
            |actor| {
                let (score, value) = (registers[own], i32::from(actor.value));
                registers[Register::VALUE] = value;
                if actor.delay.postponed.is_some() || !run_unheard(registers, steps) {
                    registers[own] = score;
                    return None;
                }
                changes |= (registers[own] ^ score) | (registers[Register::VALUE] ^ value);
                cells += 1;
                Some(registers[Register::VALUE] as i16)
            },
        );
        self.world.changed |= changes != 0;
        self.events_run = self.events_run.saturating_add(cells);
        stop
    }
}
