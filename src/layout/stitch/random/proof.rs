//! Whether every map that the game can stitch can be won.
//!
//! The plan is to follow the way. If the exit waits for anything or a room needs something, the player
//! first goes into each side room that is not avoided, and comes back. So each room is played with
//! every set of doors, and with every order of visits that such a walk can pay it.

use super::offers::{Role, may_end, needs};
use super::{EXIT_BIT, LAST_BIT, Stock};
use crate::contracts::{Contract, Ends, Kit, Seam, Visit};
use crate::layout::stitch::catalog::Entry;
use crate::layout::stitch::holdings::Holdings;
use crate::map::{Carried, Demand, Gap, MapRoom, Subject, restless_filler, shortfall};
use crate::model::level::Settings;
use crate::model::parallel::par_map;
use crate::source::chunk::Port;
use crate::source::manifest::Gems;

/// What playing an entry by itself has shown. Creatures are left out.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// Whether the player gets from its entrance to an exit in it, and back to that entrance.
    pub ends: bool,
    pub returns: bool,
    pub gems: u32,
}

/// One copy of a room in some map.
struct Case {
    entry: usize,
    joined: Vec<usize>,
    layers: usize,
}

impl Stock {
    /// None if the search may not use the entry at `index`.
    pub(super) fn facts_of(&self, index: usize) -> Option<Facts> {
        let (catalog, entry) = (&self.catalog, &self.catalog.entries[index]);
        let mut lists = catalog.sockets.iter().map(|it| &it.entries).chain([&catalog.roots]);
        lists.any(|it| it.contains(&index)).then_some(())?;
        let gems = |to: Option<usize>| {
            let joined =
                Vec::from_iter(entry.door.into_iter().chain(to.filter(|_| to != entry.door)));
            let mut room = self.room(entry, &joined, usize::from(to.is_none()) << EXIT_BIT);
            self.player.clear(&mut room.chunk);
            let to = to.map_or(Port::Exit, |door| self.maker().port(entry, door));
            let contract = self.visit(&room, [self.entrance(entry), to], &[]);
            contract.crossings.first().map(|it| it.direct.effect.gems)
        };
        let (back, out) = (
            entry.door.and_then(|it| gems(Some(it))),
            may_end(catalog, entry).then(|| gems(None)).flatten(),
        );
        let onwards = || entry.exits.iter().map(|it| gems(Some(it.door)).unwrap_or(0)).min();
        let own = if self.gems.wanted() > 0 {
            back.into_iter().chain(out).min().or_else(onwards)
        } else {
            None
        };
        let gems = own.map_or(0, |it| it + self.patterns[entry.shape].filled_gems);
        Some(Facts { ends: out.is_some(), returns: back.is_some(), gems })
    }

    fn entrance(&self, entry: &Entry) -> Port {
        entry.door.map_or(Port::Start, |door| self.maker().port(entry, door))
    }

    fn visit(
        &self,
        room: &MapRoom,
        [from, to]: [Port; 2],
        earlier: &[std::sync::Arc<Contract>],
    ) -> std::sync::Arc<Contract> {
        self.player.play(&Visit {
            guides: &room.guides,
            gems: self.gems.wanted(),
            has_exit: to == Port::Exit,
            earlier: earlier.iter().map(|it| &**it).collect(),
            ..Visit::to(&room.chunk, Some(Ends { from, via: None, to, gait: self.player.gait }))
        })
    }

