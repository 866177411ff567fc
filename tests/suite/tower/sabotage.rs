//! Machines with a fault put in, which the check has to find.

use std::path::Path;

use rndtower::BuiltLevel;
use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::{CustomElement, Level, Page};
use rndtower::testing::{promise_all_rooms, shelves};

use crate::support::{compiled, described, sabotaged};

const FIXED: &str = r#"rows = [["roof", "corridor"], ["porch", "crossing"]]"#;

/// A tower of 2 × 2 chunks.
fn tower(keys: &str) -> BuiltLevel {
    let size = "chunks_per_row = 2\nchunks_per_column = 2";
    compiled(&format!("chunks = 'chunks/small'\n[tower]\n{size}\n{keys}"), Path::new(""))
}

fn verdict(keys: &str, damage: impl FnOnce(&mut Level, &BuiltLevel)) -> Result<(), String> {
    let built = tower(keys);
    sabotaged(&built, 8, |level| damage(level, &built))
}

fn fixed(copier: &str) -> String {
    format!("copier = '{copier}'\n{FIXED}")
}

fn part<'a>(level: &'a mut Level, name: &str) -> &'a mut CustomElement {
    level.custom_mut(described(level, name)[0]).unwrap()
}

#[test]
fn machines_pass_while_they_are_whole() {
    for keys in [fixed("classic"), fixed("lanes"), "select = 'random'".to_owned()] {
        assert_eq!(verdict(&keys, |_, _| {}), Ok(()));
    }
}

#[test]
fn every_counter_off_by_one_is_found() {
    let counters = [
        ("classic", "write spawner parent (primed)"),
        ("classic", "write spawner child (primed)"),
        ("classic", "write spawner catalyst (idle)"),
        ("classic", "level load trigger"),
        ("classic", "read spawner (primed)"),
    ];
    for (copier, name) in counters {
        for by in [-1, 1] {
            let verdict = verdict(&fixed(copier), |level, _| {
                let value = &mut part(level, name).value.fixed;
                *value = value.saturating_add_signed(by);
            });
            assert!(verdict.is_err(), "{copier}: {name} off by {by} passes");
        }
    }
}

#[test]
fn a_stall_is_reported_with_the_waiting_spawners() {
    let report = verdict(&fixed("classic"), |level, _| {
        part(level, "write spawner child (primed)").value.fixed += 1
    });
    insta::assert_snapshot!(report.unwrap_err());
}

#[test]
fn a_missing_cooldown_is_found() {
    let report = verdict(&fixed("classic"), |level, _| {
        let primed = described(level, "write head (primed)")[0];
        part(level, "write head (primed)").pages[0].content[1][2] = primed;
    });
    insta::assert_snapshot!(report.unwrap_err());
}

#[test]
fn a_changed_library_cell_is_traced_to_its_chunk_line() {
    let change_cell = |level: &mut Level, built: &BuiltLevel| {
        level.map[shelves(built)[0].at(Pos::new(1, 1))] = described(level, "dormant sand")[0];
    };
    insta::assert_snapshot!(verdict(&fixed("classic"), change_cell).unwrap_err());
    for keys in [fixed("lanes"), "select = 'random'".to_owned(), "select = 'manual'".to_owned()] {
        let report = verdict(&keys, |level, built| {
            level.map[shelves(built)[0].origin] = described(level, "dormant sand")[0]
        });
        assert!(report.unwrap_err().contains("expected steelwall, found sand"), "{keys}");
    }
}

#[test]
fn a_stand_in_that_wakes_into_the_wrong_element_is_found() {
    let report = verdict(&fixed("lanes"), |level, _| {
        part(level, "dormant emerald").pages[1].target = Element::ROCK
    });
    assert!(report.unwrap_err().contains("expected emerald, found rock"));
}

#[test]
fn a_machine_that_cannot_read_its_tables_is_found() {
    let report = verdict("select = 'random'", |level, _| {
        // Every lookup then gives the same word.
        let fetched = part(level, "fetched");
        fetched.pages.iter_mut().for_each(|page| page.has_action = false);
    });
    assert!(report.unwrap_err().contains("no whole way up"));
}

#[test]
fn a_machine_that_churns_without_progress_counts_as_stalled() {
    let report = verdict(&fixed("classic"), |level, built| {
        part(level, "write spawner child (primed)").value.fixed += 1;
        let (tick, tock) = (Element::custom(255), Element::custom(256));
        for (from, to) in [(tick, tock), (tock, tick)] {
            level.custom_mut(from).unwrap().pages =
                vec![Page::default().after_frames(3).change_to(to)];
        }
        level.map[built.play_area.at(Pos::new(1, 0))] = tick;
    });
    assert!(report.unwrap_err().contains("stalls"));
}

#[test]
fn a_side_room_that_is_walled_in_is_found() {
    let mut built = tower("select = 'random'");
    promise_all_rooms(&mut built);
    let report = sabotaged(&built, 8, |_| {});
    assert!(report.unwrap_err().contains("no way leads into the room"));
}
