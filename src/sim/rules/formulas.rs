//! The "next to" pages of a CE that only does arithmetic, flattened into one list of terms for each
//! side.

use super::{Number, PageId, Rules};
use crate::model::element::Element;
use crate::model::level::{Event, Operator};
use crate::sim::dir_mask::DirMask;

/// What a CE does in its turn, for each side that it watches, in the game's order.
#[derive(Debug)]
pub(in crate::sim) struct Formula(pub Box<[(DirMask, Box<[Term]>)]>);

/// One page of a [`Formula`].
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Term {
    pub page: PageId,
    /// The element or group that the neighbour has to be, if any.
    pub beside: Option<Element>,
    /// Whether the term sets the CE score, and not the CE value.
    pub of_score: bool,
    pub operator: Operator,
    pub input: Input,
    /// Whether some page listens for the result reaching zero.
    pub zero_has_listeners: bool,
}

/// A number that can be read without side effects.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Input {
    Fixed(i32),
    OwnValue,
    OwnScore,
    ScoreOf(Element),
    Neighbour,
}

impl Formula {
    /// `None` unless `owner` has "next to" pages, and all of them only do arithmetic on an
    /// [`Input`].
    pub(super) fn of(owner: Element, rules: &Rules) -> Option<Self> {
        let watched = rules.of(owner).watched_sides;
        let terms = |dir: DirMask| {
            let reactions = rules.reactions(owner, Event::NextTo, dir.opposite()).iter();
            let terms = reactions.map(|reaction| {
                let (arithmetic, page) =
                    (reaction.arithmetic?, &rules.pages[usize::from(reaction.page)]);
                Some(Term {
                    page: page.id,
                    beside: Some(page.trigger).filter(|&it| it != Element::ANY_ELEMENT),
                    of_score: arithmetic.of_score,
                    operator: arithmetic.operator,
                    input: match arithmetic.number {
                        Number::Fixed(number) => Input::Fixed(number),
                        Number::OwnValue => Input::OwnValue,
                        Number::ScoreOf(element) if element == owner => Input::OwnScore,
                        Number::ScoreOf(element) => Input::ScoreOf(element),
                        Number::TriggerElement => Input::Neighbour,
                        _ => return None,
                    },
                    zero_has_listeners: arithmetic.zero_has_listeners,
                })
            });
            Some((dir, terms.collect::<Option<_>>()?))
        };
        let dirs = DirMask::AROUND.into_iter().filter(|dir| watched.intersects(dir.opposite()));
        dirs.map(terms).collect::<Option<_>>().map(Self).filter(|it| !it.0.is_empty())
    }
}
