//! Doors that shut while an enemy lives.
//!
//! One cell of the level is a warden. When an enemy wakes, it turns all thresholds into doors. It then
//! calls the roll every few frames, and opens them again once no enemy answers. No enemy outlives its
//! room's turn, so one warden serves all rooms.

use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::model::level::{
    Action, ActionKind, Argument, CustomElement, Event, Operator, OptionalElement, Page,
    RandomRange,
};
use crate::model::sorted::VecSet;
use crate::source::chunk::Definitions;
use crate::source::pattern::named;

/// The frames between two roll calls, and the calls in a row that nobody answers before the doors
/// open. An enemy misses one that comes in a frame in which it changes.
const CALL_FRAMES: u16 = 6;
const CALLS: u16 = 4;

/// `elements` and all that they can turn into.
fn forms(
    elements: impl IntoIterator<Item = Element>,
    definitions: &Definitions,
) -> VecSet<Element> {
    let (mut all, mut pending) = (VecSet::new(), Vec::from_iter(elements));
    while let Some(element) = pending.pop() {
        for form in definitions.outcomes(element).filter(|&it| all.insert(it)) {
            let pages = definitions.custom(form).into_iter().flat_map(|it| &it.pages);
            pending.extend(pages.filter(|it| it.can_change).flat_map(Page::products));
        }
    }
    all
}

/// The forms of `sleepers` that a hit does something to. Those that also come of what is `awake` from
/// the start could be anywhere.
pub(super) fn holders(
    sleepers: impl IntoIterator<Item = Element>,
    awake: impl IntoIterator<Item = Element>,
    definitions: &Definitions,
) -> VecSet<Element> {
    let (mut holders, awake) = (forms(sleepers, definitions), forms(awake, definitions));
    holders.retain(|&it| {
        definitions.custom(it).is_some_and(CustomElement::is_mortal) && !awake.contains(&it)
    });
    holders
}

/// Has `holders` keep the doors shut, and returns the warden. Where each room has its own threshold,
/// that needs its number as its value.
pub(super) fn shut(
    definitions: &mut Definitions,
    holders: &VecSet<Element>,
    has_one_threshold: bool,
) -> Result<Element, Diagnostic> {
    let threshold = named(definitions, "threshold");
    let steel = |name: &str, look| CustomElement {
        description: Some(name.to_owned()),
        graphic: OptionalElement::on(look),
        properties: Property::Indestructible.into(),
        ..CustomElement::default()
    };
    let parts = [
        ("warden", Element::STEELWALL),
        ("warden (calling)", Element::STEELWALL),
        ("shut door", Element::SWITCHGATE_CLOSED),
    ];
    let [idle, calling, door] = parts.map(|(name, look)| definitions.add_custom(steel(name, look)));
    let (idle, calling, door) = (idle?, calling?, door?);
    let on = |event, cause| Page::default().when_other(event, cause);
    let value = |operator, argument| Action::ce_value(operator, argument);
    let mut pages = vec![
        (threshold, on(Event::ChangeOf, idle).change_to(door)),
        (
            door,
            on(Event::ChangeOf, calling).change_to(if has_one_threshold {
                threshold
            } else {
                Element::CURRENT_CE_VALUE
            }),
        ),
        (
            calling,
            Page::default()
                .after_frames(CALL_FRAMES)
                .run(value(Operator::Subtract, Argument::Number(1))),
        ),
        (calling, Page::default().when(Event::ValueGetsZero).change_to(idle)),
    ];
    for &holder in holders {
        pages.push((idle, on(Event::CreationOf, holder).change_to(calling)));
        pages.push((
            calling,
            on(Event::ScoreChangesOf, holder).run(value(Operator::Set, Argument::Number(CALLS))),
        ));
        for operator in [Operator::Add, Operator::Subtract] {
            let answer = Action::new(ActionKind::SetCeScore, operator, Argument::Number(1));
            pages.push((holder, on(Event::ValueChangesOf, calling).run(answer)));
        }
        check_score(holder, definitions)?;
    }
    for (element, page) in pages {
        let Some(custom) = definitions.custom_mut(element) else { continue };
        custom.pages.retain(|it| !it.events.is_empty());
        custom.pages.push(page);
        custom.use_last_value |= element == door;
        if element == threshold {
            // Otherwise the game kills the player under whom it turns into a door.
            custom.properties |= Property::Protected;
        }
        if element == calling {
            custom.value = RandomRange::fixed(CALLS);
        }
        if custom.pages.len() > CustomElement::MAX_PAGES {
            let message = format!(
                "`shut_doors` takes more pages than `{}` has left",
                custom.description.as_deref().unwrap_or_default()
            );
            return Err(Diagnostic::error(message)
                .hint("use fewer kinds of enemy, with up to 30 pages each"));
        }
    }
    Ok(idle)
}

/// An enemy answers by raising its score and lowering it again, which nothing else may notice.
fn check_score(holder: Element, definitions: &Definitions) -> Result<(), Diagnostic> {
    let Some(custom) = definitions.custom(holder) else { return Ok(()) };
    let hears = |events| custom.pages.iter().any(|it| !it.events.is_disjoint(events));
    if !hears(Event::ScoreChanges | Event::ScoreChangesOf)
        && (custom.score > 0 || !hears(Event::ScoreGetsZero | Event::ScoreGetsZeroOf))
    {
        return Ok(());
    }
    let name = custom.description.as_deref().unwrap_or_default();
    Err(Diagnostic::error(format!(
        "`{name}` reacts to its CE score, by which `shut_doors` tells that it lives"
    ))
    .hint("let it count with its CE value instead"))
}
