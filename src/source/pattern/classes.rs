//! What an element is to a dungeon: an enemy, an item or an obstacle.

use enumset::EnumSet;

use crate::model::element::{Element, Property};
use crate::model::level::{Event, Page};
use crate::model::passage::{Ground, Passage};
use crate::source::chunk::{Definitions, is_exit};

/// An element of the built-in files, or the designer's that has replaced it.
pub(crate) fn named(definitions: &Definitions, name: &str) -> Element {
    definitions.get(name).expect("the built-in files define it")
}

/// For a group, that of the member that comes last in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ElementClass {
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

impl ElementClass {
    pub fn of(element: Element, definitions: &Definitions) -> Self {
        let outcomes = definitions.outcomes(element);
        outcomes.map(|one| Self::of_one(one, definitions)).max().unwrap_or(Self::Nothing)
    }

    fn of_one(element: Element, definitions: &Definitions) -> Self {
        use Property::*;
        let has = |any: EnumSet<Property>| !definitions.properties(element).is_disjoint(any);
        let custom = definitions.custom(element);
        let leaning = Event::PressedByPlayer | Event::SwitchedByPlayer;
        let gives_way = |page: &Page| page.can_change && !page.events.is_disjoint(leaning);
        if has(EmptySpace.into()) {
            return Self::Nothing;
        }
        let passage = Passage::of(element, custom);
        match passage.ground {
            _ if has(CollectibleOnly | Droppable | Throwable | Player) => Self::Item,
            _ if is_exit(element, definitions) => Self::Item,
            Ground::Creature => Self::Enemy,
            _ if has(DontRunInto | DontCollideWith | DontTouch) => Self::Obstacle,
            _ if passage.is_open() => Self::Ground,
            _ if custom.is_some_and(|custom| custom.pages.iter().any(gives_way)) => Self::Breakable,
            _ => Self::Obstacle,
        }
    }
}
