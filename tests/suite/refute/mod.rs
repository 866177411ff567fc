//! Attempts to refute the verdict `proved` with generated libraries.
//!
//! A proof says how to win: wait for each room to rest, and play its witnesses. So that alone has to
//! win every play here, without any search.

mod generator;
mod wild;

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rndtower::diag::Diagnostics;
use rndtower::testing::{first_refutation, has_proof};
use rndtower::{BuildOptions, BuiltLevel, Manifest};

use crate::support::Folder;
use generator::Kind;

struct Rng(ChaCha8Rng);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }
}

fn kind(number: u64) -> Kind {
    Kind::ALL[number as usize % Kind::ALL.len()]
}

/// The level of the library numbered `number`. A library that is refused is drawn again, a few times.
fn level(number: u64) -> Option<BuiltLevel> {
    let rng = &mut Rng(ChaCha8Rng::seed_from_u64(number));
    (0..8).find_map(|_| next_level(number, rng))
}

/// `RNDTOWER_LIBRARIES` names a folder in which the sources are kept.
fn next_level(number: u64, rng: &mut Rng) -> Option<BuiltLevel> {
    let (chunks, manifest) = generator::library(kind(number), rng);
    let folder = Folder::with(&[("rooms.chunk", &chunks), ("tower.toml", &manifest)]);
    if let Some(kept) = std::env::var_os("RNDTOWER_LIBRARIES") {
        let kept = std::path::Path::new(&kept).join(number.to_string());
        std::fs::create_dir_all(&kept).unwrap();
        std::fs::write(kept.join("rooms.chunk"), chunks).unwrap();
        std::fs::write(kept.join("tower.toml"), &manifest).unwrap();
    }
    // Most libraries have something that a run cannot clear away, and are then tried as one floor.
    let texts = [manifest.clone(), manifest.replace(generator::RUN, "")];
    texts[..1 + usize::from(texts[0] != texts[1])].iter().find_map(|text| {
        folder.write("tower.toml", text);
        let (warnings, mut options) = (&mut Diagnostics::new(), BuildOptions::default());
        (options.no_tapes, options.require_nothing) = (true, true);
        let manifest = Manifest::load(&folder.path("tower.toml"), warnings).unwrap();
        rndtower::build(&manifest, &options, warnings).ok()?.levels.pop()
    })
}

/// Plays each of the libraries `numbers` that has a proof so often, and returns how many of each kind
/// have.
fn refute(numbers: Vec<u64>, plays: u32) -> [usize; 4] {
    let attempt = |number| {
        let level = level(number)?;
        Some((number, has_proof(&level).then(|| first_refutation(&level, plays))))
    };
    let built: Vec<_> = numbers.into_par_iter().filter_map(attempt).collect();
    let proved = Kind::ALL.map(|wanted| {
        let alike = built.iter().filter(|it| kind(it.0) == wanted);
        let proved = alike.clone().filter(|it| it.1.is_some()).count();
        println!("{wanted:?}: {} build, and {proved} are proved", alike.count());
        proved
    });
    let refuted = Vec::from_iter(built.iter().filter_map(|&(number, it)| Some((number, it??))));
    assert!(refuted.is_empty(), "library, seed, and whether a search wins: {refuted:?}");
    proved
}

#[test]
fn no_proof_is_refuted() {
    assert!(refute((0..48).collect(), 12).iter().sum::<usize>() >= 10);
}

#[test]
#[ignore = "takes minutes"]
fn no_proof_of_two_thousand_libraries_is_refuted() {
    let first = std::env::var("RNDTOWER_FIRST").map_or(0, |first| first.parse().unwrap());
    assert!(refute((first..first + 2000).collect(), 50).iter().all(|&proved| proved >= 25));
}

#[test]
fn libraries_without_a_proof_do_lose_plays() {
    let mut unproved = (0..40).filter_map(level).filter(|level| !has_proof(level));
    assert!(unproved.any(|level| first_refutation(&level, 12).is_some()));
}
