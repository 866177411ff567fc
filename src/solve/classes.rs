//! What each element of a level means to a player who makes plans.
//!
//! These are guesses that steer the search. Only the simulator decides what a move does.

use enumset::{EnumSet, EnumSetType, enum_set};

use crate::model::element::{Element as E, Family, Key, Property};
use crate::model::grid::Direction;
use crate::model::level::{ActionKind, Content, CustomElement, Event, Level, Page};
use crate::model::passage::{Ground, Passage, acting_properties};

/// What the search has to know about an element, besides how to get past it.
#[derive(Debug, EnumSetType)]
pub(super) enum Feature {
    Falls,
    /// It is worth having, though it is neither a gem nor a key.
    Bonus,
    /// The player sets something off with it.
    Switch,
    /// The exit stays shut while it is there.
    ExitCondition,
    /// It is about to change its surroundings.
    Busy,
    /// It can blow a hole in something.
    Explosive,
    /// It costs the simulator work in every frame.
    Active,
    /// A Sokoban object or field.
    Sokoban,
    /// A CE's page changes it, or waits for the player to meet it.
    Scripted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ElementClass {
    pub ground: Ground,
    /// The sides through which the player enters and leaves.
    pub sides: EnumSet<Direction>,
    pub features: EnumSet<Feature>,
    /// The key that it takes.
    pub lock: Option<Key>,
    /// The key that it is.
    pub key: Option<Key>,
    pub gems: u16,
    /// The gems that cracking or blowing it up would yield.
    pub hidden_gems: u16,
}

impl ElementClass {
    pub fn is(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }
}

/// The classes of all elements in one level.
pub(super) struct ElementClasses {
    table: Box<[ElementClass]>,
    /// The player may have a supply to drop that the inventory does not show.
    pub hidden_supply: bool,
    pub throws: bool,
    pub gravity: bool,
    /// The most frames that a push takes to start.
    pub longest_push: u32,
}

/// What the player does to a CE, and the same as another CE hears of it.
const BY_PLAYER: EnumSet<Event> = enum_set!(
    Event::TouchedByPlayer
        | Event::PressedByPlayer
        | Event::PushedByPlayer
        | Event::EnteredByPlayer
        | Event::LeftByPlayer
        | Event::Switched
        | Event::SwitchedByPlayer
        | Event::SnappedByPlayer
        | Event::NextToPlayer
);
const OF_PLAYER: EnumSet<Event> = enum_set!(
    Event::PlayerTouches
        | Event::PlayerPresses
        | Event::PlayerPushes
        | Event::PlayerEnters
        | Event::PlayerLeaves
        | Event::SwitchOf
        | Event::PlayerSwitches
        | Event::PlayerSnaps
        | Event::PlayerNextTo
        | Event::PlayerCollects
        | Event::PlayerDigs
);

impl ElementClasses {
    pub fn of(level: &Level) -> Self {
        static BUILTIN: std::sync::LazyLock<Box<[ElementClass]>> =
            std::sync::LazyLock::new(|| E::all().map(builtin).collect());
        let player = &level.settings.players[0];
        let mut classes = Self {
            table: BUILTIN.clone(),
            hidden_supply: level.elements().any(|it| it == E::DYNABOMB_INCREASE_NUMBER),
            throws: false,
            gravity: player.gravity,
            longest_push: 16,
        };
        let customs: Vec<_> = level.defined_customs().collect();
        for &(element, custom) in &customs {
            classes.table[element.index()] = custom_class(element, custom);
            let has = |property| custom.properties.contains(property);
            classes.throws |= has(Property::Throwable);
            classes.hidden_supply |=
                custom.count == 0 && (has(Property::Throwable) || has(Property::Droppable));
            let push = u32::from(custom.push_delay.fixed) + u32::from(custom.push_delay.random);
            classes.longest_push = classes.longest_push.max(push);
        }
        classes.find_doors(level, &customs);
        classes.find_triggers(level, &customs);
        classes.find_hidden_gems(level, &customs);
        classes
    }

    #[inline]
    pub fn get(&self, element: E) -> &ElementClass {
        &self.table[element.index()]
    }

    /// Marks the CEs that are in the way now but can change into something that is not.
    fn find_doors(&mut self, level: &Level, customs: &[(E, &CustomElement)]) {
        let mut found = true;
        while std::mem::take(&mut found) {
            for &(element, custom) in customs {
                if !matches!(self.get(element).ground, Ground::Solid | Ground::Brittle) {
                    continue;
                }
                let after = |page: &Page| {
                    let grounds = outcomes(level, element, page).into_iter().map(|outcome| {
                        let is_placeholder = (E::TRIGGER_CE_VALUE..=E::CURRENT_CE_SCORE)
                            .contains(&outcome)
                            || outcome == E::TRIGGER_ELEMENT;
                        if is_placeholder { Ground::Door } else { self.get(outcome).ground }
                    });
                    let mut open =
                        grounds.filter(|g| !matches!(g, Ground::Solid | Ground::Brittle));
                    Some(match open.next()? {
                        Ground::Exit => Ground::Exit,
                        Ground::Door => Ground::Door,
                        _ if page.events.contains(Event::Delay) => Ground::Fleeting,
                        _ if !page.events.is_disjoint(BY_PLAYER) => Ground::Yielding,
                        _ => Ground::Door,
                    })
                };
                let grounds = custom.pages.iter().filter_map(after);
                if let Some(ground) = grounds.min_by_key(|&ground| ground as u8) {
                    self.table[element.index()].ground = ground;
                    found = true;
                }
            }
        }
    }

