//! One rule of composition each.

use rndtower::verify::Verdict::{Proved, Sampled};

use rndtower::Manifest;
use rndtower::diag::Diagnostics;
use rndtower::testing::first_refutation;

use super::{Judged, PLAIN, column, refused, room, tower};

#[test]
fn dynamite_is_carried_to_the_wall_that_takes_it() {
    let store = room("store", "", "###.###/#!....#/#.....#/###.###");
    let wall = room("wall", "", "###.###/###=###/#     #/### ###");
    let tower = Judged::folder(&column(&(store + &wall), 6, "")).is(Proved).draws(&["wall"]);
    assert!(tower.count("wall") <= tower.count("store"));
    let store = room("store", "role = side", "###.###/#!....#/#.....#/###.###");
    Judged::folder(&column(&[&store, &wall, PLAIN].concat(), 4, ""))
        .warns("it can only be crossed with a key or dynamite from another room");
}

#[test]
fn a_way_that_needs_no_dynamite_holds_for_a_player_who_has_some() {
    let lever = "element lever { when switched by player: change to lever }
        element bars { when player switches lever: change to empty_space }
        legend { '(' = lever; ')' = bars; 'j' = sp_gravity_on_port_left }\n";
    let rooms = [
        room("start", "role = start", "## .###/# ... #/# .==.#/#@   .#/## .###"),
        room("top", "role = exit; needs = power", "###.*##/#.)...#/#j)..=#/#E.).##/##*.###"),
        room("store", "gives = power", "###.###/#... !#/#j*=(.#/# . ..#/## . ##"),
    ];
    let folder = tower(&(lever.to_owned() + &rooms.concat()), (1, 4), "gems_needed = 3");
    folder.edit("tower.toml", "[level]", "thresholds = true\n[level]");
    let warnings = &mut Diagnostics::new();
    let manifest = Manifest::load(&folder.path("tower.toml"), warnings).unwrap();
    let level = &rndtower::build(&manifest, &Default::default(), warnings).unwrap().levels[0];
    assert_eq!((level.winnable.verdict, first_refutation(level, 3)), (Proved, None));
}

#[test]
fn an_endless_supply_proves_nothing_since_dynamite_can_cover_it() {
    let mine = "element mine { properties = collectible, droppable, walkable over, can explode
        count = 0; after 40 frames: explode }\n";
    let start = room("start", "role = start", "###.###/#..!..#/#..@..#/#######");
    let top = room("top", "role = exit", "#######/#E=   #/###   #/###..##");
    Judged::folder(&tower(&[mine, PLAIN, &start, &top].concat(), (1, 3), "inventory = 'mine'"))
        .is(Sampled);
}

#[test]
fn every_outcome_of_a_weighted_cell_has_to_work() {
    let legend = "legend { '?' = sand 50, steelwall 1 }\n";
    let risky = room("risky", "", "###.###/###?###/#.....#/###.###");
    let forked = room("forked", "", "###.###/#.....#/#..?..#/###..##");
    Judged::folder(&column(&[legend, &forked].concat(), 4, "")).is(Proved);
    let both = column(&[legend, &risky, &forked].concat(), 4, "");
    refused(&both.path("tower.toml"), &["`risky` can never be drawn", "steelwall"]);
}

#[test]
fn a_penned_robot_does_no_harm_and_a_free_one_lowers_the_verdict() {
    let penned = room("penned", "", "###.###/#R#...#/# #...#/###.###");
    Judged::folder(&column(&penned, 3, "")).is(Proved);
    let free = room("free", "", "###.###/#R    #/#.....#/###.###");
    let tower = Judged::folder(&column(&free, 3, "")).is(Sampled);
    assert_eq!((tower.built.chunks, tower.built.tried), (vec!["free".to_owned()], 32));
}

