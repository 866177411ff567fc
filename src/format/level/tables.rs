//! The chunks of a level, and which tag holds what.

use crate::format::fields::{Bounded, Field, Stored, Value, blob, byte, field, long, word};
use crate::model::element::Element;
use crate::model::level::{
    CustomElement, EmptySpace, Envelope, Group, Level, Page, PlayerSettings, Settings,
};
use enumset::EnumSet;

macro_rules! chunk_names {
    ($($name:ident)*) => {
        $(pub const $name: [u8; 4] = *stringify!($name).as_bytes().first_chunk().unwrap();)*
        pub const CHUNKS: &[[u8; 4]] = &[crate::format::container::VERS, $($name),*];
    };
}

chunk_names! {
    DATE NAME AUTH INFO BODY ELEM NOTE CUSX GRPX EMPX
    HEAD CONT CNT2 CNT3 CUS1 CUS2 CUS3 CUS4 GRP1 CONF
}

/// What `HEAD` occupies.
pub const HEAD_SIZE: usize = 112;
/// What `HEAD` says that it occupies: the level's name is not counted.
pub const HEAD_DECLARED_SIZE: usize = HEAD_SIZE - Level::MAX_NAME_LENGTH;
pub const CONT_CELLS: usize = 9 * Settings::MAX_CONTENTS;
pub const CNT2_SIZE: usize = 16 + 2 * CONT_CELLS;

/// In `INFO`.
pub const WIDTH: u8 = word(1);
/// In `INFO`.
pub const HEIGHT: u8 = word(2);
/// In `CUSX`. It ends the CE's own fields.
pub const PAGE_COUNT: u8 = byte(9);
/// In `CUSX`. It starts the fields of a page.
pub const PAGE_INDEX: u8 = byte(1);

fn never_written<T>(_: &T) -> Value {
    Value::Number(0)
}

/// `INFO`. The game always writes these, and some of its versions have other defaults for them.
pub const ALWAYS: &[Field<Settings>] =
    &[field!(byte(1), engine), field!(word(3), time), field!(word(4), gems_needed)];

/// `INFO`.
pub const GENERAL: &[Field<Settings>] = &[
    field!(long(2), random_seed),
    field!(byte(2), count_steps),
    field!(byte(4), wind),
    field!(byte(5), em_slippery_gems),
    field!(byte(6), use_template),
    field!(long(1), can_move_into_acid),
    Field {
        tag: byte(7),
        get: |settings| {
            Value::Number(
                u32::from(settings.sniksnak_deadly) | u32::from(settings.electron_deadly) << 1,
            )
        },
        set: |settings, raw, _| set_deadly(settings, raw.number() as u8),
    },
    field!(byte(8), em_explodes_by_fire),
    field!(word(5), time_score),
    field!(byte(9), auto_exit_sokoban),
    field!(byte(10), auto_count_gems),
    field!(byte(11), solved_by_one_player),
    field!(byte(12), time_score_base),
    field!(byte(13), rate_time_over_score),
    field!(byte(31), em_use_moves_not_seconds),
    field!(byte(32), bd_slippery_prefer_left),
    field!(byte(33), dc_keep_wall_content),
    field!(byte(34), em_use_emerald_dash_engine),
];

pub fn set_deadly(settings: &mut Settings, bits: u8) {
    settings.sniksnak_deadly = bits & 1 != 0;
    settings.electron_deadly = bits & 2 != 0;
}

