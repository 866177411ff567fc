//! A name that means nothing, or a drawing that would lose something, is an error.

use super::assert_refused;
use crate::support::Folder;

const TOWER: &str = "chunk start { role = start\n|#.#|\n|#@#|\n}
    chunk exit { role = exit; tags = deadly\n|#E#|\n|#.#|\n}";
const COLUMN: &str = "[tower]\nchunks_per_row = 1\nchunks_per_column = 2";

const STITCH: &str = "legend { '>' = male_connector; '<' = female_connector }
    chunk home { role = start\n|###|\n|#@>|\n|###|\n}
    chunk end { tags = treasure\n|####|\n|<.E#|\n|####|\n}";

const SMALL: &str = "[dungeon]\nrooms = 4\ngrid = [5, 5]\nblock = [1, 1]";

fn block(head: &str, rows: &[&str]) -> String {
    format!("{head}\n|{}|\n}}", rows.join("|\n|"))
}

#[test]
fn a_slip_is_refused_with_its_place() {
    let tower = |more: &str| format!("{TOWER}\n{more}");
    let sealed = block("chunk vault {", &["#####", "#####", "##D##", "#####", "#####"]);
    let dead_end = block("chunk vault {", &["#####", "#####", "##D  ", "#####", "#####"]);
    let walled =
        block("chunk vault {", &[&["#D#####"], &["#     #"; 5][..], &["#######"]].concat());
    let two = "chunk two { role = start; legend { '2' = player_2 }\n|#.#|\n|2@#|\n}";
    let unread = "chunk a { envelope 2 { \"Hello\" }\n|#.#|\n|#.#|\n}";
    let cases: [(String, String, &[&str]); 15] = [
        (
            tower(""),
            format!("{COLUMN}\nexclude = ['deadl']"),
            &["no chunk has the tag", "`deadly`"],
        ),
        (tower(""), format!("{COLUMN}\ninclude = ['deadl']"), &["tower.toml:5:", "`deadly`"]),
        (tower("settings strat { weight = 2 }"), COLUMN.into(), &["no room is named", "`start`"]),
        (tower(two), COLUMN.into(), &["second player", "`two`"]),
        (tower(unread), COLUMN.into(), &["no `envelope_2` for the text"]),
        (
            tower(""),
            "[tower]\nrows = [['exit', 'exit'], ['start', 'start']]".into(),
            &["second player"],
        ),
        (STITCH.into(), "[stitch]\nrooms = 2\ntypes.tresure.most = 1".into(), &["`treasure`"]),
        (format!("{STITCH}\n{TOWER}"), "[stitch]\nrooms = 2".into(), &["`exit` has no connector"]),
        (
            format!("{STITCH}\nsettings end {{ rows = 2 }}"),
            "[stitch]\nrooms = 2".into(),
            &["`end` has `rows`", "rooms.chunk:12:"],
        ),
        (tower(""), "[dungeon]".into(), &["`start` is 3 × 2", "27 × 14"]),
        (sealed, SMALL.into(), &["no door leads into chunk `vault`"]),
        (dead_end, format!("{SMALL}\nselect = 'random'"), &["`vault` is in the way"]),
        (walled, SMALL.into(), &["the cell at 1,0 lies in the dungeon's own wall"]),
        (block("layout wide {", &["R.R.RR"]), SMALL.into(), &["`wide` is 6 × 1"]),
        (block("wave crowd {", &["SSSSS"]), SMALL.into(), &["5 enemies", "holds 4"]),
    ];
    for (chunks, manifest, words) in cases {
        assert_refused(&Folder::project(&chunks, &manifest), words);
    }
}

#[test]
fn what_one_floor_has_a_use_for_is_no_slip_on_another() {
    let manifest = "[[floor]]\ndungeon = { rooms = 4 }\n[[floor]]\nstitch = { rooms = 2 }
        [[floor]]\nchunks = ['rooms.chunk', 'more.chunk']\nstitch = { rooms = 2 }
        [[floor]]\ntower = { rows = [['exit'], ['start']], exclude = ['rare'] }";
    let folder = Folder::project(
        &format!(
            "{STITCH}\n{TOWER}\nsettings more {{ tags = rare }}\nsettings exit {{ rows = 2 }}"
        ),
        manifest,
    );
    folder.write("more.chunk", "chunk more { weight = 0\n|#|\n}");
    assert_eq!(folder.build(1).levels.len(), 4);
}

#[test]
fn a_gap_in_a_frame_is_refused() {
    let folder = Folder::project("", "");
    folder.write("tower.toml", &format!("chunks = ['a.rnd']\n{COLUMN}"));
    let rows = [
        "...............",
        ".#########.###.",
        ".#=.=#=E=#=.=#.",
        ".#=@=#=.=#=*=#.",
        ".#############.",
        "...............",
    ];
    folder.write("a.rnd", &block("map {", &rows));
    assert_refused(&folder, &["is part of no chunk", "gap in a steel frame"]);
}

#[test]
fn a_room_from_the_editor_keeps_its_text_unless_an_element_pins_the_envelope() {
    let folder = Folder::project("", "");
    folder.write(
        "tower.toml",
        &format!("chunks = ['a.rnd']\n{COLUMN}\n[level]\nenvelope_1 = 'Mine'"),
    );
    let level = "legend { 'e' = envelope_1; 'x' = custom_1 }\nenvelope 1 { \"Its own\" }
        map {\n|x.=#=E=|\n|=@e#=.=|\n}";
    folder.write("a.rnd", level);
    let built = folder.first_level();
    let number = built.map.cells().iter().find_map(|it| it.envelope_number()).unwrap();
    assert_eq!(built.envelopes[number - 1].text, "Its own");

    let waits = "element custom_1 { when player collects envelope_1: change to sand }";
    folder.write("a.rnd", &format!("{level}\n{waits}"));
    assert_refused(&folder, &["`envelope_1` of `a-1` is taken by the manifest"]);
}

#[test]
fn a_count_that_cannot_be_met_is_refused() {
    let folder = Folder::starter("stitch");
    folder.edit("tower.toml", "count = 1,", "count = 60,");
    assert_refused(&folder, &["has no space for 60 of `bug`"]);
}
