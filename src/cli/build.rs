//! `rndtower build`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};
use rndtower::output::Overwrite;
use rndtower::{BuildOptions, BuiltLevel, Manifest};

use super::print;

/// Compile a manifest into a level set
///
/// Each level is simulated first, and nothing is written if a copy is wrong.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rndtower build tower.toml -o out/my_tower")]
pub struct Args {
    /// The set's description
    manifest: PathBuf,
    /// The folder for the set
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The compiler's seed, in place of the manifest's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace files that were edited since the last build, or that it did not write
    #[arg(long)]
    force: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let mut options = BuildOptions::default();
    options.seed = args.seed;
    let set = rndtower::build(&Manifest::load(&args.manifest, warnings)?, &options, warnings)?;
    set.write(&args.output, if args.force { Overwrite::Any } else { Overwrite::Own })?;
    if args.json {
        return print::json(&set);
    }
    let lines: Vec<_> = set.levels.iter().map(summary).collect();
    print::line(format_args!("{}\nwrote {}", lines.join("\n"), args.output.display()))
}

fn summary(level: &BuiltLevel) -> String {
    format!(
        "{}  {}: {} cells, {} rooms",
        level.file,
        level.name,
        level.play_area.size,
        level.rooms.len()
    )
}
