//! Playing the solutions that a designer has given for a chunk, to guide the search for its contract.

use super::transcript::Transcript;
use super::trial::Trial;
use crate::contracts::{Contract, Ends, Guide, Room, Terms, opening_of, openings};
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::model::grid::{Direction, Pos};
use crate::model::level::Level;
use crate::model::tape::{Input, Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::{Hands, Move, longest_wait};
use crate::source::chunk::{Begins, Chunk, Port, Role, Walkthrough};

/// The frames for which written keys wait for the room to come to rest.
const LONGEST_REST: u32 = 400;

/// What the solutions of a chunk, or of its mirror image, come to.
#[derive(Default)]
pub(super) struct Solutions {
    pub guides: Vec<Guide>,
    /// Each solution that gets through, with the two ends of each of its passages.
    claims: Vec<(Span, Vec<(Port, Port)>)>,
    is_mirrored: bool,
}

impl Solutions {
    /// Plays the solutions of `chunk` as it is drawn, and warns of those that do not get through.
    /// `seed` draws its weighted cells.
    pub fn of(
        chunk: &Chunk,
        is_mirrored: bool,
        terms: Terms<'_>,
        seed: u64,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut solutions = Self { is_mirrored, ..Self::default() };
        for walkthrough in &chunk.walkthroughs {
            let warning = || {
                let message = format!("this solution of `{}` does not hold", chunk.name);
                Diagnostic::warning(message).at(&walkthrough.span)
            };
            let (trial, plays) = match play(chunk, walkthrough, terms, seed) {
                Ok(played) => played,
                Err(error) => {
                    let faults = error.diagnostics().iter().map(|it| &it.message);
                    diagnostics.push(faults.fold(warning(), Diagnostic::note));
                    continue;
                }
            };
            let mut passages = Vec::from_iter(plays.iter().flat_map(|it| it.passages(trial.rect)));
            // Only a side room is left by the way in.
            let gets_through =
                |it: &Guide| it.to.is_some_and(|to| to != it.from || chunk.role == Role::Side);
            if passages.iter().any(gets_through) {
                passages.retain(gets_through);
            } else if let Some(play) = plays.last() {
                passages.iter_mut().for_each(|it| it.to = None);
                diagnostics.push(explain(warning(), chunk, &trial, play, walkthrough.begins));
            }
            if is_mirrored {
                passages.iter_mut().for_each(|it| *it = it.mirrored(chunk.cells.size()));
            }
            let ends = Vec::from_iter(passages.iter().filter_map(|it| Some((it.from, it.to?))));
            solutions.claims.extend((!ends.is_empty()).then(|| (walkthrough.span.clone(), ends)));
            passages.into_iter().for_each(|guide| solutions.add(guide));
        }
        solutions
    }

    /// Adds `guide` without its pauses, which mostly are only thought, and then with them.
    fn add(&mut self, guide: Guide) {
        let mut brisk = guide.clone();
        brisk.moves.retain(|step| !matches!(step, Move::Wait(_)));
        for guide in [brisk, guide] {
            if !self.guides.contains(&guide) {
                self.guides.push(guide);
            }
        }
    }

    /// A warning for each solution that has given `room` none of the crossings of its `contract`.
    pub fn warnings(
        &self,
        room: Room<'_>,
        contract: &Contract,
        terms: Terms<'_>,
    ) -> Vec<Diagnostic> {
        let warning = |(span, claims): &(Span, Vec<(Port, Port)>)| {
            let openings = openings(room, terms.definitions);
            let is_same = |a, b| match opening_of(&openings, a) {
                None => a == b,
                opening => opening == opening_of(&openings, b),
            };
            let is_claimed = |ends: Ends| {
                let is_it = |&(from, to): &_| is_same(ends.from, from) && is_same(ends.to, to);
                ends.via.is_none() && claims.iter().any(is_it)
            };
            if contract.crossings.iter().any(|it| is_claimed(it.ends)) {
                return None;
            }
            let (name, (from, to)) = (&room.chunk.name, claims[0]);
            let Some(miss) = contract.misses.iter().find(|it| is_claimed(it.ends)) else {
                let message = format!("no tower crosses `{name}` from {from} to {to}");
                let hint =
                    "a solution leads the way that the tower does, and suits the chunk's `role`";
                return (!self.is_mirrored)
                    .then(|| Diagnostic::warning(message).at(span).hint(hint));
            };
            let whose = if self.is_mirrored { "the mirror image of " } else { "" };
            let message = format!("in {whose}`{name}`, this solution does not hold in every play");
            let warning = Diagnostic::warning(message).at(span).note(contract.explain(miss));
            Some(warning.hint(
                "it has to hold once the room has come to rest, without leaving it, and however \
                 weighted cells and luck come out",
            ))
        };
        self.claims.iter().filter_map(warning).collect()
    }
}

/// The plays of `walkthrough`. Written keys have three readings: at once, as in `sim`; once the room
/// has come to rest; and with each step waiting for its push.
fn play<'a>(
    chunk: &Chunk,
    walkthrough: &Walkthrough,
    terms: Terms<'a>,
    seed: u64,
) -> Result<(Trial<'a>, Vec<Transcript>), Error> {
    let (trial, tape) = (Trial::new(chunk, terms, seed)?, &walkthrough.tape);
    let level = trial.level()?;
    let port = match walkthrough.begins {
        Begins::InTrial => {
            let play = Transcript::of(Simulation::for_tape(&level, tape)?, tape.inputs());
            return Ok((trial, vec![play]));
        }
        Begins::Usually if trial.has_player => Port::Start,
        Begins::Usually => door(&trial, terms.heading.opposite(), None)?,
        Begins::Before(side, at) => door(&trial, side, at)?,
    };
    let start = trial.enter(&level, tape.seed, port, trial.kit)?;
    let mut rested = start.clone();
    while rested.frame() < LONGEST_REST && (rested.frame() < 8 || !rested.is_still_in(trial.rect)) {
        rested.step(Keys::NONE)?;
    }
    let by_steps = by_steps(rested.clone(), &level, tape);
    let plays = vec![
        Transcript::of(rested.clone(), by_steps.inputs()),
        Transcript::of(start, tape.inputs()),
        Transcript::of(rested, tape.inputs()),
    ];
    Ok((trial, plays))
}

