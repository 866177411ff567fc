//! An action's argument, parsed ahead of time so that running the action is cheap.

use super::Traits;
use crate::model::element::Element;
use crate::model::level::{
    self, ActionKind as Kind, Argument as Arg, RandomRange, Settings, Speed,
};

/// An argument read as a number.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Number {
    /// -1 for an argument that is no number.
    Fixed(i32),
    Drawn(RandomRange),
    /// The CE's initial value, as it has just been drawn.
    InitialValue,
    OwnValue,
    ScoreOf(Element),
    TriggerValue,
    TriggerScore,
    TriggerElement,
    TimeLeft,
    TimePlayed,
    Gems,
    Points,
}

/// An argument read as an element or group.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Subject {
    /// Empty space for an argument that names none.
    Fixed(Element),
    Trigger,
    TriggerPlayer,
}

/// An argument in all its forms. The game evaluates each of them, with their random draws,
/// whichever the action uses.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct ArgumentForms {
    pub subject: Subject,
    /// Drawn by every action that sets a CE value.
    pub initial_value: RandomRange,
    pub number: Number,
    /// Evaluating the subject or the initial value may draw a random number or advance a group.
    pub may_have_side_effects: bool,
    /// The greatest result.
    pub ceiling: i32,
}

impl ArgumentForms {
    pub(super) fn of(
        page: &level::Page,
        owner: Element,
        settings: &Settings,
        traits: &[Traits],
    ) -> Self {
        let (kind, argument) = (page.action.kind, page.action.argument);
        let value_of = |element: Element| traits[element.index()].value;
        let drawn = |range: RandomRange| match range.random {
            0 => Number::Fixed(range.fixed.into()),
            _ => Number::Drawn(range),
        };
        let (initial, ceiling) = match kind {
            Kind::SetSpeed => {
                (settings.players[0].speed.code().into(), Speed::EvenFaster.code().into())
            }
            Kind::SetGems => (settings.gems_needed, 999),
            Kind::SetTime => (settings.time, 9999),
            Kind::SetScore => (0, 99_999),
            Kind::SetCeValue => (value_of(owner).fixed, 9999),
            _ => (0, 9999),
        };
        let initial_value =
            if kind == Kind::SetCeValue { value_of(owner) } else { RandomRange::default() };
        let subject = match argument {
            Arg::TriggerPlayer => Subject::TriggerPlayer,
            Arg::Trigger | Arg::RemoveTrigger => Subject::Trigger,
            Arg::Target | Arg::RemoveTarget => Subject::Fixed(page.target),
            Arg::ActionElement | Arg::RemoveActionElement => Subject::Fixed(page.action_element),
            _ => Subject::Fixed(Element::EMPTY_SPACE),
        };
        let number = match argument {
            Arg::Number(number @ ..=9999) => Number::Fixed(number.into()),
            Arg::Min => Number::Fixed(0),
            Arg::Max => Number::Fixed(ceiling),
            Arg::Reset | Arg::ResetSpeed if initial_value.random > 0 => Number::InitialValue,
            Arg::Reset | Arg::ResetSpeed => Number::Fixed(initial.into()),
            Arg::CeValue => Number::OwnValue,
            Arg::CeScore => Number::ScoreOf(owner),
            Arg::CeDelay => drawn(page.delay),
            Arg::Time if settings.time > 0 => Number::TimeLeft,
            Arg::Time => Number::TimePlayed,
            Arg::Gems => Number::Gems,
            Arg::Score => Number::Points,
            Arg::Target => drawn(value_of(page.target)),
            Arg::Trigger => Number::TriggerValue,
            Arg::ActionElement => drawn(value_of(page.action_element)),
            Arg::CeScoreOfTarget => Number::ScoreOf(page.target),
            Arg::CeScoreOfTrigger => Number::TriggerScore,
            Arg::CeScoreOfActionElement => Number::ScoreOf(page.action_element),
            Arg::NumberOfTarget => Number::Fixed(page.target.number().into()),
            Arg::NumberOfTrigger => Number::TriggerElement,
            Arg::NumberOfActionElement => Number::Fixed(page.action_element.number().into()),
            _ => match argument.code().wrapping_sub(Arg::NotMoving.code()) {
                speed if speed <= Speed::EvenFaster.code().into() => Number::Fixed(speed.into()),
                _ => Number::Fixed(-1),
            },
        };
        let may_be_group = !matches!(subject, Subject::Fixed(element) if !element.is_group());
        Self {
            subject,
            initial_value,
            number,
            may_have_side_effects: may_be_group || initial_value.random > 0,
            ceiling,
        }
    }
}
