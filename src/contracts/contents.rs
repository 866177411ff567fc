//! What a room's elements say about it before it is played.

use enumset::EnumSet;

use super::contract::{Channel, Doubt, Signals};
use super::traits::{Trait, Traits, products};
use crate::model::element::{Element as E, Family, Property};
use crate::model::level::{ActionKind, Argument, ChoiceMode, Event, EventKind, Level, Page};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::Chunk;

/// Every element that a room can come to hold.
pub(super) struct Contents {
    /// Those that it can hold at the start.
    pub drawn: VecSet<E>,
    /// Those that can come of them, and the groups that those are drawn from.
    made: VecSet<E>,
    all: VecSet<E>,
}

impl Contents {
    pub fn of(chunk: &Chunk, level: &Level) -> Self {
        let choices: VecSet<E> =
            chunk.cells.cells().iter().flat_map(|cell| cell.fill.choices()).collect();
        let drawn: VecSet<E> = choices.into_iter().flat_map(|it| level.outcomes(it)).collect();
        let player = &level.settings.players[0];
        let mut made: VecSet<E> =
            player.inventory.iter().copied().filter(|_| player.use_inventory).collect();
        let mut pending: Vec<E> = drawn.iter().chain(&made).copied().collect();
        while let Some(element) = pending.pop() {
            let mut next = level.outcomes(element);
            next.retain(|&it| it != element);
            let pages = level.custom(element).into_iter().flat_map(|custom| &custom.pages);
            let changed = pages.filter(|page| page.can_change).flat_map(products);
            next.extend(changed.map(|it| it.resolved(element)).chain(remains(element, level)));
            pending.extend(next.into_iter().filter(|&it| made.insert(it)));
        }
        Self { all: drawn.iter().chain(&made).copied().collect(), drawn, made }
    }

    pub fn all(&self) -> impl Iterator<Item = E> {
        self.all.iter().copied()
    }

    /// The descriptions of its CEs and groups.
    pub fn names(&self, level: &Level) -> VecMap<E, String> {
        let name = |element| {
            let of_group = || level.group(element)?.description.clone();
            let name = level.custom(element).and_then(|it| it.description.clone());
            Some((element, name.or_else(of_group)?))
        };
        self.all().filter_map(name).collect()
    }

    pub fn any(&self, traits: &Traits, wanted: impl Into<EnumSet<Trait>>) -> bool {
        let wanted = wanted.into();
        self.all().any(|element| !traits.get(element).is_disjoint(wanted))
    }

    /// A lamp, Sokoban piece or penguin for which the exit waits, unless `opens_anyway`.
    pub fn condition(&self, level: &Level, opens_anyway: bool) -> Option<E> {
        let settings = &level.settings;
        self.drawn.iter().copied().find(|&element| match element {
            E::PENGUIN => true,
            _ if opens_anyway => false,
            E::SOKOBAN_OBJECT => settings.sokoban_objects_needed,
            E::SOKOBAN_FIELD_EMPTY | E::SOKOBAN_FIELD_PLAYER => settings.sokoban_fields_needed,
            _ => element == E::LAMP,
        })
    }

    /// An element whose effects no amount of play in one room covers.
    pub fn doubt(&self, level: &Level, traits: &Traits) -> Option<Doubt> {
        let is_made_doubtful = |&element: &E| {
            let takes_turns =
                level.group(element).is_some_and(|it| it.choice != ChoiceMode::Random);
            takes_turns
                || traits.has(element, Trait::Erratic)
                || matches!(element, E::LAMP | E::SOKOBAN_OBJECT | E::SOKOBAN_FIELD_EMPTY)
                || element == E::SOKOBAN_FIELD_PLAYER
        };
        let leaves_doubt = |&element: &E| {
            let mut left = remains(element, level).into_iter().flat_map(|it| level.outcomes(it));
            left.any(|it| it.has(Property::Player) || it.is_reference())
        };
        let is_doubtful = |&element: &E| match level.custom(element) {
            Some(custom) => {
                custom.pages.iter().any(|page| acts_on_level(element, page, level))
                    || level.outcomes(custom.digs).into_iter().any(changes_from_afar)
            }
            None => {
                matches!(element.family(), Some(Family::Amoeba | Family::MagicBall))
                    || !element.properties().is_disjoint(Property::Belt | Property::CanGrow)
                    || (element == E::TIME_ORB_FULL && level.settings.use_time_orb_bug)
                    || (E::DYNABOMB_INCREASE_NUMBER..=E::DYNABOMB_INCREASE_POWER).contains(&element)
                    // The game makes a stone block part of a pool by what lies beside it.
                    || matches!(element, E::SP_MURPHY | E::STONEBLOCK)
            }
        };
        let found = self.made.iter().copied().find(is_made_doubtful);
        found
            .or_else(|| self.all().find(|it| is_doubtful(it) || leaves_doubt(it)))
            .map(Doubt::Element)
    }

    pub fn signals(&self, level: &Level) -> Signals {
        let mut signals = Signals::default();
        for element in self.all() {
            signals.sends.insert(Channel::Element(element));
            if let Some((channel, sends, hears)) = mechanism(element) {
                signals.sends.extend(sends.then_some(channel));
                signals.hears.extend(hears.then_some(channel));
            }
            for page in level.custom(element).iter().flat_map(|custom| &custom.pages) {
                signals.hears.extend(heard(element, page, level).into_iter().map(Channel::Element));
                if page.has_action && page.action.kind == ActionKind::SetCeScore {
                    signals.hears.insert(Channel::Element(element));
                }
            }
        }
        signals
    }
}

