//! The ways through a room that a designer gives, and those that the compiler shows.

use rndtower::element::Element;
use rndtower::format;
use rndtower::tape::Tape;
use rndtower::{chunk_trial, diag::Diagnostics};

use super::Folder;
use crate::support::places;

const MANIFEST: &str = "name = \"T\"\nchunks = [\"rooms.chunk\"]\n\
    [tower]\nchunks_per_row = 1\nchunks_per_column = 3\nselect = \"seeded\"\n";

/// The door of `vault` opens only after a wait that is longer than any that the search tries.
const ROOMS: &str = "
element lock {
    properties = indestructible
    when pressed by player: change to fuse
}
element fuse {
    properties = indestructible
    after 900 frames: change to empty_space
}
legend { 'L' = lock }
chunk start {
    role = start
    |##...##|
    |#.....#|
    |#..@..#|
    |#######|
}
chunk vault {
    // more
    |##.#.##|
    |##L#L##|
    |#.....#|
    |###.###|
}
chunk goal {
    role = exit
    |#######|
    |#..E..#|
    |#.....#|
    |##...##|
}";

const KEYS: &str = "U16 L8 U2 .920 U16";

fn project(settings: &str) -> Folder {
    let rooms = ROOMS.replace("// more", settings);
    Folder::with(&[("tower.toml", MANIFEST), ("rooms.chunk", &rooms)])
}

fn trial(folder: &Folder, name: &str) -> rndtower::level::Level {
    let set = chunk_trial(&folder.manifest(), name, None, &mut Diagnostics::new());
    set.unwrap().levels[0].level().unwrap()
}

#[track_caller]
fn wins(folder: &Folder) {
    let run = folder.ok("build tower.toml -o out");
    assert!(run.stdout.contains("won in") && run.stderr.is_empty(), "{run:?}");
}

#[test]
fn written_keys_open_a_room_on_which_the_search_gives_up() {
    assert_eq!(project("").run("build tower.toml -o out").status, 1);
    wins(&project(&format!("solution = \"{KEYS}\"")));
    wins(&project(&format!("solution = from bottom 4 \"{KEYS} U8\"")));
}

#[test]
fn a_solution_serves_the_mirror_image() {
    let folder = project(&format!("solution = \"{KEYS}\"\nmirror = true\nweight = 0"));
    folder.edit("rooms.chunk", "|##.#.##|\n    |##L#L##|", "|##.####|\n    |##L####|");
    folder.edit(
        "tower.toml",
        "select = \"seeded\"",
        "rows = [[\"goal\"], [\"vault mirrored\"], [\"start\"]]",
    );
    wins(&folder);
}

#[test]
fn a_tape_of_the_trial_level_is_cut_into_its_passages() {
    let folder = project("solution_tape = \"Tapes\\\\vault.tape\"");
    folder.refuses("build tower.toml -o out", "rooms.chunk:");
    // The player looks in, walks about outside, and then goes through and on along the path.
    let keys = format!(".70 U8 D8 L8 R8 .33 {KEYS} U8 R16");
    let tape = Tape::from_keys(&keys, 77, trial(&project(""), "vault").game_version).unwrap();
    folder.write("tapes/vault.tape", &format::write_tape(&tape).unwrap());
    wins(&folder);
}

#[test]
fn the_search_finishes_what_the_keys_begin() {
    let run = project("solution = \"U16 L8 U2 .920 U8\"").ok("build tower.toml -o out");
    assert!(run.stdout.contains("won in"), "{run:?}");
}

#[test]
fn a_solution_that_does_not_hold_is_told_where_it_stops() {
    let warning = |solution: &str| project(solution).run("build tower.toml -o out").stderr;
    let blocked = warning("solution = \"U24 L8\"");
    for words in [
        "this solution of `vault` does not hold",
        "rooms.chunk:19:16",
        "first held up by the steelwall in column 4, row 2",
        "ends with the player in column 3, row 3",
    ] {
        assert!(blocked.contains(words), "{words}\n{blocked}");
    }
    // With an open door, the search has nothing to give up on.
    let warning = |solution: &str| {
        let folder = project(solution);
        folder.edit("rooms.chunk", "|##L#L##|", "|##.#.##|");
        folder.run("build tower.toml -o out").stderr
    };
    assert!(warning("solution = from left \"R8\"").contains("has no opening where"));
    assert!(warning("solution = \"U8 D8\"").contains("outside the chunk, and not across"));
    assert!(
        warning("solution = from top \"D24 R8 D16\"")
            .contains("no tower crosses `vault` from the top")
    );
    assert!(warning("solution = \"up\"").contains("cannot read the key run `up`"));
}

#[test]
fn a_wall_that_a_solution_blows_up_is_a_door() {
    let folder = project("solution = \"U24 d1 R16 .170 L16 U24\"");
    folder.edit(
        "rooms.chunk",
        "|##.#.##|\n    |##L#L##|\n    |#.....#|",
        "|#=====#|\n    |#..!..#|\n    |#.....#|",
    );
    wins(&folder);
}

#[test]
fn a_crossing_is_listed_with_what_it_needs_and_can_be_watched() {
    let folder = project("");
    folder.edit("rooms.chunk", "|##.#.##|\n    |##L#L##|", "|###.###|\n    |###5###|");
    folder.refuses(
        "render tower.toml --chunk vault --crossing left:top -o a.gif",
        "bottom > top with key_1",
    );
    folder.ok("render tower.toml --chunk vault --crossing bottom:top -o a.gif");
    let mut gif = gif::Decoder::new(std::io::Cursor::new(folder.read("a.gif"))).unwrap();
    let frames = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count();
    assert!(frames > 5, "a frame for each of five steps, and the first: {frames}");
    folder.ok("render tower.toml --chunk goal --crossing bottom:exit -o a.html");
}

#[test]
fn a_trial_offers_the_dynamite_that_a_tower_may_bring() {
    let folder = project("");
    let count = || places(&trial(&folder, "vault").map, Element::DYNAMITE).len();
    assert_eq!(count(), 0);
    folder.edit("rooms.chunk", "..@..", ".!@..");
    assert_eq!(count(), 3);
}

#[test]
fn under_gravity_a_fall_out_of_the_room_is_no_way_through() {
    let folder = project("solution = \"U16 .40\"");
    folder.edit("rooms.chunk", "|##L#L##|", "|##.#.##|");
    folder.write("tower.toml", &format!("{MANIFEST}[level]\ngravity = true\n"));
    let warnings = folder.run("build tower.toml -o out").stderr;
    assert!(warnings.contains("outside the chunk, and not across"), "{warnings}");
    folder.edit("rooms.chunk", "U16 .40", "U16 L8 U16");
    wins(&folder);
}
