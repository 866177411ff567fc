//! Chokepoints lock, and keys lie as far from their locks as they should.

use std::collections::BTreeMap;

use rndtower::BuiltLevel;
use rndtower::element::{Element, Property};
use rndtower::grid::{Grid, Pos};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use rndtower::verify::Verdict::Proved;

use super::maps::{LAIR, map};
use super::{Judged, refused, room, tower};
use crate::support::{Folder, flood, places};

const OPEN: &str = "###.###/#.....#/......./#.....#/###.###";
const SHRINE: &str = "###.###/#..1..#/......./#.....#/###.###";
const GATE: &str = "###.###/###5###/......./#.....#/###.###";

/// A tower whose rooms are open on all sides, with `rooms` besides.
fn open_tower(rooms: &[[&str; 3]], size: (u32, u32)) -> Folder {
    let ends = [
        ["start", "role = start", "###.###/#.....#/...@.../#.....#/###.###"],
        ["top", "role = exit", "###.###/#.....#/...E.../#.....#/###.###"],
        ["hall", "", OPEN],
    ];
    let all = ends.iter().chain(rooms).map(|[name, settings, rows]| room(name, settings, rows));
    tower(&all.collect::<String>(), size, "")
}

/// The playfield as the player finds it, who is drawn into it.
fn woken(level: &BuiltLevel, seed: u32) -> Grid<Element> {
    let mut game = Simulation::new(&level.level().unwrap(), seed).unwrap();
    (0..level.ready_frame.unwrap()).for_each(|_| game.step(Keys::NONE).unwrap());
    let mut map = game.map();
    map[game.player().unwrap()] = Element::PLAYER_1;
    map
}

/// Whether a player who gets through all but steel and `gates` comes to `goal`.
fn gets_to(
    level: &BuiltLevel,
    map: &Grid<Element>,
    gates: &[Element],
    goal: impl Fn(Element) -> bool,
) -> bool {
    let customs = level.level().unwrap();
    let is_steel = |it: Element| {
        let properties = customs.custom(it).map_or(it.properties(), |it| it.properties);
        properties.contains(Property::Indestructible)
            && !properties.contains(Property::WalkableOver)
            && !goal(it)
            && !it.token().contains("gate")
    };
    let reached = flood(map, |pos| {
        level.play_area.contains(pos) && !is_steel(map[pos]) && !gates.contains(&map[pos])
    });
    map.iter().any(|(pos, &it)| goal(it) && reached[pos])
}

fn is_exit(element: Element) -> bool {
    element.token().starts_with("exit")
}

/// Checks that `gate` shuts the exit off and not its `key`, and returns where the two lie.
#[track_caller]
fn assert_locks(level: &BuiltLevel, seed: u32, [key, gate]: [Element; 2]) -> [Pos; 2] {
    let map = woken(level, seed);
    assert!(gets_to(level, &map, &[], is_exit), "seed {seed}");
    assert!(!gets_to(level, &map, &[gate], is_exit), "seed {seed}");
    assert!(gets_to(level, &map, &[gate], |it| it == key), "seed {seed}");
    let first = |it| places(&map, it).into_iter().find(|&it| level.play_area.contains(it)).unwrap();
    [key, gate]
        .map(first)
        .map(|Pos { x, y }| Pos::new(x - level.play_area.origin.x, y - level.play_area.origin.y))
}

const RED: [Element; 2] = [Element::KEY_1, Element::GATE_1];

#[test]
fn a_towers_chokepoint_is_the_only_way_up_and_lies_in_any_row() {
    let folder = open_tower(&[["shrine", "", SHRINE], ["gate", "chokepoint = true", GATE]], (4, 5));
    Judged::folder(&folder).is(Proved).has_no_warning();
    let (level, mut rows) = (folder.build(1).levels.remove(0), BTreeMap::new());
    for seed in 1..=120 {
        *rows.entry(assert_locks(&level, seed, RED)[1].y).or_insert(0) += 1;
    }
    assert!(rows.len() == 4 && rows.values().all(|&count| count <= 48), "{rows:?}");
    folder.edit("tower.toml", "'random'", "'seeded'");
    (1..=10).for_each(|seed| _ = assert_locks(&folder.build(seed).levels[0], 1, RED));
}

#[test]
fn locks_follow_each_other_at_their_distances() {
    let (shrine, gate) = (SHRINE.replace('1', "2"), GATE.replace('5', "6"));
    let rooms = [
        ["red_key", "", SHRINE],
        ["red", "chokepoint = true; key_distance = 3..4", GATE],
        ["yellow_key", "", &shrine],
        ["yellow", "chokepoint = true", &gate],
    ];
    let level = open_tower(&rooms, (3, 5)).build(1).levels.remove(0);
    for seed in 1..=40 {
        let [key, gate] = assert_locks(&level, seed, RED);
        assert!(
            (3..=4)
                .contains(&((key.x / 7).abs_diff(gate.x / 7) + (key.y / 5).abs_diff(gate.y / 5))),
            "seed {seed}"
        );
        assert!(!gets_to(&level, &woken(&level, seed), &[Element::GATE_2], is_exit), "seed {seed}");
    }
}

