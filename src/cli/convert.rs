//! `rndtower convert`.

use rndtower::diag::{Diagnostic, Diagnostics, Error};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _warnings: &mut Diagnostics) -> Result<(), Error> {
    Err(Diagnostic::error("`convert` is not built yet").into())
}
