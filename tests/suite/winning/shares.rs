//! A share of the gems is of those that can be fetched in the tower that was drawn.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use rndtower::verify::Verdict::{Proved, Sampled};

use super::{Judged, column, refused, room, tower};
use crate::support::project;

#[test]
fn gems_that_are_walled_in_do_not_count() {
    let half = room("half", "", "###.###/#*#..*#/###...#/###.###");
    let folder = column(&half, 6, "gems_needed = '50%'");
    assert_eq!(Judged::folder(&folder).is(Proved).has_no_warning().gems, [2, 2]);
    folder.edit("tower.toml", "'random'", "'seeded'");
    let report = folder.ok("build tower.toml -o out --json").stdout;
    assert!(report.contains("\"gems_range\":[2,2]"), "{report}");
}

#[test]
fn the_machine_sets_the_goal_in_each_play() {
    let rich = room("rich", "", "###.###/#*...*#/#*...*#/###.###");
    let poor = room("poor", "", "###.###/#*....#/#.....#/###.###");
    for copier in ["lanes", "classic"] {
        let folder = column(&[&rich[..], &poor].concat(), 5, "gems_needed = '70%'");
        folder.edit("tower.toml", "[tower]", &format!("[tower]\ncopier = '{copier}'"));
        assert_eq!(Judged::folder(&folder).is(Proved).has_no_warning().gems, [2, 8]);
        assert!(folder.ok("build tower.toml -o out").stdout.contains("asks for 2 to 8 gems"));
        let goal = |seed| {
            let mut game = Simulation::new(&folder.level("out/001.level"), seed).unwrap();
            (0..600).for_each(|_| game.step(Keys::NONE).unwrap());
            let held = game.map().cells().iter().filter(|&&it| it == Element::EMERALD).count();
            assert_eq!(game.gems_needed() as usize, held * 70 / 100);
            game.gems_needed()
        };
        assert!(BTreeSet::from_iter((1..=12).map(goal)).len() >= 3);
    }
}

#[test]
fn in_an_open_tower_the_rooms_off_the_way_count_too() {
    let rooms = [
        room("start", "role = start", "###.###/...@.../###.###"),
        room("top", "role = exit", "###.###/..E..../###.###"),
        room("rich", "", "###.###/.*.*.*./###.###"),
        room("poor", "", "###.###/...*.../###.###"),
    ];
    let folder = tower(&rooms.concat(), (3, 2), "gems_needed = '100%'");
    assert_eq!(Judged::folder(&folder).is(Sampled).gems, [4, 12]);
    folder.edit("tower.toml", "chunks =", "require = 'proved'\nchunks =");
    assert_eq!(Judged::folder(&folder).is(Proved).gems, [0, 12]);
}

#[test]
fn a_player_who_picks_the_rooms_gets_a_share_of_theirs() {
    let rich = room("rich", "", "###.###/#*...*#/#*...*#/###.###");
    let poor = room("poor", "", "###.###/#*....#/#.....#/###.###");
    let folder = column(&(rich + &poor), 4, "gems_needed = '100%'");
    folder.edit("tower.toml", "'random'", "'manual'");
    assert!(folder.ok("build tower.toml -o out").stdout.contains("asks for 2 to 8 gems"));
}

#[test]
fn a_number_that_some_tower_lacks_is_refused_at_the_gem_goal() {
    let case = |name| project(&format!("tests/cases/gems-undercount/{name}.toml"));
    for name in ["thirty", "refused"] {
        refused(
            &case(name),
            &["the exit needs 30 gems", "gems_needed = 30", "can draw this tower"],
        );
    }
}
