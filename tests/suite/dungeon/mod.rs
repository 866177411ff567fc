//! Dungeons, through the public interface.

mod artwork;
mod building;
mod creatures;
mod faults;
mod maps;
mod random;
mod rules;
mod sabotage;

use std::fs;

use rndtower::diag::{Diagnostics, Error, Source};
use rndtower::{BuildOptions, LevelSet, Manifest};

/// Builds `manifest` in a folder that holds `files`. Also returns the warnings.
fn try_build(manifest: &str, files: &[(&str, &[u8])]) -> (Result<LevelSet, Error>, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut diagnostics = Diagnostics::new();
    let mut options = BuildOptions::default();
    options.no_tapes = true;
    let set =
        Manifest::parse(&Source::new("tower.toml", manifest), folder.path(), &mut diagnostics)
            .and_then(|it| rndtower::build(&it, &options, &mut diagnostics));
    (set, diagnostics.to_string())
}

/// The same for a `[dungeon]` with `keys`, and one chunk file.
fn try_dungeon(keys: &str, chunks: &str) -> (Result<LevelSet, Error>, String) {
    let manifest = format!("chunks = [\"own.chunk\"]\n[dungeon]\n{keys}");
    try_build(&manifest, &[("own.chunk", chunks.as_bytes())])
}

fn dungeon(keys: &str, chunks: &str) -> LevelSet {
    let (set, warnings) = try_dungeon(keys, chunks);
    assert_eq!(warnings, "");
    set.unwrap_or_else(|error| panic!("{error}"))
}

/// A block of `width` × `height` symbols.
fn block(
    head: &str,
    keys: &str,
    (width, height): (i32, i32),
    symbol: impl Fn(i32, i32) -> char,
) -> String {
    let row = |y| format!("|{}|\n", (0..width).map(|x| symbol(x, y)).collect::<String>());
    format!("{head} {{\n{keys}\n{}}}\n", (0..height).map(row).collect::<String>())
}
