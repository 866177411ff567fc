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
    Alert, Calculation, Calculator, Number, NumberEvents, Operand, Page, Step, combine,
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
        for calculator in &all[all.partition_point(|it| it.at.index() < at.index())..] {
            if calculator.at != at || !self.run_calculator(calculator) {
                break;
            }
            at = self.field.next_turn(self.world.shared.scan_backwards)?;
        }
        Some(at)
    }

    #[inline(always)]
    fn run_calculator(&mut self, calculator: &Calculator) -> bool {
        let (at, field, world) = (calculator.at, &mut *self.field, &mut *self.world);
        let &Actor { progress, delay, value, .. } = field.actor(at);
        let is_idle =
            progress == 0 && delay == Delay::default() && !field.flags.has(at, Mark::CHANGED);
        if !is_idle || field.tile(at) != calculator.element || field.flags.has_player(at) {
            return false;
        }
        for &(neighbour, element) in &calculator.neighbours {
            if field.tile(neighbour) != element || field.actor(neighbour).progress != 0 {
                return false;
            }
        }
        let (registers, own) = (&mut world.registers, Register::score_of(calculator.element));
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

    /// The calculation of a page that a broadcast runs in every cell of its CE, if that can be
    /// done in bulk.
    #[inline(always)]
    pub(super) fn bulk_calculation<'p>(&self, page: &'p Page) -> Option<&'p Calculation> {
        let calculation = page.action.calculation.as_ref()?;
        let is_plain = !matches!(page.forms.number, Number::Drawn(_))
            && !self.has_side_effects(page)
            && self.cause_log.is_none()
            && !self.rules.acts_after_change;
        if is_plain { Some(calculation) } else { None }
    }

    /// Applies a [`Game::bulk_calculation`] to the cells of `index` that a forward `scan` comes to.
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
        if alert == Alert::OnChange || source == Register::VALUE || source == result {
            return self.calculate_with_answers(
                page.owner,
                calculation,
                (source, constant),
                index,
                scan,
            );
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
        // The cells that pass without the score reaching zero, and what each takes off it.
        let (quiet, each) = match calculation.operator {
            _ if new == old => return None,
            Operator::Set if new != 0 || calculation.alert == Alert::Never => (1, old - new),
            Operator::Subtract if new == old - operand && operand > 0 => {
                ((old - 1) / operand, operand)
            }
            _ => (0, 0),
        };
        let (passed, stop) = self.field.skip_unchanged(index, scan, quiet as usize);
        self.world.registers[calculation.result] = old - passed as i32 * each;
        self.world.changed |= passed > 0;
        if calculation.operator == Operator::Set && passed > 0 { None } else { stop }
    }

    /// For values that each change by the same `operand`.
    #[inline(never)]
    fn change_values(
        &mut self,
        calculation: &Calculation,
        operand: i32,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let (stop_at, mut changes) = (if calculation.alert == Alert::Never { -1 } else { 0 }, 0);
        // A loop of its own for each common operator spares a branch in every cell.
        macro_rules! each {
            ($operator:expr) => {
                self.field.update_values(index, scan, |actor| {
                    let new =
                        combine(actor.value.into(), $operator, operand, Calculation::MOST) as i16;
                    if new == stop_at && actor.value != 0 {
                        return None;
                    }
                    changes |= new ^ actor.value;
                    Some(new)
                })
            };
        }
        let stop = match calculation.operator {
            Operator::Add => each!(Operator::Add),
            Operator::Subtract => each!(Operator::Subtract),
            Operator::Modulo => each!(Operator::Modulo),
            operator => each!(operator),
        };
        self.world.changed |= changes != 0;
        stop
    }

    /// For any calculation, along with those by which the cell itself answers a changed result.
    #[inline(never)]
    fn calculate_with_answers(
        &mut self,
        owner: Element,
        calculation: &Calculation,
        (source, constant): (Register, i32),
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let (events, traits) = (NumberEvents::of(calculation.result), self.traits(owner));
        let [own, announced] = events.changes;
        let answers = self.rules.reactions(owner, own, DirMask::ANY, None);
        let is_private = !traits.broadcasts.contains(announced) && self.cells_answer();
        let zero_is_heard = traits.is_heard(events.gets_zero);
        self.calculate_in_each(owner, index, scan, |registers, actor| {
            let operand = registers[source].wrapping_add(constant);
            !calculation.run(&mut registers[calculation.result], operand)
                || (is_private
                    && actor.delay.postponed.is_none()
                    && run_unheard(registers, answers)
                    && !(zero_is_heard && registers[calculation.result] == 0))
        })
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
        self.calculate_in_each(owner, index, scan, |registers, actor| {
            actor.delay.postponed.is_none() && run_unheard(registers, answers)
        })
    }

    /// Whether an event of a cell that has not changed runs its pages now, and does no more.
    #[inline]
    fn cells_answer(&self) -> bool {
        self.cause_log.is_none()
            && self.depth <= MAX_DEPTH
            && !self.world.shared.endless_loop
            && !self.rules.switches.changed_cells_still_react
    }

    /// `run` gets the registers with each cell's value, and tells whether that cell is done with.
    #[inline(always)]
    fn calculate_in_each(
        &mut self,
        owner: Element,
        index: u8,
        scan: &mut Scan,
        run: impl Fn(&mut Registers, &Actor) -> bool,
    ) -> Option<CellId> {
        let (registers, own) = (&mut self.world.registers, Register::score_of(owner));
        let (mut changes, mut cells) = (0, 0);
        let stop = self.field.update_values(index, scan, |actor| {
            let (score, value) = (registers[own], i32::from(actor.value));
            registers[Register::VALUE] = value;
            if !run(registers, actor) {
                registers[own] = score;
                return None;
            }
            changes |= (registers[own] ^ score) | (registers[Register::VALUE] ^ value);
            cells += 1;
            Some(registers[Register::VALUE] as i16)
        });
        self.world.changed |= changes != 0;
        self.events_run = self.events_run.saturating_add(cells);
        stop
    }
}
