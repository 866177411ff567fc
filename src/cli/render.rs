//! `rndtower render`.

use rndtower::diag::{Diagnostic, Diagnostics, Error};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _warnings: &mut Diagnostics) -> Result<(), Error> {
    Err(Diagnostic::error("`render` is not built yet").into())
}
