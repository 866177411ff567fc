//! Trying one room of any kind, and the sheet of all of them.

use rndtower::diag::Diagnostics;
use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::Level;
use rndtower::{BuildOptions, room_trial};

use super::Folder;
use super::previews::picture;
use crate::support::{assert_has, described, parsed, rndtower};

const MANIFEST: &str = r#"
[[floor]]
chunks = ["tower.chunk"]
tower = { direction = "down", exclude = ["deep"] }
level = { time = 100 }
[[floor]]
chunks = ["joined.chunk"]
level = { time = 200 }
stitch = { map = "map.json", recipes.gems.fill = [{ element = "diamond", count = 2 }] }
[[floor]]
chunks = ["dungeon.chunk"]
dungeon = { select = "random", grid = [5, 5], built_in = false }
[[floor]]
count = 3
chunks = ["tower.chunk"]
tower = {}
level = { time = 400 }
"#;

const TOWER: &str = "
chunk gate {\ntags = deep\n|#.#|\n|#5#|\n|#.#|\n}
chunk hall {\n|#.#|\n|#*#|\n|#.#|\n}
chunk draft {\nweight = 0\n|#.#|\n|# #|\n|#.#|\n}";

const JOINED: &str = "legend { 'M' = male_connector; 'F' = female_connector }
chunk store {\n|#####|\n|M*5 F|\n|#####|\n}";

const DUNGEON: &str = "
layout skull {\n|*...*|\n|.....|\n|..P..|\n|.....|\n|.....|\n}
wave skull {\n|.....|\n|.....|\n|..H..|\n|.....|\n|.....|\n}
layout lair {\nroom = boss\n|.|\n}";

/// `bay` has a connector at the end of a narrow inlet, and no wall on its left or beside the inlet.
const MAP: [&str; 5] = ["#. .# ####", "#. .# #..M", "..F.# #..#", "....# #..#", "##M## ####"];

const JSON: &str = r#"{ "map": { "path": "map.png",
    "colors": { "010101": { "type": "wall", "tex": "wall" },
                "020202": { "type": "tile", "tex": "empty_space" } },
    "rooms": { "bay": { "location": [0, 0, 5, 5], "type": "cave" },
               "camp": { "location": [6, 0, 4, 5], "type": "spawn", "create": "gems" } } } }"#;

fn project() -> Folder {
    let folder = Folder::with(&[
        ("tower.toml", MANIFEST),
        ("tower.chunk", TOWER),
        ("joined.chunk", JOINED),
        ("dungeon.chunk", DUNGEON),
        ("map.json", JSON),
    ]);
    let grey = |symbol| [0, 1, 2, 128, 255]["F#.M ".find(symbol).unwrap()];
    let (pixels, mut image) = (Vec::from_iter(MAP.concat().chars().map(grey)), Vec::new());
    let encoder = png::Encoder::new(&mut image, MAP[0].len() as u32, MAP.len() as u32);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    folder.write("map.png", &image);
    folder
}

fn trial(folder: &Folder, name: &str, floor: Option<usize>) -> Level {
    let (options, warnings) = (BuildOptions::default(), &mut Diagnostics::new());
    let set = room_trial(&folder.manifest(), name, floor, &options, warnings);
    set.unwrap_or_else(|error| panic!("{error}")).levels[0].level().unwrap()
}

/// What `sim` tells of a play of the room `name` and of its cell 5,5.
fn played(folder: &Folder, name: &str, keys: &str) -> String {
    let args = ["sim", "tower.toml", "--chunk", name, "--explain", "5,5", "--keys", keys];
    rndtower(&folder.path(""), args).stdout
}

fn count(level: &Level, element: Element) -> usize {
    level.map.cells().iter().filter(|&&it| it == element).count()
}

/// Compares the cells inside the frame of `level` with `rows`.
#[track_caller]
fn assert_cells(level: &Level, rows: &[&str]) {
    let frame = "#".repeat(rows[0].len());
    let rows = [&frame[..]].into_iter().chain(rows.iter().copied()).chain([&frame[..]]);
    let rows: String = rows.map(|row| format!("|#{row}#|\n")).collect();
    assert_eq!(level.map, parsed(&format!("map {{\n{rows}}}")).map);
}

#[test]
fn a_towers_chunk_is_tried_on_a_floor_that_has_it() {
    let folder = project();
    let gate = trial(&folder, "gate", None);
    assert_cells(&gate, &["....E", ".#.#.", ".#5#.", ".#.#.", "1.@.."]);
    let time = |name, floor| trial(&folder, name, floor).settings.time;
    assert_eq!(
        [gate.settings.time, time("HALL", None), time("hall", Some(5)), time("draft", None)],
        [400, 100, 400, 100]
    );
    folder.refuses("sim tower.toml --chunk gate --floor 1", "it appears on floors 4 to 6");
    folder.refuses("render tower.toml --chunk bay --floor 3 -o a.png", "it appears on floor 2");
    folder.refuses("sim tower.toml --chunk draft --floor 1", "it appears on no floor");
    let watch = "render tower.toml --chunk hall --crossing bottom:top -o a.html";
    folder.refuses(watch, "has no crossing");
    folder.ok(&format!("{watch} --floor 4"));
}

#[test]
fn a_fault_on_a_later_floor_stops_only_the_trials_that_it_could_change() {
    let folder = project();
    folder.write("map.json", "{");
    folder.ok("sim tower.toml --chunk hall");
    folder.refuses("sim tower.toml --chunk gate", "map.json");
}

#[test]
fn a_layout_is_furnished_with_doors_and_has_the_dungeons_look() {
    let folder = project();
    let skull = trial(&folder, "layout:skull", None);
    assert!(skull.settings.players[0].use_inventory && skull.empty_spaces[0].graphic.enabled);
    assert!(described(&skull, "sleeping enemy").is_empty());
    // In by the bottom door, round the pit, and out by the right one to the exit.
    let end = played(&folder, "layout:skull", "U16 R16 U16 R16 U32 .50");
    assert!(end.contains("\nsolved"), "{end}");

    let lair = trial(&folder, "lair", None);
    let counts = [Element::EXIT_CLOSED, Element::GATE_1, Element::KEY_1].map(|it| count(&lair, it));
    assert_eq!((counts, lair.map[Pos::new(5, 3)]), ([1; 3], Element::EXIT_CLOSED));
}

#[test]
fn a_waves_enemies_sleep_until_the_player_steps_in() {
    let folder = project();
    let sleeping = played(&folder, "wave:skull", ".50 L16");
    assert!(sleeping.contains("not solved") && !sleeping.contains("shooter"), "{sleeping}");
    assert_has(&played(&folder, "wave:skull", "U8 .8"), "shooter");
}

#[test]
fn a_dungeons_chunk_has_the_doors_that_it_leaves_free() {
    let folder = Folder::project(
        "chunk pass {\n|#####|\n|#####|\n|  *  |\n|#####|\n|#####|\n}",
        "dungeon = { grid = [5, 5], block = [1, 1] }",
    );
    let map = trial(&folder, "pass", None).map;
    let is_door = |(x, y)| map[Pos::new(x, y)] == Element::EMPTY_SPACE;
    assert_eq!([(2, 5), (8, 5), (5, 2), (5, 8)].map(is_door), [true, true, false, false]);
    assert_eq!((map[Pos::new(1, 5)], map[Pos::new(5, 5)]), (Element::PLAYER_1, Element::EMERALD));
}

#[test]
fn a_stitched_room_is_entered_by_its_connectors_and_nowhere_else() {
    let folder = project();
    assert_cells(
        &trial(&folder, "bay", None),
        &[
            ".......E", "...#.#..", "..= . =.", "..= @ =.", ".#    =.", ".#    =.", "..== ==.",
            "........",
        ],
    );
    assert_cells(
        &trial(&folder, "store", None),
        &["......E", ".#####1", ". *5  @", ".#####.", "......."],
    );
}

#[test]
fn a_spawn_room_holds_the_player_and_its_recipe_runs_once() {
    let folder = project();
    folder.edit("tower.toml", "count = 2", "count = 1");
    let camp = trial(&folder, "camp", None);
    let counts = [Element::PLAYER_1, Element::DIAMOND].map(|it| count(&camp, it));
    assert_eq!((counts, camp.map[Pos::new(4, 4)]), ([1, 1], Element::PLAYER_1));
    assert_eq!(camp.settings.time, 200);
    folder.edit("tower.toml", "count = 1", "count = 9");
    folder.refuses("sim tower.toml --chunk camp", "has no space for 9");
    assert_has(&folder.ok("render tower.toml --chunks -o a.png").stderr, "as it is drawn");
}

#[test]
fn a_shared_name_means_the_designers_room_and_then_the_first_kind() {
    let folder = project();
    assert_eq!(trial(&folder, "skull", None).map, trial(&folder, "layout:skull", None).map);
    assert_has(&folder.ok("sim tower.toml --chunk skull").stderr, "write `wave:skull`");
    folder.edit("tower.toml", ", built_in = false", "");
    assert_eq!(folder.ok("sim tower.toml --chunk hall").stderr, "");
    assert_eq!(count(&trial(&folder, "hall", None), Element::EMERALD), 1);
    assert_eq!(count(&trial(&folder, "hall", Some(3)), Element::ENVELOPE_1), 1);
    folder.refuses("sim tower.toml --chunk wave:skul", "did you mean `wave:skull`?");
}

#[test]
fn the_sheet_has_each_room_once() {
    let sheet = picture(&project(), "tower.toml --chunks");
    // Each door has a green bar of 4 lines, but for the one behind the gate.
    let green = sheet.get(Pos::new(16 + 24, 13));
    let is_line =
        |pos: Pos, (x, y)| (0..16).all(|at| sheet.get(pos.offset(at * x, at * y)) == green);
    let lines = sheet.rect().positions().filter(|&it| is_line(it, (1, 0)) || is_line(it, (0, 1)));
    let doors = [("tower", 3 * 2 - 1), ("bay", 2), ("camp", 1), ("store", 2), ("dungeon", 9)];
    assert_eq!(lines.count(), 4 * doors.iter().map(|it| it.1).sum::<usize>());
}
