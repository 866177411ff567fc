//! A floor's chunks on their own: their crossings, and a play of each.

use std::borrow::Cow;
use std::sync::Arc;

use super::solutions::Solutions;
use super::trial::Trial;
use crate::contracts::{self, Cache, Contract, Crossing, Room, Terms, Use};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout;
use crate::layout::tower::{MOST_OPENINGS, covers_slots};
use crate::model::grid::Direction;
use crate::model::level::Settings;
use crate::model::sorted::VecMap;
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::{Hands, Move, longest_wait};
use crate::source::chunk::{Chunk, Crossings, Library, Port, Role};
use crate::source::manifest::Generated;

/// The draws of the game and of a room's weighted cells in which a witness is tried for a picture.
const DRAWS: u32 = 8;

/// A library under the settings of one floor.
pub(crate) struct FloorChunks {
    pub library: Library,
    settings: Settings,
    /// Where a tower's exit lies.
    heading: Direction,
    /// It draws the weighted cells of a trial.
    seed: u64,
}

/// A play of one crossing, in the chunk's [`Trial`].
pub(crate) struct Demonstration {
    /// The first frame, with the player before the opening.
    pub start: Simulation,
    pub tape: Tape,
}

impl FloorChunks {
    pub fn of(floor: &Generated, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        let built_in = layout::built_in_files(&floor.layout);
        let mut library = Cow::Owned(Library::load(&floor.chunks, &built_in, diagnostics)?);
        layout::add_thresholds(&floor.layout, &mut library);
        let library = library.into_owned();
        let usual = layout::default_settings(&floor.layout, &library.definitions);
        let settings = floor.level.settings(usual, &library.definitions, diagnostics);
        let heading = layout::alone::heading(&floor.layout);
        diagnostics.check().map(|()| Self { library, settings, heading, seed: floor.seed })
    }

    /// `library` under the game's default settings.
    pub fn bare(library: Library) -> Self {
        let settings = Settings { time: 0, ..Settings::default() };
        Self { library, settings, heading: Direction::Up, seed: 1 }
    }

    pub fn terms(&self) -> Terms<'_> {
        let Library { chunks, definitions, .. } = &self.library;
        Terms { heading: self.heading, ..Terms::for_visits(chunks, &self.settings, definitions) }
    }

    /// The contract of each chunk as it is drawn, in a tower whose slots are as large as the
    /// smallest chunk that it is a multiple of.
    pub fn contracts(&self, cache: &Cache, diagnostics: &mut Diagnostics) -> Vec<Arc<Contract>> {
        let (chunks, terms) = (&self.library.chunks, self.terms());
        let flood = |chunk: &Chunk| Crossings::flood(&chunk.cells, terms.definitions);
        let floods: Vec<Crossings> = chunks.iter().map(flood).collect();
        let solutions = |chunk| Solutions::of(chunk, false, terms, self.seed, diagnostics);
        let solutions: Vec<Solutions> = chunks.iter().map(solutions).collect();
        let room = |index: usize| {
            let chunk = &chunks[index];
            let uses = match chunk.role {
                Role::Start => Use::Start,
                Role::Path => Use::Pass,
                Role::Side => Use::Visit,
                Role::Exit => Use::End,
            };
            Room {
                chunk,
                flood: &floods[index],
                uses: uses.into(),
                guides: &solutions[index].guides,
            }
        };
        let mut by_size: VecMap<(i32, i32), Vec<usize>> = VecMap::new();
        for index in (0..chunks.len()).filter(|&it| floods[it].openings().len() <= MOST_OPENINGS) {
            let own = chunks[index].cells.size();
            let slots = chunks.iter().map(|it| it.cells.size()).filter(|&it| covers_slots(own, it));
            let size = slots.min_by_key(|it| it.area()).unwrap_or(own);
            by_size.entry((size.width, size.height)).or_default().push(index);
        }
        let mut all = vec![Arc::default(); chunks.len()];
        for indices in by_size.into_values() {
            let rooms: Vec<Room<'_>> = indices.iter().map(|&index| room(index)).collect();
            for (&index, contract) in
                indices.iter().zip(&contracts::find(&rooms, terms, cache).rooms)
            {
                diagnostics.extend(solutions[index].warnings(room(index), contract, terms));
                all[index] = Arc::clone(contract);
            }
        }
        all
    }

    /// A play of a witness of `crossing`, which is in `contract`, that of `chunk`.
    pub fn demonstrate(
        &self,
        chunk: &Chunk,
        contract: &Contract,
        crossing: &Crossing,
    ) -> Result<Demonstration, Error> {
        let ends = crossing.ends;
        for draw in 0..DRAWS {
            let trial = Trial::new(chunk, self.terms(), self.seed.wrapping_add(draw.into()))?;
            let level = trial.level()?;
            let mut start = trial.enter(&level, draw + 1, ends.from, crossing.needs)?;
            start.set_gait(ends.gait);
            let waits = (0..=crossing.period).map(|frames| contract.rest + frames).chain([0]);
            for (wait, witness) in
                waits.flat_map(|wait| crossing.direct.witnesses.iter().map(move |it| (wait, it)))
            {
                let moves = [Move::Wait(wait)].into_iter().chain(witness.moves.iter().copied());
                let mut moves = moves.chain(ends.to.side().map(Move::Step));
                let (mut game, mut tape) = (start.clone(), Tape::new(draw + 1, level.game_version));
                let watch = |_: &Simulation, keys: Keys| tape.push(keys, 1);
                let mut hands = Hands { game: &mut game, patience: longest_wait(&level), watch };
                let is_played = moves.all(|step| hands.play(step).is_ok());
                let is_out = match ends.to {
                    Port::Exit => game.outcome() == Outcome::Won,
                    _ => game.player().is_some_and(|cell| !trial.rect.contains(cell)),
                };
                if is_played && is_out {
                    return Ok(Demonstration { start, tape });
                }
            }
        }
        let message = format!("the way {ends} cannot be shown in `{}` alone", chunk.name);
        let error = Diagnostic::error(message).maybe_at(chunk.span.as_ref());
        Err(error.hint("it needs another room, or luck; watch the tape of a whole tower").into())
    }
}
