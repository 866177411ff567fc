//! A route that walks a map as a tree: along the way to the exit, and out and back where a branch has
//! something that the player needs. Each stay in a room is played when the tour comes to it.

use std::sync::Arc;

use super::carried::{Carried, Demand};
use super::gaps::{Gap, GapReason};
use super::rooms::{Map, Tours};
use super::stop::Stop;
use crate::contracts::{Contract, Ends, Visit};
use crate::source::chunk::Port;

/// What a tour leaves the way for, besides lamps and the like. Each does more than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Errands {
    /// The gems that the rooms ahead do not have.
    FewGems,
    Gems,
    /// Keys, dynamite and levers too.
    Items,
    /// It fetches those first, from anywhere.
    ItemsFirst,
}

struct Tour<'a> {
    map: &'a Map,
    tours: &'a Tours,
    demand: Demand,
    errands: Errands,
    /// For each room, the doors that lead away from the start, and the rooms behind them.
    branches: Vec<Vec<(Port, usize)>>,
    /// The rooms from the start to the exit, each with the port that leads on.
    way: Vec<(usize, Port)>,
    /// Each with the player after it.
    stops: Vec<(Stop, Carried)>,
    /// The last crossing that has failed.
    setback: Gap,
    /// Some crossing has failed for lack of an item.
    was_locked_out: bool,
}

/// The stops of a tour, and the player at its end. In `idle`, it replaces the contracts of the rooms
/// that it only works from afar.
pub(super) fn find(
    map: &Map,
    tours: &Tours,
    start: usize,
    demand: Demand,
    idle: &mut [Arc<Contract>],
) -> Result<(Vec<Stop>, Carried), Gap> {
    let mut tour = Tour::new(map, tours, start, demand);
    let conditions = map.rooms.iter().filter(|it| it.contract.condition.is_some()).count();
    let mut best = (None, Vec::new());
    for errands in [Errands::FewGems, Errands::Gems, Errands::Items, Errands::ItemsFirst] {
        if best.0 == Some((conditions, demand.gems))
            || (errands > Errands::Gems && !tour.was_locked_out)
        {
            break;
        }
        (tour.errands, tour.stops) = (errands, Vec::new());
        let is_out =
            (0..tour.way.len()).all(|at| tour.pass(tour.way[at].1)) && !tour.way.is_empty();
        let worth = is_out.then(|| (tour.settled(), tour.carried().gems));
        if worth > best.0 {
            best = (worth, std::mem::take(&mut tour.stops));
        }
    }
    tour.stops = best.1;
    let &(_, end) = tour.stops.last().ok_or_else(|| tour.setback.clone())?;
    for room in (0..idle.len()).filter(|&room| !tour.has_entered(room)) {
        let visit = tour.visit(room, None);
        if !visit.givers.is_empty() {
            idle[room] = tours.player.play(&visit);
        }
    }
    Ok((tour.stops.into_iter().map(|it| it.0).collect(), end))
}

impl<'a> Tour<'a> {
    fn new(map: &'a Map, tours: &'a Tours, start: usize, demand: Demand) -> Self {
        let (mut branches, mut parents) =
            (vec![Vec::new(); map.rooms.len()], vec![None; map.rooms.len()]);
        let (mut order, mut done) = (vec![start], 0);
        while let Some(&room) = order.get(done) {
            for &door in &map.rooms[room].doors {
                let is_new = |&(next, _): &(usize, Port)| next != start && parents[next].is_none();
                if let Some((next, _)) = map.beyond(room, door).filter(is_new) {
                    parents[next] = Some((room, door));
                    branches[room].push((door, next));
                    order.push(next);
                }
            }
            done += 1;
        }
        let last = order.contains(&tours.exit).then_some((tours.exit, Port::Exit));
        let mut way = Vec::from_iter(std::iter::successors(last, |it| parents[it.0]));
        way.reverse();
        let (errands, setback) = (Errands::FewGems, Gap::general(GapReason::NoRoute));
        Self {
            map,
            tours,
            demand,
            errands,
            branches,
            way,
            stops: Vec::new(),
            setback,
            was_locked_out: false,
        }
    }

    /// The room that the player is about to enter, and the door.
    fn position(&self) -> Option<(usize, Port)> {
        match self.stops.last() {
            Some((stop, _)) => self.map.beyond(stop.room, stop.crossing().ends.to),
            None => Some((self.way[0].0, Port::Start)),
        }
    }

    fn carried(&self) -> Carried {
        let first = Carried { gait: self.tours.player.gait, ..Carried::default() };
        self.stops.last().map_or(first, |it| it.1)
    }

    fn entered(&self) -> impl Iterator<Item = usize> + Clone {
        self.stops.iter().map(|(stop, _)| stop.room)
    }

    fn has_entered(&self, room: usize) -> bool {
        self.entered().any(|it| it == room)
    }

    fn settled(&self) -> usize {
        self.stops.iter().filter(|(stop, _)| stop.crossing().settles).count()
    }

    /// A count of the lasting things that it has gained: conditions met, keys and words.
    fn gains(&self) -> usize {
        let givers =
            self.map.rooms.iter().enumerate().filter(|(_, it)| !it.chunk.rules.gives.is_empty());
        self.settled()
            + self.carried().kit.keys.len()
            + givers.filter(|it| self.has_entered(it.0)).count()
    }

