//! What each element can do to the cells around it.

use enumset::{EnumSet, EnumSetType};

use crate::model::element::{Element as E, Family, Property};
use crate::model::level::{CustomElement, Event, Level, MovePattern, Page, StartDirection};
use crate::model::passage::{Ground, Passage, acting_properties};

#[derive(Debug, EnumSetType)]
pub(super) enum Trait {
    /// It fills its cell, and does nothing when something lands on it or runs against it.
    Inert,
    Falls,
    Slippery,
    Roams,
    /// Where it roams depends on luck, or on where the player is.
    Erratic,
    /// It roams through free cells only, and leaves nothing behind.
    Pennable,
    /// An explosion can have its centre in it.
    Explosive,
    /// It acts on a free cell or a player beside it.
    Spreads,
    /// It can change or sense any neighbour that is not steel.
    Reaches,
    /// A CE that may turn into something else.
    Changes,
    /// A CE that may bring the player to its cell.
    Teleports,
    /// A player under gravity can hold on to it.
    Grip,
}

/// The traits of all elements of one level.
pub(super) struct Traits(Box<[(EnumSet<Trait>, Ground, u16)]>);

/// The creatures that follow a wall. They draw no random number.
const WALL_FOLLOWERS: [E; 6] =
    [E::BUG, E::SPACESHIP, E::BD_BUTTERFLY, E::BD_FIREFLY, E::SP_SNIKSNAK, E::SP_ELECTRON];

const GROWING_WALLS: [E; 9] = [
    E::EXPANDABLE_WALL,
    E::EXPANDABLE_WALL_HORIZONTAL,
    E::EXPANDABLE_WALL_VERTICAL,
    E::EXPANDABLE_WALL_ANY,
    E::BD_EXPANDABLE_WALL,
    E::EXPANDABLE_STEELWALL,
    E::EXPANDABLE_STEELWALL_HORIZONTAL,
    E::EXPANDABLE_STEELWALL_VERTICAL,
    E::EXPANDABLE_STEELWALL_ANY,
];

impl Traits {
    pub fn of(level: &Level) -> Self {
        let one = |element: E| {
            let custom = level.custom(element);
            let gems = custom.map_or(element.gems(), CustomElement::gems);
            (traits(element, custom, level), Passage::of(element, custom).ground, gems)
        };
        Self(E::all().map(one).collect())
    }

    #[inline]
    pub fn get(&self, element: E) -> EnumSet<Trait> {
        self.0[element.index()].0
    }

    #[inline]
    pub fn has(&self, element: E, one: Trait) -> bool {
        self.get(element).contains(one)
    }

    pub fn ground(&self, element: E) -> Ground {
        self.0[element.index()].1
    }

    pub fn gems(&self, element: E) -> u32 {
        self.0[element.index()].2.into()
    }
}

fn traits(element: E, custom: Option<&CustomElement>, level: &Level) -> EnumSet<Trait> {
    use Property::*;
    let properties = custom.map_or(element.properties(), acting_properties);
    let has = |any: EnumSet<Property>| !properties.is_disjoint(any);
    let ground = Passage::of(element, custom).ground;
    let explodes = CanExplode | ExplodesByFire | ExplodesSmashed | ExplodesImpact | ActiveBomb;
    let is_creature = has(CanMove.into()) && !matches!(element.undirected(), E::SPRING);
    let sheds_gems = level.settings.em_slippery_gems && E::FLAT_WALLS.contains(&element);
    let flags = [
        (Trait::Falls, has(CanFall.into())),
        (Trait::Roams, has(CanMove.into())),
        (Trait::Explosive, has(explodes) || is_creature),
        (Trait::Spreads, has(DontTouch | CanGrow)),
        (Trait::Reaches, has(ActiveBomb.into())),
        (Trait::Slippery, has(Slippery.into()) || sheds_gems),
        (
            Trait::Grip,
            has(GravityReachable.into())
                && (has(Diggable.into()) || matches!(ground, Ground::Floor | Ground::Port)),
        ),
    ];
    let (own, responds) = match custom {
        Some(custom) => custom_traits(custom, has(CanMove.into()), level),
        None => builtin_traits(element, has(CanMove.into())),
    };
    let traits = own | set_of(flags);
    let is_active =
        Trait::Falls | Trait::Roams | Trait::Explosive | Trait::Spreads | Trait::Reaches;
    let is_inert = traits.is_disjoint(is_active)
        && !responds
        && !has(EmptySpace | Switchable | Belt | BeltActive | Player)
        && ground != Ground::Fleeting;
    traits | set_of([(Trait::Inert, is_inert)])
}

