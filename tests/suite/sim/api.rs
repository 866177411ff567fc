//! What the library promises beyond agreeing with the game.

use rndtower::diag::Diagnostics;
use rndtower::element::Element;
use rndtower::grid::{Grid, Pos, Size};
use rndtower::level::{Engine, Event, Level, Player, Version};
use rndtower::sim::{Cause, Effect, Outcome, Playback, Simulation, Unsupported};
use rndtower::tape::{Input, Keys, Tape};
use rndtower::text;

use super::generator::generate;
use super::recording::Replay;
use crate::support;
use crate::support::parsed;

fn rule(name: &str) -> Level {
    text::load(&support::project(&format!("tests/rules/{name}.rnd")), &mut Diagnostics::new())
        .unwrap()
}

fn play(level: &Level, seed: u32, keys: &str) -> Simulation {
    let mut simulation = Simulation::new(level, seed).unwrap();
    let tape = Tape::from_keys(keys, seed, level.game_version).unwrap();
    tape.inputs().for_each(|input| simulation.step(input).unwrap());
    simulation
}

#[test]
fn a_restart_and_a_clone_play_like_a_new_simulation() {
    for seed in 0..30 {
        let (level, tape) = generate(seed, Version::REFERENCE);
        let fresh = Replay::of(Playback::new(&level, &tape), |_| {});
        let mut used = Simulation::new(&level, 99).unwrap();
        used.explain(true);
        let _ = (0..20).try_for_each(|_| used.step(Keys::RIGHT));
        let mut again = used.restarted(tape.seed).unwrap().clone();
        again.explain(true);
        assert_eq!(Replay::of(Ok(Playback::resume(again, &tape)), |_| {}).hashes, fresh.hashes);
    }
}

#[test]
fn the_search_key_ignores_the_clock_and_the_generator() {
    let level = parsed("map {\n|@  *|\n|.o..|\n}");
    let key = |seed, keys| play(&level, seed, keys).search_key();
    assert_eq!(key(1, "R8 .10"), key(2, ".77 R8 .30"));
    assert_eq!(key(1, "R16 L8 R8 .9"), key(1, "R16 .9"));
    assert_ne!(key(1, "R8 .10"), key(1, "R16 .10"));
    assert_ne!(key(1, "R3"), key(1, "R4"));
}

#[test]
fn the_search_key_sees_what_the_map_does_not_show() {
    let waiting = rule("only-first-delay-page-runs");
    assert_ne!(play(&waiting, 1, ".3").search_key(), play(&waiting, 1, ".4").search_key());
    let keyed = parsed(
        "legend { 'k' = giver }\nmap {\n|@k|\n}\nelement giver { when pressed by player: set keys + 1 }",
    );
    let (with, without) = (play(&keyed, 1, "R1 L1 .5"), play(&keyed, 1, "L1 .5"));
    assert!(with.has_key(Element::GATE_1) && !without.has_key(Element::GATE_1));
    assert_ne!(with.search_key(), without.search_key());
}

#[test]
fn a_level_comes_to_rest() {
    let level = parsed("map {\n|o@|\n| .|\n|#.|\n}");
    let (falling, landed) = (play(&level, 1, ".8"), play(&level, 1, ".12"));
    assert!(falling.changed() && !falling.is_at_rest());
    assert!(!landed.changed() && landed.is_at_rest());
}

#[test]
fn each_way_to_end_has_its_outcome() {
    for (name, keys, outcome) in [
        ("time-runs-out", ".100", Outcome::Playing),
        ("time-runs-out", ".101", Outcome::Lost),
        ("exit-opens-and-closes", "R8 .40 R8", Outcome::Won),
        ("exit-without-penguin-loses", "R20", Outcome::Lost),
        ("restart-ends-with-the-frame", ".9", Outcome::Restarted),
        ("endless-loop-ends-the-game", ".9", Outcome::EndlessLoop),
    ] {
        assert_eq!(play(&rule(name), 1, keys).outcome(), outcome, "{name} after {keys}");
    }
}

#[test]
fn the_deepest_chain_of_events_fits_a_worker_threads_stack() {
    for name in ["endless-loop-ends-the-game", "endless-creation-ends-the-game"] {
        let worker = std::thread::Builder::new().stack_size(2 << 20);
        let outcome = worker.spawn(move || play(&rule(name), 1, ".9").outcome()).unwrap().join();
        assert_eq!(outcome.unwrap(), Outcome::EndlessLoop);
    }
}

