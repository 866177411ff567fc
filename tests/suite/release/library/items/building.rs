//! The released items for building, checking, drawing and installing a set.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::num::NonZeroU32;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use rndtower::diag::{Diagnostic, Diagnostics, Error, Source};
use rndtower::element::Element;
use rndtower::grid::{Pos, Rect, Size};
use rndtower::level::Level;
use rndtower::output::Overwrite;
use rndtower::play::{Game, Home, Installed};
use rndtower::render::{Crop, Floors, Format, Scene};
use rndtower::stitch::{Recipes, RoomCanvas, StitchSettings, TypeRule};
use rndtower::tape::Tape;
use rndtower::verify::{
    Arrival, Blame, Difference, ExpectedCopy, Failure, FloorReport, Frequency, Referee, Replays,
    Report as VerifyReport, Snapshot, Solving, Varied, VerifyOptions, Ways,
};
use rndtower::watch::Sources;
use rndtower::{
    Budget, BuildOptions, BuiltLevel, BuiltTape, LevelSet, Manifest, Room, Starter, render, verify,
};
use serde::Serialize;

use super::Auto;

traits!(BuildOptions { Clone, Default, Send, Sync, Unpin });
fields!(BuildOptions { seed: Option<u64>, no_tapes: bool, recipes: Recipes });

traits!(BuiltLevel { Auto, Clone, Debug, Serialize });
fields!(BuiltLevel {
    file: String, name: String, play_area: Rect, ready_frame: Option<u32>, gems_needed: u16,
    budget: Budget, rooms: Vec<Room>, draw: Option<u32>, tape: Option<BuiltTape>,
});
functions!(BuiltLevel {
    fn bytes(it: &BuiltLevel) -> &[u8];
    fn level(it: &BuiltLevel) -> Result<Level, Diagnostic>;
});

traits!(BuiltTape { Auto, Clone, Debug, Serialize });
fields!(BuiltTape { file: String, seed: u32, frames: u64 });
functions!(BuiltTape {
    fn tape(it: &BuiltTape) -> &Tape;
});

traits!(LevelSet { Auto, Clone, Debug, Serialize });
fields!(LevelSet { levels: Vec<BuiltLevel> });
functions!(LevelSet {
    fn files(it: &LevelSet) -> BTreeMap<&str, &[u8]>;
    fn write(it: &LevelSet, path: &Path, overwrite: Overwrite, diagnostics: &mut Diagnostics) -> Result<(), Error>;
});

traits!(Room { Auto, Clone, Debug, Default, Eq, Serialize });
fields!(Room {
    chunk: String, kind: String, rect: Rect, mirrored: bool, turns: Option<u32>,
    distance: Option<u32>, grid: Option<[i32; 2]>, difficulty: Option<u32>,
    doors: Option<Vec<[i32; 2]>>,
});

traits!(Budget { Auto, Copy, Debug, Default, Eq, Serialize });
fields!(Budget {
    playfield: [i32; 2],
    stored_chunks: usize,
    machine_ces: usize,
    stand_in_ces: usize,
    own_ces: usize,
    free_ces: usize,
    groups: usize,
});

traits!(Manifest { Auto, Clone, Debug });
functions!(Manifest {
    fn load(path: &Path, diagnostics: &mut Diagnostics) -> Result<Manifest, Error>;
    fn parse(source: &Source, folder: &Path, diagnostics: &mut Diagnostics) -> Result<Manifest, Error>;
    fn name(it: &Manifest) -> &str;
});

traits!(Starter { Auto, Copy, Debug, Default, Eq });
variants!(Starter { Tower, Dungeon, Stitch });
functions!(Starter {
    fn write(it: Starter, folder: &Path) -> Result<PathBuf, Error>;
});

functions!(rndtower {
    fn build(manifest: &Manifest, options: &BuildOptions, diagnostics: &mut Diagnostics) -> Result<LevelSet, Error>;
    fn chunk_trial(manifest: &Manifest, name: &str, seed: Option<u64>, diagnostics: &mut Diagnostics) -> Result<LevelSet, Error>;
});

