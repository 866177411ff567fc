//! The contracts of all rooms of a floor, and what the rooms can do to each other.

use std::sync::Arc;

use super::cache::Cache;
use super::contents::Contents;
use super::contract::{Contract, Contracts, Ends, Leak, Link};
use super::doors::{Doors, opening_of, openings};
use super::footprint::side_length;
use super::levers::loose_signals;
use super::pairs::{leak_harms, link_harms};
use super::room::contract;
use super::setup::{Company, Floor};
use super::terms::{Room, Terms, Use};
use super::wanted::Ways;
use crate::model::fingerprint::fingerprint;
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Size};
use crate::model::parallel::par_map;
use crate::model::sorted::{Order, VecSet};
use crate::source::chunk::{Opening, Port};

/// The most ways of moving for which rooms are played. Gravity ports and speed pills add them.
const MOST_GAITS: usize = 4;

/// The most leaks, and the most links, that are played. The others only prevent a proof.
const MOST_PAIRS: usize = 600;

/// Plays `rooms` under `terms`, as far as `cache` does not have the results.
pub(crate) fn find(rooms: &[Room<'_>], terms: Terms<'_>, cache: &Cache) -> Arc<Contracts> {
    let floor = Floor::new(terms, rooms.iter().map(|room| room.chunk));
    let keys: Vec<u64> = rooms.iter().map(|&room| floor.key(room, terms.gems)).collect();
    let key = fingerprint((&keys, terms.heading, terms.plays_pairs, terms.separates_copies));
    cache.floors.get_or(key, || {
        let sizes = rooms.iter().map(|room| room.chunk.cells.size());
        let Some(slot) = sizes.min_by_key(|size| size.area()) else { return Arc::default() };
        let openings = rooms.iter().map(|&room| openings(room, terms.definitions)).collect();
        Arc::new(FloorSearch { floor, terms, slot, rooms, keys, openings, cache }.run())
    })
}

struct FloorSearch<'a> {
    floor: Floor,
    terms: Terms<'a>,
    slot: Size,
    rooms: &'a [Room<'a>],
    /// A hash of each room, with all of the floor that has a part in playing it.
    keys: Vec<u64>,
    openings: Vec<Vec<Opening>>,
    cache: &'a Cache,
}

