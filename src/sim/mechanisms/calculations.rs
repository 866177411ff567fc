//! The pages that set a CE value or score, and the events of those numbers.

use super::Game;
use super::events::Occasion;
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::cause_log::Effect;
use crate::sim::rules::{Alert, Calculation, NumberEvents, Operand, Page, PageId};
use crate::sim::state::{CellId, Mark, Register, Trigger};

impl Game<'_> {
    /// Runs the `calculation` of a `page` of `owner` in a cell. `occasion` is an event of the cell
    /// itself that the page has not noted as its trigger.
    #[inline(always)]
    pub(super) fn calculate(
        &mut self,
        at: CellId,
        owner: Element,
        (page, calculation): (PageId, &Calculation),
        occasion: Option<&Occasion>,
    ) {
        let (value, register) = (i32::from(self.actor(at).value), calculation.result);
        let operand = match calculation.operand {
            Operand::Direct(Register::VALUE, _) => value,
            Operand::Direct(source, constant) => {
                self.world.registers[source].wrapping_add(constant)
            }
            Operand::OtherElement => {
                let element = occasion.and_then(|it| it.other);
                self.set_trigger(&self.rules.pages[usize::from(page)], |_| {
                    Trigger::of_element(element)
                });
                element.map_or(-1, |element| element.number().into())
            }
            Operand::Computed => {
                self.compute_operand(at, &self.rules.pages[usize::from(page)], occasion)
            }
        };
        let old = if register == Register::VALUE { value } else { self.world.registers[register] };
        let new = calculation.apply(old, operand);
        if new == old {
            return;
        }
        match register {
            Register::VALUE => self.field.set_value(at, new as i16),
            _ => self.world.registers[register] = new,
        }
        self.world.changed = true;
        if calculation.alert == Alert::OnChange || self.cause_log.is_some() {
            self.report_change(at, owner, register, (old, new));
        } else if new == 0 {
            self.report_zero(at, owner, register);
        }
    }

    #[inline(never)]
    fn compute_operand(&mut self, at: CellId, page: &Page, occasion: Option<&Occasion>) -> i32 {
        if let Some(occasion) = occasion {
            self.note_own_trigger(page, at, occasion);
        }
        match self.has_side_effects(page) {
            true => self.argument(at, page).number,
            false => self.number(at, page, 0),
        }
    }

    #[inline(never)]
    fn report_change(
        &mut self,
        at: CellId,
        owner: Element,
        register: Register,
        (from, to): (i32, i32),
    ) {
        let now = if register == Register::VALUE {
            self.record_effect(at, Effect::Value { from, to });
            self.raise_for_all(at, owner, NumberEvents::VALUE.changes);
            self.actor(at).value.into()
        } else {
            self.record_effect(at, Effect::Score { from, to });
            self.raise_for_all(at, owner, NumberEvents::SCORE.changes);
            self.score(owner)
        };
        if now == 0 {
            self.report_zero(at, owner, register);
        }
    }

    #[inline(always)]
    fn report_zero(&mut self, at: CellId, owner: Element, register: Register) {
        // Reaching zero lets a cell change a second time in one frame.
        self.field.flags.unset(at, Mark::CHANGED);
        match register {
            Register::VALUE => self.raise_for_all(at, owner, NumberEvents::VALUE.gets_zero),
            _ if self.traits(owner).is_heard(NumberEvents::SCORE.gets_zero) => {
                self.report_zero_score(at, owner)
            }
            _ => {}
        }
    }

    /// All cells of the CE hear of it, after the one that has brought it about.
    #[inline(never)]
    fn report_zero_score(&mut self, at: CellId, owner: Element) {
        self.raise_for_all(at, owner, NumberEvents::SCORE.gets_zero);
        let traits = self.traits(owner);
        if let Some(index) = traits.cell_index
            && traits.listens.contains(Event::ScoreGetsZero)
        {
            let mut scan = self.scan();
            while let Some(at) = self.answer_zero_score(owner, index, &mut scan) {
                self.notify(at, owner, Event::ScoreGetsZero.into(), None);
                self.follow_scan_mode(&mut scan);
            }
        }
    }

    #[inline(always)]
    fn raise_for_all(&mut self, at: CellId, owner: Element, [own, announced]: [Event; 2]) {
        self.notify(at, owner, own.into(), None);
        self.broadcast(at, owner, announced.into());
    }
}
