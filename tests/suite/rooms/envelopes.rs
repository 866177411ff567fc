//! A room's own envelope text.

use rndtower::grid::Pos;
use rndtower::level::Level;

use super::{assert_refused, built, custom_at};
use crate::support::Folder;

/// A column of rooms, each with an envelope of its text and a door that waits for that envelope.
fn column(texts: &[&str], more: &str) -> Folder {
    let room = |(index, text): (usize, &&str)| {
        format!(
            "chunk r{index} {{ envelope {{ \"{text}\" }}
                element door {{ when player collects envelope_1: change to sand }}
                legend {{ '?' = envelope_1; 'd' = door }}\n|?d.|\n}}\n"
        )
    };
    let chunks: String = texts.iter().enumerate().map(room).collect();
    let rows: String = (0..texts.len()).map(|index| format!("['r{index}'], ")).collect();
    let start = "chunk s { role = start\n|E@.|\n}";
    Folder::project(&(chunks + start), &format!("[tower]\nrows = [{rows}['s']]\n{more}"))
}

pub fn text_at(level: &Level, x: i32, y: i32) -> &str {
    &level.envelopes[level.map[Pos::new(x, y)].envelope_number().unwrap() - 1].text
}

#[test]
fn each_room_shows_its_own_text() {
    let texts = ["north", "south", "north", "east", "south"];
    let level = built(&column(&texts, "[level]\nenvelope_1 = 'welcome'"));
    assert_eq!(level.envelopes[0].text, "welcome");
    for (y, text) in (1..).zip(texts) {
        assert_eq!(text_at(&level, 1, y), text);
        assert_eq!(custom_at(&level, 2, y).pages[0].trigger, level.map[Pos::new(1, y)]);
    }
}

#[test]
fn a_fifth_text_names_the_rooms_that_clash() {
    let folder = column(&["a", "b", "c", "d", "e"], "");
    assert_refused(&folder, &["none is left for `r4`", "`r0`", "`r1`", "`r2`", "`r3`"]);
    folder.edit("tower.toml", "['r1'], ", "");
    assert_eq!(text_at(&built(&folder), 1, 4), "e");
}

#[test]
fn an_envelope_without_text_shows_no_other_room_s() {
    let folder = column(&["a", "b"], "");
    folder.edit("rooms.chunk", "envelope { \"b\" }", "");
    let level = built(&folder);
    assert_eq!([text_at(&level, 1, 1), text_at(&level, 1, 2)], ["a", ""]);
}

#[test]
fn a_room_that_is_too_hard_for_the_floor_takes_no_envelope() {
    let room = |level| {
        format!(
            "chunk r{level} {{ difficulty = {level}; envelope {{ \"{level}\" }}
            legend {{ '?' = envelope_1 }}\n|?..|\n}}\n"
        )
    };
    let ends = "chunk s { role = start\n|.@.|\n}\nchunk e { role = exit\n|.E.|\n}\n";
    let folder = Folder::project(
        &(ends.to_owned() + &[1, 2, 3, 4, 5].map(room).concat()),
        "[tower]\ndifficulty = 4",
    );
    built(&folder);
    folder.edit("tower.toml", "4", "5");
    assert_refused(&folder, &["none is left for `r5`"]);
}
