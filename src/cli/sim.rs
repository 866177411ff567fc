//! `rndtower sim`.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use rndtower::BuiltLevel;
use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::grid::Pos;
use rndtower::sim::{self, Cause, Effect, Outcome, Playback, Refusal, Simulation, Tracer};
use rndtower::text::{self, Names};

use super::compiled::Compiled;
use super::{print, values};

/// Play a level without the game, and tell how it ends
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower sim 001.level --tape tapes/001.tape
  rndtower sim 001.level --seed 7 --keys 'R8 .40 sU4' --trace
  rndtower sim 001.level --keys .100 --explain 12,5
  rndtower sim tower.toml --chunk landslide --keys U40 --explain 5,7")]
pub struct Args {
    /// A `.level` or `.rnd` file, or a manifest
    level: PathBuf,
    /// Play this tape, with its seed and by its rules
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "keys"])]
    tape: Option<PathBuf>,
    /// The game's seed [default: the level's `random_seed`, or 1]
    #[arg(long, value_name = "N", value_parser = values::seed)]
    seed: Option<NonZeroU32>,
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
    #[command(flatten)]
    compiled: Compiled,
}

fn cell(text: &str) -> Result<Pos, &'static str> {
    let parse =
        |(x, y): (&str, &str)| Some(Pos::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.split_once(',').and_then(parse).ok_or("expected a column and a row, such as 12,5")
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let built =
        args.compiled.levels(&args.level, 1, warnings)?.and_then(|all| all.into_iter().next());
    let level = match &built {
        Some(built) => built.level()?,
        None => text::load(&args.level, warnings)?,
    };
    let tape = values::tape(args.tape.as_deref(), (&args.keys, args.seed), &level, warnings)?;
    let refused = |refusal: Refusal| {
        let mut error = Diagnostic::from(refusal);
        error.message = format!("{}: {}", args.level.display(), error.message);
        Error::from(error)
    };
    let mut simulation = Simulation::for_tape(&level, &tape).map_err(refused)?;
    if let Some(cell) = args.explain.filter(|&cell| simulation.element(cell).is_none()) {
        let message = format!("cell {cell} lies outside the level, which is {}", simulation.size());
        return Err(Diagnostic::error(message).hint("columns and rows count from 0").into());
    }
    simulation.explain(args.explain.is_some());

    let mut playback = Playback::resume(simulation, &tape);
    let mut tracer = Tracer::new(playback.simulation());
    let names = built.as_ref().map_or_else(|| Ok(Names::of(&level)), BuiltLevel::names)?;
    let explainer = args.explain.map(|cell| Explainer {
        cell,
        names,
        room: built.and_then(|built| built.drawn_at(cell)),
        with_machine: args.compiled.machine,
    });
    let mut played = Ok(true);
    print::stream(|out| {
        while played == Ok(true) {
            if args.trace {
                writeln!(out, "{}", tracer.line(playback.simulation()))?;
            } else if let Some(explainer) = &explainer {
                explainer.explain(out, playback.simulation())?;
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

/// Tells the changes of one cell.
struct Explainer {
    cell: Pos,
    names: Names,
    /// Where the sources draw the cell.
    room: Option<String>,
    with_machine: bool,
}

impl Explainer {
    fn explain(&self, out: &mut dyn Write, simulation: &Simulation) -> io::Result<()> {
        let (Self { cell, names, .. }, frame) = (self, simulation.frame());
        let is_hidden = |element| names.is_machine(element) && !self.with_machine;
        if frame == 0 {
            self.room.iter().try_for_each(|room| writeln!(out, "{cell} lies in {room}"))?;
            match simulation.element(*cell).unwrap_or_default() {
                element if is_hidden(element) => write!(out, "frame 0: {cell} is the machine's")?,
                element if element.is_custom() => {
                    let (name, value) = (names.get(element), simulation.value(*cell));
                    write!(out, "frame 0: {cell} holds {name} with CE value {value}")?;
                }
                element => write!(out, "frame 0: {cell} holds {}", names.get(element))?,
            }
            writeln!(out)?;
        }
        let is_told = |cause: &Cause| match *cause {
            Cause::Turn { element, .. } | Cause::Page { element, .. } => !is_hidden(element),
            _ => true,
        };
        for change in simulation.changes().iter().filter(|change| change.cell == *cell) {
            if !change.causes().next().is_none_or(|cause| is_told(&cause)) {
                // Of the machine's work, only what it leaves behind is of interest.
                if let Effect::Element { to, .. } = change.effect
                    && !is_hidden(to)
                {
                    writeln!(out, "frame {frame}: the machine puts {} there", names.get(to))?;
                }
                continue;
            }
            writeln!(out, "frame {frame}: {}", change.effect.describe(|it| names.get(it)))?;
            for (depth, cause) in change.causes().take_while(is_told).enumerate() {
                let link = if depth == 0 { "by" } else { "within" };
                write!(out, "  {link} {}", cause.describe(|it| names.get(it)))?;
                if let Cause::Page { element, page, .. } = cause
                    && let Some(span) = names.page_source(element, page)
                {
                    write!(out, " ({span})")?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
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
