//! A room as a machine stores it: one drawing, and patches that a copy can lay on top of it.

use crate::model::grid::Grid;
use crate::source::chunk::{Cell, Fill};

/// None for the cells that a copy leaves alone.
pub(crate) type Patch = Grid<Option<Cell>>;

#[derive(Clone, Debug)]
pub(crate) struct Layered {
    /// From the top, each with the bit that switches it on.
    pub layers: Vec<(usize, Patch)>,
    pub base: Patch,
}

impl From<Patch> for Layered {
    fn from(base: Patch) -> Self {
        Self { layers: Vec::new(), base }
    }
}

/// Where the cells were drawn does not matter.
impl PartialEq for Layered {
    fn eq(&self, other: &Self) -> bool {
        let outline = |it: &Self| (it.base.size(), Vec::from_iter(it.layers.iter().map(|it| it.0)));
        outline(self) == outline(other) && self.fills().eq(other.fills())
    }
}

impl Layered {
    /// Adds what `changed` has otherwise than `plain` as the lowest layer so far, unless that is nothing.
    pub fn add_layer(&mut self, bit: usize, changed: &Patch, plain: &Patch) {
        let differs = |pos| {
            changed[pos]
                .clone()
                .filter(|it| plain[pos].as_ref().is_none_or(|old| old.fill != it.fill))
        };
        let patch = Grid::from_fn(changed.size(), differs);
        self.layers.extend(patch.cells().iter().any(Option::is_some).then_some((bit, patch)));
    }

    fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.layers.iter().map(|it| &it.1).chain([&self.base])
    }

    fn fills(&self) -> impl Iterator<Item = Option<&Fill>> {
        self.patches().flat_map(|it| it.cells()).map(|it| it.as_ref().map(|cell| &cell.fill))
    }

    /// The cells of all its patches.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.patches().flat_map(|it| it.cells()).flatten()
    }

    /// What it shows with the layers that have their bits in `mask`.
    pub fn with(&self, mask: usize) -> Patch {
        let shown = self.layers.iter().filter(|it| mask >> it.0 & 1 == 1).map(|it| &it.1);
        let shown = Vec::from_iter(shown.chain([&self.base]));
        Grid::from_fn(self.base.size(), |pos| shown.iter().find_map(|it| it[pos].clone()))
    }

    pub fn map(&self, change: impl Fn(&Fill) -> Fill) -> Self {
        let cell = |it: &Cell| Cell { fill: change(&it.fill), ..it.clone() };
        let patch = |it: &Patch| it.map(|it| it.as_ref().map(cell));
        let layers = self.layers.iter().map(|(bit, it)| (*bit, patch(it))).collect();
        Self { layers, base: patch(&self.base) }
    }
}
