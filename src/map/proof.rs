//! Whether the contracts along a route add up to a proof that a map can be won.

use super::carried::Demand;
use super::gaps::{Gap, GapReason, Subject, shortfall};
use super::rooms::{Map, MapRoom};
use super::route::Route;
use crate::contracts::{Contract, Doubt, Footprint};
use crate::model::grid::Pos;
use crate::model::level::Settings;
use crate::source::manifest::Gems;

/// The gems that a map's exit asks for, and why it is not proved that it can then be won.
#[derive(Clone, Debug, Default)]
pub(crate) struct Goal {
    pub gems: u16,
    pub gaps: Vec<Gap>,
}

impl Goal {
    /// Whether a route leads to the exit, and sees to its lamps and the like.
    pub fn has_route(&self) -> bool {
        !self.gaps.iter().any(|it| matches!(it.reason, GapReason::Blocked(_) | GapReason::NoRoute))
    }
}

impl Map {
    /// The gems that its richest route fetches. Without a route, all that it is sure to hold.
    pub fn fetched(&self, settings: &Settings) -> u32 {
        let richest = Route::through(self, Demand::new(Gems::MOST, settings, 0));
        richest
            .map_or_else(|_| self.rooms.iter().map(|it| it.contract.gems).sum(), |route| route.gems)
    }

    /// What `gems` comes to. A share is of those that can be fetched.
    pub fn goal(&self, gems: Gems, settings: &Settings) -> Goal {
        let is_share = matches!(gems, Gems::Percent(1..));
        let gems = gems.needed(if is_share { self.fetched(settings) } else { 0 });
        Goal { gems, gaps: self.gaps(gems, settings) }
    }

    /// What keeps it from being proved, if its exit asks for `gems`.
    pub fn gaps(&self, gems: u16, settings: &Settings) -> Vec<Gap> {
        let route = match Route::through(self, Demand::new(gems, settings, 0)) {
            Ok(route) => route,
            Err(gap) => return vec![gap],
        };
        let rest = route.stops.iter().map(|it| it.contract.rest).fold(self.rest(), u32::max);
        let mut gaps =
            Vec::from_iter(shortfall(route.gems, route.time, Demand::new(gems, settings, rest)));
        let stops = |room| route.stops.iter().filter(move |it| it.room == room);
        let contract = |room: usize| -> &Contract {
            stops(room).next().map_or(&*route.idle[room], |it| &it.contract)
        };
        let subject =
            |room: usize| Subject { chunk: &self.rooms[room].chunk, contract: contract(room) };
        let is_asleep = |room| !route.enters(room) && contract(room).is_dormant;
        let mut footprints = Vec::from_iter(route.idle.iter().map(|it| it.footprint.clone()));
        route.stops.iter().for_each(|it| footprints[it.room].merge(&it.contract.footprint));
        for (index, room) in self.rooms.iter().enumerate() {
            let it = subject(index);
            let unmet = it.contract.condition.filter(|_| !route.enters(index));
            gaps.extend(unmet.map(|condition| it.unmet(condition)));
            gaps.extend(room.tamed.as_ref().map(|creature| it.roamed_by(creature)));
            let doubts = stops(index)
                .flat_map(|stop| [stop.doubt, stop.contract.doubt])
                .chain([it.contract.doubt]);
            gaps.extend(
                doubts.flatten().filter(|_| !is_asleep(index)).map(|doubt| it.doubt(doubt)),
            );
            gaps.extend(self.leak(it, index, &footprints));
            let listens = !it.contract.signals.ears.is_empty() && !is_asleep(index);
            let senders = (0..self.rooms.len()).filter(|_| listens);
            gaps.extend(
                senders.filter(|&sender| sender != index).find_map(|sender| {
                    it.link_from(subject(sender)).filter(|_| !is_asleep(sender))
                }),
            );
        }
        gaps.extend(self.filler.as_ref().and_then(restless_filler));
        Gap::tidied(gaps)
    }

    /// What can pass out of `room`. `footprints` has all that each room's border goes through.
    fn leak(&self, subject: Subject<'_>, room: usize, footprints: &[Footprint]) -> Option<Gap> {
        let (steel, rect) = (Footprint::default(), self.rooms[room].site().rect);
        let filler = self.filler.as_ref().map_or(&steel, |it| &it.contract.footprint);
        let (outlet, into) = footprints[room].leak(|pos| match self.room_at(rect.at(pos)) {
            Some(other) => (&footprints[other], self.rooms[other].site().rect.local(rect.at(pos))),
            None => (filler, Pos::default()),
        })?;
        Some(subject.leak(outlet, self.room_at(rect.at(into)).map(|it| &self.rooms[it].chunk)))
    }
}

/// The gap that `filler` makes if it does anything at all.
pub(crate) fn restless_filler(filler: &MapRoom) -> Option<Gap> {
    let (it, contract) = (filler.subject(), &filler.contract);
    let is_quiet = contract.is_dormant
        && contract.signals.ears.is_empty()
        && contract.doubt.is_none()
        && contract.footprint.outlet().is_none();
    let restless = contract.origins.keys().next().filter(|_| !is_quiet);
    let roaming = filler.tamed.as_ref().map(|creature| it.roamed_by(creature));
    roaming.or(restless.map(|&element| it.doubt_at(Doubt::Element(element), None)))
}
