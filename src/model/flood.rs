//! The flood fill: the cheapest route to each cell, where a step costs 0 or 1.

use std::collections::VecDeque;

use super::grid::{Grid, Pos, Size};

/// How a flood came to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    /// The steps that had a cost.
    pub cost: u32,
    /// The cell before; at a start, the cell itself.
    pub from: Pos,
}

/// What stepping into a cell costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Free,
    One,
}

/// The cells that have been reached so far.
#[derive(Clone, Debug)]
pub(crate) struct Flood(Grid<Option<Route>>);

impl Flood {
    /// A grid of `size` in which nothing is reached yet.
    pub fn new(size: Size) -> Self {
        Self(Grid::filled(size, None))
    }

    /// Floods from `starts` to the four neighbours for which `is_open` holds, counting the steps.
    pub fn over(
        size: Size,
        starts: impl IntoIterator<Item = Pos>,
        is_open: impl Fn(Pos) -> bool,
    ) -> Self {
        let mut flood = Self::new(size);
        let is_open = |pos: &Pos| {
            pos.x >= 0 && pos.y >= 0 && pos.x < size.width && pos.y < size.height && is_open(*pos)
        };
        flood.spread(starts, |pos| {
            pos.neighbours().into_iter().filter(is_open).map(|to| (to, Cost::One))
        });
        flood
    }

    /// Floods on from `starts` along the `steps` that lead from each cell, and returns the cells
    /// that it adds. A step's cost must depend only on the cell that it enters.
    pub fn spread<I: IntoIterator<Item = (Pos, Cost)>>(
        &mut self,
        starts: impl IntoIterator<Item = Pos>,
        mut steps: impl FnMut(Pos) -> I,
    ) -> Vec<Pos> {
        let mut pending = VecDeque::new();
        for start in starts {
            if self.claim(start, Route { cost: 0, from: start }) {
                pending.push_back((start, 0));
            }
        }
        let mut added = Vec::new();
        while let Some((from, so_far)) = pending.pop_front() {
            added.push(from);
            // `for_each` unrolls a list of neighbours, which a `for` loop does not.
            steps(from).into_iter().for_each(|(to, step)| {
                let cost = so_far + step as u32;
                match (self.claim(to, Route { cost, from }), step) {
                    (false, _) => {}
                    (true, Cost::Free) => pending.push_front((to, cost)),
                    (true, Cost::One) => pending.push_back((to, cost)),
                }
            });
        }
        added
    }

    fn claim(&mut self, pos: Pos, route: Route) -> bool {
        self.0.get_mut(pos).filter(|known| known.is_none()).map(|new| *new = Some(route)).is_some()
    }

    pub fn route(&self, pos: Pos) -> Option<Route> {
        self.0.get(pos).copied().flatten()
    }

    pub fn reaches(&self, pos: Pos) -> bool {
        self.route(pos).is_some()
    }

    /// The cells reached, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Pos> + Clone {
        self.0.iter().filter_map(|(pos, route)| route.map(|_| pos))
    }

    /// The cost of each cell's route.
    pub fn costs(&self) -> Grid<Option<u32>> {
        self.0.map(|route| route.map(|route| route.cost))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_free_route_beats_a_short_one_with_a_cost() {
        let mut flood = Flood::new(Size::new(3, 2));
        let cost = |pos| if pos == Pos::new(1, 0) { Cost::One } else { Cost::Free };
        let added = flood.spread([Pos::new(0, 0)], |pos| pos.neighbours().map(|to| (to, cost(to))));
        assert_eq!(added.len(), 6);
        assert_eq!(flood.route(Pos::new(2, 0)), Some(Route { cost: 0, from: Pos::new(2, 1) }));
        assert_eq!(flood.route(Pos::new(1, 0)).unwrap().cost, 1);
    }
}
