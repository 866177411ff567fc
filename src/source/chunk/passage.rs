//! What a drawn cell is to the player, however its weighted choices and groups come out.

use super::{Definitions, Fill};
use crate::model::element::Element;
use crate::model::passage::{Ground, Passage, leads_out};

impl Fill {
    /// Every element that it can be in play: its choices, with groups replaced by their members.
    pub fn outcomes(&self, definitions: &Definitions) -> impl Iterator<Item = Element> {
        self.choices().flat_map(|choice| definitions.outcomes(choice))
    }

    /// Whether it is sure to stay in the way unless it is blown up.
    pub fn is_wall(&self, definitions: &Definitions) -> bool {
        self.outcomes(definitions).all(|element| {
            let custom = definitions.custom(element);
            matches!(Passage::of(element, custom).ground, Ground::Solid | Ground::Brittle)
                && custom.is_none_or(|it| it.pages.iter().all(|page| !page.can_change))
        })
    }

    /// The passage that a walking player can count on; none if some draw is in the way.
    /// All that is walked over, dug or waited for counts as [`Ground::Floor`].
    pub fn passage(&self, definitions: &Definitions) -> Option<Passage> {
        let floor = Passage::of(Element::EMPTY_SPACE, None);
        let one = |element| {
            let passage = Passage::of(element, definitions.custom(element));
            let ground = if passage.ground == Ground::Port { Ground::Port } else { Ground::Floor };
            (passage.is_open() && !is_exit(element, definitions))
                .then_some(Passage { ground, ..passage })
        };
        let common = |a: Option<Passage>, b: Option<Passage>| match (a?, b?) {
            (plain, other) | (other, plain) if plain == floor => Some(other),
            _ => a.filter(|_| a == b),
        };
        self.outcomes(definitions).map(one).reduce(common).flatten()
    }
}

/// Whether stepping into `element` can win the level.
pub(crate) fn is_exit(element: Element, definitions: &Definitions) -> bool {
    leads_out(element, definitions.custom(element))
}

/// The gems that collecting a cell counts for, however it is drawn.
pub(crate) fn gem_value(fill: &Fill, definitions: &Definitions) -> u32 {
    let value = |it: Element| definitions.custom(it).map_or(it.gems(), |custom| custom.gems());
    match *fill {
        Fill::One(element) if !element.is_group() => value(element).into(),
        _ => fill.outcomes(definitions).map(value).min().unwrap_or(0).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weighted_cell_is_as_closed_and_as_poor_as_its_worst_draw() {
        let definitions = Definitions::default();
        let either = |a, b| Fill::Weighted([(a, 1), (b, 1)].into());
        assert_eq!(either(Element::SAND, Element::ROCK).passage(&definitions), None);
        let floor = Passage::of(Element::EMPTY_SPACE, None);
        assert_eq!(either(Element::SAND, Element::BUG).passage(&definitions), Some(floor));
        assert_eq!(gem_value(&either(Element::PEARL, Element::DIAMOND), &definitions), 3);
    }
}
