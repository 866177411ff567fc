//! `reachable_side_rooms`.

use rndtower::element::Element;
use rndtower::grid::Grid;

use super::{OPEN_ROOMS, big_room, places, reach, room};
use crate::support::Folder;

/// Rooms with a gem that are closed on some sides.
const CLOSED: &str = "
    chunk nook { role = side; mirror = true\n|#####|\n|..*##|\n|#####|\n}
    chunk corridor {\n|#####|\n|..*..|\n|#####|\n}
    chunk bend { mirror = true\n|##.##|\n|..*##|\n|#####|\n}
    chunk shaft {\n|##.##|\n|##*##|\n|##.##|\n}";

fn has_all_gems_in_reach(tower: &Grid<Element>) -> bool {
    let reached = reach(tower).into_iter().filter(|&it| it == Element::EMERALD);
    reached.count() == places(tower, Element::EMERALD).len()
}

#[test]
fn every_gem_can_be_reached_with_the_key_and_not_without() {
    let rooms = CLOSED.replace("chunk shaft {", "chunk shaft { floors = 2")
        + &room('a', "")
        + &big_room('h', (2, 2), "")
        + &big_room('v', (1, 2), "role = side");
    for select in ["seeded", "random"] {
        let project = |key| {
            let keys = format!(
                "[tower]\nselect = '{select}'\nchunks_per_row = 5\nreachable_side_rooms = {key}"
            );
            Folder::project(&format!("{OPEN_ROOMS}{rooms}"), &keys)
        };
        assert!(!project(false).towers(10).iter().all(has_all_gems_in_reach));
        assert!(project(true).towers(60).iter().all(has_all_gems_in_reach));
        project(true).assert_proved();
    }
}

#[test]
fn a_room_that_would_wall_others_in_is_named() {
    let keys = "[tower]\nselect = 'random'\nreachable_side_rooms = true";
    let project = Folder::project(&format!("{OPEN_ROOMS}{CLOSED}{}", room('a', "")), keys);
    let run = project.run("build tower.toml -o out --no-tapes");
    for words in ["`shaft` can never be drawn", "with `reachable_side_rooms`"] {
        assert!(run.status == 0 && run.stderr.contains(words), "{run:?}");
    }
}
