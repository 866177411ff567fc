//! `rndtower play`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};
use rndtower::play::{Game, Home, cache_file};
use rndtower::verify::Verdict;
use rndtower::{BuildOptions, LevelSet, Manifest, draft, room_trial};

use super::interrupt::uninterrupted;
use super::print;
use super::progress::while_busy;

/// Build a set, install it among your levels, and start the game on it
///
/// Only the rooms and floors that have changed since the last time are played.
/// It never replaces a set that it did not write, or a level that has been edited since.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower play tower.toml
  rndtower play tower.toml --chunk landslide
  rndtower play tower.toml --chunk wave:ambush --floor 3
  rndtower play tower.toml --level 7 --game ~/games/rocksndiamonds")]
pub struct Args {
    /// The set's description
    manifest: PathBuf,
    /// Play only this room, with a path around it: a chunk, a painted room, a layout or a wave
    #[arg(long, value_name = "NAME")]
    chunk: Option<String>,
    /// The floor to begin a run on, or to try that room on [default: one on which it appears]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// Open on this level, in place of the one last played
    #[arg(long, value_name = "N", conflicts_with_all = ["chunk", "install_only"])]
    level: Option<usize>,
    /// The game's program or folder [default: $RNDTOWER_GAME, the PATH, the usual places]
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
    /// The compiler's seed, in place of the manifest's
    #[arg(long, value_name = "N")]
    build_seed: Option<u64>,
    /// Name the set's folder after this, in place of the set's name
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Do not start the game
    #[arg(long)]
    install_only: bool,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let game = Game::find(args.game.as_deref())?;
    let manifest = Manifest::load(&args.manifest, warnings)?;
    let mut options = BuildOptions::default();
    (options.seed, options.require_nothing) = (args.build_seed, true);
    options.first_floor = args.floor.filter(|_| args.chunk.is_none());
    let (set, name) = match &args.chunk {
        Some(chunk) => (
            room_trial(&manifest, chunk, args.floor, &options, warnings)?,
            format!("{} chunk", manifest.name()),
        ),
        None => {
            let cache = cache_file(&args.manifest);
            let set =
                while_busy("building", || draft(&manifest, &options, cache.as_deref(), warnings))?;
            barely_played(&set).into_iter().try_for_each(print::line)?;
            (set, manifest.name().to_owned())
        }
    };
    let (home, name) = (Home::of(game.as_ref())?, args.name.unwrap_or(name));
    let installed = uninterrupted(|| home.install(&set, &name, warnings))?;
    print::line(format_args!("installed {}", installed.folder().display()))?;
    if args.install_only {
        return Ok(());
    }
    uninterrupted(|| installed.select(args.level))?;
    let game = game.ok_or_else(|| {
        let folder = installed.folder();
        Game::missing().note(format!("the set is ready for it in {}", folder.display()))
    })?;
    print::diagnostics(std::mem::take(warnings).as_slice());
    print::line(format_args!("starting {}; choose \"start game\"", game.program().display()))?;
    Ok(game.run()?)
}

/// A line that names the levels of which a build may yet lose a play.
fn barely_played(set: &LevelSet) -> Option<String> {
    let levels = set.levels.iter().filter(|it| it.winnable.verdict == Verdict::Sampled);
    let files = Vec::from_iter(levels.filter(|it| it.winnable.tried == 1).map(|it| &it.file[..]));
    (!files.is_empty()).then(|| {
        format!("won once, but not proved: {}; `rndtower build` tries more plays", files.join(", "))
    })
}