/// What the designer has chosen for `element` to leave, grow or explode into.
fn remains(element: E, level: &Level) -> Vec<E> {
    let settings = &level.settings;
    let areas = match (level.custom(element), element.family()) {
        (Some(custom), _) => {
            // What it has dug was there before.
            let trail = Some(custom.leaves).filter(|&it| it != E::TRIGGER_ELEMENT);
            let all = custom.content.into_iter().flatten().chain(trail);
            return all.map(|it| it.resolved(element)).collect();
        }
        (_, Some(Family::Amoeba)) => return vec![settings.amoeba_content],
        (_, Some(Family::Yamyam)) => &settings.yamyam_contents,
        (_, Some(Family::MagicBall)) => &settings.ball_contents,
        _ => return Vec::new(),
    };
    areas.as_flattened().as_flattened().to_vec()
}

/// Whether `element` turns into another when an exit opens, or with the light, lenses or magnifier.
fn changes_from_afar(element: E) -> bool {
    element.exit_states().is_some()
        || ["invisible", "gray", "fake", "light_switch"]
            .iter()
            .any(|it| element.token().contains(it))
}

/// The elements whose events, anywhere in the level, run `page` of `owner`.
fn heard(owner: E, page: &Page, level: &Level) -> Vec<E> {
    use Event::*;
    let beside_owner = Touching | NextTo | Hitting | HitBy | Digging;
    let is_remote = |event: Event| event.kind() == EventKind::Indirect;
    match (page.events - beside_owner).iter().any(is_remote) {
        true => level.outcomes(page.trigger.resolved(owner)),
        false => Vec::new(),
    }
}

/// Whether `page` of `owner` depends on or changes more than rooms pass to each other.
fn acts_on_level(owner: E, page: &Page, level: &Level) -> bool {
    use Event::*;
    let events = page.events - ByDirectAction - ByOtherAction;
    let by_player = TouchedByPlayer
        | PressedByPlayer
        | PushedByPlayer
        | EnteredByPlayer
        | LeftByPlayer
        | SwitchedByPlayer
        | SnappedByPlayer
        | NextToPlayer
        | PlayerTouches
        | PlayerPresses
        | PlayerPushes
        | PlayerCollects
        | PlayerDigs
        | PlayerEnters
        | PlayerLeaves
        | PlayerSwitches
        | PlayerSnaps
        | PlayerNextTo;
    let is_players_doing = events.is_subset(by_player);
    let action_is_local = match page.action.kind {
        ActionKind::None
        | ActionKind::ShowEnvelope
        | ActionKind::SetScore
        | ActionKind::SetPlayerArtwork
        | ActionKind::SetCeArtwork => true,
        ActionKind::SetCeValue | ActionKind::SetCeScore => matches!(
            page.action.argument,
            Argument::Number(_)
                | Argument::Min
                | Argument::Max
                | Argument::Reset
                | Argument::CeValue
                | Argument::CeScore
        ),
        ActionKind::ExitPlayer
        | ActionKind::KillPlayer
        | ActionKind::MovePlayer
        | ActionKind::MovePlayerNew
        | ActionKind::SetGravity
        | ActionKind::SetSpeed => is_players_doing,
        _ => false,
    };
    let mut made = products(page).filter(|_| page.can_change).flat_map(|it| level.outcomes(it));
    let is_foreign = |it: E| {
        let is_player = it.has(Property::Player) || it == E::TRIGGER_PLAYER;
        if is_player { !is_players_doing } else { it.resolved(owner).is_reference() }
    };
    // A machine creates every cell, and the game's own elements turn up in every room.
    let senses = events.iter().any(|event| event.kind() == EventKind::Indirect);
    let hears_too_much = events.contains(CreationOf)
        || heard(owner, page, level).iter().any(|it| !it.is_custom())
        || (senses && level.outcomes(page.trigger).into_iter().any(changes_from_afar));
    !events.is_empty()
        && (hears_too_much || (page.has_action && !action_is_local) || made.any(is_foreign))
}

/// The mechanism of the game that `element` is part of, and whether it sets it off and obeys it.
fn mechanism(element: E) -> Option<(Channel, bool, bool)> {
    let (switch, part) = (|it| Some((it, true, false)), |it| Some((it, false, true)));
    match element {
        E::SWITCHGATE_OPEN | E::SWITCHGATE_CLOSED => part(Channel::Switchgates),
        E::SWITCHGATE_SWITCH_UP
        | E::SWITCHGATE_SWITCH_DOWN
        | E::DC_SWITCHGATE_SWITCH_UP
        | E::DC_SWITCHGATE_SWITCH_DOWN => switch(Channel::Switchgates),
        E::TIMEGATE_OPEN | E::TIMEGATE_CLOSED => part(Channel::Timegates),
        E::TIMEGATE_SWITCH
        | E::TIMEGATE_SWITCH_ACTIVE
        | E::DC_TIMEGATE_SWITCH
        | E::DC_TIMEGATE_SWITCH_ACTIVE => switch(Channel::Timegates),
        E::BALLOON => part(Channel::Wind),
        E::BALLOON_SWITCH_LEFT
        | E::BALLOON_SWITCH_RIGHT
        | E::BALLOON_SWITCH_UP
        | E::BALLOON_SWITCH_DOWN
        | E::BALLOON_SWITCH_ANY
        | E::BALLOON_SWITCH_NONE => switch(Channel::Wind),
        E::SP_DISK_YELLOW => part(Channel::Terminals),
        E::SP_TERMINAL => switch(Channel::Terminals),
        _ if element.has(Property::Belt) => part(Channel::Belts),
        _ if element.has(Property::BeltSwitch) => switch(Channel::Belts),
        _ => match element.family()? {
            Family::MagicWall => Some((Channel::MagicWalls, true, true)),
            Family::MagicBall => Some((Channel::MagicBalls, true, true)),
            _ => None,
        },
    }
}
