//! Stitched maps keep their rooms' rules, and are proved as towers are.

use std::fs;

use rndtower::element::Element;
use rndtower::verify::Verdict::{Proved, Sampled};

use super::{Judged, refused, room};
use crate::support::{Folder, files_under, places, project};

const LEGEND: &str = "legend { 'M' = male_connector; 'F' = female_connector; 'L' = lamp }\n";
const BOSS: &str = "types.boss = { least = 1, most = 1 }\n";

/// A map of `camp` and `rooms`, each with its name, settings and rows. `keys` go on in `[stitch]`.
pub(super) fn map(rooms: &[[&str; 3]], keys: &str) -> Folder {
    let camp = ["camp", "role = start", "#####/#.@.M/#####"];
    let all = [camp].into_iter().filter(|_| rooms[0][0] != "camp").chain(rooms.iter().copied());
    let chunks: String = all.map(|[name, settings, rows]| room(name, settings, rows)).collect();
    Folder::project(&format!("{LEGEND}{chunks}"), &format!("[stitch]\n{BOSS}{keys}"))
}

pub(super) const LAIR: [&str; 3] = ["lair", "role = exit", "#####/F..E#/#####"];
const HALL: [&str; 3] = ["hall", "", "#####/F...M/#####"];
const FORK: [&str; 3] = ["fork", "appears = exactly once", "#####/F...M/##.##/##M##"];

#[test]
fn an_exit_behind_a_puzzle_is_the_only_one() {
    for rows in ["##########/F.!..=..E#/##########", "##########/F...o  .E#/###### ###/##########"]
    {
        let folder = map(&[["finale", "role = exit", rows]], "rooms = 2");
        assert_eq!(places(&folder.first_level().map, Element::EXIT_CLOSED).len(), 1);
        Judged::folder(&folder).is(Proved).has_no_warning();
    }
    let sealed = map(&[["finale", "role = exit", "#######/F..#.E#/#######"]], "rooms = 2");
    refused(&sealed.path("tower.toml"), &["`finale` can never be placed", "steelwall at 3,1"]);
}

#[test]
fn keys_come_before_their_gates_at_the_first_draw() {
    let rows = ["1", "2", "3"].map(|key| format!("#####/#.{key}.#/F...M/#####"));
    let gates = ["5", "6", "7"].map(|gate| format!("#####/F.{gate}.M/#####"));
    let names = ["key_a", "key_b", "key_c", "toll_a", "toll_b", "toll_c"];
    let rooms =
        names.into_iter().zip(rows.iter().chain(&gates)).map(|(name, rows)| [name, "", rows]);
    let folder = map(&Vec::from_iter(rooms.chain([HALL, LAIR])), "rooms = 9\nrepeat = false");
    let solving = Judged::folder(&folder).is(Proved).swept.solving.unwrap();
    assert_eq!((solving.solved, solving.retried), (20, 0));
}

#[test]
fn a_key_or_a_lamp_in_a_dead_end_is_fetched_by_a_trip() {
    let toll = ["toll", "appears = exactly once", "#####/F.5.M/#####"];
    for nook in ["##F##/#...#/#.1.#/#####", "##F##/#1..#/#..L#/#####"] {
        let nook = ["nook", "appears = exactly once", nook];
        Judged::folder(&map(&[FORK, nook, toll, LAIR], "rooms = 5")).is(Proved).has_no_warning();
    }
}

#[test]
fn a_return_finds_the_room_as_it_was_left() {
    let share = |fork| {
        let nook = ["nook", "appears = exactly once", "##F##/#***#/#####"];
        let rooms = [["fork", "appears = exactly once", fork], nook, LAIR];
        Judged::folder(&map(&rooms, "rooms = 4\n[level]\ngems = '100%'")).is(Proved).gems
    };
    assert_eq!(share("######/F.*..M/##.###/##.###/##M###"), [4, 4]);
    // The rock follows the player down, and then shuts the way back.
    assert_eq!(share("##o###/F*...M/##.###/##.###/##M###"), [1, 1]);
}

#[test]
fn a_room_that_cannot_be_crossed_is_named() {
    let slide = ["slide", "", "#######/###o###/F.. ..M/#######"];
    let manifest = map(&[slide, LAIR], "rooms = 3");
    refused(&manifest.path("tower.toml"), &["is impossible", "`slide`", "the rock at 3,2"]);
}

