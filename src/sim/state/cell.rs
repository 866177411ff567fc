//! The state of a cell besides its element.

use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;

/// The shape of an explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Blast {
    Square,
    Cross,
    Single,
    /// One cell in the arm of a dynabomb's explosion.
    Arm,
}

/// The state of one cell. Much of it outlives the element that it was set for, and the game's
/// behaviour depends on that, so nothing is cleared unless the game clears it.
///
/// The counters are as narrow as the game's and wrap as they do.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct CellState {
    /// How far the element has come towards the next cell; negative to the left and up.
    pub progress: i16,
    pub heading: DirMask,
    /// The frames until the element acts again.
    pub wait: i16,
    /// The frames until its delay page runs.
    pub countdown: i16,
    /// A page that was triggered in mid-move and runs on arrival.
    pub postponed: Option<u8>,
    pub value: i16,
    /// What the element carries, has dug or will become.
    pub stored: Element,
    /// The element that an explosion has destroyed here.
    pub victim: Element,
    /// What lies under a bomb, an explosion or a pushed Sokoban object.
    pub floor: Element,
    /// The number of the amoeba colony that the cell is part of, or 0.
    pub colony: u8,
    pub pushed: bool,
    /// An explosion that starts here at the end of the frame.
    pub blast: Option<Blast>,
    pub fire_age: i16,
    pub fire_span: i16,
    pub recent: Recent,
}

/// The counters of a cell that run out within three frames.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Recent {
    /// Frames left in which it counts as having just arrived.
    pub arrived: u8,
    /// The same, for an arrival from above.
    pub fell: u8,
    /// Frames left in which it hits whatever turns up ahead.
    pub may_hit: u8,
    /// Frames left in which it lands on whatever turns up below.
    pub may_land: u8,
}

impl CellState {
    /// All fields packed into four numbers, which are all zero exactly if the state is blank.
    #[inline]
    pub fn packed(&self) -> [u64; 4] {
        let Self {
            progress,
            heading,
            wait,
            countdown,
            postponed,
            value,
            stored,
            victim,
            floor,
            colony,
            pushed,
            blast,
            fire_age,
            fire_span,
            recent,
        } = *self;
        let Recent { arrived, fell, may_hit, may_land } = recent;
        let join =
            |parts: [u16; 4]| parts.into_iter().rfold(0, |word, part| word << 16 | u64::from(part));
        let (postponed, blast) =
            (postponed.map_or(0, |page| page + 1), blast.map_or(0, |blast| blast as u8 + 1));
        [
            join([progress, wait, countdown, value].map(i16::cast_unsigned)),
            join([stored.number(), victim.number(), floor.number(), colony.into()]),
            join([fire_age.cast_unsigned(), fire_span.cast_unsigned(), 0, 0]),
            u64::from_le_bytes([
                arrived,
                fell,
                may_hit,
                may_land,
                heading.index() as u8,
                postponed,
                pushed.into(),
                blast,
            ]),
        ]
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.packed().into_iter().fold(0, |all, word| all | word) == 0
    }
}

impl Recent {
    /// Counts each counter down by one frame.
    pub fn age(&mut self) {
        *self = Self {
            arrived: self.arrived.saturating_sub(1),
            fell: self.fell.saturating_sub(1),
            may_hit: self.may_hit.saturating_sub(1),
            may_land: self.may_land.saturating_sub(1),
        };
    }

    pub fn is_running(self) -> bool {
        self.arrived | self.fell | self.may_hit | self.may_land != 0
    }
}
