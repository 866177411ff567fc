//! Small levels that each take one skill.

use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::solve::Verdict;

use super::{PIECES, level, solved, verdict};
use crate::support::rndtower;

#[test]
fn it_fetches_keys_and_gems_before_the_exit() {
    solved(&level("gems_needed = 4", "1..#.*#E/.@.5..6./...#D2##"));
}

#[test]
fn it_takes_the_gems_before_a_one_way_port() {
    solved(&level("gems_needed = 2\nlegend { '>' = sp_port_right }", "*......@ > *E"));
}

#[test]
fn it_pushes_a_rock_into_a_pit() {
    solved(&level("", "@ o   E/#### ##"));
}

#[test]
fn it_cracks_a_nut_for_its_gem() {
    solved(&level("gems_needed = 1", "#o#/@../. ./.nE"));
}

#[test]
fn it_blows_up_a_wall() {
    solved(&level("", "!...###/.@..=.E/....###"));
}

#[test]
fn it_drops_a_rock_on_a_bug() {
    solved(&level("gems_needed = 5", "...o.../@....../... .../... .../.     ./.  B  ./......E"));
}

#[test]
fn it_slips_past_a_spaceship() {
    solved(&level("", "#########/@.  S  .E/### # ###/###   ###"));
}

#[test]
fn it_throws_a_switch_and_lights_a_lamp() {
    let legend = "legend { 's' = switchgate_switch_up; 'g' = switchgate_closed; 'l' = lamp }";
    solved(&level(legend, "s#####l#/ @ g   E"));
}

#[test]
fn it_works_the_designers_own_elements() {
    let head = "legend { 'd' = door; 'p' = plate }
        element plate { properties = indestructible }
        element door {
            properties = indestructible
            when player presses plate: change to empty_space
        }";
    solved(&level(head, "p  @ d E"));
}

#[test]
fn it_waits_to_be_let_out() {
    let head = "legend { 'x' = arrival }\nelement arrival { after 700 frames: change to player_1 }";
    assert!(solved(&level(head, "@#x..E")).frames() > 700);
}

#[test]
fn it_solves_a_sokoban_that_has_no_exit() {
    let head =
        "auto_exit_sokoban = true\nlegend { 's' = sokoban_object; 'f' = sokoban_field_empty }";
    solved(&level(head, "@    / s   /    f"));
}

#[test]
fn it_solves_one_sokoban_room_after_another() {
    let rows = [
        "#      ##########################      #",
        "# c  c ###    ###################  c c #",
        "#  #   ###   xx## ############### #  #x#",
        "# c  c       xx## ###############   c x#",
        "#  #   #### ##### ###############     x#",
        "@           ............................",
        "######################################E#",
    ];
    solved(&level(&format!("time = 0\n{PIECES}"), &rows.join("/")));
}

#[test]
fn under_gravity_it_turns_without_a_pause() {
    solved(&level("time = 0\ngravity = true", "#####/#E..#/###.#/###.#/###@#/#####"));
}

#[test]
fn the_same_level_gives_the_same_tape() {
    let level = level("gems_needed = 1", "#o#../@..../. .Y /.nE  ");
    assert_eq!(solved(&level), solved(&level));
}

#[test]
fn a_failed_search_tells_how_far_it_got_and_claims_no_proof() {
    let Verdict::NotFound(progress) = verdict(&level("gems_needed = 1", "@*.ooE"), 1) else {
        panic!("two rocks cannot be pushed, but the proof takes them to be gone");
    };
    assert_eq!((progress.gems_needed, progress.exit_in_reach), (0, false));
    let obstacle = progress.obstacle.unwrap();
    assert_eq!((obstacle.cell, obstacle.element), (Pos::new(3, 0), Element::ROCK));
}

#[test]
fn the_command_writes_a_tape_only_for_a_win() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    let run = |args: &str| rndtower(folder.path(), args.split(' '));
    write("open.rnd", "map {\n|@.*E|\n}");
    write("shut.rnd", "map {\n|@.#E|\n}");

    assert_eq!(run("convert open.rnd open.level").status, 0);
    assert_eq!(run("solve open.level --seed 7 -o open.tape").status, 0);
    assert!(run("sim open.level --tape open.tape").stdout.starts_with("solved"));

    let shut = run("solve shut.rnd -o shut.tape");
    assert_eq!(shut.status, 1);
    assert!(shut.stderr.contains("shut.rnd is proved unsolvable: the exit at 3,0 is walled off"));
    assert!(!folder.path().join("shut.tape").exists());
    assert_eq!(run("solve open.rnd --seed 0").status, 2);
}