#[test]
fn the_player_waits_for_the_gap_in_a_cycle() {
    let elements = "
        element floor { properties = walkable over; after 24 frames: change to spikes }
        element spikes { properties = deadly when running into; after 56 frames: change to floor }
        legend { 'V' = floor }\n";
    let trap = room("trap", "", "###.###/###.###/###V###/###.###");
    Judged::folder(&column(&[elements, &trap, PLAIN].concat(), 5, "")).is(Proved).draws(&["trap"]);
}

#[test]
fn ways_that_are_too_poor_or_too_slow_are_not_drawn() {
    let rich = room("rich", "", "###.###/#*....#/#....*#/###.###");
    let tower = Judged::folder(&column(&[&rich, PLAIN].concat(), 5, "gems_needed = 0")).is(Proved);
    assert!(tower.count("rich") < 120);
    let sealed = room("sealed", "", "###.###/#*#.#*#/###.###/###.###");
    let tower = Judged::folder(&column(&(rich + &sealed), 5, "gems_needed = 4")).is(Proved);
    assert!(tower.count("rich") >= 120 && tower.count("sealed") > 0);

    let slow = room("slow", "", "###.###/###=###/#!    #/### ###");
    let tower =
        Judged::folder(&column(&(slow + PLAIN), 6, "time = 13")).is(Proved).draws(&["slow"]);
    assert!(tower.count("slow") <= 60);
}

#[test]
fn a_side_room_with_a_lamp_is_visited() {
    let chunks = [
        "legend { 'L' = lamp }\n".to_owned(),
        room("start", "role = start", "###.###/......./#..@..#/#######"),
        room("top", "role = exit", "#######/......./#..E..#/###.###"),
        room("hall", "", "###.###/......./#.....#/###.###"),
        room("shrine", "role = side; appears = exactly once", "#######/......./#..L..#/#######"),
    ];
    let tower = Judged::folder(&tower(&chunks.concat(), (3, 3), "")).is(Proved).has_no_warning();
    assert_eq!(tower.count("shrine"), 60);
}

#[test]
fn a_teleporter_that_its_copy_would_send_astray_is_drawn_once() {
    let elements = "
        element pad { properties = walkable over }
        element landing { properties = walkable over; when player enters pad: change to player_1 }
        legend { 'T' = pad; 't' = landing }\n";
    let jump = room("jump", "", "###.###/#t..###/####T.#/###...#");
    let tower = Judged::folder(&column(&[elements, &jump, PLAIN].concat(), 6, ""));
    let tower = tower.is(Proved).warns("`jump` is drawn at most once").draws(&["jump"]);
    assert!(tower.count("jump") <= 60);
}

