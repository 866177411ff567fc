//! The crossings that lead from the player to the exit.

use std::sync::Arc;

use super::carried::Demand;
use super::gaps::{Gap, GapReason};
use super::rooms::Map;
use super::stop::Stop;
use super::{tour, way};
use crate::contracts::{Contract, Leg, Site};
use crate::model::grid::{Pos, Rect};

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(super) stops: Vec<Stop>,
    /// What each room does apart from the stops in it.
    pub(super) idle: Vec<Arc<Contract>>,
    /// Counted up to the demand.
    pub gems: u32,
    pub time: u32,
}

impl Route {
    /// A route that meets as many conditions as it can, and then gathers as many of the gems.
    pub fn through(map: &Map, demand: Demand) -> Result<Self, Gap> {
        let no_route = || Gap::general(GapReason::NoRoute);
        let start = map.start.ok_or_else(no_route)?;
        let mut idle = Vec::from_iter(map.rooms.iter().map(|room| Arc::clone(&room.contract)));
        let (stops, end) = match &map.tours {
            Some(tours) => tour::find(map, tours, start, demand, &mut idle)?,
            None => way::find(map, start, demand).ok_or_else(no_route)?,
        };
        Ok(Self { stops, idle, gems: end.gems, time: end.time })
    }

    /// The room of the leg at `index`.
    pub fn room(&self, index: usize) -> Option<usize> {
        self.stops.get(index).map(|it| it.room)
    }

    pub(super) fn enters(&self, room: usize) -> bool {
        self.stops.iter().any(|it| it.room == room || it.side_trip.is_some_and(|it| it.0 == room))
    }

    /// Its stops at their places in a level whose play area begins at `corner`.
    pub fn legs<'a>(&'a self, map: &'a Map, corner: Pos) -> Vec<Leg<'a>> {
        let site = |room: usize| {
            let Site { rect, outline } = map.rooms[room].site();
            Site {
                rect: Rect::new(corner.offset(rect.origin.x, rect.origin.y), rect.size),
                outline,
            }
        };
        let leg = |stop: &'a Stop| Leg {
            site: site(stop.room),
            crossing: stop.crossing(),
            visit: stop
                .side_trip
                .and_then(|(room, ends)| Some((site(room), self.idle[room].crossing(ends)?))),
            rest: stop
                .side_trip
                .map_or(0, |(room, _)| self.idle[room].rest)
                .max(stop.contract.rest),
        };
        self.stops.iter().map(leg).collect()
    }
}
