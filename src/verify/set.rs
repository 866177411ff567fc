//! Replays the solution tapes of a level set in the simulator.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::diag::{Diagnostic, Diagnostics, Error, ErrorKind};
use crate::format::{self, LevelInfo, SetFolder};
use crate::model::parallel::par_map;
use crate::sim::{self, Outcome, Playback};

const TAPES: &str = "tapes";

/// What [`verify_set`] has found. It prints as text, and serialises as `verify SET_DIR --json`.
#[derive(Debug, Serialize)]
pub struct SetReport {
    format: u32,
    /// Whether every tape wins.
    ok: bool,
    tapes: Vec<Replayed>,
}

#[derive(Debug, Serialize)]
struct Replayed {
    /// From the folder that was given.
    tape: String,
    verdict: TapeVerdict,
    frames: Option<u32>,
    /// What has become of a tape that does not win.
    message: Option<String>,
    #[serde(skip)]
    fault: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum TapeVerdict {
    Won,
    Lost,
    /// It could not be played to its end.
    Unchecked,
}

/// Plays each `tapes/NNN.tape` or `.sln` in `folder`, or in the sets below it, on its level.
///
/// # Errors
/// If the folder cannot be read or has no such tape. [`SetReport::check`] judges the rest.
pub fn verify_set(folder: &Path, warnings: &mut Diagnostics) -> Result<SetReport, Error> {
    let mut found = Vec::new();
    let [tapes, mut moves] =
        ["tape", "sln"].map(|it| warnings.inputs().files_under(folder, Some(it)));
    // The game plays a Sokoban solution only where there is no tape.
    moves.iter_mut().for_each(|moves| moves.retain(|it| !it.with_extension("tape").is_file()));
    for path in tapes?.into_iter().chain(moves?) {
        match level_number(&path) {
            Some(number) => found.push((path, number)),
            None => {
                warnings.push(Diagnostic::warning(format!("{} is left out", path.display())).note(
                    "the game looks for the solution of level 1 in tapes/001.tape, and so on",
                ))
            }
        }
    }
    if found.is_empty() {
        let error = Diagnostic::error(format!("{} has no solution tapes", folder.display()));
        return Err(error
            .hint("give a manifest, or a level set with tapes/001.tape or the like")
            .into());
    }
    let replay = |(path, number): &(PathBuf, u16)| {
        let mut warnings = warnings.for_part();
        let played = replay(path, *number, &mut warnings);
        (Replayed::new(folder, path, played), warnings)
    };
    let (tapes, noticed): (Vec<_>, Vec<_>) = par_map(&found, replay).into_iter().unzip();
    warnings.extend(noticed.into_iter().flatten());
    let ok = tapes.iter().all(|tape| tape.verdict == TapeVerdict::Won);
    Ok(SetReport { format: 1, ok, tapes })
}

/// The level that the game takes the file at `tape` to solve.
fn level_number(tape: &Path) -> Option<u16> {
    let number = tape.file_stem()?.to_str()?.parse().ok()?;
    let is_it = |end: &&str| tape.ends_with(Path::new(TAPES).join(format!("{number:03}.{end}")));
    ["tape", "sln"].iter().any(is_it).then_some(number)
}

/// How the tape ends, and in which frame.
fn replay(
    path: &Path,
    number: u16,
    warnings: &mut Diagnostics,
) -> Result<(Outcome, u32), Diagnostic> {
    let folder = path.ancestors().nth(2).unwrap_or(Path::new(""));
    let set = SetFolder::at(folder, warnings.inputs());
    let file = set.info.level_path(folder, number.into());
    if folder.join(LevelInfo::FILE_NAME).exists() {
        set.check_offers(&[(file.display().to_string(), number.into())])?;
    }
    let level = format::load_level(&file, warnings)?;
    let tape = format::load_solution(path, &level, warnings)?;
    let about = |what: &dyn fmt::Display| Diagnostic::error(format!("{}: {what}", path.display()));
    warnings.extend(sim::rules_warning(tape.engine_version));
    let end = Playback::new(&level, &tape).and_then(Playback::finish).map_err(|refusal| {
        about(&refusal).hint("let the game replay it: rocksndiamonds -e \"autotest SET\"")
    })?;
    Ok((end.outcome(), end.frame()))
}

impl Replayed {
    fn new(folder: &Path, path: &Path, played: Result<(Outcome, u32), Diagnostic>) -> Self {
        let frames = played.as_ref().ok().map(|&(_, frames)| frames);
        let (verdict, fault) = match played {
            Ok((Outcome::Won, _)) => (TapeVerdict::Won, None),
            Ok((outcome, frames)) => {
                let how = match outcome {
                    Outcome::Lost => "the level is lost",
                    Outcome::Restarted => "a CE restarts the level",
                    Outcome::EndlessLoop => "events set each other off without end",
                    _ => "it runs out",
                };
                let message =
                    format!("{} does not win: {how} after {frames} frames", path.display());
                let hint = "`rndtower sim LEVEL --tape TAPE` shows how it ends, and `rndtower solve` looks for a new one";
                (TapeVerdict::Lost, Some(Diagnostic::error(message).hint(hint)))
            }
            Err(error) => (TapeVerdict::Unchecked, Some(error)),
        };
        let tape = path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let message = fault.as_ref().map(|fault| fault.message.clone());
        Self { tape, verdict, frames, message, fault }
    }
}

impl SetReport {
    fn count(&self, verdict: TapeVerdict) -> usize {
        self.tapes.iter().filter(|tape| tape.verdict == verdict).count()
    }

    /// # Errors
    /// A failed check if a tape does not win, and otherwise bad input if one could not be played.
    pub fn check(self) -> Result<(), Error> {
        let kind = match self.count(TapeVerdict::Lost) {
            _ if self.ok => return Ok(()),
            0 => ErrorKind::BadInput,
            _ => ErrorKind::CheckFailed,
        };
        Err(Error::new(kind, self.tapes.into_iter().filter_map(|tape| tape.fault)))
    }
}

impl fmt::Display for SetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tapes that win: {} of {}", self.count(TapeVerdict::Won), self.tapes.len())?;
        match self.count(TapeVerdict::Unchecked) {
            0 => Ok(()),
            unchecked => write!(f, "; {unchecked} could not be played"),
        }
    }
}
