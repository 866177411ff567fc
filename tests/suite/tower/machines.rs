//! What the copiers write, compared here with the drawings themselves.

use rndtower::element::Element;
use rndtower::grid::{Grid, Pos};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use rndtower::text;

use super::{OPEN_ROOMS, look, places, reach, room};
use crate::support::{Folder, shipped};

const SYMBOLS: [(char, Element); 7] = [
    ('#', Element::STEELWALL),
    (' ', Element::EMPTY_SPACE),
    ('o', Element::ROCK),
    ('*', Element::EMERALD),
    ('Y', Element::YAMYAM),
    ('E', Element::EXIT_CLOSED),
    ('.', Element::SAND),
];

/// Three chunks of everything that the original pipeline cannot copy, used over and over.
fn check_shape(copier: &str, (columns, rows): (i32, i32), (width, height): (i32, i32)) {
    let symbol =
        |chunk: i32, x: i32, y: i32| SYMBOLS[((chunk + 1) * (x + 1) + 3 * y + x * y) as usize % 7];
    let chunk_at = |column: i32, row: i32| (column / 2 + row) % 3;
    let drawing = |chunk| {
        let line =
            |y| format!("|{}|\n", (0..width).map(|x| symbol(chunk, x, y).0).collect::<String>());
        format!("chunk c{chunk} {{\n{}}}\n", (0..height).map(line).collect::<String>())
    };
    let names: Vec<Vec<_>> = (0..rows)
        .map(|row| (0..columns).map(|column| format!("c{}", chunk_at(column, row))).collect())
        .collect();
    let project = Folder::project(
        &[0, 1, 2].map(drawing).concat(),
        &format!("[tower]\ncopier = '{copier}'\nrows = {names:?}"),
    );
    let tower = project.towers(1).remove(0);
    let drawn = |Pos { x, y }| symbol(chunk_at(x / width, y / height), x % width, y % height).1;
    assert_eq!(
        tower,
        Grid::from_fn(tower.size(), drawn),
        "{copier}, {columns} × {rows} of {width} × {height}"
    );
}

#[test]
fn every_shape_is_copied_as_drawn() {
    let shapes = [
        ((1, 1), (1, 1)),
        ((1, 1), (10, 8)),
        ((3, 1), (2, 4)),
        ((1, 4), (4, 1)),
        ((5, 5), (1, 2)),
        ((2, 9), (3, 3)),
        ((4, 4), (10, 8)),
    ];
    for copier in ["baked", "classic", "lanes"] {
        shapes.iter().for_each(|&(slots, chunk)| check_shape(copier, slots, chunk));
    }
}

#[test]
fn a_tower_of_more_cells_than_a_counter_holds_is_copied() {
    for copier in ["classic", "lanes"] {
        check_shape(copier, (9, 14), (10, 8));
    }
}

#[test]
fn the_tower_is_blank_then_still_then_awake_with_the_player_in_it() {
    let chunks = "chunk a {\n|o B #.............|\n|  ###.............|\n|@.*.E.............|\n}";
    for copier in ["classic", "lanes"] {
        let keys = format!("[tower]\ncopier = '{copier}'\nrows = [['a']]\n[level]\ntime = 2");
        let built = Folder::project(chunks, &keys).build(1).levels.remove(0);
        let mut sim = Simulation::new(&built.level().unwrap(), 1).unwrap();
        let area = |sim: &Simulation| {
            built.play_area.positions().map(|pos| sim.element(pos).unwrap()).collect::<Vec<_>>()
        };
        let level = built.level().unwrap();
        assert!(area(&sim).into_iter().all(|cell| look(&level, cell) == Element::EMPTY_SPACE));
        while sim.frame() < built.ready_frame.unwrap() {
            assert!(
                area(&sim).iter().all(|&cell| cell.is_custom() || cell == Element::EMPTY_SPACE)
            );
            assert!(!built.play_area.contains(sim.player().unwrap()));
            sim.step(Keys::RIGHT).unwrap();
        }
        assert!(area(&sim).iter().all(|cell| !cell.is_custom()));
        assert_eq!(sim.player(), Some(built.play_area.at(Pos::new(0, 2))));
        assert_eq!(sim.time_left(), Some(2));
    }
}

