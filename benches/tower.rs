//! How many towers of `benches/tower.toml` `verify` checks in a second on all cores, compiling included.
//! Solving is left out; `benches/solve.rs` has that.

use std::path::Path;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rndtower::Manifest;
use rndtower::diag::Diagnostics;
use rndtower::verify::{VerifyOptions, verify};

fn towers(criterion: &mut Criterion) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/tower.toml");
    let manifest = Manifest::load(&path, &mut Diagnostics::new()).expect("the example loads");
    let mut options = VerifyOptions::default();
    options.solve = 0;
    options.seeds = 1000;

    let mut group = criterion.benchmark_group("tower");
    group.sample_size(10).throughput(Throughput::Elements(options.seeds.into()));
    group.bench_function("verify", |bencher| {
        bencher.iter(|| {
            let report = verify(&manifest, &options, &|_| {}, &mut Diagnostics::new());
            assert!(report.expect("the example compiles").ok);
        });
    });
}

criterion_group!(benches, towers);
criterion_main!(benches);
