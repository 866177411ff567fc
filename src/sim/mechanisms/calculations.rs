//! The interpreter of the pages that set a CE value or score.

use super::Game;
use super::events::Occasion;
use crate::model::element::Element;
use crate::model::level::{Event, Operator};
use crate::sim::cause_log::Effect;
use crate::sim::rules::{Alert, Calculation, Number, NumberEvents, Operand, Page, Step};
use crate::sim::state::{CellId, Mark, Register, Scan, Trigger};

/// The arithmetic of all actions. No result is negative or above `most`.
#[inline(always)]
pub(super) fn combine(old: i32, operator: Operator, operand: i32, most: i32) -> i32 {
    let new = match operator {
        Operator::Set => operand,
        Operator::Add => old.wrapping_add(operand),
        Operator::Subtract => old.wrapping_sub(operand),
        Operator::Multiply => old.wrapping_mul(operand),
        Operator::Divide => old / operand.max(1),
        Operator::Modulo => old % operand.max(1),
        _ => old,
    };
    new.max(0).min(most)
}

impl<'a> Game<'a> {
    /// Runs `steps` of `owner` in a cell for as long as they only calculate and nothing follows
    /// from a result. Returns the steps that are left. `occasion` is an event of the cell itself.
    #[inline(always)]
    pub(super) fn calculate(
        &mut self,
        at: CellId,
        owner: Element,
        mut steps: &'a [Step],
        occasion: Option<&Occasion>,
    ) -> &'a [Step] {
        let least_alert = match () {
            () if self.cause_log.is_some() => Alert::OnChange,
            () if self.is_marked(at, Mark::CHANGED) => Alert::OnZero,
            () => Alert::Never,
        };
        let (score, mut alarm) = (self.score(owner), None);
        self.world.registers[Register::VALUE] = self.actor(at).value.into();
        while let [step @ Step { calculation: Some(calculation), .. }, rest @ ..] = steps {
            steps = rest;
            if step.conditional && !occasion.is_some_and(|it| self.applies(step, it)) {
                continue;
            }
            let operand = match calculation.operand {
                Operand::Direct(register, constant) => self.world.registers[register] + constant,
                Operand::OtherElement => {
                    let element = occasion.and_then(|it| it.other);
                    let page = &self.rules.pages[usize::from(step.page)];
                    self.set_trigger(page, |_| Trigger { fired: true, element, ..Trigger::NONE });
                    element.map_or(-1, |element| element.number().into())
                }
                Operand::Computed => self.compute_operand(at, step, occasion),
            };
            let result = &mut self.world.registers[calculation.result];
            let old = *result;
            *result = combine(old, calculation.operator, operand, Calculation::MOST);
            if calculation.alert.max(least_alert).is_raised(old, *result) {
                alarm = Some((calculation.result, old));
                break;
            }
        }
        self.world.changed |= self.score(owner) != score;
        self.store_value(at);
        if let Some((register, old)) = alarm {
            self.report(at, owner, register, old);
        }
        steps
    }

    #[inline(always)]
    fn store_value(&mut self, at: CellId) {
        let value = self.world.registers[Register::VALUE] as i16;
        if self.actor(at).value != value {
            self.field.set_value(at, value);
            self.world.changed = true;
        }
    }

    #[inline(never)]
    fn compute_operand(&mut self, at: CellId, step: &Step, occasion: Option<&Occasion>) -> i32 {
        let page = &self.rules.pages[usize::from(step.page)];
        self.store_value(at);
        if let Some(occasion) = occasion {
            self.note_own_trigger(page, at, occasion);
        }
        match self.has_side_effects(page) {
            true => self.argument(at, page).number,
            false => self.number(at, page, 0),
        }
    }

    /// Raises the events of a value or score that was `old` a moment ago.
    #[inline(never)]
    fn report(&mut self, at: CellId, owner: Element, register: Register, old: i32) {
        let (from, to, is_value) =
            (old, self.world.registers[register], register == Register::VALUE);
        self.record_effect(
            at,
            if is_value { Effect::Value { from, to } } else { Effect::Score { from, to } },
        );
        let events = if is_value { &NumberEvents::VALUE } else { &NumberEvents::SCORE };
        self.raise_for_all(at, owner, events.changes);
        let now = if is_value { self.actor(at).value.into() } else { self.score(owner) };
        if now != 0 {
            return;
        }
        // Reaching zero lets a cell change a second time in one frame.
        self.field.flags.unset(at, Mark::CHANGED);
        self.raise_for_all(at, owner, events.gets_zero);
        let traits = self.traits(owner);
        if let Some(index) = traits.cell_index
            && !is_value
            && traits.listens.contains(Event::ScoreGetsZero)
        {
            let mut scan = self.scan();
            while let Some(at) = self.field.next_in(index, &mut scan) {
                self.notify(at, owner, Event::ScoreGetsZero.into(), None);
                self.follow_scan_mode(&mut scan);
            }
        }
    }

    #[inline]
    fn raise_for_all(&mut self, at: CellId, owner: Element, [own, announced]: [Event; 2]) {
        self.notify(at, owner, own.into(), None);
        self.broadcast(at, owner, announced.into());
    }

    /// The calculation of a page that a broadcast runs in every cell of its CE, if the next cells
    /// get the same operand and mostly nothing follows from their results.
    #[inline]
    pub(super) fn uniform_calculation<'p>(&self, page: &'p Page) -> Option<&'p Calculation> {
        page.action.calculation.as_ref().filter(|calculation| {
            calculation.alert != Alert::OnChange
                && !matches!(page.forms.number, Number::Drawn(_) | Number::OwnValue)
                && !self.has_side_effects(page)
                && self.cause_log.is_none()
                && !self.rules.acts_after_change
        })
    }

    /// Applies a [`Game::uniform_calculation`] to the cells of `index` that a forward `scan` comes
    /// to, up to the first in which it may have consequences. Returns that one.
    #[inline(never)]
    pub(super) fn calculate_in_bulk(
        &mut self,
        page: &Page,
        &Calculation { result, operator, operand: source, .. }: &Calculation,
        index: u8,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let operand = self.number(CellId::default(), page, 0);
        let apply = |operator, old| combine(old, operator, operand, Calculation::MOST);
        if result != Register::VALUE {
            let old = self.world.registers[result];
            let (new, is_constant) = (apply(operator, old), source != Operand::Direct(result, 0));
            // The cells that pass without the score reaching zero, and what each takes off it.
            let (quiet, each) = match operator {
                _ if new == old => return None,
                Operator::Set if new != 0 && is_constant => (1, old - new),
                Operator::Subtract if new == old - operand && operand > 0 && is_constant => {
                    ((old - 1) / operand, operand)
                }
                _ => (0, 0),
            };
            let (passed, stop) = self.field.skip_unchanged(index, scan, quiet as usize);
            self.world.registers[result] = old - passed as i32 * each;
            self.world.changed |= passed > 0;
            return stop.filter(|_| operator != Operator::Set || passed == 0);
        }
        // A loop of its own for each common operator spares a branch in every cell.
        match (operator, operand) {
            (Operator::Divide, ..=1) | (Operator::Add | Operator::Subtract, 0)
                if self.rules.values_are_in_range =>
            {
                None
            }
            (Operator::Add, _) => self.map_values(index, scan, |old| apply(Operator::Add, old)),
            (Operator::Modulo, _) => {
                self.map_values(index, scan, |old| apply(Operator::Modulo, old))
            }
            _ => self.map_values(index, scan, |old| apply(operator, old)),
        }
    }

    #[inline(always)]
    fn map_values(
        &mut self,
        index: u8,
        scan: &mut Scan,
        map: impl Fn(i32) -> i32,
    ) -> Option<CellId> {
        let mut changed = false;
        let stop = self.field.update_values(index, scan, |old| {
            let new = map(old.into()) as i16;
            changed |= new != old;
            ((new == 0) == (old == 0)).then_some(new)
        });
        self.world.changed |= changed;
        stop
    }
}
