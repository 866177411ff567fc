//! `rndtower convert`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};
use rndtower::{output, text};

use super::interrupt::uninterrupted;
use super::{print, values};

/// Convert a level between the game's file, text and a sketch for the game's forum
///
/// A level of any age can be read. One from before game 4.3.8.2 is upgraded as the game's editor
/// would do it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower convert 001.level cave.rnd
  rndtower convert cave.rnd 001.level
  rndtower convert pasted.sketch cave.rnd
  rndtower convert 001.level -")]
pub struct Args {
    /// The `.level`, `.rnd` or `.sketch` file to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The `.level`, `.rnd` or `.sketch` file to write, or `-` for text on stdout
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Replace a file that rndtower did not write, or that was edited since; never an input
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    if args.output.as_os_str() != "-" {
        return uninterrupted(|| {
            text::convert(&args.input, &args.output, values::overwrite(args.force), warnings)
        });
    }
    let level = text::load_upgraded(&args.input, warnings)?;
    print::stream(|out| out.write_all(&output::sealed_text(&text::print(&level))))
}
