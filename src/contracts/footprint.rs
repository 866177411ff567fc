//! What a room's border goes through in play, and so what can pass between two rooms.
//!
//! Rooms are played in steel. Beside another room they play the same as long as nothing that
//! presses outwards meets a cell that gives way.

use enumset::{EnumSet, EnumSetType};

use super::traits::{Trait, Traits};
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::source::chunk::Outline;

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

pub(super) type Marks = EnumSet<Mark>;

/// One side of a cell on a room's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Face {
    pub cell: Pos,
    pub marks: Marks,
    /// What has first pressed or reached out of it.
    pub culprit: Option<Element>,
}

/// The faces of a room in reading order, side by side in the order of [`Direction::ALL`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint(pub(super) [Vec<Face>; 4]);

/// Where something can leave a room. The cell counts from the room's corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlet {
    pub element: Element,
    pub cell: Pos,
    pub side: Direction,
}

/// The number of border cells on `side` of a room.
pub(super) fn side_length(size: Size, side: Direction) -> i32 {
    if side.is_horizontal() { size.height } else { size.width }
}

/// The three cells that lie on `side` of `cell`. The middle one is straight ahead.
fn beyond(cell: Pos, side: Direction) -> [Pos; 3] {
    let (dx, dy) = side.delta();
    [-1, 0, 1].map(|aside| cell.offset(dx + aside * dy.abs(), dy + aside * dx.abs()))
}

