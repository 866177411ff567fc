//! A short, seeded run of what the fuzzer does: valid files with a few random edits.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::targets::Target;
use crate::support::project;

const FRAGMENTS: [&[u8]; 16] = [
    b"\0",
    b"\xff",
    b"\n",
    b"\t",
    b"{",
    b"}",
    b"[",
    b"|",
    b"\"",
    b"#",
    b",",
    b"0",
    b"-1",
    b"127",
    b"99999999999",
    "é".as_bytes(),
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    let at = rng.random_range(0..bytes.len());
    let end = (at + rng.random_range(1..40)).min(bytes.len());
    let fragment = FRAGMENTS.choose(rng).unwrap().iter().copied();
    match rng.random_range(0..6) {
        0 => bytes[at] ^= 1 << rng.random_range(0..8),
        1 => bytes[at] = *bytes.choose(rng).unwrap(),
        2 => _ = bytes.splice(at..=at, fragment),
        3 => _ = bytes.splice(at..at, fragment),
        4 => _ = bytes.splice(at..at, bytes[at..end].to_vec()),
        _ => _ = bytes.drain(at + 1..end),
    }
}

fn survives(name: &str, cases: u64) {
    let target = Target::named(name).unwrap();
    let samples = (target.samples)(&project(""));
    let accepted = |&seed: &u64| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut input = samples.choose(&mut rng).unwrap().clone();
        (0..rng.random_range(1..=3)).for_each(|_| mutate(&mut input, &mut rng));
        let outcome = std::panic::catch_unwind(|| target.accepts(&input));
        outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", input.escape_ascii()))
    };
    let accepted = (0..cases).filter(accepted).count() as u64;
    assert!((cases / 50..cases).contains(&accepted), "{accepted} of {cases} were accepted");
}

macro_rules! targets {
    ($($name:ident $cases:literal),*) => {$(
        #[test]
        fn $name() {
            survives(stringify!($name), $cases);
        }
    )*};
}

targets!(level 500, rnd 1000, sketch 500, tape 500, levelinfo 2000, chunk 400, editor 200, manifest 400, map 400, play 400);
