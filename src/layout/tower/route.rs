//! The best way through a finished tower that the rooms' contracts allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::carried::{Carried, Demand};
use super::{Block, Placed};
use crate::contracts::{Crossing, Doubt, Ends, Leg, Seam};
use crate::model::grid::Rect;
use crate::model::sorted::VecSet;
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
    block: Block,
    crossing: &'a Crossing,
    visit: Option<(Block, &'a Crossing)>,
    doubt: Option<Doubt>,
}

/// The way, about to enter a room; or at its end, if `entry` is the exit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State<'a> {
    block: Block,
    entry: Port,
    carried: Carried,
    words: VecSet<&'a str>,
    /// The rooms whose conditions it has met.
    settled: usize,
}

impl<'a> Route<'a> {
    /// Of the ways through `placed`: one that meets the most
    /// conditions, then has the most of the gems, then the fewest doubts, then takes least time.
    pub fn through(placed: &Placed<'a>, demand: Demand) -> Option<Self> {
        let (block, start) = placed.start()?;
        let mut crossings = start.contract.crossings.iter();
        let gait = crossings.find(|it| it.ends.from == Port::Start)?.ends.gait;
        let carried = Carried { gait, ..Carried::default() };
        let first = State { block, entry: Port::Start, carried, words: VecSet::new(), settled: 0 };
        let conditions = placed.variants().filter(|it| it.contract.condition.is_some()).count();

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
            for (stop, next) in state.onwards(placed, demand) {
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

    /// The rooms that it crosses or visits.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let blocks = |stop: &Stop<'_>| stop.visit.map(|it| it.0).into_iter().chain([stop.block]);
        self.stops.iter().flat_map(blocks)
    }

    pub fn doubts(&self) -> impl Iterator<Item = (Block, Doubt)> {
        self.stops.iter().filter_map(|stop| Some((stop.block, stop.doubt?)))
    }

    /// Its rooms at their places in a level with this `play_area`.
    pub fn legs(&self, placed: &Placed<'_>, play_area: Rect) -> Vec<Leg<'a>> {
        let rect = |block| {
            let area = placed.shape.area(block);
            Rect::new(play_area.at(area.origin), area.size)
        };
        let rest = |block: Block| placed.at(block.first).1.contract.rest;
        let leg = |stop: &Stop<'a>| Leg {
            rect: rect(stop.block),
            crossing: stop.crossing,
            visit: stop.visit.map(|(block, crossing)| (rect(block), crossing)),
            rest: stop.visit.map_or(0, |(block, _)| rest(block)).max(rest(stop.block)),
        };
        self.stops.iter().map(leg).collect()
    }
}

impl<'a> State<'a> {
    /// Whether `crossing` leads from the room's first row to its last, or at least to another side.
    /// A way of such crossings never comes back to a room.
    fn leads_on(&self, placed: &Placed<'_>, crossing: &Crossing) -> bool {
        let (Ends { from, to, .. }, block) = (crossing.ends, self.block);
        let lies_in = |port, row| match port {
            Port::Door(side, at) => {
                placed.shape.slot_of_door(block, side, at).is_some_and(|it| it.0.row == row)
            }
            Port::Start | Port::Exit => true,
        };
        from != to && lies_in(from, block.first.row) && lies_in(to, block.last_row())
    }

    fn onwards(&self, placed: &Placed<'a>, demand: Demand) -> Vec<(Stop<'a>, Self)> {
        let (_, variant) = placed.at(self.block.first);
        let rules = &variant.chunk.rules;
        let beyond = |port: Port| match port {
            Port::Door(..) => placed.beyond(self.block, port),
            _ => Some((self.block, port)),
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
                let (block, door) = beyond(via)?;
                let crossing = placed.at(block.first).1.visit(door, carried.gait)?;
                let after = Carried { seam: Seam::Stand, ..carried }.after(crossing, demand)?;
                (visit, doubt) = (Some((block, crossing)), doubt_of(crossing, carried));
                carried.time = after.time;
            }
            let doubt = doubt.or(doubt_of(crossing, carried));
            let ((block, entry), carried) =
                (beyond(crossing.ends.to)?, carried.after(crossing, demand)?);
            let words = self.words.iter().copied().chain(rules.gives.iter().map(String::as_str));
            let settled =
                self.settled + usize::from(crossing.settles) + usize::from(visit.is_some());
            let next = State { block, entry, carried, words: words.collect(), settled };
            Some((Stop { block: self.block, crossing, visit, doubt }, next))
        };
        let is_open = rules.needs.iter().all(has);
        let fits = |it: &&Crossing| {
            is_open
                && (it.ends.from, it.ends.gait) == (self.entry, self.carried.gait)
                && self.leads_on(placed, it)
        };
        variant.contract.crossings.iter().filter(fits).filter_map(step).collect()
    }
}
