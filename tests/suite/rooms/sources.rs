//! Rooms from levels and pictures, drawings of any size, and what the build says of its sources.

use rndtower::element::Element;
use rndtower::grid::Pos;

use super::envelopes::text_at;
use super::{BUILD, assert_refused, built, custom_at, one_room, rooms, stitched};
use crate::support::{self, Folder, picture};

const OLD_LEVEL: &str = "legend { 'l' = lever; 'H' = bars; '?' = envelope_3 }
    map {\n|#####|\n|#lH?#|\n|#@.E#|\n}
    envelope 3 { \"pull\" }
    element lever = custom_40 { when switched by player: change to wall }
    element bars = custom_90 { when change of lever: change to sand }";

#[test]
fn a_rectangle_of_a_level_is_a_chunk() {
    let chunks = "chunk a { level = \"old.rnd\"; area = 1, 1, 3, 2 }
        chunk b { level = \"old.rnd\"; area = 1, 0, 3, 2; role = side }";
    let folder = Folder::project(chunks, "[tower]\nrows = [['b'], ['a']]");
    folder.write("old.rnd", OLD_LEVEL);
    let level = built(&folder);
    assert_eq!(level.map[Pos::new(1, 4)], Element::PLAYER_1);
    assert_ne!(level.map[Pos::new(1, 2)], level.map[Pos::new(1, 3)]);
    for y in [2, 3] {
        assert_eq!(custom_at(&level, 2, y).pages[0].trigger, level.map[Pos::new(1, y)]);
        assert_eq!(text_at(&level, 3, y), "pull");
    }
    folder.edit("rooms.chunk", "1, 0, 3, 2", "3, 0, 3, 2");
    assert_refused(&folder, &["reaches beyond the level, of 5 × 3", "rooms.chunk:2"]);
}

#[test]
fn a_room_from_the_editor_takes_settings_and_keeps_its_text() {
    let level = "legend { '?' = envelope_2 }\nenvelope 2 { \"up\" }\nmap {\n|@?E..*.D|\n}";
    let manifest = "chunks = ['rooms.chunk', { file = 'old.rnd', grid = [2, 1] }]
        [tower]\nchunks_per_row = 1\nchunks_per_column = 3";
    let folder = Folder::with(&[("old.rnd", level), ("tower.toml", manifest)]);
    for (left_out, kept) in [("old-3", "old-4"), ("old-4", "old-3")] {
        folder.write("rooms.chunk", &format!("settings {left_out} {{ floors = 2.. }}"));
        assert!(rooms(&folder).iter().any(|room| room["chunk"] == kept));
    }
    assert_eq!(text_at(&folder.level("out/001.level"), 2, 3), "up");
    folder.write("rooms.chunk", "settings old-9 { weight = 2 }");
    folder.refuses(BUILD, "no room is named `old-9`");
}

#[test]
fn a_painted_room_of_a_stitched_map_takes_settings() {
    let folder = Folder::seeded_starter("stitch");
    let painted = |kind: &str| {
        let rooms = rooms(&folder).into_iter().filter(|room| room["kind"] == kind);
        rooms.map(|room| room["chunk"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let name = painted("enemy").remove(0);
    folder.write("more.chunk", &format!("settings {name} {{ tags = lair }}"));
    folder.write("tower.toml", &format!("chunks = ['more.chunk']\n{}", folder.text("tower.toml")));
    assert!(painted("lair").contains(&name) && !painted("enemy").contains(&name));
}

#[test]
fn a_page_that_never_runs_is_warned_of_at_its_line() {
    let elements = "element fuse { after 2 seconds: change to rock
            after 1 second: change to emerald }
        element bars { when change of lever: change to sand
            when player collects emerald: change to sand }
        element lever { after 1 frame: change to sand; after 2 frames: change to wall }";
    let stderr = one_room(elements, "legend { 'a' = fuse; 'b' = bars }").ok(BUILD).stderr;
    assert_eq!(stderr.matches("this page never runs").count(), 2, "{stderr}");
    let expected = ["only the first delay", "chunk:2:13", "`lever` never appears", "chunk:3:24"];
    assert!(expected.iter().all(|it| stderr.contains(it)), "{stderr}");
}

#[test]
fn an_invisible_character_is_named() {
    for (line, words) in [
        ("name\u{a0}=\u{a0}\"My Tower\"", "a no-break space, U+00A0"),
        ("name = \"My Tower\"\u{200b}", "an invisible character, U+200B"),
        ("\u{3000}name = \"My Tower\"", "U+3000"),
        ("name = \"My\u{a0}Tower\" 5", "a manifest is TOML"),
    ] {
        let folder = Folder::with(&[("tower.toml", &format!("{line}\n[dungeon]"))]);
        assert_refused(&folder, &[words, "tower.toml:1"]);
    }
}

#[test]
fn a_small_layout_or_wave_is_spread_over_the_room() {
    let dungeon = |layout: &str, wave: &str| {
        let chunks = format!("layout l {{\n{layout}\n}}\nwave w {{\n{wave}\n}}");
        let folder = Folder::project(&chunks, "[dungeon]\nbuilt_in = false");
        assert!(!folder.ok(BUILD).stderr.contains("warning"));
        folder
    };
    let spaced = dungeon("|R . . . R|\n|. P P P .|\n|R . . . R|", "|. S . D .|\n|. . . . .|");
    let dense = dungeon("|R...R|\n|.PPP.|\n|R...R|", "|.S.D.|\n|.....|");
    assert_eq!(spaced.files("out"), dense.files("out"));
    let rooms = rooms(&dense);
    let room = &rooms.iter().find(|room| room["chunk"] == "l").unwrap()["rect"];
    let [x, y] = [0, 1].map(|key| room[key].as_i64().unwrap() as i32);
    let level = dense.level("out/001.level");
    for (across, down) in [(1, 1), (27, 1), (1, 14), (27, 14)] {
        let corner = custom_at(&level, x + across, y + down);
        assert_eq!(corner.description.as_deref(), Some("boulder"));
    }
}

#[test]
fn a_symbol_of_the_towers_in_a_dungeon_is_refused() {
    let folder = Folder::project("layout l {\n|S.#|\n}", "[dungeon]");
    super::assert_refused(&folder, &["'S' has no meaning in a layout", "'S' = spaceship"]);
    folder.edit("rooms.chunk", "{", "{ legend { 'S' = spaceship }");
    assert!(!folder.ok(BUILD).stderr.contains("warning"));
}

#[test]
fn a_stitched_room_lists_its_doors_and_keeps_no_stub() {
    let folder = stitched("", 3);
    let thick = "|##<##|\n|##.##|\n|##.##|\n|<...>|\n|#####|";
    folder.edit("rooms.chunk", "|#lH#|\n|<..>|\n|####|", thick);
    let rooms = rooms(&folder);
    let vault = rooms.iter().find(|room| room["chunk"] == "vault").unwrap();
    let [x, y] = [0, 1].map(|key| vault["rect"][key].as_i64().unwrap() as i32);
    assert_eq!(vault["doors"], serde_json::json!([[x, y + 3], [x + 4, y + 3]]));
    let level = folder.level("out/001.level");
    let column = [0, 1, 2, 3].map(|down| level.map[Pos::new(x + 2, y + down)]);
    assert_eq!(column, [Element::STEELWALL, Element::STEELWALL, Element::STEELWALL, Element::SAND]);
}

#[test]
fn the_manual_s_rooms_build_without_a_warning() {
    let examples = support::examples("docs/rooms.md", "chunk").split_off(4);
    assert_eq!(examples.len(), 7);
    let ends = "chunk s { role = start\n|##.###|\n|#.@..#|\n|######|\n}
        chunk e { role = exit\n|######|\n|#E...#|\n|##.###|\n}";
    let garden = "map {\n|##.###|\n|#..*.#|\n|##.###|\n|##.###|\n|#.D..#|\n|##.###|\n}";
    for example in examples {
        let manifest = "chunks = ['rooms.chunk', { file = 'garden.level', grid = [6, 3] }]
            [tower]\nchunks_per_row = 1\nchunks_per_column = 4";
        let folder = Folder::project(&format!("{example}\n{ends}"), "");
        folder.write("tower.toml", manifest);
        folder.write("garden.rnd", garden);
        folder.ok("convert garden.rnd garden.level");
        folder.write("torch.png", &picture(128, 32));
        folder.write("ding.wav", "RIFF");
        let stderr = folder.ok(BUILD).stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
    }
}
