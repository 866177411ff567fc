//! `rndtower elements`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::{inspect, output, render};

use super::interrupt::uninterrupted;
use super::{print, values};

/// List the game's elements, with what they do
///
/// Each line has the token that a legend takes, the symbol that needs no legend, and a description.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower elements enemy
  rndtower elements gate -o gates.png
  rndtower elements disk --game ~/games/rocksndiamonds -o disks.png")]
pub struct Args {
    /// Only those whose token or description has this word
    word: Option<String>,
    /// Also draw them, each over its token, into this `.png`
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw with the artwork of this game: its program or folder, as for `play`
    #[arg(long, value_name = "PATH", requires = "output")]
    game: Option<PathBuf>,
    /// Replace a file that rndtower did not write, or that was edited since
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let found = inspect::elements(args.word.as_deref().unwrap_or_default())?;
    if let Some(path) = &args.output {
        if !values::ends_in(path, &["png"]) {
            let error = Diagnostic::error(format!("cannot draw a sheet to {}", path.display()));
            return Err(error.hint("end its name in `.png`").into());
        }
        let game = values::game_artwork(args.game.as_deref(), warnings)?;
        let elements = Vec::from_iter(found.iter().map(|entry| entry.element));
        let bytes = render::element_sheet(&elements, game.as_ref())?;
        let overwrite = values::overwrite(args.force);
        uninterrupted(|| output::write_result(path, &bytes, overwrite, warnings))?;
    }
    print::stream(|out| found.iter().try_for_each(|entry| writeln!(out, "{entry}")))?;
    args.output.map_or(Ok(()), |path| print::line(format_args!("wrote {}", path.display())))
}
