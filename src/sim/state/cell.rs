//! What a cell remembers besides its element.

use crate::model::element::Element;
use crate::sim::way::Way;

/// The reach of an explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Blast {
    Square,
    Cross,
    Single,
    /// One cell in the arm of a dynabomb's explosion.
    Arm,
}

/// A cell's memory. Much of it outlives the element that it was meant for, and the game's
/// behaviour depends on that, so nothing is cleared unless the game clears it.
///
/// The counters are as narrow as the game's and wrap as they do.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Cell {
    /// How far the element has come towards the next cell; negative to the left and up.
    pub progress: i16,
    pub heading: Way,
    /// The frames until the element acts again.
    pub wait: i16,
    /// The frames until its delay page runs.
    pub countdown: i16,
    /// A page that was triggered in mid-move and runs on arrival.
    pub postponed: Option<u8>,
    pub value: i16,
    /// What the element carries, has dug or will become.
    pub cargo: Element,
    /// What an explosion has swallowed here.
    pub victim: Element,
    /// What lies under a bomb, an explosion or a pushed Sokoban object.
    pub floor: Element,
    /// The amoeba that it is part of, or 0.
    pub colony: u8,
    pub pushed: bool,
    /// An explosion that starts here at the end of the frame.
    pub blast: Option<Blast>,
    pub fire_age: i16,
    pub fire_span: i16,
    pub recent: Recent,
}

/// The part of a cell's memory that fades within three frames.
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

impl Cell {
    /// Everything in it as four numbers, which are all zero just if it is blank.
    #[inline]
    pub fn packed(&self) -> [u64; 4] {
        let Self {
            progress,
            heading,
            wait,
            countdown,
            postponed,
            value,
            cargo,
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
            join([cargo.number(), victim.number(), floor.number(), colony.into()]),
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
    /// Lets a frame pass.
    pub fn fade(&mut self) {
        *self = Self {
            arrived: self.arrived.saturating_sub(1),
            fell: self.fell.saturating_sub(1),
            may_hit: self.may_hit.saturating_sub(1),
            may_land: self.may_land.saturating_sub(1),
        };
    }

    pub fn is_fading(self) -> bool {
        self.arrived | self.fell | self.may_hit | self.may_land != 0
    }
}
