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
        self.mapped(size, size, |pos| Pos::new(size.width - 1 - pos.x, pos.y))
    }

    /// The same for a room of `size` that has been flipped or turned, so that it has `new_size` and
    /// each cell lies at its `place`.
    pub fn mapped(&self, size: Size, new_size: Size, place: impl Fn(Pos) -> Pos) -> Self {
        let turn = |way: Direction| {
            let (from, to) = (place(Pos::default()), place(Pos::default().step(way)));
            Direction::ALL.into_iter().find(|&it| from.step(it) == to).unwrap_or(way)
        };
        let port = |port: Port| {
            let door = port.door(Rect::new(Pos::default(), size));
            door.map_or(port, |(cell, out)| Port::at(new_size, place(cell), turn(out)))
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

    /// The same with a wall around the room, whose `door` on each side is at this offset.
    pub fn walled_in(&self, door: impl Fn(Direction) -> i32) -> Self {
        let port = |port| match port {
            Port::Door(side, _) => Port::Door(side, door(side)),
            _ => port,
        };
        let mut moves = self.moves.clone();
        if let (Port::Door(side, at), false) = (self.from, moves.is_empty()) {
            moves.splice(
                1..1,
                [Move::Step(side.opposite())].into_iter().chain(along(side, at + 1 - door(side))),
            );
        }
        if let Some(Port::Door(side, at)) = self.to {
            moves.extend(along(side, door(side) - at - 1).chain([Move::Step(side)]));
        }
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
        let Pos { x, y } = rect.local(cell);
        let aside = at - if side.is_horizontal() { y } else { x };
        let mut moves = self.moves.clone();
        let after_entry = moves.len().min(1);
        moves.splice(after_entry..after_entry, along(side, aside));
        Some(moves)
    }
}

/// The steps for so many `cells` along `side`, to the right or down.
fn along(side: Direction, cells: i32) -> impl Iterator<Item = Move> {
    let forwards = if side.is_horizontal() { Direction::Down } else { Direction::Right };
    let way = if cells > 0 { forwards } else { forwards.opposite() };
    std::iter::repeat_n(Move::Step(way), cells.unsigned_abs() as usize)
}
