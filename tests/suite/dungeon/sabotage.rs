//! Dungeon machines with a fault put in, which the check has to find.

use std::path::Path;

use rndtower::BuiltLevel;
use rndtower::element::Element;
use rndtower::level::{Argument, CustomElement, Level};
use rndtower::testing::shelves;

use crate::support::{compiled, sabotaged};

/// What the check says of the usual random dungeon once `damage` is done.
fn verdict(damage: impl FnOnce(&mut Level, &BuiltLevel)) -> String {
    let built = compiled("[dungeon]\nselect = 'random'", Path::new(""));
    sabotaged(&built, 4, |level| damage(level, &built)).err().unwrap_or_default()
}

fn named<'a>(level: &'a mut Level, name: &str) -> &'a mut CustomElement {
    level.customs.iter_mut().find(|it| it.description.as_deref() == Some(name)).unwrap()
}

#[track_caller]
fn assert_found(words: &str, damage: impl FnOnce(&mut Level, &BuiltLevel)) {
    let verdict = verdict(damage);
    assert!(verdict.contains(words), "{verdict}");
}

#[test]
fn a_sound_machine_passes() {
    assert_eq!(verdict(|_, _| {}), "");
}

#[test]
fn a_changed_library_cell_is_found() {
    assert_found("no layout and wave for a", |level, built| {
        shelves(built).iter().for_each(|shelf| level.map[shelf.origin] = Element::CHAR_A);
    });
}

#[test]
fn a_missing_shop_is_found() {
    assert_found("no layout and wave for a", |level, _| named(level, "shop").score = 130);
}

#[test]
fn a_door_that_stays_shut_is_found() {
    assert_found("expected custom_", |level, _| {
        _ = named(level, "door (new, left)").pages.remove(0)
    });
}

#[test]
fn an_enemy_that_sleeps_in_another_room_is_found() {
    assert_found("expected a sleeping", |level, _| {
        let pages = named(level, "sleeping enemy (new)").pages.iter_mut();
        pages.filter(|it| it.has_action).last().unwrap().action.argument = Argument::Number(2);
    });
}

#[test]
fn a_walk_that_never_ends_is_found() {
    assert_found("has made no dungeon", |level, _| named(level, "placed").pages.truncate(2));
}
