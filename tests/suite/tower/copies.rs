//! Private elements in towers that the game draws.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::Grid;

use super::room;
use crate::support::Folder;

/// The only way through is by its teleporter.
const JUMP: &str = "chunk jump { mirror = true
    element pad { properties = walkable over }
    element landing { properties = walkable over; when player enters pad: change to player_1 }
    legend { 'T' = pad; 't' = landing }
    |##.##|
    |#t.##|
    |#####|
    |##.T#|
    |##.##|
    |##.##|
}";

fn customs(tower: &Grid<Element>) -> Vec<Element> {
    tower.cells().iter().copied().filter(|it| it.is_custom()).collect()
}

/// A room with a lever, and bars that it opens by way of `spare` more private elements.
fn vault(spare: usize, settings: &str) -> String {
    let stage = |it| format!("element e{it} {{ after 1 frame: change to next_ce_1 }}\n");
    let stages: String = (1..spare).map(stage).collect();
    format!(
        "chunk vault {{ {settings}
            element lever {{ when switched by player: change to wall }}
            element bars {{ when change of lever: change to next_ce_1 }}
            {stages} element rubble {{ properties = diggable }}
            legend {{ 'l' = lever; 'H' = bars }}
            |#l.H#|\n|.....|\n|##.##|\n}}"
    )
}

#[test]
fn each_copy_of_a_teleporter_keeps_to_itself() {
    let keys = "select = 'random'\nchunks_per_row = 1\nchunks_per_column = 8";
    let project = Folder::tower(JUMP, keys);
    for tower in project.towers(10) {
        assert_eq!(BTreeSet::from_iter(customs(&tower)).len(), 3 * 2);
    }
    project.assert_proved();
}

#[test]
fn a_room_may_fill_the_tower_or_keep_to_its_limit() {
    for (rooms, copies) in
        [(vault(1, ""), 14), (vault(1, "appears = at most 3; weight = 99") + &room('a', ""), 3)]
    {
        let project = Folder::tower(&rooms, "select = 'random'");
        for tower in project.towers(10) {
            assert_eq!(BTreeSet::from_iter(customs(&tower)).len(), 2 * copies);
        }
        assert_eq!(project.run("build tower.toml -o out --no-tapes").stderr, "");
    }
}

#[test]
fn the_build_tells_when_the_custom_elements_limit_the_copies() {
    let rooms = vault(30, "weight = 999") + &room('a', "");
    let project = Folder::tower(&rooms, "select = 'random'");
    project
        .run("build tower.toml -o out --no-tapes")
        .says(0, &["`vault` is drawn at most 4 times", "each copy takes 34 custom elements"]);
    for tower in project.towers(10) {
        let all = customs(&tower);
        assert_eq!((all.len(), BTreeSet::from_iter(&all).len()), (8, 8));
    }
}

#[test]
fn copies_that_cannot_disturb_each_other_are_stored_once() {
    let crumbling = "chunk a { element c { when touched by player: change to sand }
        legend { 'c' = c }\n|#c.##|\n|.....|\n|##.##|\n}";
    let project = Folder::tower(crumbling, "select = 'random'");
    assert_eq!(project.build(1).levels[0].budget.stored_chunks, 3);
}
