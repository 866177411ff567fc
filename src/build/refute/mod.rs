//! Attempts to refute the verdict `proved` with generated libraries.
//!
//! A proof says how to win: wait for each room to rest, and play its witnesses. So that alone has to
//! win every play here, without any search.

mod generator;

use std::sync::Arc;

use rayon::prelude::*;

use super::plays::Plays;
use super::{Compiler, Draw};
use crate::contracts::{Cache, Contracts};
use crate::diag::Diagnostics;
use crate::layout::Recipes;
use crate::source::manifest::Manifest;

#[derive(Debug, Default)]
struct Tally {
    built: usize,
    proved: usize,
    /// The libraries that are proved, each with a game's seed that their witnesses do not win.
    refuted: Vec<(u64, u32)>,
    /// How many of those plays the solver does not win either.
    lost: usize,
}

/// Builds the libraries numbered `seeds`, with `fault` put into their contracts, and plays each that
/// is proved `plays` times.
fn refute(
    seeds: impl Iterator<Item = u64>,
    plays: u32,
    fault: Option<fn(&mut Contracts)>,
) -> Tally {
    let one = |seed| {
        let (folder, (chunks, manifest)) = (tempfile::tempdir().unwrap(), generator::library(seed));
        std::fs::write(folder.path().join("rooms.chunk"), chunks).unwrap();
        std::fs::write(folder.path().join("tower.toml"), manifest).unwrap();
        let (warnings, recipes) = (&mut Diagnostics::new(), Recipes::default());
        let manifest = Manifest::load(&folder.path().join("tower.toml"), warnings).unwrap();
        let compiler = Compiler::new(&manifest, &recipes, warnings).unwrap();
        let compiler = compiler.with_cache(&Arc::new(Cache::with_fault(fault)));
        let Ok(levels) = compiler.floor(0, Draw::default(), warnings) else {
            return Tally::default();
        };
        if !levels[0].tower().unwrap().gaps.is_empty() {
            return Tally { built: 1, ..Tally::default() };
        }
        let level = Plays::of(&levels[0]).unwrap();
        let unwon = (1..=plays).find(|&play| !level.is_won_by_witnesses(play));
        let lost = unwon.iter().filter(|&&play| level.win(play, 5).is_err()).count();
        if let (Some(_), Some(kept)) = (unwon, std::env::var_os("RNDTOWER_REFUTED")) {
            std::fs::rename(folder.path(), std::path::Path::new(&kept).join(seed.to_string()))
                .unwrap();
        }
        Tally { built: 1, proved: 1, refuted: Vec::from_iter(unwon.map(|play| (seed, play))), lost }
    };
    Vec::from_iter(seeds).into_par_iter().map(one).reduce(Tally::default, |a, b| Tally {
        built: a.built + b.built,
        proved: a.proved + b.proved,
        refuted: [a.refuted, b.refuted].concat(),
        lost: a.lost + b.lost,
    })
}

fn forget_leaks(contracts: &mut Contracts) {
    contracts.leaks.clear();
}

/// Has each crossing give back the white keys and the dynamite that it uses up.
fn forget_use(contracts: &mut Contracts) {
    for crossing in contracts.rooms.iter_mut().flat_map(|it| &mut Arc::make_mut(it).crossings) {
        let kit = &mut crossing.direct.effect.kit;
        kit.white_keys += crossing.needs.white_keys;
        kit.supply += crossing.needs.supply;
    }
}

#[test]
fn no_proof_is_refuted() {
    // In the last two, the player starts in mid-air.
    let tally = refute((0..24).chain([107, 128]), 12, None);
    assert!(tally.proved >= 5 && tally.refuted.is_empty(), "{tally:?}");
}

#[test]
#[ignore = "takes minutes"]
fn no_proof_of_a_thousand_libraries_is_refuted() {
    let tally = refute(0..1000, 50, None);
    println!("{tally:?}");
    assert!(tally.proved >= 200 && tally.refuted.is_empty());
}

/// Whether one of the first thousand libraries has a proof and a lost play, given `fault`.
fn finds(fault: fn(&mut Contracts)) -> bool {
    (0..1000).step_by(20).any(|first| {
        let tally = refute(first..first + 20, 50, Some(fault));
        println!("from library {first}: {tally:?}");
        tally.lost > 0
    })
}

#[test]
#[ignore = "takes minutes"]
fn a_proof_that_forgets_leaks_is_refuted() {
    assert!(finds(forget_leaks));
}

#[test]
#[ignore = "takes minutes"]
fn a_proof_that_forgets_what_is_used_up_is_refuted() {
    assert!(finds(forget_use));
}
