//! How long `verify` takes for 1,000 towers of `benches/tower.toml` on all cores, compiling
//! included. Solving is left out; `benches/solve.rs` has that.

mod timing;

use std::path::Path;

use rndtower::Manifest;
use rndtower::diag::Diagnostics;
use rndtower::verify::{VerifyOptions, verify};

fn main() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/tower.toml");
    let manifest = Manifest::load(&path, &mut Diagnostics::new()).expect("the example loads");
    let mut options = VerifyOptions::default();
    options.solve = 0;
    options.seeds = 1000;

    timing::report("1,000 towers", || {
        let report = verify(&manifest, &options, &|_| {}, &mut Diagnostics::new());
        assert!(report.expect("the example compiles").ok);
    });
}