traits!(Recipes { Clone, Debug, Default, Send, Sync, Unpin });
functions!(Recipes {
    fn map(it: Recipes, name: &str, adjust: impl Fn(&mut StitchSettings) + Send + Sync + 'static) -> Recipes;
    fn room(it: Recipes, name: &str, fill: impl Fn(&mut RoomCanvas<'_>) + Send + Sync + 'static) -> Recipes;
});

traits!(RoomCanvas<'static> { RefUnwindSafe, Send, Sync, Unpin });
functions!(RoomCanvas {
    fn name(it: &'s RoomCanvas<'a>) -> &'s str;
    fn kind(it: &'s RoomCanvas<'a>) -> &'s str;
    fn distance(it: &RoomCanvas<'a>) -> u32;
    fn size(it: &RoomCanvas<'a>) -> Size;
    fn element(it: &RoomCanvas<'a>, pos: Pos) -> Option<Element>;
    fn defined(it: &RoomCanvas<'a>, name: &str) -> Option<Element>;
    fn below(it: &mut RoomCanvas<'a>, bound: u32) -> u32;
    fn place(it: &mut RoomCanvas<'a>, element: Element, count: u32) -> u32;
    fn scatter(it: &mut RoomCanvas<'a>, element: Element, percent: u32) -> u32;
    fn put(it: &mut RoomCanvas<'a>, pos: Pos, element: Element) -> bool;
});

traits!(StitchSettings { Auto, Clone, Debug, Default, Eq });
fields!(StitchSettings {
    rooms: u32, rotate: bool, mirror: bool, repeat: bool, loops: bool, level_size: Size,
    search_limit: Option<u64>, types: BTreeMap<String, TypeRule>,
});
functions!(StitchSettings {
    fn rule(it: &'s mut StitchSettings, name: &str) -> &'s mut TypeRule;
});

traits!(TypeRule { Auto, Copy, Debug, Default, Eq });
fields!(TypeRule {
    least: u32, most: Option<u32>, in_a_row: Option<u32>, least_distance: u32,
    most_distance: Option<u32>,
});

traits!(Arrival { Auto, Copy, Debug, Eq, Serialize });
fields!(Arrival { source: Rect, destination: Rect, frame: u32 });

traits!(ExpectedCopy { Auto, Copy, Debug, Eq, FromStr<Err = &'static str> });
all_fields!(ExpectedCopy { source: Rect, destination: Pos });

traits!(Referee { Auto, Clone, Debug });
fields!(Referee { program: PathBuf, time_limit: Duration });
constants!(Referee { DEFAULT_SECONDS: u64 });
functions!(Referee {
    fn new(program: &Path) -> Referee;
});

traits!(Failure { Auto, Clone, Debug, Serialize });
fields!(Failure { seed: u64, diagnostic: Diagnostic });

traits!(FloorReport { Auto, Clone, Debug, Display, Serialize });
fields!(FloorReport {
    floor: usize, name: String, varied: Varied, seeds: usize, failures: Vec<Failure>,
    distinct: usize, ways: Option<Ways>, chunks: Vec<Frequency>, solving: Option<Solving>,
});

traits!(Frequency { Auto, Clone, Debug, PartialEq, Serialize });
fields!(Frequency { chunk: String, weight: Option<u32>, drawn: usize, expected: Option<f64> });

traits!(VerifyReport { Auto, Clone, Debug, Display, Serialize });
fields!(VerifyReport { ok: bool, floors: Vec<FloorReport> });
functions!(VerifyReport {
    fn check(it: &VerifyReport) -> Result<(), Error>;
});

traits!(Varied { Auto, Copy, Debug, Display, Eq, Serialize });
variants!(Varied { Compiler, Game, Nothing });

traits!(Ways { Auto, Copy, Debug, Eq, Serialize });
fields!(Ways { seen: usize, possible: u64 });

traits!(Difference { Auto, Clone, Debug, Eq, Serialize });
fields!(Difference { file: String, diff: String });

traits!(Snapshot { Auto, Clone, Debug, Eq });
functions!(Snapshot {
    fn of(set: &LevelSet) -> Result<Snapshot, Diagnostic>;
    fn load(folder: &Path) -> Result<Snapshot, Error>;
    fn write(it: &Snapshot, folder: &Path, diagnostics: &mut Diagnostics) -> Result<(), Error>;
    fn changes_from(it: &Snapshot, stored: &Snapshot) -> Vec<Difference>;
});

traits!(Blame { Auto, Clone, Debug, Eq, Serialize });
fields!(Blame { chunk: String, seeds: Vec<u64> });

traits!(Replays { Auto, Copy, Debug, Eq, Serialize });
fields!(Replays { tapes: usize, won: usize });

traits!(Solving { Auto, Clone, Debug, Display, Serialize });
fields!(Solving {
    tried: usize, solved: usize, retried: usize, failures: Vec<Failure>, at_fault: Vec<Blame>,
    replays: Option<Replays>,
});

traits!(VerifyOptions { Clone, Default, Send, Sync, Unpin });
fields!(VerifyOptions {
    seeds: u32, first_seed: Option<NonZeroU32>, seed_step: NonZeroU32, solve: u32,
    referee: Option<Referee>, recipes: Recipes,
});
constants!(VerifyOptions { MOST_SEEDS: u32 });

functions!(verify {
    fn verify_copies(level: &Level, tape: &Tape, copies: &[ExpectedCopy]) -> Result<Vec<Arrival>, Error>;
    fn verify(manifest: &Manifest, options: &VerifyOptions, progress: &(dyn Fn(u64) + Sync), diagnostics: &mut Diagnostics) -> Result<VerifyReport, Error>;
});

traits!(Floors<'static> { Send, Sync, Unpin });
functions!(Floors {
    fn new(manifest: &'a Manifest, options: &'a BuildOptions, diagnostics: &mut Diagnostics) -> Result<Floors<'a>, Error>;
    fn count(it: &Floors<'a>) -> usize;
    fn scenes(it: &Floors<'a>, floor: usize, seed: NonZeroU32, diagnostics: &mut Diagnostics) -> Result<Vec<Scene>, Error>;
    fn with_seeds(it: &Floors<'a>, floor: usize, seeds: &[NonZeroU32], diagnostics: &mut Diagnostics) -> Result<Vec<Scene>, Error>;
});

traits!(Crop { Auto, Copy, Debug, Eq });
variants!(Crop { All, PlayArea, Cells { 0: Rect } });

traits!(Scene { Auto, Clone, Debug });
fields!(Scene {
    seed: u32, tape: Option<Tape>, frame: Option<u32>, crop: Crop, numbers: bool, scale: u8,
    slowdown: u8,
});
constants!(Scene { MOST_FRAMES: u32 });
functions!(Scene {
    fn gif(it: &Scene, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
    fn new(level: Level) -> Scene;
    fn of_built(built: &BuiltLevel) -> Result<Scene, Diagnostic>;
    fn level(it: &Scene) -> &Level;
    fn mark_wrong(it: &mut Scene, copies: &[ExpectedCopy]) -> Result<(), Error>;
    fn png(it: &Scene, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
    fn html(it: &Scene, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
});

traits!(Format { Auto, Copy, Debug, Eq });
variants!(Format { Png, Gif, Html });
functions!(Format {
    fn of(path: &Path) -> Result<Format, Diagnostic>;
    fn draw(it: Format, scene: &Scene, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
});

functions!(render {
    fn file_chunks(path: &Path, scale: u8, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
    fn manifest_chunks(manifest: &Manifest, scale: u8, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
    fn preview(set: &LevelSet, format: Format, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
    fn gallery(scenes: &[(String, Scene)], diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error>;
});

traits!(Sources { Auto, Clone, Debug });
functions!(Sources {
    fn now(manifest: &Path, results: &[&Path]) -> Sources;
    fn changed(it: &Sources) -> PathBuf;
});

traits!(Game { Auto, Clone, Debug, Eq });
constants!(Game { VARIABLE: &str });
functions!(Game {
    fn find(given: Option<&Path>) -> Result<Option<Game>, Diagnostic>;
    fn missing() -> Diagnostic;
    fn program(it: &Game) -> &Path;
    fn run(it: &Game) -> Result<(), Diagnostic>;
});

traits!(Home { Auto, Clone, Debug, Eq });
functions!(Home {
    fn of(game: Option<&Game>) -> Result<Home, Diagnostic>;
    fn install(it: &Home, set: &LevelSet, name: &str, diagnostics: &mut Diagnostics) -> Result<Installed, Error>;
});

traits!(Installed { Auto, Clone, Debug, Eq });
functions!(Installed {
    fn folder(it: &Installed) -> PathBuf;
    fn select(it: &Installed, level: Option<usize>) -> Result<(), Diagnostic>;
});
