//! What the built-in elements do, each in a small level. The player starts with bolts.

use crate::support::{described, parsed};
use rndtower::diag::Diagnostics;
use rndtower::element::Element;
use rndtower::format::{read_level, write_level};
use rndtower::grid::Pos;
use rndtower::level::Level;
use rndtower::sim::{Outcome, Simulation};
use rndtower::tape::Tape;

const HEAD: &str = concat!(
    include_str!("../../../chunks/dungeon/elements.chunk"),
    include_str!("../../../chunks/dungeon/enemies.chunk"),
    "time = 0; shield_normal_time = 99; player_1.inventory = bolt
    legend {
        'S' = skulker; 'H' = shooter; 'D' = dasher; 'B' = boss
        'P' = pit; 'R' = boulder; 'C' = crate; 'T' = chest; 'J' = jewel
        's' = shield_for_sale; 'q' = bolt_for_sale; 'l' = life_for_sale; '+' = shield_normal
    }"
);

struct Scene {
    level: Level,
    game: Simulation,
}

impl Scene {
    /// `rows`, with `/` between them, after `keys`.
    fn play(rows: &str, keys: &str) -> Self {
        let source = format!("{HEAD}\nmap {{\n|{}|\n}}", rows.replace('/', "|\n|"));
        let bytes = write_level(&parsed(&source)).unwrap();
        let level = read_level(&bytes, "scene", &mut Diagnostics::new()).unwrap();
        Self { game: Simulation::new(&level, 1).unwrap(), level }.then(keys)
    }

    fn then(mut self, keys: &str) -> Self {
        let tape = Tape::from_keys(keys, 1, self.level.game_version).unwrap();
        tape.inputs().for_each(|input| self.game.step(input).unwrap());
        self
    }

    fn count(&self, description: &str) -> usize {
        self.game.count(described(&self.level, description)[0])
    }

    fn is_alive(&self) -> bool {
        self.game.player().is_some() && self.game.outcome() == Outcome::Playing
    }
}

#[test]
fn a_pit_kills_a_boulder_blocks_and_a_crate_breaks() {
    assert!(!Scene::play("@P ", "R16").is_alive());
    let blocked = Scene::play("@ R /    ", "R2 .8 d1 R40");
    assert_eq!((blocked.game.player(), blocked.count("boulder")), (Some(Pos::new(1, 0)), 1));
    assert_eq!(Scene::play("@C ", "R4").count("crate"), 0);
    assert_eq!(Scene::play("@    C", "R2 .8 d1 .20").count("crate"), 0);
}

#[test]
fn a_bolt_kills_each_enemy_for_a_coin() {
    for enemy in ["S", "H", "D"] {
        let scene = Scene::play(&format!("@      {enemy}"), "R2 .8 d1 .200");
        assert!(scene.is_alive(), "{enemy}");
        assert_eq!((scene.count("coin"), scene.count("bolt")), (1, 0), "{enemy}");
    }
}

#[test]
fn a_skulker_follows_the_player_round_a_corner() {
    let scene = Scene::play("@###/ ###/   S", ".60");
    assert!(scene.is_alive());
    assert!(!scene.then(".120").is_alive());
}

#[test]
fn a_shooter_stays_put_and_hits_only_along_its_row_and_column() {
    assert!(!Scene::play("@      H", ".200").is_alive());
    assert!(!Scene::play("@/ / / /H", ".200").is_alive());
    let beside = Scene::play("@       /       H", ".600");
    assert!(beside.is_alive());
    assert_eq!(beside.count("shooter"), 1);
    assert!(Scene::play("@  R   H", ".600").is_alive());
}

#[test]
fn a_dasher_waits_and_then_outruns_the_player() {
    let scene = Scene::play("@         D", ".48");
    assert_eq!(scene.game.element(Pos::new(10, 0)), Some(described(&scene.level, "dasher")[0]));
    assert!(!scene.then(".76").is_alive());
}

#[test]
fn a_dasher_can_be_lured_into_a_pit() {
    let scene = Scene::play("@  P     D", ".200");
    assert!(scene.is_alive());
    assert_eq!((scene.count("coin"), scene.count("pit")), (1, 1));
}

#[test]
fn the_boss_breaks_through_boulders_and_fires() {
    assert!(!Scene::play("@ RR B", ".150").is_alive());
    assert!(Scene::play("@ P     B", ".300").is_alive());
    let aiming = Scene::play("@           B", ".76");
    assert_eq!((aiming.count("spark left"), aiming.count("shot left")), (1, 0));
    assert_eq!(aiming.then(".20").count("shot left"), 1);
}

#[test]
fn killing_the_boss_wins_its_keys() {
    // The player takes a shield, and then backs off, turns and throws.
    let round = "L16 sR1 d1 .24 d1 .24 ";
    let hurt = Scene::play(&format!("{:60}@+    B", ""), &format!("R8 {}", round.repeat(2)));
    assert!((1..12).contains(&hurt.game.score(described(&hurt.level, "boss")[0])));
    assert!(!hurt.game.has_key(Element::KEY_1));
    let dead = hurt.then(&round.repeat(20));
    assert_eq!(dead.count("boss"), 0);
    assert!([Element::KEY_1, Element::KEY_4].iter().all(|&key| dead.game.has_key(key)));
}

#[test]
fn taking_its_keys_kills_the_boss() {
    let scene = Scene::play("@1234/#####/B####", "R24 .50");
    assert_eq!(scene.count("boss"), 1);
    assert_eq!(scene.then("R8 .60").count("boss"), 0);
}

#[test]
fn a_ware_is_sold_only_at_its_price() {
    let poor = Scene::play("J@JJJs", "R60 .5 R5");
    assert_eq!((poor.game.points(), poor.count("shield for sale")), (90, 1));
    let rich = poor.then("L32 R33 .1");
    assert_eq!((rich.game.points(), rich.count("shield for sale")), (20, 0));
    assert_eq!(rich.game.count(Element::SHIELD_DEADLY), 1);
}

#[test]
fn quick_bolts_are_thrown_faster() {
    let thrown = |ware| {
        let scene = Scene::play(&format!("@JJJJJJJ{ware}{:40}", ""), "R80 d20");
        (scene.count("bolt"), scene.count("quick bolt"))
    };
    assert_eq!([thrown(' '), thrown('q')], [(1, 0), (0, 3)]);
}

#[test]
fn a_second_life_brings_the_player_back_once() {
    let scene =
        Scene::play("###########/@JJJJJJJJJl/## ########/##P########", "R80 .2 L56 D20 .60");
    assert_eq!((scene.game.player(), scene.is_alive()), (Some(Pos::new(10, 1)), true));
    assert!(!scene.then("L64 D20 .60").is_alive());
}

#[test]
fn a_chest_spills_coins_round_a_prize() {
    let scene = Scene::play("   /@T /   ", "R1 .1");
    assert_eq!((scene.count("chest"), scene.count("coin")), (0, 7));
}
