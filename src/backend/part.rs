//! A small language for the machine's change pages.
//!
//! A CE has two registers: a value for each cell, and one score for all its cells, which any other
//! CE can read. Both stay within 0 to 9999, so a subtraction stops at 0, and a division by 0 leaves
//! the register as it is. The machine does all its tests with those two facts.

use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::model::level::{
    Action, ActionKind, Argument, Content, CustomElement, Event, LeaveRule, MovePattern, Operator,
    OptionalElement, Page, RandomRange, ReplaceRule, Speed, StartDirection,
};

/// The greatest number that a register holds.
pub(super) const LIMIT: usize = 9999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Register {
    Value,
    Score,
}

pub(super) use Register::{Score as SCORE, Value as VALUE};

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Number(usize),
    Own(Register),
    ScoreOf(Element),
    /// The element number of the event's cause: a neighbour, or what was dug.
    TriggerNumber,
    TriggerValue,
    TriggerScore,
    /// A draw from the game's generator: the first number, plus one below the second.
    Random(u16, u16),
}

impl From<usize> for Operand {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Own(register)
    }
}

/// Another CE stands for its score.
impl From<Element> for Operand {
    fn from(element: Element) -> Self {
        Self::ScoreOf(element)
    }
}

/// One action on a register.
#[derive(Clone, Copy)]
pub(super) struct Op(pub Register, pub Operator, pub Operand);

impl Register {
    pub fn set(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Set, operand.into())
    }

    pub fn plus(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Add, operand.into())
    }

    pub fn minus(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Subtract, operand.into())
    }

    pub fn times(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Multiply, operand.into())
    }

    pub fn over(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Divide, operand.into())
    }

    pub fn modulo(self, operand: impl Into<Operand>) -> Op {
        Op(self, Operator::Modulo, operand.into())
    }
}

/// A page for something that happens to the cell itself.
pub(super) fn when(event: Event) -> Page {
    Page::default().when(event)
}

/// A page for something that happens to, or with, a cell of `other`.
///
/// The game searches the whole playfield each time such a page runs for a distant cause.
pub(super) fn when_other(event: Event, other: Element) -> Page {
    Page::default().when_other(event, other)
}

/// A page that runs in every frame in which the neighbour in `direction` is `other`.
///
/// A cell runs all such pages for its upper neighbour, then those for its left, right and lower.
pub(super) fn beside(direction: Direction, other: Element) -> Page {
    Page { trigger_sides: direction.opposite().into(), ..when_other(Event::NextTo, other) }
}

/// A page that runs in every frame, with the cell above as its trigger.
pub(super) fn above() -> Page {
    beside(Direction::Up, Element::ANY_ELEMENT)
}

/// A page that runs in every frame, after those [`above`], with the cell below as its trigger.
pub(super) fn below() -> Page {
    beside(Direction::Down, Element::ANY_ELEMENT)
}

/// A 3 × 3 change that turns the cell into `centre` and puts elements next to it, except on steel.
pub(super) fn spawning(page: Page, centre: Element, around: &[(Direction, Element)]) -> Page {
    let mut content = Content::default();
    content[1][1] = centre;
    for (direction, element) in around {
        let (dx, dy) = direction.delta();
        content[(1 + dy) as usize][(1 + dx) as usize] = *element;
    }
    page.change_area(content, ReplaceRule::Destructible)
}

/// Keeps a 3 × 3 change to the neighbours that are empty.
pub(super) fn where_empty(page: Page) -> Page {
    Page { replace: ReplaceRule::Empty, ..page }
}

/// One of the machine's CEs, while it is being defined.
pub(super) struct Part<'a> {
    pub(super) element: Element,
    pub(super) custom: &'a mut CustomElement,
    /// The greatest number that any part has been given.
    pub(super) greatest: &'a mut usize,
}

impl Part<'_> {
    pub fn id(self) -> Element {
        self.element
    }

    pub fn looks_like(self, element: Element) -> Self {
        self.custom.graphic = OptionalElement::on(element);
        self
    }

    pub fn indestructible(self) -> Self {
        self.custom.properties |= Property::Indestructible;
        self
    }

    /// The value of each new cell.
    pub fn value(mut self, value: usize) -> Self {
        self.custom.value = RandomRange::fixed(self.number(value));
        self
    }

    /// A cell that changes into this keeps its value.
    pub fn keeps_value(self) -> Self {
        self.custom.use_last_value = true;
        self
    }

    /// The score at the start.
    pub fn score(mut self, score: usize) -> Self {
        self.custom.score = self.number(score);
        self
    }

    /// Runs through whatever lies in `heading`, and puts it back behind itself.
    pub fn runs_through(self, heading: Direction, speed: Speed) -> Self {
        let custom = &mut *self.custom;
        custom.properties |= Property::CanMove;
        (custom.move_pattern, custom.start_direction) = match heading {
            Direction::Left => (MovePattern::Left, StartDirection::Left),
            _ => (MovePattern::Right, StartDirection::Right),
        };
        custom.speed = speed;
        (custom.digs, custom.leaves) = (Element::ANY_ELEMENT, Element::TRIGGER_ELEMENT);
        custom.leave_rule = LeaveRule::AfterDigging;
        self
    }

    pub fn page(self, page: Page) -> Self {
        self.custom.pages.push(page);
        self
    }

    /// Adds a copy of `page` for each of `ops`, since a page has one action.
    ///
    /// For a distant cause, each op runs on all cells before the next op runs on any.
    pub fn run(mut self, page: Page, ops: impl IntoIterator<Item = Op>) -> Self {
        for Op(register, operator, operand) in ops {
            let mut page = page.clone();
            let argument = match operand {
                Operand::Number(number) => Argument::Number(self.number(number)),
                Operand::Own(VALUE) => Argument::CeValue,
                Operand::Own(SCORE) => Argument::CeScore,
                Operand::ScoreOf(element) => {
                    page.action_element = element;
                    Argument::CeScoreOfActionElement
                }
                Operand::TriggerNumber => Argument::NumberOfTrigger,
                Operand::TriggerValue => Argument::Trigger,
                Operand::TriggerScore => Argument::CeScoreOfTrigger,
                Operand::Random(fixed, random) => {
                    page.delay = RandomRange { fixed, random };
                    Argument::CeDelay
                }
            };
            let kind = match register {
                VALUE => ActionKind::SetCeValue,
                SCORE => ActionKind::SetCeScore,
            };
            self.custom.pages.push(page.run(Action::new(kind, operator, argument)));
        }
        self
    }

    fn number(&mut self, number: usize) -> u16 {
        *self.greatest = number.max(*self.greatest);
        number.min(LIMIT) as u16
    }
}
