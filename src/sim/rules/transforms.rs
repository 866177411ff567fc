//! What a page turns its cell into, worked out ahead of time.

use enumset::EnumSet;

use super::Traits;
use crate::model::element::{Element, Property};
use crate::model::level::{Page, ReplaceRule};
use crate::sim::dir_mask::DirMask;

#[derive(Debug)]
pub(in crate::sim) enum Transform {
    Explode,
    Cell(Target),
    Area(Stamp),
}

/// An element that a change makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Target {
    Fixed(Element),
    /// What the cell has been carrying.
    Cargo,
    TriggerPlayer,
    TriggerElement,
    /// The element with the number that the trigger's value was.
    TriggerValue,
    TriggerScore,
    /// The same for the cell's own value, from before the change.
    OwnValue,
    OwnScore,
}

/// A change of up to 3 × 3 cells.
#[derive(Debug)]
pub(in crate::sim) struct Stamp {
    /// In reading order. The centre is always among them, and empty space around it never is.
    pub pieces: Vec<Piece>,
    pub overwrites: Overwrites,
    /// Nothing is written unless every piece fits.
    pub all_or_nothing: bool,
    /// The chance of each piece, if it is not certain.
    pub percent: Option<i32>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Piece {
    pub offset: DirMask,
    pub target: Target,
    /// These two go by the element as the page names it, not by what it stands for.
    pub is_player: bool,
    pub is_walkable: bool,
}

/// What a stamp may replace around its centre.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Overwrites {
    Nothing,
    /// A free cell, or an element with one of these properties.
    FreeOr(EnumSet<Property>),
    Destructible,
}

impl Transform {
    pub(super) fn of(page: &Page, owner: Element, traits: &[Traits]) -> Option<Self> {
        page.can_change.then(|| match owner {
            _ if page.explode => Self::Explode,
            _ if page.use_content => Self::Area(Stamp::of(page, owner, traits)),
            Element::DIAGONAL_GROWING | Element::DIAGONAL_SHRINKING => Self::Cell(Target::Cargo),
            _ => Self::Cell(Target::of(page.target, owner)),
        })
    }

    pub(super) fn reads_trigger(&self) -> bool {
        match self {
            Self::Explode => false,
            Self::Cell(target) => target.reads_trigger(),
            Self::Area(stamp) => stamp.pieces.iter().any(|piece| piece.target.reads_trigger()),
        }
    }
}

impl Target {
    fn of(named: Element, owner: Element) -> Self {
        match named {
            Element::TRIGGER_PLAYER => Self::TriggerPlayer,
            Element::TRIGGER_ELEMENT => Self::TriggerElement,
            Element::TRIGGER_CE_VALUE => Self::TriggerValue,
            Element::TRIGGER_CE_SCORE => Self::TriggerScore,
            Element::CURRENT_CE_VALUE => Self::OwnValue,
            Element::CURRENT_CE_SCORE => Self::OwnScore,
            _ => Self::Fixed(named.resolved(owner)),
        }
    }

    fn reads_trigger(self) -> bool {
        use Target::*;
        matches!(self, TriggerPlayer | TriggerElement | TriggerValue | TriggerScore)
    }
}

impl Stamp {
    fn of(page: &Page, owner: Element, traits: &[Traits]) -> Self {
        let drawn = DirMask::SQUARE.into_iter().zip(page.content.into_iter().flatten());
        let pieces = drawn
            .filter(|&(offset, named)| offset == DirMask::NONE || named != Element::EMPTY_SPACE)
            .map(|(offset, named)| Piece {
                offset,
                target: Target::of(named, owner),
                is_player: traits[named.index()].is(Property::Player),
                is_walkable: traits[named.index()].is(Property::Walkable),
            });
        Self {
            pieces: pieces.collect(),
            overwrites: match page.replace {
                ReplaceRule::Empty => Overwrites::FreeOr(EnumSet::empty()),
                ReplaceRule::Walkable => Overwrites::FreeOr(Property::Walkable.into()),
                ReplaceRule::Diggable => Overwrites::FreeOr(Property::Diggable.into()),
                ReplaceRule::Collectible => Overwrites::FreeOr(Property::Collectible.into()),
                ReplaceRule::Removable => {
                    Overwrites::FreeOr(Property::Diggable | Property::Collectible)
                }
                ReplaceRule::Destructible => Overwrites::Destructible,
                ReplaceRule::Other(_) => Overwrites::Nothing,
            },
            all_or_nothing: page.only_if_complete,
            percent: page.use_random_percent.then_some(page.random_percent.into()),
        }
    }
}
