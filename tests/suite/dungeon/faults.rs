//! Requests that are refused, and what the designer is told.

use rndtower::diag::ErrorKind;

use super::{block, try_build, try_dungeon};
use crate::support::picture;

#[track_caller]
pub fn assert_refused(keys: &str, chunks: &str, parts: &[&str]) -> ErrorKind {
    let error = try_dungeon(keys, chunks).0.map(drop).unwrap_err();
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
    error.kind()
}

#[test]
fn what_cannot_fit_is_refused_with_the_numbers() {
    let parts = ["40 rooms do not fit", "29 × 16", "128 × 128", "4 × 7", "22", "tower.toml:3"];
    assert_eq!(assert_refused("rooms = 40", "", &parts), ErrorKind::BadInput);
    assert_eq!(assert_refused("rooms = 22", "", &["no walk found 22"]), ErrorKind::CheckFailed);
    assert_refused("block = [9, 9]", "", &["83 × 65", "1 × 1"]);
    assert_refused("rooms = 3", "", &["at least 4 rooms"]);
    assert_refused("grid = [4, 7]\nblock = [1, 1]", "", &["4 × 7", "5 × 5"]);
    assert_refused("rooms = 80\nblock = [1, 1]", "", &["custom elements, and a level has 256"]);
}

#[test]
fn faulty_keys_are_named() {
    assert_refused("grid = 9", "", &["a width and a height", "grid = [9, 7]"]);
    assert_refused("block = [0, 2]", "", &["from 1 to"]);
    assert_refused("walls = \"stele\"", "", &["did you mean `steel`"]);
    assert_refused("walls = \"none.png\"", "", &["cannot read"]);
    assert_refused("floor_patterns = [\"strips\"]", "", &["did you mean `stripes`"]);
}

#[test]
fn faulty_layouts_and_waves_are_named() {
    let blank = |head, keys| block(head, keys, (9, 7), |_, _| '.');
    assert_refused("", "wave a { }", &["wave `a` has no rows"]);
    assert_refused("", &blank("wave a", "").repeat(2), &["two waves are named `a`"]);
    assert_refused("", &blank("wave a", "difficulty = 4"), &["1 to 3"]);
    assert_refused("", &blank("wave a", "paving = plain"), &["a wave's setting"]);
    assert_refused("", &blank("layout a", "room = bos"), &["did you mean `boss`"]);
    assert_refused("", &blank("layout a", "").replacen('.', "@", 1), &["a player too many"]);
    assert_refused("", &blank("layout a", "").replacen('.', "Z", 1), &["the legend has no 'Z'"]);
    assert_refused("", "element threshold { }", &["cannot walk over `threshold`"]);
}

#[test]
fn a_sheet_must_be_a_whole_png_of_seven_by_seven_tiles() {
    let whole = picture(224, 224);
    let cases = [
        (&picture(256, 192)[..], "256 × 192"),
        (&whole[..60], "not a whole PNG"),
        (b"GIF", "not a whole PNG"),
    ];
    for (bytes, part) in cases {
        let error = try_build("[dungeon]\nwalls = \"w.png\"", &[("w.png", bytes)]).0.unwrap_err();
        assert!(error.to_string().contains(part), "{error}");
    }
}
