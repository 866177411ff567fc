//! What a way has to remember of the big rooms that it has placed.

use super::{Block, Extent, Shape, Variant};
use crate::model::sorted::Order;

/// The counts that are kept apart. Further extents share them, which only loses some ways.
const COUNTS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tally {
    /// For each extent, the draws that may have used up a copy of a room with a limit.
    counts: [usize; COUNTS],
    /// Without identical neighbours, the rows until a big room that can repeat may begin again.
    pause: usize,
    /// The columns that a tall side room leaves to the way.
    fence: Option<Fence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Fence {
    /// It stands for so many rows, this one included.
    rows: usize,
    first: usize,
    end: usize,
}

/// The big rooms of one floor.
#[derive(Clone)]
pub(super) struct BigRooms {
    shape: Shape,
    identical_neighbours: bool,
    /// Those of all rooms, from the smallest.
    pub extents: Vec<Extent>,
    /// For each count, the copies that its limits allow in all.
    totals: [usize; COUNTS],
}

impl Tally {
    /// The same, so many `rows` further on.
    pub fn after(self, rows: usize) -> Self {
        let fence =
            self.fence.filter(|it| it.rows > rows).map(|it| Fence { rows: it.rows - rows, ..it });
        Self { pause: self.pause.saturating_sub(rows), fence, ..self }
    }

    /// The same with only one of its numbers at a time.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let none = Self::default();
        let count = move |at| {
            let counts = std::array::from_fn(|it| if it == at { self.counts[at] } else { 0 });
            Self { counts, ..none }
        };
        (0..COUNTS)
            .map(count)
            .chain([Self { pause: self.pause, ..none }, Self { fence: self.fence, ..none }])
    }

    pub fn has_fence(self) -> bool {
        self.fence.is_some()
    }

    /// Whether no side room stands in the way of a room that begins in this row.
    pub fn is_free(self, block: Block) -> bool {
        let columns = block.columns();
        self.fence.is_none_or(|it| it.first <= columns.start && columns.end <= it.end)
    }

    /// The same, with a side room in `block` that the way passes in `column`.
    pub fn fenced(self, block: Block, column: usize) -> Self {
        if block.extent.rows == 1 {
            return self;
        }
        let Fence { rows, first, end } =
            self.fence.unwrap_or(Fence { rows: 0, first: 0, end: usize::MAX });
        let (first, end) = if block.first.column < column {
            (block.columns().end, end)
        } else {
            (first, block.first.column)
        };
        Self { fence: Some(Fence { rows: rows.max(block.extent.rows), first, end }), ..self }
    }
}

impl BigRooms {
    pub fn new(shape: Shape, variants: &[Variant], identical_neighbours: bool) -> Self {
        let mut extents = Vec::from_iter(variants.iter().map(|it| it.extent));
        extents.order();
        extents.dedup();
        let mut rooms = Self { shape, identical_neighbours, extents, totals: [0; COUNTS] };
        for &extent in &rooms.extents[..] {
            let alike = variants.iter().filter(|it| it.extent == extent && extent != Extent::ONE);
            rooms.totals[rooms.count_of(extent)] += rooms.limits(alike).flatten().sum::<usize>();
        }
        rooms
    }

    fn count_of(&self, extent: Extent) -> usize {
        self.extents.partition_point(|&it| it < extent) % COUNTS
    }

    /// For each family among `variants`, its limit if it can run out. The marks see to required rooms.
    fn limits<'a>(
        &self,
        variants: impl Iterator<Item = &'a Variant>,
    ) -> impl Iterator<Item = Option<usize>> {
        let mut families = Vec::from_iter(variants);
        families.dedup_by_key(|it| it.family);
        families.into_iter().map(|it| {
            let limit = it.supply().filter(|_| !it.is_required()).map(|limit| limit as usize);
            limit.filter(|&limit| limit < it.most_that_fit(self.shape))
        })
    }

    /// `tally` after a draw from `pool` for `block`, unless those of the pool that are `sure` to suit
    /// may have run out, or one may come to lie next to a copy of itself.
    pub fn draw(
        &self,
        mut tally: Tally,
        block: Block,
        [pool, sure]: [&[&Variant]; 2],
    ) -> Option<Tally> {
        let index = self.count_of(block.extent);
        let copies: Option<usize> = self.limits(sure.iter().copied()).sum();
        copies.is_none_or(|copies| tally.counts[index] < copies).then_some(())?;
        if self.limits(pool.iter().copied()).any(|limit| limit.is_some()) {
            tally.counts[index] = self.totals[index].min(tally.counts[index] + 1);
        }
        if !self.identical_neighbours && pool.iter().any(|it| !it.is_unique()) {
            (tally.pause == 0).then_some(())?;
            tally.pause = block.extent.rows + 1;
        }
        Some(tally)
    }
}
