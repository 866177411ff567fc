//! Other people's levels and tapes, beside what the game made of them.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Source};
use rndtower::element::{Element, Property};
use rndtower::format::{
    LevelInfo, load_level, load_tape, read_level, read_tape, write_level, write_tape,
};
use rndtower::level::Level;
use rndtower::text;

use super::assert_same;
use crate::support::{corpus, files_under};

/// Each file in a folder `original`, with its twin in `resaved` if it has one.
fn twins(extension: &str) -> Vec<(PathBuf, PathBuf)> {
    let twin = |path: PathBuf| {
        let folder = path.parent().filter(|folder| folder.ends_with("original"))?;
        let resaved = folder.with_file_name("resaved").join(path.file_name()?);
        resaved.exists().then_some((path, resaved))
    };
    files_under(&corpus(), extension).into_iter().filter_map(twin).collect()
}

fn level(path: &std::path::Path) -> Level {
    let mut warnings = Diagnostics::new();
    let level = load_level(path, &mut warnings).unwrap();
    assert_eq!(warnings.to_string(), "");
    level
}

#[test]
#[ignore = "needs the corpus"]
fn an_original_level_reads_as_its_resaved_twin() {
    let twins = twins(".level");
    assert!(twins.len() >= 55, "only {} twins", twins.len());
    for (original, resaved) in twins {
        let (mut found, expected) = (level(&original), level(&resaved));
        (found.game_version, found.date) = (expected.game_version, expected.date);
        assert_same(&found, &expected, original);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_level_survives_text_and_writing() {
    for path in files_under(&corpus(), ".level") {
        let mut level = level(&path);
        level.upgrade();
        level.date = None;
        let source = Source::new("again.rnd", &text::print(&level));
        assert_same(&text::parse(&source, &mut Diagnostics::new()).unwrap(), &level, &path);
        let again = read_level(&write_level(&level).unwrap(), "again", &mut Diagnostics::new());
        assert_same(&again.unwrap(), &level, path);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_original_tape_has_the_keys_of_its_resaved_twin() {
    let twins = twins(".tape");
    assert!(twins.len() >= 50, "only {} twins", twins.len());
    for (original, resaved) in twins {
        let [found, expected] =
            [&original, &resaved].map(|path| load_tape(path, &mut Diagnostics::new()).unwrap());
        assert_same(&(found.seed, &found.runs), &(expected.seed, &expected.runs), &original);
        let again = read_tape(&write_tape(&found).unwrap(), "again", &mut Diagnostics::new());
        assert_same(&again.unwrap(), &found, original);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_latin_1_level_set_keeps_its_umlauts() {
    let info = LevelInfo::load(&corpus().join("niko_boehm/original/levelinfo.conf")).unwrap();
    assert_eq!((info.get("author"), info.get("levels")), (Some("Niko Böhm"), Some("40")));
}

#[test]
#[ignore = "needs the corpus, and the game's table of elements beside it"]
fn every_element_has_the_games_token_and_properties() {
    let table = std::fs::read_to_string(corpus().join("../elements.tsv")).unwrap();
    assert_eq!(table.lines().count() - 1, Element::COUNT);
    for (element, row) in Element::all().zip(table.lines().skip(1)) {
        let [_, token, properties] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let numbered_repeat = token.ends_with("char_unused") && element.token().starts_with(token);
        assert!(numbered_repeat || element.token() == token.trim_matches(['[', ']']), "{row}");
        // The editor's clipboard has whatever was last copied.
        if !token.starts_with("internal_clipboard") {
            let expected =
                properties.split_whitespace().map(|name| name.parse::<Property>().unwrap());
            assert_eq!(element.properties(), expected.collect::<enumset::EnumSet<_>>(), "{token}");
        }
    }
}
