//! `rndtower inspect`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};
use rndtower::inspect::{inspect, inspect_compiled};

use super::compiled::Compiled;
use super::print;

/// Describe a level, a tape, a level set or a manifest
///
/// For a level it shows each custom element's pages and which elements trigger which, and warns
/// of pages that can never fire.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower inspect 001.level
  rndtower inspect tower.toml --floor 2
  rndtower inspect out/my_tower --json")]
pub struct Args {
    /// A `.level`, `.rnd` or `.tape` file, a level set's folder, or a manifest
    file: PathBuf,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compiled: Compiled,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let report = match args.compiled.levels(&args.file, usize::MAX, warnings)? {
        Some(built) => {
            let levels = built.iter().map(|it| Ok((it.level()?, it.names()?)));
            inspect_compiled(levels.collect::<Result<_, Error>>()?, args.compiled.machine, warnings)
        }
        None => inspect(&args.file, warnings)?,
    };
    if args.json { print::json(&report) } else { print::stream(|out| write!(out, "{report}")) }
}
