//! What the player sees and can do before the tower is there.

use rndtower::element::Element;
use rndtower::grid::{Pos, Rect, Size};
use rndtower::level::{Event, Level};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use super::{look, room};
use crate::support::Folder;

const MACHINES: [&str; 3] =
    ["select = 'random'", "select = 'random'\ncopier = 'classic'", "copier = 'lanes'"];

/// A tower of 2 × 2 chunks, and the frame in which it wakes.
fn tower(chunks: &str, keys: &str) -> (Level, Option<u32>) {
    let keys = format!("chunks_per_row = 2\nchunks_per_column = 2\n{keys}");
    let built = Folder::tower(chunks, &keys).build(1).levels.remove(0);
    (built.level().unwrap(), built.ready_frame)
}

fn play(level: &Level, frames: u32, keys: impl Fn(u32) -> Keys) -> Simulation {
    let mut sim = Simulation::new(level, 1).unwrap();
    (0..frames).for_each(|frame| sim.step(keys(frame)).unwrap());
    sim
}

#[test]
fn no_key_has_an_effect_while_the_player_waits() {
    let keys = [Keys::DROP, Keys::LEFT, Keys::SNAP | Keys::UP, Keys::DROP | Keys::DOWN];
    for machine in MACHINES {
        let settings = format!("{machine}\n[level]\ninventory = ['sp_disk_red', 'dynamite']");
        let (level, ready) = tower(&room('a', ""), &settings);
        let idle = play(&level, ready.unwrap(), |_| Keys::NONE);
        let busy = play(&level, ready.unwrap(), |frame| keys[frame as usize % 4]);
        assert!(idle.map() == busy.map() && idle.random_checksum() == busy.random_checksum());
        assert_eq!(busy.inventory(), [Element::SP_DISK_RED, Element::DYNAMITE], "{machine}");
    }
}

#[test]
fn a_page_that_resets_the_inventory_still_has_the_levels_list() {
    let chunks = "element refill { when touched by player: set inventory = initial inventory }
        chunk a { legend { '%' = refill }\n|%#.##|\n|..*..|\n|##.##|\n}";
    let (level, ready) = tower(chunks, "select = 'random'\n[level]\ninventory = ['dynamite']");
    assert!(level.settings.players[0].use_inventory);
    let sim = play(&level, ready.unwrap(), |frame| if frame > 0 { Keys::DROP } else { Keys::NONE });
    assert_eq!(
        (sim.inventory(), sim.count(Element::DYNAMITE_ACTIVE)),
        (&[Element::DYNAMITE][..], 0)
    );
}

#[test]
fn only_a_game_without_next_to_shows_the_version_that_is_needed() {
    let in_view = |level: &Level| {
        let sim = play(level, 10, |_| Keys::NONE);
        let screen = Rect::new(sim.player().unwrap(), Size::new(1, 1)).grown(8);
        let letter = |pos: Pos| sim.element(pos)?.token().strip_prefix("char_");
        screen
            .positions()
            .filter_map(letter)
            .filter(|&it| it != "space")
            .collect::<Vec<_>>()
            .join(" ")
    };
    for machine in ["select = 'random'", "copier = 'classic'", "select = 'manual'"] {
        let (mut level, _) = tower("chunk a {\n|##.##|\n|.....|\n|##.##|\n}", machine);
        assert!(!in_view(&level).contains("n e e d s"), "{machine}");
        for page in level.customs.iter_mut().flat_map(|custom| &mut custom.pages) {
            page.events.remove(Event::NextTo);
        }
        assert!(
            in_view(&level).contains("n e e d s g a m e 4 period 3 period 1 plus"),
            "{machine}"
        );
    }
}

#[test]
fn the_menus_preview_shows_nothing_of_the_chunks() {
    for machine in MACHINES {
        let (level, _) = tower(&room('a', ""), machine);
        let drawn = [Element::SAND, Element::EMERALD, Element::EXIT_CLOSED];
        assert!(
            level.map.cells().iter().all(|&cell| !drawn.contains(&look(&level, cell))),
            "{machine}"
        );
    }
}

#[test]
fn build_prints_the_program_and_costs_that_add_up_to_the_budget() {
    let project = Folder::tower(&room('a', ""), "select = 'random'");
    let budget = project.build(1).levels[0].budget;
    let printed = project.run("build tower.toml -o out --no-tapes --program").stdout;
    assert!(printed.contains("copy chunk to ") && printed.contains("\nlottery "), "{printed}");
    let total = printed.lines().find(|line| line.starts_with("all ")).unwrap();
    assert!(total.ends_with(&format!(" {}", budget.machine_ces + budget.stand_in_ces)), "{total}");
}