    /// Marks what a page waits for the player to meet.
    fn find_triggers(&mut self, level: &Level, customs: &[(E, &CustomElement)]) {
        for &(owner, custom) in customs {
            for page in custom.pages.iter().filter(|page| page.can_change || page.has_action) {
                let mut triggers = Vec::new();
                if !page.events.is_disjoint(BY_PLAYER) {
                    triggers.push(owner);
                }
                if !page.events.is_disjoint(OF_PLAYER) {
                    triggers.extend(level.outcomes(page.trigger.resolved(owner)));
                }
                let action = Some(page.action.kind).filter(|_| page.has_action);
                for trigger in triggers {
                    let class = &mut self.table[trigger.index()];
                    class.features |= Feature::Scripted;
                    match (action, class.ground) {
                        _ if trigger == E::EMPTY_SPACE || trigger == E::SAND => {}
                        (Some(ActionKind::ExitPlayer), _) => class.ground = Ground::Exit,
                        (Some(ActionKind::KillPlayer), _) => {}
                        (_, Ground::Soft) => class.features |= Feature::Bonus,
                        _ => class.features |= Feature::Switch,
                    }
                }
            }
        }
    }

    fn find_hidden_gems(&mut self, level: &Level, customs: &[(E, &CustomElement)]) {
        let gems_in = |classes: &Self, content: &Content| {
            let gems = content.as_flattened().iter().map(|&element| classes.get(element).gems);
            gems.fold(0, u16::saturating_add)
        };
        let settings = &level.settings;
        let yamyam = settings.yamyam_contents.iter().map(|content| gems_in(self, content)).max();
        self.table[E::YAMYAM.index()].hidden_gems = yamyam.unwrap_or(0);
        let amoeba = self.get(settings.amoeba_content).gems;
        for element in [E::AMOEBA_WET, E::AMOEBA_DRY, E::AMOEBA_FULL, E::AMOEBA_DEAD] {
            self.table[element.index()].hidden_gems = amoeba;
        }
        if level.map.cells().iter().any(|element| element.family() == Some(Family::MagicWall)) {
            for element in [E::ROCK, E::BD_ROCK, E::QUICKSAND_FULL] {
                self.table[element.index()].hidden_gems = 1;
            }
        }
        for &(element, custom) in customs {
            let changed = custom.pages.iter().flat_map(|page| outcomes(level, element, page));
            let by_change = changed.map(|outcome| self.get(outcome).gems).max().unwrap_or(0);
            let explodes = custom.properties.contains(Property::CanExplode);
            let by_blast = if explodes { gems_in(self, &custom.content) } else { 0 };
            self.table[element.index()].hidden_gems = by_change.max(by_blast);
        }
    }
}

/// Whether gems can come about through `element` without limit, or in ways that its class does not count.
pub(super) fn makes_gems(element: &E) -> bool {
    matches!(element.family(), Some(Family::Amoeba | Family::MagicWall | Family::Yamyam))
        || (element.has(Property::CanMove) && element.hidden_gems() > 0)
}

/// What `page` can turn its own cell into.
fn outcomes(level: &Level, owner: E, page: &Page) -> Vec<E> {
    match page {
        _ if !page.can_change || page.events.is_empty() => Vec::new(),
        Page { explode: true, .. } => vec![E::EMPTY_SPACE],
        Page { use_content: true, .. } => level.outcomes(page.content[1][1].resolved(owner)),
        _ => level.outcomes(page.target.resolved(owner)),
    }
}

fn classify(passage: Passage, properties: EnumSet<Property>) -> ElementClass {
    use Property::*;
    let features = [
        (Feature::Falls, CanFall.into()),
        (Feature::Bonus, Droppable | Throwable),
        (Feature::Switch, Switchable.into()),
        (Feature::Busy, ActiveBomb.into()),
        (Feature::Explosive, CanExplode | ClassicEnemy),
        (Feature::Active, CanMove | CanGrow | CanChange),
    ];
    let applies = |&(_, any): &(Feature, EnumSet<Property>)| !properties.is_disjoint(any);
    ElementClass {
        ground: passage.ground,
        sides: passage.sides,
        lock: passage.lock,
        features: features.into_iter().filter(applies).map(|(it, _)| it).collect(),
        key: None,
        gems: 0,
        hidden_gems: 0,
    }
}

fn custom_class(element: E, custom: &CustomElement) -> ElementClass {
    let mut class = classify(Passage::of(element, Some(custom)), acting_properties(custom));
    class.gems = custom.gems();
    if custom.pages.iter().any(|page| page.events.contains(Event::Delay)) {
        class.features |= Feature::Active;
    }
    if custom.pages.iter().any(|page| page.can_change || page.has_action) {
        class.features |= Feature::Scripted;
    }
    class
}

fn builtin(element: E) -> ElementClass {
    let mut class = classify(Passage::of(element, None), element.properties());
    (class.key, class.gems) = (element.key(), element.gems());
    class.hidden_gems = element.hidden_gems();
    class.features |= match element {
        E::EXPLOSION | E::NUT_BREAKING | E::DIAMOND_BREAKING | E::PEARL_BREAKING => {
            Feature::Busy.into()
        }
        E::LAMP | E::PENGUIN => Feature::ExitCondition.into(),
        E::SOKOBAN_FIELD_EMPTY => Feature::ExitCondition | Feature::Sokoban,
        E::SOKOBAN_OBJECT | E::SOKOBAN_FIELD_FULL => Feature::Sokoban.into(),
        E::SPEED_PILL | E::EXTRA_TIME | E::SHIELD_NORMAL | E::SHIELD_DEADLY => {
            Feature::Bonus.into()
        }
        _ if element.family() == Some(Family::Dynamite) => Feature::Bonus | Feature::Explosive,
        _ => EnumSet::empty(),
    };
    class
}
