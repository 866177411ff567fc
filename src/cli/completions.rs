//! `rndtower completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use rndtower::diag::Error;

use super::{Cli, print};

/// Print the script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower completions bash > ~/.local/share/bash-completion/completions/rndtower
  rndtower completions fish > ~/.config/fish/completions/rndtower.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<(), Error> {
    // The generator panics if it cannot write, so it does not get stdout itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rndtower", &mut script);
    print::stream(|out| out.write_all(&script))
}
