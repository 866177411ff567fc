//! `rndtower inspect`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};

use super::print;

/// Describe a level, a tape or a level set
///
/// For a level it shows each custom element's pages and which elements trigger which, and warns
/// of pages that can never fire.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower inspect 001.level
  rndtower inspect out/my_tower --json")]
pub struct Args {
    /// A `.level`, `.rnd` or `.tape` file, or a level set's folder
    file: PathBuf,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let report = rndtower::inspect::inspect(&args.file, warnings)?;
    if args.json { print::json(&report) } else { print::stream(|out| write!(out, "{report}")) }
}