#[test]
fn the_nearest_miss_and_its_cell_are_named() {
    let blocked = room("blocked", "", "###.###/###=###/#.....#/###.###");
    let run = column(&blocked, 3, "").run("build tower.toml -o out");
    assert_eq!(run.status, 1);
    for words in ["the nearest miss is `blocked`", "stopped at the wall in column 4, row 2"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn each_copy_of_a_room_has_its_own_private_elements() {
    let elements = "
        element pad { properties = walkable over }
        element landing { properties = walkable over; when player enters pad: change to player_1 }
        legend { 'T' = pad; 't' = landing }";
    let folder = column(&room("jump", elements, "###.###/#t..###/####T.#/###...#"), 5, "");
    for copier in ["baked", "lanes"] {
        let manifest = format!(
            "chunks = ['rooms.chunk']\n[tower]\ncopier = '{copier}'\nmirror = true\n\
             chunks_per_row = 1\nchunks_per_column = 5"
        );
        folder.write("tower.toml", &manifest);
        let tower = Judged::folder(&folder).is(Proved).has_no_warning();
        assert_eq!(tower.count("jump"), 180);
    }
}

#[test]
fn a_tower_can_mirror_all_of_its_rooms() {
    let folder = column(&room("bent", "", "###.###/#...###/#.#####/#...###"), 3, "");
    let distinct = |folder| Judged::folder(folder).swept.distinct;
    assert_eq!(distinct(&folder), 1);
    folder.edit("tower.toml", "[tower]", "[tower]\nmirror = true");
    assert_eq!(distinct(&folder), 2);
}

const LEVERS: &str = "
    template lever { when switched by player: change to wall }
    element left_lever from lever
    element right_lever from lever
    element outer { properties = indestructible; when change of left_lever: change to sand }
    element inner { properties = indestructible; when change of right_lever: change to sand }
    legend { 'l' = left_lever; 'r' = right_lever; 'O' = outer; 'I' = inner }
    chunk start { role = start\n|####.####|\n|#.......#|\n|#.......#|\n|#.......#|\n|#.......#|
        |#...@...#|\n|#########|\n}
    chunk top { role = exit\n|#########|\n|#...E...#|\n|#.......#|\n|#.......#|\n|#.......#|
        |#.......#|\n|####.####|\n}
";

#[test]
fn one_lever_leads_on_to_the_next() {
    let rows = "####.####/#l*#O#*r#/#.*#.#*.#/#*.#I#.*#/#.*...*.#/#*.*.*.*#/####.####";
    let chunks = LEVERS.to_owned() + &room("levers", "", rows);
    Judged::folder(&tower(&chunks, (1, 3), "")).is(Proved).has_no_warning();
}

#[test]
fn an_error_calls_an_element_by_its_name() {
    let shut = "####.####/#..#O#..#/#.......#/#.......#/#.......#/#.......#/####.####";
    let chunks = [LEVERS, &room("shut", "", shut), &room("open", "", &shut.replace('O', "."))];
    refused(
        &tower(&chunks.concat(), (1, 3), "").path("tower.toml"),
        &["is stopped at the `outer`"],
    );
}

#[test]
fn verify_counts_the_rooms_that_take_more_than_walking() {
    let measure = |chunks: &str| {
        let tower = Judged::folder(&column(chunks, 4, "time = 90")).is(Proved);
        let it = tower.swept.solving.unwrap().difficulty.unwrap();
        assert_eq!((it.plays, it.time_limit, it.rooms), (60, Some(90), 4.0));
        (it.median, it.rooms_beyond_walking, it.won_by_walking)
    };
    // Twelve steps of eight frames.
    assert_eq!(measure(PLAIN), (2, 0.0, 60));
    let (seconds, rooms, walks) = measure(&room("wall", "", "###.###/###=###/#!    #/### ###"));
    assert!(seconds > 6 && (rooms, walks) == (2.0, 0), "{seconds} s, {rooms} rooms, {walks} walks");
}

#[test]
fn a_patrol_is_crossed_from_every_door_of_a_long_room() {
    let chunks = "
        element sentry {
            properties = can move, deadly when running into, deadly when colliding
            move_pattern = horizontal; start_direction = right; speed = slow
        }
        element lever { when switched by player: change to wall }
        element bars { when change of lever: change to empty_space }
        legend { 'h' = sentry; 'l' = lever; 'H' = bars }\n";
    let open = "####..########..####/#..................#/#..................#/....................\
        /..................../#..................#/#..................#/####..########..####";
    let lane = "##############..####/#l############H#.**#/#.############.....#/..#h         #*.##..\
        /..###.####.###.###../#.#*..#**#......#..#/#.....#.....###....#/####..##############";
    let rooms = [
        room(
            "start",
            "role = start",
            &open.replacen("#..................#", "#........@.........#", 1),
        ),
        room(
            "top",
            "role = exit",
            &open.replacen("#..................#", "#........E.........#", 1),
        ),
        room("open", "", open),
        room("lane", "appears = at most once", lane),
    ];
    Judged::folder(&tower(&(chunks.to_owned() + &rooms.concat()), (2, 3), "gems_needed = 0"))
        .is(Proved)
        .has_no_warning()
        .draws(&["lane"]);
}
