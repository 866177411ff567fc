//! The positions that the search can go back to.

use std::collections::BTreeMap;

use enumset::EnumSet;

use super::chart::Cell;
use super::errand::Stage;
use super::moves::{Line, Pilot};
use crate::model::element::Key;

/// The memory that the positions may take, roughly.
const MOST_BYTES: usize = 96 << 20;

/// What makes two positions with one estimate different enough to keep both.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    keys: EnumSet<Key>,
    carried: usize,
    signature: u64,
    district: (i32, i32),
    /// The first cell that a plain walk reaches, which tells one side of a door from the other.
    compartment: Option<Cell>,
}

struct Niche {
    kind: Kind,
    /// The position that was reached soonest.
    quickest: Line,
    /// A recent one, through which changes add up that the estimate does not see.
    recent: Option<Line>,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Archive {
    by_estimate: BTreeMap<u32, Vec<Niche>>,
    bytes: usize,
}

impl Archive {
    /// Keeps the position if it is of use. True if it is the first of its kind.
    pub fn offer(&mut self, stage: &Stage, pilot: &mut Pilot) -> bool {
        let Stage { line, chart, survey } = stage;
        let at = chart.pos(chart.player);
        let kind = Kind {
            keys: chart.keys,
            carried: line.game.inventory().len(),
            signature: chart.signature,
            district: (at.x / 4, at.y / 4),
            compartment: stage.at_hand().iter().copied().min(),
        };
        let size = 8_000 + 5 * chart.len() + 8 * line.keys.len();
        let niches = self.by_estimate.entry(survey.estimate).or_default();
        pilot.work += niches.len() as u64 / 8;
        let Some(niche) = niches.iter_mut().find(|niche| niche.kind == kind) else {
            niches.push(Niche { kind, quickest: pilot.copy(line), recent: None, tries: 0 });
            self.bytes += size;
            return true;
        };
        if line.game.frame() < niche.quickest.game.frame() {
            niche.quickest = pilot.copy(line);
        } else if pilot.one_in(2) && niche.recent.replace(pilot.copy(line)).is_none() {
            self.bytes += size;
        }
        false
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// A position to go on from. The best estimate, the next two, the next four and so on are
    /// equally likely, since a mistake that the estimate misses can lie any way back.
    pub fn pick(&mut self, pilot: &mut Pilot) -> Option<Line> {
        let count = self.by_estimate.len();
        let first = 1 << pilot.rng.below(count.checked_ilog2()? as usize + 1);
        let rank = first - 1 + pilot.rng.below(first.min(count + 1 - first));
        let niches = self.by_estimate.values_mut().nth(rank)?;
        let drawn = [(); 3].map(|()| pilot.rng.below(niches.len()));
        let least_tried = drawn.into_iter().min_by_key(|&index| niches[index].tries)?;
        let niche = &mut niches[least_tried];
        niche.tries += 1;
        let recent = niche.recent.as_ref().filter(|_| pilot.one_in(2));
        Some(pilot.copy(recent.unwrap_or(&niche.quickest)))
    }
}