/// The marks that `element` leaves on `side` when it lies on `ground`. That is none in the bottom
/// row, where it is the neighbour's.
#[inline]
pub(super) fn marks_of(
    traits: &Traits,
    side: Direction,
    element: Element,
    ground: impl FnOnce() -> Option<Element>,
) -> Marks {
    let own = traits.get(element);
    if element == Element::STEELWALL {
        return own.contains(Trait::Slippery).then_some(Mark::Slippery).into_iter().collect();
    }
    let slides = |it: Element| {
        traits.has(it, Trait::Slippery) || it.has(Property::Belt) || it.has(Property::BeltActive)
    };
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
    pub(super) fn new(size: Size, outline: &Outline) -> Self {
        let rect = Rect::new(Pos::default(), size);
        let face = |cell| Face { cell, marks: Marks::empty(), culprit: None };
        Self(Direction::ALL.map(|side| {
            if outline.outside.is_empty() {
                return (0..side_length(size, side))
                    .map(|at| face(size.border(side, at)))
                    .collect();
            }
            // An explosion in an inner corner reaches out diagonally.
            let is_exposed = |&cell: &Pos| {
                let [left, ahead, right] = beyond(cell, side);
                let is_out = [left, right].iter().any(|it| outline.outside.contains(it));
                outline.holds(rect, cell) && (is_out || !outline.holds(rect, ahead))
            };
            rect.positions().filter(is_exposed).map(face).collect()
        }))
    }

    fn side(&self, side: Direction) -> &[Face] {
        &self.0[side as usize]
    }

    fn faces(&self) -> impl Iterator<Item = (Direction, &Face)> {
        Direction::ALL.into_iter().flat_map(|side| self.side(side).iter().map(move |it| (side, it)))
    }

    /// The cells of the outline, with repeats.
    pub(super) fn cells(&self) -> impl Iterator<Item = Pos> {
        self.faces().map(|(_, face)| face.cell)
    }

    /// Adds to each face the marks that are `seen` there, and the element that leaves them.
    #[inline]
    pub(super) fn add(&mut self, seen: impl Fn(Direction, Pos) -> (Marks, Element)) {
        for (side, faces) in Direction::ALL.into_iter().zip(&mut self.0) {
            for face in faces {
                let (marks, element) = seen(side, face.cell);
                face.marks |= marks;
                if !marks.is_disjoint(Mark::Presses | Mark::Reaches) {
                    face.culprit.get_or_insert(element);
                }
            }
        }
    }

    /// Marks the cells in which a `creature` that was not played may have `roamed`.
    pub(super) fn add_pens(&mut self, creature: Element, roamed: impl Fn(Pos) -> bool) {
        let marks = Mark::NotSteel | Mark::Open | Mark::Presses;
        self.add(|_, pos| (if roamed(pos) { marks } else { Marks::empty() }, creature));
    }

    /// Whether what is `seen` shows no leak that this does not have already.
    pub(super) fn allows(&self, seen: impl Fn(Direction, Pos) -> (Marks, Element)) -> bool {
        Direction::ALL.into_iter().zip(&self.0).all(|(side, faces)| {
            let new = |face: &Face| seen(side, face.cell).0 - face.marks;
            faces.iter().all(|face| new(face).is_disjoint(Mark::Presses | Mark::Reaches))
        })
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().flatten().zip(other.0.iter().flatten()) {
            (own.marks, own.culprit) = (own.marks | other.marks, own.culprit.or(other.culprit));
        }
    }

    /// The faces out of which something may pass, if the neighbour lets it.
    fn outlets(&self) -> impl Iterator<Item = (Outlet, Marks)> {
        let is_outlet =
            |(_, it): &(_, &Face)| it.marks.contains(Mark::Presses) || reaches(it.marks);
        self.faces().filter(is_outlet).map(|(side, &Face { cell, marks, culprit })| {
            (Outlet { element: culprit.unwrap_or(Element::EXPLOSION), cell, side }, marks)
        })
    }

    /// The first place at which something may leave the room, if a neighbour lets it.
    pub fn outlet(&self) -> Option<Outlet> {
        self.outlets().next().map(|it| it.0)
    }

    pub(super) fn presses_on(&self, side: Direction) -> bool {
        self.outlets().any(|(outlet, _)| outlet.side == side)
    }

    /// Where something can pass from one rectangle into the `other`, when that lies on `side`,
    /// `shift` cells further right or down.
    pub(super) fn leak_along(&self, side: Direction, shift: i32, other: &Self) -> Option<Outlet> {
        let wall = other.side(side.opposite());
        let marks = |at: i32| Some(wall.get(usize::try_from(at).ok()?)?.marks);
        let mut outlets = self.outlets().filter(|(outlet, _)| outlet.side == side);
        let found = outlets.find(|&(Outlet { cell, .. }, own)| {
            let at = if side.is_horizontal() { cell.y } else { cell.x } - shift;
            passes(own, side, [at - 1, at, at + 1].map(marks))
        });
        found.map(|(outlet, _)| outlet)
    }

    /// Where something can pass out of the room, and the cell that it comes to. `around` gives the
    /// footprint that has a cell, and the cell's place in that.
    pub fn leak<'a>(&self, around: impl Fn(Pos) -> (&'a Self, Pos)) -> Option<(Outlet, Pos)> {
        self.outlets().find_map(|(outlet, own)| {
            let cells = beyond(outlet.cell, outlet.side);
            let is_own = |pos| std::ptr::eq(around(pos).0, self);
            let marks = |pos| match around(pos) {
                _ if is_own(pos) && pos == cells[1] => Marks::empty(),
                // Only the room's own play knows its inside, so what rolls may roll there.
                _ if is_own(pos) => Mark::Open.into(),
                (other, pos) => {
                    other.faces().filter(|it| it.1.cell == pos).flat_map(|it| it.1.marks).collect()
                }
            };
            let is_soft = |&pos: &Pos| marks(pos).contains(Mark::NotSteel);
            let into = [cells[1], cells[0], cells[2]].into_iter().find(is_soft).unwrap_or(cells[1]);
            passes(own, outlet.side, cells.map(|pos| Some(marks(pos)))).then_some((outlet, into))
        })
    }

    fn corners(&self) -> impl Iterator<Item = &Face> {
        self.0.iter().flat_map(|faces| [faces.first(), faces.last()]).flatten()
    }

    /// Where one rectangle can act on the `other` when the two meet only at a corner.
    pub fn leak_across_a_corner(&self, other: &Self) -> Option<Outlet> {
        let is_corner = |cell| self.corners().any(|it| it.cell == cell && reaches(it.marks));
        let outlet = self.outlets().map(|it| it.0).find(|it| is_corner(it.cell));
        outlet.filter(|_| other.corners().any(|it| it.marks.contains(Mark::NotSteel)))
    }
}

/// Whether something passes out of a face on `side` that has the marks `own`, into the cells
/// [`beyond`] it. Those of an unknown room are none.
fn passes(own: Marks, side: Direction, cells: [Option<Marks>; 3]) -> bool {
    let has = |cell: Option<Marks>, mark| cell.map(|it| it.contains(mark));
    let [left, ahead, right] = cells;
    // What rolls off a corner goes on into a third room.
    let rolls = side == Direction::Down
        && has(ahead, Mark::Slippery) == Some(true)
        && [left, right].into_iter().any(|it| has(it, Mark::Open) != Some(false));
    let is_soft = cells.into_iter().any(|it| has(it, Mark::NotSteel) == Some(true));
    (own.contains(Mark::Presses) && (has(ahead, Mark::Open) == Some(true) || rolls))
        || (reaches(own) && is_soft)
}

fn reaches(cell: Marks) -> bool {
    cell.contains(Mark::Reaches) || cell.is_superset(Mark::Explosive | Mark::Burnt)
}
