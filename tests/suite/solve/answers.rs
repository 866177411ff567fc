//! What a search without a win says, and which cell it blames.

use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::Level;
use rndtower::sim::Simulation;
use rndtower::solve::{Answer, Options, Progress, solve};
use rndtower::tape::Keys;

use super::sets::ENDS;
use super::{PIECES, answer, level};
use crate::support::Folder;

/// How far a search got, and its sticking point.
#[track_caller]
fn stuck(level: &Level, budget: u32) -> (Progress, Option<Pos>) {
    let answer = answer(level, budget);
    let Answer::NotFound(progress) = answer.clone() else { panic!("{answer:?}") };
    (progress, answer.sticking_point())
}

#[test]
fn a_shut_exit_says_what_it_waits_for_and_that_is_the_sticking_point() {
    for (rows, awaited, x) in [
        ("l@.E#l", "lamp", 5),
        ("xc@.E#/####c#", "sokoban_object", 4),
        ("xc@.E#/#### x", "sokoban_field_empty", 5),
        ("@..E#p", "penguin", 5),
    ] {
        let (progress, point) = stuck(&level(PIECES, rows), 2);
        let point = point.unwrap();
        assert_eq!(point.x, x, "{progress}");
        let words = format!("the exit was in reach; it waits for the {awaited} at {point}");
        assert!(progress.to_string().ends_with(&words), "{progress}");
    }
}

#[test]
fn missing_gems_are_counted_and_the_rock_before_them_is_blamed() {
    let (progress, point) = stuck(&level("gems_needed = 3", "**oo.@*E"), 2);
    assert!(progress.to_string().contains("it waits for 2 more gems"), "{progress}");
    assert_eq!(point, Some(Pos::new(3, 0)));
}

#[test]
fn a_lamp_behind_an_obstacle_is_not_blamed() {
    assert_eq!(stuck(&level(PIECES, "@.oo.E/#### l"), 2).1, Some(Pos::new(2, 0)));
}

#[test]
fn a_plainly_lost_play_is_given_up_early() {
    // The gems lie under rocks, so that a search takes a while to get them all.
    let quarry = ["o.oo.o*oo.o.oo*o.oo.o###", ".o*.o*o.*o*o.*o.o*.o*###"].repeat(9).join("/");
    let rows = format!("@...................E#l#/{quarry}");
    let level = level(&format!("time = 0\ngems_needed = 80\n{PIECES}"), &rows);
    // Any budget below 32 leaves it the least work, so the greater one gets no further.
    assert_eq!(stuck(&level, 31), stuck(&level, 2));
}

#[test]
fn a_player_who_can_only_wait_has_no_sticking_point() {
    let head = "legend { 'x' = idler }\nelement idler { after 9 frames: change to sand }";
    assert_eq!(stuck(&level(head, "@#x.E"), 1).1, None);
}

const STORE: &str = "
chunk store {
    legend { 'c' = sokoban_object; 'x' = sokoban_field_empty }
    |##.##|
    |ROOM#|
    |##.##|
}";

#[test]
fn a_machines_tower_is_blamed_and_never_the_cell_in_which_the_player_waited() {
    // One object has no field, and the other cannot be pushed to its own. With dynamite,
    // the player seems to have more to do than to wait.
    for (room, has_dynamite) in [("#c..", false), ("cx..", false), ("#c..", true)] {
        let tower = "[tower]\nchunks_per_row = 1\nchunks_per_column = 3\nselect = \"random\"";
        let folder = Folder::project(&(STORE.replace("ROOM", room) + ENDS), tower);
        folder.ok("build tower.toml -o out --no-tapes");
        let mut level = folder.level("out/001.level");
        let player = &mut level.settings.players[0];
        player.inventory = vec![Element::DYNAMITE];
        player.use_inventory = has_dynamite;

        let (progress, point) = stuck(&level, 10);
        let mut game = Simulation::new(&level, 1).unwrap();
        (0..200).for_each(|_| game.step(Keys::NONE).unwrap());
        let object = game.map().iter().find(|it| *it.1 == Element::SOKOBAN_OBJECT).map(|it| it.0);
        assert_eq!(point, object, "{room}: {progress}");
        assert!(progress.to_string().contains("it waits for the sokoban_object"), "{progress}");
    }
}

#[test]
fn a_play_that_the_simulator_refuses_is_no_win() {
    let head = "legend { 'e' = exit_open; 't' = twin }
        element twin { score = 9999; when player enters exit_open: change to current_ce_score }";
    for opening in [vec![], vec![(Keys::RIGHT, 20)]] {
        let mut options = Options::default();
        (options.budget, options.opening) = (1, opening);
        let answer = solve(&level(head, "@e#t"), &options).unwrap();
        assert!(matches!(&answer, Answer::NotFound(it) if it.refusal.is_some()), "{answer:?}");
    }
}

#[test]
fn a_level_that_a_team_can_win_is_not_called_unsolvable() {
    let head = "solved_by_one_player = true\nlegend { '+' = player_2 }";
    assert!(matches!(answer(&level(head, "@.#.E"), 1), Answer::Unsolvable(_)));
    assert!(matches!(answer(&level(head, "@.#+E"), 1), Answer::NotFound(_)));
}
