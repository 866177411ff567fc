//! `rndtower solve`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::solve::{Answer, Options, solve};
use rndtower::{format, output, text};

use super::interrupt::uninterrupted;
use super::progress::while_busy;
use super::{print, values};

/// Find a tape that wins a level
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower solve 001.level -o tapes/001.tape
  rndtower solve cave.rnd --seed 7 --budget 5000 -o cave.tape")]
pub struct Args {
    /// A `.level` or `.rnd` file
    level: PathBuf,
    /// The `.tape` file to write [default: print the keys]
    #[arg(short, long, value_name = "TAPE")]
    output: Option<PathBuf>,
    /// The game's seed [default: the level's `random_seed`, or 1]
    #[arg(long, value_name = "N", value_parser = values::seed)]
    seed: Option<NonZeroU32>,
    /// The work after which to give up, in millions of units; 40 is about a second
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_BUDGET)]
    budget: u32,
    /// Keys to play before the search begins, written as for `sim`
    #[arg(long, default_value = "", hide_default_value = true)]
    keys: String,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    if let Some(path) = args.output.as_ref().filter(|it| !values::ends_in(it, &["tape"])) {
        let error = Diagnostic::error(format!("{} is no name for a tape", path.display()));
        return Err(error.hint("end it in `.tape`").into());
    }
    let level = text::load(&args.level, warnings)?;
    let name = args.level.display().to_string();
    let opening = values::tape(None, (&args.keys, args.seed), &level, warnings)?;
    let mut options = Options::default();
    (options.seed, options.budget) = (opening.seed, args.budget);
    options.opening = opening.runs.iter().map(|run| (run.input.keys[0], run.frames)).collect();

    let answer = while_busy("solving", || solve(&level, &options))
        .map_err(|refusal| Diagnostic::error(format!("{name}: {refusal}")))?;
    let is_open = matches!(answer, Answer::NotFound(_));
    let mut tape = answer.into_tape(&name).map_err(|error| {
        let hint = "raise `--budget`, or play the hard part yourself with `--keys`";
        Error::check_failed(if is_open { error.hint(hint) } else { error })
    })?;
    if tape.engine_version != level.game_version {
        let (own, used) = (level.game_version, tape.engine_version);
        let message = format!("no win was found under the level's own rules, of game {own}");
        let note = format!(
            "this one is for those of {used}: the game replays its tape, but its keys may fail in live play"
        );
        warnings.push(Diagnostic::warning(message).note(note));
    }
    let Some(path) = &args.output else {
        return print::line(tape.keys_of(rndtower::level::Player::One));
    };
    let number = args.level.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
    tape.level_number = number.unwrap_or(tape.level_number);
    let bytes = format::write_tape(&tape)?;
    uninterrupted(|| output::write_result(path, &bytes, output::Overwrite::Own, warnings))?;
    print::line(format!("solved in {} frames; wrote {}", tape.frames(), path.display()))
}
