//! Pages as a small bytecode. Most pages of a machine only calculate, and those run on registers.

use super::arguments::ArgumentForms;
use super::{Number, PageId, Traits};
use crate::model::element::Element;
use crate::model::level::{ActionKind, Event, Operator, Page};
use crate::sim::state::Register;

/// The arithmetic of all actions. No result is negative or above `most`.
#[inline(always)]
pub(in crate::sim) fn combine(old: i32, operator: Operator, operand: i32, most: i32) -> i32 {
    let new = match operator {
        Operator::Set => operand,
        Operator::Add => old.wrapping_add(operand),
        Operator::Subtract => old.wrapping_sub(operand),
        Operator::Multiply => old.wrapping_mul(operand),
        Operator::Divide => old / operand.max(1),
        Operator::Modulo => old % operand.max(1),
        _ => old,
    };
    // A machine tests numbers by subtracting, so this is as hard to foresee as its tests.
    std::hint::select_unpredictable(new < 0, 0, new).min(most)
}

/// One page, as an instruction.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Step {
    pub page: PageId,
    /// Whether the page's side, player or trigger element can still rule it out.
    pub conditional: bool,
    /// Set if this is all that the step does.
    pub calculation: Option<Calculation>,
}

/// An action that sets a CE value or score.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Calculation {
    pub result: Register,
    pub operator: Operator,
    pub operand: Operand,
    /// The results that some page listens for.
    pub alert: Alert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Operand {
    /// A register plus a constant. One of the two is zero.
    Direct(Register, i32),
    /// The number of the other element in the event that is running.
    OtherElement,
    /// Anything else, which has to be worked out from the page.
    Computed,
}

/// Which results of a calculation have consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Alert {
    Never,
    OnZero,
    OnChange,
}

impl Alert {
    #[inline(always)]
    pub fn is_raised(self, old: i32, new: i32) -> bool {
        match self {
            Self::Never => false,
            Self::OnZero => new == 0 && old != 0,
            Self::OnChange => new != old,
        }
    }
}

/// The events of a CE value, or of a score. Each pair is for the CE itself, and then for all.
pub(in crate::sim) struct NumberEvents {
    pub changes: [Event; 2],
    pub gets_zero: [Event; 2],
}

impl NumberEvents {
    pub const VALUE: Self = Self {
        changes: [Event::ValueChanges, Event::ValueChangesOf],
        gets_zero: [Event::ValueGetsZero, Event::ValueGetsZeroOf],
    };
    pub const SCORE: Self = Self {
        changes: [Event::ScoreChanges, Event::ScoreChangesOf],
        gets_zero: [Event::ScoreGetsZero, Event::ScoreGetsZeroOf],
    };

    #[inline(always)]
    pub fn of(register: Register) -> Self {
        if register == Register::VALUE { Self::VALUE } else { Self::SCORE }
    }

    /// Whether `event` is one of these for the CE itself. Those have neither a side nor a player.
    pub(super) fn is_own(event: Event) -> bool {
        [Self::VALUE, Self::SCORE]
            .iter()
            .any(|it| it.changes[0] == event || it.gets_zero[0] == event)
    }
}

impl Calculation {
    /// The greatest result.
    pub const MOST: i32 = 9999;

    #[inline(always)]
    pub fn apply(&self, old: i32, operand: i32) -> i32 {
        combine(old, self.operator, operand, Self::MOST)
    }

    /// Applies it to `result`, and tells whether some page may hear that.
    #[inline(always)]
    pub fn run(&self, result: &mut i32, operand: i32) -> bool {
        let old = *result;
        *result = self.apply(old, operand);
        self.alert.is_raised(old, *result)
    }

    pub(super) fn of(
        page: &Page,
        forms: &ArgumentForms,
        owner: Element,
        traits: &Traits,
    ) -> Option<Self> {
        let result = match page.action.kind {
            _ if !page.has_action => return None,
            ActionKind::SetCeValue => Register::VALUE,
            ActionKind::SetCeScore => Register::score_of(owner),
            _ => return None,
        };
        let events = NumberEvents::of(result);
        let alert = match (traits.is_heard(events.changes), traits.is_heard(events.gets_zero)) {
            (true, _) => Alert::OnChange,
            (false, true) => Alert::OnZero,
            (false, false) => Alert::Never,
        };
        let operand = match forms.number {
            _ if forms.may_have_side_effects => Operand::Computed,
            Number::Fixed(number) => Operand::Direct(Register::ZERO, number),
            Number::OwnValue => Operand::Direct(Register::VALUE, 0),
            Number::ScoreOf(element) => Operand::Direct(Register::score_of(element), 0),
            _ => Operand::Computed,
        };
        Some(Self { result, operator: page.action.operator, operand, alert })
    }
}
