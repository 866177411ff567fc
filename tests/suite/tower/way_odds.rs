//! The odds of whole ways in the game, which has one weight for a turn in all stages, against those
//! of the plan, which has one for each.

use std::collections::BTreeMap;

use rndtower::testing::{Odds, forks};

use crate::support::{Folder, compiled};

const CHUNKS: &str = "
    chunk start { role = start\n|#.#|\n|.@.|\n|#.#|\n}
    chunk exit { role = exit\n|#.#|\n|.E.|\n|#.#|\n}
    chunk cross { weight = 20\n|#.#|\n|...|\n|#.#|\n}
    chunk corridor { appears = exactly once\n|###|\n|...|\n|###|\n}
    chunk vault { appears = exactly once\n|#.#|\n|.*.|\n|#.#|\n}
";

/// The chance of each sequence of slots, given those of each fork's steps.
fn ways(forks: &[Vec<Odds>], chances: impl Fn(&[Odds]) -> Vec<f64>) -> BTreeMap<Vec<usize>, f64> {
    let mut arrivals = vec![BTreeMap::new(); forks.len() + 1];
    arrivals[0].insert(Vec::new(), 1.0);
    for (fork, steps) in forks.iter().enumerate() {
        for (way, so_far) in std::mem::take(&mut arrivals[fork]) {
            for (step, chance) in steps.iter().zip(chances(steps)) {
                let onwards = &mut arrivals[step.next.unwrap_or(forks.len())];
                *onwards.entry([&way[..], &[step.slot]].concat()).or_default() += so_far * chance;
            }
        }
    }
    arrivals.remove(forks.len())
}

#[test]
fn each_way_is_about_as_likely_in_the_game_as_in_the_plan() {
    let folder = Folder::with(&[("a.chunk", CHUNKS)]);
    let built = compiled("chunks = 'a.chunk'\n[tower]\nselect = 'random'", &folder.path(""));
    assert!(built.program().unwrap().contains("state stage: 0..=3"));
    let forks = forks(&built);
    let planned = ways(&forks, |steps| {
        let take = |rest: &mut f64, step: &Odds| {
            let chance = *rest * step.planned;
            *rest -= chance;
            Some(chance)
        };
        steps.iter().scan(1.0, take).collect()
    });
    let in_game = ways(&forks, |steps| {
        let total: u32 = steps.iter().map(|step| step.in_game).sum();
        steps.iter().map(|step| f64::from(step.in_game) / f64::from(total)).collect()
    });
    assert!(planned.keys().eq(in_game.keys()));
    let ratios: Vec<f64> = in_game.values().zip(planned.values()).map(|(a, b)| a / b).collect();
    let distance =
        in_game.values().zip(planned.values()).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0;
    let (least, most) = ratios.iter().fold((1.0, 1.0), |(min, max), it| (it.min(min), it.max(max)));
    assert!(distance < 0.05 && least > 1.0 / 3.0 && most < 3.0, "{distance} {least} {most}");
}
