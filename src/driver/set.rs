//! What a build produces.

use crate::backend::stitch::StoredMap;
use crate::model::element::Element;
use crate::model::sorted::VecSet;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::face::{Faces, KEEP_STILL};
use super::sources::sources_in;
use super::winning::Winnable;
use crate::artwork::{DungeonArtwork, Looks, SetArtwork, add_artwork, read_artwork};
use crate::backend::Budget;
use crate::check::{Expected, check_level};
use crate::diag::{Diagnostic, Diagnostics, Error, Inputs};
use crate::files::input;
use crate::files::output::{self, Overwrite, Protection};
use crate::format::{LevelInfo, read_level, write_level, write_tape};
use crate::layout::Room;
use crate::layout::dungeon::RoomGrid;
use crate::layout::tower::Usage;
use crate::map::{Gap, GapReason, Map};
use crate::model::grid::Rect;
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::source::manifest::dungeon::Walls;
use crate::source::manifest::{MOST_LEVELS, Manifest};
use crate::source::text::Origins;

/// The version of the JSON reports.
pub(crate) const REPORT_FORMAT: u32 = 1;

/// Without this key, game 4.4.2 waits for a key before each level.
pub(crate) const SKIP_INTROS: &str = "skip_intros";

/// A level set, ready to be written. In JSON it is the build report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LevelSet {
    format: u32,
    /// Its levels, in order.
    pub levels: Vec<BuiltLevel>,
    #[serde(skip)]
    pub(crate) info: Vec<u8>,
    /// The files that it was built from.
    #[serde(skip)]
    inputs: Inputs,
}

/// One level of a set.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BuiltLevel {
    /// Its file's name in the set, such as `001.level`.
    pub file: String,
    /// Its name in the game.
    pub name: String,
    /// The cells inside the steel frame.
    pub play_area: Rect,
    /// The frame in which the play area wakes and the player arrives: 0 without a machine, and none
    /// where the player chooses the chunks. A random dungeon or map is ready by then, and mostly earlier.
    pub ready_frame: Option<u32>,
    /// The gems that the exit asks for; the fewest, where that differs from play to play.
    pub gems_needed: u16,
    /// The fewest and the most that it asks for in any play.
    pub gems_range: [u16; 2],
    /// How much of the playfield and of the custom elements it uses.
    pub budget: Budget,
    /// Its rooms; none where they are chosen during play.
    pub rooms: Vec<Room>,
    /// Where the game can put the rooms of a random dungeon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room_grid: Option<RoomGrid>,
    /// How often a play of a random map gets the one that the level stores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_map: Option<StoredMap>,
    /// The floors of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floors: Option<usize>,
    /// The compiler's draw that was kept, from 1; none for a finished level.
    pub draw: Option<u32>,
    /// The tape that wins it, if one was found.
    pub tape: Option<BuiltTape>,
    /// Whether it can be won.
    pub winnable: Winnable,
    /// The game's seed, if the level has one for all its plays.
    #[serde(skip)]
    pub(crate) only_seed: Option<u32>,
    /// Whether another of the compiler's draws can give another level.
    #[serde(skip)]
    pub(crate) has_other_draws: bool,
    /// Why some play of it cannot be won.
    #[serde(skip)]
    pub(crate) flaw: Option<Diagnostic>,
    /// The likely cause, if a play of it is lost.
    #[serde(skip)]
    pub(crate) suspicion: Option<Diagnostic>,
    /// Its settings and elements, before a machine was added.
    #[serde(skip)]
    pub(crate) without_machine: Option<Arc<Level>>,
    /// Its rooms, where they need no machine.
    #[serde(skip)]
    pub(crate) map: Option<Arc<Map>>,
    /// Why its contracts do not prove that each of its plays can be won.
    #[serde(skip)]
    pub(crate) gaps: Vec<Gap>,
    /// What its layout has made of the rooms that it may use.
    #[serde(skip)]
    pub(crate) usage: Usage,
    /// The custom elements and groups that are no part of its machine.
    #[serde(skip)]
    pub(crate) own: VecSet<Element>,
    /// None for a finished level.
    #[serde(skip)]
    pub(crate) origins: Option<Origins>,
    #[serde(skip)]
    pub(crate) bytes: Vec<u8>,
    #[serde(skip)]
    pub(crate) expected: Expected,
    /// Files that it needs in the set, by their paths there.
    #[serde(skip)]
    pub(crate) files: Vec<(String, Vec<u8>)>,
    #[serde(skip)]
    pub(crate) looks: Looks,
    /// Those of a dungeon.
    #[serde(skip)]
    pub(crate) walls: Option<Walls>,
}

