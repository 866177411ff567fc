//! Searching for a map until its rooms have been played, and a route leads through it.

use super::assemble::AreaAssembler;
use super::catalog::Catalog;
use super::holdings::Holdings;
use super::lessons::{Lesson, Teacher};
use super::partial::Placement;
use super::recipes::RecipeSet;
use super::rooms::{Materials, RoomMaker};
use super::search::{self, SearchFailure, SearchLog};
use crate::contracts::{Kit, RoomPlayer};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::{Area, FloorContext, first_with_a_route};
use crate::map::Gap;
use crate::model::rng::Rng;
use crate::source::chunk::{Barriers, Chunk, Definitions};
use std::sync::Arc;

/// The rooms in the way that an error names.
const MOST_NAMED: usize = 3;

pub(super) struct Drawer<'a> {
    pub catalog: Catalog,
    pub context: &'a FloorContext<'a>,
    pub definitions: &'a Definitions,
    pub materials: &'a Materials,
    pub recipe_set: &'a RecipeSet<'a>,
    pub player: &'a Arc<RoomPlayer>,
    pub barriers: Barriers<'a>,
    /// Each piece as it is drawn.
    pub drawings: &'a [Chunk],
    pub explain: &'a dyn Fn(&Catalog, &SearchFailure, &SearchLog) -> Diagnostic,
    /// The entries that have been played, and what that has shown.
    pub played: Vec<usize>,
    pub lessons: Vec<Lesson>,
}

impl Drawer<'_> {
    /// The levels of the first map that has a route, or else of the very first.
    pub fn draw(
        mut self,
        rng: &mut Rng,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Area>, Error> {
        let draw = || {
            let rooms = &self.search(rng, diagnostics)?;
            let Self { context, recipe_set, barriers, .. } = self;
            AreaAssembler { maker: self.maker(), rooms, context, recipe_set, barriers }
                .areas(rng, diagnostics)
        };
        first_with_a_route(draw, |areas| {
            areas.iter().flat_map(|it| &it.map).all(|(_, goal)| goal.has_route())
        })
    }

    pub fn maker(&self) -> RoomMaker<'_> {
        let Self { catalog, definitions, materials, player, .. } = self;
        RoomMaker { catalog, definitions, materials, gravity: player.gait.gravity }
    }

    /// Rooms that each lead on as the search has taken them to.
    pub fn search(
        &mut self,
        rng: &mut Rng,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Placement>, Error> {
        loop {
            let mut log = SearchLog::default();
            let rooms = search::find(&self.catalog, rng, &mut log).map_err(|failure| {
                let gaps =
                    self.lessons.iter().filter_map(|it| it.fault.as_ref().or(it.setback.as_ref()));
                let error = (self.explain)(&self.catalog, &failure, &log);
                let gaps = Gap::tidied(gaps.cloned());
                Error::check_failed(
                    gaps.iter().take(MOST_NAMED).fold(error, |error, gap| gap.explain(error)),
                )
            })?;
            if !self.learn(rooms.iter().map(|it| it.entry).collect(), diagnostics)? {
                return Ok(rooms);
            }
        }
    }

    /// Plays those of `entries` that are new, and tells whether any turns out otherwise than hoped.
    pub fn learn(
        &mut self,
        mut entries: Vec<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Result<bool, Error> {
        entries.sort_unstable();
        entries.dedup();
        entries.retain(|it| !self.played.contains(it));
        self.played.extend(&entries);
        let given =
            self.catalog.entries.iter().fold(Holdings::default(), |all, it| all.and(it.gives)).kit;
        let endless = |count: u8| if count > 0 { u8::MAX } else { 0 };
        let available =
            Kit { white_keys: endless(given.white_keys), supply: endless(given.supply), ..given };
        let Self { player, drawings, .. } = *self;
        let mut is_news = false;
        for lesson in
            (Teacher { maker: self.maker(), player, drawings, available }).lessons(&entries)
        {
            is_news |= lesson.teach(&mut self.catalog);
            let entry = &self.catalog.entries[lesson.entry];
            // It is no surprise if gravity, or a turn, closes some way.
            let is_as_drawn = self.catalog.shapes[entry.shape].orientation == Default::default();
            diagnostics.extend(lesson.warning().filter(|_| is_as_drawn && !player.gait.gravity));
            let faulty = lesson.fault.is_some().then_some(entry.piece);
            self.lessons.push(lesson);
            faulty.map_or(Ok(()), |piece| self.check_usable(piece, diagnostics))?;
        }
        Ok(is_news)
    }

    /// Checks that `piece` can be placed in some orientation and by some door.
    fn check_usable(&mut self, piece: usize, diagnostics: &mut Diagnostics) -> Result<(), Error> {
        let all = 0..self.catalog.entries.len();
        let entries = Vec::from_iter(all.filter(|&it| self.catalog.entries[it].piece == piece));
        self.learn(entries.clone(), diagnostics)?;
        let fault =
            |&entry: &usize| self.lessons.iter().find(|it| it.entry == entry)?.fault.as_ref();
        let Some(faults) = entries.iter().map(fault).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let hint = "open a way; if the solver has only missed it, give the room a `solution`";
        let error = self.catalog.pieces[piece].drawing.fault("can never be placed", hint);
        Err(Error::check_failed(faults[0].explain(error)))
    }
}
