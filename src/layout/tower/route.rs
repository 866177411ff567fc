//! The best way through a finished tower that the rooms' contracts allow.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use super::carried::{Carried, Demand};
use super::{Shape, Slot, Variant};
use crate::contracts::{Crossing, Doubt, Leg, Seam};
use crate::model::grid::Rect;
use crate::source::chunk::Port;

/// A search that has met so many states takes the best way that it has.
const MOST_STATES: usize = 50_000;

/// A way from the player to an exit, on which no room is crossed twice.
#[derive(Clone)]
pub(crate) struct Route<'a> {
    stops: Vec<Stop<'a>>,
    pub gems: u32,
    pub time: u32,
}

#[derive(Clone, Copy)]
struct Stop<'a> {
    slot: Slot,
    crossing: &'a Crossing,
    visit: Option<(Slot, &'a Crossing)>,
    doubt: Option<Doubt>,
}

/// The way, about to enter a slot; or at its end, if `entry` is the exit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State<'a> {
    slot: Slot,
    entry: Port,
    carried: Carried,
    words: BTreeSet<&'a str>,
    /// The rooms whose conditions it has met.
    settled: usize,
}

impl<'a> Route<'a> {
    /// Of the ways through the tower that has `placed` in its slots: one that meets the most
    /// conditions, then has the most of the gems, then the fewest doubts, then takes least time.
    pub fn through(shape: Shape, placed: &[&'a Variant], demand: Demand) -> Option<Self> {
        let start = shape.slots().filter(|&slot| placed[shape.index(slot)].players() > 0);
        let slot = start.max_by_key(|&slot| shape.rect(slot).origin)?;
        let mut crossings = placed[shape.index(slot)].contract.crossings.iter();
        let gait = crossings.find(|it| it.ends.from == Port::Start)?.ends.gait;
        let carried = Carried { gait, ..Carried::default() };
        let first = State { slot, entry: Port::Start, carried, words: BTreeSet::new(), settled: 0 };
        let conditions = placed.iter().filter(|it| it.contract.condition.is_some()).count();

        // Each node is a stop with the node before it.
        let mut nodes: Vec<(Stop<'a>, Option<usize>)> = Vec::new();
        let mut pending = BinaryHeap::from([Reverse((0, 0, first, None))]);
        let (mut seen, mut best) = (FxHashSet::default(), None::<(State<'a>, Option<usize>)>);
        while let Some(Reverse((doubts, _, state, node))) = pending.pop() {
            let timeless = State { carried: Carried { time: 0, ..state.carried }, ..state.clone() };
            if !seen.insert(timeless) || (seen.len() > MOST_STATES && best.is_some()) {
                continue;
            } else if state.entry == Port::Exit {
                let worth = |it: &State<'_>| (it.settled, it.carried.gems);
                let is_whole = worth(&state) == (conditions, demand.gems);
                best = best.filter(|(it, _)| worth(it) >= worth(&state)).or(Some((state, node)));
                if is_whole {
                    break;
                }
                continue;
            }
            for (stop, next) in state.onwards(shape, placed, demand) {
                let doubts = doubts + u32::from(stop.doubt.is_some());
                pending.push(Reverse((doubts, next.carried.time, next, Some(nodes.len()))));
                nodes.push((stop, node));
            }
        }
        let (end, last) = best?;
        let path = std::iter::successors(last, |&node| nodes[node].1);
        let mut stops: Vec<_> = path.map(|node| nodes[node].0).collect();
        stops.reverse();
        Some(Self { stops, gems: end.carried.gems, time: end.carried.time })
    }

    /// The slots that it crosses or visits.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.stops
            .iter()
            .flat_map(|stop| stop.visit.map(|(slot, _)| slot).into_iter().chain([stop.slot]))
    }

    pub fn doubts(&self) -> impl Iterator<Item = (Slot, Doubt)> {
        self.stops.iter().filter_map(|stop| Some((stop.slot, stop.doubt?)))
    }

    /// Its rooms at their places in a level with this `play_area`.
    pub fn legs(&self, shape: Shape, placed: &[&Variant], play_area: Rect) -> Vec<Leg<'a>> {
        let rect = |slot| Rect::new(play_area.at(shape.rect(slot).origin), shape.chunk);
        let rest = |slot| placed[shape.index(slot)].contract.rest;
        let leg = |stop: &Stop<'a>| Leg {
            rect: rect(stop.slot),
            crossing: stop.crossing,
            visit: stop.visit.map(|(slot, crossing)| (rect(slot), crossing)),
            rest: stop.visit.map_or(0, |(slot, _)| rest(slot)).max(rest(stop.slot)),
        };
        self.stops.iter().map(leg).collect()
    }
}

impl<'a> State<'a> {
    fn onwards(
        &self,
        shape: Shape,
        placed: &[&'a Variant],
        demand: Demand,
    ) -> Vec<(Stop<'a>, Self)> {
        let variant = placed[shape.index(self.slot)];
        let rules = &variant.chunk.rules;
        let beyond = |port: Port| match port {
            Port::Door(side, at) => {
                Some((shape.neighbour(self.slot, side)?, Port::Door(side.opposite(), at)))
            }
            _ => Some((self.slot, port)),
        };
        let has = |word: &String| {
            self.words.contains(word.as_str())
                || self.carried.kit.keys.iter().any(|key| key.element().token() == word)
        };
        let step = |crossing: &'a Crossing| {
            let doubt_of =
                |crossing: &Crossing, it: Carried| crossing.solution(it.gems < demand.gems).doubt;
            let (mut carried, mut visit, mut doubt) = (self.carried, None, None);
            if let Some(via) = crossing.ends.via {
                let (slot, door) = beyond(via)?;
                let crossing = placed[shape.index(slot)].visit(door, carried.gait)?;
                let after = Carried { seam: Seam::Stand, ..carried }.after(crossing, demand)?;
                (visit, doubt) = (Some((slot, crossing)), doubt_of(crossing, carried));
                carried.time = after.time;
            }
            let doubt = doubt.or(doubt_of(crossing, carried));
            let ((slot, entry), carried) =
                (beyond(crossing.ends.to)?, carried.after(crossing, demand)?);
            let words = self.words.iter().copied().chain(rules.gives.iter().map(String::as_str));
            let settled =
                self.settled + usize::from(crossing.settles) + usize::from(visit.is_some());
            let next = State { slot, entry, carried, words: words.collect(), settled };
            Some((Stop { slot: self.slot, crossing, visit, doubt }, next))
        };
        let is_open = rules.needs.iter().all(has);
        let fits = |it: &&Crossing| {
            is_open && (it.ends.from, it.ends.gait) == (self.entry, self.carried.gait)
        };
        variant.contract.crossings.iter().filter(fits).filter_map(step).collect()
    }
}