/// Also tells whether the element responds to what lands on it.
fn builtin_traits(element: E, roams: bool) -> (EnumSet<Trait>, bool) {
    let (kind, family) = (element.undirected(), element.family());
    let is_spring = matches!(element, E::SPRING | E::SPRING_LEFT | E::SPRING_RIGHT);
    let follows_walls = WALL_FOLLOWERS.contains(&kind);
    let is_lamp = matches!(element, E::LAMP | E::LAMP_ACTIVE);
    let traits = set_of([
        (Trait::Erratic, roams && !follows_walls && !is_spring),
        (
            Trait::Pennable,
            follows_walls || matches!(kind, E::ROBOT | E::YAMYAM | E::PACMAN | E::MOLE),
        ),
        (Trait::Explosive, is_lamp || element == E::BLOCKED || family == Some(Family::Landmine)),
        (Trait::Spreads, element == E::ACID || GROWING_WALLS.contains(&element)),
        (
            Trait::Reaches,
            matches!(kind, E::DARK_YAMYAM | E::DRAGON | E::PIG | E::EMC_ANDROID)
                || matches!(family, Some(Family::Amoeba | Family::MagicBall)),
        ),
    ]);
    // The running forms of these mechanisms exist only in play.
    let responds = element.is_runtime()
        || element == E::EMC_SPRING_BUMPER
        || matches!(family, Some(Family::MagicWall | Family::Quicksand));
    (traits, responds)
}

fn custom_traits(custom: &CustomElement, roams: bool, level: &Level) -> (EnumSet<Trait>, bool) {
    use Event::*;
    let pages = || custom.pages.iter().filter(|page| !page.events.is_empty());
    let changing = || pages().filter(|page| page.can_change);
    let hears = |events: EnumSet<Event>| pages().any(|page| !page.events.is_disjoint(events));
    let makes_player = |page: &Page| {
        let is_player = |it: E| it.has(Property::Player) || it == E::TRIGGER_PLAYER;
        page.products().flat_map(|it| level.outcomes(it)).any(is_player)
    };
    let digs = custom.digs != E::EMPTY_SPACE;
    let traits = set_of([
        (Trait::Erratic, roams && !runs_alike_anywhere(custom)),
        (
            Trait::Pennable,
            roams && !digs && custom.leaves == E::EMPTY_SPACE && pages().next().is_none(),
        ),
        (Trait::Explosive, changing().any(|page| page.explode)),
        (Trait::Spreads, hears(TouchedByPlayer | NextToPlayer | PlayerTouches | PlayerNextTo)),
        (
            Trait::Reaches,
            digs || changing().any(|page| page.use_content)
                || hears(Touching | NextTo | Hitting | HitBy),
        ),
        (Trait::Changes, changing().next().is_some()),
        (Trait::Teleports, changing().any(makes_player)),
    ]);
    (traits, hears(Smashed | HitBySomething | Switched))
}

/// Whether a roaming CE's course depends on nothing but the cells beside it. An automatic start
/// direction looks at cells that a machine has not woken yet.
fn runs_alike_anywhere(custom: &CustomElement) -> bool {
    use MovePattern::*;
    match custom.move_pattern {
        Left | Right | Up | Down | WhenPushed | WhenDropped => true,
        Horizontal | Vertical | AlongLeftSide | AlongRightSide | TurningLeft | TurningRight => {
            !matches!(custom.start_direction, StartDirection::Automatic | StartDirection::Previous)
        }
        _ => false,
    }
}

fn set_of<const N: usize>(flags: [(Trait, bool); N]) -> EnumSet<Trait> {
    flags.into_iter().filter_map(|(one, holds)| holds.then_some(one)).collect()
}
