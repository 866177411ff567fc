//! What an element means to a player who wants to get past it.

use enumset::EnumSet;

use super::{Definitions, Fill};
use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::model::level::ActionKind;

/// How the player gets into and out of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Passage {
    /// The sides that let the player in; none for a wall.
    pub sides: EnumSet<Direction>,
    /// Whether the player is carried straight across, as through a port.
    pub straight: bool,
    /// The key that it takes.
    pub lock: Option<Element>,
}

impl Passage {
    pub const WALL: Self = Self { sides: EnumSet::empty(), straight: false, lock: None };
    pub const FLOOR: Self = Self { sides: EnumSet::all(), ..Self::WALL };

    /// What holds however `fill` is drawn.
    pub fn of(fill: &Fill, definitions: &Definitions) -> Self {
        let outcomes = fill.choices().flat_map(|choice| definitions.outcomes(choice));
        let passages = outcomes.map(|element| Self::of_element(element, definitions));
        let common = |a: Self, b: Self| match (a, b) {
            (Self::FLOOR, other) | (other, Self::FLOOR) => other,
            _ if a == b => a,
            _ => Self::WALL,
        };
        passages.reduce(common).unwrap_or(Self::WALL)
    }

    fn of_element(element: Element, definitions: &Definitions) -> Self {
        use Property::*;
        let has = |any: EnumSet<Property>| !definitions.properties(element).is_disjoint(any);
        let sides = definitions.custom(element).map_or_else(|| open_sides(element), |c| c.access);
        // A creature will walk off. What can only be pushed or blown up is taken to stay.
        let wanders = has(CanMove.into()) && !has(Pushable.into());
        if is_exit(element, definitions) || element == Element::DC_GATE_FAKE_GRAY {
            Self::WALL
        } else if has(WalkableOver | WalkableInside | WalkableUnder) {
            Self { sides, straight: false, lock: lock(element) }
        } else if has(PassableOver | PassableInside | PassableUnder) {
            Self { sides, straight: true, lock: lock(element) }
        } else if wanders || has(Diggable | CollectibleOnly | Droppable | Throwable | Player) {
            Self::FLOOR
        } else {
            Self::WALL
        }
    }
}

/// The open sides of tubes and ports, which their tokens spell out.
fn open_sides(element: Element) -> EnumSet<Direction> {
    if !element.has(Property::Tube) && !element.has(Property::SpPort) {
        return EnumSet::all();
    }
    let sides = |word: &str| match (word, word.parse::<Direction>()) {
        ("any", _) => EnumSet::all(),
        ("horizontal", _) => Direction::Left | Direction::Right,
        ("vertical", _) => Direction::Up | Direction::Down,
        // A port is named for the way that it leads, so it is entered from the other side.
        (_, Ok(direction)) if element.has(Property::SpPort) => direction.opposite().into(),
        (_, Ok(direction)) => direction.into(),
        _ => EnumSet::empty(),
    };
    element.token().split('_').flat_map(sides).collect()
}

/// The key of a gate. Gates and keys of the same number fit, whatever their style.
fn lock(gate: Element) -> Option<Element> {
    let (_, rest) = gate.token().split_once("gate_").filter(|_| gate.has(Property::Keygate))?;
    key_numbered(rest.split('_').next()?)
}

/// The key that collecting `element` gives.
pub(super) fn key(element: Element) -> Option<Element> {
    let (style, number) = element.token().split_once("key_")?;
    key_numbered(number).filter(|_| ["", "em_", "emc_", "dc_"].contains(&style))
}

fn key_numbered(number: &str) -> Option<Element> {
    ["", "emc_", "dc_"]
        .iter()
        .find_map(|style| Element::from_token(&format!("{style}key_{number}")))
}

/// Whether stepping into `element` can win the level.
pub(crate) fn is_exit(element: Element, definitions: &Definitions) -> bool {
    const EXITS: [Element; 9] = [
        Element::EXIT_CLOSED,
        Element::EXIT_OPEN,
        Element::STEEL_EXIT_CLOSED,
        Element::STEEL_EXIT_OPEN,
        Element::EM_EXIT_CLOSED,
        Element::EM_EXIT_OPEN,
        Element::EM_STEEL_EXIT_CLOSED,
        Element::EM_STEEL_EXIT_OPEN,
        Element::SP_EXIT_CLOSED,
    ];
    let pages = definitions.custom(element).map_or(&[][..], |custom| &custom.pages);
    let exits =
        pages.iter().any(|page| page.has_action && page.action.kind == ActionKind::ExitPlayer);
    exits || EXITS.contains(&element)
}

/// The gems that collecting a cell counts for, however it is drawn.
pub(crate) fn gem_value(fill: &Fill, definitions: &Definitions) -> u32 {
    let value = |element: Element| match (element, definitions.custom(element)) {
        (_, Some(custom)) => {
            let carried = !custom.properties.is_disjoint(Property::Droppable | Property::Throwable);
            let is_gem = custom.properties.contains(Property::CollectibleOnly) && !carried;
            if is_gem { custom.count.into() } else { 0 }
        }
        (Element::DIAMOND, _) => 3,
        (Element::PEARL, _) => 5,
        (Element::CRYSTAL, _) => 8,
        _ => u32::from(element.has(Property::Gem) || element == Element::SP_INFOTRON),
    };
    fill.choices().flat_map(|choice| definitions.outcomes(choice)).map(value).min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passage(element: Element) -> Passage {
        Passage::of(&Fill::One(element), &Definitions::default())
    }

    #[test]
    fn tubes_ports_and_gates_are_read_from_their_tokens() {
        use Direction::*;
        assert_eq!(passage(Element::TUBE_VERTICAL_LEFT).sides, Up | Down | Left);
        assert_eq!(passage(Element::SP_GRAVITY_ON_PORT_LEFT).sides, Right);
        assert_eq!(passage(Element::EM_GATE_2_GRAY).lock, Some(Element::KEY_2));
        assert_eq!(passage(Element::DC_GATE_WHITE).lock, Some(Element::DC_KEY_WHITE));
        assert_eq!(passage(Element::SWITCHGATE_OPEN).lock, None);
        assert_eq!(key(Element::EM_KEY_2), Some(Element::KEY_2));
        assert_eq!(key(Element::EMC_KEY_5), passage(Element::EMC_GATE_5).lock);
    }

    #[test]
    fn a_weighted_cell_is_as_closed_and_as_poor_as_its_worst_draw() {
        let definitions = Definitions::default();
        let either = |a, b| Fill::Weighted([(a, 1), (b, 1)].into());
        assert_eq!(Passage::of(&either(Element::SAND, Element::ROCK), &definitions), Passage::WALL);
        assert_eq!(Passage::of(&either(Element::SAND, Element::BUG), &definitions), Passage::FLOOR);
        assert_eq!(gem_value(&either(Element::PEARL, Element::DIAMOND), &definitions), 3);
    }
}
