//! Tests of the solver, and of the tapes in `build` and `verify`.

mod answers;
mod corpus;
mod levels;
mod proofs;
#[cfg(unix)]
mod replay;
mod sets;

use rndtower::level::Level;
use rndtower::sim::{Outcome, Playback};
use rndtower::solve::{Answer, Options, solve};
use rndtower::tape::Tape;

use crate::support::parsed;

const PIECES: &str = "legend { 'c' = sokoban_object; 'x' = sokoban_field_empty; 'l' = lamp
    'p' = penguin; 'e' = exit_open }";

/// A level of `rows`, which are separated by `/`, after the lines of `head`.
fn level(head: &str, rows: &str) -> Level {
    parsed(&format!("{head}\nmap {{\n|{}|\n}}\n", rows.replace('/', "|\n|")))
}

fn answer(level: &Level, budget: u32) -> Answer {
    let mut options = Options::default();
    options.budget = budget;
    solve(level, &options).unwrap()
}

fn wins(level: &Level, tape: &Tape) -> bool {
    Playback::new(level, tape).unwrap().finish().unwrap().outcome() == Outcome::Won
}

/// The solver's tape, which has been played again from the start.
#[track_caller]
fn solved(level: &Level) -> Tape {
    let tape = answer(level, 50).into_tape("the level").unwrap_or_else(|error| panic!("{error}"));
    assert!(wins(level, &tape));
    tape
}
