//! From a manifest to the files of a level set.

use crate::model::element::Element;
use std::borrow::Cow;
use std::sync::Arc;

use super::assemble::{Assembler, fitted};
use super::layouts::Job;
use super::run_limits::RunLimits;
use super::solutions::Solutions;
use super::{BuiltLevel, dead_pages, run, softlocks};
use crate::check::Expected;
use crate::contracts::{Cache, Terms};
use crate::diag::{Diagnostic, Diagnostics, Error, Source, Spanned};
use crate::layout::Theme;
use crate::layout::{self, FloorContext, Recipes};
use crate::model::grid::Direction;
use crate::model::level::{Level, Settings};
use crate::model::rng::Rng;
use crate::source::chunk::{Chunk, Library, LibraryPath};
use crate::source::manifest::{Content, Floor, Gems, Generated, Manifest, Requirement};
use crate::source::text;

/// A manifest with its files read, from which any floor can be compiled with any seed.
#[derive(Clone)]
pub(crate) struct Compiler<'a> {
    manifest: &'a Manifest,
    recipes: &'a Recipes,
    cache: Arc<Cache>,
    /// Whether its levels are going to be played.
    plays: bool,
    /// One for each floor.
    floors: Vec<(&'a Floor, FloorSource<'a>)>,
    /// The index of the floor that a run begins on.
    first: usize,
}

/// What one attempt at a floor does without.
#[derive(Clone, Copy)]
struct Cuts<'a> {
    banned: &'a [String],
    /// Counts the draws that have been passed over for a softlock.
    retry: u32,
    /// See [`Job::percent`].
    percent: usize,
}

