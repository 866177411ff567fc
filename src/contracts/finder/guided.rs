//! Following the designer's guides before searching.

use std::cell::Cell;

use super::{DeadEnd, Finder, HARD};
use crate::sim::Simulation;
use crate::solve::witness::Move;

/// How many positions along a guide the search starts from, where the guide leads elsewhere.
const RESTARTS: usize = 4;

/// The part of a guide that has come off.
#[derive(Default)]
struct Followed {
    moves: Vec<Move>,
    is_done: bool,
}

impl Finder<'_> {
    /// The moves from `game` to the end of the crossing, by a guide or else by search, and the
    /// effort of finding them.
    pub(super) fn lead_out(self, game: &Simulation) -> Result<(Vec<Move>, u32), DeadEnd> {
        let attempts = self.follow_guides(game);
        if let Some(done) = attempts.last().filter(|it| it.is_done) {
            return Ok((done.moves.clone(), HARD + 1));
        }
        let untidy = Self { is_tidy: false, ..self };
        if self.is_tidy && untidy.follow_guides(game).last().is_some_and(|it| it.is_done) {
            return Err(DeadEnd { closest: Box::new(game.clone()), was_fussy: true });
        }
        self.leave(game, self.budget(game)).or_else(|end| {
            let finished = attempts.iter().find_map(|it| self.finish(game, &it.moves));
            let was_fussy = end.was_fussy || (self.is_tidy && !attempts.is_empty());
            finished.map(|moves| (moves, HARD + 1)).ok_or(DeadEnd { was_fussy, ..end })
        })
    }

    /// How far each guide gets from `game`, up to the first that gets there.
    fn follow_guides(self, game: &Simulation) -> Vec<Followed> {
        let (Some(limits), Some(player)) = (self.limits, game.player()) else { return Vec::new() };
        let mut attempts = Vec::new();
        for moves in
            limits.guides.iter().filter_map(|it| it.moves_from(player, self.goal.site.rect))
        {
            // In a room that runs in a cycle, the guide began at some moment of it.
            let mut best = Followed::default();
            for frames in 0..limits.period.max(1) {
                let wait = (frames > 0).then_some(Move::Wait(frames));
                let followed = self.follow(game, wait.into_iter().chain(moves.iter().copied()));
                if followed.is_done {
                    attempts.push(followed);
                    return attempts;
                } else if followed.moves.len() > best.moves.len() {
                    best = followed;
                }
            }
            attempts.push(best);
        }
        attempts
    }

    fn follow(self, start: &Simulation, moves: impl Iterator<Item = Move>) -> Followed {
        let (mut game, mut followed) = (start.clone(), Followed::default());
        self.open_exit(&mut game);
        for step in moves {
            // A stray drop in a designer's solution does nothing, and must not enter the witness.
            if step == Move::Drop && !game.can_drop() {
                continue;
            }
            if followed.is_done || !self.play(&mut game, step, &Cell::new(false)) {
                break;
            }
            followed.moves.push(step);
            followed.is_done = self.is_done(&game, &Cell::new(false));
        }
        followed
    }

    /// Searches on from the end of `moves`, and then from some earlier positions.
    fn finish(self, start: &Simulation, moves: &[Move]) -> Option<Vec<Move>> {
        let stride = moves.len().div_ceil(RESTARTS).max(1);
        (1..moves.len() + 1).rev().step_by(stride).find_map(|count| {
            let mut game = start.clone();
            self.open_exit(&mut game);
            self.tools.play(&mut game, &moves[..count]).then_some(())?;
            let (rest, _) = self.leave(&game, self.budget(&game) / RESTARTS as u32).ok()?;
            Some([&moves[..count], &rest].concat())
        })
    }
}