fn door(trial: &Trial<'_>, side: Direction, at: Option<i32>) -> Result<Port, Diagnostic> {
    let size = trial.rect.size;
    let length = if side.is_horizontal() { size.height } else { size.width };
    let first = trial.openings.iter().find(|it| it.side == side).map(|it| it.cells.start);
    let at = at.or(first).filter(|&at| at < length);
    at.map(|at| Port::Door(side, at))
        .ok_or_else(|| Diagnostic::error("the chunk has no opening where the solution begins"))
}

/// `keys` with each run of one arrow key held for as many cells as it would walk on open ground.
fn by_steps(mut game: Simulation, level: &Level, keys: &Tape) -> Tape {
    let mut tape = Tape::new(keys.seed, keys.game_version);
    let watch = |_: &Simulation, keys: Keys| tape.push(Input::from(keys), 1);
    let mut hands = Hands { game: &mut game, patience: longest_wait(level), watch };
    _ = keys.runs.iter().try_for_each(|run| {
        let held = run.input.keys[0];
        match Direction::ALL.into_iter().find(|&way| held == way.into()) {
            Some(way) => {
                let steps = run.frames.div_ceil(hands.game.gait().step_frames.max(1).into());
                (0..steps).try_for_each(|_| hands.play(Move::Step(way)))
            }
            None => hands.hold(held, run.frames),
        }
    });
    tape
}

/// Adds to `warning` where `play` has stopped.
fn explain(
    mut warning: Diagnostic,
    chunk: &Chunk,
    trial: &Trial<'_>,
    play: &Transcript,
    begins: Begins,
) -> Diagnostic {
    let rect = trial.rect;
    if let Some((cell, element)) = play.obstacle.filter(|it| rect.contains(it.0)) {
        let place = place(rect.local(cell));
        warning = warning.note(format!("the player is first held up by the {element} {place}"));
    }
    let end = rect.local(play.end);
    warning = warning.note(match play.outcome {
        _ if !rect.contains(play.end) => {
            "it ends with the player outside the chunk, and not across it".to_owned()
        }
        Outcome::Playing => format!("it ends with the player {}", place(end)),
        _ => format!("the player dies {}", place(end)),
    });
    if let Some(span) = chunk.cells.get(end).and_then(|cell| cell.span.as_ref()) {
        warning = warning.related(span, "it stops here");
    }
    warning.hint(match begins {
        Begins::InTrial => "record it again with `play --chunk`, since it fits only the room and settings that it was recorded with",
        _ => "a step takes 8 frames, and the keys begin one cell before the opening",
    })
}

fn place(cell: Pos) -> String {
    format!("in column {}, row {}", cell.x + 1, cell.y + 1)
}
