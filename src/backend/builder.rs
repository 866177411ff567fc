//! Numbering the machine's CEs, and the few parts that all of it shares.

use std::collections::BTreeSet;

use super::circuit::Circuit;
use super::part::{NONE, Op, Operand, Part, SCORE, VALUE, below, when, when_other};
use crate::diag::{Diagnostic, Error};
use crate::format::fit_name;
use crate::model::element::Element;
use crate::model::level::{
    Action, ActionKind, Argument, CustomElement, Event, Level, Operator, Page,
};

/// A machine under construction.
pub(super) struct Builder<'a> {
    pub level: &'a mut Level,
    pub circuit: Circuit,
    /// The numbers still to be had, in order.
    free: Vec<Element>,
    own: usize,
    used: usize,
    /// Takes the pages of the parts for which no number was left.
    scrap: CustomElement,
    short: bool,
    greatest: usize,
    boot: Element,
    /// The level load trigger in its last frames.
    pub wake: Element,
}

/// An event that a cell of the circuit raises, with a number as its trigger's score.
#[derive(Clone, Copy)]
pub(super) struct Signal(pub Element);

impl Signal {
    pub fn raised(self) -> Page {
        when_other(Event::ValueGetsZeroOf, self.0)
    }
}

impl<'a> Builder<'a> {
    pub fn new(level: &'a mut Level, taken: &BTreeSet<Element>) -> Self {
        let free: Vec<_> = Element::customs().filter(|element| !taken.contains(element)).collect();
        let mut builder = Self {
            level,
            circuit: Circuit::default(),
            own: Element::CUSTOM_COUNT - free.len(),
            free,
            used: 0,
            scrap: CustomElement::default(),
            short: false,
            greatest: 0,
            boot: Element::EMPTY_SPACE,
            wake: Element::EMPTY_SPACE,
        };
        builder.boot = builder.new_part("boot").page(below().change_to(Element::EMPTY_SPACE)).id();
        builder.circuit.push(builder.boot);
        builder.wake = builder.new_part("level load trigger (done)").id();
        builder
    }

    /// A page that runs once, in the first frame.
    pub fn at_boot(&self) -> Page {
        when_other(Event::ChangeOf, self.boot)
    }

    /// A page that runs once, in the frame in which the tower wakes.
    pub fn at_wake(&self) -> Page {
        when_other(Event::ChangeOf, self.wake)
    }

    /// The CEs that the machine has taken so far.
    pub fn used(&self) -> usize {
        self.used
    }

