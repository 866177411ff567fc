//! Properties of finished maps, over many seeds.

use std::collections::BTreeSet;

use rndtower::BuiltLevel;
use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Pos};

use crate::support::{Folder, flood, places};

const KEYS: [Element; 4] = [Element::KEY_1, Element::KEY_2, Element::KEY_3, Element::KEY_4];
const GATES: [Element; 4] = [Element::GATE_1, Element::GATE_2, Element::GATE_3, Element::GATE_4];

/// Checks `count` dungeons of the built-in layouts and waves, with these `keys`.
fn check(count: u64, keys: &str) {
    let folder = Folder::with(&[("tower.toml", &format!("levels = 50\n[dungeon]\n{keys}"))]);
    for seed in 0..count / 50 {
        for built in folder.build(seed).levels {
            check_one(&built, &format!("{keys}, seed {seed}, {}", built.file));
        }
    }
}

fn check_one(built: &BuiltLevel, case: &str) {
    let level = built.level().unwrap();
    let name = |element: Element| {
        level.custom(element).and_then(|it| it.description.as_deref()).unwrap_or(element.token())
    };
    let (map, names) = (&level.map, level.map.map(|&it| name(it)));
    let [start] = places(map, Element::PLAYER_1)[..] else { panic!("not one player: {case}") };
    let [exit] = places(map, Element::EXIT_CLOSED)[..] else { panic!("not one exit: {case}") };

    let loose =
        ["threshold", "sleeping enemy", "coin", "gem", "jewel", "envelope_1", "exit_closed"];
    let is_open = |pos: Pos| {
        map[pos].has(Property::EmptySpace)
            || KEYS.contains(&map[pos])
            || loose.contains(&names[pos])
    };
    let walked = flood(map, is_open);
    assert!(!walked[exit], "the exit has no gate: {case}");
    let locks = map.iter().filter(|it| (Element::KEY_1..=Element::GATE_4).contains(it.1));
    let (keys, gates): (Vec<_>, Vec<_>) = locks.partition(|it| KEYS.contains(it.1));
    for (key, gate) in KEYS.into_iter().zip(GATES) {
        let count = |all: &[(Pos, &Element)], it| all.iter().filter(|cell| *cell.1 == it).count();
        assert_eq!(count(&keys, key), count(&gates, gate), "{case}");
    }
    assert!(keys.iter().all(|it| walked[it.0]), "a key is out of reach: {case}");
    let forced = flood(map, |it| is_open(it) || GATES.contains(&map[it]) || names[it] == "crate");
    assert!(forced[exit], "the exit is out of reach: {case}");
    let mut gems = names.iter().filter(|it| ["gem", "jewel"].contains(it.1));
    assert!(gems.all(|(pos, _)| forced[pos]), "a lost gem: {case}");

    for room in &built.rooms {
        let (floor, is_last) = (room.rect.grown(-1), room.kind == "boss");
        let is_door = |&pos: &Pos| !floor.contains(pos) && !names[pos].starts_with("dungeon ");
        let doors = Vec::from_iter(room.rect.positions().filter(is_door));
        let way_out = |door: Pos| {
            let side = Direction::ALL.into_iter().find(|&it| !room.rect.contains(door.step(it)));
            assert!(walked[door] && walked[door.step(side.unwrap())], "{door} is cut off: {case}");
            let ((dx, dy), [x, y]) = (side.unwrap().delta(), room.grid.unwrap());
            [x + dx, y + dy]
        };
        let reported = BTreeSet::from_iter(room.doors.clone().unwrap());
        assert_eq!(BTreeSet::from_iter(doors.iter().map(|&it| way_out(it))), reported, "{case}");

        let mut bosses = 0;
        for pos in floor.positions().filter(|&pos| names[pos] == "sleeping enemy") {
            let waking = &level.custom(map[pos]).unwrap().pages[0];
            assert!(is_last || room.kind == "combat", "{case}");
            for &door in &doors {
                let distance = door.x.abs_diff(pos.x) + door.y.abs_diff(pos.y);
                assert!(map[door] == waking.trigger && distance >= 3, "{case}");
            }
            bosses += usize::from(name(waking.target) == "boss");
        }
        assert_eq!(floor.contains(start), room.kind == "start", "{case}");
        assert_eq!((floor.contains(exit), bosses), (is_last, usize::from(is_last)), "{case}");
    }
}

#[test]
fn every_room_door_key_and_gem_can_be_reached() {
    check(40, "");
}

#[test]
fn the_same_holds_for_rooms_of_other_sizes() {
    for (grid, block) in [
        ([9, 7], [1, 1]),
        ([5, 5], [1, 1]),
        ([6, 4], [2, 2]),
        ([2, 2], [3, 3]),
        ([1, 1], [7, 5]),
        ([13, 5], [1, 3]),
        ([4, 9], [2, 1]),
    ] {
        check(8, &format!("rooms = 20\ngrid = {grid:?}\nblock = {block:?}"));
    }
}
