//! The facts about the game's own elements that only the simulator needs.

use super::{Behaviour, Footprint};
use crate::model::element::{Element as E, Property};
use crate::model::level::{ExplosionShape, RandomRange, Settings};

/// The elements that last some frames and then become another. Where the frames are 0, play works
/// them out.
pub(super) const TIMED_CHANGES: &[(E, u16, E)] = &[
    (E::ACID_SPLASH_LEFT, 8, E::EMPTY_SPACE),
    (E::ACID_SPLASH_RIGHT, 8, E::EMPTY_SPACE),
    (E::DC_TIMEGATE_SWITCH_ACTIVE, 0, E::DC_TIMEGATE_SWITCH),
    (E::DIAGONAL_GROWING, 0, E::EMPTY_SPACE),
    (E::DIAGONAL_SHRINKING, 0, E::EMPTY_SPACE),
    (E::EM_EXIT_CLOSING, 29, E::EMPTY_SPACE),
    (E::EM_EXIT_OPENING, 29, E::EM_EXIT_OPEN),
    (E::EM_STEEL_EXIT_CLOSING, 29, E::STEELWALL),
    (E::EM_STEEL_EXIT_OPENING, 29, E::EM_STEEL_EXIT_OPEN),
    (E::EMC_MAGIC_BALL_ACTIVE, 0, E::EMC_MAGIC_BALL_ACTIVE),
    (E::EMC_SPRING_BUMPER_ACTIVE, 8, E::EMC_SPRING_BUMPER),
    (E::EXIT_CLOSING, 29, E::EXIT_CLOSED),
    (E::EXIT_OPENING, 29, E::EXIT_OPEN),
    (E::NUT_BREAKING, 6, E::EMERALD),
    (E::PEARL_BREAKING, 8, E::EMPTY_SPACE),
    (E::ROBOT_WHEEL_ACTIVE, 0, E::ROBOT_WHEEL),
    (E::SP_BUGGY_BASE, 0, E::SP_BUGGY_BASE_ACTIVATING),
    (E::SP_BUGGY_BASE_ACTIVATING, 0, E::SP_BUGGY_BASE_ACTIVE),
    (E::SP_BUGGY_BASE_ACTIVE, 0, E::SP_BUGGY_BASE),
    (E::SP_EXIT_CLOSING, 29, E::SP_EXIT_CLOSED),
    (E::SP_EXIT_OPENING, 29, E::SP_EXIT_OPEN),
    (E::STEEL_EXIT_CLOSING, 29, E::STEEL_EXIT_CLOSED),
    (E::STEEL_EXIT_OPENING, 29, E::STEEL_EXIT_OPEN),
    (E::SWITCHGATE_CLOSING, 29, E::SWITCHGATE_CLOSED),
    (E::SWITCHGATE_OPENING, 29, E::SWITCHGATE_OPEN),
    (E::TIMEGATE_CLOSING, 29, E::TIMEGATE_CLOSED),
    (E::TIMEGATE_OPENING, 29, E::TIMEGATE_OPEN),
    (E::TIMEGATE_SWITCH_ACTIVE, 0, E::TIMEGATE_SWITCH),
    (E::TRAP, 0, E::TRAP_ACTIVE),
    (E::TRAP_ACTIVE, 31, E::TRAP),
];

/// The forms of magic walls that the first versions moved at twice the speed.
pub(super) const ONCE_FAST: [E; 4] = [
    E::MAGIC_WALL_FILLING,
    E::MAGIC_WALL_EMPTYING,
    E::BD_MAGIC_WALL_FILLING,
    E::BD_MAGIC_WALL_EMPTYING,
];

/// How long most elements have to be pushed.
pub(super) const PUSH_DELAY: RandomRange = RandomRange { fixed: 8, random: 8 };

