//! The reasons why a level has no proof, in the designer's terms.

use std::fmt;
use std::path::Path;

use super::carried::Demand;
use crate::contracts::{Channel, Contract, Doubt, Miss, Outlet, Tamed, loose_signals};
use crate::diag::{Diagnostic, Span};
use crate::model::element::{Element, Property};
use crate::model::grid::Pos;
use crate::model::sorted::Order;
use crate::source::chunk::{Chunk, Port};

/// One reason why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    /// The room at fault, if it is one.
    pub chunk: Option<String>,
    pub reason: GapReason,
    /// Where the source draws the cell at fault, or else names the room.
    pub span: Option<Span>,
}

/// The texts are sentences about a room.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GapReason {
    /// The way ends in it, or does not see to what the exit waits for in it.
    Blocked(String),
    Doubt(String),
    Leak(String),
    Link(String),
    Gems {
        sure: u32,
        needed: u32,
    },
    Share,
    Time,
    NoRoute,
    PlayerChooses,
    /// It has no rooms, and the generator has a part in the tape.
    Luck,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use GapReason::*;
        self.chunk.iter().try_for_each(|chunk| write!(f, "`{chunk}`: "))?;
        match &self.reason {
            Blocked(text) | Doubt(text) | Leak(text) | Link(text) => f.write_str(text),
            Gems { sure, needed } => {
                write!(f, "the way is only sure to yield {sure} of the {needed} gems")
            }
            Share => f.write_str("the way alone is not sure to yield its share of the gems"),
            Time => f.write_str("the slowest way is not sure to be in time"),
            NoRoute => f.write_str("the rooms' crossings do not join up to a way"),
            PlayerChooses => f.write_str("the player chooses the rooms"),
            Luck => f.write_str("the game's generator has a part in its solution"),
        }?;
        self.span.iter().try_for_each(|span| {
            let file = Path::new(span.source().name()).file_name().unwrap_or_default();
            write!(f, " ({}:{}:{})", file.display(), span.line(), span.column())
        })
    }
}

impl Gap {
    pub fn general(reason: GapReason) -> Self {
        Self { chunk: None, reason, span: None }
    }

    /// `diagnostic` with it as a note, and with its cell.
    pub fn explain(&self, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.note(Self { span: None, ..self.clone() }.to_string());
        match (&self.span, &diagnostic.span) {
            (Some(span), Some(_)) => diagnostic.related(span, "this cell"),
            (Some(span), None) => diagnostic.at(span),
            (None, _) => diagnostic,
        }
    }

    /// `gaps` in order, and one of each kind for each room.
    pub fn tidied(gaps: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut gaps = Vec::from_iter(gaps);
        gaps.order_by(|a, b| (&a.chunk, &a.reason).cmp(&(&b.chunk, &b.reason)));
        gaps.dedup_by_key(|it| (it.chunk.clone(), std::mem::discriminant(&it.reason)));
        gaps
    }
}

/// What a route that yields `sure` gems in `time` lacks.
pub(crate) fn shortfall(sure: u32, time: u32, demand: Demand) -> impl Iterator<Item = Gap> {
    let gems = (sure < demand.needed).then_some(GapReason::Gems { sure, needed: demand.needed });
    let time = demand.time.is_some_and(|limit| time > limit).then_some(GapReason::Time);
    gems.into_iter().chain(time).map(Gap::general)
}

/// A room that gaps are about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub chunk: &'a Chunk,
    pub contract: &'a Contract,
}

