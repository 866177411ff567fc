//! The error for a level that uses something which is not simulated.

use crate::diag::{Diagnostic, Error};
use crate::model::element::Element;
use crate::model::grid::Pos;

/// The level has reached something that is not simulated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// What is not simulated.
    pub what: Unsupported,
    /// The cell in which it happened, unless it concerns the whole level.
    pub cell: Option<Pos>,
    /// The frame in which it happened; 0 is before the first.
    pub frame: u32,
}

/// The things that are not simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// The level is for one of the other engines inside the game.
    #[error("a level for an engine other than the game's own")]
    OtherEngine,
    /// The playfield is empty or larger than the game's.
    #[error("a playfield that is empty or larger than 128 × 128")]
    Size,
    /// A setting, by its name in the text form.
    #[error("the setting `{0}`")]
    Setting(&'static str),
    /// A setting of game 4.4.2 in a level for older games, which ignore it.
    #[error("the setting `{0}` under the rules of a game before 4.4.2, which ignores it")]
    NewerSetting(&'static str),
    /// A field from a newer game: its element, unless it is the level's, and its tag.
    #[error("the unknown field {1}{of}, which may change the play in a newer game", of = of(*.0))]
    UnknownField(Option<Element>, u8),
    /// A chunk from a newer game.
    #[error("the unknown chunk {}, which may change the play in a newer game", .0.escape_ascii())]
    UnknownChunk([u8; 4]),
    /// A number that the editor does not offer, in the named property of an element.
    #[error("the unknown {1} of `{0}`")]
    UnknownOption(Element, &'static str),
    /// One frame has more than ten million events that pages answer.
    #[error("an avalanche of events that would hang the game")]
    Avalanche,
    /// A player steps out of the others' sight just after the camera was switched. Whether the game
    /// allows that depends on its scrolling, and so on the user's setup.
    #[error("a step out of the team's sight while the camera changes")]
    Camera,
    /// The game itself reads or writes outside its tables here, so nobody knows what follows.
    #[error("`{0}` {1}, which the game leaves undefined")]
    Undefined(Element, &'static str),
}

fn of(owner: Option<Element>) -> String {
    owner.map_or(String::new(), |owner| format!(" of `{owner}`"))
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot simulate {}", self.what)?;
        match self.cell {
            Some(cell) => write!(f, " (cell {cell}, frame {})", self.frame),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<Refusal> for Diagnostic {
    fn from(refusal: Refusal) -> Self {
        let error = Self::error(refusal.to_string());
        match refusal.what {
            Unsupported::Setting(_) | Unsupported::NewerSetting(_) => error.hint("turn it off"),
            Unsupported::UnknownField(..) | Unsupported::UnknownChunk(_) => {
                error.hint("remove its `unknown` line from the level's text form")
            }
            _ => error,
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Diagnostic::from(refusal).into()
    }
}
