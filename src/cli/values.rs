//! Values that several commands take.

use std::num::NonZeroU32;
use std::path::Path;

use rndtower::diag::{Diagnostic, Diagnostics};
use rndtower::format;
use rndtower::level::Level;
use rndtower::output::Overwrite;
use rndtower::play::Game;
use rndtower::render::GameArtwork;
use rndtower::tape::Tape;

/// Parses a seed of the game.
pub fn seed(text: &str) -> Result<NonZeroU32, String> {
    let seed = text.parse().map_err(|_| format!("expected a number from 1 to {}", u32::MAX))?;
    NonZeroU32::new(seed).ok_or("the game takes 0 to mean a seed of its own; use 1 or more".into())
}

/// The tape in `file`, or else one of `keys` and `seed`, to play `level` with.
pub fn tape(
    file: Option<&Path>,
    (keys, seed): (&str, Option<NonZeroU32>),
    level: &Level,
    warnings: &mut Diagnostics,
) -> Result<Tape, Diagnostic> {
    let tape = match file {
        Some(path) => format::load_solution(path, level, warnings)?,
        None => {
            let seed = seed.map_or(level.settings.usual_seed(), NonZeroU32::get);
            warnings.extend(format::seed_warning(level, seed));
            Tape::from_keys(keys, seed, level.game_version)
                .map_err(|error| Diagnostic::error(error.to_string()))?
        }
    };
    warnings.extend(rndtower::sim::rules_warning(tape.engine_version));
    Ok(tape)
}

/// The artwork of the game at `path`, if one is named.
pub fn game_artwork(
    path: Option<&Path>,
    warnings: &mut Diagnostics,
) -> Result<Option<GameArtwork>, Diagnostic> {
    let read = |path| Game::find(Some(path))?.ok_or_else(Game::missing)?.artwork(warnings);
    path.map(read).transpose()
}

/// What a command may replace, with or without `--force`.
pub fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::Any } else { Overwrite::Own }
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it))
}
