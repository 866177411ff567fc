//! The released items for the simulator and the solver.

use std::fmt::{Debug, Display};

use rndtower::diag::Diagnostic;
use rndtower::element::Element;
use rndtower::grid::{Grid, Pos, Size};
use rndtower::level::{Event, Level, Version};
use rndtower::sim::{
    Cause, Change, Effect, Outcome, Playback, Refusal, Simulation, Tracer, Unsupported,
};
use rndtower::solve::{Obstacle, Options, Progress, Reason, Verdict};
use rndtower::tape::{Input, Keys, Tape};
use rndtower::text::Names;
use rndtower::{sim, solve};

use super::Auto;

traits!(Playback<'static> { Auto, Clone, Debug });
functions!(Playback {
    fn new(level: &Level, tape: &'a Tape) -> Result<Playback<'a>, Refusal>;
    fn resume(simulation: Simulation, tape: &'a Tape) -> Playback<'a>;
    fn step(it: &mut Playback<'a>) -> Result<bool, Refusal>;
    fn finish(it: Playback<'a>) -> Result<Simulation, Refusal>;
    fn simulation(it: &'s Playback<'a>) -> &'s Simulation;
});

traits!(Refusal { Auto, Clone, Debug, Display, Eq, std::error::Error });
fields!(Refusal { what: Unsupported, cell: Option<Pos>, frame: u32 });

traits!(Unsupported { Auto, Copy, Debug, Display, Eq, std::error::Error });
variants!(Unsupported {
    OtherPlayer { 0: Element }, OtherEngine, Size, Setting { 0: &'static str },
    UnknownOption { 0: Element, 1: &'static str }, Avalanche,
    Undefined { 0: Element, 1: &'static str },
});

traits!(Cause { Auto, Copy, Debug, Eq });
variants!(Cause {
    Player, Mouse, Turn { cell: Pos, element: Element }, Explosion { cell: Pos }, Timer,
    Page { cell: Pos, element: Element, page: usize, event: Option<Event>, trigger: Option<Element> },
});
functions!(Cause {
    fn describe(it: Cause, names: &Names) -> String;
});

traits!(Change { Auto, Clone, Debug });
fields!(Change { cell: Pos, effect: Effect });
functions!(Change {
    fn causes(it: &Change) -> impl Iterator<Item = Cause>;
});

traits!(Effect { Auto, Copy, Debug, Eq });
variants!(Effect {
    Element { from: Element, to: Element }, Value { from: i32, to: i32 },
    Score { from: i32, to: i32 },
});
functions!(Effect {
    fn describe(it: Effect, names: &Names) -> String;
});

traits!(Tracer { Auto, Clone, Debug });
functions!(Tracer {
    fn new(simulation: &Simulation) -> Tracer;
    fn line(it: &mut Tracer, simulation: &Simulation) -> String;
    fn end(simulation: &Simulation) -> String;
});

traits!(Outcome { Auto, Copy, Debug, Eq });
variants!(Outcome { Playing, Won, Lost, Restarted, EndlessLoop });

traits!(Simulation { Auto, Clone, Debug });
functions!(Simulation {
    fn search_key(it: &Simulation) -> u64;
    fn new(level: &Level, seed: u32) -> Result<Simulation, Refusal>;
    fn with_rules_of(version: Version, level: &Level, seed: u32) -> Result<Simulation, Refusal>;
    fn restarted(it: &Simulation, seed: u32) -> Result<Simulation, Refusal>;
    fn step(it: &mut Simulation, input: impl Into<Input>) -> Result<(), Refusal>;
    fn explain(it: &mut Simulation, on: bool);
    fn changes(it: &Simulation) -> &[Change];
    fn frame(it: &Simulation) -> u32;
    fn size(it: &Simulation) -> Size;
    fn element(it: &Simulation, pos: Pos) -> Option<Element>;
    fn rows(it: &Simulation) -> impl Iterator<Item = &[Element]>;
    fn map(it: &Simulation) -> Grid<Element>;
    fn count(it: &Simulation, element: Element) -> usize;
    fn value(it: &Simulation, pos: Pos) -> i32;
    fn score(it: &Simulation, element: Element) -> i32;
    fn player(it: &Simulation) -> Option<Pos>;
    fn player_is_ready(it: &Simulation) -> bool;
    fn has_key(it: &Simulation, element: Element) -> bool;
    fn inventory(it: &Simulation) -> &[Element];
    fn gems_needed(it: &Simulation) -> u32;
    fn time_left(it: &Simulation) -> Option<u32>;
    fn points(it: &Simulation) -> i32;
    fn outcome(it: &Simulation) -> Outcome;
    fn changed(it: &Simulation) -> bool;
    fn is_at_rest(it: &Simulation) -> bool;
    fn random_checksum(it: &Simulation) -> u32;
});

functions!(sim {
    fn final_line(simulation: &Simulation) -> String;
    fn rules_warning(version: Version) -> Option<Diagnostic>;
});

traits!(Obstacle { Auto, Copy, Debug, Eq });
fields!(Obstacle { cell: Pos, element: Element });

traits!(Progress { Auto, Clone, Debug, Display, Eq });
fields!(Progress {
    frame: u32, player: Option<Pos>, gems_needed: u32, gems_in_reach: u32, exit_in_reach: bool,
    obstacle: Option<Obstacle>, refusal: Option<Refusal>,
});

traits!(Reason { Auto, Copy, Debug, Display, Eq });
variants!(Reason {
    NoPlayer, NoExit, SealedExit { exit: Pos }, TooFewGems { needed: u32, at_most: u32 },
    KeyBehindItsGate { key: Element, at: Pos, gate: Pos },
    KeyOutOfReach { key: Element, gate: Pos },
});

traits!(Verdict { Auto, Clone, Debug });
variants!(Verdict { Solved { 0: Tape }, Unsolvable { 0: Reason }, NotFound { 0: Progress } });
functions!(Verdict {
    fn sticking_point(it: &Verdict) -> Option<Pos>;
    fn into_tape(it: Verdict, name: &str) -> Result<Tape, Diagnostic>;
});

traits!(Options { Auto, Clone, Debug, Default });
fields!(Options { seed: u32, budget: u32, opening: Vec<(Keys, u32)> });
constants!(Options { DEFAULT_BUDGET: u32 });

functions!(solve {
    fn solve(level: &Level, options: &Options) -> Result<Verdict, Refusal>;
});
