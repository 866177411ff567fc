//! The rooms that a designer draws, and the files that hold them.

pub(crate) mod artwork;
mod belts;
mod crossings;
mod declare;
mod definitions;
mod drawn;
mod envelopes;
mod family;
mod images;
mod legend;
mod library;
mod locks;
mod messages;
mod outline;
pub(crate) mod painted;
mod parse;
mod passage;
mod private;
mod symmetry;
mod walkthrough;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use belts::Belts;
pub(crate) use crossings::{Crossings, Opening};
pub(crate) use definitions::Definitions;
pub(crate) use legend::Legend;
pub(crate) use library::Library;
pub(crate) use locks::{Barriers, Parts, THRESHOLD};
pub(crate) use outline::{Outline, Port};
pub(crate) use parse::{Setter, appears, block_name, range, setting, words};
pub(crate) use passage::{gem_value, is_exit};
pub(crate) use private::Renumbering;
pub(crate) use symmetry::Orientation;
pub(crate) use walkthrough::{Begins, Walkthrough};

use crate::diag::{Diagnostic, Span, Spanned};
use crate::model::defaults::with_defaults;
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Size};
use crate::model::level::Envelope;
use crate::model::rng::Rng;

/// One item of a manifest's `chunks`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LibraryPath {
    pub path: Spanned<PathBuf>,
    /// The size of the chunks to cut a level into, where steel frames do not tell.
    pub grid: Option<Size>,
}

/// A room.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub name: String,
    /// Where its name stands, if it comes from text.
    pub span: Option<Span>,
    pub role: Role,
    pub weight: u32,
    /// Whether it may also appear flipped, if it says so itself.
    pub mirror: Option<bool>,
    pub rules: Rules,
    /// Where each of its keys is set.
    pub lines: BTreeMap<String, Span>,
    pub cells: Grid<Cell>,
    pub outline: Outline,
    /// How its cells lie, compared with its drawing.
    pub orientation: Orientation,
    /// The elements and groups that it declares, of which each copy has its own.
    pub private: Vec<Element>,
    pub messages: Vec<Message>,
    pub walkthroughs: Vec<Walkthrough>,
}

impl Chunk {
    /// The greatest weight.
    pub const MOST_WEIGHT: u32 = 1000;

    /// A path chunk that may appear anywhere.
    pub fn new(name: String, span: Option<Span>, cells: Grid<Cell>) -> Self {
        Self {
            name,
            span,
            role: Role::Path,
            weight: 1,
            mirror: None,
            rules: Rules::default(),
            lines: BTreeMap::new(),
            cells,
            outline: Outline::default(),
            orientation: Orientation::default(),
            private: Vec::new(),
            messages: Vec::new(),
            walkthroughs: Vec::new(),
        }
    }

    /// `fault` of one of its cells, as [`in_room`] words it.
    pub fn explain(&self, fault: Diagnostic) -> Diagnostic {
        in_room(fault, &self.name, self.span.as_ref())
    }

    pub fn check_one_player(&self) -> Result<(), Diagnostic> {
        check_one_player(&self.cells).map_err(|error| self.explain(error))
    }
}

/// The text that a room has for one of the envelopes that it draws.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub element: Element,
    pub envelope: Envelope,
    pub span: Span,
}

/// Where in a layout a chunk belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Role {
    /// Where the player begins.
    Start,
    /// On the path from the start to the exit, or off it.
    Path,
    /// Only off the path from the start to the exit.
    Side,
    /// Where the path ends.
    Exit,
}

with_defaults! {
    /// The conditions under which a layout may pick a chunk.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub(crate) struct Rules {
        /// The set's floors, from 1.
        pub floors: RangeInclusive<u32> = 1..=u32::MAX,
        /// The tower's rows, from 1 at the bottom.
        pub rows: RangeInclusive<u32> = 1..=u32::MAX,
        pub tags: BTreeSet<String>,
        pub appears: Appears = Appears::Often,
        /// The most copies on all floors together.
        pub run_limit: Option<u32>,
        pub difficulty: Option<u32>,
        /// Items that an earlier chunk on the path must give, besides the keys of this chunk's
        /// gates.
        pub needs: BTreeSet<String>,
        /// Items that it gives to later chunks on the path, besides its keys.
        pub gives: BTreeSet<String>,
        /// Whether every way to the exit has to pass its lock.
        pub chokepoint: bool,
        /// The doors between it and the room that has its key or lever.
        pub key_distance: Option<RangeInclusive<u32>>,
    }
}