impl FloorSearch<'_> {
    fn run(&self) -> Contracts {
        let gait = self.floor.gait();
        let mut doors = Doors::between(self.slot, &self.openings, gait.gravity);
        let (mut gaits, mut has_widened) = (vec![gait], false);
        loop {
            let rooms = self.contracts(&doors, &gaits);
            let crossings = rooms.iter().flat_map(|contract| &contract.crossings);
            let new_gait = crossings.map(|it| it.direct.effect.gait).find(|it| !gaits.contains(it));
            if let Some(new_gait) = new_gait.filter(|_| gaits.len() < MOST_GAITS) {
                gaits.push(new_gait);
                continue;
            }
            if !std::mem::replace(&mut has_widened, true) {
                let cures = |index| self.cures(index, &rooms[index]);
                let cures = par_map(0..rooms.len(), cures).concat();
                cures.iter().for_each(|&door| doors.add(door));
                if !cures.is_empty() {
                    continue;
                }
            }
            let (leaks, links) = (self.leaks(&rooms), self.links(&rooms));
            return Contracts { rooms, doors, gait, supply: self.terms.supply, leaks, links };
        }
    }

    /// Each room's contract. A room that needs a lever is played after the room that has it.
    fn contracts(&self, doors: &Doors, gaits: &[Gait]) -> Vec<Arc<Contract>> {
        let (floor, all) = (&self.floor, 0..self.rooms.len());
        let contents = |index: usize| Contents::of(self.rooms[index].chunk, &floor.level);
        let has_detours = all.clone().any(|index| {
            self.rooms[index].uses.contains(Use::Visit)
                && contents(index).condition(&floor.level, floor.opens_anyway).is_some()
        });
        let ways = Ways { slot: self.slot, heading: self.terms.heading, has_detours, gaits };
        let levers = self.levers();
        let needers_of = |giver| levers.iter().filter(move |it| it.0 == giver).map(|it| it.1);
        let givers_of = |needer| levers.iter().filter(move |it| it.1 == needer).map(|it| it.0);
        // Each contract goes with the rooms that are crossed before it, in order.
        let mut done: Vec<Option<(Arc<Contract>, Vec<usize>)>> = vec![None; all.len()];
        while done.iter().any(Option::is_none) {
            let open: Vec<usize> = all.clone().filter(|&index| done[index].is_none()).collect();
            let is_due = |&index: &usize| givers_of(index).all(|giver| done[giver].is_some());
            let due: Vec<usize> = open.iter().copied().filter(is_due).collect();
            let due = if due.is_empty() { open } else { due };
            let play = |&index: &usize| {
                let before = self.preludes(index, givers_of(index).collect(), &done);
                let party = |&giver: &usize| Some((self.rooms[giver], &*done[giver].as_ref()?.0));
                let givers: Vec<_> = before.iter().filter_map(party).collect();
                let listeners: Vec<usize> = needers_of(index).collect();
                let uses = self.rooms[index].uses;
                let is_visited =
                    contents(index).condition(&floor.level, floor.opens_anyway).is_some();
                let uses = if is_visited { uses } else { uses - Use::Visit };
                let size = self.rooms[index].chunk.cells.size();
                let wanted = ways.wanted(size, &doors.within(size, &self.openings[index]), uses);
                let guests =
                    Vec::from_iter(before.iter().chain(&listeners).map(|&it| self.keys[it]));
                let listeners = listeners.iter().map(|&it| self.rooms[it]).collect();
                let other = |it: usize| (self.rooms[it].chunk, done[it].as_ref().map(|it| &*it.0));
                let others = all.clone().filter(|&it| it != index && !givers.is_empty()).map(other);
                let latch = floor.latch(self.rooms[index].chunk, &Vec::from_iter(others));
                let company = Company { givers, latch, listeners };
                let mut contract = self.contract(index, &wanted, &guests, company.clone());
                if contract.crossings.is_empty() && !company.listeners.is_empty() {
                    // Nothing in it works the other rooms, so its `gives` is only a word.
                    let company = Company { listeners: Vec::new(), ..company };
                    contract = self.contract(index, &wanted, &guests[..before.len()], company);
                }
                (index, (contract, before))
            };
            par_map(&due, play).into_iter().for_each(|(index, result)| done[index] = Some(result));
        }
        done.into_iter().flatten().map(|(contract, _)| contract).collect()
    }

    fn contract(
        &self,
        index: usize,
        wanted: &[Ends],
        guests: &[u64],
        company: Company<'_>,
    ) -> Arc<Contract> {
        let key = fingerprint((self.keys[index], wanted, guests, &company.latch));
        let make = || Contract {
            id: key,
            ..contract(&self.floor, self.rooms[index], (wanted, self.terms.gems), company, &[])
        };
        self.cache.rooms.get_or(key, || Arc::new(make()))
    }

    /// Each room that gives a word, with each room that needs it and reacts to the giver.
    fn levers(&self) -> Vec<(usize, usize)> {
        let all = || 0..self.rooms.len();
        let pairs = all().flat_map(|giver| all().map(move |needer| (giver, needer)));
        pairs
            .filter(|&(a, b)| {
                a != b && self.floor.is_lever(self.rooms[a].chunk, self.rooms[b].chunk)
            })
            .collect()
    }

    /// The rooms to cross before `index`: one of `givers` for each word, after those that it needs.
    fn preludes(
        &self,
        index: usize,
        givers: Vec<usize>,
        done: &[Option<(Arc<Contract>, Vec<usize>)>],
    ) -> Vec<usize> {
        let mut before = Vec::new();
        for word in &self.rooms[index].chunk.rules.needs {
            let mut able = givers.iter().filter_map(|&giver| {
                let (contract, earlier) = done[giver].as_ref()?;
                let gives = self.rooms[giver].chunk.rules.gives.contains(word);
                (gives && !contract.crossings.is_empty()).then_some((giver, earlier))
            });
            if let Some((giver, earlier)) = able.next() {
                for &room in earlier.iter().chain([&giver]) {
                    before.extend((!before.contains(&room)).then_some(room));
                }
            }
        }
        before
    }

    /// Other cells of the same openings by which the crossings that `contract` misses do hold.
    fn cures(&self, index: usize, contract: &Contract) -> Vec<Port> {
        let (room, openings) = (self.rooms[index], &self.openings[index]);
        let alike = |port: Port| -> VecSet<Port> {
            let others =
                opening_of(openings, port).into_iter().flat_map(|Opening { side, cells }| {
                    let offsets = [cells.start, (cells.start + cells.end) / 2, cells.end - 1];
                    offsets.map(|offset| Port::Door(*side, offset))
                });
            others.chain([port]).collect()
        };
        let is_same = |a: Port, b: Port| opening_of(openings, a) == opening_of(openings, b);
        let joins = |a: Ends, b: Ends| is_same(a.from, b.from) && is_same(a.to, b.to);
        let mut others = VecSet::new();
        for miss in contract.misses.iter().filter(|miss| !miss.is_for_condition) {
            let Ends { from, via, to, .. } = miss.ends;
            let is_made = contract.crossings.iter().any(|it| joins(it.ends, miss.ends));
            if !is_made && via.is_none() && room.flood.between(from, to).is_some() {
                for (from, to) in
                    alike(from).into_iter().flat_map(|it| std::iter::repeat(it).zip(alike(to)))
                {
                    others.insert(Ends { from, to, ..miss.ends });
                }
            }
        }
        contract.misses.iter().for_each(|miss| _ = others.remove(&miss.ends));
        if others.is_empty() {
            return Vec::new();
        }
        let mut cures: Vec<Ends> = Vec::new();
        for crossing in
            &self.contract(index, &Vec::from_iter(others), &[], Company::default()).crossings
        {
            if !cures.iter().any(|&cure| joins(cure, crossing.ends)) {
                cures.push(crossing.ends);
            }
        }
        cures.into_iter().flat_map(|ends| [ends.from, ends.to]).collect()
    }

    fn leaks(&self, contracts: &[Arc<Contract>]) -> Vec<Leak> {
        // The ways in which `other` can lie along a side of `room` so that something passes.
        let shifts = |room: usize, side, other: usize| {
            let length = |index: usize| side_length(self.rooms[index].chunk.cells.size(), side);
            let step = side_length(self.slot, side);
            let (own, other_one) = (&contracts[room].footprint, &contracts[other].footprint);
            let all = (step - length(other)..length(room)).step_by(step as usize);
            all.filter_map(move |shift| Some((shift, own.leak_along(side, shift, other_one)?)))
        };
        let mut leaks = Vec::new();
        for (room, contract) in contracts.iter().enumerate() {
            for side in Direction::ALL.into_iter().filter(|&it| contract.footprint.presses_on(it)) {
                leaks.extend((0..contracts.len()).filter_map(|other| {
                    let (_, outlet) = shifts(room, side, other).next()?;
                    Some(Leak { room, side, other, outlet, harms: false })
                }));
            }
        }
        let party = |index: usize| (self.rooms[index], &*contracts[index]);
        self.play_pairs(&mut leaks, |leak| {
            let Leak { room, side, other, .. } = *leak;
            leak.harms = shifts(room, side, other).any(|(shift, _)| {
                let play = || leak_harms(&self.floor, party(room), (side, shift), party(other));
                self.cache.harms.get_or(pair_key(contracts, room, Some((side, shift)), other), play)
            });
        });
        leaks
    }

    fn links(&self, contracts: &[Arc<Contract>]) -> Vec<Link> {
        let mut links = Vec::new();
        for (hearer, contract) in
            contracts.iter().enumerate().filter(|(_, it)| !it.signals.ears.is_empty())
        {
            let chunk = self.rooms[hearer].chunk;
            links.extend((0..contracts.len()).filter_map(|sender| {
                let shared = loose_signals(
                    (self.rooms[sender].chunk, &contracts[sender]),
                    (chunk, contract),
                );
                let is_private = shared.iter().all(|it| it.is_private_to(chunk));
                Some(Link { sender, hearer, channel: *shared.first()?, harms: false, is_private })
            }));
        }
        links.retain(|link| !(link.is_private && self.terms.separates_copies));
        // A room's own copies come first: a teleporter is most often sent astray by those.
        links.order_by_key(|link| link.sender != link.hearer);
        let party = |index: usize| (self.rooms[index], &*contracts[index]);
        self.play_pairs(&mut links, |link| {
            let Link { sender, hearer, .. } = *link;
            let play = || link_harms(&self.floor, party(sender), party(hearer));
            link.harms = self.cache.harms.get_or(pair_key(contracts, sender, None, hearer), play);
        });
        links
    }

    fn play_pairs<T: Send>(&self, pairs: &mut [T], play: impl Fn(&mut T) + Send + Sync) {
        let count = if self.terms.plays_pairs { MOST_PAIRS } else { 0 };
        par_map(pairs.iter_mut().take(count), play);
    }
}

fn pair_key(
    contracts: &[Arc<Contract>],
    first: usize,
    side: Option<(Direction, i32)>,
    second: usize,
) -> u64 {
    fingerprint((contracts[first].id, side, contracts[second].id))
}
