//! What an element is once the game has placed it: `bug.left` is a bug, and the player's cell is empty.

use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Size};
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::sim::Simulation;
use crate::source::chunk::Fill;

/// The elements that each one may be found as, other than itself.
pub(super) struct StartForms(VecMap<Element, VecSet<Element>>);

impl StartForms {
    /// Learns it from the start of a level that has the elements of `fills` and no machine.
    pub fn new<'a>(level: &Level, fills: impl Iterator<Item = &'a Fill>) -> Self {
        let drawn: VecSet<Element> = fills.flat_map(Fill::choices).collect();
        let outcomes: VecMap<_, _> =
            drawn.into_iter().map(|element| (element, level.outcomes(element))).collect();
        let placed: VecSet<Element> = outcomes.values().flatten().copied().collect();
        let placed: Vec<Element> =
            placed.into_iter().filter(|element| !element.has(Property::Player)).collect();

        let place = |index: usize| Pos::new(index as i32 % 64 * 2, index as i32 / 64 * 2);
        let mut sample =
            Level::new(Grid::filled(Size::new(128, place(placed.len()).y + 1), Element::WALL));
        placed.iter().enumerate().for_each(|(index, &element)| sample.map[place(index)] = element);
        sample.settings.ball_active = level.settings.ball_active;
        let sim = Simulation::new(&sample, 1).ok();
        let at_start = |element: &Element| match (placed.binary_search(element), *element) {
            (Ok(index), _) => sim.as_ref().and_then(|sim| sim.element(place(index))),
            (_, Element::SOKOBAN_FIELD_PLAYER) => Some(Element::SOKOBAN_FIELD_EMPTY),
            _ => Some(Element::EMPTY_SPACE),
        };
        let found = |members: &Vec<Element>| {
            members.iter().filter_map(at_start).chain(members.clone()).collect()
        };
        Self(outcomes.iter().map(|(&element, members)| (element, found(members))).collect())
    }

    pub fn allows(&self, fill: &Fill, found: Element) -> bool {
        // A stone block beside acid becomes part of the pool's rim.
        let becomes = |drawn| drawn == Element::STONEBLOCK && found.has(Property::AcidPool);
        fill.choices().any(|drawn| {
            drawn == found
                || self.0.get(&drawn).is_some_and(|set| set.contains(&found))
                || becomes(drawn)
        })
    }
}