#[test]
fn a_change_that_can_crash_the_game_is_refused_and_that_frame_can_be_read() {
    let level = parsed(
        "legend { 'a' = huge; 'b' = other }\nmap {\n|@ab|\n}
        element huge { score = 9999; after 2 frames: change to current_ce_score }
        element other { after 2 frames: change to wall }",
    );
    let mut simulation = play(&level, 1, ".2");
    let refusal = simulation.step(Keys::NONE).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "cannot simulate `custom_1` changing into a number that is no element, which the game leaves undefined (cell 1,0, frame 3)"
    );
    assert_eq!(simulation.element(Pos::new(2, 0)), Some(Element::WALL));
    assert_eq!((simulation.step(Keys::NONE), simulation.frame()), (Err(refusal), 3));
}

#[test]
fn one_player_steers_the_first_on_the_map() {
    let level = parsed("legend { '2' = player_2; '3' = player_3 }\nmap {\n|3 2 |\n}");
    let game = play(&level, 1, "R8");
    assert_eq!(
        (game.player(), game.position_of(Player::Two)),
        (Some(Pos::new(3, 0)), game.player())
    );
    assert_eq!([Player::One, Player::Three].map(|player| game.position_of(player)), [None; 2]);
}

#[test]
fn a_step_that_depends_on_the_scrolling_is_refused() {
    let level = parsed("legend { '2' = player_2 }\nmap {\n|@ 2 |\n|    |\n}");
    let mut tape = Tape::new(1, level.game_version);
    (tape.players, tape.screen) = (Player::One | Player::Two, [3, 3]);
    let input =
        |first, second| Input { keys: [first, second, Keys::NONE, Keys::NONE], ..Input::default() };
    tape.push(input(Keys::DOWN, Keys::NONE), 1);
    tape.push(input(Keys::from_bits(64), Keys::RIGHT), 1);
    assert_eq!(
        Playback::new(&level, &tape).unwrap().finish().unwrap_err().what,
        Unsupported::Camera
    );
}

#[test]
fn whole_levels_are_refused_by_name() {
    let refused = |level: &Level| Simulation::new(level, 1).unwrap_err().what;
    assert_eq!(
        refused(&Level::new(Grid::filled(Size::new(129, 1), Element::SAND))),
        Unsupported::Size
    );
    let mut level = Level::default();
    level.game_version = Version::new(4, 4, 2, 1);
    level.settings.dc_amoeba_behavior = true;
    assert_eq!(refused(&level), Unsupported::Setting("dc_amoeba_behavior"));
    level.settings.engine = Engine::Supaplex;
    assert_eq!(refused(&level), Unsupported::OtherEngine);
}

#[test]
fn the_corners_of_the_largest_level_are_played_in_both_scan_orders() {
    let mut level = rule("scan-turns-round-where-it-is");
    let (clock, reverser) = (Element::CUSTOM_1, Element::CUSTOM_2);
    level.map = Grid::filled(Level::MAX_SIZE, Element::SAND);
    let (first, last) = (Pos::new(0, 0), Pos::new(127, 127));
    (level.map[first], level.map[Pos::new(64, 64)], level.map[last]) = (clock, reverser, clock);
    let simulation = play(&level, 1, ".10");
    assert_eq!((simulation.value(first), simulation.value(last)), (11, 9));
}

#[test]
fn a_change_knows_its_chain_of_causes() {
    let mut simulation = play(&rule("zero-allows-second-change"), 1, ".1");
    simulation.explain(true);
    simulation.step(Keys::NONE).unwrap();
    let (cell, old, young) = (Pos::new(0, 0), Element::CUSTOM_1, Element::CUSTOM_2);
    let last = simulation.changes().last().unwrap();
    assert_eq!(
        (last.cell, last.effect),
        (cell, Effect::Element { from: young, to: Element::WALL })
    );
    let page = |element, event, trigger| Cause::Page {
        cell,
        element,
        page: 1,
        event: Some(event),
        trigger,
    };
    let expected = [
        page(young, Event::ValueGetsZeroOf, Some(old)),
        page(old, Event::Delay, None),
        Cause::Turn { cell, element: old },
    ];
    assert_eq!(last.causes().collect::<Vec<_>>(), expected);
}

#[test]
fn every_change_of_the_map_is_explained() {
    for seed in 0..60 {
        let (level, tape) = generate(seed, Version::REFERENCE);
        let mut simulation = Simulation::new(&level, tape.seed).unwrap();
        simulation.explain(true);
        let mut map = simulation.map();
        Replay::of(Ok(Playback::resume(simulation, &tape)), |simulation| {
            for change in simulation.changes() {
                assert!(change.causes().next().is_some());
                if let Effect::Element { from, to } = change.effect {
                    assert_eq!(std::mem::replace(&mut map[change.cell], to), from);
                }
            }
            assert_eq!(map, simulation.map());
        });
    }
}
