//! What a run cannot take away between two floors.

use enumset::EnumSet;

use crate::backend::starts;
use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::model::level::{ActionKind, ChoiceMode, CustomElement, Level};

/// How the tokens begin of the elements that do nothing but withstand everything.
const STEELS: [&str; 7] = [
    "steelwall",
    "invisible_steelwall",
    "emc_steelwall",
    "dc_steelwall",
    "steel_char",
    "sign_",
    "sp_hardware",
];

/// How the tokens begin of those that leave something running in the whole level.
const SWITCHES: [&str; 11] = [
    "magic_wall",
    "bd_magic_wall",
    "dc_magic_wall",
    "robot_wheel",
    "balloon_switch",
    "emc_magic_ball",
    "emc_lenses",
    "emc_magnifier",
    "switchgate_switch",
    "timegate_switch",
    "penguin",
];

fn is_among(element: Element, starts: &[&str]) -> bool {
    starts.iter().any(|start| element.token().starts_with(start))
}

/// Whether a CE can play it.
pub(super) fn is_steel(element: Element) -> bool {
    is_among(element, &STEELS)
}

pub(super) fn withstands_wiper(properties: EnumSet<Property>) -> bool {
    let walkable = Property::Walkable
        | Property::WalkableOver
        | Property::WalkableInside
        | Property::WalkableUnder;
    properties.contains(Property::Indestructible) && properties.is_disjoint(walkable)
}

fn does(custom: &CustomElement, kinds: &[ActionKind]) -> bool {
    custom.pages.iter().any(|page| page.has_action && kinds.contains(&page.action.kind))
}

/// Whether its score can change, which outlasts its cells.
pub(super) fn counts(custom: &CustomElement) -> bool {
    does(custom, &[ActionKind::SetCeScore])
}

/// Checks that `element` of `level` can lie on a floor that is followed by another.
pub(crate) fn check(level: &Level, element: Element) -> Result<(), Diagnostic> {
    use ActionKind::{ExitPlayer, SetScanMode, SetWind};
    let is_exit = |it: Element| it.exit_states().is_some() && it != Element::EXIT_CLOSED;
    let (note, hint) = match (level.custom(element), level.group(element)) {
        (Some(custom), _) if does(custom, &[ExitPlayer]) => {
            ("it would end the whole run", "draw `exit_closed`")
        }
        (Some(custom), _) if does(custom, &[SetWind, SetScanMode]) => {
            ("what it sets would hold on the next floor", "leave that action out")
        }
        (Some(custom), _) if counts(custom) && withstands_wiper(custom.properties) => {
            ("its CE score would hold on the next floor", "let it count with its CE value")
        }
        (_, Some(group))
            if [ChoiceMode::Loop, ChoiceMode::Linear, ChoiceMode::PingPong]
                .contains(&group.choice) =>
        {
            ("it would go on counting on the next floor", "let it choose at random")
        }
        (Some(_), _) | (_, Some(_)) => return Ok(()),
        _ if is_exit(element) => ("only `exit_closed` can become the stairs", "draw that"),
        _ if is_among(element, &SWITCHES) => {
            ("the game would remember it on the next floor", "draw another element")
        }
        _ if withstands_wiper(element.properties()) && !is_steel(element) => {
            ("the game lets nothing overwrite it", "draw a custom element in its place")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("a run cannot clear `{}` away", starts::name(level, element)))
        .note(note)
        .hint(format!("{hint}, or keep this room to the last floor with `floors`")))
}
