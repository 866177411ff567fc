//! What an element is to a dungeon: an enemy, an item or an obstacle.

use enumset::EnumSet;

use crate::model::element::{Element, Property};
use crate::model::level::Event;
use crate::source::chunk::{Definitions, is_exit};

/// An element of the built-in files, or the designer's that has replaced it.
pub(crate) fn named(definitions: &Definitions, name: &str) -> Element {
    definitions.get(name).expect("the built-in files define it")
}

/// For a group, that of the member that comes last in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nature {
    Nothing,
    /// Picked up, or where a level begins or ends.
    Item,
    Enemy,
    /// Walked over or dug through.
    Ground,
    /// In the way until the player leans on it.
    Breakable,
    Obstacle,
}

impl Nature {
    pub fn of(element: Element, definitions: &Definitions) -> Self {
        let outcomes = definitions.outcomes(element).into_iter();
        outcomes.map(|one| Self::of_one(one, definitions)).max().unwrap_or(Self::Nothing)
    }

    fn of_one(element: Element, definitions: &Definitions) -> Self {
        use Property::*;
        let has = |any: EnumSet<Property>| !definitions.properties(element).is_disjoint(any);
        let pages = definitions.custom(element).map_or(&[][..], |custom| &custom.pages);
        let leaning = Event::PressedByPlayer | Event::SwitchedByPlayer;
        if has(EmptySpace.into()) {
            Self::Nothing
        } else if has(CollectibleOnly | Droppable | Throwable | Player)
            || is_exit(element, definitions)
        {
            Self::Item
        } else if has(CanMove.into()) && !has(Pushable.into()) {
            Self::Enemy
        } else if has(DontRunInto | DontCollideWith | DontTouch) {
            Self::Obstacle
        } else if has(Diggable | WalkableOver | WalkableInside | WalkableUnder)
            || has(PassableOver | PassableInside | PassableUnder)
        {
            Self::Ground
        } else if pages.iter().any(|page| page.can_change && !page.events.is_disjoint(leaning)) {
            Self::Breakable
        } else {
            Self::Obstacle
        }
    }
}
