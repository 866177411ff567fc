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
    let (file, name, budget) = (&level.file, &level.name, level.budget);
    let ready = match level.ready_frame {
        Some(0) => String::new(),
        Some(frame) => format!(", ready in frame {frame}"),
        None => ", chosen by the player".to_owned(),
    };
    let mut text = format!("{file}  {name}: {} cells{ready}", level.play_area.size);
    if budget.machine_ces > 0 {
        let [width, height] = budget.playfield;
        text += &format!(
            "\n  playfield: {width} × {height} of 128 × 128, with {} stored chunks\
             \n  custom elements: {} for the machine, {} stand-ins, {} your own, {} of 256 free",
            budget.stored_chunks,
            budget.machine_ces,
            budget.stand_in_ces,
            budget.own_ces,
            budget.free_ces
        );
    }
    text
}
