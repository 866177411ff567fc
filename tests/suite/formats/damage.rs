//! Damaged and foreign files.

use rndtower::diag::{Diagnostic, Diagnostics, Source};
use rndtower::element::Element;
use rndtower::format::{read_level, read_tape, write_level, write_tape};
use rndtower::level::Level;
use rndtower::text;

use super::{chunk, generated, parsed};

const SAMPLE: &str = "
    emerald_score = 3
    map {
        |@.*|
    }
    envelope 1 { \"Hello\" }
    element fuse { when impact: change area to [_ _ _, _ rock _, _ _ _], set CE value = CE score of loot { delay = 1 } }
    group loot { members = rock, fuse; unknown field 63 = \"01\" }
";

/// Cuts `file` at every length and changes every byte. An error must say where it is.
pub fn try_every_damage(file: &[u8], read: impl Fn(&[u8]) -> Result<(), Diagnostic>) {
    let mut errors = 0;
    for at in 0..file.len() {
        let changed =
            [0, 0xff, file[at] ^ 1].map(|byte| [&file[..at], &[byte], &file[at + 1..]].concat());
        for bytes in changed.iter().map(Vec::as_slice).chain([&file[..at]]) {
            if let Err(error) = read(bytes) {
                errors += 1;
                // Within the signature, a file may pass for another game's.
                assert!(at < 40 || error.message.contains("byte "), "{error}");
            }
        }
    }
    assert!(errors > file.len() / 2, "only {errors} errors");
}

fn sample() -> Vec<u8> {
    write_level(&parsed(SAMPLE)).unwrap()
}

/// The messages for `bytes`, and the level if it can be read.
fn outcome(bytes: &[u8], name: &str) -> (String, Option<Level>) {
    let mut diagnostics = Diagnostics::new();
    let level = read_level(bytes, name, &mut diagnostics);
    let level = diagnostics.keep(level);
    (diagnostics.to_string(), level)
}

fn with(file: &[u8], name: &[u8; 4], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = file.windows(4).position(|window| window == name).unwrap() + offset;
    [&file[..at], bytes, &file[at + bytes.len()..]].concat()
}

#[test]
fn whatever_can_still_be_read_can_be_printed() {
    try_every_damage(&sample(), |bytes| {
        let mut level = read_level(bytes, "level", &mut Diagnostics::new())?;
        level.date = None;
        super::assert_same(&parsed(&text::print(&level)), &level, bytes);
        Ok(())
    });
}

#[test]
fn no_damage_to_a_tape_causes_a_panic() {
    let file = write_tape(&generated::tape(3)).unwrap();
    try_every_damage(&file, |bytes| read_tape(bytes, "tape", &mut Diagnostics::new()).map(drop));
}

#[test]
fn a_tape_cannot_change_its_players_after_their_keys() {
    let mut file = write_tape(&generated::tape(3)).unwrap();
    file.extend(b"HEAD\0\0\0\x14");
    file.extend([0; 20]);
    let error = read_tape(&file, "tape", &mut Diagnostics::new()).unwrap_err();
    assert!(error.message.contains("chunk HEAD") && error.message.contains("after the chunk BODY"));
}

#[test]
fn no_damage_to_text_causes_a_panic() {
    let mut errors = 0;
    for at in 0..SAMPLE.len() {
        for insert in ["", "\n", "é", "{", "}", ",", "\"", "|", " 99999999999 ", "-"] {
            let source = Source::new("f", &[&SAMPLE[..at], insert, &SAMPLE[at + 1..]].concat());
            match text::parse(&source, &mut Diagnostics::new()) {
                Ok(level) => drop(write_level(&level).unwrap()),
                Err(error) => errors += usize::from(error.to_string().starts_with("error")),
            }
        }
    }
    assert!(errors > SAMPLE.len());
}

#[test]
fn damage_is_an_error_with_its_chunk_and_offset() {
    let file = sample();
    let cases = [
        file[..file.len() - 3].to_vec(),
        file[..110].to_vec(),
        file[..108].to_vec(),
        with(&file, b"INFO", 9, &[0, 4]),
        with(&file, b"INFO", 9, &[0, 200]),
        with(&file, b"NOTE", 11, &[1, 0]),
        with(&file, b"GRPX", 8, &[0, 4]),
        [&file[..], &chunk(b"CUSX", &[1, 104, 9, 1, 1, 5, 2, 1])].concat(),
        [&file[..], &chunk(b"CUS1", &[0, 2, 1, 104, 0, 0, 0, 0])].concat(),
        b"ROCKSNDIAMONDS_LEVEL_FILE_VERSION_1.4\r\n".to_vec(),
        b"RND1\0\0\0\0TAPE".to_vec(),
        b"hello".to_vec(),
        Vec::new(),
    ];
    let messages = cases.map(|bytes| match outcome(&bytes, "001.level") {
        (message, None) => message,
        (message, Some(_)) => panic!("it was read: {message}"),
    });
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn what_the_game_tolerates_is_a_warning() {
    let file = sample();
    let cases = [
        with(&file, b"BODY", 8, &[0x40, 0]),
        [&file[..], b"\x1a\x1a"].concat(),
        [&file[..], &chunk(b"NOTZ", b"new")].concat(),
        [&file[..], &chunk(b"DATE", b"12345")].concat(),
        [&file[..], &chunk(b"CUSX", &[0, 4, 9, 1])].concat(),
        [&file[..], &chunk(b"CUSX", &[1, 105, 0x42, 0, 5])].concat(),
        [&file[..], &chunk(b"GRPX", &[2, 113, 0xc2, 0, 0])].concat(),
    ];
    let outcomes = cases.map(|bytes| outcome(&bytes, "001.level"));
    assert!(outcomes.iter().all(|(_, level)| level.is_some()));
    assert_eq!(outcomes[0].1.as_ref().unwrap().map.cells()[0], Element::UNKNOWN);
    let own = |(message, _): (String, _)| {
        message.split("\n\n").filter(|it| !it.contains("field 63")).collect::<String>()
    };
    insta::assert_snapshot!(outcomes.map(own).join("\n"));
}

#[test]
fn files_of_other_games_are_refused_by_name() {
    let mut emerald_mine = vec![0; 2172];
    emerald_mine[2106..2110].copy_from_slice(b"\xff600");
    let mut old_emerald_mine = vec![0; 2106];
    old_emerald_mine[1983] = 116;
    let cases: [(&[u8], &str, &str); 10] = [
        (&emerald_mine, "001.level", "an Emerald Mine"),
        (&old_emerald_mine, "aa0", "an Emerald Mine"),
        (&[0; 111 * 1536], "001.level", "a Supaplex"),
        (&[0; 9], "set/LEVELS.DAT", "a Supaplex"),
        (b"; a cave set\n[BDCFF]\n", "001.level", "a Boulder Dash"),
        (b"\x01\x02", "caves.gds", "a Boulder Dash"),
        (b"MMII\0\0\0\0CAVE", "001.level", "a Mirror Magic"),
        (b"MIRRORMAGIC_LEVEL_FILE_VERSION_1.4\n", "001.level", "a Mirror Magic"),
        (b"DC2Win95", "001.level", "a Diamond Caves"),
        (b"#@$.#", "puzzles.xsb", "a Sokoban"),
    ];
    for (bytes, name, game) in cases {
        let (message, _) = outcome(bytes, name);
        assert!(message.starts_with(&format!("error: {name} is {game} file")), "{message}");
    }
}
