//! A level, a play of it, and the part of both that a picture shows.

use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use super::artwork::{Artwork, GameArtwork, Graphics};
use super::painter::Painter;
use super::palette::Tint;
use super::picture::{self, Picture};
use super::sheet::{Sheet, Thumbnail};
use crate::check::tracker::WrongCell;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::{BuiltLevel, LevelSet};
use crate::model::element::Element;
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::tape::{Keys, Tape};
use crate::sim::{Playback, Simulation};
use crate::source::text::Names;
use crate::verify::{ExpectedCopy, wrong_cells};

/// How long a machine may take to bring the player in: the classic copier's time for a full
/// playfield.
const LONGEST_WAIT: u32 = 40_000;
/// A machine that has changed nothing for so many frames is taken to have stopped.
const MAX_IDLE_FRAMES: u32 = 100;
/// How long a play without keys goes on once the player is in.
const FRAMES_AFTER_ARRIVAL: u32 = 150;

/// Which cells a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crop {
    /// The whole level, with any machine.
    All,
    /// The play area and its frame; the whole level where it has no machine.
    PlayArea,
    /// These cells.
    Cells(Rect),
}

/// What to draw, and how.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) level: Level,
    /// The game's seed, unless there is a tape.
    pub seed: u32,
    /// The keys that are played. Without a tape the player stands still.
    pub tape: Option<Tape>,
    /// The last frame, which is the one that a PNG shows. Left out, it is the tape's last, or else
    /// the one in which a machine brings the player in; an animation goes on a little longer.
    pub frame: Option<u32>,
    /// The cells to show.
    pub crop: Crop,
    /// Whether custom elements show their numbers in place of their looks.
    pub numbers: bool,
    /// The game whose artwork is drawn in place of our own tiles.
    pub game: Option<GameArtwork>,
    /// How many times 16 pixels a cell is wide, or 32 with the game's artwork.
    pub scale: u8,
    /// How many times slower than the game a GIF runs.
    pub slowdown: u8,
    /// The first frame, if the player is not where the level has it.
    pub(super) start: Option<Simulation>,
    pub(super) artwork: Arc<Graphics>,
    /// The designer's, if the level was just compiled.
    pub(super) names: Option<Names>,
    /// The parts of the level that the stepper labels, besides the play area.
    pub(super) regions: Vec<(String, Rect)>,
    play_area: Option<Rect>,
    ready_frame: Option<u32>,
    /// The cells of a copy that do not hold what their source has.
    pub(super) wrong: Vec<WrongCell>,
}

/// The frame in which a machine brings the player in, and the cells that wake around them.
#[derive(Clone, Copy)]
struct Arrival {
    frame: u32,
    area: Rect,
}

impl Scene {
    /// The most frames that are played for a picture, which is five and a half hours.
    pub const MOST_FRAMES: u32 = 1_000_000;

    /// All of `level`, with its own seed or else 1.
    pub fn new(level: Level) -> Self {
        Self {
            seed: level.settings.usual_seed(),
            level,
            tape: None,
            frame: None,
            crop: Crop::All,
            numbers: false,
            game: None,
            scale: 1,
            slowdown: 1,
            start: None,
            artwork: Arc::default(),
            names: None,
            regions: Vec::new(),
            play_area: None,
            ready_frame: None,
            wrong: Vec::new(),
        }
    }

    /// The play area of `built`, or all of it where the player chooses the chunks.
    ///
    /// # Errors
    /// If its bytes cannot be read back.
    pub fn of_built(built: &BuiltLevel) -> Result<Self, Diagnostic> {
        let rooms = built.rooms.iter().map(|room| (room.chunk.clone(), room.rect));
        let library = library(built.shelves(), built.play_area).into_iter();
        Ok(Self {
            names: Some(built.names()?),
            regions: rooms.chain(library.map(|rect| ("library".to_owned(), rect))).collect(),
            crop: if built.ready_frame.is_some() { Crop::PlayArea } else { Crop::All },
            play_area: Some(built.play_area),
            ready_frame: built.ready_frame,
            ..Self::new(built.level()?)
        })
    }

    /// As [`Scene::of_built`] for each level of `set`, with the set's artwork.
    ///
    /// # Errors
    /// If a level's bytes cannot be read back.
    pub fn of_set(set: &LevelSet, diagnostics: &mut Diagnostics) -> Result<Vec<Self>, Diagnostic> {
        let artwork = Arc::new(Graphics::of_set(set, diagnostics));
        let scene = |built| Ok(Self { artwork: Arc::clone(&artwork), ..Self::of_built(built)? });
        set.levels.iter().map(scene).collect()
    }

    /// Draws with the artwork of the level set in `folder`, if that has any.
    pub fn use_artwork_of(&mut self, folder: &Path, diagnostics: &mut Diagnostics) {
        self.artwork = Arc::new(Graphics::of_set_in(folder, diagnostics));
    }

