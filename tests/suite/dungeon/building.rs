//! What a manifest and chunk files make of a dungeon.

use std::collections::BTreeSet;

use rndtower::Room;
use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Pos, Rect, Size};
use rndtower::level::Level;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use serde_json::json;

use super::{block, dungeon, try_build};
use crate::support::{described, picture, project, rndtower};

const GRID: (i32, i32) = (9, 7);

fn count(level: &Level, rect: Rect, element: Element) -> usize {
    rect.positions().filter(|&pos| level.map[pos] == element).count()
}

fn of_kind<'a>(rooms: &'a [Room], kind: &'a str) -> impl Iterator<Item = &'a Room> {
    rooms.iter().filter(move |room| room.kind == kind)
}

/// The cells that the player can walk to without breaking anything.
fn walkable(level: &Level) -> BTreeSet<Pos> {
    let mut open = described(level, "sleeping enemy");
    open.extend(
        described(level, "threshold").into_iter().chain([Element::SAND, Element::ENVELOPE_1]),
    );
    let start = Simulation::new(level, 1).unwrap().player().unwrap();
    let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(from) = pending.pop() {
        let is_open =
            |&pos: &Pos| level.map[pos].has(Property::EmptySpace) || open.contains(&level.map[pos]);
        let next = Direction::ALL.map(|side| from.step(side)).into_iter();
        pending.extend(next.filter(is_open).filter(|&pos| reached.insert(pos)));
    }
    reached
}

fn assert_all_rooms_entered(level: &Level, rooms: &[Room]) {
    let reached = walkable(level);
    for room in rooms {
        assert!(room.rect.positions().any(|pos| reached.contains(&pos)), "{room:?}");
    }
}

#[test]
fn a_bare_table_builds_twelve_rooms_with_a_quota() {
    let (set, warnings) = try_build("[dungeon]", &[]);
    let built = &set.unwrap().levels[0];
    assert_eq!((built.rooms.len(), warnings.as_str()), (12, ""));
    assert!(built.rooms.iter().all(|room| room.rect.size == Size::new(29, 16)));
    assert!(built.gems_needed > 10);
    assert_all_rooms_entered(&built.level().unwrap(), &built.rooms);
}