/// What a map's element is in play: the game has stand-ins for some of its Boulder Dash engine's.
pub(super) fn as_played(drawn: E) -> E {
    match drawn {
        _ if drawn < E::BDX_EMPTY_SPACE => drawn,
        _ if drawn.is_runtime() => E::UNKNOWN,
        E::BDX_AMOEBA_1 => E::BD_AMOEBA,
        E::BDX_BUTTERFLY_1 => E::BD_BUTTERFLY,
        E::BDX_BUTTERFLY_1_DOWN => E::BD_BUTTERFLY_DOWN,
        E::BDX_BUTTERFLY_1_LEFT => E::BD_BUTTERFLY_LEFT,
        E::BDX_BUTTERFLY_1_RIGHT => E::BD_BUTTERFLY_RIGHT,
        E::BDX_BUTTERFLY_1_UP => E::BD_BUTTERFLY_UP,
        E::BDX_DIAMOND => E::BD_DIAMOND,
        E::BDX_EMPTY_SPACE => E::EMPTY_SPACE,
        E::BDX_EXIT_CLOSED => E::EXIT_CLOSED,
        E::BDX_EXIT_OPEN => E::EXIT_OPEN,
        E::BDX_EXPANDABLE_WALL_HORIZONTAL => E::BD_EXPANDABLE_WALL,
        E::BDX_FIREFLY_1 => E::BD_FIREFLY,
        E::BDX_FIREFLY_1_DOWN => E::BD_FIREFLY_DOWN,
        E::BDX_FIREFLY_1_LEFT => E::BD_FIREFLY_LEFT,
        E::BDX_FIREFLY_1_RIGHT => E::BD_FIREFLY_RIGHT,
        E::BDX_FIREFLY_1_UP => E::BD_FIREFLY_UP,
        E::BDX_GRASS => E::EMC_GRASS,
        E::BDX_INBOX | E::BDX_PLAYER => E::PLAYER_1,
        E::BDX_MAGIC_WALL => E::BD_MAGIC_WALL,
        E::BDX_ROCK => E::BD_ROCK,
        E::BDX_SAND => E::SAND,
        E::BDX_STEELWALL => E::STEELWALL,
        E::BDX_WALL => E::BD_WALL,
        E::BDX_WALL_DIAMOND => E::WALL_BD_DIAMOND,
        _ => drawn,
    }
}

/// False for the elements that are known to need nothing, which are most of a compiled map.
pub(super) fn needs_init(element: E) -> bool {
    let plain = [E::EMPTY_SPACE, E::SAND, E::WALL, E::STEELWALL, E::ROCK].contains(&element);
    !(plain || element.has(Property::Inactive) || element.has(Property::Gem))
}

pub(super) fn footprint(element: E) -> Footprint {
    match element {
        E::EMPTY_SPACE | E::ACID => Footprint::Open,
        E::EXPLOSION => Footprint::Burning,
        E::PLAYER_IS_LEAVING | E::ELEMENT_SNAPPING => Footprint::Fading,
        E::GAME_OF_LIFE | E::BIOMAZE => Footprint::Life,
        E::PENGUIN => Footprint::Penguin,
        E::AMOEBA_GROWING | E::AMOEBA_DROP => Footprint::Growth,
        _ if element.has(Property::Amoeboid) => Footprint::Growth,
        _ => Footprint::Solid,
    }
}

