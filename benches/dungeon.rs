//! Building dungeons of twelve rooms: laying out, assembling, and the check of the written level.

mod timing;

use std::path::Path;

use rndtower::diag::{Diagnostics, Source};
use rndtower::{BuildOptions, Manifest};

fn main() {
    // A build also parses its library, once. Twenty floors show the cost of a dungeon without that.
    for (name, floors) in [("one floor", 1), ("twenty floors", 20)] {
        let source = Source::new("tower.toml", &format!("levels = {floors}\n[dungeon]"));
        let manifest = Manifest::parse(&source, Path::new(""), &mut Diagnostics::new()).unwrap();
        let mut options = BuildOptions::default();
        options.no_tapes = true;
        timing::report(name, || {
            options.seed = Some(options.seed.map_or(1, |seed| seed + 1));
            rndtower::build(&manifest, &options, &mut Diagnostics::new()).unwrap()
        });
    }
}
