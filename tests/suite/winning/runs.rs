//! `run = true`: all floors are one level.

use rndtower::BuiltLevel;
use rndtower::element::Element;
use rndtower::grid::Direction::{self, Up};
use rndtower::sim::{Outcome, Simulation};
use rndtower::tape::Keys;
use rndtower::verify::Verdict::{Proved, Sampled};

use super::random_maps::{arrived, random};
use super::{Judged, PLAIN, column, room};
use crate::support::{Folder, Run, assert_has, described, sabotaged, verified};

/// Makes the manifest of `folder` a run of so many floors.
fn run_of(folder: Folder, floors: u32) -> Folder {
    folder.write(
        "tower.toml",
        &format!("run = true\nlevels = {floors}\n{}", folder.text("tower.toml")),
    );
    folder
}

/// A run of towers in which the way leads straight up, through `rows`.
fn shaft(rows: &str, floors: u32, keys: &str) -> Folder {
    run_of(column(&room("middle", "", rows), 3, keys), floors)
}

/// Holds `way` until the player has taken the stairs, and waits for the next floor.
fn climb(game: &mut Simulation, built: &BuiltLevel, way: Direction, meanwhile: Keys) -> u32 {
    let is_inside = |game: &Simulation| built.play_area.contains(game.player().unwrap());
    let start = game.frame();
    while is_inside(game) {
        game.step(Keys::from(way)).unwrap();
        assert!(game.frame() < start + 1000, "the player does not get to the stairs");
    }
    let left = game.frame();
    while !is_inside(game) {
        game.step(meanwhile).unwrap();
    }
    game.frame() - left
}

#[test]
fn loot_carries_over_and_keys_gems_and_the_clock_begin_anew() {
    let folder = shaft(
        "###!###/#..*..#/#..1..#/###.###",
        3,
        "time = 100\ngems_needed = 1\ninventory = ['dynamite']",
    );
    Judged::folder(&folder).is(Proved).has_no_warning();
    let built = folder.build(1).levels.remove(0);
    let mut game = arrived(&built, 1);
    for floor in 2..=3 {
        // The drop key does nothing on the stairs.
        assert!(climb(&mut game, &built, Up, Keys::DROP) <= 75);
        assert_eq!(game.inventory(), vec![Element::DYNAMITE; floor]);
        assert_eq!((game.gems_needed(), game.has_key(Element::KEY_1)), (1, false));
        assert!(game.time_left() >= Some(99) && game.points() >= 10 * (floor as i32 - 1));
        assert_eq!(game.count(Element::from_token(&format!("char_{floor}")).unwrap()).min(1), 1);
    }
    (0..200).for_each(|_| game.step(Keys::from(Up)).unwrap());
    assert_eq!(game.outcome(), Outcome::Won);
}

#[test]
fn the_stairs_wait_for_the_lamps() {
    let folder = run_of(
        column(
            &format!(
                "legend {{ 'L' = lamp }}\n{}",
                room("dark", "", "###.###/#L....#/#.....#/###.###")
            ),
            3,
            "",
        ),
        2,
    );
    Judged::folder(&folder).is(Proved);
    let built = folder.build(1).levels.remove(0);
    let mut game = arrived(&built, 1);
    (0..400).for_each(|_| game.step(Keys::from(Up)).unwrap());
    assert_eq!(game.count(described(&built.level().unwrap(), "stairs")[0]), 1);
}

#[test]
fn floors_differ_as_in_a_set() {
    let floors = "time = 50\n[[floor]]\n[[floor]]\ntower.chunks_per_column = 5\nlevel = { time = 0, gems_needed = '100%' }\n\
        [[floor]]\nchunks = ['ledge.chunk']\ntower = { select = 'seeded', chunks_per_column = 1 }\nlevel.gravity = true";
    let later = room("later", "floors = 2..; weight = 1000", "###.###/#.n.n.#/#..*..#/###.###");
    let folder = run_of(column(&format!("{PLAIN}{later}"), 3, floors), 3);
    folder.write("ledge.chunk", &room("ledge", "role = start", "#@#####/# #####/#   E.#/#######"));
    Judged::folder(&folder).is(Proved);
    let built = folder.build(1).levels.remove(0);
    let mut game = arrived(&built, 1);
    assert_eq!((game.count(Element::NUT), game.time_left()), (0, Some(50)));
    climb(&mut game, &built, Up, Keys::NONE);
    (0..200).for_each(|_| game.step(Keys::NONE).unwrap());
    assert!(
        game.count(Element::NUT) == 6 && game.gems_needed() == 3 && game.time_left() > Some(9000)
    );

    let begun = folder.ok("sim tower.toml --floor 2 --keys .60");
    assert_has(&begun.stdout, "gems still needed 3");
    // Only a fall takes the player down from the ledge.
    let fallen = Run::of(folder.command("sim tower.toml --floor 3 --keys").arg(".60 R60"));
    assert!(fallen.stdout.starts_with("solved"), "{fallen:?}");
    folder.refuses("sim tower.toml --floor 4", "this run has floors 1 to 3");
}

#[test]
fn a_long_run_costs_hardly_more_than_a_short_one() {
    let [short, long] =
        [3, 99].map(|floors| run_of(column(PLAIN, 4, ""), floors).build(1).levels.remove(0).budget);
    assert!(
        long.machine_ces <= short.machine_ces + 1 && long.playfield[1] <= short.playfield[1] + 3,
        "{short:?} {long:?}"
    );
}

