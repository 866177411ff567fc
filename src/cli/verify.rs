//! `rndtower verify`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::play::Game;
use rndtower::verify::{self, ExpectedCopy, Referee, Snapshot, VerifyOptions};
use rndtower::{BuildOptions, Manifest};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::progress::{in_steps, while_busy};
use super::{print, values};

/// Check a manifest over many seeds or against a snapshot, a set's tapes, or a hand-built machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower verify tower.toml --seeds 1000
  rndtower verify tower.toml --traps
  rndtower verify tower.toml --game ~/games/rocksndiamonds/rocksndiamonds
  rndtower verify tower.toml --snapshot snapshots --update
  rndtower verify ~/.rocksndiamonds/levels/my_set
  rndtower verify 001.level --copy 3,2,10x8=40,2 --tape tapes/001.tape")]
pub struct Args {
    /// A manifest or a level set's folder; with --copy, a `.level` or `.rnd` file
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seeds: Seeds,
    /// Compare the set's text form with the one stored here
    #[arg(long, value_name = "DIR", conflicts_with_all = ["Seeds", "HandBuilt"])]
    snapshot: Option<PathBuf>,
    /// Store the snapshot instead
    #[arg(long, requires = "snapshot", group = "writing")]
    update: bool,
    /// With --update or --keep, also replace files that were edited since, or that it did not write
    #[arg(long, requires = "writing")]
    force: bool,
    /// Also show the changes in the custom elements that the compiler has added
    #[arg(long, requires = "snapshot")]
    machine: bool,
    #[command(flatten)]
    hand_built: HandBuilt,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Seeds")]
struct Seeds {
    /// How many seeds to try on each floor, of the compiler or the game, whichever chooses
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().seeds)]
    seeds: u32,
    /// The first seed [default: 1, or the manifest's]
    #[arg(long, value_name = "N")]
    first_seed: Option<NonZeroU32>,
    /// The distance from one seed to the next
    #[arg(long, value_name = "N", default_value = "1")]
    seed_step: NonZeroU32,
    /// How many of the seeds to solve as well, from the first; 0 for none
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().solve)]
    solve: u32,
    /// Also look for plays that leave the player alive and unable to win
    #[arg(long)]
    traps: bool,
    /// Write a level set here, with a level for each seed and each tape found
    #[arg(long, value_name = "DIR", group = "writing")]
    keep: Option<PathBuf>,
    /// Have this copy of the game replay the tapes
    #[arg(long, value_name = "BINARY")]
    game: Option<PathBuf>,
    /// The time that the game may take over one tape
    #[arg(long, value_name = "SECONDS", requires = "game", default_value_t = Referee::DEFAULT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    game_timeout: u64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Hand-built machines")]
#[group(conflicts_with = "Seeds", requires = "copy")]
struct HandBuilt {
    /// A rectangle that must arrive at a destination; the space letter arrives as empty space
    #[arg(long, value_name = "X,Y,WxH=X,Y")]
    copy: Vec<ExpectedCopy>,
    /// Play this tape
    #[arg(long, value_name = "FILE", conflicts_with_all = ["keys", "seed"])]
    tape: Option<PathBuf>,
    /// Play these keys, written as for `sim`
    #[arg(long, default_value = ".30000")]
    keys: String,
    /// The game's seed [default: the level's `random_seed`, or 1]
    #[arg(long, value_name = "N", value_parser = values::seed)]
    seed: Option<NonZeroU32>,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    if !args.hand_built.copy.is_empty() {
        return hand_built(&args, warnings);
    }
    if args.file.is_dir() {
        return set(&args, warnings);
    }
    if values::ends_in(&args.file, &["level", "rnd"]) {
        let error = Diagnostic::error(format!(
            "{} is a level, and nothing says what it should copy",
            args.file.display()
        ));
        return Err(error
            .hint("add --copy X,Y,WxH=X,Y, or verify the manifest that it was built from")
            .into());
    }
    let manifest = Manifest::load(&args.file, warnings)?;
    match &args.snapshot {
        Some(folder) => snapshot(&args, &manifest, folder, warnings),
        None => seeds(&args, &manifest, warnings),
    }
}

