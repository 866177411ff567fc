//! `reachable_side_rooms`.

use rndtower::element::Element;
use rndtower::grid::Grid;

use super::{big_room, places, reach, room};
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
        let keys = format!("select = '{select}'\nchunks_per_row = 5\nreachable_side_rooms");
        let project = |is_on| Folder::tower(&rooms, &format!("{keys} = {is_on}"));
        assert!(!project(false).towers(10).iter().all(has_all_gems_in_reach));
        assert!(project(true).towers(60).iter().all(has_all_gems_in_reach));
        project(true).assert_proved();
    }
}

#[test]
fn a_room_that_would_wall_others_in_is_named() {
    let keys = "select = 'random'\nreachable_side_rooms = true";
    let project = Folder::tower(&format!("{CLOSED}{}", room('a', "")), keys);
    project
        .run("build tower.toml -o out --no-tapes")
        .says(0, &["`shaft` can never be drawn", "with `reachable_side_rooms`"]);
}
