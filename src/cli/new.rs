//! `rndtower new`.

use std::path::PathBuf;

use rndtower::Starter;
use rndtower::diag::Error;

use super::interrupt::uninterrupted;
use super::print;

/// Start a project that builds as it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rndtower new my_dungeon --layout dungeon")]
pub struct Args {
    /// The project's folder
    dir: PathBuf,
    /// How its rooms are put together
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    layout: Layout,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Layout {
    /// Chunks in rows and columns, climbed from the bottom
    #[default]
    Tower,
    /// Rooms on a grid, with a boss, a treasure and a shop
    Dungeon,
    /// Rooms of any shape, painted in a PNG
    Stitch,
}

pub fn run(args: Args) -> Result<(), Error> {
    let starter = match args.layout {
        Layout::Tower => Starter::Tower,
        Layout::Dungeon => Starter::Dungeon,
        Layout::Stitch => Starter::Stitch,
    };
    let manifest = uninterrupted(|| starter.write(&args.dir))?;
    let manifest = manifest.display();
    print::line(format_args!("wrote {manifest}\nnext: rndtower play {manifest}"))
}
