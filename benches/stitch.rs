//! Whole builds of stitched maps, from reading the image to the levels' bytes, with a new seed each.

mod timing;

use std::path::Path;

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

fn main() {
    let mut seed = 0;
    for rooms in [30, 300] {
        let (least, most) = (rooms / 10, rooms / 5);
        let share = format!("{{ least = {least}, most = {most} }}");
        let types = ["treasure", "enemy", "hazard"].map(|kind| format!("types.{kind} = {share}\n"));
        let manifest = example(&format!("rooms = {rooms}\n{}", types.concat()));
        let name = format!("{rooms} rooms");
        timing::report(&name, || build(&manifest, &mut seed).unwrap());
    }

    let within = |distance| {
        let kinds = ["boss", "treasure", "enemy", "cave", "hazard", "passage"];
        kinds.map(|kind| format!("types.{kind}.most_distance = {distance}\n")).concat()
    };
    // Six doors from the spawn room, connectors could lead to 600 rooms, but they would overlap.
    for (name, rooms, answer) in [("proved", 5000, "is impossible"), ("gave up", 600, "gave up")] {
        let manifest = example(&format!("rooms = {rooms}\n{}", within(6)));
        timing::report(&format!("no map, {name}"), || {
            assert!(build(&manifest, &mut seed).unwrap_err().to_string().contains(answer))
        });
    }
}