/// `ELEM`, where each field follows the number of its element.
pub const BY_ELEMENT: &[(Element, &[Field<Settings>])] = &[
    (
        Element::PLAYER_1,
        &[
            field!(byte(1), block_last_field),
            field!(byte(2), sp_block_last_field),
            field!(byte(3), instant_relocation),
            field!(byte(4), can_pass_to_walkable),
            field!(byte(5), block_snap_field),
            field!(byte(6), continuous_snapping),
            field!(byte(12), shifted_relocation),
            field!(byte(15), lazy_relocation),
            field!(byte(16), finish_dig_collect),
            field!(byte(17), keep_walkable_ce),
        ],
    ),
    (Element::BDX_DIAMOND, &[field!(word(1), bd_extra_diamond_score)]),
    (Element::EMERALD, &[field!(word(1), emerald_score)]),
    (Element::DIAMOND, &[field!(word(1), diamond_score)]),
    (Element::BUG, &[field!(word(1), bug_score)]),
    (Element::SPACESHIP, &[field!(word(1), spaceship_score)]),
    (Element::PACMAN, &[field!(word(1), pacman_score)]),
    (Element::NUT, &[field!(word(1), nut_score)]),
    (Element::DYNAMITE, &[field!(word(1), dynamite_score)]),
    (Element::KEY_1, &[field!(word(1), key_score)]),
    (Element::PEARL, &[field!(word(1), pearl_score)]),
    (Element::CRYSTAL, &[field!(word(1), crystal_score)]),
    (
        Element::BD_AMOEBA,
        &[
            field!(word(1), amoeba_content),
            field!(word(2), amoeba_speed),
            field!(byte(1), grow_into_diggable),
        ],
    ),
    (Element::AMOEBA_WET, &[field!(byte(1), dc_amoeba_behavior)]),
    (
        Element::YAMYAM,
        &[
            field!(blob(1), max Settings::MAX_CONTENTS, yamyam_contents),
            field!(word(1), yamyam_score),
        ],
    ),
    (Element::ROBOT, &[field!(word(1), robot_score), field!(word(2), slurp_score)]),
    (Element::ROBOT_WHEEL, &[field!(word(1), wheel_time)]),
    (
        Element::MAGIC_WALL,
        &[field!(word(1), magic_wall_time), field!(byte(1), em_magic_wall_behavior)],
    ),
    (
        Element::GAME_OF_LIFE,
        &[
            field!(byte(1), game_of_life[0]),
            field!(byte(2), game_of_life[1]),
            field!(byte(3), game_of_life[2]),
            field!(byte(4), game_of_life[3]),
            field!(byte(5), use_life_bugs),
        ],
    ),
    (
        Element::BIOMAZE,
        &[
            field!(byte(1), biomaze[0]),
            field!(byte(2), biomaze[1]),
            field!(byte(3), biomaze[2]),
            field!(byte(4), biomaze[3]),
        ],
    ),
    (Element::TIMEGATE_SWITCH, &[field!(word(1), timegate_time)]),
    (Element::LIGHT_SWITCH_ACTIVE, &[field!(word(1), light_time)]),
    (
        Element::SHIELD_NORMAL,
        &[
            field!(word(1), shield_normal_time),
            field!(word(2), shield_score),
            field!(byte(1), dc_no_timeout_with_shield),
            field!(byte(2), dc_limit_max_shield_time),
        ],
    ),
    (Element::SHIELD_DEADLY, &[field!(word(1), shield_deadly_time), field!(word(2), shield_score)]),
    (Element::EXTRA_TIME, &[field!(word(1), extra_time), field!(word(2), extra_time_score)]),
    (Element::TIME_ORB_FULL, &[field!(word(1), time_orb_time), field!(byte(1), use_time_orb_bug)]),
    (Element::SPRING, &[field!(byte(1), use_spring_bug)]),
    (
        Element::EMC_ANDROID,
        &[
            field!(word(1), android_move_time),
            field!(word(2), android_clone_time),
            // Before 4.2 the list was shorter and had another tag.
            Field { get: never_written, ..field!(blob(1), max 16, android_clones) },
            field!(blob(2), max Settings::MAX_ANDROID_CLONES, android_clones),
        ],
    ),
    (Element::EMC_LENSES, &[field!(word(1), lenses_score), field!(word(2), lenses_time)]),
    (Element::EMC_MAGNIFIER, &[field!(word(1), magnifier_score), field!(word(2), magnifier_time)]),
    (
        Element::EMC_MAGIC_BALL,
        &[
            field!(word(1), ball_time),
            field!(byte(1), ball_random),
            field!(byte(2), ball_active),
            field!(blob(1), max Settings::MAX_CONTENTS, ball_contents),
        ],
    ),
    (Element::SOKOBAN_FIELD_EMPTY, &[field!(byte(1), sokoban_fields_needed)]),
    (Element::SOKOBAN_OBJECT, &[field!(byte(1), sokoban_objects_needed)]),
    (Element::DC_LANDMINE, &[field!(byte(1), use_diggable_landmines)]),
    (Element::EXIT_OPEN, &[field!(byte(1), exit_open_flash_playfield)]),
    (
        Element::MM_GRAY_BALL,
        &[field!(blob(1), max Settings::MAX_MM_BALL_CONTENTS, mm_ball_contents)],
    ),
    (Element::MM_LIGHTBALL, &[field!(word(1), lightball_score)]),
];