fn seeds(args: &Args, manifest: &Manifest, warnings: &mut Diagnostics) -> Result<(), Error> {
    let mut options = VerifyOptions::default();
    let Seeds { seeds, first_seed, seed_step, solve, traps, ref keep, ref game, game_timeout } =
        args.seeds;
    (options.seeds, options.first_seed, options.seed_step) = (seeds, first_seed, seed_step);
    (options.solve, options.traps, options.keep) = (solve, traps, keep.clone());
    options.overwrite = values::overwrite(args.force);
    if let Some(program) = game {
        if solve == 0 {
            let error =
                Diagnostic::error("with --solve 0 there are no tapes for the game to replay");
            return Err(error.hint("leave out either --solve or --game").into());
        }
        let game = Game::find(Some(program))?.ok_or_else(Game::missing)?;
        if game.is_flatpak() {
            let error = Diagnostic::error("the Flatpak cannot be given a throw-away home");
            return Err(error.hint("use the game's download for Linux for this check").into());
        }
        let mut referee = Referee::new(game.program());
        referee.time_limit = Duration::from_secs(game_timeout);
        options.referee = Some(referee);
    }
    let report =
        in_steps("verifying", |advance| verify::verify(manifest, &options, advance, warnings))?;
    if args.json { print::json(&report) } else { print::line(&report) }?;
    report.check()
}

fn set(args: &Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let (Seeds { seeds, first_seed, seed_step, solve, traps, keep, game, .. }, usual) =
        (&args.seeds, VerifyOptions::default());
    let names_more = [keep, game, &args.snapshot].into_iter().any(Option::is_some);
    if names_more
        || *traps
        || (*seeds, *first_seed, *seed_step, *solve)
            != (usual.seeds, None, usual.seed_step, usual.solve)
    {
        let error = Diagnostic::error(format!(
            "{} is a folder, whose tapes are replayed as they are",
            args.file.display()
        ));
        return Err(error.hint("leave out all options but --json, or name a manifest").into());
    }
    let report = verify::verify_set(&args.file, warnings)?;
    if args.json { print::json(&report) } else { print::line(&report) }?;
    report.check()
}

fn snapshot(
    args: &Args,
    manifest: &Manifest,
    folder: &Path,
    warnings: &mut Diagnostics,
) -> Result<(), Error> {
    let set =
        while_busy("building", || rndtower::build(manifest, &BuildOptions::default(), warnings))?;
    let current = Snapshot::of(&set)?;
    let current = if args.machine { current.with_machine() } else { current };
    if args.update {
        uninterrupted(|| current.write(folder, values::overwrite(args.force), warnings))?;
    }
    let changes = current.changes_from(&Snapshot::load(folder)?);
    if args.json {
        print::json(&json!({ "format": 1, "ok": changes.is_empty(), "changes": changes }))?;
    } else if changes.is_empty() {
        print::line(format_args!("the snapshot in {} is up to date", folder.display()))?;
    } else {
        print::stream(|out| {
            changes.iter().try_for_each(|change| writeln!(out, "{}\n{}", change.file, change.diff))
        })?;
    }
    if changes.is_empty() {
        return Ok(());
    }
    let error =
        Diagnostic::error(format!("the set differs from the snapshot in {}", folder.display()));
    Err(Error::check_failed(error.hint("if the change is meant, store it with --update")))
}

fn hand_built(args: &Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let HandBuilt { copy, tape, keys, seed } = &args.hand_built;
    let level = rndtower::text::load(&args.file, warnings)?;
    let tape = values::tape(tape.as_deref(), (keys, *seed), &level, warnings)?;
    let arrivals = verify::verify_copies(&level, &tape, copy);
    if args.json {
        let errors = arrivals.as_ref().err().map_or(&[][..], Error::diagnostics);
        let errors: Vec<_> = errors.iter().map(|error| &error.message).collect();
        let copies = arrivals.as_deref().unwrap_or_default();
        print::json(
            &json!({ "format": 1, "ok": arrivals.is_ok(), "copies": copies, "errors": errors }),
        )?;
        return arrivals.map(drop);
    }
    arrivals?.iter().try_for_each(|copy| {
        let (size, from, to) = (copy.source.size, copy.source.origin, copy.destination.origin);
        print::line(format_args!("{size} cells from {from} arrive at {to} in frame {}", copy.frame))
    })
}
