//! The best way through a map by the crossings that its contracts have, with no room crossed twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::carried::{Carried, Demand};
use super::rooms::Map;
use super::stop::Stop;
use crate::contracts::{Crossing, Seam};
use crate::model::sorted::VecSet;
use crate::source::chunk::Port;

/// A search that has met so many states takes the best way that it has.
const MOST_STATES: usize = 50_000;

/// The way, about to enter a room; or at its end, if `entry` is the exit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    room: usize,
    entry: Port,
    carried: Carried,
    /// The rooms that have given it words.
    givers: VecSet<usize>,
    /// The rooms whose conditions it has met.
    settled: usize,
}

/// Of the ways from `start`: one that meets the most conditions, then has the most of the gems, then
/// the fewest doubts, then takes least time. Also returns the player at its end.
pub(super) fn find(map: &Map, start: usize, demand: Demand) -> Option<(Vec<Stop>, Carried)> {
    let mut crossings = map.rooms[start].contract.crossings.iter();
    let gait = crossings.find(|it| it.ends.from == Port::Start)?.ends.gait;
    let carried = Carried { gait, ..Carried::default() };
    let first =
        State { room: start, entry: Port::Start, carried, givers: VecSet::new(), settled: 0 };
    let conditions = map.rooms.iter().filter(|it| it.contract.condition.is_some()).count();
    // Each node is a stop with the node before it.
    let mut nodes: Vec<(Stop, Option<usize>)> = Vec::new();
    let mut pending = BinaryHeap::from([Reverse((0, 0, first, None))]);
    let (mut seen, mut best) = (FxHashSet::default(), None::<(State, Option<usize>)>);
    while let Some(Reverse((doubts, _, state, node))) = pending.pop() {
        let timeless = State { carried: Carried { time: 0, ..state.carried }, ..state.clone() };
        if !seen.insert(timeless) || (seen.len() > MOST_STATES && best.is_some()) {
            continue;
        } else if state.entry == Port::Exit {
            let worth = |it: &State| (it.settled, it.carried.gems);
            let is_whole = worth(&state) == (conditions, demand.gems);
            best = best.filter(|(it, _)| worth(it) >= worth(&state)).or(Some((state, node)));
            if is_whole {
                break;
            }
            continue;
        }
        for (stop, next) in state.onwards(map, demand) {
            let doubts = doubts + u32::from(stop.doubt.is_some());
            pending.push(Reverse((doubts, next.carried.time, next, Some(nodes.len()))));
            nodes.push((stop, node));
        }
    }
    let (end, last) = best?;
    let path = std::iter::successors(last, |&node| nodes[node].1);
    let mut stops: Vec<_> = path.map(|node| nodes[node].0.clone()).collect();
    stops.reverse();
    Some((stops, end.carried))
}

impl State {
    fn onwards(&self, map: &Map, demand: Demand) -> Vec<(Stop, Self)> {
        let room = &map.rooms[self.room];
        let step = |(index, crossing): (usize, &Crossing)| {
            let doubt_of = |it: &Crossing| it.solution(self.carried.gems < demand.gems).doubt;
            let (mut carried, mut side_trip, mut doubt) = (self.carried, None, doubt_of(crossing));
            if let Some(via) = crossing.ends.via {
                let (side, door) = map.beyond(self.room, via)?;
                let trip = map.rooms[side].contract.side_trip(door, carried.gait)?;
                carried.time = Carried { seam: Seam::Stand, ..carried }.after(trip, demand)?.time;
                (side_trip, doubt) = (Some((side, trip.ends)), doubt_of(trip).or(doubt));
            }
            let (next, entry) = match crossing.ends.to {
                Port::Exit => (self.room, Port::Exit),
                door => map.beyond(self.room, door)?,
            };
            let mut givers = self.givers.clone();
            givers.extend((!room.chunk.rules.gives.is_empty()).then_some(self.room));
            let settled =
                self.settled + usize::from(crossing.settles) + usize::from(side_trip.is_some());
            let next = State {
                room: next,
                entry,
                carried: carried.after(crossing, demand)?,
                givers,
                settled,
            };
            let contract = Arc::clone(&room.contract);
            Some((Stop { room: self.room, contract, crossing: index, side_trip, doubt }, next))
        };
        let is_open =
            map.lacking_word(self.room, self.givers.iter().copied(), self.carried.kit).is_none();
        let fits = |(_, Crossing { ends, .. }): &(usize, &Crossing)| {
            (ends.from, ends.gait) == (self.entry, self.carried.gait)
                && (is_open && ends.from != ends.to && !room.barred.contains(ends))
        };
        room.contract.crossings.iter().enumerate().filter(fits).filter_map(step).collect()
    }
}
