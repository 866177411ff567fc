//! Where the player can walk in a room of any shape.

use crate::model::element::{Element, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos};
use crate::model::level::CustomElement;
use crate::source::chunk::{Definitions, Fill};

/// Whether the player can get past the cell and live, however it is drawn. Gates and ports count
/// as open from every side: whether the level can be won is the solver's to say.
pub(crate) fn is_open(fill: &Fill, definitions: &Definitions) -> bool {
    let blows_up = |element| {
        definitions.custom(element).is_some_and(|custom| {
            custom.pages.iter().any(|page| page.can_change && page.explode)
                && custom.properties.contains(Property::WalkableOver)
        })
    };
    fill.passage(definitions).is_some() && !fill.choices().any(blows_up)
}

/// Whether `element` is bare ground, on which something else may be put.
pub(crate) fn is_floor(element: Element, definitions: &Definitions) -> bool {
    let properties = definitions.properties(element);
    let inert = |custom: &CustomElement| {
        custom.properties.contains(Property::WalkableOver)
            && custom.pages.iter().all(|page| page.events.is_empty())
    };
    !properties.is_disjoint(Property::EmptySpace | Property::Diggable)
        || definitions.custom(element).is_some_and(inert)
}

/// The open cells of a room.
#[derive(Clone, Debug)]
pub(crate) struct Interior(Grid<bool>);

impl Interior {
    pub fn new(open: Grid<bool>) -> Self {
        Self(open)
    }

    pub fn is_open(&self, pos: Pos) -> bool {
        self.0.get(pos) == Some(&true)
    }

    pub fn set_open(&mut self, pos: Pos, open: bool) {
        self.0[pos] = open;
    }

    /// The steps to each cell from the nearest open one of `starts`.
    pub fn steps_from(&self, starts: impl IntoIterator<Item = Pos>) -> Grid<Option<u32>> {
        let starts = starts.into_iter().filter(|&pos| self.is_open(pos));
        Flood::over(self.0.size(), starts, |pos| self.is_open(pos)).costs()
    }

    /// Whether closing `pos` would part two open cells.
    pub fn divides(&self, pos: Pos) -> bool {
        const RING: [(i32, i32); 8] =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let open = RING.map(|(dx, dy)| self.is_open(pos.offset(dx, dy)));
        // The neighbours that have no way round the corner to the next one.
        let ends =
            (0..8).step_by(2).filter(|&at| open[at] && !(open[at + 1] && open[(at + 2) % 8]));
        let ends: Vec<Pos> = ends.map(|at| pos.offset(RING[at].0, RING[at].1)).collect();
        if ends.len() < 2 {
            return false;
        }
        let mut closed = self.clone();
        closed.set_open(pos, false);
        let steps = closed.steps_from([ends[0]]);
        ends.iter().any(|&end| steps[end].is_none())
    }

    /// Grows with the distance from the middle of the room.
    pub fn off_centre(&self, pos: Pos) -> i32 {
        let size = self.0.size();
        (2 * pos.x + 1 - size.width).pow(2) + (2 * pos.y + 1 - size.height).pow(2)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::grid::Size;

    proptest! {
        #[test]
        fn a_cell_divides_if_closing_it_loses_another(open in prop::collection::vec(prop::bool::weighted(0.7), 25)) {
            let middle = Pos::new(2, 2);
            let mut interior = Interior::new(Grid::from_cells(Size::new(5, 5), open).unwrap());
            interior.set_open(middle, true);
            let reached = |interior: &Interior, from| interior.steps_from([from]).cells().iter().flatten().count();
            let mut closed = interior.clone();
            closed.set_open(middle, false);
            let after = middle.neighbours().map(|next| reached(&closed, next));
            let parted = after.iter().max().unwrap() + 1 < reached(&interior, middle);
            prop_assert_eq!(interior.divides(middle), parted);
        }
    }
}
