//! Turns pushes into the player's single steps.

use super::board::Board;
use super::{Push, after};
use crate::model::grid::{Direction, Pos};

/// The steps that make `pushes`, and clear each soft cell before an object goes there. None if a
/// one-way port is in the way of that.
pub(super) fn steps(board: &Board, pushes: &[Push]) -> Option<Vec<Direction>> {
    let mut positions = vec![board.start.clone()];
    for &push in pushes {
        positions.push(after(positions.last()?, push));
    }
    // A cell is cleared at the last chance before it is needed.
    let mut to_clear = vec![Vec::new(); pushes.len()];
    for (index, push) in pushes.iter().enumerate() {
        let cell = push.object.step(push.way);
        if board.is_soft(cell) && !to_clear.iter().flatten().any(|&it| it == cell) {
            let mut earlier = positions[..=index].iter();
            let chance =
                earlier.rposition(|it| board.walk(it.player, &it.objects).reaches(cell))?;
            to_clear[chance].push(cell);
        }
    }

    let mut walker = Pusher { board, trail: vec![board.start.player] };
    for ((push, position), cells) in pushes.iter().zip(&positions).zip(to_clear) {
        for cell in cells {
            if !walker.trail.contains(&cell) {
                walker.go(cell, &position.objects)?;
            }
        }
        walker.go(push.object.step(push.way.opposite()), &position.objects)?;
        walker.trail.push(push.object);
    }
    let heading = |pair: &[Pos]| {
        let delta = ((pair[1].x - pair[0].x).signum(), (pair[1].y - pair[0].y).signum());
        Direction::ALL.into_iter().find(|way| way.delta() == delta)
    };
    walker.trail.windows(2).map(heading).collect()
}

struct Pusher<'a> {
    board: &'a Board,
    /// The cells in which the player has stood, in order.
    trail: Vec<Pos>,
}

impl Pusher<'_> {
    fn go(&mut self, goal: Pos, objects: &[Pos]) -> Option<()> {
        let (player, known) = (*self.trail.last()?, self.trail.len());
        let careful = self.board.walk_carefully(player, objects, goal);
        let flood = if careful.reaches(goal) { careful } else { self.board.walk(player, objects) };
        let mut cell = goal;
        while cell != player {
            self.trail.push(cell);
            cell = flood.route(cell)?.from;
        }
        self.trail[known..].reverse();
        Some(())
    }
}
