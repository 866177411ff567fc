//! A position of the search: how it was reached, and how promising it is.

use super::classes::Feature;
use super::reachability::Reachability;
use super::search::{Line, Search};
use super::snapshot::{Cell, Snapshot};
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::passage::Ground;

pub(super) struct Node<'a> {
    pub play: Line,
    pub snapshot: Snapshot<'a>,
    pub reach: Reachability,
}

impl<'a> Node<'a> {
    pub fn of(play: Line, search: &mut Search<'a>) -> Self {
        let snapshot = Snapshot::of(&play.game, search.classes);
        let reach = Reachability::of(&snapshot, play.game.gems_needed());
        search.work += (snapshot.len() / 6 + 2 * reach.order.len() + 100) as u64;
        search.frame_work = 4 + 2 * u64::from(snapshot.active);
        Self { play, snapshot, reach }
    }

    /// The cells that a plain walk reaches, nearest first.
    pub fn walkable(&self) -> &[Cell] {
        let order = &self.reach.order;
        &order[..order.partition_point(|&cell| self.reach.obstruction(cell) == 0)]
    }

    /// The first cell that a plain walk reaches, which tells one side of a door from the other.
    pub fn region(&self) -> Option<Cell> {
        self.walkable().iter().copied().min()
    }

    /// Whether the nearest exit would let the player win now, whatever is left undone.
    pub fn exit_is_open(&self) -> bool {
        let is_open = |exit: Element| exit.exit_states().is_some_and(|it| it.open == exit);
        self.reach.exit.is_some_and(|exit| is_open(self.snapshot.tile(exit)))
            && self.play.game.conditions().penguins == 0
    }

    /// Whether the player can only wait.
    pub fn is_confined(&self) -> bool {
        let (snapshot, player) = (&self.snapshot, self.snapshot.player);
        let is_wall = |way| {
            let class = snapshot.class(snapshot.next(player, way));
            let holds = match class.ground {
                Ground::Door => !self.play.game.can_drop(),
                ground => ground == Ground::Solid,
            };
            holds && !class.is(Feature::Switch)
        };
        self.play.game.player().is_none() || Direction::ALL.into_iter().all(is_wall)
    }
}
