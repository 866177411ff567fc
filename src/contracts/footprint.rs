//! What a room's border goes through in play, and so what can pass between two rooms.
//!
//! Rooms are played in steel. Beside another room they play the same as long as nothing that
//! presses outwards meets a cell that gives way.

use enumset::{EnumSet, EnumSetType};

use super::traits::{Trait, Traits};
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Size};

/// Something that was seen in a border cell.
#[derive(Debug, Hash, EnumSetType)]
pub(super) enum Mark {
    NotSteel,
    /// Something from outside could enter the cell, or set off what is in it.
    Open,
    Slippery,
    /// Something in it would move out into an open cell.
    Presses,
    /// Something in it would act on any cell outside that is not steel.
    Reaches,
    Explosive,
    Burnt,
}

/// The marks of each border cell, side by side in the order of [`Direction::ALL`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint([Vec<EnumSet<Mark>>; 4]);

/// The number of border cells on `side` of a room.
pub(super) fn side_length(size: Size, side: Direction) -> i32 {
    if side.is_horizontal() { size.height } else { size.width }
}

/// The marks that `element` leaves on `side` when it lies on `ground`. That is none in the bottom
/// row, where it is the neighbour's.
#[inline]
pub(super) fn marks_of(
    traits: &Traits,
    side: Direction,
    element: Element,
    ground: impl FnOnce() -> Option<Element>,
) -> EnumSet<Mark> {
    let own = traits.get(element);
    if element == Element::STEELWALL {
        return own.contains(Trait::Slippery).then_some(Mark::Slippery).into_iter().collect();
    }
    let slides = |it: Element| traits.has(it, Trait::Slippery);
    let falls_out = own.contains(Trait::Falls)
        && (side == Direction::Down || (side.is_horizontal() && ground().is_none_or(slides)));
    let marks = [
        (Mark::NotSteel, true),
        (Mark::Open, !own.contains(Trait::Inert)),
        (Mark::Slippery, own.contains(Trait::Slippery)),
        (Mark::Presses, falls_out || !own.is_disjoint(Trait::Roams | Trait::Spreads)),
        // Acid splashes into the cells diagonally above it.
        (
            Mark::Reaches,
            own.contains(Trait::Reaches) || (element == Element::ACID && side.is_horizontal()),
        ),
        (Mark::Explosive, own.contains(Trait::Explosive)),
        (Mark::Burnt, element == Element::EXPLOSION),
    ];
    marks.into_iter().filter_map(|(mark, holds)| holds.then_some(mark)).collect()
}

impl Footprint {
    pub(super) fn new(size: Size) -> Self {
        Self(Direction::ALL.map(|side| vec![EnumSet::empty(); side_length(size, side) as usize]))
    }

    fn index(side: Direction) -> usize {
        Direction::ALL.iter().position(|&other| other == side).unwrap_or_default()
    }

    fn side(&self, side: Direction) -> &[EnumSet<Mark>] {
        &self.0[Self::index(side)]
    }

    /// Adds `marks` for each border cell of a room of `size`.
    #[inline]
    pub(super) fn add(&mut self, size: Size, marks: impl Fn(Direction, Pos) -> EnumSet<Mark>) {
        for (side, cells) in Direction::ALL.into_iter().zip(&mut self.0) {
            for (offset, cell) in (0..).zip(cells) {
                *cell |= marks(side, size.border(side, offset));
            }
        }
    }

    /// Marks the border cells among `pens`, where creatures may come that were not played.
    pub(super) fn add_pens(&mut self, size: Size, pens: &[Pos], roamed: impl Fn(Pos) -> bool) {
        let marks = Mark::NotSteel | Mark::Open | Mark::Presses;
        self.add(
            size,
            |_, pos| if pens.contains(&pos) && roamed(pos) { marks } else { EnumSet::empty() },
        );
    }

    /// Whether `marks` show no leak that this does not have already.
    pub(super) fn allows(
        &self,
        size: Size,
        marks: impl Fn(Direction, Pos) -> EnumSet<Mark>,
    ) -> bool {
        Direction::ALL.into_iter().zip(&self.0).all(|(side, cells)| {
            (0..).zip(cells).all(|(offset, &known)| {
                let new = marks(side, size.border(side, offset)) - known;
                new.is_disjoint(Mark::Presses | Mark::Reaches)
            })
        })
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let cells = self.0.iter_mut().flatten().zip(other.0.iter().flatten());
        cells.for_each(|(own, &other)| *own |= other);
    }

    pub(super) fn presses_on(&self, side: Direction) -> bool {
        self.side(side).iter().any(|&cell| cell.contains(Mark::Presses) || reaches(cell))
    }

    /// Whether something can pass into `other` when that lies on `side`, `shift` cells further
    /// right or down.
    pub(super) fn leaks_into(&self, side: Direction, shift: i32, other: &Self) -> bool {
        let face = other.side(side.opposite());
        let has = |at: i32, mark| Some(face.get(usize::try_from(at).ok()?)?.contains(mark));
        (-shift..).zip(self.side(side)).any(|(at, &cell)| {
            let beside = [at - 1, at + 1];
            let is = |mark| has(at, mark) == Some(true);
            // What rolls off a corner goes on into a third room.
            let rolls = side == Direction::Down
                && is(Mark::Slippery)
                && beside.iter().any(|&next| has(next, Mark::Open) != Some(false));
            let is_soft = is(Mark::NotSteel)
                || beside.iter().any(|&next| has(next, Mark::NotSteel) == Some(true));
            (cell.contains(Mark::Presses) && (is(Mark::Open) || rolls))
                || (reaches(cell) && is_soft)
        })
    }

    fn corners(&self) -> impl Iterator<Item = EnumSet<Mark>> {
        self.0.iter().flat_map(|cells| [cells.first(), cells.last()]).flatten().copied()
    }

    /// Whether it can act on `other` when the two meet only at a corner.
    pub(crate) fn reaches_across_a_corner(&self, other: &Self) -> bool {
        self.corners().any(reaches) && other.corners().any(|cell| cell.contains(Mark::NotSteel))
    }
}

fn reaches(cell: EnumSet<Mark>) -> bool {
    cell.contains(Mark::Reaches) || cell.is_superset(Mark::Explosive | Mark::Burnt)
}
