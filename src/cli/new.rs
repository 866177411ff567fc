//! `rndtower new`.

use std::path::PathBuf;

use rndtower::Starter;
use rndtower::diag::Error;

use super::print;

/// Start a project that builds as it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rndtower new my_dungeon --layout dungeon")]
pub struct Args {
    /// The project's folder
    dir: PathBuf,
    /// How its rooms are put together
    #[arg(long, value_enum, default_value_t)]
    layout: Starter,
}

pub fn run(args: Args) -> Result<(), Error> {
    let manifest = args.layout.write(&args.dir)?;
    let manifest = manifest.display();
    print::line(format_args!("wrote {manifest}\nnext: rndtower play {manifest}"))
}
