//! Fuzzes the target that `RNDTOWER_FUZZ` names. `docs/internals/testing.md` has the command.
#![no_main]

#[path = "../../tests/suite/sim/generator.rs"]
mod generator;
#[path = "../../tests/suite/robust/targets.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;

use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let names = TARGETS.map(|target| target.name).join("../..");
    let name = std::env::var("RNDTOWER_FUZZ").unwrap_or_default();
    Target::named(&name).unwrap_or_else(|| panic!("set RNDTOWER_FUZZ to one of {names}"))
});

/// Puts the target's samples into the folder of inputs that the command names.
fn sow() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let Some(folder) = std::env::args().skip(1).find(|it| Path::new(it).is_dir()) else { return };
    for (number, sample) in (TARGET.samples)(&project).iter().enumerate() {
        std::fs::write(format!("{folder}/{}-{number}", TARGET.name), sample).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    TARGET.accepts(input);
});
