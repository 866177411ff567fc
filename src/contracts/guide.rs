//! The moves that a designer has given for a room.

use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::solve::witness::Move;
use crate::source::chunk::Port;

/// One passage through a room. Nothing is taken on trust: it is only what a search tries first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Guide {
    pub from: Port,
    /// None if it stops inside the room.
    pub to: Option<Port>,
    /// From the step into the room up to, but without, the step out of it.
    pub moves: Vec<Move>,
}

impl Guide {
    /// The same for the mirror image of a room of `size`.
    pub fn mirrored(&self, size: Size) -> Self {
        let turn = |way: Direction| if way.is_horizontal() { way.opposite() } else { way };
        let port = |port| match port {
            Port::Door(side, at) if side.is_horizontal() => Port::Door(side.opposite(), at),
            Port::Door(side, at) => Port::Door(side, size.width - 1 - at),
            Port::Start | Port::Exit => port,
        };
        let step = |&step: &Move| match step {
            Move::Step(way) => Move::Step(turn(way)),
            Move::Press(way) => Move::Press(turn(way)),
            Move::Snap(way) => Move::Snap(turn(way)),
            Move::Drop | Move::Wait(_) => step,
        };
        let moves = self.moves.iter().map(step).collect();
        Self { from: port(self.from), to: self.to.map(port), moves }
    }

    /// Its moves for a player at `player`, who may stand before another cell of the same side of
    /// the room at `rect`. None if the player is somewhere else.
    pub(super) fn moves_from(&self, player: Pos, rect: Rect) -> Option<Vec<Move>> {
        let Port::Door(side, at) = self.from else {
            return rect.contains(player).then(|| self.moves.clone());
        };
        let cell = player.step(side.opposite());
        (!rect.contains(player) && rect.contains(cell)).then_some(())?;
        let (aside, forwards) = match side.is_horizontal() {
            true => (at - rect.local(cell).y, Direction::Down),
            false => (at - rect.local(cell).x, Direction::Right),
        };
        let along = Move::Step(if aside > 0 { forwards } else { forwards.opposite() });
        let mut moves = self.moves.clone();
        let after_entry = moves.len().min(1);
        moves.splice(after_entry..after_entry, vec![along; aside.unsigned_abs() as usize]);
        Some(moves)
    }
}
