//! Small levels that each take one skill.

use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::solve::Answer;

use super::{PIECES, answer, level, solved};
use crate::support::Folder;

#[test]
fn it_has_the_basic_skills() {
    for (skill, head, rows) in [
        ("fetches keys and gems before the exit", "gems_needed = 4", "1..#.*#E/.@.5..6./...#D2##"),
        (
            "takes the gems before a one way port",
            "gems_needed = 2\nlegend { '>' = sp_port_right }",
            "*......@ > *E",
        ),
        ("waits for nothing at an open exit", PIECES, "@.e#l#x"),
        ("pushes a rock into a pit", "", "@ o   E/#### ##"),
        ("cracks a nut for its gem", "gems_needed = 1", "#o#/@../. ./.nE"),
        ("blows up a wall", "", "!...###/.@..=.E/....###"),
        (
            "drops a rock on a bug",
            "gems_needed = 5",
            "...o.../@....../... .../... .../.     ./.  B  ./......E",
        ),
        ("slips past a spaceship", "", "#########/@.  S  .E/### # ###/###   ###"),
        (
            "under gravity turns without a pause",
            "time = 0\ngravity = true",
            "#####/#E..#/###.#/###.#/###@#/#####",
        ),
    ] {
        println!("{skill}");
        solved(&level(head, rows));
    }
}

#[test]
fn it_throws_a_switch_and_lights_a_lamp() {
    let legend = "legend { 's' = switchgate_switch_up; 'g' = switchgate_closed; 'l' = lamp }";
    solved(&level(legend, "s#####l#/ @ g   E"));
}

#[test]
fn it_works_the_designers_own_elements_for_an_exit_or_a_walled_in_lamp() {
    let head = "legend { 'd' = door; 'p' = plate; 'l' = lamp }
        element plate { properties = indestructible }
        element door {
            properties = indestructible
            when player presses plate: change to empty_space
        }";
    solved(&level(head, "p  @ d E"));
    solved(&level(head, "p @  dl/##E####"));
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
fn a_failed_search_tells_how_far_it_got_and_claims_no_proof() {
    let Answer::NotFound(progress) = answer(&level("gems_needed = 1", "@*.ooE"), 1) else {
        panic!("two rocks cannot be pushed, but the proof takes them to be gone");
    };
    assert_eq!((progress.gems_needed, progress.exit_in_reach), (0, false));
    let obstacle = progress.obstacle.unwrap();
    assert_eq!((obstacle.cell, obstacle.element), (Pos::new(3, 0), Element::ROCK));
}

#[test]
fn the_command_writes_a_tape_only_for_a_win() {
    let folder =
        Folder::with(&[("open.rnd", "map {\n|@.*E|\n}"), ("shut.rnd", "map {\n|@.#E|\n}")]);
    folder.ok("convert open.rnd open.level");
    folder.ok("solve open.level --seed 7 -o open.tape");
    assert!(folder.run("sim open.level --tape open.tape").stdout.starts_with("solved"));

    let shut = folder.run("solve shut.rnd -o shut.tape");
    assert_eq!(shut.status, 1);
    assert!(shut.stderr.contains("shut.rnd is proved unsolvable: the exit at 3,0 is walled off"));
    assert!(!folder.path("shut.tape").exists());
    assert_eq!(folder.run("solve open.rnd --seed 0").status, 2);
}