/// How much of their mirror images and built-in drawings the floors of a run keep, until it fits.
const PERCENTS: [usize; 4] = [100, 75, 50, 0];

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
        Ok(Self { manifest, recipes, cache: Arc::default(), plays: true, floors, first: 0 })
    }

    /// The same, with the contracts that `cache` has from earlier builds.
    pub fn with_cache(self, cache: &Arc<Cache>) -> Self {
        Self { cache: Arc::clone(cache), ..self }
    }

    /// The same, sparing the work that only a play needs unless `plays`.
    pub fn with_plays(self, plays: bool) -> Self {
        Self { plays, ..self }
    }

    /// The same for a run that begins on `floor`, which counts from 1.
    pub fn starting_on(self, floor: Option<usize>) -> Result<Self, Diagnostic> {
        let Some(floor) = floor else { return Ok(self) };
        if self.manifest.run.is_none() {
            return Err(Diagnostic::error("only a run can begin on another floor")
                .hint("set `run = true`, or choose a level of the set"));
        } else if !(1..=self.floors.len()).contains(&floor) {
            let error = Diagnostic::error(format!("there is no floor {floor}"));
            return Err(error.hint(format!("this run has floors 1 to {}", self.floors.len())));
        }
        Ok(Self { first: floor - 1, ..self })
    }

    /// Whether its floors are one level. That then counts as its only floor.
    pub fn is_run(&self) -> bool {
        self.manifest.run.is_some() && self.floors.len() > 1
    }

    /// The verdict that the manifest requires of the floor at `index`; of a run, the highest.
    pub fn requirement(&self, index: usize) -> Option<&Spanned<Requirement>> {
        let floors = if self.is_run() { &self.floors[..] } else { &self.floors[index..=index] };
        floors.iter().filter_map(|it| it.0.require.as_ref()).max_by_key(|it| it.value as u8)
    }

    /// Whether only plays can tell that the floor at `index` is good enough.
    pub fn requires_plays(&self, index: usize) -> bool {
        self.requirement(index).is_some_and(|it| it.value != Requirement::Nothing)
    }

    pub fn floor_count(&self) -> usize {
        if self.is_run() { 1 } else { self.floors.len() }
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
        match self.manifest.run.as_ref().filter(|_| self.is_run()) {
            Some(span) => Ok(vec![self.run(draw, diagnostics).map_err(|error| error.or_at(span))?]),
            None => self.own_levels(index, (draw, 100), diagnostics),
        }
    }

    fn run(&self, draw: Draw, diagnostics: &mut Diagnostics) -> Result<BuiltLevel, Error> {
        let mut last: Option<(Vec<run::Floor>, Error)> = None;
        for percent in PERCENTS {
            let (mut warnings, mut floors) = (Diagnostics::new(), Vec::<run::Floor>::new());
            for index in 0..self.floors.len() {
                let alike =
                    (0..index).find(|&it| self.are_alike(it, index)).map(|it| floors[it].clone());
                let floor = alike
                    .map_or_else(|| self.floor_of_run(index, (draw, percent), &mut warnings), Ok);
                match floor {
                    Ok(floor) => floors.push(floor),
                    Err(error) => {
                        diagnostics.extend(warnings.into_iter().filter(|_| last.is_none()));
                        return Err(last.map_or(error, |it| it.1));
                    }
                }
            }
            let is_same = |it: &(Vec<run::Floor>, Error)| {
                it.0.iter().zip(&floors).all(|(a, b)| a.built.bytes == b.built.bytes)
            };
            if last.as_ref().is_some_and(is_same) {
                break;
            }
            match run::level(&floors, self.first) {
                Ok(level) => {
                    diagnostics.extend(warnings);
                    return Ok(level);
                }
                Err(error) => last = Some((floors, error)),
            }
        }
        Err(last.expect("it has been tried").1)
    }

    /// Whether the game draws two floors from the same rooms by the same rules.
    fn are_alike(&self, first: usize, second: usize) -> bool {
        let (floor, FloorSource::Generated(generated, library)) = &self.floors[first] else {
            return false;
        };
        let numbers = [first, second].map(|it| it as u32 + 1);
        std::ptr::eq(*floor, self.floors[second].0)
            && layout::draws_alike(&generated.layout, library, numbers, self.floors.len() as u32)
    }

    fn floor_of_run(
        &self,
        index: usize,
        (draw, percent): (Draw, usize),
        diagnostics: &mut Diagnostics,
    ) -> Result<run::Floor, Error> {
        let refusal = |fault: &str, hint| {
            Diagnostic::error(format!("floor {} {fault}", index + 1)).hint(hint)
        };
        let FloorSource::Generated(generated, library) = &self.floors[index].1 else {
            return Err(refusal(
                "is a finished level, which a run cannot hold",
                "make it a chunk, or use run = false",
            )
            .into());
        };
        let pinned = Some(self.first_draw(index, draw.seed)).filter(|it| it.is_pinned);
        let levels = self.own_levels(index, (pinned.unwrap_or(draw), percent), diagnostics)?;
        let [built] = <[BuiltLevel; 1]>::try_from(levels)
            .map_err(|_| refusal("is larger than a level", "ask for fewer `rooms`"))?;
        Ok(run::Floor {
            built,
            settings: Self::settings(generated, library, &mut Diagnostics::new()),
        })
    }

    fn settings(
        generated: &Generated,
        library: &Library,
        diagnostics: &mut Diagnostics,
    ) -> Settings {
        let settings = layout::default_settings(&generated.layout, &library.definitions);
        generated.level.settings(settings, &library.definitions, diagnostics)
    }

    /// The floor at `index` as levels of its own.
    fn own_levels(
        &self,
        index: usize,
        (draw, percent): (Draw, usize),
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        let levels = diagnostics.reading_into(&self.manifest.inputs, |diagnostics| {
            let compile = |banned: &[String], retry, it: &mut Diagnostics| {
                self.compile(index, draw, Cuts { banned, retry, percent }, it)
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

    fn compile(
        &self,
        index: usize,
        draw: Draw,
        Cuts { banned, retry, percent }: Cuts<'_>,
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
        let generated_of = |(_, source): &(_, FloorSource<'a>)| match source {
            FloorSource::Generated(generated, _) => Some(*generated),
            FloorSource::Finished(_) => None,
        };
        let limits = RunLimits {
            floors: self.floors.iter().map(generated_of).collect(),
            chunks: &library.chunks,
            is_run: self.is_run(),
            seed: draw.seed.or(self.seed(0)).unwrap_or(1),
        };
        let mut shared = Cow::Borrowed(library);
        for (at, chunk) in
            library.chunks.iter().enumerate().filter(|it| it.1.rules.run_limit.is_some())
        {
            limits.share_out(
                (&chunk.name, Some(chunk)),
                &mut shared.to_mut().chunks[at].rules,
                place.0,
            );
        }
        let library = &*layout::library_of(generated, &shared, place, self.is_run())?;
        let stream = u64::from(retry) << 48 | (index as u64) << 32 | u64::from(draw.attempt);

        let mut settings = Self::settings(generated, library, diagnostics);
        diagnostics.check()?;
        if self.is_run() {
            // An earlier floor may have used it all up, but for what is endless.
            let player = &mut settings.players[0];
            let is_endless =
                |it: &Element| library.definitions.custom(*it).is_some_and(|it| it.count == 0);
            player.use_inventory &= player.inventory.iter().any(is_endless);
            player.inventory.retain(|it| is_endless(it) || !player.use_inventory);
        }

        let is_alone = self.floor_count() == 1 || (floor.name.is_some() && floor.count == 1);
        let number = if is_alone { String::new() } else { format!(" {}", index + 1) };
        let name = floor.name.as_ref().filter(|_| !self.is_run()).unwrap_or(&self.manifest.name);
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
            share_out: &|name, rules| limits.share_out((name, None), rules, place.0),
            guides: &guides,
        };
        let job = Job {
            assembler: &assembler,
            name: (name, number),
            attempt: draw.attempt,
            wants_proof: floor.require.as_ref().is_some_and(|it| it.value == Requirement::Proved),
            percent,
            is_played: self.plays || self.requires_plays(index),
            seed: generated.seed,
        };
        let levels = job.levels(&generated.layout, context, diagnostics)?;
        diagnostics.check().map(|()| levels)
    }
}
