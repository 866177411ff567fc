//! Pages as a small bytecode. Most pages of a machine only calculate, and those run on registers.

use super::arguments::ArgumentForms;
use super::{Number, PageId, Traits};
use crate::model::element::Element;
use crate::model::level::{ActionKind, Event, Operator, Page};
use crate::sim::state::Register;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) enum Alert {
    Never,
    OnZero,
    OnChange,
}

impl Alert {
    #[inline(always)]
    pub fn is_raised(self, old: i32, new: i32) -> bool {
        self != Self::Never && old != new && (new == 0 || self == Self::OnChange)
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
}

impl Calculation {
    /// The greatest result.
    pub const MOST: i32 = 9999;

    pub(super) fn of(
        page: &Page,
        forms: &ArgumentForms,
        owner: Element,
        traits: &Traits,
    ) -> Option<Self> {
        let (result, events) = match page.action.kind {
            _ if !page.has_action => return None,
            ActionKind::SetCeValue => (Register::VALUE, NumberEvents::VALUE),
            ActionKind::SetCeScore => (Register::score_of(owner), NumberEvents::SCORE),
            _ => return None,
        };
        let heard = |[own, broadcast]: [Event; 2]| {
            traits.listens.contains(own) || traits.broadcasts.contains(broadcast)
        };
        let alert = match (heard(events.changes), heard(events.gets_zero)) {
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