#[test]
fn a_limit_of_a_run_counts_over_all_floors() {
    for (select, limit, counts) in [
        ("random", "at most once", 0..=1),
        ("seeded", "at most 2", 0..=2),
        ("random", "exactly once", 1..=1),
    ] {
        let rare = room(
            "rare",
            &format!("appears = {limit} a run; weight = 5"),
            "###.###/#.n...#/#.....#/###.###",
        );
        let folder = run_of(column(&format!("{PLAIN}{rare}"), 4, ""), 4);
        folder.edit("tower.toml", "'random'", &format!("'{select}'"));
        let built = folder.build(1).levels.remove(0);
        let total = |seed| {
            let mut game = arrived(&built, seed);
            let first = game.count(Element::NUT);
            first
                + (1..4)
                    .map(|_| (climb(&mut game, &built, Up, Keys::NONE), game.count(Element::NUT)).1)
                    .sum::<usize>()
        };
        let totals = Vec::from_iter((1..=6).map(total));
        assert!(
            totals.iter().all(|it| counts.contains(it)) && totals.contains(counts.end()),
            "{select} {limit}: {totals:?}"
        );
    }
}

#[test]
fn nothing_of_a_restless_floor_is_left_on_the_next() {
    let elements = "element fuse { after 3 frames: explode }
        element counter { score = 5; when touched by player: set CE score - 1 }
        legend { 'f' = fuse; 'c' = counter; 'A' = amoeba_wet; 'T' = tube_any; 'x' = dynamite.active }\n";
    let wild = room("wild", "", "#o#.cA#/# #T# #/#B#.#x#/#f#.#5#");
    let folder = run_of(column(&format!("{elements}{wild}"), 3, ""), 3);
    verified(&folder.path("tower.toml"), |it| (it.seeds, it.solve) = (40, 0));
    let built = folder.build(1).levels.remove(0);
    let (counter, mut game) =
        (described(&built.level().unwrap(), "counter")[0], arrived(&built, 1));
    (0..60).for_each(|_| game.step(Keys::from(Up)).unwrap());
    assert!(game.score(counter) < 5);
    climb(&mut game, &built, Up, Keys::NONE);
    assert_eq!(game.score(counter), 5);
}

#[test]
fn the_check_finds_a_floor_that_is_not_wiped() {
    let built = shaft("###.###/#..5..#/#..1..#/###.###", 2, "").build(1).levels.remove(0);
    let fault = sabotaged(&built, 1, |level| {
        let wiper = described(level, "wiper")[0];
        level.custom_mut(wiper).unwrap().pages[0].replace = rndtower::level::ReplaceRule::Empty;
    });
    assert_has(&fault.unwrap_err(), "this is floor 2");
}

#[test]
fn what_cannot_be_cleared_may_lie_on_the_last_floor_only() {
    let pool = |settings| {
        format!(
            "{PLAIN}legend {{ 'A' = acid }}\n{}",
            room("pool", settings, "###.###/#.....#/#A#.#.#/###.###")
        )
    };
    let refused = run_of(column(&pool(""), 3, ""), 2).run("build tower.toml -o out");
    refused.says(2, &["a run cannot clear `acid` away", "|#A#.#.#|", "`floors`"]);
    Judged::folder(&run_of(column(&pool("floors = 2"), 3, ""), 2)).is(Proved).draws(&["pool"]);
}

#[test]
fn what_cannot_change_within_a_level_is_refused() {
    let folder = run_of(column(PLAIN, 3, "[[floor]]\n[[floor]]\nlevel.speed = 'fast'"), 2);
    folder.refuses("build tower.toml -o out", "cannot change within a level, and floor 2");
    let manual = run_of(column(PLAIN, 3, ""), 2);
    manual.edit("tower.toml", "'random'", "'manual'");
    manual.refuses("build tower.toml -o out", "the player cannot choose the rooms of a run");
}

#[test]
fn maps_and_towers_make_one_run() {
    let folder = run_of(random(&[], "rooms = 5"), 3);
    Judged::folder(&folder).is(Proved).has_no_warning();
    folder.write("tower.chunk", &column(PLAIN, 3, "").text("rooms.chunk"));
    let tower = "[[floor]]\n[[floor]]\nchunks = ['tower.chunk']\ntower = { select = 'random', chunks_per_row = 1 }";
    folder.write("tower.toml", &format!("{}\n{tower}", folder.text("tower.toml")));
    Judged::folder(&folder).is(Proved).draws(&["cross", "plain"]);
}

#[test]
fn dungeons_make_one_run() {
    let folder = Folder::with(&[(
        "tower.toml",
        "run = true\nlevels = 2\n[dungeon]\nselect = 'random'\nrooms = 6",
    )]);
    let (report, _) = verified(&folder.path("tower.toml"), |it| (it.seeds, it.solve) = (12, 2));
    assert_eq!((report.floors.len(), report.floors[0].winnable.verdict), (1, Sampled));
}

#[test]
fn walking_wins_a_run_only_if_it_wins_each_floor() {
    let walled = room("walled", "floors = 2", "###.###/###=###/#.....#/###!###");
    for (rooms, walks) in
        [(PLAIN.to_owned(), 4), (format!("{}{walled}", PLAIN.replace('{', "{ floors = 1")), 0)]
    {
        let folder = run_of(column(&rooms, 3, ""), 2);
        let (report, _) = verified(&folder.path("tower.toml"), |it| (it.seeds, it.solve) = (4, 4));
        let difficulty = report.floors[0].solving.as_ref().unwrap().difficulty.as_ref().unwrap();
        assert_eq!((difficulty.won_by_walking, difficulty.floors), (walks, 2));
    }
}
