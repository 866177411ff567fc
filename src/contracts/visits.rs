//! Playing rooms one visit at a time, for a map that knows which crossings it wants.
//!
//! A return to a room is played in the room as the earlier visits have left it.

use std::sync::Arc;

use enumset::EnumSet;

use super::cache::Cache;
use super::contents::{Contents, offspring, pages};
use super::contract::{Contract, Ends, Seam};
use super::guide::Guide;
use super::prover::seams_into;
use super::room::contract;
use super::scene::{Scenes, outcomes};
use super::setup::{Company, Floor};
use super::terms::{Room, Terms, Use};
use super::traits::Trait;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::gait::Gait;
use crate::model::grid::Pos;
use crate::model::passage::Ground;
use crate::source::chunk::{Chunk, Crossings, Fill};

/// Plays the rooms of one floor.
pub(crate) struct RoomPlayer {
    floor: Floor,
    cache: Arc<Cache>,
    /// How the player moves at the start.
    pub gait: Gait,
}

/// One stay in a room, and what has happened before it.
#[derive(Clone)]
pub(crate) struct Visit<'a> {
    pub chunk: &'a Chunk,
    pub guides: &'a [Guide],
    /// None for the room by itself.
    pub ends: Option<Ends>,
    /// The gems to gather, at most.
    pub gems: u32,
    /// Whether the level's exit is meant to be in it.
    pub has_exit: bool,
    /// The contracts of the earlier visits.
    pub earlier: Vec<&'a Contract>,
    /// The rooms whose levers have been worked for its sake, in order, with their first visits.
    pub givers: Vec<(&'a Chunk, &'a Contract)>,
    /// The rooms that it has to set off.
    pub listeners: Vec<&'a Chunk>,
}

impl<'a> Visit<'a> {
    /// The first, for a player who wants no gems.
    pub fn to(chunk: &'a Chunk, ends: Option<Ends>) -> Self {
        let (earlier, givers, listeners) = Default::default();
        Self { chunk, guides: &[], ends, gems: 0, has_exit: true, earlier, givers, listeners }
    }
}

impl std::fmt::Debug for RoomPlayer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RoomPlayer").finish_non_exhaustive()
    }
}

impl RoomPlayer {
    /// For a level whose exits are among `chunks`.
    pub fn new<'a>(
        terms: Terms<'_>,
        chunks: impl Iterator<Item = &'a Chunk>,
        cache: &Arc<Cache>,
    ) -> Self {
        let floor = Floor::new(terms, chunks);
        Self { gait: floor.gait(), floor, cache: Arc::clone(cache) }
    }

    /// The kind of dynamite that is counted from room to room.
    pub fn supply(&self) -> Option<Element> {
        self.floor.tools.supply
    }

    /// A contract with the one crossing of `visit`, or with its miss. The crossing has one solution,
    /// so that the next visit knows what it finds.
    pub fn play(&self, visit: &Visit<'_>) -> Arc<Contract> {
        let flood = &Crossings::default();
        let room = |chunk| Room { chunk, flood, uses: EnumSet::empty(), guides: &[] };
        let uses = if visit.has_exit { Use::End.into() } else { EnumSet::empty() };
        let own = Room { uses, guides: visit.guides, ..room(visit.chunk) };
        let before = visit.givers.iter().map(|it| it.1).chain(visit.earlier.last().copied());
        let listeners = visit.listeners.iter().map(|&it| self.floor.key(room(it), 0));
        let others = Vec::from_iter(before.map(|it| it.id).chain(listeners));
        let id = fingerprint((self.floor.key(own, visit.gems), visit.ends, others));
        self.cache.rooms.get_or(id, || {
            let givers = Vec::from_iter(visit.givers.iter().map(|&(chunk, it)| (chunk, Some(it))));
            let company = Company {
                latch: self.floor.latch(visit.chunk, &givers),
                givers: visit.givers.iter().map(|&(chunk, it)| (room(chunk), it)).collect(),
                listeners: visit.listeners.iter().map(|&it| room(it)).collect(),
            };
            let earlier = Vec::from_iter(visit.earlier.iter().flat_map(|it| &it.crossings));
            let wanted = (visit.ends.as_slice(), visit.gems);
            let mut made = contract(&self.floor, own, wanted, company, &earlier);
            for crossing in &mut made.crossings {
                crossing.rich.take().into_iter().for_each(|rich| crossing.direct = rich);
            }
            Arc::new(Contract { id, ..made })
        })
    }

    /// Whether `needer` needs a word of `giver`, and reacts to it.
    pub fn is_lever(&self, giver: &Chunk, needer: &Chunk) -> bool {
        self.floor.is_lever(giver, needer)
    }

    /// The seams by which a player can come into a door of `element`.
    pub fn seams_into(&self, element: Element) -> EnumSet<Seam> {
        seams_into(&self.floor.tools.traits, element, true)
    }

    /// Takes the creatures out of `chunk` that roam or fire by chance, unless they are penned. No
    /// witness would hold among them. Returns the first, and its cell.
    pub fn tame(&self, chunk: &mut Chunk) -> Option<(Element, Pos)> {
        let Floor { level, tools, .. } = &self.floor;
        let (contents, traits) = (Contents::of(chunk, level), &tools.traits);
        let is_random = |&it: &Element| {
            traits.has(it, Trait::Erratic) || pages(it, level).any(|page| page.delay.random > 0)
        };
        let wild = |it: Element| {
            let mut all = offspring([it].into_iter(), level);
            all.insert(it);
            let creature = all.iter().copied().find(|&it| traits.has(it, Trait::Roams));
            let is_spawner = !traits.has(it, Trait::Roams) && traits.ground(it) == Ground::Brittle;
            creature.filter(|_| all.iter().any(is_random) && !is_spawner)
        };
        let is_penned = |it| {
            traits.has(it, Trait::Pennable)
                && Scenes::of(&outcomes(chunk, level, traits), &contents, level, traits).is_ok()
        };
        let free = contents.drawn.iter().filter_map(|&it| Some((it, wild(it)?)));
        let free = Vec::from_iter(free.filter(|it| !is_penned(it.0)));
        let &(first, creature) = free.first()?;
        self.remove(chunk, |it| free.iter().any(|wild| wild.0 == it));
        Some((creature, contents.origins[&first]))
    }

    /// Takes all creatures out of `chunk`, and tells whether it had any.
    pub fn clear(&self, chunk: &mut Chunk) -> bool {
        self.remove(chunk, |it| self.floor.tools.traits.ground(it) == Ground::Creature)
    }

    fn remove(&self, chunk: &mut Chunk, is_gone: impl Fn(Element) -> bool) -> bool {
        let holds =
            |fill: &Fill| fill.choices().flat_map(|it| self.floor.level.outcomes(it)).any(&is_gone);
        let cells = chunk.cells.cells_mut().iter_mut().filter(|cell| holds(&cell.fill));
        cells.map(|cell| cell.fill = Fill::One(Element::EMPTY_SPACE)).count() > 0
    }
}
