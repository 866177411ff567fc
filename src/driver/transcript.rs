//! Turning the frames of a play into moves, and cutting those into passages through a room.

use crate::contracts::Guide;
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::tape::{Input, Keys};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::Move;
use crate::source::chunk::Port;

/// A pause of more frames than this is shortened to it.
const LONGEST_PAUSE: u32 = 1500;

/// The frames that a press, a snap or a drop takes as a move.
const TAP: u32 = 2;

/// What the player has done in one play.
pub(super) struct Transcript {
    /// Each move, with the player's cell before it.
    moves: Vec<(Pos, Move)>,
    /// The player's last cell.
    pub end: Pos,
    pub outcome: Outcome,
    /// The first thing that the player has walked against in vain.
    pub obstacle: Option<(Pos, Element)>,
}

/// The frames since the last move in which the player could have made one.
#[derive(Default)]
struct Pause {
    frames: u32,
    /// The frames of it that the last move stands for.
    spent: u32,
    /// The arrow key that has been held without a step, and since which of the frames.
    leaning: Option<(Direction, u32)>,
}

impl Transcript {
    /// Plays `inputs` in `game`, for as long as the player is in it and the simulator can follow.
    pub fn of(mut game: Simulation, inputs: impl Iterator<Item = Input>) -> Self {
        let end = game.player().unwrap_or_default();
        let mut it = Self { moves: Vec::new(), end, outcome: Outcome::Playing, obstacle: None };
        let (mut pause, mut last_keys) = (Pause::default(), Keys::NONE);
        // The last step may still have to end.
        let afterwards = std::iter::repeat_n(Input::default(), 32);
        for input in inputs.chain(afterwards) {
            let (Some(cell), Outcome::Playing) = (game.player(), game.outcome()) else { break };
            let (keys, was_ready) = (input.keys[0], game.player_is_ready());
            let under = game.element(cell);
            if game.step(input).is_err() {
                break;
            }
            it.end = game.player().unwrap_or(cell);
            if was_ready {
                let has_dropped = keys.contains(Keys::DROP) && game.element(cell) != under;
                let is_new = std::mem::replace(&mut last_keys, keys) != keys;
                it.add_frame(&game, cell, (keys, is_new, has_dropped), &mut pause);
            }
        }
        Self { outcome: game.outcome(), ..it }
    }

    /// Adds a frame that the player began in `cell`, ready for a move.
    fn add_frame(
        &mut self,
        game: &Simulation,
        cell: Pos,
        (keys, is_new, has_dropped): (Keys, bool, bool),
        pause: &mut Pause,
    ) {
        let held = keys.directions().iter().next();
        let snaps = keys.contains(Keys::SNAP);
        let towards = Direction::ALL.into_iter().find(|&way| cell.step(way) == self.end);
        let step = towards.or(held).filter(|_| self.end != cell);
        if let Some((way, since)) = pause.leaning.take_if(|it| Some(it.0) != held || snaps) {
            let target = (cell.step(way), game.element(cell.step(way)).unwrap_or_default());
            if target.1.has(Property::Switchable) || target.1.is_custom() {
                let later = pause.frames - since;
                self.add(cell, Move::Press(way), since, pause);
                pause.frames = later;
            } else {
                self.obstacle.get_or_insert(target);
            }
        }
        if has_dropped {
            self.add(cell, Move::Drop, pause.frames, pause);
        }
        if let Some(way) = step {
            // A step waits for a push by itself, though not for long.
            let leaned = pause.leaning.map_or(0, |(_, since)| (pause.frames - since).min(24));
            return self.add(cell, Move::Step(way), pause.frames - leaned, pause);
        }
        match held {
            Some(way) if snaps && is_new => self.add(cell, Move::Snap(way), pause.frames, pause),
            Some(way) if !snaps => _ = pause.leaning.get_or_insert((way, pause.frames)),
            _ => {}
        }
        pause.frames += 1;
    }

    /// Adds `step` after the first `frames` of `pause`, and begins a new pause.
    fn add(&mut self, cell: Pos, step: Move, frames: u32, pause: &mut Pause) {
        let wait = frames.saturating_sub(pause.spent).min(LONGEST_PAUSE);
        self.moves.extend((wait > 0).then_some((cell, Move::Wait(wait))));
        self.moves.push((cell, step));
        let spent = if matches!(step, Move::Step(_)) { 0 } else { TAP };
        *pause = Pause { spent, ..Pause::default() };
    }

    /// Each of the player's stays in the room at `rect`.
    pub fn passages(&self, rect: Rect) -> Vec<Guide> {
        let door = |side: Direction, pos: Pos| {
            let pos = rect.local(pos);
            Port::Door(side, if side.is_horizontal() { pos.y } else { pos.x })
        };
        let beside = |pos: Pos| match (rect.local(pos), rect.size) {
            (Pos { x, y }, size) if (0..size.width).contains(&x) => {
                Some(if y < 0 { Direction::Up } else { Direction::Down })
            }
            (Pos { x, y }, size) if (0..size.height).contains(&y) => {
                Some(if x < 0 { Direction::Left } else { Direction::Right })
            }
            _ => None,
        };
        let begin = |from| Guide { from, to: None, moves: Vec::new() };
        let starts_inside = self.moves.first().is_some_and(|&(cell, _)| rect.contains(cell));
        let (mut passages, mut open) = (Vec::new(), starts_inside.then(|| begin(Port::Start)));
        let ends = self.moves.iter().skip(1).map(|&(cell, _)| cell).chain([self.end]);
        // Under gravity, the player may fall back from the cell that a step has reached.
        let mut reached = self.end;
        for (&(before, step), after) in self.moves.iter().zip(ends) {
            reached = if let Move::Step(way) = step { before.step(way) } else { after };
            let after = if rect.contains(reached) { after } else { reached };
            match (rect.contains(before), rect.contains(after)) {
                (false, true) => open = beside(before).map(|side| begin(door(side, before))),
                (true, false) => {
                    // A step may end in a fall, which leads out by another side.
                    let side = beside(after);
                    let falls = side.is_some_and(|side| step != Move::Step(side));
                    open.iter_mut().for_each(|guide| guide.moves.extend(falls.then_some(step)));
                    let to = side.map(|side| door(side, after));
                    passages.extend(open.take().map(|guide| Guide { to, ..guide }));
                }
                _ => {}
            }
            open.iter_mut().for_each(|guide| guide.moves.push(step));
        }
        if let Some(guide) = open {
            let is_outer = |&side: &Direction| !rect.contains(reached.step(side));
            let on_border = Direction::ALL.into_iter().find(is_outer).map(|it| door(it, reached));
            let to = match self.outcome {
                Outcome::Won => Some(Port::Exit),
                Outcome::Playing => on_border.filter(|&it| it != guide.from),
                _ => None,
            };
            passages.push(Guide { to, ..guide });
        }
        passages
    }
}
