//! Playing the rooms that a search has placed, to learn where each really leads and what that takes.
//!
//! The search begins by hoping for the best, so only the rooms that it uses are ever played.

use super::catalog::{Catalog, Entry, WayOn};
use super::holdings::Holdings;
use super::rooms::{RoomMaker, fills};
use crate::contracts::{Crossing, Ends, Kit, RoomPlayer, Visit};
use crate::diag::Diagnostic;
use crate::map::{Gap, Subject};
use crate::model::parallel::par_map;
use crate::source::chunk::{Chunk, Port, is_exit};

/// What playing one entry has shown.
pub(super) struct Lesson {
    pub entry: usize,
    exits: Vec<WayOn>,
    /// What it takes to get to a boss's drawn exit.
    needs: Kit,
    /// What each of its crossings gives, if it has any.
    gives: Option<Kit>,
    /// Why it does not lead to all of its male connectors.
    pub setback: Option<Gap>,
    /// Why no map may have it.
    pub fault: Option<Gap>,
}

#[derive(Clone, Copy)]
pub(super) struct Teacher<'a> {
    pub maker: RoomMaker<'a>,
    pub player: &'a RoomPlayer,
    /// Each piece as it is drawn.
    pub drawings: &'a [Chunk],
    /// All that any map can give.
    pub available: Kit,
}

impl Teacher<'_> {
    /// Plays `entries`. A room that another works by a lever can only be played in its map.
    pub fn lessons(self, entries: &[usize]) -> Vec<Lesson> {
        let is_alone = |&&entry: &&usize| {
            let own = &self.drawings[self.maker.catalog.entries[entry].piece];
            !self.drawings.iter().any(|it| it.name != own.name && self.player.is_lever(it, own))
        };
        par_map(entries.iter().filter(is_alone), |&entry| self.lesson(entry))
    }

    fn lesson(self, index: usize) -> Lesson {
        let RoomMaker { catalog, definitions, .. } = self.maker;
        let (entry, mut held) = (&catalog.entries[index], Vec::new());
        let (exits, needs) = Default::default();
        let mut lesson =
            Lesson { entry: index, exits, needs, gives: None, setback: None, fault: None };
        for &way in &entry.exits {
            match self.cross(entry, Some(way.door)) {
                Ok(crossing) => {
                    lesson.exits.push(WayOn { needs: crossing.needs, ..way });
                    held.push(crossing);
                }
                Err(gap) => lesson.setback = Some(gap),
            }
        }
        let drawing = &self.drawings[entry.piece];
        let mut drawn = drawing.cells.cells().iter().flat_map(|it| it.fill.choices());
        if catalog.kinds[entry.kind].is_boss && drawn.any(|it| is_exit(it, definitions)) {
            match self.cross(entry, None) {
                Ok(crossing) => lesson.needs = crossing.needs,
                Err(gap) => lesson.fault = Some(gap),
            }
        } else if held.is_empty() && entry.door.is_some() {
            // A dead end only matters for what it gives, and for what the exit waits for in it.
            let is_awaited = self.player.play(&Visit::to(drawing, None)).condition.is_some();
            if is_awaited || entry.gives != Holdings::default() {
                match self.cross(entry, entry.door) {
                    Ok(crossing) => held.push(crossing),
                    Err(gap) => {
                        (lesson.fault, lesson.gives) =
                            (is_awaited.then_some(gap), Some(Kit::default()))
                    }
                }
            }
        }
        let left = held.iter().map(|it| {
            let kit = it.direct.effect.kit;
            Kit { keys: kit.keys - it.needs.keys, ..kit }
        });
        Lesson { gives: left.reduce(Kit::least).or(lesson.gives), ..lesson }
    }

    /// The crossing from where `entry` is entered to the door `to`, or else to the exit. Creatures are
    /// left out, unless it takes them.
    fn cross(self, entry: &Entry, to: Option<usize>) -> Result<Crossing, Gap> {
        let Self { maker, player, .. } = self;
        let joined = Vec::from_iter(entry.door.into_iter().chain(to.filter(|_| to != entry.door)));
        let (cells, _) = maker.cells(entry, &joined, true, |it| maker.worst(it));
        let chunk = maker.chunk(entry, &joined, &fills(&cells));
        let port = |door: Option<usize>, or| door.map_or(or, |door| maker.port(entry, door));
        let ends = Ends {
            from: port(entry.door, Port::Start),
            via: None,
            to: port(to, Port::Exit),
            gait: player.gait,
        };
        let guides = &maker.guides(entry);
        let play = |chunk: &Chunk| {
            let contract = player.play(&Visit { guides, ..Visit::to(chunk, Some(ends)) });
            let subject = Subject { chunk, contract: &contract };
            let crossing =
                contract.crossings.first().ok_or_else(|| subject.blocked(contract.misses[0]))?;

            if let Some(item) = crossing.needs.lacking(self.available, player.supply()) {
                return Err(subject.lacking(item.token()));
            }
            let goes_on =
                player.seams_into(maker.materials.door).contains(crossing.direct.effect.seam);
            goes_on.then(|| crossing.clone()).ok_or_else(|| subject.unreached(ends.to))
        };
        let mut bare = chunk.clone();
        match player.clear(&mut bare) {
            true => play(&bare).or_else(|gap| play(&chunk).map_err(|_| gap)),
            false => play(&chunk),
        }
    }
}

impl Lesson {
    /// Tells the search, and returns whether that is news to it.
    pub fn teach(&self, catalog: &mut Catalog) -> bool {
        let entry = &mut catalog.entries[self.entry];
        let before = (entry.exits.clone(), entry.needs, entry.gives);
        (entry.exits, entry.needs) = (self.exits.clone(), entry.needs.and(self.needs.into()));
        if let Some(kit) = self.gives {
            entry.gives.kit = Holdings::from(kit).and(entry.unplayed).kit;
        }
        let is_news = (&entry.exits, entry.needs, entry.gives) != (&before.0, before.1, before.2);
        self.fault.iter().for_each(|_| catalog.withdraw(self.entry));
        is_news || self.fault.is_some()
    }

    /// The warning for a room that has male connectors and leads to none.
    pub fn warning(&self) -> Option<Diagnostic> {
        let gap = self.setback.as_ref().filter(|_| self.exits.is_empty())?;
        let warning =
            Diagnostic::warning(format!("no way leads on through `{}`", gap.chunk.as_ref()?));
        Some(
            gap.explain(warning)
                .hint("it is only used as a dead end; open a way, or give it a `solution`"),
        )
    }
}