    pub fn new_part(&mut self, name: &str) -> Part<'_> {
        let element = self.new_parts([name.to_owned()])[0];
        self.part(element)
    }

    /// Parts with consecutive numbers, so that the machine can compute one from another.
    pub fn new_parts(&mut self, names: impl IntoIterator<Item = String>) -> Vec<Element> {
        let names: Vec<String> = names.into_iter().collect();
        self.used += names.len();
        let is_run = |run: &[Element]| run[run.len() - 1].index() - run[0].index() < run.len();
        let Some(first) = self.free.windows(names.len()).position(is_run) else {
            self.short = true;
            return vec![Element::EMPTY_SPACE; names.len()];
        };
        let elements: Vec<Element> = self.free.drain(first..first + names.len()).collect();
        for (&element, name) in elements.iter().zip(names) {
            let description = Some(fit_name(&name));
            *self.part(element).custom =
                CustomElement { description, pages: Vec::new(), ..CustomElement::default() };
        }
        elements
    }

    /// A part that exists already, for adding pages.
    pub fn part(&mut self, element: Element) -> Part<'_> {
        let custom = self.level.custom_mut(element).unwrap_or(&mut self.scrap);
        Part { element, custom, greatest: &mut self.greatest }
    }

    /// A part that vanishes when the tower wakes, so that it costs the game nothing during play.
    pub fn new_unit(&mut self, name: &str) -> Part<'_> {
        let vanish = self.at_wake().change_to(Element::EMPTY_SPACE);
        self.new_part(name).page(vanish)
    }

    /// A unit with one cell, which is the circuit's next.
    pub fn register(&mut self, name: &str) -> Part<'_> {
        let element = self.new_unit(name).id();
        self.circuit.push(element);
        self.part(element)
    }

    /// A signal that is raised in each frame in which `condition` is not [`NONE`].
    /// `number` computes its score.
    pub fn signal(
        &mut self,
        name: &str,
        condition: Element,
        number: impl IntoIterator<Item = Op>,
    ) -> Signal {
        let test = [VALUE.set(condition), VALUE.over(NONE)];
        Signal(self.register(name).each_frame(number).each_frame(test).id())
    }

    /// A signal that carries the score of `register` whenever that is not [`NONE`].
    pub fn announce(&mut self, name: &str, register: Element) -> Signal {
        self.signal(name, register, [SCORE.set(register)])
    }

    /// A list of numbers, one in each cell's value. When `asked` carries a position, counted from
    /// 1, the score of `answer` becomes the number there.
    pub fn list(&mut self, name: &str, asked: Signal, answer: Element) -> Element {
        let count_down = [SCORE.set(Operand::TriggerScore), SCORE.minus(1)];
        let entry = self.new_unit(name).keeps_value().run(asked.raised(), count_down).id();
        self.part(answer)
            .run(when_other(Event::ScoreGetsZeroOf, entry), [SCORE.set(Operand::TriggerValue)]);
        entry
    }

    /// Ends the circuit with `trigger`, which wakes the tower `run_out` frames after it changes.
    ///
    /// Its cell is the last that the game visits, so nothing moves in the frame in which it wakes.
    pub fn finish_with(&mut self, trigger: Element, run_out: usize, player_walks: bool) {
        if self.level.settings.time > 0 {
            let hold_clock = Action::new(ActionKind::SetTime, Operator::Set, Argument::Reset);
            self.register("clock held").page(below().run(hold_clock));
        }
        self.circuit.push(trigger);
        let done = || when(Event::ValueGetsZero);
        let wake = self.wake;
        self.part(wake).value(1).run(Page::default().after_frames(run_out as u16), [VALUE.set(0)]);
        // A hall has to be walked without gravity.
        let players = &mut self.level.settings.players;
        if player_walks && std::mem::take(&mut players[0].gravity) {
            let gravity = Action::new(ActionKind::SetGravity, Operator::Set, Argument::GravityOn);
            self.part(wake).page(done().run(gravity));
        }
        self.part(wake).page(done().change_to(Element::EMPTY_SPACE));
    }

    /// Notes that a register has to hold `number`, where no page says so.
    pub fn must_count_to(&mut self, number: usize) {
        self.greatest = self.greatest.max(number);
    }

    /// Checks that the game can hold what was built.
    pub fn close(self, machine_ces: usize) -> Result<Circuit, Error> {
        if self.short {
            let (own, stand_ins) = (self.own, self.used - machine_ces);
            let needed = own + self.used;
            if needed <= Element::CUSTOM_COUNT {
                return Err(Diagnostic::error(
                    "the machine finds no run of free custom elements that is long enough",
                )
                .note("some of its parts need consecutive numbers, and your own lie scattered")
                .hint("define the elements that this floor uses one after the other")
                .into());
            }
            return Err(Diagnostic::error(format!("this tower needs {needed} custom elements, and a level has 256"))
                .note(format!("{machine_ces} are the machine's, {stand_ins} stand in for the chunks' elements, and {own} are your own"))
                .hint("draw with fewer kinds of element, or use copier = \"baked\"")
                .into());
        }
        if self.greatest > NONE {
            return Err(Diagnostic::error(format!(
                "the machine would have to count to {}, and the game stops at {NONE}",
                self.greatest
            ))
            .hint("use fewer and larger chunks, or copier = \"baked\"")
            .into());
        }
        for custom in self.level.customs.iter_mut() {
            if custom.pages.is_empty() {
                custom.pages.push(Page::default());
            }
        }
        Ok(self.circuit)
    }
}
