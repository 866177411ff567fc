//! A room without a map around it, in a form that is the same for every layout.

use std::borrow::Cow;

use super::dungeon::Dungeon;
use crate::diag::{Diagnostics, Error};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos};
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Definitions};

/// How a designer gives a room. A name that several have means the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Form {
    Chunk,
    Painted,
    Layout,
    Wave,
}

/// What a floor makes of a room in its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Appears,
    /// A rule keeps it from this floor.
    LeftOut,
    /// A chunk that is no room for this floor's layout.
    Misfit,
}

impl Presence {
    pub fn of(appears: bool) -> Self {
        if appears { Self::Appears } else { Self::LeftOut }
    }
}

/// Makes one copy of a room, with its doors open.
pub(crate) type Furnish<'a> =
    Box<dyn Fn(&mut Rng, &mut Diagnostics) -> Result<Furnished, Error> + 'a>;

/// A room in the files of one floor.
pub(crate) struct LoneRoom<'a> {
    pub form: Form,
    /// Its name, its rules and its cells, as its file gives them.
    pub drawing: Cow<'a, Chunk>,
    pub is_built_in: bool,
    pub presence: Presence,
    /// What the layout uses it as, such as `path` or `combat layout`.
    pub purpose: String,
    /// What else decides where it appears or what it holds, in words.
    pub facts: Vec<String>,
    /// None for a chunk that is copied as it is drawn, with its own walls and openings.
    pub furnish: Option<Furnish<'a>>,
}

impl<'a> LoneRoom<'a> {
    pub fn of_chunk(chunk: &'a Chunk, presence: Presence) -> Self {
        Self {
            form: Form::Chunk,
            drawing: Cow::Borrowed(chunk),
            is_built_in: false,
            presence,
            purpose: chunk.role.to_string(),
            facts: Vec::new(),
            furnish: None,
        }
    }
}

/// One copy of a room, as its layout would place it.
pub(crate) struct Furnished {
    pub cells: Cells,
    /// The cells of its doors, each with the way out. The earlier are the more usual ways in.
    pub doors: Vec<(Pos, Direction)>,
    /// What a path outside it is made of.
    pub path: Element,
    /// What lies between the rooms of a map.
    pub outside: Element,
}

pub(crate) enum Cells {
    /// `None` outside the room.
    Elements(Grid<Option<Element>>, Definitions),
    /// The backend has yet to give them their elements.
    Tiles(Box<Dungeon>),
}
