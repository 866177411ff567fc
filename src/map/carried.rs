//! What the player brings from one room to the next, and what the floor demands by the end.

use crate::contracts::{Crossing, Kit, Seam};
use crate::model::gait::Gait;
use crate::model::level::Settings;

/// White keys and dynamite are counted up to this. More are as good as lost.
const MOST_COUNTED: u8 = 6;

const FRAMES_PER_SECOND: u32 = 50;

/// The seconds or steps of a time limit that a proof leaves unused. The clock may tick just after
/// the player arrives, and the player dies as it reaches 0.
const SPARE_TIME: u32 = 2;

/// What a way has to achieve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demand {
    /// The player gathers gems up to this number.
    pub gems: u32,
    /// The gems that it has to yield.
    pub needed: u32,
    /// The frames that it may take; or the steps, if the level counts those.
    pub time: Option<u32>,
}

impl Demand {
    /// The time leaves room for the player to wait while the rooms come to `rest`, in frames.
    pub fn new(gems: u16, settings: &Settings, rest: u32) -> Self {
        let limit = u32::from(settings.time).saturating_sub(SPARE_TIME);
        let time = match settings.count_steps {
            true => limit,
            false => (limit * FRAMES_PER_SECOND).saturating_sub(rest),
        };
        Self { gems: gems.into(), needed: gems.into(), time: (settings.time > 0).then_some(time) }
    }
}

/// The player between two rooms. One who lacks gems gathers them, and one who has enough does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Carried {
    pub kit: Kit,
    pub seam: Seam,
    pub gait: Gait,
    /// Counted up to the demand.
    pub gems: u32,
    pub time: u32,
}

impl Carried {
    /// The player after `crossing`, if it can be made.
    pub fn after(self, crossing: &Crossing, demand: Demand) -> Option<Self> {
        (self.kit.covers(crossing.needs) && crossing.accepts.contains(self.seam)).then_some(())?;
        let (kit, effect) =
            (crossing.kit_after(self.kit), crossing.solution(self.gems < demand.gems).effect);
        Some(Self {
            kit: Kit {
                white_keys: kit.white_keys.min(MOST_COUNTED),
                supply: kit.supply.min(MOST_COUNTED),
                ..kit
            },
            seam: crossing.direct.effect.seam,
            gait: crossing.direct.effect.gait,
            gems: (self.gems + effect.gems).min(demand.gems),
            time: self.time + effect.time,
        })
    }
}
