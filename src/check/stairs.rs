//! The way from one floor of a run to the next.

use crate::contracts::Play;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos};
use crate::model::tape::{Keys, Tape};
use crate::sim::Outcome;

/// A check lets a floor play for fewer frames than this before it leaves, and a step takes fewer too.
const MOST_FRAMES: u32 = 40;

#[derive(Clone, Debug)]
pub(crate) struct Stairs {
    pub(super) cells: Vec<Pos>,
    /// What they become.
    pub(super) open: Element,
    /// Where the player waits for the next floor.
    pub(super) seat: Option<Pos>,
    /// The index of their floor, and the rooms that the run has had.
    pub floor: usize,
    pub(super) rooms: Vec<String>,
}

impl Stairs {
    /// `play` with exits in their place, so that the floor can be won as a level is.
    pub fn as_exits(&self, play: &Play) -> Play {
        let mut play = play.clone();
        play.game.place(self.cells.iter().map(|&pos| (pos, Element::EXIT_CLOSED)));
        play
    }

    /// `play` after the keys by which `won` goes on from it, if they lead up the stairs.
    pub fn climbed(&self, mut play: Play, won: &Tape) -> Option<Play> {
        let keys = won.inputs().skip(play.tape.frames() as usize);
        for input in keys.chain((0..MOST_FRAMES).map(|_| Keys::NONE.into())) {
            play.tape.push(input, 1);
            play.game.step(input).ok()?;
            if play.game.player() == self.seat {
                return Some(play);
            }
        }
        None
    }

    /// `play` a moment later, when the player has stepped on stairs that were not there. Its tape no
    /// longer tells how.
    pub(super) fn slip_away(&self, play: Play) -> Option<Play> {
        let leave = |idle: u32| {
            let mut game = play.game.clone();
            (0..idle).try_for_each(|_| game.step(Keys::NONE)).ok()?;
            let beside = game.player().filter(|_| game.player_is_ready())?.step(Direction::Left);
            game.place([(beside, self.open)].into_iter());
            for _ in 0..MOST_FRAMES {
                game.step(Keys::from(Direction::Left))
                    .ok()
                    .filter(|()| game.outcome() == Outcome::Playing)?;
                if game.player() == self.seat {
                    return Some(Play { game, tape: play.tape.clone() });
                }
            }
            None
        };
        (0..=play.tape.seed % MOST_FRAMES).rev().find_map(leave)
    }
}
