//! What the game does to a level on loading, mostly so that an old one plays as it used to.

use enumset::{EnumSet, enum_set};

use super::{LevelFile, envelope};
use crate::format::container::FILE_2_0;
use crate::model::element::{Element, Property};
use crate::model::level::{
    CustomElement, Event, ExplosionShape, Level, MovePattern, Mover, PageSet, RandomRange,
    Settings, Speed, Version,
};

/// The one release that inserted ten Boulder Dash elements instead of appending them.
const MISNUMBERED: Version = Version::new(4, 4, 1, 0);

/// The last release with the first numbering of events.
pub(super) const OLD_EVENTS: Version = Version::new(3, 0, 0, 0);

const fn v(generation: u8, major: u8, minor: u8, patch: u8) -> Version {
    Version::new(generation, major, minor, patch)
}

/// With `latest_engine`, a level set asks for today's rules whatever the age of its levels.
pub(super) fn apply(file: &mut LevelFile, latest_engine: bool) {
    let level = &mut file.level;
    if level.game_version < v(3, 2, 0, 5) {
        level.settings.time_score_base = 10;
    }
    if latest_engine {
        level.game_version = Version::REFERENCE;
        level.settings.em_slippery_gems |= file.file_version < FILE_2_0;
    } else {
        old_rules(&mut level.settings, level.game_version, file.file_version);
        old_custom_rules(level);
        for note in &mut level.envelopes {
            note.text = envelope::as_loaded(note, level.game_version);
        }
    }
    let version = level.game_version;
    if version < v(3, 0, 0, 0) || version == MISNUMBERED {
        renumbered_places(level).for_each(|element| *element = renumbered(*element, version));
    }
    for (number, custom) in (1..).zip(level.customs.iter_mut()) {
        if file.defines_elements {
            repair(custom, version);
        }
        custom.properties -= Property::CanChange;
        custom.add_implied_properties();
        custom.description.take_if(|text| *text == format!("Custom element {number}"));
    }
    for (number, group) in (1..).zip(level.groups.iter_mut()) {
        group.description.take_if(|text| *text == format!("Group element {number}"));
    }
    if level.map.cells().iter().all(|element| element.has(Property::SbElement)) {
        sokoban_rules(&mut level.settings);
    }
}

/// A CE's properties as the game saves them.
pub(super) fn stored_properties(custom: &CustomElement) -> EnumSet<Property> {
    match custom.pages.iter().any(|page| page.can_change) {
        true => custom.properties | Property::CanChange,
        false => custom.properties - Property::CanChange,
    }
}

fn old_rules(settings: &mut Settings, version: Version, file_version: Version) {
    if file_version == v(1, 0, 0, 0) {
        settings.players.iter_mut().for_each(|player| player.speed = Speed::Fast);
    }
    settings.em_slippery_gems |= version == v(2, 0, 1, 0);
    settings.use_spring_bug |= version < v(2, 2, 0, 0);
    if version < v(3, 1, 0, 0) {
        settings.can_move_into_acid =
            Mover::Robot | Mover::Satellite | Mover::Penguin | Mover::Balloon;
        settings.sniksnak_deadly = false;
        settings.electron_deadly = false;
    }
    if version < v(3, 2, 0, 5) {
        settings.use_time_orb_bug = true;
        settings.block_snap_field = false;
        settings.extra_time_score = settings.time_score;
    }
    settings.continuous_snapping &= version >= v(3, 2, 0, 7);
    settings.shifted_relocation |= version == v(3, 2, 3, 0);
    settings.em_explodes_by_fire |= version < v(3, 2, 6, 0);
    settings.solved_by_one_player |= version <= v(4, 1, 0, 0);
    settings.use_life_bugs |= version < v(4, 1, 1, 1);
    settings.sokoban_objects_needed &= version >= v(4, 1, 1, 1);
    settings.finish_dig_collect &= version > v(4, 2, 2, 0);
    settings.keep_walkable_ce |= version <= v(4, 2, 3, 1);
}

fn old_custom_rules(level: &mut Level) {
    if level.game_version < v(3, 1, 0, 0) {
        for custom in level.customs.iter_mut() {
            custom.properties |= Property::CanMoveIntoAcid;
            for page in &mut custom.pages {
                page.trigger_players = EnumSet::all();
                page.trigger_pages = PageSet::ANY;
            }
        }
    }
    // The game patches the "Snake Bite" levels, which it knows by this CE, in every version.
    let [.., last] = &mut *level.customs;
    if last.description.as_ref().is_some_and(|text| text.starts_with("pause b4 death"))
        && last.pages[0].target == Element::SOKOBAN_FIELD_PLAYER
    {
        last.pages[0].target = Element::PLAYER_1;
    }
}

