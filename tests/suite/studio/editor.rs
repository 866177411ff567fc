//! Chunks from levels, and the custom elements that chunks bring.

use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::Level;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use super::Folder;

fn map(rows: &[&str]) -> String {
    format!("map {{\n{}}}\n", rows.iter().map(|row| format!("|{row}|\n")).collect::<String>())
}

/// A manifest that puts `row` side by side.
fn manifest(chunks: &str, row: &[&str], copier: &str) -> String {
    format!("chunks = [{chunks}]\n[tower]\ncopier = {copier:?}\nrows = [{row:?}]\n")
}

/// Checks that `drawing` is cut into `expected`, which is the chunks side by side.
#[track_caller]
fn assert_cut(drawing: &[&str], listed: &str, count: usize, expected: &[&str]) -> String {
    let names: Vec<String> = (1..=count).map(|number| format!("rooms-{number}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let legend = "legend { 'A' = char_a }\n";
    let folder = Folder::with(&[
        ("rooms.rnd", &(legend.to_owned() + &map(drawing))),
        ("expected.rnd", &map(expected)),
        ("tower.toml", &manifest(listed, &names, "baked")),
    ]);
    folder.ok("convert rooms.rnd rooms.level");
    let run = folder.ok("build tower.toml -o out");
    let (built, expected) = (folder.level("out/001.level").map, folder.level("expected.rnd").map);
    assert_eq!(built.size(), expected.rect().grown(1).size);
    expected.iter().for_each(|(pos, cell)| assert_eq!(built[pos.offset(1, 1)], *cell, "at {pos}"));

    let extra = format!("rooms-{}", count + 1);
    folder.write("tower.toml", &manifest(listed, &[&extra], "baked"));
    folder.refuses("build tower.toml -o out", "no chunk is named");
    run.stderr
}

const FRAMED: &str = "'rooms.level'";
const GRID: &str = "{ file = 'rooms.level', grid = [3, 2] }";

#[test]
fn a_grid_skips_unused_pieces_and_a_steel_border() {
    let expected = ["@.*..E", "=.==#="];
    assert_cut(&["@.*.....E", "=.=...=#="], GRID, 2, &expected);
    let bordered = ["########", "#@.*..E#", "#=.==#=#", "########"];
    assert_cut(&bordered, GRID, 2, &expected);
    let listed = manifest(&GRID.replace(".level", ".rnd"), &["rooms-1"], "baked");
    let folder =
        Folder::with(&[("rooms.rnd", &map(&["@.*..Eo", "=.==#=."])), ("tower.toml", &listed)]);
    folder.refuses("build tower.toml -o out", "the rock at 6,0 is part of no chunk");
}

#[test]
fn frames_may_share_their_sides_or_stand_apart_among_labels() {
    let expected = ["@.*..E", "=.==#="];
    assert_cut(&["@.*#...#..E", "=.=#...#=#="], FRAMED, 2, &expected);
    let apart = [
        "###############",
        "#.A.....A.....#",
        "#.#####.#####.#",
        "#.#@.*#.#..E#.#",
        "#.#=.=#.#=#=#.#",
        "#.#####.#####.#",
        "#.............#",
        "###############",
    ];
    assert_eq!(assert_cut(&apart, FRAMED, 2, &expected), "");
}

#[test]
fn a_chunk_keeps_its_own_steel() {
    let drawing = [
        "#############",
        "#@....#....E#",
        "#.###.#.*...#",
        "#.#D#.#.....#",
        "#.###.#######",
        "#############",
    ];
    assert_cut(&drawing, FRAMED, 2, &["@........E", ".###..*...", ".#D#......", ".###.#####"]);
}

#[test]
fn the_player_and_the_exit_give_the_roles() {
    let folder = Folder::with(&[
        ("rooms.rnd", &map(&["*..#.E.#.@.", "...#...#..."])),
        (
            "tower.toml",
            "chunks = ['rooms.rnd']\n[tower]\nchunks_per_row = 1\nchunks_per_column = 3",
        ),
    ]);
    let report = folder.ok("build tower.toml -o out --json").json();
    let rooms = report["levels"][0]["rooms"].as_array().unwrap().iter();
    let rooms: Vec<_> = rooms.map(|room| format!("{} {}", room["chunk"], room["kind"])).collect();
    assert_eq!(rooms, [r#""rooms-2" "exit""#, r#""rooms-1" "path""#, r#""rooms-3" "start""#]);
}

/// Three files that all use `custom_1` and `group_1`, for different things.
fn clashing(copier: &str) -> Folder {
    let first = "legend { 'c' = custom_1; 'g' = group_1 }
        element custom_1 { after 200 frames: change to next_ce_3 }
        element custom_4 { after 5 frames: change to emerald }
        element custom_9 { description = \"unused\" }
        group group_1 { members = nut }\n";
    let second = "legend { 'c' = custom_2; 'g' = group_1 }
        element custom_1 { after 5 frames: change to diamond }
        element custom_2 { after 200 frames: change to prev_ce_1 }
        group group_1 { members = group_2 }
        group group_2 { members = custom_2 }\n";
    let text = "legend { 'c' = egg; 'g' = nest }
        group nest { members = egg }
        element egg { after 200 frames: change to next_ce_1 }
        element chick { after 5 frames: change to pearl }
        chunk text {\n|..E|\n|c=g|\n}";
    let chunks = "'first.rnd', 'second.rnd', 'text.chunk'";
    Folder::with(&[
        ("first.rnd", &(first.to_owned() + &map(&["@..", "c=g"]))),
        ("second.rnd", &(second.to_owned() + &map(&["...", "c=g"]))),
        ("text.chunk", text),
        ("tower.toml", &manifest(chunks, &["first-1", "second-1", "text"], copier)),
    ])
}

/// The level that `folder` builds, and the top left cell of its play area.
fn built(folder: &Folder) -> (Level, Pos) {
    let report = folder.ok("build tower.toml -o out --json").json();
    let at = |index: usize| report["levels"][0]["play_area"][index].as_i64().unwrap() as i32;
    (folder.level("out/001.level"), Pos::new(at(0), at(1)))
}

#[test]
fn clashing_numbers_keep_their_meanings_with_every_copier() {
    for copier in ["baked", "lanes", "classic"] {
        let (level, origin) = built(&clashing(copier));
        let mut simulation = Simulation::new(&level, 1).unwrap();
        (0..400).for_each(|_| simulation.step(Keys::NONE).unwrap());
        let found = [0, 2, 3, 5, 6, 8].map(|x| simulation.element(origin.offset(x, 1)).unwrap());
        let tokens = found.map(Element::token);
        assert_eq!(tokens, ["emerald", "nut", "diamond", "diamond", "pearl", "pearl"], "{copier}");
        let descriptions = level.defined_customs().filter_map(|it| it.1.description.as_deref());
        assert!(descriptions.into_iter().all(|description| description != "unused"));
    }
}

#[test]
fn a_renumbered_element_keeps_the_artwork_of_its_old_number() {
    let (level, origin) = built(&clashing("baked"));
    let moved = level.map[origin.offset(3, 1)];
    assert_ne!(moved, Element::CUSTOM_2);
    assert_eq!(level.custom(moved).unwrap().graphic.get(), Some(Element::CUSTOM_2));
}

#[test]
fn two_files_with_the_same_elements_share_them() {
    let elements = "legend { 'b' = bell; 'd' = door }
        element bell { after 5 frames: change to sand }
        element door { when change of bell: change to emerald }\n";
    let folder = Folder::with(&[
        ("a.rnd", &(elements.to_owned() + &map(&["@.", "b="]))),
        ("b.rnd", &(elements.to_owned() + &map(&[".E", "d="]))),
        ("tower.toml", &manifest("'a.rnd', 'b.rnd'", &["a-1", "b-1"], "baked")),
    ]);
    let (level, origin) = built(&folder);
    assert_eq!(level.defined_customs().count(), 2);
    let mut simulation = Simulation::new(&level, 1).unwrap();
    (0..20).for_each(|_| simulation.step(Keys::NONE).unwrap());
    assert_eq!(simulation.element(origin.offset(2, 1)), Some(Element::EMERALD));
}

#[test]
fn faults_name_the_file_and_the_cell() {
    let folder = Folder::with(&[("tower.toml", &manifest("'a.rnd'", &["a-1"], "baked"))]);
    let build = "build tower.toml -o out";
    folder.refuses(build, "cannot read");
    folder.write("a.rnd", &map(&["..", ".."]));
    folder.refuses(build, "holds no chunks");
    let new = "game_version = 4.4.1.3\nlegend { 'x' = bdx_rock }\n";
    folder.write("a.rnd", &(new.to_owned() + &map(&["@x"])));
    folder.refuses(build, "the `bdx_rock` at 1,0 is newer");
    folder.write("tower.toml", &manifest("{ file = 'a.rnd', grid = [9, 9] }", &["a-1"], "baked"));
    folder.refuses(build, "holds no chunk of 9 × 9");
}

#[test]
fn more_elements_than_a_level_holds_are_an_error() {
    let chain = |end: &str| {
        let link = |n| format!("element custom_{n} {{ after 9 frames: change to next_ce_1 }}\n");
        let last = format!("element custom_200 {{ after 9 frames: change to {end} }}\n");
        (1..200).map(link).collect::<String>()
            + &last
            + "legend { 'c' = custom_1 }\n"
            + &map(&["c."])
    };
    let folder = Folder::with(&[
        ("a.rnd", &chain("rock")),
        ("b.rnd", &chain("nut")),
        ("tower.toml", &manifest("'a.rnd', 'b.rnd'", &["a-1", "b-1"], "baked")),
    ]);
    folder.refuses("build tower.toml -o out", "room for 256 custom elements");
}

#[test]
fn no_cell_holds_a_reference_or_a_group_that_contains_itself() {
    for (definitions, words) in [
        ("legend { '%' = next_ce_1 }", "a change page only"),
        ("legend { '%' = g }\ngroup g { members = rock, trigger_element }", "a change page only"),
        ("legend { '%' = g }\ngroup g { members = rock, g }", "contains itself"),
    ] {
        let folder = Folder::with(&[
            ("rooms.rnd", &format!("{definitions}\n{}", map(&["@%E"]))),
            ("rooms.chunk", &format!("{definitions}\nchunk rooms-1 {{\n|@%E|\n}}")),
        ]);
        for file in ["'rooms.rnd'", "'rooms.chunk'"] {
            folder.write("tower.toml", &manifest(file, &["rooms-1"], "lanes"));
            folder.refuses("build tower.toml -o out", words);
        }
    }
    let folder = Folder::starter("stitch");
    folder.edit("rooms.json", "\"diamond\"", "\"next_ce_1\"");
    folder.refuses("build tower.toml -o out", "a change page only");
}
