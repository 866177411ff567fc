//! The elements by which a room's enemies sleep until the player comes in.

use crate::model::element::{Element, Property};
use crate::model::level::{CustomElement, Event, OptionalElement, Page};
use crate::source::chunk::Definitions;

/// Looks like `enemy`, and turns into it when the player steps on `threshold`.
pub(crate) fn sleeper(
    enemy: Element,
    threshold: Element,
    definitions: &Definitions,
) -> CustomElement {
    let shown = definitions.outcomes(enemy).next().unwrap_or(enemy);
    let look = definitions.custom(shown).and_then(|custom| custom.graphic.get());
    CustomElement {
        description: Some("sleeping enemy".to_owned()),
        graphic: OptionalElement::on(look.unwrap_or(shown)),
        properties: Property::Indestructible.into(),
        pages: vec![Page::default().when_other(Event::PlayerEnters, threshold).change_to(enemy)],
        ..CustomElement::default()
    }
}

/// The page that a threshold gets where the game lays the dungeon out and no door shuts. No bolt passes a threshold, so
/// an enemy that waited before a narrow one would shut the door for good.
pub(crate) fn vanishing() -> Page {
    Page::default().when(Event::LeftByPlayer).change_to(Element::EMPTY_SPACE)
}
