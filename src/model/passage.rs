//! How the player gets past an element: the one model that every flood fill and planner uses.
//!
//! It is a guess from an element alone. Only the simulator knows what a move really does.

use enumset::EnumSet;

use super::element::{Element as E, Key, Property};
use super::grid::Direction;
use super::level::{CustomElement, Speed};
use crate::model::element::Family;
use crate::model::level::{ActionKind, EventKind, Page, ReplaceRule};

/// What it takes to get past an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// Walking.
    Floor,
    /// Digging or collecting it.
    Soft,
    /// Crossing it without a stop, to a free cell beyond.
    Port,
    /// Waiting until it walks off.
    Creature,
    /// Waiting a moment.
    Fleeting,
    Pushable,
    /// Leaning on it.
    Yielding,
    /// Opening it from elsewhere.
    Door,
    /// An explosion.
    Brittle,
    Exit,
    /// Nothing gets past it.
    Solid,
}

/// How the player gets into and out of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    pub ground: Ground,
    /// The sides through which the player enters.
    pub sides: EnumSet<Direction>,
    /// The key that it takes.
    pub lock: Option<Key>,
}

impl Passage {
    /// The passage through `element`, which is defined by `custom` if it is a CE. What a CE's
    /// pages may turn it into depends on the whole level, and is left to the solver.
    pub fn of(element: E, custom: Option<&CustomElement>) -> Self {
        let Some(custom) = custom else {
            let (sides, lock) = (element.entry_sides(), element.lock());
            return Self { ground: Ground::of_builtin(element), sides, lock };
        };
        Self::of_custom(acting_properties(custom), custom.access)
    }

    /// The passage through a CE with `properties`, which is open to the sides in `access`.
    pub fn of_custom(properties: EnumSet<Property>, access: EnumSet<Direction>) -> Self {
        let ground = Ground::of_properties(properties);
        let has_sides = matches!(ground, Ground::Floor | Ground::Port);
        Self { ground, sides: if has_sides { access } else { EnumSet::all() }, lock: None }
    }

    /// Whether a player who only walks, digs, collects and waits gets through, given the key.
    pub fn is_open(self) -> bool {
        matches!(self.ground, Ground::Floor | Ground::Soft | Ground::Port | Ground::Creature)
    }
}

/// Whether stepping into `element`, which is defined by `custom` if it is a CE, can win the level.
pub(crate) fn leads_out(element: E, custom: Option<&CustomElement>) -> bool {
    let mut pages = custom.iter().flat_map(|custom| &custom.pages);
    pages.any(|page| page.has_action && page.action.kind == ActionKind::ExitPlayer)
        || element.exit_states().is_some()
}

/// Whether `element`, which is defined by `custom` if it is a CE, can blow up or replace what is beside it.
pub(crate) fn is_explosive(element: E, custom: Option<&CustomElement>) -> bool {
    use Property::*;
    let blasts = CanExplode | ExplodesByFire | ExplodesSmashed | ExplodesImpact | ActiveBomb;
    let Some(custom) = custom else {
        let is_fuel = matches!(element.family(), Some(Family::Dynamite | Family::Landmine))
            || matches!(element, E::LAMP | E::LAMP_ACTIVE | E::EXPLOSION);
        let is_creature = element.has(CanMove) && element.undirected() != E::SPRING;
        return !element.has(Player)
            && (is_fuel || is_creature || !element.properties().is_disjoint(blasts));
    };
    let clears = |page: &Page| {
        page.can_change
            && (page.explode || (page.use_content && page.replace != ReplaceRule::Empty))
    };
    !custom.properties.is_disjoint(blasts)
        || custom.digs == E::ANY_ELEMENT
        || custom.pages.iter().any(clears)
}

/// Whether `element` is a shut door that something elsewhere opens.
pub(crate) fn is_worked_from_afar(element: E, custom: Option<&CustomElement>) -> bool {
    let hears = |page: &Page| {
        page.can_change && page.events.iter().any(|it| it.kind() == EventKind::Indirect)
    };
    match Passage::of(element, custom).ground {
        Ground::Solid | Ground::Brittle => custom.is_some_and(|it| it.pages.iter().any(hears)),
        ground => ground == Ground::Door,
    }
}

/// The properties of `custom` that have an effect. With no speed, it does not move.
pub(crate) fn acting_properties(custom: &CustomElement) -> EnumSet<Property> {
    match custom.speed {
        Speed::NotMoving => custom.properties - Property::CanMove,
        _ => custom.properties,
    }
}

impl Ground {
    fn of_properties(properties: EnumSet<Property>) -> Self {
        use Property::*;
        let has = |any: EnumSet<Property>| !properties.is_disjoint(any);
        let is_taken = has(CollectibleOnly | Droppable | Throwable);
        let barrier = if has(Indestructible.into()) { Self::Solid } else { Self::Brittle };
        match () {
            () if has(Pushable.into()) && !has(DontRunInto.into()) => Self::Pushable,
            () if has(CanMove.into()) && !is_taken => Self::Creature,
            () if has(DontRunInto.into()) => barrier,
            () if has(WalkableOver | WalkableInside | WalkableUnder | Player) => Self::Floor,
            () if has(PassableOver | PassableInside | PassableUnder) => Self::Port,
            () if has(Diggable.into()) || is_taken => Self::Soft,
            () => barrier,
        }
    }

    fn of_builtin(element: E) -> Self {
        match element {
            _ if element.exit_states().is_some() => Self::Exit,
            E::SWITCHGATE_CLOSED | E::SWITCHGATE_CLOSING => Self::Door,
            E::TIMEGATE_CLOSED | E::TIMEGATE_CLOSING => Self::Door,
            E::SWITCHGATE_OPENING | E::TIMEGATE_OPENING => Self::Port,
            E::BLOCKED
            | E::PLAYER_IS_LEAVING
            | E::ELEMENT_SNAPPING
            | E::TRAP_ACTIVE
            | E::SP_BUGGY_BASE_ACTIVE
            | E::ACID_SPLASH_LEFT
            | E::ACID_SPLASH_RIGHT
            | E::AMOEBA_DROP
            | E::FLAMES
            | E::GAME_OF_LIFE
            | E::BIOMAZE
            | E::EXPLOSION
            | E::NUT_BREAKING
            | E::DIAMOND_BREAKING
            | E::PEARL_BREAKING => Self::Fleeting,
            _ if element.has(Property::ActiveBomb) => Self::Fleeting,
            _ => Self::of_properties(element.properties()),
        }
    }
}
