//! Actions that only do arithmetic, which play can run by a fast path.

use super::arguments::ArgumentForms;
use super::{Number, Traits};
use crate::model::level::{ActionKind, Event, Operator, Page};

/// An action that only computes a CE value or score, and raises no event unless the result is zero.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Arithmetic {
    pub of_score: bool,
    pub operator: Operator,
    pub number: Number,
    /// Whether some page listens for the result reaching zero.
    pub zero_has_listeners: bool,
}

impl Arithmetic {
    pub(super) fn of(page: &Page, forms: &ArgumentForms, owner: &Traits) -> Option<Self> {
        use Event::*;
        let (of_score, changes, zero) = match page.action.kind {
            ActionKind::SetCeValue => {
                (false, [ValueChanges, ValueChangesOf], [ValueGetsZero, ValueGetsZeroOf])
            }
            ActionKind::SetCeScore => {
                (true, [ScoreChanges, ScoreChangesOf], [ScoreGetsZero, ScoreGetsZeroOf])
            }
            _ => return None,
        };
        let heard = |[own, broadcast]: [Event; 2]| {
            owner.listens.contains(own) || owner.broadcasts.contains(broadcast)
        };
        (page.has_action && !forms.has_side_effects && !heard(changes)).then(|| Self {
            of_score,
            operator: page.action.operator,
            number: forms.number,
            zero_has_listeners: heard(zero),
        })
    }
}
