//! Values that several commands take.

use std::num::NonZeroU32;
use std::path::Path;

use rndtower::diag::{Diagnostic, Diagnostics};
use rndtower::format;
use rndtower::level::Level;
use rndtower::tape::Tape;

/// Parses a seed of the game.
pub fn seed(text: &str) -> Result<NonZeroU32, String> {
    let seed = text.parse().map_err(|_| format!("expected a number from 1 to {}", u32::MAX))?;
    NonZeroU32::new(seed).ok_or("the game takes 0 to mean a seed of its own; use 1 or more".into())
}

/// The tape in `file`, or else one of `keys` and `seed`, to play `level` with.
pub fn tape(
    file: Option<&Path>,
    (keys, seed): (&str, u32),
    level: &Level,
    warnings: &mut Diagnostics,
) -> Result<Tape, Diagnostic> {
    let tape = match file {
        Some(path) => format::load_tape(path, warnings)?,
        None => Tape::from_keys(keys, seed, level.game_version)
            .map_err(|error| Diagnostic::error(error.to_string()))?,
    };
    if let Some(path) = file.filter(|_| tape.seed == 0).map(Path::display) {
        let message = format!("{path} has the seed 0, so the game draws a new one at each replay");
        let hint = "pass the keys with `--keys` and a seed with `--seed`";
        return Err(Diagnostic::error(message).hint(hint));
    }
    warnings.extend(rndtower::sim::rules_warning(tape.engine_version));
    Ok(tape)
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it))
}
