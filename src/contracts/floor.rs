//! The contracts of all rooms of a floor, and what the rooms can do to each other.

use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Cache;
use super::contents::Contents;
use super::contract::{Channel, Contract, Contracts, Ends, Leak, Link};
use super::doors::{Doors, opening_of, openings};
use super::footprint::side_length;
use super::pairs::{leak_harms, link_harms};
use super::room::contract;
use super::setup::{Company, Floor};
use super::terms::{Room, Terms, Use};
use super::wanted::Ways;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::gait::Gait;
use crate::model::grid::Direction;
use crate::model::level::Settings;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Opening, Port, gem_value, is_exit};

/// The most ways of moving for which rooms are played. Gravity ports and speed pills add them.
const MOST_GAITS: usize = 4;

/// The most leaks, and the most links, that are played. The others only prevent a proof.
const MOST_PAIRS: usize = 600;

/// Plays `rooms` under `terms`, as far as `cache` does not have the results.
pub(crate) fn find(rooms: &[Room<'_>], terms: Terms<'_>, cache: &Cache) -> Arc<Contracts> {
    // Neither the clock nor the exit's number of gems has a part in playing a room.
    let settings = Settings { time: 0, gems_needed: 0, ..terms.settings.clone() };
    let shared =
        fingerprint((settings, terms.definitions.behaviour(), terms.heading, terms.supply));
    let room_key = |room: &Room<'_>| {
        let (fills, rules) =
            (|| room.chunk.cells.cells().iter().map(|it| &it.fill), &room.chunk.rules);
        let gems: u32 = fills().map(|fill| gem_value(fill, terms.definitions)).sum();
        let drawing = (room.chunk.cells.size(), Vec::from_iter(fills()));
        fingerprint((
            shared,
            drawing,
            room.guides,
            room.uses,
            &rules.needs,
            &rules.gives,
            gems.min(terms.gems),
        ))
    };
    let keys: Vec<u64> = rooms.iter().map(room_key).collect();
    cache.floors.get_or(fingerprint((&keys, terms.plays_pairs, terms.separates_copies)), || {
        let sizes = rooms.iter().map(|room| room.chunk.cells.size());
        let Some(slot) = sizes.min_by_key(|size| size.area()) else { return Arc::default() };
        let floor = Floor::new(terms, slot, opens_anyway(rooms, terms));
        let openings = rooms.iter().map(|&room| openings(room, terms.definitions)).collect();
        Arc::new(FloorSearch { floor, rooms, keys, openings, cache }.run())
    })
}

/// Whether all exits let the player out while a lamp is unlit or a Sokoban field is empty.
fn opens_anyway(rooms: &[Room<'_>], terms: Terms<'_>) -> bool {
    let cells = rooms.iter().flat_map(|room| room.chunk.cells.cells());
    let elements: VecSet<Element> = cells.flat_map(|cell| cell.fill.choices()).collect();
    let elements = elements.into_iter().flat_map(|it| terms.definitions.outcomes(it));
    let waits = |it: Element| {
        it == Element::PENGUIN
            || (it != Element::SP_EXIT_CLOSED
                && it.exit_states().is_some_and(|exit| exit.closed == it))
    };
    let all: Vec<Element> = elements.collect();
    all.iter().any(|&it| is_exit(it, terms.definitions)) && !all.into_iter().any(waits)
}

struct FloorSearch<'a> {
    floor: Floor<'a>,
    rooms: &'a [Room<'a>],
    /// A hash of each room, with all of the floor that has a part in playing it.
    keys: Vec<u64>,
    openings: Vec<Vec<Opening>>,
    cache: &'a Cache,
}

