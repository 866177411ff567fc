//! A chunk as a tower uses it.

use std::sync::Arc;

use enumset::EnumSet;

use super::{Extent, Shape};
use crate::contracts::Contract;
use crate::model::grid::{Direction, Grid};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Appears, Cell, Chunk, Crossings, Definitions, Role, gem_value};

/// A chunk as drawn, or its mirror image.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// With its cells flipped, in a mirror image.
    pub chunk: Chunk,
    /// The same for a chunk and its mirror image, and for no other.
    pub family: usize,
    pub mirrored: bool,
    pub extent: Extent,
    /// Whether its side towards the next row has been walled up, for a chokepoint's row.
    pub is_walled: bool,
    /// Whether that side is shut, by those walls or as it is drawn.
    pub is_closed: bool,
    /// How often a machine's library stores it, each time with its own private elements.
    pub copies: usize,
    /// The cells of those copies from the second on, once their elements have numbers.
    pub later_copies: Vec<Grid<Cell>>,
    /// A chunk shares its weight with its mirror image, so this counts in halves.
    pub weight: u32,
    /// What the flood fill makes of it.
    pub crossings: Crossings,
    /// The gems that it is sure to hold, once it has come to rest.
    pub gems: u32,
    /// Its index in the floor's contracts.
    pub room: usize,
    pub contract: Arc<Contract>,
    /// The rooms that must not lie on each of its sides.
    pub keeps_from: VecMap<Direction, VecSet<usize>>,
    /// The sides that must face the frame or its neighbour on the way.
    pub guarded: EnumSet<Direction>,
    /// The chunk for whose sake it is left out, because the two cannot be in one level.
    pub rival: Option<String>,
}

impl Variant {
    pub(super) fn new(family: usize, chunk: &Chunk, flip: bool, definitions: &Definitions) -> Self {
        let chunk = if flip { chunk.mirror_image(definitions) } else { chunk.clone() };
        let cells = &chunk.cells;
        Self {
            family,
            mirrored: flip,
            extent: Extent::ONE,
            is_walled: false,
            is_closed: false,
            copies: 1,
            later_copies: Vec::new(),
            weight: 2 * chunk.weight,
            crossings: Crossings::flood(cells, definitions),
            gems: cells.cells().iter().map(|cell| gem_value(&cell.fill, definitions)).sum(),
            chunk,
            room: 0,
            contract: Arc::default(),
            keeps_from: VecMap::new(),
            guarded: EnumSet::empty(),
            rival: None,
        }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        let mut pairs = self.chunk.cells.cells().iter().zip(other.chunk.cells.cells());
        pairs.all(|(own, other)| own.fill == other.fill)
    }

    /// Whether it may begin in `row`, which counts from 0.
    pub fn fits_row(&self, row: usize) -> bool {
        [row + 1, row + self.extent.rows]
            .iter()
            .all(|&it| self.chunk.rules.rows.contains(&(it as u32)))
    }

    /// Whether it may cover a slot of `row`. A tower has its ends in its first row and its last.
    pub(super) fn may_lie_in(&self, shape: Shape, row: usize) -> bool {
        ((row + 1).saturating_sub(self.extent.rows)..=row).any(|first| {
            self.fits_row(first)
                && match self.chunk.role {
                    Role::Start => first == 0,
                    Role::Exit => first + self.extent.rows == shape.rows,
                    Role::Path | Role::Side => true,
                }
        })
    }

    /// The most copies of it that have room in a tower, besides the start and the exit.
    pub(super) fn most_that_fit(&self, shape: Shape) -> usize {
        let packed = (shape.columns / self.extent.columns) * (shape.rows / self.extent.rows);
        packed.min(shape.slot_count().saturating_sub(2) / self.extent.slot_count())
    }

    pub fn is_required(&self) -> bool {
        self.chunk.rules.appears == Appears::ExactlyOnce
    }

    pub fn is_end(&self) -> bool {
        matches!(self.chunk.role, Role::Start | Role::Exit)
    }

    /// Whether a tower holds it once at most.
    pub(super) fn is_unique(&self) -> bool {
        self.is_end() || self.limit() == Some(1)
    }

    /// The most copies of it in a tower, if it can run out.
    pub fn limit(&self) -> Option<u32> {
        self.chunk.rules.appears.limit().filter(|_| !self.is_end())
    }

    /// The copies of it that a tower can count on. Earlier floors may have used up those of a run.
    pub(super) fn supply(&self) -> Option<u32> {
        self.chunk.rules.run_limit.map(|_| 0).or(self.limit())
    }

    pub fn players(&self) -> usize {
        self.chunk.cells.cells().iter().filter(|cell| cell.fill.is_player()).count()
    }
}