pub(super) fn behaviour(element: E) -> Behaviour {
    match element {
        E::ACID
        | E::EXIT_OPEN
        | E::EM_EXIT_OPEN
        | E::SP_EXIT_OPEN
        | E::STEEL_EXIT_OPEN
        | E::EM_STEEL_EXIT_OPEN
        | E::SP_TERMINAL
        | E::SP_TERMINAL_ACTIVE
        | E::EXTRA_TIME
        | E::SHIELD_NORMAL
        | E::SHIELD_DEADLY => Behaviour::StayPut,
        E::AMOEBA_GROWING => Behaviour::GrowAmoeba,
        E::AMOEBA_SHRINKING => Behaviour::ShrinkAmoeba,
        E::GAME_OF_LIFE | E::BIOMAZE => Behaviour::GameOfLife,
        E::EXIT_CLOSED
        | E::EM_EXIT_CLOSED
        | E::SP_EXIT_CLOSED
        | E::STEEL_EXIT_CLOSED
        | E::EM_STEEL_EXIT_CLOSED => Behaviour::OpenExit,
        E::EXPANDABLE_WALL_GROWING | E::EXPANDABLE_STEELWALL_GROWING => Behaviour::FinishWall,
        E::EXPANDABLE_WALL
        | E::BD_EXPANDABLE_WALL
        | E::EXPANDABLE_WALL_HORIZONTAL
        | E::EXPANDABLE_WALL_VERTICAL
        | E::EXPANDABLE_WALL_ANY
        | E::EXPANDABLE_STEELWALL_HORIZONTAL
        | E::EXPANDABLE_STEELWALL_VERTICAL
        | E::EXPANDABLE_STEELWALL_ANY => Behaviour::GrowWall,
        E::FLAMES => Behaviour::CheckFlames,
        _ if element.has(Property::ActiveBomb) => Behaviour::BurnFuse,
        _ if element.has(Property::Amoebalive) => Behaviour::SpreadAmoeba,
        _ => Behaviour::None,
    }
}

pub(super) fn speed(element: E) -> u8 {
    match element {
        E::QUICKSAND_FILLING | E::QUICKSAND_EMPTYING => 1,
        E::AMOEBA_DROP
        | E::AMOEBA_DROPPING
        | E::QUICKSAND_FAST_FILLING
        | E::QUICKSAND_FAST_EMPTYING
        | E::MAGIC_WALL_FILLING
        | E::MAGIC_WALL_EMPTYING
        | E::BD_MAGIC_WALL_FILLING
        | E::BD_MAGIC_WALL_EMPTYING
        | E::DC_MAGIC_WALL_FILLING
        | E::DC_MAGIC_WALL_EMPTYING => 2,
        _ => 4,
    }
}

/// Newer versions give all Supaplex elements one delay instead.
pub(super) fn push_delay(element: E) -> RandomRange {
    match element {
        E::SPRING | E::BALLOON => RandomRange::fixed(0),
        E::SOKOBAN_OBJECT | E::SOKOBAN_FIELD_FULL | E::SATELLITE | E::SP_DISK_YELLOW => {
            RandomRange::fixed(2)
        }
        _ => PUSH_DELAY,
    }
}

pub(super) fn explosion(element: E) -> ExplosionShape {
    match element {
        E::DC_LANDMINE | E::PENGUIN | E::LAMP | E::LAMP_ACTIVE | E::AMOEBA_TO_DIAMOND => {
            ExplosionShape::Single
        }
        _ => ExplosionShape::Square,
    }
}

pub(super) fn points(element: E, settings: &Settings) -> Option<u16> {
    Some(match element {
        E::DIAMOND => settings.diamond_score,
        E::CRYSTAL => settings.crystal_score,
        E::PEARL => settings.pearl_score,
        E::EMERALD
        | E::EMERALD_YELLOW
        | E::EMERALD_RED
        | E::EMERALD_PURPLE
        | E::BD_DIAMOND
        | E::SP_INFOTRON => settings.emerald_score,
        E::BUG | E::BD_BUTTERFLY => settings.bug_score,
        E::SPACESHIP | E::BD_FIREFLY => settings.spaceship_score,
        E::YAMYAM | E::DARK_YAMYAM => settings.yamyam_score,
        E::ROBOT => settings.robot_score,
        E::PACMAN => settings.pacman_score,
        E::NUT => settings.nut_score,
        E::DYNAMITE
        | E::EM_DYNAMITE
        | E::SP_DISK_RED
        | E::DYNABOMB_INCREASE_NUMBER
        | E::DYNABOMB_INCREASE_SIZE
        | E::DYNABOMB_INCREASE_POWER => settings.dynamite_score,
        E::SHIELD_NORMAL | E::SHIELD_DEADLY => settings.shield_score,
        E::EXTRA_TIME => settings.extra_time_score,
        _ if element.key().is_some() => settings.key_score,
        _ => return None,
    })
}