/// A level's winning tape.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BuiltTape {
    /// Its file's path in the set, such as `tapes/001.tape`.
    pub file: String,
    /// The game's seed that it plays with.
    pub seed: u32,
    /// Its length.
    pub frames: u64,
    #[serde(skip)]
    pub(crate) tape: Tape,
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl BuiltTape {
    pub(crate) fn new(tape: Tape) -> Self {
        let (file, bytes) = Default::default();
        Self { file, seed: tape.seed, frames: tape.frames(), tape, bytes }
    }

    /// The tape itself.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }
}

impl BuiltLevel {
    pub(crate) fn new(
        level: &Level,
        play_area: Rect,
        expected: Expected,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            file: String::new(),
            name: level.name.clone(),
            play_area,
            ready_frame: Some(0),
            gems_needed: level.settings.gems_needed,
            gems_range: [level.settings.gems_needed; 2],
            only_seed: Some(level.settings.random_seed).filter(|&seed| seed > 0),
            has_other_draws: false,
            flaw: None,
            suspicion: None,
            without_machine: None,
            budget: Budget::plain(level),
            rooms: Vec::new(),
            room_grid: None,
            stored_map: None,
            floors: None,
            own: VecSet::new(),
            draw: None,
            tape: None,
            winnable: Winnable::default(),
            map: None,
            gaps: vec![Gap::general(GapReason::Luck)],
            usage: Usage::default(),
            origins: None,
            bytes: write_level(level)?,
            expected,
            files: Vec::new(),
            looks: Looks::default(),
            walls: None,
        })
    }

    /// Whether it is the designer's own, and not compiled.
    pub(crate) fn is_finished(&self) -> bool {
        matches!(self.expected, Expected::Finished)
    }

    /// Takes `rooms` from the play area's coordinates to the level's.
    pub(crate) fn place_rooms(&mut self, mut rooms: Vec<Room>) {
        rooms.iter_mut().for_each(|room| room.shift(self.play_area.origin));
        self.has_other_draws |= !rooms.is_empty();
        self.rooms = rooms;
    }

    /// Reads it back from its bytes, and checks it against its sources.
    pub(crate) fn check(&self, warnings: &mut Diagnostics) -> Result<(), Diagnostic> {
        check_level(self.level()?, &self.expected, warnings)
    }

    /// The program that its machine runs, as text, and what each part costs; none without a machine.
    pub fn program(&self) -> Option<&str> {
        self.expected.machine().map(|machine| &machine.listing[..])
    }

    /// The contents of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The level that the game will read from its file.
    pub fn level(&self) -> Result<Level, Diagnostic> {
        read_level(&self.bytes, &self.name, &mut Diagnostics::new())
    }
}

/// Gives the artwork that the elements of `levels` name its numbers, and returns its files. `own`
/// are the designer's files.
fn named_artwork(
    levels: &mut [BuiltLevel],
    own: &BTreeMap<String, Vec<u8>>,
) -> Result<BTreeMap<String, Vec<u8>>, Diagnostic> {
    if levels.iter().all(|level| level.looks.is_empty()) {
        return Ok(BTreeMap::new());
    }
    let read = levels.iter().map(|built| Ok((&built.looks, built.level()?)));
    let mut read = read.collect::<Result<Vec<_>, Diagnostic>>()?;
    let made = levels.iter().flat_map(|level| &level.files).map(|(path, bytes)| (path, bytes));
    let configurations = made.chain(own).filter(|(path, _)| path.ends_with(".conf"));
    let artwork = SetArtwork::new(&mut read, configurations.map(|(_, bytes)| &bytes[..]))?;
    let read: Vec<_> = read.into_iter().map(|(_, level)| level).collect();
    for (built, level) in levels.iter_mut().zip(read).filter(|(it, _)| !it.looks.is_empty()) {
        built.bytes = write_level(&level)?;
    }
    Ok(artwork.files().into_iter().collect())
}

/// Gives the dungeons among `levels` their pictures, on elements that no level shows as themselves.
fn dungeon_artwork(levels: &mut [BuiltLevel]) -> Result<(), Diagnostic> {
    if levels.iter().all(|built| built.walls.is_none()) {
        return Ok(());
    }
    let mut artwork = DungeonArtwork::default();
    for built in &*levels {
        artwork.respect(&built.level()?, &built.expected, built.walls.is_some());
    }
    for built in levels.iter_mut().filter(|built| built.walls.is_some()) {
        let plain = built.level()?;
        let mut level = plain.clone();
        artwork.dress(&mut level, built.room_grid.is_some())?;
        if level != plain {
            built.bytes = write_level(&level)?;
        }
    }
    for built in levels {
        built.files.extend(built.walls.iter().flat_map(|walls| artwork.files(walls)));
    }
    Ok(())
}

