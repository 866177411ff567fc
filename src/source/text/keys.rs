//! The `key = value` lines of each kind of block, in the order in which they are printed.

use enumset::EnumSet;

use super::names::Names;
use super::value::{Limited, Value, unless_unused};
use super::{Resolver, Result};
use crate::model::element::Property;
use crate::model::level::{
    CustomElement, EmptySpace, Envelope, Event, Group, Level, Page, PlayerSettings, Settings,
};
use crate::source::syntax::Cursor;

/// One row of a table that both parser and printer follow.
pub(super) struct Key<T> {
    pub name: &'static str,
    pub differs: fn(&T, &T) -> bool,
    pub print: fn(&T, &Names) -> String,
    pub parse: fn(&mut T, &mut Cursor<'_>, Resolver<'_>) -> Result<()>,
}

macro_rules! key {
    ($member:ident) => {
        key!($member as stringify!($member))
    };
    ($member:ident as $name:expr) => {
        Key {
            name: $name,
            differs: |a, b| a.$member != b.$member,
            print: |owner, names| Value::print(&owner.$member, names),
            parse: |owner, cursor, resolve| {
                Value::parse(cursor, resolve).map(|it| owner.$member = it)
            },
        }
    };
    ($member:ident, max $max:expr) => {
        Key {
            name: stringify!($member),
            differs: |a, b| a.$member != b.$member,
            print: |owner, names| Limited::print(&owner.$member, names),
            parse: |owner, cursor, resolve| {
                Limited::parse($max, cursor, resolve).map(|it| owner.$member = it)
            },
        }
    };
    ($name:literal is $flag:path, in $set:ident) => {
        Key {
            name: $name,
            differs: |a, b| a.$set.contains($flag) != b.$set.contains($flag),
            print: |owner, _| owner.$set.contains($flag).to_string(),
            parse: |owner, cursor, _| {
                owner.$set =
                    if cursor.boolean()? { owner.$set | $flag } else { owner.$set - $flag };
                Ok(())
            },
        }
    };
}

/// A line for each key of `table` in which `owner` differs from `default`.
pub(super) fn changed<T>(table: &[Key<T>], owner: &T, default: &T, names: &Names) -> Vec<String> {
    let keys = table.iter().filter(|key| (key.differs)(owner, default));
    keys.map(|key| format!("{} = {}", key.name, (key.print)(owner, names))).collect()
}

pub(super) const LEVEL: &[Key<Level>] = &[
    key!(game_version),
    key!(name, max Level::MAX_NAME_LENGTH),
    key!(author, max Level::MAX_NAME_LENGTH),
];

pub(super) const SETTINGS: &[Key<Settings>] = &[
    key!(engine),
    key!(time),
    key!(count_steps),
    key!(gems_needed),
    key!(auto_count_gems),
    key!(random_seed),
    key!(wind),
    key!(use_template),
    key!(time_score),
    key!(time_score_base),
    key!(rate_time_over_score),
    key!(solved_by_one_player),
    key!(em_slippery_gems),
    key!(em_explodes_by_fire),
    key!(can_move_into_acid),
    key!(sniksnak_deadly),
    key!(electron_deadly),
    key!(auto_exit_sokoban),
    key!(sokoban_fields_needed),
    key!(sokoban_objects_needed),
    key!(block_last_field),
    key!(sp_block_last_field),
    key!(block_snap_field),
    key!(continuous_snapping),
    key!(can_pass_to_walkable),
    key!(instant_relocation),
    key!(shifted_relocation),
    key!(lazy_relocation),
    key!(finish_dig_collect),
    key!(keep_walkable_ce),
    key!(emerald_score),
    key!(diamond_score),
    key!(pearl_score),
    key!(crystal_score),
    key!(bug_score),
    key!(spaceship_score),
    key!(yamyam_score),
    key!(robot_score),
    key!(pacman_score),
    key!(nut_score),
    key!(dynamite_score),
    key!(key_score),
    key!(shield_score),
    key!(slurp_score),
    key!(extra_time_score),
    key!(lenses_score),
    key!(magnifier_score),
    key!(lightball_score),
    key!(bd_extra_diamond_score),
    key!(amoeba_content),
    key!(amoeba_speed),
    key!(grow_into_diggable),
    key!(yamyam_contents, max Settings::MAX_CONTENTS),
    key!(wheel_time),
    key!(magic_wall_time),
    key!(timegate_time),
    key!(light_time),
    key!(shield_normal_time),
    key!(shield_deadly_time),
    key!(extra_time),
    key!(time_orb_time),
    key!(lenses_time),
    key!(magnifier_time),
    key!(game_of_life),
    key!(biomaze),
    key!(android_move_time),
    key!(android_clone_time),
    key!(android_clones, max Settings::MAX_ANDROID_CLONES),
    key!(ball_time),
    key!(ball_random),
    key!(ball_active),
    key!(ball_contents, max Settings::MAX_CONTENTS),
    key!(mm_ball_contents, max Settings::MAX_MM_BALL_CONTENTS),
    key!(use_spring_bug),
    key!(use_time_orb_bug),
    key!(use_life_bugs),
    key!(em_use_moves_not_seconds),
    key!(em_magic_wall_behavior),
    key!(em_use_emerald_dash_engine),
    key!(bd_slippery_prefer_left),
    key!(dc_keep_wall_content),
    key!(dc_no_timeout_with_shield),
    key!(dc_limit_max_shield_time),
    key!(dc_amoeba_behavior),
    key!(use_diggable_landmines),
    key!(exit_open_flash_playfield),
];

