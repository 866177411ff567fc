//! Dungeon machines with a fault put in, which the check has to find.

use std::path::Path;

use crate::backend::dungeon::Generator;
use crate::build::{Compiler, Draw};
use crate::diag::{Diagnostics, Source};
use crate::layout::Recipes;
use crate::model::element::Element;
use crate::model::level::{Argument, CustomElement, Level};
use crate::source::manifest::Manifest;
use crate::verify::{DungeonCheck, Expected};

/// What the check says of the usual random dungeon once `damage` is done, with seeds 1 to 4.
fn verdict(damage: impl FnOnce(&mut Level, &Generator)) -> String {
    let (source, diagnostics) =
        (Source::new("tower.toml", "[dungeon]\nselect = 'random'"), &mut Diagnostics::new());
    let (manifest, recipes) =
        (Manifest::parse(&source, Path::new(""), diagnostics).unwrap(), Recipes::default());
    let compiler = Compiler::new(&manifest, &recipes, diagnostics).unwrap();
    let built = compiler.floor(0, Draw::default(), diagnostics).unwrap().remove(0);
    let Expected::Generated(kit, generator) = &built.expected else { panic!("it has a machine") };
    let mut level = built.level().unwrap();
    damage(&mut level, generator);
    let check = DungeonCheck::new(level, kit, generator).unwrap();
    let fault = (1..=4).find_map(|seed| check.run(seed).err());
    fault.map_or(String::new(), |fault| fault.diagnostic.to_string())
}

fn named<'a>(level: &'a mut Level, name: &str) -> &'a mut CustomElement {
    level.customs.iter_mut().find(|it| it.description.as_deref() == Some(name)).unwrap()
}

#[track_caller]
fn assert_found(words: &str, damage: impl FnOnce(&mut Level, &Generator)) {
    let verdict = verdict(damage);
    assert!(verdict.contains(words), "{verdict}");
}

#[test]
fn a_sound_machine_passes() {
    assert_eq!(verdict(|_, _| {}), "");
}

#[test]
fn a_changed_library_cell_is_found() {
    assert_found("no layout and wave for a", |level, generator| {
        let shelves = generator.machine.shelves.iter();
        shelves.for_each(|shelf| level.map[shelf.origin] = Element::CHAR_A);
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

#[test]
fn a_quota_that_is_out_of_reach_is_found() {
    assert_found("of 500 gems", |level, _| level.settings.gems_needed = 500);
}