#[test]
fn needs_and_limits_hold() {
    let giver = ["giver", "gives = word; appears = at most 2; weight = 9", HALL[2]];
    let folder =
        map(&[giver, ["needer", "needs = word; weight = 50", HALL[2]], HALL, LAIR], "rooms = 12");
    for seed in 1..=10 {
        let rooms = folder.build(seed).levels.remove(0).rooms;
        let first = |name| rooms.iter().position(|it| it.chunk == name).unwrap_or(usize::MAX);
        assert!(first("giver") < first("needer"), "{rooms:?}");
        assert!(rooms.iter().filter(|it| it.chunk == "giver").count() <= 2, "{rooms:?}");
    }
}

#[test]
fn a_lever_in_another_room_is_proved_if_it_latches() {
    for (bars, verdict) in [("empty_space", Proved), ("gap", Sampled)] {
        let rooms = [
            ["winch", "gives = power; appears = exactly once", "#####/#l..#/F...M/#####"],
            ["gate", "needs = power; appears = exactly once", "#####/F.H.M/#####"],
            HALL,
            LAIR,
        ];
        let folder = map(&rooms, "rooms = 6");
        let elements = format!(
            "element lever {{ when switched by player: change to wall }}
             element bars {{ when change of lever: change to {bars} }}
             element gap {{ properties = walkable over; when change of lever: change to bars }}
             legend {{ 'l' = lever; 'H' = bars }}\n"
        );
        folder.write("rooms.chunk", &(elements + &folder.text("rooms.chunk")));
        let level = folder.build(1).levels.remove(0);
        assert_eq!(rndtower::testing::has_proof(&level), verdict == Proved);
        assert_eq!(rndtower::testing::first_refutation(&level, 3), None);
    }
}

#[test]
fn under_gravity_no_way_leads_up_through_the_air() {
    let shaft = ["shaft", "", "##M##/## ##/## ##/F  ##/#####"];
    let top = ["top", "role = exit", "#####/#.E.#/##F##"];
    Judged::folder(&map(&[shaft, top], "rooms = 3")).is(Proved);
    let falling = map(&[shaft, top], "rooms = 3\n[level]\ngravity = true");
    refused(&falling.path("tower.toml"), &["is impossible", "`shaft`"]);
}

/// The library of `levels/puzzles.toml`, with a connector in each top and bottom opening. Also the
/// names of its rooms.
fn puzzles() -> (Folder, Vec<String>) {
    let (folder, mut names) = (Folder::with(&[]), Vec::new());
    let files = files_under(&project("chunks/tower"), "chunk").into_iter();
    for (index, path) in files.chain([project("levels/puzzles/start.chunk")]).enumerate() {
        let text = fs::read_to_string(&path).unwrap();
        let mut blocks = text.split("\nchunk ").map(str::to_owned);
        let mut kept =
            blocks.next().unwrap() + "\nlegend { '[' = female_connector; ']' = male_connector }";
        for block in blocks.filter(|it| it.contains("shafts") || it.starts_with("oubliette")) {
            let (block, _) = block.split_once("\n}").unwrap();
            let mut lines = Vec::from_iter(block.lines().map(str::to_owned));
            let first = lines.iter().position(|it| it.contains('|')).unwrap();
            lines[first] = lines[first].replace("..", "]]");
            lines.last_mut().into_iter().for_each(|it| *it = it.replace("..", "[["));
            names.push(block.split(' ').next().unwrap().to_owned());
            kept += &format!("\nchunk {}\n}}", lines.join("\n"));
        }
        folder.write(&format!("rooms/{index}.chunk"), &kept);
    }
    (folder, names)
}

#[test]
fn the_puzzles_of_a_tower_make_a_proved_map() {
    let (folder, names) = puzzles();
    let keys = format!("rooms = {}\nrepeat = false\nfloor = 'sand'\n{BOSS}", names.len());
    folder
        .write("tower.toml", &format!("chunks = ['rooms']\n[stitch]\n{keys}[level]\ngems = '50%'"));
    assert_eq!(names.len(), 11);
    assert!(rndtower::testing::has_proof(&folder.build(1).levels[0]));
    if let Some(kept) = std::env::var_os("RNDTOWER_LIBRARIES") {
        for (path, bytes) in folder.files("") {
            let path = std::path::Path::new(&kept).join("puzzles").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}
