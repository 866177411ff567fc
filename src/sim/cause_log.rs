//! Why cells change: the record behind `sim --explain`.

use std::sync::Arc;

use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::level::Event;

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

impl Cause {
    /// In words, with each element under its `name`.
    pub fn describe<'n>(self, name: impl Fn(Element) -> &'n str) -> String {
        match self {
            Self::Player => "the player's turn".to_owned(),
            Self::Mouse => "the mouse".to_owned(),
            Self::Turn { cell, element } => format!("the turn of {} at {cell}", name(element)),
            Self::Explosion { cell } => format!("the explosion at {cell}"),
            Self::Timer => "the level's clock".to_owned(),
            Self::Page { cell, element, page, event, trigger } => {
                let reason = match (event, trigger) {
                    (None, _) => "postponed until the end of its move".to_owned(),
                    (Some(Event::Delay), _) => "after its delay".to_owned(),
                    (Some(event), Some(trigger)) => {
                        format!("when {} {}", event.words(), name(trigger))
                    }
                    (Some(event), None) => format!("when {}", event.words()),
                };
                format!("page {page} of {} at {cell}, {reason}", name(element))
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

impl Effect {
    /// In words, with each element under its `name`.
    pub fn describe<'n>(self, name: impl Fn(Element) -> &'n str) -> String {
        match self {
            Self::Element { from, to } => format!("{} → {}", name(from), name(to)),
            Self::Value { from, to } => format!("CE value {from} → {to}"),
            Self::Score { from, to } => format!("CE score {from} → {to}"),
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
    /// The direct cause, then what caused that, and so on back to the first.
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

/// The changes of one frame, and the chain of causes that is running now.
#[derive(Clone, Debug, Default)]
pub(super) struct CauseLog {
    pub changes: Vec<Change>,
    chain: Option<Arc<Link>>,
}

impl CauseLog {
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
        // Play empties a cell before it fills it. Report the two steps as one change.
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
