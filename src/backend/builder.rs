//! Numbering the machine's CEs, and the few parts that all of it shares.

use super::circuit::Tile;
use super::costs::Costs;
use super::part::{LIMIT, Operand, Part, VALUE, below, when, when_other};
use super::product::Product;
use crate::diag::Diagnostic;
use crate::format::fit_name;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos};
use crate::model::level::{
    Action, ActionKind, Argument, CustomElement, Event, Level, Operator, Page,
};
use crate::model::sorted::VecSet;

/// A machine under construction.
pub(super) struct Builder<'a> {
    pub level: &'a mut Level,
    /// In the order in which they run.
    pub circuit: Vec<Tile>,
    pub costs: Costs,
    pub product: Product,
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
    /// In a run, what the circuit is made of during play.
    pub asleep: Option<Element>,
}

/// An event that a cell of the circuit raises.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signal(pub Element);

impl Signal {
    /// What a page that has heard it reads: 1 more than the number raised.
    pub const CARRIED: Operand = Operand::TriggerValue;

    pub fn raised(self) -> Page {
        when_other(Event::ScoreGetsZeroOf, self.0)
    }
}

impl<'a> Builder<'a> {
    pub fn new(level: &'a mut Level, taken: &VecSet<Element>) -> Self {
        let free: Vec<_> = Element::customs().filter(|element| !taken.contains(element)).collect();
        let mut builder = Self {
            level,
            circuit: Vec::new(),
            costs: Costs::new("copier"),
            product: Product::Tower,
            own: Element::CUSTOM_COUNT - free.len(),
            free,
            used: 0,
            scrap: CustomElement::default(),
            short: false,
            greatest: 0,
            boot: Element::EMPTY_SPACE,
            wake: Element::EMPTY_SPACE,
            asleep: None,
        };
        builder.boot = builder.new_part("boot").page(below().change_to(Element::STEELWALL)).id();
        builder.push(builder.boot);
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

    /// Whether a part has found no number.
    pub fn is_short(&self) -> bool {
        self.short
    }

    /// Adds a cell to the circuit.
    pub fn push(&mut self, tile: impl Into<Tile>) {
        self.circuit.push(tile.into());
        self.costs.add(Tile::HEIGHT as usize, 0);
    }

    pub fn new_part(&mut self, name: &str) -> Part<'_> {
        let element = self.new_parts([name.to_owned()])[0];
        self.part(element)
    }

    /// Parts with consecutive numbers, so that the machine can compute one from another.
    pub fn new_parts(&mut self, names: impl IntoIterator<Item = String>) -> Vec<Element> {
        let names: Vec<String> = names.into_iter().collect();
        if names.is_empty() {
            return Vec::new();
        }
        self.used += names.len();
        self.costs.add(0, names.len());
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

    /// A part that becomes steel when the play area wakes, and so costs the game nothing during play.
    /// In a run it sleeps instead, with its own number as its value.
    pub fn new_unit(&mut self, name: &str) -> Part<'_> {
        let Some(asleep) = self.asleep else { return self.new_store(name) };
        let sleep = self.at_wake().change_to(asleep);
        let part = self.new_part(name);
        let number = part.element.index();
        part.run(sleep, [VALUE.set(number)])
    }

    /// The same for a part whose cells hold data. In a run it stays as it is.
    pub fn new_store(&mut self, name: &str) -> Part<'_> {
        let vanish = self.asleep.is_none().then(|| self.at_wake().change_to(Element::STEELWALL));
        vanish.into_iter().fold(self.new_part(name), Part::page)
    }

    /// Ends the circuit with `trigger`, which wakes the tower `run_out` frames after it changes.
    ///
    /// Its cell is the last that the game visits, so nothing moves in the frame in which it wakes.
    pub fn finish_with(&mut self, trigger: Element, run_out: usize) {
        if self.level.settings.time > 0 {
            let hold_clock = Action::new(ActionKind::SetTime, Operator::Set, Argument::Reset);
            let clock = self.new_unit("clock held").page(below().run(hold_clock)).id();
            self.push(clock);
        }
        self.push(trigger);
        let (wake, spent) = (self.wake, self.asleep.map_or(Element::STEELWALL, |_| trigger));
        (self.part(wake).value(1))
            .run(Page::default().after_frames(run_out as u16), [VALUE.set(0)])
            .page(when(Event::ValueGetsZero).change_to(spent));
    }

    /// Runs `page`'s action just before the tower wakes. It must be called before `finish_with`.
    pub fn before_wake(&mut self, page: Page) {
        self.part(self.wake).page(page.when(Event::ValueGetsZero));
    }

    /// Sets the level's gems or time to the score of `register` just before the play area wakes.
    pub fn set_at_wake(&mut self, kind: ActionKind, register: Element) {
        let set = Action::new(kind, Operator::Set, Argument::CeScoreOfActionElement);
        self.before_wake(Page { action_element: register, ..Page::default().run(set) });
    }

    /// Notes that a register has to hold `number`, where no page says so.
    pub fn must_count_to(&mut self, number: usize) {
        self.greatest = self.greatest.max(number);
    }

    /// Gives the level `map`, with the circuit's tiles at `tops`.
    pub fn finish_map(&mut self, mut map: Grid<Element>, tops: &[Pos]) {
        self.circuit.iter().zip(tops).for_each(|(tile, &top)| tile.draw(&mut map, top));
        self.level.map = map;
        // Otherwise the screen scrolls all the way to the play area in real time.
        self.level.settings.instant_relocation = true;
    }

    /// Checks that the game can hold what was built.
    pub fn close(&mut self, machine_ces: usize) -> Result<(), Diagnostic> {
        let product = self.product;
        if self.short {
            let (own, stand_ins) = (self.own, self.used - machine_ces);
            let needed = own + self.used;
            if needed <= Element::CUSTOM_COUNT {
                return Err(Diagnostic::error(
                    "the machine finds no run of free custom elements that is long enough",
                )
                .note("some of its parts need consecutive numbers, and your own lie scattered")
                .hint("define the elements that this floor uses one after the other"));
            }
            return Err(Diagnostic::error(format!("this {product} needs {needed} custom elements, and a level has 256"))
                .note(format!("{machine_ces} are the machine's, {stand_ins} stand in for the chunks' elements, and {own} are your own"))
                .hint(format!("draw with fewer kinds of element, or use {}", product.without_machine())));
        }
        if self.greatest > LIMIT {
            let greatest = self.greatest;
            return Err(product.beyond_the_machine(format!(
                "it would have to count to {greatest}, and the game stops at {LIMIT}"
            )));
        }
        for custom in self.level.customs.iter_mut() {
            if custom.pages.is_empty() {
                custom.pages.push(Page::default());
            } else if custom.pages.len() > CustomElement::MAX_PAGES {
                return Err(product.beyond_the_machine(format!(
                    "`{}` takes {} pages, and the limit is {}",
                    custom.description.as_deref().unwrap_or_default(),
                    custom.pages.len(),
                    CustomElement::MAX_PAGES
                )));
            }
        }
        Ok(())
    }
}
