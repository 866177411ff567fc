//! The chunks that can make one crossing, and what each leaves the way with.

use enumset::EnumSet;

use super::{Explorer, Fit, Wanted};
use crate::contracts::{Crossing, Kit, Seam};
use crate::layout::tower::Variant;
use crate::layout::tower::keys::{given, needed};
use crate::layout::tower::way_state::{Baggage, Marks};
use crate::map::Carried;
use crate::model::number_in;
use crate::model::sorted::VecMap;
use crate::source::chunk::{Port, Role};

/// A time limit is counted in this many parts.
const TIME_PARTS: u32 = 64;

impl Explorer<'_> {
    pub(super) fn fitting(&mut self, wanted: Wanted) -> Vec<Fit> {
        if let Some(known) = self.fits.get(&wanted) {
            return known.clone();
        }
        let mut alike: VecMap<(Marks, Baggage), Vec<usize>> = VecMap::new();
        for (index, variant) in self.variants.iter().enumerate() {
            if variant.extent == wanted.extent
                && let Some((marks, carried)) = self.crosses(variant, wanted)
                && let Some(leads) =
                    self.key_distances.after(wanted.baggage.leads, variant, wanted.ends.to.side())
            {
                let banned = wanted.ends.to.side().and_then(|side| variant.keeps_from.get(&side));
                let bans = banned.map_or(0, |banned| number_in(&mut self.bans, banned.clone()));
                alike.entry((marks, Baggage { carried, bans, leads })).or_default().push(index);
            }
        }
        let fit = |((marks, baggage), members): (_, Vec<usize>)| {
            let keys =
                |index: usize| self.optional_keys.used_by(&self.variants[index], Some(wanted.ends));
            let sure = members.iter().copied().filter(|&it| keys(it).needs.is_empty()).collect();
            Fit { pool: self.pool(members), sure: self.pool(sure), marks, baggage }
        };
        let fits: Vec<Fit> = alike.into_iter().map(fit).collect();
        self.fits.insert(wanted, fits.clone());
        fits
    }

    /// The marks and the player after the way has crossed `variant`, if it can.
    fn crosses(&self, variant: &Variant, wanted: Wanted) -> Option<(Marks, Carried)> {
        let Wanted { ends, marks, baggage, exposed, .. } = wanted;
        let role = variant.chunk.role;
        let suits = match (ends.from, ends.to) {
            (Port::Start, Port::Exit) => self.shape.columns == 1,
            (Port::Start, _) => role == Role::Start,
            (_, Port::Exit) => role == Role::Exit && variant.players() == 0,
            _ => role == Role::Path,
        };
        let suits_row = match (wanted.is_walled, ends.to.side() == Some(self.shape.heading)) {
            (true, true) => variant.closes_row(),
            (true, false) => variant.is_closed,
            (false, _) => !(variant.is_walled || (self.has_walls && variant.closes_row())),
        };
        let is_welcome = suits_row
            && variant.rival.is_none()
            && variant.guarded.is_disjoint(exposed)
            && !self.bans[baggage.bans].contains(&variant.room);
        let crossing = variant.contract.crossing(ends).filter(|_| suits && is_welcome)?;
        self.branches.is_none_or(|it| it.start_in(variant, crossing, exposed)).then_some(())?;
        let bit =
            |key| self.keys.binary_search(&key).map_or(0, |at| 1 << (self.required.len() + at));
        needed(variant, crossing).all(|key| marks & bit(key) == bit(key)).then_some(())?;
        let marks = given(variant, crossing)
            .fold(self.placing(variant.family, marks)?, |all, key| all | bit(key));
        Some((marks, self.carried(baggage.carried, crossing)?))
    }

    /// The player after `crossing`, without what no room of the floor cares about.
    fn carried(&self, before: Carried, crossing: &Crossing) -> Option<Carried> {
        let counted = self.rules.counted;
        let kit = Kit { keys: crossing.needs.keys, ..before.kit };
        let after = Carried { kit, ..before }.after(crossing, counted)?;
        let time = self.rounded(after.time);
        counted.time.is_none_or(|limit| time <= limit).then_some(())?;
        if crossing.ends.to == Port::Exit {
            return (after.gems >= counted.needed).then(Carried::default);
        }
        let kit = Kit {
            keys: EnumSet::empty(),
            white_keys: if self.counts.0 { after.kit.white_keys } else { 0 },
            supply: if self.counts.1 { after.kit.supply } else { 0 },
        };
        let seam = if self.awkward.contains(after.seam) { after.seam } else { Seam::Stand };
        Some(Carried { kit, seam, time, ..after })
    }

    pub(super) fn rounded(&self, time: u32) -> u32 {
        self.rules
            .counted
            .time
            .map_or(0, |limit| time.next_multiple_of((limit / TIME_PARTS).max(1)))
    }
}
