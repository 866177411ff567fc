//! `appears`, `needs` and `gives`, whether the compiler or the game draws.

use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Pos, Rect, Size};
use rndtower::level::Level;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use super::faults::assert_refused;
use super::{block, dungeon, try_build};
use crate::support::{Folder, compiled, described, sabotaged};

const SEEDED: &str = "grid = [7, 7]\nblock = [1, 1]\nbuilt_in = false";
const RANDOM: &str = "grid = [7, 7]\nselect = 'random'\nbuilt_in = false";

/// A drawing that has the letter `name` in its corner, and `thing` beside that.
fn room(head: &str, name: char, keys: &str, thing: &str) -> String {
    let keys = format!("{keys}\nlegend {{ '1' = char_{name}; '2' = {thing}; '.' = empty_space }}");
    block(&format!("{head} {name}"), &keys, (7, 7), |x, y| match (x, y) {
        (0, 0) => '1',
        (0, 1) => '2',
        _ => '.',
    })
}

fn layout(name: char, keys: &str) -> String {
    room("layout", name, keys, "coin")
}

/// The names of the drawings in some seeded dungeons, in the order of the walk.
fn seeded(keys: &str, chunks: &str) -> Vec<String> {
    let manifest = format!("levels = 8\nchunks = 'own.chunk'\n[dungeon]\n{SEEDED}\n{keys}");
    let set = try_build(&manifest, &[("own.chunk", chunks.as_bytes())]).0.unwrap();
    let names = |rooms: &[rndtower::Room]| {
        rooms.iter().filter(|it| it.chunk != "bare").map(|it| it.chunk.clone()).collect()
    };
    set.levels.iter().map(|level| names(&level.rooms)).collect()
}

/// The same of the game's dungeons. A room's doorways have its number in the walk.
fn random(keys: &str, chunks: &str) -> Vec<String> {
    let built = &dungeon(&format!("{RANDOM}\n{keys}"), chunks).levels[0];
    let (level, [x, y]) = (built.level().unwrap(), built.room_grid.unwrap().origin);
    let threshold = described(&level, "threshold")[0];
    let names = |seed| {
        let mut game = Simulation::new(&level, seed).unwrap();
        (0..built.ready_frame.unwrap()).for_each(|_| game.step(Keys::NONE).unwrap());
        let named = |place: Pos| {
            let room = Rect::new(Pos::new(x + 9 * place.x, y + 9 * place.y), Size::new(9, 9));
            let door = room.positions().find(|&pos| game.element(pos) == Some(threshold))?;
            let name = game.element(room.at(Pos::new(1, 1)))?.token().strip_prefix("char_")?;
            Some((game.value(door), name.to_owned()))
        };
        let places = Rect::new(Pos::default(), Size::new(5, 5)).positions();
        let mut rooms = Vec::from_iter(places.filter_map(named));
        rooms.sort();
        rooms.into_iter().map(|(_, name)| name).collect()
    };
    (1..=8).map(names).collect()
}

fn both(keys: &str, chunks: &[String]) -> [Vec<String>; 2] {
    [seeded, random].map(|draw| draw(keys, &chunks.concat()))
}

const ONCE: &str = "appears = exactly once";

#[test]
fn what_has_to_appear_does_so_once_and_a_limit_holds_with_its_number() {
    let chunks = [
        room("chunk", 'a', ONCE, "coin"),
        layout('b', &format!("{ONCE}\ndifficulty = 2")),
        layout('c', &format!("{ONCE}\nroom = shop")),
        layout('d', &format!("{ONCE}\nroom = combat, treasure")),
        layout('l', "appears = at most 2\nweight = 100\nroom = start, combat"),
        layout('z', "room = combat, shop\nweight = 3"),
    ];
    for names in both("", &chunks).concat() {
        assert_eq!(['a', 'b', 'c', 'd', 'l'].map(|it| names.matches(it).count()), [1, 1, 1, 1, 2]);
    }
}

#[test]
fn required_rooms_can_fill_a_dungeon_in_any_order() {
    for dungeons in both("rooms = 7", &['a', 'b', 'c'].map(|it| layout(it, ONCE))) {
        assert!(dungeons.iter().all(|it| it.len() == 3 && "abc".chars().all(|c| it.contains(c))));
        assert!(dungeons.iter().any(|it| *it != dungeons[0]));
    }
}

#[test]
fn a_room_comes_after_those_that_give_its_words_and_keys() {
    let chunks = [
        layout('l', "gives = lever, rope"),
        room("layout", 'k', "", "em_key_2"),
        room("chunk", 'g', "needs = lever, rope\nweight = 50", "gate_2"),
        layout('t', "needs = rope\nroom = treasure, shop"),
        layout('z', "weight = 2"),
    ];
    for dungeons in both("", &chunks) {
        for (needer, givers) in [('g', "lk"), ('t', "l")] {
            let earlier = Vec::from_iter(dungeons.iter().filter_map(|it| it.split_once(needer)));
            assert!(!earlier.is_empty(), "{dungeons:?}");
            assert!(
                earlier.iter().all(|it| givers.chars().all(|c| it.0.contains(c))),
                "{earlier:?}"
            );
        }
    }
}

