//! The machine adds up the gems of the rooms that it copies, and makes a share of them the goal.

use crate::backend::beyond_the_machine;
use crate::backend::ir::{Expr, MAX, Program, Register, Table, Term};
use crate::diag::Diagnostic;
use crate::layout::tower::{Share, Shelf, Slot, Tower};

/// An action cannot set the level's gems to more.
pub(crate) const MOST_GEMS: usize = 999;

/// `percent` of `gems`, in two parts so that no product outgrows a register.
pub(in crate::backend) fn share_of(gems: Register, percent: Expr) -> Expr {
    gems / 100 * percent.clone() + gems % 100 * percent / 100
}

/// The gems that `shelf` of `tower` adds to those of which a share is asked.
pub(super) fn gems_of(tower: &Tower, shelf: &Shelf) -> usize {
    let share = tower.gems.share().filter(|_| shelf.part == Slot::default());
    share.map_or(0, |it| it.gems_of(&tower.variants[shelf.variant], true) as usize)
}

#[derive(Clone, Copy)]
pub(super) struct GemShare {
    /// The sum so far, and in the end the goal.
    pub gems: Register,
    most: usize,
    gems_of: Table,
    percent: usize,
    is_of_all_rooms: bool,
}

impl GemShare {
    /// None if all draws of `tower` have one goal.
    pub fn new(
        program: &mut Program,
        tower: &Tower,
        shelves: &[Shelf],
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(&Share { percent, is_of_all_rooms, .. }) = tower.gems.share() else {
            return Ok(None);
        };
        if usize::from(tower.gems.most) > MOST_GEMS {
            let most = tower.gems.most;
            let reason =
                format!("its gem goal can be {most}, and the game sets {MOST_GEMS} at most");
            return Err(beyond_the_machine(reason).hint("ask for a smaller share, or for a number"));
        }
        let of_shelf = |shelf: &Shelf| gems_of(tower, shelf);
        let richest = shelves.iter().map(of_shelf).max().unwrap_or(0);
        let most = (richest * tower.shape.slot_count()).min(MAX.saturating_sub(richest));
        let gems_of = program.table("gems_of", shelves.iter().map(of_shelf));
        Ok(Some(Self {
            gems: program.state("gems", most),
            most,
            gems_of,
            percent: percent as usize,
            is_of_all_rooms,
        }))
    }

    /// Adds the gems of `shelf`, if it counts.
    pub fn add(self, program: &mut Program, shelf: impl Into<Expr>, is_on_way: impl Into<Expr>) {
        let counts = if self.is_of_all_rooms { 1.into() } else { is_on_way.into() };
        program.set(self.gems, (self.gems + self.gems_of.at(shelf) * counts).min(self.most));
    }

    pub fn settle(self, program: &mut Program) {
        let Self { gems, percent, most, .. } = self;
        program.set(gems, share_of(gems, percent.into()).min(most));
    }
}
