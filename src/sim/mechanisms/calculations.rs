//! The interpreter of the pages that set a CE value or score.

use super::Game;
use super::events::Occasion;
use crate::model::element::Element;
use crate::model::level::Event;
use crate::sim::cause_log::Effect;
use crate::sim::rules::{Alert, NumberEvents, Operand, Step};
use crate::sim::state::{CellId, Mark, Register, Trigger};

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
                    self.set_trigger(page, |_| Trigger::of_element(element));
                    element.map_or(-1, |element| element.number().into())
                }
                Operand::Computed => self.compute_operand(at, step, occasion),
            };
            let result = &mut self.world.registers[calculation.result];
            let old = *result;
            *result = calculation.apply(old, operand);
            if calculation.alert.is_raised(old, *result) || least_alert.is_raised(old, *result) {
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
        let events = NumberEvents::of(register);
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
            while let Some(at) = self.answer_zero_score(owner, index, &mut scan) {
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
}