    /// Each entry with each of its fillings, with and without the exit, and with each of `doors`.
    fn cases(&self, doors: fn(&[usize]) -> Vec<Vec<usize>>) -> Vec<Case> {
        let mut cases = Vec::new();
        for (index, entry) in self.entries() {
            let (roles, exits) =
                (self.roles(index), Vec::from_iter(entry.exits.iter().map(|it| it.door)));
            let ends =
                [(!(roles - Role::End).is_empty(), 0), (roles.contains(Role::End), 1 << EXIT_BIT)];
            for (_, exit) in ends.into_iter().filter(|it| it.0) {
                for (filling, onwards) in (0..self.patterns[entry.shape].fillings)
                    .flat_map(|it| doors(&exits).into_iter().map(move |set| (it, set)))
                {
                    let layers = exit
                        | usize::from(self.patterns[entry.shape].is_filled) << (LAST_BIT - filling);
                    cases.push(Case {
                        entry: index,
                        joined: entry.door.into_iter().chain(onwards).collect(),
                        layers,
                    });
                }
            }
        }
        cases
    }

    fn room_of(&self, case: &Case) -> MapRoom {
        self.room(&self.catalog.entries[case.entry], &case.joined, case.layers)
    }

    /// What keeps its maps from being proved.
    pub fn gaps(&self, settings: &Settings) -> Vec<Gap> {
        let open = self.cases(|all| vec![all.to_vec()]);
        let rooms: Vec<MapRoom> = par_map(&open, |it| self.room_of(it));
        let mut gaps = Vec::from_iter(restless_filler(&self.maker().filler(&self.player)));
        let is_avoided = |entry| {
            self.is_avoided(entry)
                && !(self.roles(entry) - Role::Way - Role::DueWay - Role::End).is_empty()
        };
        let avoids = self.entries().any(|it| is_avoided(it.0));
        for (case, room) in open.iter().zip(&rooms) {
            gaps.extend(unrest(room));
            gaps.extend(
                room.contract.condition.filter(|_| avoids).map(|it| room.subject().unmet(it)),
            );
            let is_other = |it: &&MapRoom| {
                it.chunk.name != room.chunk.name || self.catalog.entries[case.entry].most != Some(1)
            };
            let senders = rooms.iter().filter(|_| !room.contract.signals.ears.is_empty());
            gaps.extend(
                senders.filter(is_other).find_map(|it| room.subject().link_from(it.subject())),
            );
        }
        if !gaps.is_empty() {
            return Gap::tidied(gaps);
        }
        let needed = self.entries().fold(Holdings::default(), |all, it| all.and(needs(it.1)));
        let has_conditions = rooms.iter().any(|it| it.contract.condition.is_some());
        let is_toured = self.gems.wanted() > 0 || has_conditions || needed != Holdings::default();
        let play = |case: &Case| self.longest_stay(case, needed.kit, (is_toured, avoids));
        let stays: Result<Vec<(u32, u32)>, Gap> =
            par_map(&self.cases(subsets), play).into_iter().collect();
        match stays {
            Ok(stays) => {
                let [time, rest] = [|it: &(u32, u32)| it.0, |it: &(u32, u32)| it.1]
                    .map(|of| stays.iter().map(of).max().unwrap_or(0));
                shortfall(0, time * self.catalog.settings.rooms, Demand::new(0, settings, rest))
                    .collect()
            }
            Err(gap) => vec![gap],
        }
    }

    /// The most time that the plan spends in the room of `case`, and that it takes to come to rest.
    fn longest_stay(
        &self,
        case: &Case,
        needed: Kit,
        (is_toured, avoids): (bool, bool),
    ) -> Result<(u32, u32), Gap> {
        let (room, entry, roles) =
            (self.room_of(case), &self.catalog.entries[case.entry], self.roles(case.entry));
        unrest(&room).map_or(Ok(()), Err)?;
        let (from, onwards) =
            (self.entrance(entry), &room.doors[usize::from(entry.door.is_some())..]);
        let is_side = !(roles - Role::Way - Role::DueWay - Role::End).is_empty()
            && is_toured
            && !self.is_avoided(case.entry);
        let mut leaves =
            Vec::from_iter(onwards.iter().copied().filter(|_| roles.contains(Role::DueWay)));
        leaves.extend(is_side.then_some(from));
        let mut longest = (0, room.contract.rest);
        for to in if case.layers >> EXIT_BIT & 1 == 1 { vec![Port::Exit] } else { leaves } {
            let sides = Vec::from_iter(onwards.iter().copied().filter(|&it| it != to && is_toured));
            for trips in if avoids { subsets(&sides) } else { vec![sides] } {
                let ports = Vec::from_iter([from].into_iter().chain(trips).chain([to]));
                let (time, rest) = self.follow(&room, case.entry, &ports, needed)?;
                longest = (longest.0.max(time), longest.1.max(rest));
            }
        }
        Ok(longest)
    }