#[test]
fn the_report_has_the_rooms_and_floors_differ() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = project("tests/traces/manifests/seeded-dungeon.toml");
    let run = rndtower(folder.path(), ["build", manifest.to_str().unwrap(), "-o", "set", "--json"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let report = run.json();
    let floors = report["levels"].as_array().unwrap();
    assert!(floors.len() == 2 && floors[0]["rooms"] != floors[1]["rooms"]);
    let rooms = floors[0]["rooms"].as_array().unwrap();
    assert_eq!((&rooms[0]["kind"], &rooms[0]["grid"]), (&json!("start"), &json!([0, 0])));
    for room in rooms {
        assert!((1..=3).contains(&room["difficulty"].as_u64().unwrap()));
        for door in room["doors"].as_array().unwrap() {
            let other = rooms.iter().find(|other| other["grid"] == *door).unwrap();
            assert!(other["doors"].as_array().unwrap().contains(&room["grid"]));
        }
    }
}

#[test]
fn enemies_sleep_until_the_player_enters_their_room() {
    let built = &dungeon("", "").levels[0];
    let level = built.level().unwrap();
    let sleepers = described(&level, "sleeping enemy");
    let asleep = |game: &Simulation, room: &Room| {
        room.rect.positions().filter(|&pos| sleepers.contains(&game.element(pos).unwrap())).count()
    };
    let mut game = Simulation::new(&level, 1).unwrap();
    let before = game.map();
    (0..300).for_each(|_| game.step(Keys::NONE).unwrap());
    assert!(game.map() == before);

    let entered = of_kind(&built.rooms, "combat")
        .find(|room| room.grid.unwrap().map(i32::abs) == [1, 0])
        .unwrap();
    let key = if entered.grid.unwrap()[0] > 0 { Keys::RIGHT } else { Keys::LEFT };
    while !entered.rect.contains(game.player().unwrap()) {
        assert!(asleep(&game, entered) > 0 && game.frame() < 500);
        game.step(key).unwrap();
    }
    (0..8).for_each(|_| game.step(Keys::NONE).unwrap());
    for room in of_kind(&built.rooms, "combat") {
        assert_eq!(asleep(&game, room) == 0, room == entered, "{room:?}");
    }
}

#[test]
fn a_symbol_is_a_block_of_obstacles_or_one_item_with_or_without_spaces() {
    let symbol = |x, y| match (x, y) {
        (1, 1) => 'R',
        (7, 5) => '*',
        _ => '.',
    };
    let plain = dungeon("built_in = false", &block("layout mine", "", GRID, symbol));
    let level = plain.levels[0].level().unwrap();
    for room in of_kind(&plain.levels[0].rooms, "combat") {
        let rocks = Rect::new(room.rect.at(Pos::new(4, 3)), Size::new(3, 2));
        assert_eq!(count(&level, rocks, described(&level, "boulder")[0]), 6);
        assert_eq!(count(&level, room.rect, described(&level, "gem")[0]), 1);
    }
    let spaced =
        block("layout mine", "", (17, 7), |x, y| if x % 2 == 0 { symbol(x / 2, y) } else { ' ' });
    assert!(dungeon("built_in = false", &spaced).files() == plain.files());
}

#[test]
fn obstacles_never_cut_a_door_off() {
    for symbol in ['R', 'P', 'D', '#'] {
        let solid =
            block("layout solid", "room = start, combat, boss, treasure, shop", GRID, |_, _| {
                symbol
            });
        let built = &dungeon("built_in = false", &solid).levels[0];
        assert!(built.rooms.iter().all(|room| room.chunk == "solid"));
        assert_all_rooms_entered(&built.level().unwrap(), &built.rooms);
    }
}

#[test]
fn waves_go_by_difficulty() {
    let wave = |level: i32| {
        let symbol = |x, y| if y == 1 && x < level { 'S' } else { '.' };
        block(&format!("wave of_{level}"), &format!("difficulty = {level}"), GRID, symbol)
    };
    let built = &dungeon("built_in = false\nrooms = 16", &[1, 2, 3].map(wave).concat()).levels[0];
    let level = built.level().unwrap();
    let sleepers = described(&level, "sleeping enemy");
    for room in of_kind(&built.rooms, "combat") {
        let enemies: usize = sleepers.iter().map(|&it| count(&level, room.rect, it)).sum();
        assert_eq!(Some(enemies as u32), room.difficulty);
    }
}

#[test]
fn blocks_replace_built_in_ones_by_name() {
    let own = "element skulker { graphic = bug }\nlayout hoard { weight = 0 }\nlayout reliquary { weight = 0 }";
    let built = &dungeon("", own).levels[0];
    let level = built.level().unwrap();
    let skulker = level.custom(described(&level, "skulker")[0]).unwrap();
    assert_eq!(skulker.graphic.get(), Some(Element::BUG));
    let treasure = of_kind(&built.rooms, "treasure").next().unwrap();
    assert_eq!(treasure.chunk, "bare");
    assert_eq!(count(&level, treasure.rect, described(&level, "chest")[0]), 1);
}

#[test]
fn chunks_serve_as_rooms_with_or_without_their_walls() {
    for (size, margin) in [((27, 14), 0), ((29, 16), 1)] {
        let symbol = |x, y| match (x - margin, y - margin) {
            (-1 | 27, _) | (_, -1 | 14) => '#',
            (2, 1) => '*',
            (5, 3) => 'B',
            _ => '.',
        };
        let built = &dungeon("built_in = false", &block("chunk cave", "", size, symbol)).levels[0];
        let level = built.level().unwrap();
        for room in of_kind(&built.rooms, "combat") {
            assert_eq!(
                (room.chunk.as_str(), count(&level, room.rect, Element::SAND)),
                ("cave", 27 * 14 - 2)
            );
            assert_eq!(level.map[room.rect.at(Pos::new(3, 2))], Element::EMERALD);
            let sleeper = level.custom(level.map[room.rect.at(Pos::new(6, 4))]).unwrap();
            assert_eq!(sleeper.pages[0].target, Element::BUG);
        }
        assert_all_rooms_entered(&level, &built.rooms);
    }
}

#[test]
fn a_chunk_is_drawn_only_where_its_doors_are_free() {
    let across =
        block("chunk across", "", (27, 14), |_, y| if (6..8).contains(&y) { ' ' } else { '#' });
    let built = dungeon("built_in = false\nrooms = 21", &across).levels.remove(0);
    let is_flat = |room: &&rndtower::Room| {
        room.doors.iter().flatten().all(|it| it[1] == room.grid.unwrap()[1])
    };
    let (flat, others): (Vec<_>, Vec<_>) =
        built.rooms.iter().filter(|it| it.kind == "combat").partition(is_flat);
    assert!(!flat.is_empty() && flat.iter().all(|room| room.chunk == "across"));
    assert!(others.iter().all(|room| room.chunk == "bare"));
    assert_all_rooms_entered(&built.level().unwrap(), &built.rooms);
}

#[test]
fn every_wall_has_artwork_and_steel_costs_no_custom_elements() {
    let stone = dungeon("", "");
    let level = stone.levels[0].level().unwrap();
    let conf = String::from_utf8(stone.files()["graphics/graphicsinfo.conf"].to_vec()).unwrap();
    let is_wall = |level: &Level, element| {
        level
            .custom(element)
            .is_some_and(|it| it.description.as_ref().unwrap().starts_with("dungeon "))
    };
    let walls: BTreeSet<_> = level.map.cells().iter().filter(|&&it| is_wall(&level, it)).collect();
    assert!(walls.len() >= 15);
    assert!(walls.iter().all(|wall| conf.contains(&format!("\n{wall}: dungeon_walls.png\n"))));

    let steel = dungeon("walls = \"steel\"", "").levels[0].level().unwrap();
    assert_eq!(steel.defined_customs().count(), level.defined_customs().count() - walls.len());
    for (pos, element) in level.map.iter().filter(|(_, element)| walls.contains(element)) {
        assert!(steel.map[pos].token().contains("steelwall"), "{element} at {pos}");
    }
}

#[test]
fn a_designers_sheet_is_carried_as_it_is() {
    let sheet = picture(112, 112);
    let set = try_build("[dungeon]\nwalls = \"mine.png\"", &[("mine.png", &sheet)]).0.unwrap();
    assert_eq!(set.files()["graphics/dungeon_walls.png"], sheet);
    let conf = String::from_utf8_lossy(set.files()["graphics/graphicsinfo.conf"]).into_owned();
    assert!(conf.contains("custom_256.tile_size: 16\n"));
}

#[test]
fn the_level_table_has_the_last_word() {
    let keys = "[level]\ngems = 3\n\"player_1.inventory\" = [\"dynamite\"]";
    let settings = dungeon(keys, "").levels[0].level().unwrap().settings;
    assert_eq!(
        (settings.gems_needed, &settings.players[0].inventory[..]),
        (3, &[Element::DYNAMITE][..])
    );
}