impl FloorSearch<'_> {
    fn run(&self) -> Contracts {
        let gait = self.floor.gait();
        let mut doors = Doors::between(self.floor.slot, &self.openings, gait.gravity);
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
                let cures: Vec<Port> =
                    (0..rooms.len()).into_par_iter().flat_map_iter(cures).collect();
                cures.iter().for_each(|&door| doors.add(door));
                if !cures.is_empty() {
                    continue;
                }
            }
            let (leaks, links) = (self.leaks(&rooms), self.links(&rooms));
            return Contracts { rooms, doors, gait, supply: self.floor.terms.supply, leaks, links };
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
        let ways = Ways { slot: floor.slot, heading: floor.terms.heading, has_detours, gaits };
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
                let company = Company { givers, listeners };
                let mut contract = self.contract(index, &wanted, &guests, company.clone());
                if contract.crossings.is_empty() && !company.listeners.is_empty() {
                    // Nothing in it works the other rooms, so its `gives` is only a word.
                    let company = Company { listeners: Vec::new(), ..company };
                    contract = self.contract(index, &wanted, &guests[..before.len()], company);
                }
                (index, (contract, before))
            };
            let played: Vec<_> = due.par_iter().map(play).collect();
            played.into_iter().for_each(|(index, result)| done[index] = Some(result));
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
        let key = fingerprint((self.keys[index], self.floor.opens_anyway, wanted, guests));
        let make =
            || Contract { id: key, ..contract(&self.floor, self.rooms[index], wanted, company) };
        self.cache.rooms.get_or(key, || Arc::new(make()))
    }

    /// Each room that gives a word, with each room that needs it and reacts to the giver.
    fn levers(&self) -> Vec<(usize, usize)> {
        let (all, level) =
            (|| self.rooms.iter().map(|room| room.chunk).enumerate(), &self.floor.level);
        let signals = |chunk| Contents::of(chunk, level).signals(level);
        let mut levers = Vec::new();
        for (giver, gives) in all().filter(|(_, chunk)| !chunk.rules.gives.is_empty()) {
            for (needer, needs) in all().filter(|&(needer, _)| needer != giver) {
                if !gives.rules.gives.is_disjoint(&needs.rules.needs)
                    && signals(gives).reach(&signals(needs))
                {
                    levers.push((giver, needer));
                }
            }
        }
        levers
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
            let step = side_length(self.floor.slot, side);
            let (own, other_one) = (&contracts[room].footprint, &contracts[other].footprint);
            let all = (step - length(other)..length(room)).step_by(step as usize);
            all.filter(move |&shift| own.leaks_into(side, shift, other_one))
        };
        let mut leaks = Vec::new();
        for (room, contract) in contracts.iter().enumerate() {
            for side in Direction::ALL.into_iter().filter(|&it| contract.footprint.presses_on(it)) {
                let others = (0..contracts.len()).filter(|&it| shifts(room, side, it).count() > 0);
                leaks.extend(others.map(|other| Leak { room, side, other, harms: false }));
            }
        }
        let party = |index: usize| (self.rooms[index], &*contracts[index]);
        self.play_pairs(&mut leaks, |leak| {
            let Leak { room, side, other, .. } = *leak;
            leak.harms = shifts(room, side, other).any(|shift| {
                let play = || leak_harms(&self.floor, party(room), (side, shift), party(other));
                self.cache.harms.get_or(pair_key(contracts, room, Some((side, shift)), other), play)
            });
        });
        leaks
    }

    fn links(&self, contracts: &[Arc<Contract>]) -> Vec<Link> {
        let mut links = Vec::new();
        for (hearer, contract) in
            contracts.iter().enumerate().filter(|(_, it)| !it.signals.hears.is_empty())
        {
            let senders =
                (0..contracts.len()).filter(|&it| contracts[it].signals.reach(&contract.signals));
            let private = &self.rooms[hearer].chunk.private;
            links.extend(senders.map(|sender| {
                let mut shared =
                    contracts[sender].signals.sends.intersection(&contract.signals.hears);
                let is_private =
                    shared.all(|it| matches!(it, Channel::Element(it) if private.contains(it)));
                Link { sender, hearer, harms: false, is_private }
            }));
        }
        links.retain(|link| !(link.is_private && self.floor.terms.separates_copies));
        // A room's own copies come first: a teleporter is most often sent astray by those.
        links.sort_by_key(|link| link.sender != link.hearer);
        let party = |index: usize| (self.rooms[index], &*contracts[index]);
        self.play_pairs(&mut links, |link| {
            let Link { sender, hearer, .. } = *link;
            let play = || link_harms(&self.floor, party(sender), party(hearer));
            link.harms = self.cache.harms.get_or(pair_key(contracts, sender, None, hearer), play);
        });
        links
    }

    fn play_pairs<T: Send>(&self, pairs: &mut [T], play: impl Fn(&mut T) + Send + Sync) {
        let count = if self.floor.terms.plays_pairs { MOST_PAIRS } else { 0 };
        pairs.par_iter_mut().take(count).for_each(play);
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
