//! Files as people save them give the same set as clean ones.

use super::{BUILD, LAYOUTS};
use crate::support::{Folder, rndtower};

type Save = fn(&str) -> Vec<u8>;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
}

const WAYS: [(&str, Save); 10] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.chars().map(|c| if c == '€' { 0x80 } else { c as u8 }).collect()),
    ("accents apart", |text| text.replace('é', "e\u{301}").into()),
    ("tabs", |text| text.replace("\n    ", "\n\t").replace(" = ", "\t=\t").into()),
    ("trailing spaces", |text| text.replace('\n', " \t \n").into()),
    ("no last newline", |text| text.trim_end().into()),
];

/// Saves each text file in each way, and expects the same `out` from `command`.
fn assert_all_ways_agree(folder: &Folder, command: &str) {
    let mut sources = folder.files("");
    sources.retain(|name, _| !name.ends_with(".png"));
    folder.ok(command);
    let clean = folder.files("out");
    for (way, save) in WAYS {
        sources
            .iter()
            .for_each(|(name, text)| folder.write(name, &save(str::from_utf8(text).unwrap())));
        std::fs::remove_dir_all(folder.path("out")).unwrap();
        assert_eq!(folder.ok(command).stderr, "", "{way}");
        assert!(folder.files("out") == clean, "{way}");
    }
}

#[test]
fn each_kind_of_project_in_each_encoding() {
    for layout in LAYOUTS {
        let folder = Folder::starter(layout);
        folder.edit("tower.toml", "\"My ", "\"Café ");
        if layout == "tower" {
            let rooms = folder.text("chunks/rooms.chunk").replace('?', "é").replace('~', "€");
            folder.write("chunks/rooms.chunk", &(rooms + "legend { '€' = wall_slippery }\n"));
        }
        assert_all_ways_agree(&folder, BUILD);
        assert!(folder.level("out/001.level").name.starts_with("Café "));
    }
}

#[test]
fn a_text_level_in_each_encoding() {
    let text = "name = \"Café\"\nlegend { 'é' = nut; '€' = rock }\nmap {\n    |@é€|\n}\n";
    assert_all_ways_agree(&Folder::with(&[("a.rnd", text)]), "convert a.rnd out/a.level");
}

/// Expects the same set from `layout`'s starter after `change`.
fn assert_same_after(layout: &str, change: impl Fn(&Folder)) {
    let (clean, changed) = (Folder::starter(layout), Folder::starter(layout));
    change(&changed);
    clean.ok(BUILD);
    assert_eq!(changed.ok(BUILD).stderr, "");
    assert!(changed.files("out") == clean.files("out"));
}

fn to_upper_case(folder: &Folder, file: &str, words: &str) {
    for word in words.split(' ') {
        let text = folder.text(file);
        assert!(text.contains(word), "{file} has no {word}");
        folder.write(file, &text.replace(word, &word.to_uppercase()));
    }
}

#[test]
fn words_in_another_letter_case() {
    assert_same_after("tower", |folder| {
        to_upper_case(
            folder,
            "tower.toml",
            "name chunks [tower] select random [level] time gems_needed",
        );
        to_upper_case(
            folder,
            "chunks/rooms.chunk",
            "legend chunk role start exit emerald weight most",
        );
    });
    assert_same_after("stitch", |folder| {
        to_upper_case(folder, "tower.toml", "stitch rooms sand bug\" least boss fill element");
        to_upper_case(
            folder,
            "rooms.json",
            "path colors type wall tex sand kill location spawn boss",
        );
    });
}

#[test]
fn symbols_beyond_latin_1() {
    assert_same_after("tower", |folder| {
        let rooms = folder.text("chunks/rooms.chunk").replace('?', "❤\u{fe0f}").replace('~', "岩");
        folder.write("chunks/rooms.chunk", &(rooms + "legend { '岩' = wall_slippery }"));
    });
}

#[test]
fn paths_from_another_system() {
    assert_same_after("tower", |folder| {
        folder.write("Mes sale\u{301}s/a b/ROOMS.CHUNK", &folder.read("chunks/rooms.chunk"));
        folder.edit("tower.toml", "[\"chunks\"]", r"['.\mes salés\A B']");
    });
    assert_same_after("stitch", |folder| {
        folder.write("é é/Rooms.PNG", &folder.read("rooms.png"));
        folder.edit("rooms.json", "\"rooms.png", r#""é é\\rooms.png"#);
    });
    let folder = Folder::with(&[]);
    assert_eq!(rndtower(&folder.path(""), ["new", "é é", "--layout", "stitch"]).status, 0);
    assert_eq!(rndtower(&folder.path(""), ["build", "é é/tower.toml", "-o", "ü ü"]).status, 0);
    assert!(folder.files("ü ü").contains_key("tapes/001.tape"));
}

#[cfg(unix)]
#[test]
fn what_editors_leave_beside_a_chunk_file() {
    assert_same_after("tower", |folder| {
        folder.write("chunks/._rooms.chunk", b"\0\x05\x16\x07");
        folder.write("chunks/rooms.chunk~", "old");
        std::os::unix::fs::symlink("me@host.1", folder.path("chunks/.#rooms.chunk")).unwrap();
    });
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    let (rooms, row) = ("chunks/rooms.chunk", "|.*. @  .*.|");
    for (file, from, to, cause, fix) in [
        (rooms, row, "|.*. @\t.*.|", "a tab in a map row", "one space for each"),
        (rooms, row, "|.*. @ .*.|", "a row of 10 cells, found 9", "the same number"),
        (rooms, row, "|.*. @\u{a0} .*.|", "the legend has no", "only looks like a space"),
        (rooms, "chunk summit", "chunk porch", "two chunks are named `porch`", "rename"),
        (rooms, "weight =", "wieght =", "found `wieght`", "did you mean `weight`?"),
        ("tower.toml", "select", "selct", "unknown key `selct`", "did you mean `select`?"),
        ("tower.toml", "author", "Name", "`name` is set twice", "remove one"),
        ("tower.toml", "[\"chunks", "[\".\\chunks", "escape", "single quotes"),
    ] {
        let folder = Folder::starter("tower");
        folder.edit(file, from, to);
        folder.run(BUILD).says(2, &[cause, fix, file]);
    }
}