#[test]
fn only_steel_is_in_view_around_the_tower() {
    let set = shipped("benches/tower.toml").0;
    let built = &set.levels[0];
    let mut sim = Simulation::new(&built.level().unwrap(), 1).unwrap();
    (0..built.ready_frame.unwrap()).for_each(|_| sim.step(Keys::NONE).unwrap());
    let around = built
        .play_area
        .grown(11)
        .positions()
        .filter(|&pos| !built.play_area.grown(1).contains(pos));
    assert!(around.filter_map(|pos| sim.element(pos)).all(|cell| cell == Element::STEELWALL));
    assert!(
        built.ready_frame <= Some(30)
            && built.budget.stored_chunks >= 64
            && built.budget.free_ces >= 128
    );
}

#[test]
fn the_game_draws_weighted_cells_by_their_weights() {
    let row = "?".repeat(50);
    let chunks = format!(
        "legend {{ '?' = key_1 1, wall 2, empty_space 5 }}\nchunk a {{ role = start\n|@E{row}|\n}}"
    );
    let keys = "[tower]\nchunks_per_row = 1\nchunks_per_column = 1\nselect = 'random'";
    let towers = Folder::project(&chunks, keys).towers(160);
    for (element, eighths) in [(Element::KEY_1, 1), (Element::WALL, 2), (Element::EMPTY_SPACE, 5)] {
        let count: usize = towers.iter().map(|tower| places(tower, element).len()).sum();
        assert!(count.abs_diff(1000 * eighths) < 150, "{count} of {element}");
    }
}

#[test]
fn every_way_of_choosing_works_with_both_copiers() {
    let chunks = room('a', "mirror = true") + &room('b', "appears = at most once");
    for select in ["seeded", "manual", "random"] {
        for (copier, columns) in [("classic", 1), ("classic", 3), ("lanes", 1), ("lanes", 3)] {
            let shape = format!("chunks_per_row = {columns}\nchunks_per_column = 3");
            let keys = format!("{shape}\nselect = '{select}'\ncopier = '{copier}'");
            assert!(Folder::tower(&chunks, &keys).checked(6, 1).distinct > 1, "{keys}");
        }
    }
}

#[test]
fn every_way_up_turns_up_among_seeds_that_share_their_low_bits() {
    let keys = "chunks_per_row = 2\nchunks_per_column = 3\nselect = 'random'";
    let ways = Folder::tower(&room('a', ""), keys).checked(200, 1 << 24).ways.unwrap();
    // Either column for the start, for each of the two climbs, and for the exit.
    assert_eq!((ways.seen, ways.possible), (16, 16));
}

#[test]
fn compiled_levels_read_as_they_did() {
    let chunks = room('a', "appears = at most once") + &room('b', "weight = 2");
    for (select, copier) in [("seeded", "baked"), ("manual", "classic"), ("random", "lanes")] {
        let keys = format!("select = '{select}'\ncopier = '{copier}'\nchunks_per_row = 2");
        let level = Folder::tower(&chunks, &(keys + "\nchunks_per_column = 2")).first_level();
        insta::assert_snapshot!(format!("{select}_{copier}"), text::print(&level));
    }
}

#[test]
fn the_player_can_reach_every_lamp_of_a_hall_and_nothing_of_the_library() {
    let set = shipped("levels/manual.toml").0;
    let level = set.levels[0].level().unwrap();
    let name = |element| level.custom(element).and_then(|custom| custom.description.as_deref());
    let met: Vec<_> = reach(&level.map).into_iter().filter_map(name).collect();
    assert_eq!(met, vec!["lamp"; set.levels[0].budget.stored_chunks]);
}

#[test]
fn a_long_walk_between_lamps_is_no_stall() {
    let rooms: String = ('a'..='z').map(|letter| room(letter, "")).collect();
    let keys = "[tower]\nchunks_per_row = 20\nchunks_per_column = 1\nselect = 'manual'\n[level]\nspeed = 'slow'";
    assert_eq!(Folder::project(&(rooms + OPEN_ROOMS), keys).build(1).levels[0].ready_frame, None);
}
