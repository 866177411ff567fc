//! Rooms that cover several slots.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::{Direction, Grid, Pos, Rect, Size};

use super::{big_room, reach, room};
use crate::support::Folder;

/// The slots of each copy of a big room, counted from the top left. Checks that each is whole.
fn copies(tower: &Grid<Element>, letter: char, (columns, rows): (i32, i32)) -> Vec<Rect> {
    let shows = |slot: Pos, line, mark: String| {
        tower.get(Pos::new(5 * slot.x, 3 * slot.y + line)).is_some_and(|it| it.token() == mark)
    };
    let is_part = |slot| shows(slot, 2, format!("char_{letter}"));
    let slots =
        Rect::new(Pos::new(0, 0), Size::new(tower.size().width / 5, tower.size().height / 3));
    let corners = slots.positions().filter(|&it| is_part(it) && shows(it, 0, "char_0".to_owned()));
    let copies = Vec::from_iter(corners.map(|it| Rect::new(it, Size::new(columns, rows))));
    for (digit, slot) in copies.iter().flat_map(|copy| copy.positions().enumerate()) {
        assert!(is_part(slot) && shows(slot, 0, format!("char_{digit}")), "`{letter}` is torn");
    }
    assert_eq!(
        slots.positions().filter(|&it| is_part(it)).count() as i32,
        copies.len() as i32 * columns * rows
    );
    copies
}

fn project(rooms: &[String], keys: &str) -> Folder {
    let small: String = "abc".chars().map(|letter| room(letter, "")).collect();
    Folder::tower(&format!("{small}{}", rooms.concat()), keys)
}

#[test]
fn each_lies_whole_whoever_chooses_and_whatever_copies() {
    let rooms = [big_room('h', (2, 2), ""), big_room('s', (1, 3), ""), big_room('w', (3, 1), "")];
    for keys in [
        "select = 'seeded'",
        "select = 'seeded'\ncopier = 'lanes'\ndirection = 'down'",
        "select = 'random'",
        "select = 'random'\ndirection = 'down'",
        "select = 'random'\ncopier = 'classic'",
    ] {
        let (project, mut places) = (project(&rooms, keys), [const { BTreeSet::new() }; 3]);
        for tower in project.towers(40) {
            assert!(reach(&tower).iter().any(|it| it.token().starts_with("exit")));
            for (places, (letter, extent)) in
                places.iter_mut().zip([('h', (2, 2)), ('s', (1, 3)), ('w', (3, 1))])
            {
                places.extend(copies(&tower, letter, extent).iter().map(|it| it.origin));
            }
        }
        assert!(places.iter().all(|it| it.len() > 2), "{keys}: {places:?}");
        project.assert_proved();
    }
}

#[test]
fn each_keeps_its_rules() {
    let rooms = [
        big_room('h', (2, 2), "appears = exactly once; rows = 2..4"),
        big_room('s', (1, 2), "appears = at most 2; weight = 30"),
        big_room('w', (2, 1), "appears = at most once; weight = 30"),
    ];
    for select in ["seeded", "random"] {
        let project = project(&rooms, &format!("select = '{select}'\nchunks_per_column = 6"));
        let mut most = [0; 2];
        for tower in project.towers(30) {
            assert!(
                matches!(copies(&tower, 'h', (2, 2))[..], [hall] if (2..=3).contains(&hall.origin.y))
            );
            let counts = [copies(&tower, 's', (1, 2)).len(), copies(&tower, 'w', (2, 1)).len()];
            most = [0, 1].map(|it| most[it].max(counts[it]));
        }
        assert_eq!(most, [2, 1]);
        project.assert_proved();
    }
}

#[test]
fn none_lies_next_to_itself() {
    let rooms = [big_room('w', (2, 1), "weight = 30"), big_room('s', (1, 2), "weight = 30")];
    let keys = "select = 'random'\nchunks_per_column = 6\nidentical_neighbours = false";
    let (project, mut pairs) = (project(&rooms, keys), 0);
    for tower in project.towers(60) {
        for all in [copies(&tower, 'w', (2, 1)), copies(&tower, 's', (1, 2))] {
            for (one, other) in (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(
                    !all[one]
                        .positions()
                        .flat_map(|it| Direction::ALL.map(|side| it.step(side)))
                        .any(|it| all[other].contains(it))
                );
                pairs += 1;
            }
        }
    }
    assert!(pairs > 0);
    project.assert_proved();
}