/// These stand among the settings, for all players or after `player_N.` for one.
pub(super) const PLAYER: &[Key<PlayerSettings>] = &[
    key!(speed),
    key!(gravity),
    key!(start as "start_element"),
    key!(artwork),
    key!(explosion as "explodes_like"),
    Key {
        name: "inventory",
        differs: |a, b| (a.use_inventory, &a.inventory) != (b.use_inventory, &b.inventory),
        print: |player, names| unless_unused(player.use_inventory, player.inventory.print(names)),
        parse: |player, cursor, resolve| {
            player.use_inventory = !cursor.eat("unused");
            player.inventory = Limited::parse(PlayerSettings::MAX_INVENTORY, cursor, resolve)?;
            Ok(())
        },
    },
];

pub(super) const ENVELOPE: &[Key<Envelope>] =
    &[key!(width), key!(height), key!(autowrap), key!(centered)];

/// This property is on by default, so it has a key of its own rather than appearing in every list.
const ACID: Property = Property::CanMoveIntoAcid;

pub(super) const CUSTOM: &[Key<CustomElement>] = &[
    key!(description, max Level::MAX_NAME_LENGTH),
    key!(graphic),
    Key {
        name: "properties",
        differs: |a, b| a.properties - ACID != b.properties - ACID,
        print: |custom, names| (custom.properties - ACID).print(names),
        parse: |custom, cursor, resolve| {
            custom.properties = (custom.properties & ACID) | EnumSet::parse(cursor, resolve)?;
            Ok(())
        },
    },
    key!("can_move_into_acid" is ACID, in properties),
    key!(access),
    key!(score),
    key!(count),
    key!(value),
    key!(use_last_value),
    key!(push_delay),
    key!(drop_delay),
    key!(move_delay),
    key!(step_delay),
    key!(move_pattern),
    key!(start_direction),
    key!(speed),
    key!(digs),
    key!(leaves),
    key!(leave_rule),
    key!(slipperiness),
    key!(explosion),
    key!(explosion_delay),
    key!(ignition_delay),
    key!(content),
];

/// The fields of a page that its sentence does not express.
pub(super) const PAGE: &[Key<Page>] = &[
    key!("direct_action" is Event::ByDirectAction, in events),
    key!("other_action" is Event::ByOtherAction, in events),
    key!(delay),
    key!(delay_unit),
    key!(trigger),
    key!(trigger_sides),
    key!(trigger_players),
    key!(trigger_pages),
    key!(target),
    key!(explode),
    key!(use_content),
    key!(content),
    key!(replace),
    key!(only_if_complete),
    key!(use_random_percent),
    key!(random_percent),
    key!(action),
    key!(action_element),
];

pub(super) const GROUP: &[Key<Group>] = &[
    key!(description, max Level::MAX_NAME_LENGTH),
    key!(graphic),
    key!(choice),
    key!(members, max Group::MAX_MEMBERS),
];

pub(super) const EMPTY: &[Key<EmptySpace>] = &[key!(graphic)];

/// The keys of all blocks.
pub(crate) fn key_names() -> Vec<&'static str> {
    fn of<T>(table: &[Key<T>]) -> Vec<&'static str> {
        table.iter().map(|key| key.name).collect()
    }
    [of(SETTINGS), of(PLAYER), of(CUSTOM), of(PAGE), of(GROUP), of(ENVELOPE)].concat()
}
