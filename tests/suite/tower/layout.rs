//! Ways up, openings and mirror images.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::Pos;

use super::{OPEN_ROOMS, places, reach, room};
use crate::support::Folder;

/// Openings in two places on each side, so that most pairs of chunks do not line up.
const CROOKED: &str = "
    chunk start { role = start; mirror = true
        |#.####|
        |#.@...|
        |#....#|
        |######|
    }
    chunk exit { role = exit; mirror = true
        |######|
        |...E.#|
        |#....#|
        |#.####|
    }
    chunk shaft { mirror = true
        |####.#|
        |#....#|
        |#....#|
        |#.####|
    }
    chunk ramp { mirror = true
        |######|
        |.....#|
        |#.....|
        |######|
    }
    chunk elbow { mirror = true
        |#.####|
        |#....#|
        |#.....|
        |######|
    }
    chunk bend { mirror = true
        |######|
        |#.....|
        |#....#|
        |#.####|
    }
    chunk blocked {
        |#.##.#|
        |..##..|
        |######|
        |#.##.#|
    }
";

#[test]
fn the_way_up_is_whole_where_openings_differ() {
    for select in ["seeded", "random"] {
        let towers = Folder::project(CROOKED, &format!("[tower]\nselect = '{select}'")).towers(40);
        for tower in &towers {
            assert!(reach(tower).contains(&Element::EXIT_CLOSED), "{select}: {tower:?}");
            assert!(matches!(places(tower, Element::PLAYER_1)[..], [Pos { y: 12.., .. }]));
            assert!(matches!(places(tower, Element::EXIT_CLOSED)[..], [Pos { y: ..4, .. }]));
        }
        for end in [Element::PLAYER_1, Element::EXIT_CLOSED] {
            let columns: BTreeSet<_> =
                towers.iter().map(|tower| places(tower, end)[0].x / 6).collect();
            assert_eq!(columns.len(), 4, "{select}: {end} turns up in every column");
        }
    }
}

#[test]
fn a_mirror_image_turns_directional_elements() {
    let chunks = "legend { '<' = bug.left; 'L' = tube_left_up }\nchunk a {\n|@.<L#E|\n}";
    let level = Folder::project(chunks, "[tower]\nrows = [['a mirrored']]").first_level();
    let row: Vec<_> =
        level.map.rows().nth(1).unwrap()[1..7].iter().map(|cell| cell.token()).collect();
    assert_eq!(row, ["exit_closed", "steelwall", "tube_right_up", "bug.right", "sand", "player_1"]);
}

#[test]
fn a_tower_of_one_slot_takes_a_chunk_with_both_ends() {
    for select in ["seeded", "random"] {
        let keys =
            format!("[tower]\nchunks_per_row = 1\nchunks_per_column = 1\nselect = '{select}'");
        let tower =
            Folder::project("chunk all { role = start\n|@.*E|\n}", &keys).towers(1).remove(0);
        assert_eq!(
            tower.cells(),
            [Element::PLAYER_1, Element::SAND, Element::EMERALD, Element::EXIT_CLOSED]
        );
    }
}

#[test]
fn a_row_without_filler_lies_on_the_way_from_end_to_end() {
    let keys = "[tower]\nchunks_per_row = 2\nchunks_per_column = 1\nselect = 'random'";
    for tower in Folder::project(OPEN_ROOMS, keys).towers(8) {
        assert!(reach(&tower).contains(&Element::EXIT_CLOSED));
    }
}

#[test]
fn a_seed_gives_the_same_rooms_on_every_machine() {
    let chunks = [room('a', ""), room('b', "weight = 2"), room('c', "role = side")].concat();
    let project = Folder::tower(&chunks, "chunks_per_row = 3\nchunks_per_column = 2");
    let rooms = |seed| {
        let set = project.build(seed);
        set.levels[0]
            .rooms
            .iter()
            .map(|room| format!("{}:{}", room.chunk, room.kind))
            .collect::<Vec<_>>()
            .join(" ")
    };
    insta::assert_snapshot!([1, 2, u64::MAX].map(rooms).join("\n"));
}
