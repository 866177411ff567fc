//! Properties of finished maps, over many seeds.

use rayon::prelude::*;

use super::map::{Tile, distance};
use super::*;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::sorted::VecSet;
use crate::source::chunk::Library;
use crate::source::manifest::dungeon::{FloorPattern, Walls};
use crate::source::pattern::RoomKind;

/// Checks `seeds` dungeons of the built-in layouts and waves, with `grid` and `block` as given.
fn check(seeds: u64, rooms: usize, grid: Size, block: Size) {
    let spec = DungeonSpec {
        span: Source::new("test", "").span(0..0),
        rooms,
        places: None,
        grid,
        block,
        floors: FloorPattern::USUAL.into(),
        walls: Walls::Stone,
        built_in: true,
    };
    let library = Library::load(&[], &built_in(), &mut Diagnostics::new()).unwrap();
    let pool = PatternPool::read(&library, &spec, 1, &mut Diagnostics::new()).unwrap();
    (0..seeds).into_par_iter().for_each(|seed| {
        let (mut rng, mut diagnostics) = (Rng::new(seed, 0), Diagnostics::new());
        let dungeon = generate(&spec, &pool, &mut rng, &mut diagnostics);
        let case = format!("seed {seed}, grid {grid}, block {block}");
        check_one(&dungeon.unwrap(), &library.definitions, &case);
    });
}

fn check_one(Generated { rooms, map, .. }: &Generated, definitions: &Definitions, case: &str) {
    let [coin, gem, jewel, crate_, boss] =
        ["coin", "gem", "jewel", "crate", "boss"].map(|name| definitions.get(name).unwrap());
    let places = |element| -> Vec<Pos> {
        map.iter().filter(|(_, tile)| **tile == Tile::Object(element)).map(|(pos, _)| pos).collect()
    };
    let keys = [Element::KEY_1, Element::KEY_2, Element::KEY_3, Element::KEY_4];
    let gates = [Element::GATE_1, Element::GATE_2, Element::GATE_3, Element::GATE_4];
    let loose =
        [&[coin, gem, jewel, Element::ENVELOPE_1, Element::EXIT_CLOSED], &keys[..]].concat();
    let [start] = places(Element::PLAYER_1)[..] else { panic!("not one player: {case}") };
    let [exit] = places(Element::EXIT_CLOSED)[..] else { panic!("not one exit: {case}") };

    let walked = flood(map, start, &loose);
    assert!(!walked[exit], "the exit has no gate: {case}");
    for (key, gate) in keys.into_iter().zip(gates) {
        assert_eq!(places(key).len(), places(gate).len(), "{case}");
        assert!(places(key).iter().all(|&pos| walked[pos]), "a key is out of reach: {case}");
    }
    let forced = flood(map, start, &[&loose[..], &gates, &[crate_]].concat());
    assert!(forced[exit], "the exit is out of reach: {case}");
    assert!([gem, jewel].into_iter().flat_map(places).all(|pos| forced[pos]), "a lost gem: {case}");

    let mut doorways = VecSet::new();
    for room in rooms {
        for (pos, side) in room.door_cells() {
            assert!(walked[pos] && walked[pos.step(side)], "the door at {pos} is cut off: {case}");
            doorways.insert(pos);
        }
        let mut bosses = 0;
        for pos in room.rect().positions() {
            let is_wall = matches!(map[pos], Tile::Wall(_) | Tile::Frame(_));
            assert!(room.floor.contains(pos) || is_wall != doorways.contains(&pos), "{case}");
            if let Tile::Sleeper(index, enemy) = map[pos] {
                assert!(matches!(room.plan.kind, RoomKind::Combat | RoomKind::Boss), "{case}");
                for (door, _) in room.door_cells() {
                    assert!(
                        map[door] == Tile::Threshold(index) && distance(door, pos) >= 3,
                        "{case}"
                    );
                }
                bosses += usize::from(enemy == boss);
            }
        }
        assert_eq!(room.floor.contains(start), room.plan.kind == RoomKind::Start, "{case}");
        assert_eq!(room.floor.contains(exit), room.plan.kind == RoomKind::Boss, "{case}");
        assert_eq!(bosses, usize::from(room.plan.kind == RoomKind::Boss), "{case}");
    }
}

/// The cells that a player can reach from `start`, who can get past enemies and `open` things.
fn flood(map: &TileMap, start: Pos, open: &[Element]) -> Grid<bool> {
    let mut reached = map.map(|_| false);
    reached[start] = true;
    let mut pending = vec![start];
    while let Some(from) = pending.pop() {
        for pos in Direction::ALL.map(|side| from.step(side)) {
            let passable = match map[pos] {
                Tile::Floor(_) | Tile::Threshold(_) | Tile::Sleeper(..) => true,
                Tile::Object(element) => open.contains(&element),
                Tile::Wall(_) | Tile::Frame(_) => false,
            };
            if passable && !std::mem::replace(&mut reached[pos], true) {
                pending.push(pos);
            }
        }
    }
    reached
}

#[test]
fn every_room_door_key_and_gem_can_be_reached() {
    check(2000, 12, Size::new(9, 7), Size::new(3, 2));
}

#[test]
fn the_same_holds_for_rooms_of_other_sizes() {
    let sizes = [
        (9, 7, 1, 1),
        (5, 5, 1, 1),
        (6, 4, 2, 2),
        (2, 2, 3, 3),
        (1, 1, 7, 5),
        (13, 5, 1, 3),
        (4, 9, 2, 1),
    ];
    for (columns, rows, width, height) in sizes {
        check(150, 20, Size::new(columns, rows), Size::new(width, height));
    }
}
