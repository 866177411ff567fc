//! The keys of `levelinfo.conf` that game 4.4.2 reads, and the values that suit a compiled set.

use super::LevelInfo;
use super::level_info::with_number;
use crate::diag::Diagnostic;

#[derive(Clone, Copy)]
enum Values {
    Text,
    /// A text in which `%d` stands for the level's number.
    Pattern,
    Number,
    Flag,
    /// A flag that has this effect when it is on.
    Off(&'static str),
    /// Any value but the first text has the effect that the second describes.
    Only(&'static str, &'static str),
    /// Any value has this effect.
    None(&'static str),
}

const KEYS: &[(&str, Values)] = &[
    (
        "identifier name name_sorting author year program_title program_copyright \
         program_company imported_from imported_by tested_by graphics_set graphics_set.old \
         graphics_set.new graphics_set.ecs graphics_set.aga sounds_set sounds_set.default \
         sounds_set.lowpass music_set file_identifier text.main.name text.main.team \
         text.main.levels text.main.scores text.main.editor text.main.info text.main.game \
         text.main.setup text.main.quit text.title.names text.title.levels text.title.levelnr \
         text.title.scores text.title.info text.title.setup",
        Values::Text,
    ),
    ("empty_level_name", Values::Pattern),
    ("sort_priority bd_initial_lives bd_maximum_lives bd_bonus_life_score", Values::Number),
    (
        "level_group_empty readonly force_level_name handicap time_limit skip_levels skip_intros \
         use_emc_tiles info_screens_from_main replay_with_old_engine bd_use_krissz_engine \
         em_use_emerald_dash_engine",
        Values::Flag,
    ),
    ("level_group", Values::Off("makes the game look for sets in the folder, and not for levels")),
    ("latest_engine", Values::Off("makes the game play by other rules than were checked")),
    ("filetype", Values::Only("rnd", "makes the game read the levels as another game's")),
    ("filename", Values::Only("%03d.level", "makes the game look for the levels in other files")),
    ("levels first_level", Values::None("follows from the floors")),
    ("special_flags", Values::None("is for the levels of other games")),
    ("include", Values::None("names a file that the set does not have")),
];

/// Checks a key that a designer adds to a compiled set.
pub(crate) fn check_set_key(key: &str, value: &str) -> Result<(), Diagnostic> {
    let all =
        || KEYS.iter().flat_map(|&(keys, values)| keys.split(' ').map(move |it| (it, values)));
    let Some((_, values)) = all().find(|(known, _)| *known == key) else {
        let error = Diagnostic::error(format!("the game has no key `{key}` for a set"));
        return Err(error.hint("remove it").suggest(key, all().map(|(known, _)| known)));
    };
    let is_one_of = |words: &[&str]| words.iter().any(|it| value.eq_ignore_ascii_case(it));
    let (is_on, is_off) =
        (is_one_of(&["true", "yes", "on", "1"]), is_one_of(&["false", "no", "off", "0"]));
    let expected =
        |what| Diagnostic::error(format!("expected {what} for `{key}`, found {value:?}"));
    let spoils = |how| Diagnostic::error(format!("`{key}` {how}")).hint("remove it from [set]");
    Err(match values {
        Values::Pattern if with_number(value, 1).is_none() => {
            expected("at most one `%d`, and no other `%`,").hint("the game puts the number there")
        }
        Values::Number if value.parse::<i32>().is_err() => {
            expected("a whole number").hint("write it in digits")
        }
        Values::Flag | Values::Off(_) if !is_on && !is_off => {
            expected("`true` or `false`").hint("write one of them, without quotes")
        }
        Values::Off(how) if is_on => spoils(how),
        Values::Only(usual, how) if !is_one_of(&[usual]) => spoils(how),
        Values::None(how) => spoils(how),
        _ => return LevelInfo::check_value(key, value),
    })
}