impl Rules {
    /// Whether it says where its lock goes. Such a room appears exactly once.
    pub fn places_lock(&self) -> bool {
        self.chokepoint || self.key_distance.is_some()
    }

    fn settle_count(&mut self, appears: Appears) {
        self.appears = if self.places_lock() { Appears::ExactlyOnce } else { appears };
    }
}

/// How often one level may hold a chunk. A mirror image counts as the chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Appears {
    Often,
    AtMost(u32),
    ExactlyOnce,
}

impl Appears {
    /// The most copies in one level.
    pub fn limit(self) -> Option<u32> {
        match self {
            Self::Often => None,
            Self::AtMost(limit) => Some(limit),
            Self::ExactlyOnce => Some(1),
        }
    }
}

/// One cell of a drawing.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub fill: Fill,
    /// Its symbol in the chunk file.
    pub span: Option<Span>,
    /// Set where a stitched map may join this room to another. The cell itself is empty.
    pub connector: Option<Connector>,
}

impl Cell {
    /// A cell of `element` that no file draws.
    pub fn of(element: Element) -> Self {
        Self { fill: Fill::One(element), span: None, connector: None }
    }
}

/// A male connector joins a female one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Connector {
    #[strum(serialize = "male_connector")]
    Male,
    #[strum(serialize = "female_connector")]
    Female,
}

/// What a cell holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fill {
    One(Element),
    /// One of two or more elements, drawn by weight.
    Weighted(Arc<[(Element, u32)]>),
}

impl Fill {
    /// Every element that it can turn out to be.
    pub fn choices(&self) -> impl Iterator<Item = Element> + Clone {
        let (one, weighted) = match self {
            Self::One(element) => (Some(*element), &[][..]),
            Self::Weighted(choices) => (None, &choices[..]),
        };
        one.into_iter().chain(weighted.iter().map(|(element, _)| *element))
    }

    pub fn draw(&self, rng: &mut Rng) -> Element {
        match self {
            Self::One(element) => *element,
            Self::Weighted(choices) => {
                let drawn = rng.weighted(choices.iter(), |(_, weight)| *weight);
                drawn.map_or(Element::EMPTY_SPACE, |(element, _)| *element)
            }
        }
    }

    /// The same with `change` applied to each element.
    pub fn map(&self, change: impl Fn(Element) -> Element) -> Self {
        match self {
            Self::One(element) => Self::One(change(*element)),
            Self::Weighted(choices) => Self::Weighted(
                choices.iter().map(|&(element, weight)| (change(element), weight)).collect(),
            ),
        }
    }

    pub fn is_player(&self) -> bool {
        matches!(self, Self::One(element) if element.has(Property::Player))
    }
}

impl std::fmt::Display for Fill {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let tokens: Vec<_> = self.choices().map(Element::token).collect();
        f.write_str(&tokens.join(" or "))
    }
}

/// Checks that a room of `cells` has one player at most.
pub(crate) fn check_one_player(cells: &Grid<Cell>) -> Result<(), Diagnostic> {
    let second = cells.iter().filter(|(_, cell)| cell.fill.is_player()).nth(1);
    second.map_or(Ok(()), |(pos, Cell { fill, span, .. })| {
        let message = format!("the `{fill}` at {pos} is a second player");
        Err(Diagnostic::error(message)
            .maybe_at(span.as_ref())
            .hint("a compiled level is for one player, so remove all but one"))
    })
}

/// `fault` of a cell of the room `name`, at the room's `span` if the cell has none.
pub(crate) fn in_room(fault: Diagnostic, name: &str, span: Option<&Span>) -> Diagnostic {
    let span = fault.span.clone().or(span.cloned());
    fault.maybe_at(span.as_ref()).note(format!("it is in `{name}`"))
}