    pub(super) fn painter(&self, numbers: bool) -> Painter<'_> {
        Painter::new(&self.level, Artwork { set: &self.artwork, game: self.game.as_ref() }, numbers)
    }

    /// The level that it shows.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// `count` seeds of the game from `first` on. Without a `first` they start at 1, unless the level
    /// has a seed of its own, which is the only one that players get.
    pub fn seeds(&self, first: Option<NonZeroU32>, count: u32) -> Vec<NonZeroU32> {
        match (first, NonZeroU32::new(self.level.settings.random_seed)) {
            (None, Some(own)) => vec![own],
            _ => {
                (0..count).filter_map(|n| first.unwrap_or(NonZeroU32::MIN).checked_add(n)).collect()
            }
        }
    }

    /// Marks the cells that keep a hand-built machine from making `copies` in this scene's play.
    ///
    /// # Errors
    /// As for [`verify_copies`](crate::verify::verify_copies), but a wrong copy is none.
    pub fn mark_wrong(&mut self, copies: &[ExpectedCopy]) -> Result<(), Error> {
        let mut idle = Tape::new(self.seed, self.level.game_version);
        idle.push(Keys::NONE, self.frame.unwrap_or(LONGEST_WAIT));
        self.wrong = wrong_cells(&self.level, self.tape.as_ref().unwrap_or(&idle), copies)?;
        for copy in copies {
            let destination = Rect::new(copy.destination, copy.source.size);
            self.regions
                .extend([("source".to_owned(), copy.source), ("copy".to_owned(), destination)]);
        }
        Ok(())
    }

    /// One frame as a PNG.
    ///
    /// # Errors
    /// If the level cannot be simulated at all, or the picture would be too large.
    pub fn png(&self, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error> {
        Ok(self.still(diagnostics)?.into_png(self.scale)?)
    }

    fn still(&self, diagnostics: &mut Diagnostics) -> Result<Picture, Error> {
        let area = self.area()?;
        diagnostics.extend(self.unseen_wrong_cells(area));
        let frame = self.frame.or(self.tape.as_ref().map(|_| u32::MAX));
        let frame = frame.unwrap_or_else(|| self.ready_frame());
        let mut painter = self.painter(self.numbers);
        // Levels that the simulator refuses, such as those for two players, still have a map.
        if frame == 0 && Simulation::new(&self.level, self.seed).is_err() {
            return Ok(painter.map(&Grid::from_fn(area.size, |pos| self.level.map[area.at(pos)])));
        }
        let last = self.play(frame, painter.is_game(), diagnostics, |game| {
            painter.watch(game);
            true
        })?;
        let cells = painter.frame(&last, area);
        let mut picture = painter.joined(&cells);
        for wrong in
            self.wrong.iter().filter(|it| area.contains(it.pos) && it.frame <= last.frame())
        {
            let rect = picture::cell(area.local(wrong.pos), painter.side());
            picture.outline(rect, Tint::Red.plain());
        }
        Ok(picture)
    }

    pub(super) fn area(&self) -> Result<Rect, Diagnostic> {
        let whole = self.level.map.rect();
        let fits = |rect: Rect| {
            let last = Pos::new(rect.right() - 1, rect.bottom() - 1);
            rect.size.area() > 0 && whole.contains(rect.origin) && whole.contains(last)
        };
        match self.crop {
            Crop::All => Ok(whole),
            Crop::PlayArea => {
                let area = self.play_area();
                Ok(if fits(area.grown(1)) { area.grown(1) } else { area })
            }
            Crop::Cells(rect) if fits(rect) => Ok(rect),
            Crop::Cells(Rect { origin, size }) => Err(Diagnostic::error(format!(
                "the {size} cells from {origin} do not lie inside the level, which is {}",
                whole.size
            ))
            .hint("columns and rows count from 0")),
        }
    }

    /// The whole level, where it has no machine.
    pub(super) fn play_area(&self) -> Rect {
        self.play_area.or_else(|| Some(self.arrival()?.area)).unwrap_or(self.level.map.rect())
    }

    pub(super) fn unseen_wrong_cells(&self, area: Rect) -> Option<Diagnostic> {
        let mut unseen = self.wrong.iter().filter(|it| !area.contains(it.pos));
        let (first, count) = (unseen.next()?.pos, 1 + unseen.count());
        let message = format!("wrong cells lie outside the area: {count}, the first at {first}");
        Some(Diagnostic::warning(message).hint("`--area all` shows them"))
    }

    fn ready_frame(&self) -> u32 {
        let arrival = || self.arrival().map(|arrival| arrival.frame);
        // Where the game draws the level, the player may arrive before the frame that is promised.
        let is_baked = self.ready_frame == Some(0);
        let ready = (!is_baked).then(arrival).flatten().or(self.ready_frame).unwrap_or(0);
        self.wrong.iter().map(|wrong| wrong.frame).fold(ready, u32::max)
    }

    /// Where an animation ends.
    pub(super) fn last_frame(&self) -> u32 {
        let frame = self.frame.or(self.tape.as_ref().map(|_| u32::MAX));
        frame.unwrap_or_else(|| self.ready_frame() + FRAMES_AFTER_ARRIVAL)
    }

    /// A level file does not say where its play area is, so this watches for the player's jump.
    fn arrival(&self) -> Option<Arrival> {
        let leads_to_player = |(_, custom): (_, &crate::model::level::CustomElement)| {
            custom.elements().any(|element| element == Element::PLAYER_1)
        };
        self.level.defined_customs().any(leads_to_player).then_some(())?;
        let seed = self.tape.as_ref().map_or(self.seed, |tape| tape.seed);
        let start = Simulation::new(&self.level, seed).ok()?;
        let (mut simulation, mut silence) = (start.clone(), 0);
        let player = loop {
            let before = simulation.player()?;
            simulation.step(Keys::NONE).ok()?;
            let after = simulation.player()?;
            if before.x.abs_diff(after.x) + before.y.abs_diff(after.y) > 1 {
                break after;
            }
            silence = if simulation.changed() { 0 } else { silence + 1 };
            (silence < MAX_IDLE_FRAMES && simulation.frame() < LONGEST_WAIT).then_some(())?;
        };
        let mut before = start;
        (1..simulation.frame()).try_for_each(|_| before.step(Keys::NONE)).ok()?;
        let has_changed = |pos| before.element(pos) != simulation.element(pos);
        let woken: Vec<Pos> =
            Flood::over(simulation.size(), [player], has_changed).cells().collect();
        let area = woken.iter().copied().fold(Rect::new(player, Size::new(1, 1)), Rect::including);
        let area = if woken.len() > 1 { area } else { self.level.map.rect() };
        Some(Arrival { frame: simulation.frame(), area })
    }

    /// Plays frames 0 to `last` and calls `watch` on each, until it returns false. Returns the last
    /// state.
    pub(super) fn play(
        &self,
        last: u32,
        explain: bool,
        diagnostics: &mut Diagnostics,
        mut watch: impl FnMut(&Simulation) -> bool,
    ) -> Result<Simulation, Error> {
        let mut tape = self.tape.clone().unwrap_or(Tape::new(self.seed, self.level.game_version));
        if tape.seed == 0 {
            let error = Diagnostic::error("with the seed 0, the game draws a new one at each play");
            return Err(error.hint("use a seed of 1 or more").into());
        }
        let frames = if last == u32::MAX { tape.frames() } else { last.into() };
        if frames > Self::MOST_FRAMES.into() {
            let message =
                format!("a picture plays at most {} frames, not {frames}", Self::MOST_FRAMES);
            return Err(Diagnostic::error(message).hint("stop at an earlier frame").into());
        }
        if last != u32::MAX {
            tape.push(Keys::NONE, u64::from(last).saturating_sub(tape.frames()) as u32);
        }
        let mut simulation =
            self.start.clone().map_or_else(|| Simulation::for_tape(&self.level, &tape), Ok)?;
        simulation.explain(explain);
        let mut playback = Playback::resume(simulation, &tape);
        while watch(playback.simulation()) && playback.simulation().frame() < last {
            let frame = playback.simulation().frame();
            let early = |why| Diagnostic::warning(format!("the play ends early: {why}"));
            match playback.step() {
                Ok(true) => continue,
                Ok(false) if self.frame.is_none() => {}
                Ok(false) => diagnostics.push(early(format!("the game is over in frame {frame}"))),
                Err(refusal) => diagnostics.push(early(refusal.to_string())),
            }
            break;
        }
        Ok(playback.simulation().clone())
    }
}