    /// Takes the player through the next room and out by `leave`, with the trips that leave that open.
    fn pass(&mut self, leave: Port) -> bool {
        let Some((room, entry)) = self.position() else { return false };
        let may_go_ahead = self.errands == Errands::ItemsFirst && entry == Port::Start;
        let mut marks = vec![self.stops.len()];
        loop {
            let before = self.gains();
            for (door, next) in self.branches[room].clone() {
                if (door != leave || may_go_ahead) && self.is_worth_a_trip(next) && self.trip(door)
                {
                    marks.push(self.stops.len());
                }
            }
            if self.errands < Errands::Items || self.gains() == before {
                break;
            }
        }
        marks.into_iter().rev().any(|mark| {
            self.stops.truncate(mark);
            self.cross(leave)
        })
    }

    /// Goes out by `door` and comes back, if the player is then better off.
    fn trip(&mut self, door: Port) -> bool {
        let (mark, gains, before) = (self.stops.len(), self.gains(), self.carried());
        let is_back = self.cross(door) && self.position().is_some_and(|(_, back)| self.pass(back));
        let after = self.carried();
        let is_richer =
            after.kit.covers(before.kit) && (after.kit, after.gems) != (before.kit, before.gems);
        let is_kept = is_back && (self.gains() > gains || is_richer);
        self.stops.truncate(if is_kept { self.stops.len() } else { mark });
        is_kept
    }

    /// Whether the branch that begins with `first` has something that is still wanted.
    fn is_worth_a_trip(&self, first: usize) -> bool {
        let ahead = self
            .way
            .iter()
            .filter(|it| self.errands == Errands::FewGems && !self.has_entered(it.0));
        let ahead: u32 =
            ahead.map(|it| self.map.rooms[it.0].contract.gems.min(self.demand.gems)).sum();
        let lacks_gems = self.carried().gems + ahead < self.demand.gems;
        let is_wanted = |room: usize| {
            let (rules, contract) =
                (&self.map.rooms[room].chunk.rules, &self.map.rooms[room].contract);
            let mut elements = contract.origins.keys();
            let has_items = !rules.gives.is_empty()
                || elements.any(|&it| it.key().is_some() || Some(it) == self.map.supply);
            contract.condition.is_some()
                || (lacks_gems && contract.gems > 0)
                || (self.errands >= Errands::Items && has_items)
        };
        let mut pending = vec![first];
        std::iter::from_fn(|| {
            pending.pop().inspect(|&it| pending.extend(self.branches[it].iter().map(|it| it.1)))
        })
        .any(|room| is_wanted(room) && !self.has_entered(room))
    }

    /// Takes the player through the next room to `to`, if that can be done.
    fn cross(&mut self, to: Port) -> bool {
        let (Some((room, from)), carried) = (self.position(), self.carried()) else { return false };
        let subject = self.map.rooms[room].subject();
        if let Some(word) = self.map.lacking_word(room, self.entered(), carried.kit) {
            (self.setback, self.was_locked_out) = (subject.lacking(&format!("`{word}`")), true);
            return false;
        }
        let visit = self.visit(room, Some(Ends { from, via: None, to, gait: carried.gait }));
        let mut contract = self.tours.player.play(&visit);
        if contract.crossings.is_empty() && !visit.listeners.is_empty() {
            // Nothing on this way works the other rooms, so its `gives` is only a word.
            contract = self.tours.player.play(&Visit { listeners: Vec::new(), ..visit });
        }
        let Some(crossing) = contract.crossings.first() else {
            self.setback = subject.blocked(contract.misses[0]);
            return false;
        };
        let Some(after) = carried.after(crossing, self.demand) else {
            let lacking = crossing.needs.lacking(carried.kit, self.map.supply);
            self.was_locked_out |= lacking.is_some();
            self.setback =
                lacking.map_or_else(|| subject.unreached(from), |it| subject.lacking(it.token()));
            return false;
        };
        let doubt = crossing.direct.doubt;
        self.stops.push((Stop { room, contract, crossing: 0, side_trip: None, doubt }, after));
        true
    }

    /// The next visit to `room`.
    fn visit(&self, room: usize, ends: Option<Ends>) -> Visit<'_> {
        let (rooms, player) = (&self.map.rooms, &self.tours.player);
        let stops = || self.stops.iter().map(|it| &it.0);
        let chunk = &rooms[room].chunk;
        let mut visit = Visit {
            guides: &rooms[room].guides,
            gems: self.demand.gems - self.carried().gems,
            has_exit: room == self.tours.exit,
            earlier: stops().filter(|it| it.room == room).map(|it| &*it.contract).collect(),
            ..Visit::to(chunk, ends)
        };
        // One copy of each lever will do. A lever's own room may have needed others before it.
        let before = stops().take_while(|it| it.room != room).count();
        for (at, stop) in
            stops().enumerate().take(before).rev().filter(|_| !chunk.rules.needs.is_empty())
        {
            let giver = &rooms[stop.room].chunk;
            let mut needers = visit.givers.iter().map(|it| it.0).chain([chunk]);
            if needers.any(|it| player.is_lever(giver, it))
                && stops().take(at).all(|it| rooms[it.room].chunk.name != giver.name)
            {
                visit.givers.insert(0, (giver, &stop.contract));
            }
        }
        for other in
            rooms.iter().map(|it| &it.chunk).filter(|_| ends.is_some() && visit.earlier.is_empty())
        {
            let is_new = visit.listeners.iter().chain([&chunk]).all(|it| it.name != other.name);
            visit.listeners.extend((is_new && player.is_lever(chunk, other)).then_some(other));
        }
        visit
    }
}