impl Subject<'_> {
    fn gap(self, reason: GapReason, cell: Option<Pos>) -> Gap {
        let span = cell.and_then(|pos| self.chunk.cells.get(pos)?.span.as_ref());
        Gap {
            chunk: Some(self.chunk.name.clone()),
            reason,
            span: span.or(self.chunk.span.as_ref()).cloned(),
        }
    }

    /// Where the designer has drawn the cell at `pos`.
    fn drawn(self, pos: Pos) -> Pos {
        let wall = i32::from(self.chunk.outline.is_walled_in);
        self.chunk.orientation.drawn_pos(pos, self.chunk.cells.size()).offset(-wall, -wall)
    }

    fn origin(self, element: Element) -> Option<Pos> {
        let mut all = self.contract.origins.iter();
        all.find(|(it, _)| it.undirected() == element.undirected()).map(|(_, &pos)| pos)
    }

    /// Such as "the rock at 4,7".
    fn name(self, element: Element, cell: Option<Pos>) -> String {
        let place = cell.map_or(String::new(), |pos| format!(" at {}", self.drawn(pos)));
        format!("the {}{place}", self.contract.name_of(element))
    }

    pub fn doubt(self, doubt: Doubt) -> Gap {
        self.doubt_at(doubt, doubt.element().and_then(|it| self.origin(it)))
    }

    pub fn doubt_at(self, doubt: Doubt, cell: Option<Pos>) -> Gap {
        let name = doubt.element().map(|it| self.name(it, cell)).unwrap_or_default();
        self.gap(GapReason::Doubt(doubt.explain(&name)), cell)
    }

    pub fn roamed_by(self, Tamed { creature, name, cell }: &Tamed) -> Gap {
        let name = name.as_ref().map_or(creature.to_string(), |name| format!("`{name}`"));
        let text =
            Doubt::Creature(*creature).explain(&format!("the {name} at {}", self.drawn(*cell)));
        self.gap(GapReason::Doubt(text), Some(*cell))
    }

    /// Something can pass out of it and into the room `into`, or else into whatever lies there.
    pub fn leak(self, Outlet { element, cell, .. }: Outlet, into: Option<&Chunk>) -> Gap {
        let cells = self.chunk.cells.iter();
        let alike = cells
            .filter(|(_, it)| it.fill.choices().any(|it| it.undirected() == element.undirected()));
        let nearest =
            alike.map(|it| it.0).min_by_key(|it| it.x.abs_diff(cell.x) + it.y.abs_diff(cell.y));
        let origin = nearest.or(self.origin(element)).filter(|_| !element.has(Property::Player));
        let name = match element.has(Property::Player) {
            true => "the player".to_owned(),
            false => self.name(element, origin),
        };
        let into = into.map_or("what lies beyond".to_owned(), |it| format!("`{}`", it.name));
        let text =
            format!("{name} can get through the border at {} and into {into}", self.drawn(cell));
        self.gap(GapReason::Leak(text), origin.or(Some(cell)))
    }

    /// It hears `channel` from the room `sender`.
    pub fn link(self, channel: Channel, sender: &Chunk) -> Gap {
        let element = self.contract.signals.ears[&channel];
        let cell = self.origin(element);
        let text =
            format!("{} reacts to what happens in `{}`", self.name(element, cell), sender.name);
        self.gap(GapReason::Link(text), cell)
    }

    /// What `sender` can set off in it that their contracts do not cover.
    pub fn link_from(self, sender: Self) -> Option<Gap> {
        let loose = loose_signals((sender.chunk, sender.contract), (self.chunk, self.contract));
        let channel = loose.into_iter().find(|channel| !channel.is_private_to(self.chunk))?;
        Some(self.link(channel, sender.chunk))
    }

    /// The route does not see to its `condition`.
    pub fn unmet(self, condition: Element) -> Gap {
        let cell = self.origin(condition);
        let text =
            format!("the exit waits for {}, and no way sees to that", self.name(condition, cell));
        self.gap(GapReason::Blocked(text), cell)
    }

    pub fn blocked(self, miss: Miss) -> Gap {
        if let Some(condition) = self.contract.condition.filter(|_| miss.is_for_condition) {
            return self.unmet(condition);
        }
        self.stopped(miss.element, miss.cell)
    }

    pub fn stopped(self, element: Element, cell: Pos) -> Gap {
        let text = format!("the player is stopped at {}", self.name(element, Some(cell)));
        self.gap(GapReason::Blocked(text), Some(cell))
    }

    pub fn lacking(self, item: &str) -> Gap {
        self.gap(GapReason::Blocked(format!("the player comes to it without {item}")), None)
    }

    /// It is a `doubt` that no one element is to blame for.
    pub fn remark(self, doubt: &str) -> Gap {
        self.gap(GapReason::Doubt(doubt.to_owned()), None)
    }

    /// The room before it is left in a way that `door` does not take.
    pub fn unreached(self, door: Port) -> Gap {
        let cell = door.door(self.chunk.cells.rect()).map(|it| it.0);
        self.gap(GapReason::Blocked("the player cannot get a hold in its door".to_owned()), cell)
    }
}
