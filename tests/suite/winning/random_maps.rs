//! Maps that the game stitches keep all rules, and are proved as the compiler's are.

use rndtower::element::Element;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use rndtower::verify::Verdict::{Proved, Sampled};
use rndtower::{BuildOptions, BuiltLevel};

use super::maps::{LAIR, map};
use super::{Judged, refused};
use crate::support::{
    Folder, assert_has, described, flood, places, project, sabotaged, shipped, try_build, verified,
};

const CAMP: [&str; 3] = ["camp", "role = start", "##M##/#...#/M.@.M/#...#/##M##"];
const CROSS: [&str; 3] = ["cross", "tags = hall", "##M##/#*..#/F...M/#...#/##M##"];
const BEND: [&str; 3] = ["bend", "tags = hall", "######/F..*.#/####.#/####M#"];
const KEY: [&str; 3] = ["shrine", "appears = exactly once", "####/F.1#/####"];
const GATE: &str = "##M##/#...#/##5##/#...#/##F##";

/// A random map of `rooms` and the usual ones.
pub(super) fn random(rooms: &[[&str; 3]], keys: &str) -> Folder {
    map(
        &[&[CAMP, CROSS, BEND, LAIR], rooms].concat(),
        &format!("select = 'random'\nrotate = true\n{keys}"),
    )
}

/// The play of `built` with `seed`, in the frame in which the player arrives.
pub(super) fn arrived(built: &BuiltLevel, seed: u32) -> Simulation {
    let mut game = Simulation::new(&built.level().unwrap(), seed).unwrap();
    while game.player().is_some_and(|it| !built.play_area.contains(it)) {
        game.step(Keys::NONE).unwrap();
    }
    assert!(Some(game.frame()) <= built.ready_frame);
    game
}

#[test]
fn the_example_is_proved_and_new_at_every_play() {
    let (set, warnings) = shipped("levels/warren.toml");
    let built = &set.levels[0];
    assert_eq!((built.winnable.verdict, built.ready_frame, &*warnings), (Proved, Some(250), ""));
    let (report, _) =
        verified(&project("levels/warren.toml"), |it| (it.seeds, it.solve) = (100, 0));
    assert!(report.floors[0].distinct == 100 && report.floors[0].chunks.len() >= 16, "{report}");
}

#[test]
fn types_and_limits_hold_in_every_play() {
    let nook = ["nook", "tags = loot", "####/F.D#/####"];
    let rare = ["rare", "appears = at most once; weight = 50", "#####/F.n.M/#...#/#####"];
    let keys = "rooms = 9\ntypes.loot = { least = 2, most = 3, least_distance = 2 }\ntypes.hall.in_a_row = 3";
    let built = random(&[nook, rare], keys).build(1).levels.remove(0);
    let mut nooks = Vec::new();
    for seed in 1..=40 {
        let game = arrived(&built, seed);
        assert!(game.count(Element::NUT) <= 1 && game.count(Element::EXIT_CLOSED) == 1);
        nooks.push(game.count(Element::DIAMOND));
    }
    nooks.sort_unstable();
    nooks.dedup();
    assert_eq!(nooks, [2, 3]);
}

#[test]
fn a_chokepoint_shuts_the_exit_off_and_not_its_key() {
    for settings in ["chokepoint = true", "chokepoint = true; key_distance = 2..6"] {
        let folder = random(&[KEY, ["toll", settings, GATE]], "rooms = 9");
        Judged::folder(&folder).is(Proved).has_no_warning();
        let built = folder.build(1).levels.remove(0);
        for seed in 1..=20 {
            let game = arrived(&built, seed);
            let mut cells = game.map();
            cells[game.player().unwrap()] = Element::PLAYER_1;
            let reached =
                flood(&cells, |pos| ![Element::STEELWALL, Element::GATE_1].contains(&cells[pos]));
            let is_reached = |element| places(&cells, element).iter().any(|&pos| reached[pos]);
            assert!(is_reached(Element::KEY_1) && !is_reached(Element::EXIT_CLOSED), "seed {seed}");
        }
    }
}

#[test]
fn a_share_is_of_the_map_that_was_drawn_and_a_number_is_always_there() {
    let share = random(&[], "rooms = 7\n[level]\ngems_needed = '100%'");
    Judged::folder(&share).is(Proved);
    let game = arrived(&share.build(1).levels[0], 3);
    assert_eq!(game.gems_needed() as usize, game.count(Element::EMERALD));

    let bare = ["bare", "weight = 3", "##M##/F...M/##M##"];
    let number = random(&[bare], "rooms = 7\n[level]\ngems_needed = 3");
    let built = number.build(1).levels.remove(0);
    assert!((1..=30).all(|seed| arrived(&built, seed).count(Element::EMERALD) >= 3));
}

#[test]
fn a_free_creature_leaves_the_verdict_at_sampled() {
    let den = ["den", "appears = at most once", "#######/F     M/#     #/#  Y  #/#######"];
    assert_eq!(Judged::folder(&random(&[den], "rooms = 5")).is(Sampled).built.won, 32);
}

#[test]
fn the_rule_that_is_too_tight_is_named() {
    let nook = ["nook", "tags = loot", "####/F.D#/####"];
    let folder = random(&[nook], "rooms = 12\ntypes.loot = { least = 4, least_distance = 5 }");
    refused(
        &folder.path("tower.toml"),
        &["may fail in 1 of 100", "`least_distance` of the type `loot`"],
    );
}

#[test]
fn what_the_game_cannot_do_is_an_error_at_its_key() {
    for key in ["loops = true", "search_limit = 5000"] {
        random(&[], key).run("build tower.toml -o out").says(2, &["has no such setting", key]);
    }
    random(&[], "rooms = 41").refuses("build tower.toml -o out", "the game can stitch 40 rooms");

    let folder = Folder::starter("stitch");
    folder.edit("tower.toml", "bugs.fill", "unused.fill");
    let mut options = BuildOptions::default();
    options.recipes = options.recipes.room("bugs", |_| {});
    let error = try_build(&folder.path("tower.toml"), &options).0.unwrap_err();
    assert_has(&error.to_string(), "the game cannot run the closure `bugs`");
}

#[test]
fn a_search_that_fails_takes_the_stored_map() {
    let built = random(&[], "rooms = 6").build(1).levels.remove(0);
    let mut level = built.level().unwrap();
    // Nothing fits if the register that says so is never anything but 0.
    let fits = described(&level, "fits")[0];
    level.custom_mut(fits).unwrap().pages.iter_mut().for_each(|page| page.has_action = false);
    let play = |seed| {
        let mut game = Simulation::new(&level, seed).unwrap();
        (0..250).for_each(|_| game.step(Keys::NONE).unwrap());
        assert!(built.play_area.contains(game.player().unwrap()));
        Vec::from_iter(built.play_area.positions().map(|pos| game.element(pos)))
    };
    assert_eq!(play(1), play(2));
    assert_eq!(sabotaged(&built, 1, |it| *it = level.clone()), Ok(()));
}

#[test]
fn the_check_finds_rooms_that_overlap() {
    let built = random(&[], "rooms = 10").build(1).levels.remove(0);
    let fault = sabotaged(&built, 20, |level| {
        let rights = described(level, "rights")[0];
        let pages = &mut level.custom_mut(rights).unwrap().pages;
        pages.retain(|page| !page.events.contains(rndtower::level::Event::ScoreGetsZero));
    });
    assert_has(&fault.unwrap_err(), "the machine has copied two rooms to");
}
