//! Why cells change: the record behind `sim --explain`.

use std::fmt;
use std::sync::Arc;

use crate::element::Element;
use crate::grid::Pos;
use crate::level::{Event, EventKind};

/// One link in the chain that leads to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The player's turn.
    Player,
    /// The mouse.
    Mouse,
    /// An element's turn, in which it falls, moves, grows or counts down.
    Turn {
        /// Its cell.
        cell: Pos,
        /// The element.
        element: Element,
    },
    /// An explosion starts, spreads or ends.
    Explosion {
        /// Its cell.
        cell: Pos,
    },
    /// One of the level's timers runs out, or the level ends.
    Timer,
    /// A CE's page runs.
    Page {
        /// The cell that it runs in.
        cell: Pos,
        /// The CE.
        element: Element,
        /// Which of its pages, counted from 1 as in the editor.
        page: usize,
        /// What set it off; nothing for a page that had to wait until the CE finished a move.
        event: Option<Event>,
        /// The element that an indirect event happened to.
        trigger: Option<Element>,
    },
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Player => write!(f, "the player's turn"),
            Self::Mouse => write!(f, "the mouse"),
            Self::Turn { cell, element } => write!(f, "the turn of {element} at {cell}"),
            Self::Explosion { cell } => write!(f, "the explosion at {cell}"),
            Self::Timer => write!(f, "the level's clock"),
            Self::Page { cell, element, page, event, trigger } => {
                write!(f, "page {page} of {element} at {cell}, ")?;
                match (event, trigger) {
                    (None, _) => write!(f, "postponed during its move"),
                    (Some(event), Some(trigger)) if event.kind() == EventKind::Indirect => {
                        write!(f, "when {} {trigger}", event.words())
                    }
                    (Some(event), _) => write!(f, "when {}", event.words()),
                }
            }
        }
    }
}

/// What happened to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// One element replaced another, or a page renewed the same one.
    Element {
        /// The one before.
        from: Element,
        /// The one after.
        to: Element,
    },
    /// An action changed its CE value.
    Value {
        /// The value before.
        from: i32,
        /// The value after.
        to: i32,
    },
    /// An action that ran in it changed its CE's score.
    Score {
        /// The score before.
        from: i32,
        /// The score after.
        to: i32,
    },
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Element { from, to } => write!(f, "{from} → {to}"),
            Self::Value { from, to } => write!(f, "CE value {from} → {to}"),
            Self::Score { from, to } => write!(f, "CE score {from} → {to}"),
        }
    }
}

/// Something that happened to a cell, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The cell.
    pub cell: Pos,
    /// What happened.
    pub effect: Effect,
    chain: Option<Arc<Link>>,
}

impl Change {
    /// The direct cause, then what caused that, and so on back to somebody's turn.
    pub fn causes(&self) -> impl Iterator<Item = Cause> {
        std::iter::successors(self.chain.as_deref(), |link| link.outer.as_deref())
            .map(|link| link.cause)
    }
}

#[derive(Debug)]
struct Link {
    cause: Cause,
    outer: Option<Arc<Link>>,
}

/// The changes of one frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Story {
    pub changes: Vec<Change>,
    chain: Option<Arc<Link>>,
}

impl Story {
    pub fn begin(&mut self, cause: Cause) {
        self.chain = None;
        self.enter(cause);
    }

    pub fn enter(&mut self, cause: Cause) {
        self.chain = Some(Arc::new(Link { cause, outer: self.chain.take() }));
    }

    pub fn leave(&mut self) {
        self.chain = self.chain.take().and_then(|link| link.outer.clone());
    }

    pub fn record(&mut self, cell: Pos, effect: Effect) {
        // Play empties a cell before it fills it. That is one change to a reader.
        if let Some(last) = self.changes.last_mut()
            && last.cell == cell
            && last.chain.as_ref().map(Arc::as_ptr) == self.chain.as_ref().map(Arc::as_ptr)
            && let (Effect::Element { to, .. }, Effect::Element { to: new, .. }) =
                (&mut last.effect, effect)
        {
            *to = new;
        } else {
            self.changes.push(Change { cell, effect, chain: self.chain.clone() });
        }
    }
}
