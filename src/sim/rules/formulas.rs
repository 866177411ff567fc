//! The "next to" pages of a CE that only calculates, flattened into one list of terms a side.

use super::{Number, PageId, Rules};
use crate::model::element::Element;
use crate::model::level::{Event, Operator};
use crate::sim::way::Way;

/// What a CE does in its turn, for each side that it watches, in the game's order.
#[derive(Debug)]
pub(in crate::sim) struct Formula(pub Box<[(Way, Box<[Term]>)]>);

/// One page of a [`Formula`].
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Term {
    pub page: PageId,
    /// The element or group that the neighbour has to be, if any.
    pub beside: Option<Element>,
    /// Whether it works out the score, and not the value.
    pub of_score: bool,
    pub operator: Operator,
    pub input: Input,
    /// Somebody listens for the result getting zero.
    pub loud_at_zero: bool,
}

/// A number that can be read without any effect.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Input {
    Fixed(i32),
    OwnValue,
    OwnScore,
    ScoreOf(Element),
    Neighbour,
}

impl Formula {
    /// `None` unless `owner` has "next to" pages, and all of them are sums of such numbers.
    pub(super) fn of(owner: Element, rules: &Rules) -> Option<Self> {
        let watched = rules.of(owner).watched_sides;
        let terms = |way: Way| {
            let reactions = rules.reactions(owner, Event::NextTo, way.back()).iter();
            let terms = reactions.map(|reaction| {
                let (sum, page) = (reaction.sum?, &rules.pages[usize::from(reaction.page)]);
                Some(Term {
                    page: page.id,
                    beside: Some(page.trigger).filter(|&it| it != Element::ANY_ELEMENT),
                    of_score: sum.of_score,
                    operator: sum.operator,
                    input: match sum.number {
                        Number::Fixed(number) => Input::Fixed(number),
                        Number::OwnValue => Input::OwnValue,
                        Number::ScoreOf(element) if element == owner => Input::OwnScore,
                        Number::ScoreOf(element) => Input::ScoreOf(element),
                        Number::TriggerElement => Input::Neighbour,
                        _ => return None,
                    },
                    loud_at_zero: sum.loud_at_zero,
                })
            });
            Some((way, terms.collect::<Option<_>>()?))
        };
        let ways = Way::AROUND.into_iter().filter(|way| watched.meets(way.back()));
        ways.map(terms).collect::<Option<_>>().map(Self).filter(|it| !it.0.is_empty())
    }
}
