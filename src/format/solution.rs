//! The solution of a level: a tape, or the moves of a Sokoban player.

use std::path::Path;

use super::load_tape;
use crate::diag::{Diagnostic, Diagnostics};
use crate::files::input;
use crate::model::level::{Level, Version};
use crate::model::tape::{Keys, Tape};

/// Reads the tape at `path`, or makes one for `level` of the moves in a `.sln` file.
///
/// # Errors
/// Also if the tape has the seed 0, so that no two replays of it are alike.
pub fn load_solution(
    path: &Path,
    level: &Level,
    diagnostics: &mut Diagnostics,
) -> Result<Tape, Diagnostic> {
    let about = |what: &str| format!("{}: {what}", path.display());
    if input::has_extension(path, &["sln"]) {
        return from_moves(&diagnostics.inputs().read_bytes(path)?, level).map_err(|fault| {
            Diagnostic::error(about(&fault))
                .hint("a `.sln` file has l, r, u and d for steps, and capitals for pushes")
        });
    }
    let tape = load_tape(path, diagnostics)?;
    if tape.seed == 0 {
        let message = about("its seed is 0, so the game draws a new one at each replay");
        return Err(Diagnostic::error(message).hint("record it again"));
    }
    diagnostics.extend(seed_warning(level, tape.seed).map(|it| it.note(about("that is its seed"))));
    Ok(tape)
}

/// A warning if nobody who starts `level` gets `seed`. A tape brings its own seed, whatever the
/// level's is.
pub fn seed_warning(level: &Level, seed: u32) -> Option<Diagnostic> {
    let own = level.settings.random_seed;
    (own != 0 && own != seed).then(|| {
        Diagnostic::warning(format!(
            "players never get the seed {seed}, because the level has `random_seed = {own}`"
        ))
    })
}

fn from_moves(moves: &[u8], level: &Level) -> Result<Tape, String> {
    const PUSH_FRAMES: u32 = 2;
    let step = 32_u32.checked_div(level.settings.players[0].speed.code().into());
    let step = step.ok_or("the level's player does not move")?.max(1);
    let mut tape = Tape::new(level.settings.usual_seed(), level.game_version);
    tape.game_version = Version::REFERENCE;
    for (at, &letter) in moves.iter().enumerate().filter(|(_, it)| !b" \t\r\n".contains(it)) {
        let keys = match letter.to_ascii_lowercase() {
            b'l' => Keys::LEFT,
            b'r' => Keys::RIGHT,
            b'u' => Keys::UP,
            b'd' => Keys::DOWN,
            _ => return Err(format!("byte {at}, `{}`, is no move", letter.escape_ascii())),
        };
        tape.push(keys, step + if letter.is_ascii_uppercase() { PUSH_FRAMES } else { 0 });
    }
    Ok(tape)
}
