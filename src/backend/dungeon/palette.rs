//! The numbers by which the play area holds its layers until they become elements.
//!
//! A cell's value is `code * unit + tag`. The code says what it will be, and a greater one covers a
//! lesser. The tag, modulo [`Palette::tags`], is the number of its room.

use std::ops::Range;

use crate::layout::dungeon::{Depth, Layer, Paint, Stock, Tile};
use crate::model::element::Element;
use crate::model::sorted::VecSet;

/// No cell that has been read has the code 0, and 1 is for a cell that a layer leaves as it is.
const FIRST_PAINT: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct Palette {
    /// In rising order.
    paints: Vec<Paint>,
    /// 1 more than there are rooms.
    pub tags: usize,
}

impl Palette {
    pub(super) fn of(stock: &Stock) -> Self {
        let paints: VecSet<Paint> = stock.layers().flat_map(Layer::paints).collect();
        Self { paints: paints.into_iter().collect(), tags: stock.spec.rooms + 1 }
    }

    /// Twice the tags, so that two equal cells in a row can be told apart as they are read.
    pub(super) fn unit(&self) -> usize {
        2 * self.tags
    }

    /// What each code stands for.
    pub(super) fn codes(&self) -> impl Iterator<Item = Option<Paint>> {
        [None; FIRST_PAINT].into_iter().chain(self.paints.iter().copied().map(Some))
    }

    pub(super) fn code(&self, paint: Option<Paint>) -> usize {
        let index = paint.and_then(|paint| self.paints.binary_search(&paint).ok());
        index.map_or(FIRST_PAINT - 1, |index| FIRST_PAINT + index)
    }

    pub(super) fn enemy_codes(&self) -> Range<usize> {
        let first_of = |depth| FIRST_PAINT + self.paints.partition_point(|it| it.depth < depth);
        first_of(Depth::Enemy)..first_of(Depth::Fixed)
    }

    /// In the order of their codes.
    pub(super) fn enemies(&self) -> impl Iterator<Item = Element> {
        self.paints.iter().filter_map(|paint| match paint.tile {
            Tile::Sleeper(_, enemy) => Some(enemy),
            _ => None,
        })
    }

    /// What a cell with `value` is painted as, and the number of its room.
    pub fn read(&self, value: usize) -> (Option<Paint>, usize) {
        let index = (value / self.unit()).checked_sub(FIRST_PAINT);
        (index.and_then(|index| self.paints.get(index).copied()), value % self.tags)
    }
}