#[test]
fn the_openings_that_lead_around_a_lock_in_its_own_room_are_walled_up() {
    let gate = ["gate", "chokepoint = true", "#.#.###/#.#..../#.#5###/......./###.###"];
    let folder = open_tower(&[["shrine", "", SHRINE], gate], (3, 3));
    let level = folder.build(1).levels.remove(0);
    (1..=20).for_each(|seed| _ = assert_locks(&level, seed, RED));
    let rows = "rows = [['top', 'hall'], ['gate', 'hall'], ['start', 'shrine']]";
    folder.write("tower.toml", &format!("chunks = ['rooms.chunk']\n[tower]\n{rows}"));
    assert_locks(&folder.build(1).levels[0], 1, RED);
}

#[test]
fn a_lock_that_cannot_be_kept_is_refused_at_its_line() {
    for (settings, rows, words) in [
        ("chokepoint = true", OPEN, "has no lock"),
        ("chokepoint = true", "##..###/##.5###/......./#.....#/###.###", "has no lock"),
        (
            "chokepoint = true",
            "###.###/#.....#/===5===/..!..../###.###",
            "only walls that cannot be blown up",
        ),
        ("chokepoint = true; role = side", GATE, "has to lie on the way"),
        ("key_distance = 2", OPEN, "needs nothing from another room"),
        ("key_distance = 30", GATE, "`key_distance`"),
    ] {
        let folder = open_tower(&[["shrine", "", SHRINE], ["gate", settings, rows]], (3, 3));
        let run = folder.run("build tower.toml -o out");
        assert!(
            run.status != 0 && run.stderr.contains(words) && run.stderr.contains("`gate`"),
            "{run:?}"
        );
    }
    let folder = open_tower(
        &[
            ["shrine", "", SHRINE],
            ["gate", "chokepoint = true", GATE],
            ["hatch", "", "###.###/#..E..#/......./#.....#/###.###"],
        ],
        (3, 3),
    );
    folder.refuses("build tower.toml -o out", "`hatch` has an exit that would lead around it");
}

const CROSS: [&str; 3] = ["cross", "", "##M##/#...#/F...M/#...#/##M##"];

#[test]
fn a_maps_chokepoint_lies_before_its_exit_whatever_lies_between_the_rooms() {
    let rooms = [
        CROSS,
        ["shrine", "", "#####/#.1.#/F...M/#...#/#####"],
        ["gate", "chokepoint = true", "##M##/#..##/F..5M/#..##/#####"],
        ["cave", "", "...../...../F...M/...../....."],
        LAIR,
    ];
    for outside in ["steelwall", "sand"] {
        let folder = map(&rooms, &format!("rooms = 14\nrotate = true\noutside = '{outside}'"));
        let mut distances = BTreeMap::new();
        for seed in 1..=16 {
            let level = folder.build(seed).levels.remove(0);
            assert_locks(&level, 1, RED);
            let gate = level.rooms.iter().find(|it| it.chunk == "gate").unwrap();
            *distances.entry(gate.distance).or_insert(0) += 1;
        }
        assert!(distances.values().all(|&count| count <= 8), "{distances:?}");
    }
}

#[test]
fn a_maps_key_lies_at_its_distance() {
    let rooms = [
        ["hall", "", "#####/F...M/#####"],
        ["shrine", "", "#####/F.1.M/#####"],
        ["gate", "key_distance = 4", "#####/F.5.M/#####"],
        LAIR,
    ];
    let folder = map(&rooms, "rooms = 12");
    for seed in 1..=8 {
        let rooms = folder.build(seed).levels.remove(0).rooms;
        let all = |name| {
            Vec::from_iter(rooms.iter().filter(|it| it.chunk == name).filter_map(|it| it.distance))
        };
        assert_eq!(all("gate"), [all("shrine")[0] + 4]);
        assert_eq!(all("shrine").len(), 1);
    }
    refused(&map(&rooms, "rooms = 5\nsearch_limit = 50000").path("tower.toml"), &["`gate`"]);
}

#[test]
fn a_dungeons_chokepoint_lies_before_its_boss_whoever_draws_it() {
    let rooms = [
        room("shrine", "legend { 'k' = em_key_1 }", "k    /     /     /     /     "),
        room(
            "gate",
            "chokepoint = true; key_distance = 2; legend { 'G' = em_gate_1 }",
            "     /##G##/     /     /     ",
        ),
        room("vault", "role = exit", "     /     /  E  /     /     "),
    ];
    let keys = [Element::EM_KEY_1, Element::EM_GATE_1];
    for select in ["seeded", "random"] {
        let table = format!(
            "[dungeon]\nselect = '{select}'\nrooms = 10\ngrid = [5, 5]\nblock = [1, 1]\nbuilt_in = false"
        );
        let folder = Folder::project(
            &format!("element boss {{ properties = collectible; count = 0 }}\n{}", rooms.concat()),
            &table,
        );
        let random = folder.build(1).levels.remove(0);
        for seed in 1..=25 {
            let level =
                if select == "seeded" { &folder.build(seed.into()).levels[0] } else { &random };
            let [key, gate] = assert_locks(level, seed, keys);
            assert_eq!((key.x / 7).abs_diff(gate.x / 7) + (key.y / 7).abs_diff(gate.y / 7), 2);
        }
        folder.ok("verify tower.toml --seeds 30");
        folder.edit("tower.toml", "rooms = 10", "rooms = 6");
        folder.refuses("build tower.toml -o out", "this dungeon takes 7 rooms");
    }
}