/// Fills in what a CE's game version did not store, or stored otherwise.
fn repair(custom: &mut CustomElement, version: Version) {
    if version <= OLD_EVENTS {
        // 3.0.1 inserted an event at number 4 and another at 15.
        let old = custom.pages[0].events.as_u64();
        let (by_one, by_two) = (old & 0x3ff0, old & 0x1_c000);
        let new = old & !(by_one | by_two) | by_one << 1 | by_two << 2;
        custom.pages[0].events = EnumSet::from_u64_truncated(new);
    }
    if version <= v(3, 0, 2, 0) {
        custom.pages[0].can_change |= custom.properties.contains(Property::CanChange);
    }
    if version <= v(3, 1, 0, 0) {
        if custom.properties.contains(Property::Explodes1x1Old) {
            custom.explosion = ExplosionShape::Single;
        }
        let causes =
            Property::ExplodesByFire | Property::ExplodesSmashed | Property::ExplodesImpact;
        custom.properties -= Property::CanExplode;
        if !custom.properties.is_disjoint(causes) {
            custom.properties |= Property::CanExplode;
        }
    }
    if version < v(3, 1, 1, 0) {
        if custom.access.is_empty() {
            custom.access = EnumSet::all();
        }
        let maze = MovePattern::MazeRunner.code() | MovePattern::MazeHunter.code();
        if custom.move_pattern.code() & maze != 0 {
            custom.move_delay = RandomRange::fixed(9);
        }
    }
    if version < v(3, 1, 0, 0) {
        custom.access = EnumSet::all();
        custom.explosion_delay = 17;
        custom.ignition_delay = 8;
    }
    const MOUSE: EnumSet<Event> = enum_set!(
        Event::ClickedByMouse
            | Event::PressedByMouse
            | Event::MouseClickedOn
            | Event::MousePressedOn
    );
    for page in &mut custom.pages {
        if page.trigger_players.is_empty() {
            page.trigger_players = EnumSet::all();
        }
        let any_button = version < v(4, 2, 3, 0) && !page.events.is_disjoint(MOUSE);
        if page.trigger_sides.is_empty() || any_button {
            page.trigger_sides = EnumSet::all();
        }
    }
}

/// A map of nothing but Sokoban elements is a puzzle, whatever its settings say.
fn sokoban_rules(settings: &mut Settings) {
    settings.time = 0;
    settings.count_steps = true;
    settings.time_score = 0;
    settings.time_score_base = 1;
    settings.rate_time_over_score = true;
    settings.auto_exit_sokoban = true;
}

/// The places in which the game renumbers an old level's elements. It does not do so inside CEs.
fn renumbered_places(level: &mut Level) -> impl Iterator<Item = &mut Element> {
    let yamyams = level.settings.yamyam_contents.iter_mut().flatten().flatten();
    level.map.cells_mut().iter_mut().chain(yamyams).chain([&mut level.settings.amoeba_content])
}

/// What `element` meant in game `version`.
fn renumbered(element: Element, version: Version) -> Element {
    if version == MISNUMBERED {
        return rotated_tail(element, -10);
    }
    let old_font = version <= v(2, 2, 0, 0);
    match element {
        Element::CHAR_BRACKETLEFT if old_font => Element::CHAR_AUMLAUT,
        Element::CHAR_BACKSLASH if old_font => Element::CHAR_OUMLAUT,
        Element::CHAR_BRACKETRIGHT if old_font => Element::CHAR_UUMLAUT,
        Element::CHAR_ASCIICIRCUM if old_font => Element::CHAR_COPYRIGHT,
        Element::SP_GRAVITY_PORT_LEFT => Element::SP_PORT_LEFT,
        Element::SP_GRAVITY_PORT_RIGHT => Element::SP_PORT_RIGHT,
        Element::SP_GRAVITY_PORT_UP => Element::SP_PORT_UP,
        Element::SP_GRAVITY_PORT_DOWN => Element::SP_PORT_DOWN,
        _ => element,
    }
}

/// Moves an element after `bdx_light_rock` by `shift` places, round to the other end if need be.
fn rotated_tail(element: Element, shift: i16) -> Element {
    let first = Element::BDX_LIGHT_ROCK.number() as i16 + 1;
    let count = Element::BDX_UNUSED_6.number() as i16 + 1 - first;
    match element.number() as i16 - first {
        ..0 => element,
        at => {
            Element::from_number((first + (at + shift).rem_euclid(count)) as u16).unwrap_or(element)
        }
    }
}

/// `level` with the numbers that loading will turn into its elements, if those differ.
pub(super) fn as_stored(level: &Level) -> Option<Level> {
    (level.game_version == MISNUMBERED).then(|| {
        let mut stored = level.clone();
        renumbered_places(&mut stored).for_each(|element| *element = rotated_tail(*element, 10));
        stored
    })
}