/// `ELEM`, after the number of `player_1` to `player_4`.
pub const PLAYER: &[Field<PlayerSettings>] = &[
    field!(byte(7), speed),
    field!(byte(8), gravity),
    field!(byte(9), start.enabled),
    field!(word(1), start.element),
    field!(byte(10), artwork.enabled),
    field!(word(2), artwork.element),
    field!(byte(11), explosion.enabled),
    field!(word(3), explosion.element),
    field!(byte(13), use_inventory),
    // The inventory's length, which the list states too.
    Field { tag: byte(14), get: never_written, set: |_, _, _| {} },
    field!(blob(1), max PlayerSettings::MAX_INVENTORY, inventory),
];

/// `CONF`, the forerunner of `ELEM`, after the number of `player_1`.
pub const OLD_PLAYER: &[Field<Settings>] = &[
    field!(byte(9), block_snap_field),
    field!(byte(13), continuous_snapping),
    field!(byte(1), players[0].speed),
    field!(byte(10), players[0].start.enabled),
    field!(word(1), players[0].start.element),
    field!(byte(11), players[0].artwork.enabled),
    field!(word(2), players[0].artwork.element),
    field!(byte(12), players[0].explosion.enabled),
    field!(word(3), players[0].explosion.element),
];

/// `NOTE`.
pub const ENVELOPE: &[Field<Envelope>] = &[
    field!(byte(1), width),
    field!(byte(2), height),
    field!(byte(3), autowrap),
    field!(byte(4), centered),
    field!(blob(1), max Envelope::MAX_LENGTH, text),
];

/// `CUSX`, before [`PAGE_COUNT`].
pub const CUSTOM: &[Field<CustomElement>] = &[
    field!(blob(1), max Level::MAX_NAME_LENGTH, description),
    Field {
        get: |custom| super::compat::stored_properties(custom).to_value(),
        ..field!(long(1), properties)
    },
    field!(byte(1), graphic.enabled),
    field!(word(1), graphic.element),
    field!(byte(2), access),
    field!(word(2), score),
    field!(word(3), count),
    field!(word(4), value.fixed),
    field!(word(5), value.random),
    field!(byte(3), use_last_value),
    field!(word(6), push_delay.fixed),
    field!(word(7), push_delay.random),
    field!(word(8), drop_delay.fixed),
    field!(word(9), drop_delay.random),
    field!(word(10), move_delay.fixed),
    field!(word(11), move_delay.random),
    field!(word(16), step_delay.fixed),
    field!(word(17), step_delay.random),
    field!(long(3), move_pattern),
    field!(byte(4), start_direction),
    field!(byte(5), speed),
    field!(word(12), digs),
    field!(word(13), leaves),
    field!(byte(6), leave_rule),
    field!(byte(7), slipperiness),
    field!(byte(8), explosion),
    field!(word(14), explosion_delay),
    field!(word(15), ignition_delay),
    field!(blob(2), content),
];

/// `CUSX`, after a [`PAGE_INDEX`].
pub const PAGE: &[Field<Page>] = &[
    field!(byte(2), can_change),
    events_from::<0>(long(1)),
    events_from::<32>(long(2)),
    field!(byte(3), trigger_players),
    field!(byte(4), trigger_sides),
    field!(long(3), trigger_pages),
    field!(word(1), target),
    field!(word(2), delay.fixed),
    field!(word(3), delay.random),
    field!(word(4), delay_unit),
    field!(word(5), trigger),
    field!(byte(6), explode),
    field!(byte(7), use_content),
    field!(byte(8), only_if_complete),
    field!(byte(9), use_random_percent),
    field!(byte(10), random_percent),
    field!(byte(11), replace),
    field!(byte(12), has_action),
    field!(byte(13), action.kind),
    field!(byte(14), action.operator),
    field!(word(6), action.argument),
    field!(word(7), action_element),
    field!(blob(1), content),
];

/// The field for 32 of a page's events, from number `FIRST`.
const fn events_from<const FIRST: u32>(tag: u8) -> Field<Page> {
    Field {
        tag,
        get: |page| Value::Number((page.events.as_u64() >> FIRST) as u32),
        set: |page, raw, _| {
            page.events |= EnumSet::from_u64_truncated(u64::from(raw.number()) << FIRST)
        },
    }
}

/// `GRPX`.
pub const GROUP: &[Field<Group>] = &[
    field!(blob(1), max Level::MAX_NAME_LENGTH, description),
    field!(byte(1), graphic.enabled),
    field!(word(1), graphic.element),
    field!(byte(2), choice),
    field!(blob(2), max Group::MAX_MEMBERS, members),
];

/// `EMPX`.
pub const EMPTY: &[Field<EmptySpace>] =
    &[field!(byte(1), graphic.enabled), field!(word(1), graphic.element)];
