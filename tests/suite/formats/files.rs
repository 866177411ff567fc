//! Single rules of the game's files.

use std::fs;

use rndtower::diag::Diagnostics;
use rndtower::element::Element;
use rndtower::format::{LevelInfo, fit_name, load_level, read_tape, write_level};
use rndtower::level::{Level, Page, Player, Version};
use rndtower::tape::{Devices, Mouse, Tape};

use super::{chunk, parsed};

fn refusal(change: impl FnOnce(&mut Level)) -> String {
    let mut level = Level::default();
    change(&mut level);
    write_level(&level).unwrap_err().message
}

#[test]
fn what_a_file_cannot_hold_is_refused() {
    let cell = |element| move |level: &mut Level| level.map.cells_mut()[65] = element;
    assert_eq!(
        refusal(cell(Element::BDX_ROCK)),
        "game version 4.3.8.2 does not have `bdx_rock` at 1,1"
    );
    assert!(refusal(cell(Element::FLAMES)).contains("only during play"));
    assert!(refusal(|level| level.customs[3].digs = Element::BDX_ROCK).contains("`bdx_rock`"));
    assert_eq!(refusal(|level| level.name = "x".repeat(33)), "the level's name has 33 characters");
    assert!(refusal(|level| level.author = "Ж".into()).contains("cannot show"));
    assert_eq!(
        refusal(|level| level.customs[0].pages = vec![Page::default(); 33]),
        "expected 1 to 32 change pages in `custom_1`, found 33"
    );
    let ancient = refusal(|level| {
        (level.game_version, level.customs[0].score) = (Version::new(3, 0, 0, 0), 1)
    });
    assert!(ancient.contains("renumber the events"));
    assert!(refusal(|level| level.groups[0].members.clear()).contains("found 0"));
}

#[test]
fn a_level_takes_its_definitions_from_the_nearest_template() {
    let group = tempfile::tempdir().unwrap();
    let path = group.path().join("set/001.level");
    let level = parsed(
        "use_template = true; legend { 't' = from_level_template }; element own {}; map {\n|.t|\n}",
    );
    fs::create_dir(group.path().join("set")).unwrap();
    fs::write(&path, write_level(&level).unwrap()).unwrap();
    let template = parsed("time = 5; element shared {}; map {\n|*o|\n}");
    fs::write(group.path().join("template.level"), write_level(&template).unwrap()).unwrap();

    let mut warnings = Diagnostics::new();
    assert_eq!(load_level(&path, &mut warnings).unwrap(), level);
    assert!(warnings.to_string().contains("no template.level"));

    fs::write(group.path().join("levelinfo.conf"), "level_group: true").unwrap();
    let loaded = load_level(&path, &mut Diagnostics::new()).unwrap();
    assert_eq!(loaded.customs, template.customs);
    assert_eq!(
        (loaded.map.cells(), loaded.settings.time),
        (&[Element::SAND, Element::ROCK][..], 100)
    );
}

#[test]
fn renumbering_reaches_relative_references() {
    let mut level =
        parsed("element custom_4 { when touching prev_ce_1: change to self }; map {\n|.|\n}");
    level.resolve_relative();
    level
        .elements_mut()
        .filter(|it| **it == Element::CUSTOM_3)
        .for_each(|it| *it = Element::CUSTOM_9);
    let page = &level.customs[3].pages[0];
    assert_eq!((page.trigger, page.target), (Element::CUSTOM_9, Element::CUSTOM_4));
    assert_eq!(level.elements().count(), level.elements_mut().count());
}

fn tape(start: &[u8], rest: &[&[u8]]) -> Tape {
    read_tape(&[start, &rest.concat()].concat(), "tape", &mut Diagnostics::new()).unwrap()
}

/// Seed 7, no date, and two entries.
const HEAD: &[u8] = &[0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 2];

#[test]
fn a_tape_of_version_1_0_has_no_diagonal_moves() {
    let tape = tape(b"ROCKSNDIAMONDS_TAPE_FILE_VERSION_1.0\n", &[HEAD, &[2 | 4, 3, 16, 0]]);
    assert_eq!((tape.seed, tape.keys_of(Player::One).as_str()), (7, "R3 U1 s1"));
}

#[test]
fn before_version_2_0_an_entry_waits_and_then_acts() {
    let head = chunk(b"HEAD", &[HEAD, &[0b101, 0, 0, 0, 0, 0, 0, 0]].concat());
    let tape = tape(
        b"ROCKSNDIAMONDS_TAPE_FILE_VERSION_1.2\n",
        &[&head, &chunk(b"BODY", &[1, 8, 5, 2, 0, 1])],
    );
    assert_eq!([Player::One, Player::Three].map(|it| tape.keys_of(it)), [".4 L1 R1", ".4 D1 .1"]);
    assert_eq!(tape.engine_version, Version::new(1, 2, 0, 0));
}

#[test]
fn the_mouse_follows_the_keys() {
    let head = chunk(b"HEAD", &[HEAD, &[1, 2, 0, 1, 4, 2, 0, 0]].concat());
    let tape =
        tape(b"RND1\0\0\0\0TAPE", &[&head, &chunk(b"BODY", &[2, 9, 8, 1, 5, 0, 9, 8, 0, 1])]);
    assert_eq!((tape.devices, tape.solved), (Devices::KeysAndMouse, true));
    assert_eq!(tape.keys_of(Player::One), "R5 .1");
    assert_eq!(tape.runs[0].input.mouse, Mouse { x: 9, y: 8, button: 1 });
}

#[test]
fn a_level_set_is_read_in_either_encoding() {
    let latin_1 = b"name: B\xf6hm # a comment\r\nlevels = 3\nlevels 4\nauthor: a \\\nb\n";
    let utf_8 = "\u{feff}# The mark does no harm here.\nname: Böhm\nlevels: 4\nauthor: a b";
    for info in [latin_1, utf_8.as_bytes()].map(LevelInfo::from_bytes) {
        assert_eq!(
            ["name", "levels", "author"].map(|key| info.get(key).unwrap()),
            ["Böhm", "4", "a b"]
        );
    }
}

#[test]
fn a_level_set_holds_a_text_or_refuses_it() {
    let written = |name: &str| LevelInfo::new(name, "me", 2).to_bytes();
    for (name, read) in [("Zoë’s — …", "Zoë's - ..."), ("Ã«", "Ã«")] {
        assert_eq!(LevelInfo::from_bytes(&written(name).unwrap()).get("name"), Some(read));
    }
    assert!(written(&"9".repeat(990)).is_ok());
    for name in ["No. #1", "a\nlevels: 99", "塔", "a \\", &"9".repeat(991)] {
        assert!(written(name).is_err(), "{name}");
    }
    let mut info = LevelInfo::default();
    info.set("a: b", 1);
    assert!(info.to_bytes().is_err());
    assert_eq!(fit_name(&"é…".repeat(20)), "é...".repeat(8));
}
