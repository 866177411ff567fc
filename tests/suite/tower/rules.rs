//! The rules of chunks hold whether the compiler chooses or the game.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::Grid;

use super::{OPEN_ROOMS, places, reach, room};
use crate::support::Folder;

/// Towers of 3 × 3 from the open rooms and `more`: some from the compiler, and many from the game.
fn towers(more: &[String], keys: &str) -> Vec<Grid<Element>> {
    let keys = format!("chunks_per_row = 3\nchunks_per_column = 3\n{keys}");
    let project = |select| Folder::tower(&more.concat(), &format!("select = '{select}'\n{keys}"));
    [project("seeded").towers(15), project("random").towers(100)].concat()
}

/// The least and the most of `element` in any tower.
fn range(towers: &[Grid<Element>], element: Element) -> (usize, usize) {
    let counts = || towers.iter().map(|tower| places(tower, element).len());
    (counts().min().unwrap(), counts().max().unwrap())
}

#[test]
fn weights_set_how_often_a_chunk_is_drawn() {
    let towers = towers(&[room('a', "weight = 1"), room('b', "weight = 4; mirror = true")], "");
    let total = |letter| towers.iter().map(|tower| places(tower, letter).len()).sum::<usize>();
    assert_eq!(total(Element::CHAR_A) + total(Element::CHAR_B), 115 * 7);
    // A fifth of 805 is 161, give or take 11.
    assert!((125..200).contains(&total(Element::CHAR_A)), "{}", total(Element::CHAR_A));
}

#[test]
fn a_chunk_keeps_to_its_rows() {
    let towers = towers(&[room('a', "rows = ..2"), room('b', "rows = 2..")], "");
    let rows = |letter| {
        let cells = towers.iter().flat_map(|tower| places(tower, letter));
        Vec::from_iter(BTreeSet::from_iter(cells.map(|pos| 3 - pos.y / 3)))
    };
    assert_eq!((rows(Element::CHAR_A), rows(Element::CHAR_B)), (vec![1, 2], vec![2, 3]));
}

#[test]
fn tags_include_and_exclude() {
    let rooms = [
        room('a', "tags = ice"),
        room('b', "tags = ice, hard"),
        room('c', "tags = fire"),
        room('d', ""),
    ];
    let towers = towers(&rooms, "include = ['ice']\nexclude = ['hard']");
    assert_eq!(range(&towers, Element::CHAR_A), (7, 7));
}

#[test]
fn at_most_once_counts_the_mirror_image_too() {
    let towers = towers(
        &[room('a', "weight = 9"), room('b', "appears = at most once; mirror = true; weight = 2")],
        "",
    );
    assert_eq!(range(&towers, Element::CHAR_B), (0, 1));
}

#[test]
fn a_library_with_just_enough_chunks_uses_each_once() {
    let rooms: Vec<_> = ('a'..='g').map(|letter| room(letter, "appears = at most once")).collect();
    let towers = towers(&rooms, "");
    for letter in [Element::CHAR_A, Element::CHAR_D, Element::CHAR_G] {
        assert_eq!(range(&towers, letter), (1, 1));
    }
}

#[test]
fn exactly_once_holds_on_the_way_and_off_it() {
    let rooms = [
        room('a', ""),
        room('b', "appears = exactly once"),
        room('c', "appears = exactly once; role = side"),
    ];
    let towers = towers(&rooms, "");
    assert_eq!(
        (range(&towers, Element::CHAR_B), range(&towers, Element::CHAR_C)),
        ((1, 1), (1, 1))
    );
}

#[test]
fn a_key_comes_before_its_gate() {
    let shaft = |name: &str, middle: char, weight: u32| {
        format!("chunk {name} {{ weight = {weight}\n|##.##|\n|##{middle}##|\n|##.##|\n}}\n")
    };
    let chunks = [shaft("plain", '.', 1), shaft("key", '1', 1), shaft("gate", '5', 5)].concat();
    for select in ["seeded", "random"] {
        let keys = format!("chunks_per_row = 1\nchunks_per_column = 5\nselect = '{select}'");
        let towers = Folder::tower(&chunks, &keys).towers(30);
        assert!(towers.iter().all(|tower| reach(tower).contains(&Element::EXIT_CLOSED)));
        assert_eq!(range(&towers, Element::GATE_1), (0, 2), "{select}");
    }
}

#[test]
fn floors_and_difficulty_follow_the_set() {
    let rooms = [
        room('a', "difficulty = 1"),
        room('b', "difficulty = 2"),
        room('c', "difficulty = 3"),
        room('d', "floors = 2"),
    ];
    let project = Folder::project(
        &(OPEN_ROOMS.to_owned() + &rooms.concat()),
        "levels = 3\n[tower]\nselect = 'random'",
    );
    let library = |level: &rndtower::BuiltLevel| {
        let level = level.level().unwrap();
        let names = level.defined_customs().filter_map(|(_, custom)| custom.description.clone());
        names
            .filter_map(|name| name.strip_prefix("dormant char_").map(str::to_owned))
            .collect::<String>()
    };
    assert_eq!(
        project.build(1).levels.iter().map(library).collect::<Vec<_>>(),
        ["a", "abd", "abc"]
    );
}

#[test]
fn a_share_of_gems_is_of_those_that_the_tower_has() {
    let rich = room('b', "").replace("..*..", "*****");
    let needed = |keys: &str| {
        let keys = format!("{keys}\n[level]\ngems_needed = '50%'");
        Folder::tower(&(room('a', "") + &rich), &keys).build(1).levels[0].gems_range
    };
    assert_eq!(needed("select = 'random'"), [14 / 2, 70 / 2]);
    assert_eq!(needed("rows = [['exit', 'b'], ['start', 'b']]"), [10 / 2; 2]);
}
