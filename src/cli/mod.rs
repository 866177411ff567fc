//! Parses the arguments and prints. Results go to stdout; progress and diagnostics to stderr.

mod build;
mod compiled;
mod completions;
mod convert;
mod elements;
mod inspect;
mod interrupt;
mod new;
mod play;
mod print;
mod progress;
mod render;
mod sim;
mod solve;
mod values;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rndtower::diag::{Diagnostics, ErrorKind};

/// A level compiler and simulator for Rocks'n'Diamonds.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Getting started:
  rndtower new my_tower
  rndtower play my_tower/tower.toml

Each command's --help has examples.
Exit status: 0 fine; 1 a check failed, or no layout or solution exists; 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Build(build::Args),
    Verify(verify::Args),
    Play(play::Args),
    Render(render::Args),
    Solve(solve::Args),
    Sim(sim::Args),
    Inspect(inspect::Args),
    Elements(elements::Args),
    Convert(convert::Args),
    Completions(completions::Args),
}

pub fn run() -> ExitCode {
    let mut warnings = Diagnostics::recording();
    let result = match Cli::parse().command {
        Command::New(args) => new::run(args),
        Command::Build(args) => build::run(args, &mut warnings),
        Command::Verify(args) => verify::run(args, &mut warnings),
        Command::Play(args) => play::run(args, &mut warnings),
        Command::Render(args) => render::run(args, &mut warnings),
        Command::Solve(args) => solve::run(args, &mut warnings),
        Command::Sim(args) => sim::run(args, &mut warnings),
        Command::Inspect(args) => inspect::run(args, &mut warnings),
        Command::Elements(args) => elements::run(args, &mut warnings),
        Command::Convert(args) => convert::run(args, &mut warnings),
        Command::Completions(args) => completions::run(args),
    };
    print::diagnostics(warnings.as_slice());
    let Err(error) = result else { return ExitCode::SUCCESS };
    print::diagnostics(error.diagnostics());
    ExitCode::from(if error.kind() == ErrorKind::CheckFailed { 1 } else { 2 })
}
