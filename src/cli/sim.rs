//! `rndtower sim`.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::grid::Pos;
use rndtower::sim::{self, Outcome, Playback, Refusal, Simulation, Tracer};
use rndtower::text::{self, Names};

use super::{print, values};

/// Play a level without the game, and tell how it ends
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower sim 001.level --tape tapes/001.tape
  rndtower sim 001.level --seed 7 --keys 'R8 .40 sU4' --trace
  rndtower sim 001.level --keys .100 --explain 12,5")]
pub struct Args {
    /// A `.level` or `.rnd` file
    level: PathBuf,
    /// Play this tape, with its seed and by its rules
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "keys"])]
    tape: Option<PathBuf>,
    /// The game's seed
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::seed)]
    seed: NonZeroU32,
    /// Runs of L, R, U, D, s (snap), d (drop) or . (none), each with a frame count
    #[arg(long, default_value = ".500")]
    keys: String,
    /// Print the changes of every frame, one JSON object a line
    #[arg(long, group = "output")]
    trace: bool,
    /// Print the whole last frame as one JSON object
    #[arg(long = "final", group = "output")]
    last: bool,
    /// Tell every change of this cell, with its chain of causes
    #[arg(long, value_name = "X,Y", group = "output", value_parser = cell)]
    explain: Option<Pos>,
}

fn cell(text: &str) -> Result<Pos, &'static str> {
    let parse =
        |(x, y): (&str, &str)| Some(Pos::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.split_once(',').and_then(parse).ok_or("expected a column and a row, such as 12,5")
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let level = text::load(&args.level, warnings)?;
    let tape = values::tape(args.tape.as_deref(), (&args.keys, args.seed.get()), &level, warnings)?;
    let refused = |refusal: Refusal| {
        Error::from(Diagnostic::error(format!("{}: {refusal}", args.level.display())))
    };
    let mut simulation = Simulation::for_tape(&level, &tape).map_err(refused)?;
    if let Some(cell) = args.explain.filter(|&cell| simulation.element(cell).is_none()) {
        let message = format!("cell {cell} lies outside the level, which is {}", simulation.size());
        return Err(Diagnostic::error(message).hint("columns and rows count from 0").into());
    }
    simulation.explain(args.explain.is_some());

    let mut playback = Playback::resume(simulation, &tape);
    let mut tracer = Tracer::new(playback.simulation());
    let names = Names::of(&level);
    let mut played = Ok(true);
    print::stream(|out| {
        while played == Ok(true) {
            if args.trace {
                writeln!(out, "{}", tracer.line(playback.simulation()))?;
            } else if let Some(cell) = args.explain {
                explain(out, playback.simulation(), cell, &names)?;
            }
            played = playback.step();
        }
        match playback.simulation() {
            _ if played.is_err() => Ok(()),
            simulation if args.trace => writeln!(out, "{}", Tracer::end(simulation)),
            simulation if args.last => writeln!(out, "{}", sim::final_line(simulation)),
            simulation => summarise(out, simulation),
        }
    })?;
    played.map(drop).map_err(refused)
}

fn explain(
    out: &mut dyn Write,
    simulation: &Simulation,
    cell: Pos,
    names: &Names,
) -> io::Result<()> {
    let frame = simulation.frame();
    if frame == 0 {
        let element = simulation.element(cell).unwrap_or_default();
        write!(out, "frame 0: {cell} holds {}", names.get(element))?;
        if element.is_custom() {
            write!(out, " with CE value {}", simulation.value(cell))?;
        }
        writeln!(out)?;
    }
    for change in simulation.changes().iter().filter(|change| change.cell == cell) {
        writeln!(out, "frame {frame}: {}", change.effect.describe(names))?;
        for (depth, cause) in change.causes().enumerate() {
            let link = if depth == 0 { "by" } else { "within" };
            writeln!(out, "  {link} {}", cause.describe(names))?;
        }
    }
    Ok(())
}

fn summarise(out: &mut dyn Write, simulation: &Simulation) -> io::Result<()> {
    let outcome = match simulation.outcome() {
        Outcome::Won => "solved",
        Outcome::Lost => "lost",
        Outcome::Restarted => "restarted by a CE",
        Outcome::EndlessLoop => "stopped in an endless loop of events",
        _ => "not solved",
    };
    write!(out, "{outcome} after {} frames; ", simulation.frame())?;
    if let Some(player) = simulation.player() {
        write!(out, "player at {player}, ")?;
    }
    writeln!(out, "score {}, gems still needed {}", simulation.points(), simulation.gems_needed())
}