    /// Plays a visit from each of `ports` to the next, and checks that they yield what the search counts on.
    fn follow(
        &self,
        room: &MapRoom,
        index: usize,
        ports: &[Port],
        needed: Kit,
    ) -> Result<(u32, u32), Gap> {
        let (entry, gait) = (&self.catalog.entries[index], self.player.gait);
        let demand = Demand { gems: self.gems.wanted(), ..Demand::default() };
        let (mut visits, mut carried) =
            (Vec::new(), Carried { kit: needs(entry).kit, gait, ..Carried::default() });
        for ends in ports.windows(2) {
            let contract = self.visit(room, [ends[0], ends[1]], &visits);
            let it = Subject { chunk: &room.chunk, contract: &contract };
            let crossing =
                contract.crossings.first().ok_or_else(|| it.blocked(contract.misses[0]))?;
            let gap = (crossing.direct.doubt.or(contract.doubt).map(|doubt| it.doubt(doubt)))
                .or(contract.footprint.outlet().map(|outlet| it.leak(outlet, None)))
                .or(crossing
                    .needs
                    .lacking(carried.kit, self.player.supply())
                    .map(|item| it.lacking(item.token())));
            gap.map_or(Ok(()), Err)?;
            let is_smooth = |after: &Carried| {
                (after.seam, after.gait) == (Seam::Stand, gait) || ends[1] == Port::Exit
            };
            let after = carried.after(crossing, demand).filter(is_smooth);
            carried = after.ok_or_else(|| {
                it.remark("the player does not leave it at rest, and at the usual pace")
            })?;
            visits.push(contract);
        }
        let (it, counted) = (room.subject(), self.facts[index].map_or(0, |it| it.gems));
        let share = if let Gems::Percent(share) = self.gems {
            (counted * share).div_ceil(100)
        } else {
            counted
        };
        let endless = |count: u8| if count > 0 { u8::MAX } else { 0 };
        let gives = entry.gives.kit.least(Kit {
            white_keys: endless(needed.white_keys),
            supply: endless(needed.supply),
            ..needed
        });
        let is_settled = visits.iter().any(|it| it.crossings[0].settles);
        let gap =
            (room.contract.condition.filter(|_| !is_settled).map(|condition| it.unmet(condition)))
                .or((carried.gems < share.min(demand.gems))
                    .then(|| it.remark("some ways through it yield fewer gems than others")))
                .or((!carried.kit.covers(gives)).then(|| {
                    it.remark("some ways through it do not yield its keys or its dynamite")
                }));
        gap.map_or(Ok((carried.time, visits.iter().map(|it| it.rest).max().unwrap_or(0))), Err)
    }
}

/// What `room` does by itself that a proof cannot allow for.
fn unrest(room: &MapRoom) -> Option<Gap> {
    let (it, contract) = (room.subject(), &room.contract);
    (room.tamed.as_ref().map(|creature| it.roamed_by(creature)))
        .or(contract.doubt.map(|doubt| it.doubt(doubt)))
        .or(contract.footprint.outlet().map(|outlet| it.leak(outlet, None)))
}

fn subsets<T: Copy>(all: &[T]) -> Vec<Vec<T>> {
    let subset = |mask: usize| {
        Vec::from_iter((0..all.len()).filter(|at| mask >> at & 1 == 1).map(|at| all[at]))
    };
    (0..1 << all.len()).map(subset).collect()
}
