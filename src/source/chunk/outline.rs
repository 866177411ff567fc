//! The shape of a room, and the places by which the player comes and goes.

use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::sorted::VecSet;

/// What a layout knows of a room's edge. By default the room fills its rectangle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Outline {
    /// The cells of its rectangle that are not its own.
    pub outside: VecSet<Pos>,
    /// The cells by which it is joined to other rooms, each with the way out.
    pub doorways: Vec<(Pos, Direction)>,
    /// Whether a wall has been put around its drawing.
    pub is_walled_in: bool,
}

impl Outline {
    /// Whether `pos` belongs to a room of this outline that lies at `rect`.
    pub fn holds(&self, rect: Rect, pos: Pos) -> bool {
        rect.contains(pos) && !self.outside.contains(&rect.local(pos))
    }
}

/// Where a walk through a room begins or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Port {
    /// The player's cell.
    Start,
    /// An exit.
    Exit,
    /// The border cell on a side, counted from the top or the left.
    Door(Direction, i32),
    /// A cell of the outline that is not on the border of the rectangle, and the way out of it.
    Inset(Direction, Pos),
}

impl Port {
    /// The door that leads `out` of `cell`, in a room of `size`.
    pub fn at(size: Size, cell: Pos, out: Direction) -> Self {
        let offset = if out.is_horizontal() { cell.y } else { cell.x };
        if size.border(out, offset) == cell {
            Self::Door(out, offset)
        } else {
            Self::Inset(out, cell)
        }
    }

    pub fn side(self) -> Option<Direction> {
        match self {
            Self::Door(side, _) | Self::Inset(side, _) => Some(side),
            Self::Start | Self::Exit => None,
        }
    }

    /// The cell of a door in the room at `rect`, and the way out of it.
    pub fn door(self, rect: Rect) -> Option<(Pos, Direction)> {
        match self {
            Self::Door(out, offset) => Some((rect.at(rect.size.border(out, offset)), out)),
            Self::Inset(out, cell) => Some((rect.at(cell), out)),
            Self::Start | Self::Exit => None,
        }
    }
}

impl std::fmt::Display for Port {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Start => f.write_str("the player"),
            Self::Exit => f.write_str("the exit"),
            Self::Door(Direction::Up, at) => write!(f, "the top opening in column {}", at + 1),
            Self::Door(Direction::Down, at) => write!(f, "the bottom opening in column {}", at + 1),
            Self::Door(side, at) => write!(f, "the {side} opening in row {}", at + 1),
            Self::Inset(_, Pos { x, y }) => {
                write!(f, "the opening in column {}, row {}", x + 1, y + 1)
            }
        }
    }
}
