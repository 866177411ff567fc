//! From a manifest to the files of a level set.

use std::sync::Arc;

use super::assemble::{Assembler, fitted};
use super::layouts::Job;
use super::solutions::Solutions;
use super::{BuiltLevel, dead_pages, softlocks};
use crate::check::Expected;
use crate::contracts::{Cache, Terms};
use crate::diag::{Diagnostics, Error, Source, Spanned};
use crate::layout::Theme;
use crate::layout::{self, FloorContext, Recipes};
use crate::model::grid::Direction;
use crate::model::level::Level;
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Library, LibraryPath};
use crate::source::manifest::{Content, Floor, Gems, Generated, Manifest, Requirement};
use crate::source::text;

/// A manifest with its files read, from which any floor can be compiled with any seed.
pub(crate) struct Compiler<'a> {
    manifest: &'a Manifest,
    recipes: &'a Recipes,
    cache: Arc<Cache>,
    /// Whether its levels are going to be played.
    plays: bool,
    /// One for each floor.
    floors: Vec<(&'a Floor, FloorSource<'a>)>,
}

/// What a floor is compiled from.
#[derive(Clone)]
enum FloorSource<'a> {
    Finished(Arc<Level>),
    Generated(&'a Generated, Arc<Library>),
}

/// Which of a floor's possible levels to compile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Draw {
    /// In place of the manifest's seed.
    pub seed: Option<u64>,
    /// Counts the draws with that seed, from 0.
    pub attempt: u32,
    /// The manifest asks for this one, so no other may take its place.
    pub is_pinned: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(
        manifest: &'a Manifest,
        recipes: &'a Recipes,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        diagnostics.reading_into(&manifest.inputs, |it| Self::load(manifest, recipes, it))
    }

    fn load(
        manifest: &'a Manifest,
        recipes: &'a Recipes,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let mut libraries: Vec<(&[LibraryPath], Vec<Source>, Arc<Library>)> = Vec::new();
        let mut floors = Vec::new();
        for floor in &manifest.floors {
            let source = match &floor.content {
                Content::File(path) => {
                    let level = text::load_upgraded(&path.value, diagnostics);
                    FloorSource::Finished(Arc::new(level.map_err(|error| error.or_at(&path.span))?))
                }
                Content::Generated(generated) => {
                    let (paths, built_in) =
                        (&generated.chunks[..], layout::built_in_files(&generated.layout));
                    match libraries.iter().find(|known| known.0 == paths && known.1 == built_in) {
                        Some((.., shared)) => FloorSource::Generated(generated, Arc::clone(shared)),
                        None => {
                            let shared = Arc::new(Library::load(paths, &built_in, diagnostics)?);
                            libraries.push((paths, built_in, Arc::clone(&shared)));
                            FloorSource::Generated(generated, shared)
                        }
                    }
                }
            };
            if let FloorSource::Generated(generated, library) = &source {
                dead_pages::warn(generated, library, diagnostics);
            }
            floors.extend(vec![(floor, source); floor.count as usize]);
        }
        let mut generated = Vec::from_iter(floors.iter().filter_map(|(_, source)| match source {
            FloorSource::Generated(generated, library) => Some((&generated.layout, &**library)),
            FloorSource::Finished(_) => None,
        }));
        generated.dedup_by_key(|(layout, _)| std::ptr::from_ref(*layout));
        layout::slips::check(&generated, diagnostics);
        diagnostics.check()?;
        Ok(Self { manifest, recipes, cache: Arc::default(), plays: true, floors })
    }

    /// The same, with the contracts that `cache` has from earlier builds.
    pub fn with_cache(self, cache: &Arc<Cache>) -> Self {
        Self { cache: Arc::clone(cache), ..self }
    }

    /// The same, sparing the work that only a play needs unless `plays`.
    pub fn with_plays(self, plays: bool) -> Self {
        Self { plays, ..self }
    }

    /// The verdict that the manifest requires of the floor at `index`.
    pub fn requirement(&self, index: usize) -> Option<&Spanned<Requirement>> {
        self.floors[index].0.require.as_ref()
    }

    /// Whether only plays can tell that the floor at `index` is good enough.
    pub fn requires_plays(&self, index: usize) -> bool {
        self.requirement(index).is_some_and(|it| it.value != Requirement::Nothing)
    }

    pub fn floor_count(&self) -> usize {
        self.floors.len()
    }

    /// The manifest's seed for the floor at `index`; none for a finished level.
    pub fn seed(&self, index: usize) -> Option<u64> {
        match self.floors[index].1 {
            FloorSource::Generated(generated, _) => Some(generated.seed),
            FloorSource::Finished(_) => None,
        }
    }

    /// The draw that the floor at `index` starts from. A pin holds for the manifest's own seed only.
    pub fn first_draw(&self, index: usize, seed: Option<u64>) -> Draw {
        let mut pins = self.manifest.floors.iter().flat_map(Floor::pins);
        let pin = pins.nth(index).flatten().filter(|_| seed.is_none() || seed == self.seed(index));
        Draw { seed, attempt: pin.map_or(0, |draw| draw - 1), is_pinned: pin.is_some() }
    }

    /// The levels of the floor at `index`: one, unless a stitched map runs on.
    pub fn floor(
        &self,
        index: usize,
        draw: Draw,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        let levels = diagnostics.reading_into(&self.manifest.inputs, |diagnostics| {
            let compile = |banned: &[String], retry, it: &mut Diagnostics| {
                self.compile(index, draw, (banned, retry), it)
            };
            match &self.floors[index].1 {
                FloorSource::Generated(
                    Generated { softlocks: Some(Spanned { value: false, span }), .. },
                    _,
                ) => softlocks::avoid(compile, span, diagnostics),
                _ => compile(&[], 0, diagnostics),
            }
        });
        match self.floors.len() {
            1 => levels,
            _ => levels.map_err(|error| error.note(&format!("this is floor {}", index + 1))),
        }
    }

    /// `retry` counts the draws that have been passed over for a softlock.
    fn compile(
        &self,
        index: usize,
        draw: Draw,
        (banned, retry): (&[String], u32),
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        let (floor, source) = &self.floors[index];
        let (generated, library) = match source {
            FloorSource::Generated(generated, shared) => (generated, &**shared),
            FloorSource::Finished(level) => {
                let mut level = Level::clone(level);
                level.name =
                    floor.name.as_ref().map_or(level.name, |name| fitted(name, "", diagnostics));
                level.author = floor
                    .author
                    .as_ref()
                    .map_or(level.author, |name| fitted(name, "", diagnostics));
                return Ok(vec![BuiltLevel::new(&level, level.map.rect(), Expected::Finished)?]);
            }
        };
        let place = (index as u32 + 1, self.floors.len() as u32);
        let library = &*layout::library_of(generated, library, place)?;
        let stream = u64::from(retry) << 48 | (index as u64) << 32 | u64::from(draw.attempt);

        let settings = layout::default_settings(&generated.layout, &library.definitions);
        let settings = generated.level.settings(settings, &library.definitions, diagnostics);
        diagnostics.check()?;

        let is_alone = self.floors.len() == 1 || (floor.name.is_some() && floor.count == 1);
        let number = if is_alone { String::new() } else { format!(" {}", index + 1) };
        let name = floor.name.as_ref().unwrap_or(&self.manifest.name);
        let author =
            fitted(floor.author.as_ref().unwrap_or(&self.manifest.author), "", diagnostics);
        let usual_gems = generated.layout.gems();
        let gems = generated.level.gems.as_ref().or(usual_gems.as_ref());
        let assembler = Assembler {
            author,
            settings,
            gems,
            envelopes: &generated.level.envelopes,
            definitions: &library.definitions,
            theme: Theme::of(&generated.layout),
        };
        let guides = |chunk: &Chunk, way_in: Direction, diagnostics: &mut Diagnostics| {
            let terms =
                Terms::for_visits(&library.chunks, &assembler.settings, &library.definitions);
            let terms = Terms { heading: way_in.opposite(), ..terms };
            Solutions::of(chunk, false, terms, generated.seed, diagnostics).guides
        };
        let context = FloorContext {
            library,
            floor: place.0,
            floors: place.1,
            rng: Rng::new(draw.seed.unwrap_or(generated.seed), stream),
            recipes: self.recipes,
            settings: &assembler.settings,
            gems: gems.map_or(Gems::Count(0), |it| it.value),
            cache: &self.cache,
            banned,
            guides: &guides,
        };
        let job = Job {
            assembler: &assembler,
            name: (name, number),
            attempt: draw.attempt,
            wants_proof: floor.require.as_ref().is_some_and(|it| it.value == Requirement::Proved),
            is_played: self.plays || self.requires_plays(index),
            seed: generated.seed,
        };
        let levels = job.levels(&generated.layout, context, diagnostics)?;
        diagnostics.check().map(|()| levels)
    }
}
