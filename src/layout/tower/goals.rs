//! What a floor's settings ask of the player.

use super::{GemGoal, Placed, Variant};
use crate::map::Goal;
use crate::model::level::Settings;
use crate::source::chunk::Definitions;
use crate::source::manifest::Gems;

pub(crate) struct Goals<'a> {
    pub gems: Gems,
    pub settings: &'a Settings,
    pub definitions: &'a Definitions,
    /// Anything less than a proof is an error.
    pub wants_proof: bool,
    /// Whether a share may count the gems off the way. It does not once that has lost a play.
    pub trusts_side_rooms: bool,
}

impl Goals<'_> {
    /// The goal, where `share` works out that of a percentage.
    pub(super) fn gem_goal(&self, share: impl FnOnce(u32) -> GemGoal) -> GemGoal {
        match self.gems {
            Gems::Count(count) => GemGoal::fixed(count),
            Gems::Percent(percent) => share(percent),
        }
    }

    /// The goal of `placed`. A share is of the richest way's gems, and of all where the tower `is_open`.
    pub(super) fn of_tower(&self, placed: &Placed<'_>, is_open: bool) -> Goal {
        let map = placed.map();
        let held = |it: &Variant| if it.is_end() { it.surely_fetched() } else { it.gems };
        let all = if is_open { placed.variants().map(held).sum() } else { 0 };
        let goal = self
            .gem_goal(|_| GemGoal::fixed(self.gems.needed(map.fetched(self.settings).max(all))));
        Goal { gems: goal.least, gaps: map.gaps(goal.least, self.settings) }
    }
}
