//! What a floor's settings ask of the player.

use super::carried::Demand;
use super::{GemGoal, Placed, Route, Variant};
use crate::model::level::Settings;
use crate::source::chunk::Definitions;
use crate::source::manifest::Gems;

const FRAMES_PER_SECOND: u32 = 50;

/// The seconds or steps of a time limit that a proof leaves unused. The clock may tick just after
/// the tower wakes, and the player dies as it reaches 0.
const SPARE_TIME: u32 = 2;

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

    /// What a way through `placed` has to achieve. A share is of the richest way's gems, and of all
    /// where the tower `is_open` or the contracts give no way.
    pub(super) fn of_tower(
        &self,
        placed: &Placed<'_>,
        is_open: bool,
        variants: &[Variant],
    ) -> Demand {
        let richest = || {
            let route = Route::through(placed, Demand::new(Gems::MOST, self.settings, &[]));
            let held = |it: &Variant| if it.is_end() { it.surely_fetched() } else { it.gems };
            let all = if is_open { placed.variants().map(held).sum() } else { 0 };
            route.map_or_else(|| placed.gems(), |route| route.gems.max(all))
        };
        let goal = self.gem_goal(|_| GemGoal::fixed(self.gems.needed(richest())));
        Demand::new(goal.least, self.settings, variants)
    }
}

impl Demand {
    /// The time leaves room for the player to wait until all of `variants` have come to rest.
    pub(crate) fn new(gems: u16, settings: &Settings, variants: &[Variant]) -> Self {
        let limit = u32::from(settings.time).saturating_sub(SPARE_TIME);
        let rest = variants.iter().map(|variant| variant.contract.rest).max().unwrap_or(0);
        let time = match settings.count_steps {
            true => limit,
            false => (limit * FRAMES_PER_SECOND).saturating_sub(rest),
        };
        Self { gems: gems.into(), needed: gems.into(), time: (settings.time > 0).then_some(time) }
    }
}
