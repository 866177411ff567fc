//! An action in words: `set CE value - 1`, `kill player any`, `set inventory remove dynamite`.

use super::names::Names;
use super::value::{Value, code};
use super::{Resolver, Result};
use crate::model::element::Element;
use crate::model::level::{Action, ActionKind as Kind, Argument, Choice, Operator};
use crate::source::syntax::Cursor;

const MAX_NUMBER: u16 = 9999;
/// The words that a page's sentence replaces with the element itself.
const ACTION_ELEMENT: &str = "action element";

/// The operator to assume when the text has none. `None` if one must be written.
fn implied_operator(kind: Kind) -> Option<Operator> {
    match kind {
        Kind::SetTime
        | Kind::SetGems
        | Kind::SetScore
        | Kind::SetKeys
        | Kind::SetCeValue
        | Kind::SetCeScore => None,
        Kind::SetWind
        | Kind::SetRandomSeed
        | Kind::SetSpeed
        | Kind::SetShield
        | Kind::SetGravity
        | Kind::SetPlayerArtwork
        | Kind::SetCeArtwork
        | Kind::SetScanMode => Some(Operator::Set),
        _ => Some(Operator::None),
    }
}

fn needs_argument(kind: Kind) -> bool {
    !matches!(kind, Kind::None | Kind::RestartLevel)
}

/// Every argument, with the words for it after an action of `kind`. If two arguments share words,
/// or one has two spellings, the first in the list counts.
fn arguments(kind: Kind) -> Vec<(&'static str, Argument)> {
    use Argument::*;
    let in_context: &[(&str, Argument)] = match kind {
        Kind::ExitPlayer | Kind::KillPlayer => &[
            ("1", Player1),
            ("2", Player2),
            ("3", Player3),
            ("4", Player4),
            ("any", AnyPlayer),
            ("trigger", TriggerPlayer),
        ],
        Kind::SetTime
        | Kind::SetGems
        | Kind::SetScore
        | Kind::SetRandomSeed
        | Kind::SetCeValue
        | Kind::SetCeScore => &[
            ("CE value of target", Target),
            ("CE value of trigger", Trigger),
            ("CE value of action element", ActionElement),
        ],
        Kind::SetWind | Kind::MovePlayer | Kind::MovePlayerNew => &[("none", NoDirection)],
        Kind::SetShield => {
            &[("off", ShieldOff), ("normal", NormalShield), ("deadly", DeadlyShield)]
        }
        Kind::SetSpeed => &[("reset", ResetSpeed)],
        Kind::SetPlayerArtwork | Kind::SetCeArtwork => &[("reset", ResetArtwork)],
        Kind::SetInventory => &[("reset", ResetInventory)],
        Kind::SetScanMode => &[("normal", NormalScan)],
        _ => &[],
    };
    let general = Argument::NAMED.iter().map(|&(argument, words)| (words, argument));
    let unshadowed =
        general.filter(|(words, _)| in_context.iter().all(|(taken, _)| taken != words));
    in_context.iter().copied().chain(unshadowed).collect()
}

/// Whether [`print`] names the action element.
pub(super) fn names_element(action: Action) -> bool {
    action.argument.uses_action_element() && action.argument != Argument::ActionPlayer
}

/// `action` in words, with `element`, if given, in place of "action element".
pub(super) fn print(action: Action, element: Option<&str>) -> String {
    let Action { kind, operator, argument } = action;
    let mut words = vec![kind.print(&Names::default())];
    match operator.words().filter(|_| operator != Operator::None) {
        Some(sign) => words.push(sign.to_owned()),
        None if implied_operator(kind) == Some(operator) => {}
        None => words.push(format!("operator {}", operator.code())),
    }
    if argument == Argument::None && !needs_argument(kind) {
        return words.join(" ");
    }
    let options = arguments(kind);
    let number = argument.code().to_string();
    words.push(match options.iter().find(|option| option.1 == argument) {
        Some((phrase, _)) => phrase.replace(ACTION_ELEMENT, element.unwrap_or(ACTION_ELEMENT)),
        None if argument.code() <= MAX_NUMBER
            && options.iter().all(|option| option.0 != number) =>
        {
            number
        }
        None => format!("code {number}"),
    });
    words.join(" ")
}

/// Whether an action comes next.
pub(super) fn starts(cursor: &Cursor<'_>) -> bool {
    let words = Kind::NAMED.iter().map(|(_, words)| *words);
    words.chain(["code"]).any(|words| cursor.clone().eat(words))
}

/// Reads an action, and the element that stands in it for "action element", if any.
pub(super) fn parse(
    cursor: &mut Cursor<'_>,
    resolve: Resolver<'_>,
) -> Result<(Action, Option<Element>)> {
    let kind = Kind::parse(cursor, resolve)?;
    let mut signs = Operator::NAMED.iter().filter(|(operator, _)| *operator != Operator::None);
    let operator = match signs.find(|(_, sign)| cursor.eat(sign)) {
        Some(&(operator, _)) => operator,
        None if cursor.eat("operator") => code(cursor)?,
        None => implied_operator(kind)
            .ok_or_else(|| cursor.expected("`=`, `+`, `-`, `*`, `/` or `%`"))?,
    };
    let (argument, element) = match cursor.at_end() || cursor.clone().eat(",") {
        true if !needs_argument(kind) => (Argument::None, None),
        _ => argument(kind, cursor, resolve)?,
    };
    Ok((Action::new(kind, operator, argument), element))
}

fn argument(
    kind: Kind,
    cursor: &mut Cursor<'_>,
    resolve: Resolver<'_>,
) -> Result<(Argument, Option<Element>)> {
    if cursor.eat("code") {
        return Ok((code(cursor)?, None));
    }
    // The longest reading wins: "CE score of rock" begins with the argument "CE score".
    let options = arguments(kind);
    let readings = options.iter().flat_map(|&(phrase, argument)| {
        let before_element = phrase.strip_suffix(ACTION_ELEMENT).filter(|start| !start.is_empty());
        let with_element = before_element.map(|start| (start.trim_end(), argument, true));
        with_element.into_iter().chain([(phrase, argument, false)])
    });
    let matching = readings.filter(|(phrase, ..)| cursor.clone().eat(phrase));
    let (argument, has_element) = match matching.max_by_key(|(phrase, ..)| phrase.len()) {
        Some((phrase, argument, has_element)) => {
            cursor.eat(phrase);
            (argument, has_element)
        }
        None if cursor.at_number() => (Argument::Number(cursor.number(0..=MAX_NUMBER)?), false),
        None => {
            let name = cursor.word("a number, an element or one of the editor's arguments")?;
            let element = resolve(&name)
                .map_err(|error| error.suggest(name.text(), options.iter().map(|it| it.0)))?;
            return Ok((Argument::ActionElement, Some(element)));
        }
    };
    Ok((argument, has_element.then(|| Element::parse(cursor, resolve)).transpose()?))
}

/// An action that is switched off is written as a `key = value` line. Its element has a separate
/// key.
impl Value for Action {
    fn print(&self, _: &Names) -> String {
        print(*self, None)
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        let error = cursor.expected("an action with `action element` in place of the element");
        match parse(cursor, resolve)? {
            (action, None) => Ok(action),
            (_, Some(_)) => Err(error),
        }
    }
}
