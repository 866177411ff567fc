//! What the rest of the compiler asks of a level's machine, whatever layout that builds.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;

use super::woken::Check;
use crate::backend::Machine;
use crate::diag::Diagnostic;
use crate::map::Map;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos};
use crate::model::level::Level;
use crate::source::chunk::{Cell, Chunk};

/// A machine, with what it is compiled to build.
pub(crate) trait Program: Any + Debug + Send + Sync {
    fn machine(&self) -> &Machine;

    fn chooser(&self) -> Chooser;

    /// What starts the plays of `level`, which is what the game will read from the file.
    fn check(&self, level: Level) -> Result<Box<dyn Check<'_> + '_>, Diagnostic>;

    /// The elements that it makes from their numbers, so that the level need not name them.
    fn made(&self) -> Vec<Element>;

    /// The draws that are worst for the gems and for the clock. With `covering`, also enough others
    /// to meet each room and each doubt. None where only seeds can bring its draws about.
    fn hard_draws(&self, _covering: bool) -> Vec<Possible> {
        Vec::new()
    }

    /// All its draws, unless there are more than `most` or only seeds can bring them about.
    fn all_draws(&self, _most: usize) -> Option<Vec<Possible>> {
        None
    }

    /// The rooms that it draws from.
    fn rooms(&self) -> Vec<Chunk>;

    /// The room and the cell that `pos` of the level shows, if that is the same in every play.
    fn source_of(&self, _pos: Pos) -> Option<(String, Cell)> {
        None
    }

    /// What so many plays are likely to hold, if it can tell without them.
    fn forecast(&self, _plays: usize) -> Option<Forecast> {
        None
    }
}

/// Who settles the rooms of a play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    Compiler,
    Game,
    Player,
}

/// One draw that a machine can make.
pub(crate) struct Possible {
    /// The play area, whose weighted cells are not drawn yet.
    pub cells: Grid<Cell>,
    pub map: Map,
    /// What its exit asks for.
    pub gems: u16,
    /// A note that tells the designer which draw it is, if there are others.
    pub note: Option<String>,
}

pub(crate) struct Forecast {
    /// Each chunk's weight, and its copies in all the plays together.
    pub chunks: BTreeMap<String, (u32, f64)>,
    /// How many ways to the exit there are.
    pub ways: u64,
}
