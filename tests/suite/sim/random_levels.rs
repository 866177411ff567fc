//! Random levels against the game: live, or through one recorded hash a level.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use enumset::EnumSet;
use rayon::prelude::*;
use rndtower::level::{ActionKind, Event, EventKind, Level};
use rndtower::sim::{Cause, Change, Playback, Simulation};
use rndtower::text;

use super::cases::{Case, RECORDED, RECORDED_SEEDS, record, summary};
use super::generator::{PLACEABLE, generate, generate_case};
use super::recording::Replay;
use crate::support;

fn seeds_asked_for() -> Range<u32> {
    let Ok(seeds) = env::var("RNDTOWER_SEEDS") else { return RECORDED_SEEDS };
    let (first, end) = seeds.split_once("..").expect("RNDTOWER_SEEDS is a range such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
#[ignore = "needs the game's binary in RND_ENGINE"]
fn random_levels_agree_with_the_running_game() {
    let version = env::var("RNDTOWER_RULES").ok().map(|version| version.parse().unwrap());
    let case = |seed| version.map_or_else(|| Case::new(seed), |it| Case::of(generate(seed, it)));
    let seeds = seeds_asked_for();
    let cases: Vec<_> = seeds.clone().map(case).collect();
    let (mut frames, mut refused, mut failures) = (0, 0, Vec::new());
    for ((seed, case), recording) in seeds.zip(&cases).zip(record(&cases)) {
        let replay = case.replay();
        frames += replay.hashes.len();
        refused += usize::from(replay.refusal.is_some());
        if let Some(refusal) = &replay.refusal {
            println!("level {seed}: {refusal}");
        }
        if let Err(why) = recording.compare(&replay) {
            let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random-{seed}"));
            case.save(&stem);
            fs::write(stem.with_extension("rnd"), text::print(&case.level)).unwrap();
            failures.push(format!("{}: {why}", stem.display()));
        }
    }
    println!(
        "{} levels, {frames} frames, {refused} levels compared only up to a refusal",
        cases.len()
    );
    assert!(failures.is_empty(), "{} levels differ:\n{}", failures.len(), failures.join("\n"));
}

/// The events and actions of the pages that took part in a change.
fn pages_at_work(level: &Level, change: &Change) -> impl Iterator<Item = (Event, ActionKind)> {
    change.causes().filter_map(|cause| {
        let Cause::Page { element, page, event, .. } = cause else { return None };
        let page = &level.custom(element)?.pages[page - 1];
        Some((event?, if page.has_action { page.action.kind } else { ActionKind::None }))
    })
}

#[test]
fn random_levels_match_their_recording_and_run_every_event_and_action() {
    let recorded = fs::read_to_string(support::project(RECORDED)).unwrap();
    let recorded: Vec<_> = recorded.split_whitespace().collect();
    assert_eq!(recorded.len(), RECORDED_SEEDS.len());
    let check = |(seed, expected): (u32, &str)| {
        let Case { level, tape, .. } = Case::new(seed);
        let playback = Simulation::for_tape(&level, &tape).map(|mut simulation| {
            simulation.explain(true);
            Playback::resume(simulation, &tape)
        });
        let mut seen = HashSet::new();
        let replay = Replay::of(playback, |simulation| {
            let changes = simulation.changes().iter().take(50);
            seen.extend(changes.flat_map(|change| pages_at_work(&level, change).take(3)));
        });
        // Explaining runs each page by itself, and plain play runs calculations in bulk.
        let plain = Replay::of(Playback::new(&level, &tape), |_| {});
        let agrees = summary(&replay.hashes) == expected && plain.hashes == replay.hashes;
        (seen, replay.refusal.is_some(), (!agrees).then_some(seed))
    };
    let results: Vec<_> = RECORDED_SEEDS.into_par_iter().zip(recorded).map(check).collect();
    let differing: Vec<_> = results.iter().filter_map(|result| result.2).collect();
    assert!(differing.is_empty(), "these levels differ from the game: {differing:?}");
    let refused = results.iter().filter(|result| result.1).count();
    assert_eq!(refused, 7, "levels that were checked only up to a refusal");

    let seen = || results.iter().flat_map(|result| &result.0);
    // The editor offers "blocked", but the game never raises it.
    let silent =
        EnumSet::all() - seen().map(|seen| seen.0).collect::<EnumSet<_>>() - Event::Blocked;
    assert!(silent.iter().all(|event| event.kind() == EventKind::CheckBox), "{silent:?}");
    for kind in (0..=21).map(ActionKind::from_code) {
        assert!(seen().any(|seen| seen.1 == kind), "{kind:?} never ran");
    }
}

#[test]
fn the_recorded_levels_place_every_element() {
    let mut placed = HashSet::new();
    RECORDED_SEEDS
        .for_each(|seed| placed.extend(generate_case(seed).0.map.cells().iter().copied()));
    let missing: Vec<_> = PLACEABLE.iter().filter(|element| !placed.contains(*element)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