#[test]
fn a_side_room_stands_beside_the_way() {
    let rooms = [
        big_room('v', (2, 2), "role = side; appears = exactly once"),
        big_room('s', (1, 3), "role = side"),
    ];
    for select in ["seeded", "random"] {
        let project = project(&rooms, &format!("select = '{select}'\nchunks_per_row = 5"));
        let towers = project.towers(40);
        assert!(towers.iter().all(|tower| copies(tower, 'v', (2, 2)).len() == 1));
        assert!(towers.iter().any(|tower| !copies(tower, 's', (1, 3)).is_empty()));
        project.assert_proved();
    }
}

#[test]
fn the_start_and_the_exit_may_be_big() {
    let start = big_room('s', (2, 2), "role = start").replacen('*', "@", 1);
    let exit = big_room('e', (3, 2), "role = exit").replacen('*', "E", 1);
    let keys = "[tower]\nselect = 'random'\nchunks_per_column = 5";
    let project = Folder::project(&[start, exit, room('a', "")].concat(), keys);
    for tower in project.towers(20) {
        assert_eq!(copies(&tower, 's', (2, 2))[0].bottom(), 5);
        assert_eq!(copies(&tower, 'e', (3, 2))[0].origin.y, 0);
    }
    project.assert_proved();
}

#[test]
fn it_is_played_as_one_room() {
    // Each half has openings that line up, but a rock seals the passage between them.
    let shaft = "chunk shaft {\n|##.##|\n|#..##|\n|#o###|\n|#..##|\n|##.##|\n|##.##|\n}";
    let keys = "select = 'random'\nchunks_per_row = 1";
    let sealed = project(&[shaft.to_owned()], keys).run("build tower.toml -o out");
    assert!(sealed.stderr.contains("`shaft` can never be drawn"), "{sealed:?}");
    project(&[shaft.replace("#o", "#.")], keys).assert_proved();
}

#[test]
fn a_rock_that_falls_from_its_second_slot_is_a_leak() {
    let ledge = "chunk ledge {\n|#######.##|\n|........##|\n|##.#####o#|\n}";
    let pit = "chunk pit {\n|##. #|\n|.....|\n|##.##|\n}";
    let project = project(&[ledge.to_owned(), pit.to_owned()], "select = 'random'");
    let rocks = |tower: &Grid<Element>| {
        let is_over_a_hole = |pos: Pos| tower.get(pos.offset(0, 1)) == Some(&Element::EMPTY_SPACE);
        Vec::from_iter(super::places(tower, Element::ROCK).into_iter().map(is_over_a_hole))
    };
    let all: BTreeSet<bool> = project.towers(200).iter().flat_map(rocks).collect();
    assert_eq!(all, BTreeSet::from([false]));
    project.assert_proved();
}

#[test]
fn rows_name_it_in_each_of_its_slots() {
    let rooms = [big_room('h', (2, 2), "")];
    let whole = project(&rooms, "rows = [['exit', 'h', 'h'], ['start', 'h', 'h']]");
    assert_eq!(copies(&whole.towers(1)[0], 'h', (2, 2))[0].origin, Pos::new(1, 0));
    let placed = whole.build(1).levels.remove(0).rooms;
    assert_eq!((placed.len(), placed[1].rect), (3, Rect::new(Pos::new(6, 1), Size::new(10, 6))));
    for rows in ["[['exit', 'h', 'a'], ['start', 'h', 'h']]", "[['exit', 'start', 'h']]"] {
        let error = project(&rooms, &format!("rows = {rows}")).try_build(1).err().unwrap();
        assert!(error.to_string().contains("`h` covers 2 × 2 slots"), "{error}");
    }
}

#[test]
fn one_without_a_place_gets_a_warning() {
    for (keys, words) in [
        ("select = 'manual'", "a lamp picks a chunk for one"),
        ("chunks_per_row = 2", "it is larger than the tower"),
        ("chunks_per_row = 2\nselect = 'random'", "it is larger than the tower"),
    ] {
        let run =
            project(&[big_room('w', (3, 1), "")], keys).run("build tower.toml -o out --no-tapes");
        assert!(run.status == 0 && run.stderr.contains(words), "{run:?}");
    }
}