/// Rectangles around `shelves`. Those lie on two sides of `play_area`, so one may not do.
fn library(shelves: &[Rect], play_area: Rect) -> Vec<Rect> {
    let is_clear = |rect: Rect| play_area.positions().all(|pos| !rect.contains(pos));
    let mut parts: Vec<Rect> = Vec::new();
    // A row of shelves under the play area starts further left than those beside it.
    for row in shelves.chunk_by(|a, b| a.origin.y == b.origin.y) {
        let around = |first: Rect| {
            let corners = |it: &Rect| [it.origin, Pos::new(it.right() - 1, it.bottom() - 1)];
            row.iter().flat_map(corners).fold(first, Rect::including)
        };
        match parts.last_mut() {
            Some(part) if is_clear(around(*part)) => {
                *part = around(*part);
            }
            _ => parts.push(around(row[0])),
        }
    }
    parts
}

/// A PNG of `scenes` side by side, each with its caption, at the scale of the first.
///
/// # Errors
/// As for [`Scene::png`].
pub fn gallery(
    scenes: &[(String, Scene)],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Error> {
    let mut sheet = Sheet::default();
    for (title, scene) in scenes {
        let picture = scene.still(diagnostics)?;
        sheet.add(Thumbnail { picture, title: title.clone(), remarks: Vec::new() })?;
    }
    Ok(sheet.to_png(scenes.first().map_or(1, |(_, scene)| scene.scale))?)
}
