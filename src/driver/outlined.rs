//! A furnished room of any outline, and a path that leads to each of its doors.

use super::dungeon;
use super::trial::within_path;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::lone_room::{Cells, Furnish, Furnished};
use crate::model::element::{Element, Property};
use crate::model::flood::{Cost, Flood, Route};
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::passage::{Ground, Passage};
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Definitions, is_exit};

/// A [`Furnished`] room in the game's elements.
pub(crate) struct Outlined {
    /// `None` outside the room.
    pub cells: Grid<Option<Element>>,
    pub definitions: Definitions,
    pub doors: Vec<(Pos, Direction)>,
    path: Element,
    outside: Element,
}

impl Outlined {
    pub fn new(
        furnish: &Furnish<'_>,
        seed: u64,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let Furnished { cells, doors, path, outside } =
            furnish(&mut Rng::new(seed, 0), diagnostics)?;
        let (cells, definitions) = match cells {
            Cells::Elements(cells, definitions) => (cells, definitions),
            Cells::Tiles(tiles) => {
                let (area, _) = dungeon::finish(*tiles)?;
                (area.cells.map(|&element| Some(element)), area.definitions.unwrap_or_default())
            }
        };
        Ok(Self { cells, definitions, doors, path, outside })
    }

    /// The room of `drawing` in its path. That has an exit unless the room has one, and likewise a
    /// player, who then stands before a door and has `items` nearby.
    pub(super) fn with_path(
        &self,
        drawing: &Chunk,
        items: impl Iterator<Item = Element>,
    ) -> Result<Grid<Element>, Diagnostic> {
        let lining = self.lining();
        let bounds = lining.iter().copied().fold(self.cells.rect(), Rect::including);
        let inside = within_path(drawing, bounds.size)?;
        let place = |pos| inside.at(bounds.local(pos));
        let mut taken = Grid::filled(inside.grown(1).size, None);
        self.cells.iter().for_each(|(pos, &cell)| taken[place(pos)] = cell);
        lining.into_iter().for_each(|pos| taken[place(pos)] = Some(self.outside));

        let is_path = |pos| taken.get(pos) == Some(&None);
        let mut cells = taken.map(|cell| cell.unwrap_or(self.path));
        let own = || self.cells.cells().iter().flatten().copied();
        // In a corner it neither blocks a door nor parts the path.
        let corner = Pos::new(inside.right(), 0);
        if !own().any(|element| is_exit(element, &self.definitions)) {
            cells[corner] = Element::EXIT_CLOSED;
        }
        if !own().any(|element| element.has(Property::Player)) {
            let around = Flood::over(taken.size(), [corner], is_path);
            let start = self.porches().map(place).min_by_key(|&porch| !around.reaches(porch));
            let near = Flood::new(taken.size()).spread(start, |pos| {
                let next = pos.neighbours().into_iter().filter(|&to| is_path(to) && to != corner);
                next.map(|to| (to, Cost::One))
            });
            let brought = [Element::PLAYER_1].into_iter().chain(items);
            near.into_iter().zip(brought).for_each(|(pos, element)| cells[pos] = element);
        }
        Ok(cells)
    }

    /// The cell before each door.
    fn porches(&self) -> impl Iterator<Item = Pos> {
        self.doors.iter().map(|&(pos, side)| pos.step(side))
    }

    /// The cells outside the room that close its outline where that has no wall, as a map does.
    /// They leave a way from around the room to each door, through as few of them as can be.
    fn lining(&self) -> Vec<Pos> {
        let around = self.cells.rect().grown(2);
        let cell = |pos| self.cells.get(around.at(pos)).copied().flatten();
        let is_gap = |pos| {
            let ground = cell(pos).map(|it| Passage::of(it, self.definitions.custom(it)).ground);
            ground.is_some_and(|it| !matches!(it, Ground::Solid | Ground::Brittle))
                && self.doors.iter().all(|&(door, _)| door != around.at(pos))
        };
        let mut is_lined = Grid::from_fn(around.size, |pos| {
            cell(pos).is_none() && pos.neighbours().into_iter().any(is_gap)
        });
        let mut flood = Flood::new(around.size);
        flood.spread([Pos::default()], |pos| {
            let outside = pos.neighbours().into_iter().filter(|&to| cell(to).is_none());
            outside.map(|to| {
                (to, if is_lined.get(to) == Some(&true) { Cost::One } else { Cost::Free })
            })
        });
        for mut pos in self.porches().map(|porch| around.local(porch)) {
            is_lined[pos] = false;
            while let Some(Route { cost: 1.., from }) = flood.route(pos) {
                (is_lined[from], pos) = (false, from);
            }
        }
        is_lined.iter().filter(|(_, is_lined)| **is_lined).map(|(pos, _)| around.at(pos)).collect()
    }
}
