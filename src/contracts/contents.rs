//! What a room's elements say about it before it is played.

use enumset::EnumSet;

use super::contract::{Channel, Doubt, Signals};
use super::traits::{Trait, Traits};
use crate::model::element::{Element as E, Family, Property};
use crate::model::grid::Pos;
use crate::model::level::{ActionKind, Argument, ChoiceMode, Event, EventKind, Level, Page};
use crate::model::passage::Ground;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::Chunk;

/// Every element that a room can come to hold.
pub(super) struct Contents {
    /// Those that it can hold at the start.
    pub drawn: VecSet<E>,
    /// Those that can come of them, and the groups that those are drawn from.
    made: VecSet<E>,
    /// Both, each with the first cell that is or makes it. What the player brings has none.
    pub origins: VecMap<E, Pos>,
    all: VecSet<E>,
}

impl Contents {
    pub fn of(chunk: &Chunk, level: &Level) -> Self {
        let (mut origins, mut seen) = (VecMap::new(), VecSet::new());
        for (pos, cell) in chunk.cells.iter() {
            let new = cell.fill.choices().filter(|&it| seen.insert(it));
            new.flat_map(|it| level.outcomes(it))
                .for_each(|it| _ = origins.entry(it).or_insert(pos));
        }
        let drawn: VecSet<E> = origins.keys().copied().collect();
        let player = &level.settings.players[0];
        let brought = player.inventory.iter().copied().filter(|_| player.use_inventory);
        let mut made: VecSet<E> = brought.clone().chain(offspring(brought, level)).collect();
        for &element in &drawn {
            for it in offspring([element].into_iter(), level) {
                let pos = origins[&element];
                made.insert(it);
                origins.entry(it).or_insert(pos);
            }
        }
        Self { all: drawn.iter().chain(&made).copied().collect(), drawn, made, origins }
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

    /// Whether anything in it goes on by itself once it has been set off.
    pub fn is_lively(&self, level: &Level, traits: &Traits) -> bool {
        let acts = Trait::Falls | Trait::Roams | Trait::Spreads | Trait::Explosive;
        self.origins.keys().any(|&it| {
            !traits.get(it).is_disjoint(acts)
                || pages(it, level).any(|page| page.events.contains(Event::Delay))
        })
    }

    /// Whether nothing happens in it until the player comes in. It hears only what is `private`.
    pub fn is_dormant(&self, private: &[E], level: &Level, traits: &Traits) -> bool {
        let sleeps = |owner, page: &Page| {
            let events = page.events - Event::ByDirectAction - Event::ByOtherAction;

            events.is_subset(by_player() | Event::ValueGetsZero | Event::HitBy)
                && heard(owner, page, level).iter().all(|it| private.contains(it))
        };
        self.drawn.iter().all(|&it| match level.custom(it) {
            Some(_) => {
                traits.get(it).is_disjoint(Trait::Falls | Trait::Roams)
                    && pages(it, level).all(|page| sleeps(it, page))
            }
            None => {
                it.has(Property::EmptySpace)
                    || (traits.has(it, Trait::Inert) && it.exit_states().is_none())
            }
        })
    }

    /// Whether all that `channels` can do to it is one change, the same whenever it comes: cells that
    /// stay in their places turn into others together, and nothing is left to hear it again.
    pub fn is_latched_by(
        &self,
        channels: &VecSet<Channel>,
        level: &Level,
        traits: &Traits,
    ) -> bool {
        let is_heard = |it: &E| channels.contains(&Channel::Element(*it));
        let all = self.all().flat_map(|owner| pages(owner, level).map(move |page| (owner, page)));
        let hearing = Vec::from_iter(
            all.filter(|&(owner, page)| heard(owner, page, level).iter().any(is_heard)),
        );
        let cause = |&(owner, it): &(E, &Page)| {
            (
                it.events,
                it.trigger.resolved(owner),
                it.trigger_sides,
                it.trigger_players,
                it.trigger_pages,
            )
        };
        let is_latch = |entry: &(E, &Page)| {
            let &(owner, page) = entry;
            let stays = traits.get(owner).is_disjoint(Trait::Falls | Trait::Roams)
                && traits.ground(owner) != Ground::Pushable;
            let is_plain_change =
                page.can_change && !(page.has_action || page.use_content || page.explode);
            stays
                && is_plain_change
                && !page.target.resolved(owner).is_reference()
                && !self.made.contains(&owner)
                && cause(entry) == cause(&hearing[0])
        };
        // A CE's score is shared by all its copies, and the game's own switches turn back.
        let is_event = |it: &Channel| matches!(it, Channel::Element(it) if !sets_score(*it, level));
        channels.iter().all(is_event) && hearing.iter().all(is_latch)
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
                    || !element.properties().is_disjoint(Property::BeltActive | Property::CanGrow) || element.starts_belt()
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
                signals.ears.extend(hears.then_some((channel, element)));
            }
            let heard = pages(element, level).flat_map(|page| heard(element, page, level));
            let heard = heard.chain(sets_score(element, level).then_some(element));
            signals.ears.extend(heard.map(|it| (Channel::Element(it), element)));
        }
        signals
    }
}

/// All that can come of `elements`, and the groups that it is drawn from.
pub(super) fn offspring(elements: impl Iterator<Item = E>, level: &Level) -> VecSet<E> {
    let (mut made, mut pending) = (VecSet::new(), Vec::from_iter(elements));
    while let Some(element) = pending.pop() {
        let mut next = level.outcomes(element);
        next.retain(|&it| it != element);
        let changed = pages(element, level).filter(|page| page.can_change).flat_map(Page::products);
        next.extend(changed.map(|it| it.resolved(element)).chain(remains(element, level)));
        pending.extend(next.into_iter().filter(|&it| made.insert(it)));
    }
    made
}

pub(super) fn pages(element: E, level: &Level) -> impl Iterator<Item = &Page> {
    level.custom(element).into_iter().flat_map(|custom| &custom.pages)
}

fn sets_score(element: E, level: &Level) -> bool {
    pages(element, level).any(|page| page.has_action && page.action.kind == ActionKind::SetCeScore)
}

/// The events that only the player brings about.
fn by_player() -> EnumSet<Event> {
    use Event::*;
    TouchedByPlayer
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
        | PlayerNextTo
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

    let is_players_doing = events.is_subset(by_player());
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
    let mut made = page.products().filter(|_| page.can_change).flat_map(|it| level.outcomes(it));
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