/// Gives those of `levels` that have a machine their picture in the main menu. Their artwork has to be settled.
fn paint_faces(levels: &mut [BuiltLevel]) -> Result<(), Diagnostic> {
    let (mut faces, mut are_all_painted) = (Faces::default(), true);
    for built in levels.iter_mut() {
        if let Some(frames) = built.ready_frame.filter(|&it| it > 0) {
            let mut level = built.level()?;
            let is_new = faces.paint(&mut level, built.play_area, frames);
            built.bytes = write_level(&level)?;
            if is_new {
                built.check(&mut Diagnostics::new())?;
            }
        } else {
            are_all_painted = false;
        }
    }
    let still =
        are_all_painted.then(|| ("graphics/graphicsinfo.conf".to_owned(), KEEP_STILL.into()));
    add_artwork(still.into_iter().collect(), levels.iter_mut().map(|it| &mut it.files).collect());
    Ok(())
}

impl LevelSet {
    /// Numbers `levels` and describes them as `manifest` says.
    pub(crate) fn new(manifest: &Manifest, mut levels: Vec<BuiltLevel>) -> Result<Self, Error> {
        if levels.len() > MOST_LEVELS as usize {
            let message =
                format!("the floors make {} levels, and a set holds {MOST_LEVELS}", levels.len());
            return Err(Diagnostic::error(message).hint("split the set in two").into());
        }
        let own = read_artwork(&manifest.folder, &manifest.inputs)?;
        dungeon_artwork(&mut levels)?;
        let named = named_artwork(&mut levels, &own)?;
        add_artwork(named, levels.iter_mut().map(|level| &mut level.files).collect());
        paint_faces(&mut levels)?;
        add_artwork(own, levels.iter_mut().map(|level| &mut level.files).collect());
        let mut info = LevelInfo::new(&manifest.name, &manifest.author, levels.len());
        info.set(SKIP_INTROS, true);
        for (number, level) in (1..).zip(&mut levels) {
            level.file = format!("{number:03}.level");
            if let Some(BuiltTape { file, tape, bytes, .. }) = &mut level.tape {
                tape.level_number = number;
                (*file, *bytes) = (format!("tapes/{number:03}.tape"), write_tape(tape)?);
            }
        }
        info.set_all(manifest.set.iter().map(|(key, value)| (key.value.as_str(), value.as_str())));
        let (info, inputs) = (info.to_bytes()?, manifest.inputs.clone());
        let set = Self { format: REPORT_FORMAT, levels, info, inputs };

        let files = set.files();
        let mut shared = set.levels.iter().flat_map(|level| &level.files);
        match shared.find(|(path, bytes)| files[path.as_str()] != bytes) {
            Some((path, _)) => {
                Err(Diagnostic::error(format!("two floors need different files at {path}"))
                    .hint("a set has one artwork; give its floors the same")
                    .into())
            }
            None => Ok(set),
        }
    }

    /// Every file of the set, by its path in the set's folder.
    pub fn files(&self) -> BTreeMap<&str, &[u8]> {
        let mut files = BTreeMap::from([(LevelInfo::FILE_NAME, &self.info[..])]);
        for level in &self.levels {
            files.insert(&level.file, &level.bytes);
            files.extend(level.tape.iter().map(|tape| (tape.file.as_str(), &tape.bytes[..])));
            files.extend(level.files.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])));
        }
        files
    }

    /// Writes the set into the folder at `path`, or as a zip file if that ends in `.zip`.
    ///
    /// All files are written under other names first, so a full disk changes nothing. The files of
    /// an earlier write that it no longer has are removed, unless they have been changed since.
    /// Writes into one folder take turns.
    ///
    /// # Errors
    /// If a file cannot be written, or one is in the way that `overwrite` protects or that the set
    /// was built from; or if the game would not take a folder of this name for a set.
    pub fn write(
        &self,
        path: &Path,
        overwrite: Overwrite,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        let is_zip = input::has_extension(path, &["zip"]);
        let full = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = if is_zip { path.file_stem() } else { full.file_name() };
        LevelInfo::check_folder_name(name.unwrap_or_default())?;
        if is_zip {
            return Ok(output::write_zip(path, &self.files(), &self.inputs, overwrite)?);
        }
        let hint = "move it away, choose another folder, or pass --force to replace it";
        self.write_folder(path, overwrite, hint, diagnostics)
    }

    /// `hint` tells the user what to do about a file that is in the way.
    pub(crate) fn write_folder(
        &self,
        folder: &Path,
        overwrite: Overwrite,
        hint: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        let protection = Protection { inputs: &self.inputs, sources_in, overwrite, hint };
        output::write_folder(folder, &self.files(), &protection, diagnostics)
    }
}
