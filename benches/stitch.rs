//! Whole builds of stitched maps, from reading the image to the levels' bytes, with a new seed each.
#![allow(missing_docs)]

use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rndtower::diag::{Diagnostics, Error, Source};
use rndtower::{BuildOptions, LevelSet, Manifest};

/// The example's rooms and rules, with the `[stitch]` keys in `changes`.
fn example(changes: &str) -> Manifest {
    let text =
        format!("{}[[floor]]\n[floor.stitch]\n{changes}", include_str!("../levels/stitch.toml"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels");
    Manifest::parse(&Source::new("bench", &text), &folder, &mut Diagnostics::new()).unwrap()
}

fn build(manifest: &Manifest, seed: &mut u64) -> Result<LevelSet, Error> {
    *seed += 1;
    let mut options = BuildOptions::default();
    options.no_tapes = true;
    options.seed = Some(*seed);
    rndtower::build(manifest, &options, &mut Diagnostics::new())
}

fn stitch(c: &mut Criterion) {
    let mut group = c.benchmark_group("stitch");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut seed = 0;
    for rooms in [30, 300] {
        let (least, most) = (rooms / 10, rooms / 5);
        let share = format!("{{ least = {least}, most = {most} }}");
        let types = ["treasure", "enemy", "hazard"].map(|kind| format!("types.{kind} = {share}\n"));
        let manifest = example(&format!("rooms = {rooms}\n{}", types.concat()));
        let name = format!("{rooms} rooms");
        group.bench_function(name, |b| b.iter(|| build(&manifest, &mut seed).unwrap()));
    }

    let within = |distance| {
        let kinds = ["boss", "treasure", "enemy", "cave", "hazard", "passage"];
        kinds.map(|kind| format!("types.{kind}.most_distance = {distance}\n")).concat()
    };
    // Six doors from the spawn room, connectors could lead to 600 rooms, but they would overlap.
    for (name, rooms, answer) in [("proved", 5000, "is impossible"), ("gave up", 600, "gave up")] {
        let manifest = example(&format!("rooms = {rooms}\n{}", within(6)));
        group.bench_function(format!("no map, {name}"), |b| {
            b.iter(|| {
                assert!(build(&manifest, &mut seed).unwrap_err().to_string().contains(answer))
            });
        });
    }
    group.finish();
}

criterion_group!(benches, stitch);
criterion_main!(benches);