#[test]
fn a_required_room_brings_its_givers() {
    let chunks = [
        layout('a', &format!("{ONCE}\nneeds = rope")),
        layout('b', &format!("{ONCE}\nroom = boss\nneeds = lever")),
        layout('l', "gives = lever"),
        layout('r', "gives = rope\nneeds = lever"),
        layout('z', "weight = 100"),
    ];
    for names in both("rooms = 8", &chunks).concat() {
        let [a, b, l, r] = ['a', 'b', 'l', 'r'].map(|it| names.find(it).expect(&names));
        assert!(l < r && r < a && l < b, "{names}");
    }
}

#[test]
fn what_only_some_walks_allow_is_for_the_compiler() {
    let far = layout('a', &format!("{ONCE}\ndifficulty = 3"));
    let late =
        layout('a', &format!("{ONCE}\nneeds = map")) + &layout('s', "room = shop\ngives = map");
    for (chunks, fault) in [(far, "not every walk has a combat room"), (late, "may come before")] {
        assert!(seeded("", &chunks).iter().all(|names| names.contains('a')));
        assert_refused(RANDOM, &chunks, &[fault, "own.chunk:3:"]);
    }
    let never = layout('a', &format!("{ONCE}\ndifficulty = 3"));
    assert_refused(
        &format!("{SEEDED}\nrooms = 6"),
        &never,
        &["none of 1000 walks", "own.chunk:2:"],
    );
}

#[test]
fn a_rule_that_cannot_be_kept_is_refused_at_its_line() {
    let four = ['a', 'b', 'c', 'd'].map(|it| room("chunk", it, ONCE, "coin")).concat();
    let circle = layout('a', "needs = x\ngives = y") + &layout('b', "needs = y\ngives = x");
    let cases: [(String, &[&str]); 7] = [
        (four, &["4 must be combat rooms, and a dungeon of 6 has 2", "`a`, `b`, `c`, `d`"]),
        (layout('a', "needs = levr") + &layout('b', "gives = lever"), &[":2:1", "`lever`"]),
        (circle, &["`a` needs `x`", "`b` needs `y`"]),
        (room("layout", 'a', "", "gate_3"), &["`a` needs `key_3`"]),
        (room("chunk", 'a', "rows = 2", "coin"), &["only a tower has any", "own.chunk:2:1"]),
        (room("layout", 'a', "", "sokoban_object"), &["own.chunk:5:2", "as a `chunk`"]),
        (room("wave", 'a', "", "penguin"), &["a wave cannot hold `penguin`"]),
    ];
    for (chunks, parts) in cases {
        for keys in [SEEDED, RANDOM] {
            assert_refused(&format!("{keys}\nrooms = 6"), &chunks, parts);
        }
    }
}

#[test]
fn an_enemy_without_a_cell_is_refused() {
    let chunks = "layout solid {\n|R|\n}\nwave many {\n|SSSS|\n|SSSS|\n}";
    assert_refused(SEEDED, chunks, &["layout `solid` has too few free cells for wave `many`"]);
}

#[test]
fn a_lamp_and_a_key_get_a_route() {
    let keys = "legend { 'l' = lamp; 'k' = key_1 }";
    let shrine = block("layout shrine", keys, (7, 7), |x, y| match (x, y) {
        (0, 0) => 'l',
        (6, 6) => 'k',
        (..2, ..2) | (5.., 5..) => 'P',
        _ => '.',
    });
    for keys in [SEEDED, RANDOM] {
        let folder = Folder::project(&shrine, &format!("[dungeon]\nrooms = 5\n{keys}"));
        folder.ok("build tower.toml -o out");
    }
    let map = dungeon(&format!("{SEEDED}\nrooms = 5"), &shrine).levels[0].level().unwrap().map;
    for thing in [Element::LAMP, Element::KEY_1] {
        let mut cells = map.iter().filter(|(_, it)| **it == thing).peekable();
        assert!(cells.peek().is_some());
        let is_floor = |pos: Pos| map[pos].has(Property::EmptySpace);
        let beside = |pos: Pos| Direction::ALL.map(|side| pos.step(side));
        assert!(cells.all(|(pos, _)| beside(pos).into_iter().any(is_floor)));
    }
}

#[test]
fn the_check_finds_a_machine_that_forgets_a_required_room() {
    let folder =
        Folder::with(&[("own.chunk", &(layout('a', ONCE) + &layout('z', "weight = 100")))]);
    let built = compiled(&format!("chunks = 'own.chunk'\n[dungeon]\n{RANDOM}"), &folder.path(""));
    let forget = |level: &mut Level| {
        let mut customs = level.customs.iter_mut();
        customs.find(|it| it.description.as_deref() == Some("due")).unwrap().pages.truncate(1);
    };
    assert!(sabotaged(&built, 4, forget).unwrap_err().contains("`a` is not in the dungeon"));
}
