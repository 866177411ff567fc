//! A floor's chunks on their own: their crossings, and a level for trying one out.

use std::sync::Arc;

use super::LevelSet;
use super::assemble::{Assembler, Theme};
use super::compiler::fitted;
use super::solutions::Solutions;
use super::trial::Trial;
use crate::contracts::{self, Cache, Contract, Crossing, Room, Terms, Use};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::tower::{MOST_OPENINGS, covers_slots};
use crate::layout::{self, Area};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid};
use crate::model::level::Settings;
use crate::model::sorted::{VecMap, VecSet};
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::{Hands, Move, longest_wait};
use crate::source::chunk::{Chunk, Crossings, Library, Port, Role};
use crate::source::manifest::{Generated, Layout, Manifest};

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

/// A play of one crossing, in the level of [`chunk_trial`].
pub(crate) struct Demonstration {
    /// The first frame, with the player before the opening.
    pub start: Simulation,
    pub tape: Tape,
}

impl FloorChunks {
    pub fn of(floor: &Generated, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        let built_in = layout::built_in_files(&floor.layout);
        let library = Library::load(&floor.chunks, &built_in, diagnostics)?;
        let usual = layout::default_settings(&floor.layout, &library.definitions);
        let settings = floor.level.settings(usual, &library.definitions, diagnostics);
        let heading = match &floor.layout {
            Layout::Tower(spec) => spec.heading,
            _ => Direction::Up,
        };
        diagnostics.check().map(|()| Self { library, settings, heading, seed: floor.seed })
    }

    /// `library` under the game's default settings.
    pub fn bare(library: Library) -> Self {
        let settings = Settings { time: 0, ..Settings::default() };
        Self { library, settings, heading: Direction::Up, seed: 1 }
    }

    /// The first of `floors` that has the chunk `name`, its chunks, and the index of that one.
    pub fn with_chunk<'a>(
        floors: impl Iterator<Item = &'a Generated>,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<(&'a Generated, Self, usize), Error> {
        let mut names = VecSet::new();
        for floor in floors {
            let chunks = Self::of(floor, diagnostics)?;
            if let Some(index) = chunks.library.position(name) {
                return Ok((floor, chunks, index));
            }
            names.extend(chunks.library.chunks.into_iter().map(|chunk| chunk.name));
        }
        Err(Diagnostic::error(format!("no chunk is named `{name}`"))
            .hint("`rndtower render MANIFEST --chunks -o chunks.png` shows them all")
            .suggest(name, &names)
            .into())
    }

    pub fn terms(&self) -> Terms<'_> {
        Terms {
            settings: &self.settings,
            definitions: &self.library.definitions,
            heading: self.heading,
            gems: 0,
            supply: contracts::usual_supply(&self.library.chunks, &self.settings),
            separates_copies: true,
            plays_pairs: false,
        }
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

    /// A set whose one level has `cells` and this name, and the look and settings of `floor`.
    pub fn set_of(
        &self,
        manifest: &Manifest,
        floor: &Generated,
        (name, cells): (&str, Grid<Element>),
        diagnostics: &mut Diagnostics,
    ) -> Result<LevelSet, Error> {
        let assembler = Assembler {
            author: fitted(&manifest.author, "", diagnostics),
            settings: self.settings.clone(),
            gems: None,
            envelopes: &floor.level.envelopes,
            definitions: &self.library.definitions,
        };
        let walls = match &floor.layout {
            Layout::Dungeon(spec) => Some(spec.walls.clone()),
            _ => None,
        };
        let (area, theme) =
            (Area { cells, ..Area::default() }, Theme { walls, ..Theme::default() });
        let level = assembler.baked(fitted(name, "", diagnostics), area, theme)?;
        let manifest =
            Manifest { name: format!("{}: one chunk", manifest.name), ..manifest.clone() };
        LevelSet::new(&manifest, vec![level])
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

/// A set whose one level holds the chunk `name` with a path around it, so that each of its openings
/// can be tried. It brings the player and the exit that the chunk lacks, and the keys and dynamite
/// that a tower may bring to it. `seed` is the compiler's, and draws the weighted cells.
///
/// # Errors
/// If `manifest` lists no such chunk, or a chunk file is faulty.
pub fn chunk_trial(
    manifest: &Manifest,
    name: &str,
    seed: Option<u64>,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let (floor, mut chunks, index) = diagnostics.reading_into(&manifest.inputs, |diagnostics| {
        FloorChunks::with_chunk(manifest.generated(), name, diagnostics)
    })?;
    let Library { chunks: all, .. } = &chunks.library;
    let is_tried = |chunk: &Chunk| chunk.name == all[index].name;
    let told = chunks.library.with_envelopes(is_tried, &floor.reserved_envelopes())?;
    chunks.library = Library::clone(&told);
    let trial =
        Trial::new(&chunks.library.chunks[index], chunks.terms(), seed.unwrap_or(floor.seed))?;
    chunks.set_of(manifest, floor, (name, trial.cells), diagnostics)
}
