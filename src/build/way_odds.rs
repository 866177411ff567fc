//! The odds of whole ways in the game, which has one weight for a turn in all stages, against those
//! of the plan, which has one for each.

use std::collections::BTreeMap;

use super::{Compiler, Draw};
use crate::diag::{Diagnostics, Source};
use crate::layout::Recipes;
use crate::layout::tower::{ODDS_RANGE, Plan, Selection, Slot};
use crate::source::manifest::Manifest;
use crate::verify::Expected;

const CHUNKS: &str = "
    chunk start { role = start\n|#.#|\n|.@.|\n|#.#|\n}
    chunk exit { role = exit\n|#.#|\n|.E.|\n|#.#|\n}
    chunk cross { weight = 20\n|#.#|\n|...|\n|#.#|\n}
    chunk corridor { appears = exactly once\n|###|\n|...|\n|###|\n}
    chunk vault { appears = exactly once\n|#.#|\n|.*.|\n|#.#|\n}
";

fn plan() -> Plan {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.chunk"), CHUNKS).unwrap();
    let source = Source::new("tower.toml", "chunks = 'a.chunk'\n[tower]\nselect = 'random'");
    let (diagnostics, recipes) = (&mut Diagnostics::new(), Recipes::default());
    let manifest = Manifest::parse(&source, folder.path(), diagnostics).unwrap();
    let compiler = Compiler::new(&manifest, &recipes, diagnostics).unwrap();
    let built = compiler.floor(0, Draw::default(), diagnostics).unwrap().remove(0);
    let Expected::Copied(tower, _) = built.expected else { panic!("the tower has a machine") };
    let Selection::Game(plan) = tower.selection else { panic!("the game draws") };
    plan
}

/// The chance of each sequence of slots, given those of each fork's steps.
fn ways(plan: &Plan, chances: impl Fn(usize) -> Vec<f64>) -> BTreeMap<Vec<Slot>, f64> {
    let mut arrivals = vec![BTreeMap::new(); plan.forks.len() + 1];
    arrivals[0].insert(Vec::new(), 1.0);
    for (fork, steps) in plan.forks.iter().enumerate() {
        for (way, so_far) in std::mem::take(&mut arrivals[fork]) {
            for (step, chance) in steps.iter().zip(chances(fork)) {
                let onwards = &mut arrivals[step.next.unwrap_or(plan.forks.len())];
                *onwards.entry([&way[..], &[step.block.first]].concat()).or_default() +=
                    so_far * chance;
            }
        }
    }
    arrivals.remove(plan.forks.len())
}

#[test]
fn each_way_is_about_as_likely_in_the_game_as_in_the_plan() {
    let plan = plan();
    assert_eq!(plan.junctions.stages, 4);
    let planned = ways(&plan, |fork| {
        let take = |rest: &mut f64, odds: u32| {
            let chance = *rest * f64::from(odds) / f64::from(ODDS_RANGE);
            *rest -= chance;
            Some(chance)
        };
        plan.forks[fork].iter().map(|step| step.odds).scan(1.0, take).collect()
    });
    let in_game = ways(&plan, |fork| {
        let odds = (0..plan.forks[fork].len()).map(|it| f64::from(plan.junctions.odds(fork, it)));
        let total: f64 = odds.clone().sum();
        odds.map(|it| it / total).collect()
    });
    assert!(planned.keys().eq(in_game.keys()));
    let ratios: Vec<f64> = in_game.values().zip(planned.values()).map(|(a, b)| a / b).collect();
    let distance =
        in_game.values().zip(planned.values()).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0;
    let (least, most) = ratios.iter().fold((1.0, 1.0), |(min, max), it| (it.min(min), it.max(max)));
    assert!(distance < 0.05 && least > 1.0 / 3.0 && most < 3.0, "{distance} {least} {most}");
}
