//! Making every side room reachable.
//!
//! In each row, the rooms off the way form a branch to the left of the way and one to its right.
//! All branches run at one height. Each room on the way has to lead to the branches beside it and
//! on from them, and each room of a branch has to lead to the next and back.

use enumset::EnumSet;

use super::{Block, Shape, Variant};
use crate::contracts::{Crossing, Doors, Ends, Kit, Seam};
use crate::model::gait::Gait;
use crate::model::grid::Direction::{self, Left, Right};
use crate::source::chunk::Port;

#[derive(Clone, Copy)]
pub(super) struct Branches {
    shape: Shape,
    /// The offset of their doors from a slot's top.
    door: i32,
    gait: Gait,
}

impl Branches {
    /// Takes the height at which most of `variants` can be entered from a side.
    pub fn new(shape: Shape, variants: &[Variant], doors: &Doors, gait: Gait) -> Self {
        let entered = |&door: &i32| {
            let is_it = |it: &Crossing| {
                [Left, Right]
                    .map(|side| Port::Door(side, door))
                    .contains(&doors.within_slot(it.ends.from))
            };
            variants.iter().filter(|it| it.contract.crossings.iter().any(is_it)).count()
        };
        Self { shape, door: (0..shape.chunk.height).max_by_key(entered).unwrap_or(0), gait }
    }

    /// Whether the room on the way that is passed by `crossing` serves its `exposed` sides.
    pub fn start_in(
        self,
        variant: &Variant,
        crossing: &Crossing,
        exposed: EnumSet<Direction>,
    ) -> bool {
        let Ends { from, to, gait, .. } = crossing.ends;
        let kit = Kit { keys: crossing.needs.keys, ..Kit::default() };
        let row = |port| match port {
            Port::Door(side, at) => Some((side, at / self.shape.chunk.height)),
            _ => None,
        };
        let doors = (exposed & (Left | Right)).iter().flat_map(|side| self.doors(variant, side));
        doors.filter(|&door| ![row(from), row(to)].contains(&row(door))).all(|door| {
            leads(variant, [from, door], gait, kit) && leads(variant, [door, to], gait, kit)
        })
    }

    /// Whether `variant` can be part of a branch in `block`: its end, if that touches the frame.
    pub fn run_through(self, variant: &Variant, block: Block) -> bool {
        let leads = |from, to| leads(variant, [from, to], self.gait, Kit::default());
        match [Left, Right].into_iter().find(|&side| !self.shape.has_neighbour(block, side)) {
            Some(frame) => {
                let side = frame.opposite();
                let slot = self.shape.edge(block, side).next().unwrap_or(block.first);
                let door = self.shape.port_of_room(block, slot, Port::Door(side, self.door));
                leads(door, door)
            }
            None => (self.doors(variant, Left).zip(self.doors(variant, Right)))
                .all(|(left, right)| leads(left, right) && leads(right, left)),
        }
    }

    /// The door on `side` in each of the room's rows.
    fn doors(self, variant: &Variant, side: Direction) -> impl Iterator<Item = Port> + use<> {
        let rows = 0..variant.extent.rows as i32;
        rows.map(move |row| Port::Door(side, row * self.shape.chunk.height + self.door))
    }
}

/// Whether a player with `kit` was seen to get across, at leisure and without a change of gait.
fn leads(variant: &Variant, [from, to]: [Port; 2], gait: Gait, kit: Kit) -> bool {
    variant.contract.crossing(Ends { from, via: None, to, gait }).is_some_and(|crossing| {
        let effect = crossing.direct.effect;
        let ends_at_a_branch = to.side().is_some_and(Direction::is_horizontal);
        kit.covers(crossing.needs)
            && crossing.accepts.contains(Seam::Stand)
            && (!ends_at_a_branch || (effect.seam, effect.gait) == (Seam::Stand, gait))
    })
}
