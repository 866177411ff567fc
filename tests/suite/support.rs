//! What the tests share.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use rndtower::diag::{Diagnostics, Error, Source};
use rndtower::element::Element;
use rndtower::format::{read_level, write_level};
use rndtower::grid::{Direction, Grid, Pos};
use rndtower::level::Level;
use rndtower::verify::{Report, VerifyOptions, verify};
use rndtower::{BuildOptions, BuiltLevel, LevelSet, Manifest, text};

/// The folder of other people's levels. Only ignored tests may ask for it.
pub fn corpus() -> PathBuf {
    std::env::var_os("RNDTOWER_CORPUS").expect("RNDTOWER_CORPUS names the corpus folder").into()
}

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files in and below `folder` whose names have this `ending`, in order.
pub fn files_under(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    paths.filter(|it| it.is_file() && it.to_string_lossy().ends_with(ending)).collect()
}

/// The fenced blocks of the manual's `page` that are in `language`.
pub fn examples(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(project(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).map(str::to_owned).collect()
}

/// The level that `text` describes.
#[track_caller]
pub fn parsed(text: &str) -> Level {
    let level = text::parse(&Source::new("level.rnd", text), &mut Diagnostics::new());
    level.unwrap_or_else(|error| panic!("{error}"))
}

/// The CEs of `level` that the editor calls `description`.
pub fn described(level: &Level, description: &str) -> Vec<Element> {
    let customs = level.defined_customs();
    let alike = customs.filter(|(_, it)| it.description.as_deref() == Some(description));
    alike.map(|(element, _)| element).collect()
}

/// The cells of `map` that hold `element`.
pub fn places(map: &Grid<Element>, element: Element) -> Vec<Pos> {
    map.iter().filter(|(_, cell)| **cell == element).map(|(pos, _)| pos).collect()
}

/// The cells that the player can walk to.
pub fn flood(map: &Grid<Element>, is_open: impl Fn(Pos) -> bool) -> Grid<bool> {
    let (mut reached, mut pending) = (map.map(|_| false), places(map, Element::PLAYER_1));
    while let Some(pos) = pending.pop() {
        if !std::mem::replace(&mut reached[pos], true) {
            let next = Direction::ALL.map(|way| pos.step(way)).into_iter();
            pending.extend(next.filter(|&it| map.get(it).is_some() && is_open(it)));
        }
    }
    reached
}

/// A grey PNG.
pub fn picture(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![128; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in\n{text}");
}

/// Builds the manifest at `path`. Also returns the warnings.
pub fn try_build(path: &Path, options: &BuildOptions) -> (Result<LevelSet, Error>, String) {
    let warnings = &mut Diagnostics::new();
    let set = Manifest::load(path, warnings).and_then(|it| rndtower::build(&it, options, warnings));
    (set, warnings.to_string())
}

/// The set of one of the project's own manifests, with its warnings. Each is built once.
pub fn shipped(path: &str) -> (LevelSet, String) {
    type Built = Arc<OnceLock<(LevelSet, String)>>;
    static SETS: Mutex<BTreeMap<String, Built>> = Mutex::new(BTreeMap::new());
    let built = Arc::clone(SETS.lock().unwrap().entry(path.to_owned()).or_default());
    let build = || {
        let (set, warnings) = try_build(&project(path), &BuildOptions::default());
        (set.unwrap_or_else(|error| panic!("{error}")), warnings)
    };
    built.get_or_init(build).clone()
}

/// The passing report of `verify` on the manifest at `path`, with the options that `set` changes.
pub fn verified(path: &Path, set: impl FnOnce(&mut VerifyOptions)) -> (Report, String) {
    let (warnings, mut options) = (&mut Diagnostics::new(), VerifyOptions::default());
    set(&mut options);
    let manifest = Manifest::load(path, warnings).unwrap();
    let report = verify(&manifest, &options, &|_| {}, warnings).unwrap();
    assert!(report.ok && report.check().is_ok(), "{report}");
    (report, warnings.to_string())
}

/// The options for a build with `seed` and without tapes.
pub fn unplayed(seed: u64) -> BuildOptions {
    let mut options = BuildOptions::default();
    (options.no_tapes, options.require_nothing, options.seed) = (true, true, Some(seed));
    options
}

/// The first level of the manifest `text`, which lies in `folder`. It is not played.
pub fn compiled(text: &str, folder: &Path) -> BuiltLevel {
    let (warnings, mut options) = (&mut Diagnostics::new(), BuildOptions::default());
    (options.no_tapes, options.require_nothing) = (true, true);
    let manifest = Manifest::parse(&Source::new("tower.toml", text), folder, warnings).unwrap();
    rndtower::build(&manifest, &options, warnings).unwrap().levels.remove(0)
}

/// The first fault that the check of `built` finds once `damage` is done, with the seeds to `last`.
pub fn sabotaged(
    built: &BuiltLevel,
    last: u32,
    damage: impl FnOnce(&mut Level),
) -> Result<(), String> {
    let mut level = built.level().unwrap();
    damage(&mut level);
    (1..=last).try_for_each(|seed| {
        level.settings.random_seed = seed;
        let read = read_level(&write_level(&level).unwrap(), "damaged", &mut Diagnostics::new());
        rndtower::testing::check(built, read.unwrap()).map_err(|fault| fault.to_string())
    })
}

/// What a run of the command left behind.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.env("NO_COLOR", "1").output().expect("the command starts");
        Self {
            status: output.status.code().expect("the command ends by itself"),
            stdout: String::from_utf8(output.stdout).expect("stdout is UTF-8"),
            stderr: without_progress(&String::from_utf8(output.stderr).expect("stderr is UTF-8")),
        }
    }

    /// Checks its exit status, and that stderr has each of `words`.
    #[track_caller]
    pub fn says(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, status, "{self:?}");
        words.iter().for_each(|words| assert_has(&self.stderr, words));
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

/// Runs the command in `folder`.
pub fn rndtower<S: AsRef<OsStr>>(folder: &Path, args: impl IntoIterator<Item = S>) -> Run {
    Run::of(Command::new(env!("CARGO_BIN_EXE_rndtower")).current_dir(folder).args(args))
}

/// Leaves out the lines that depend on how busy the machine is.
pub fn without_progress(stderr: &str) -> String {
    let is_progress = |line: &str| {
        line.ends_with(" s\n")
            && ["building ", "verifying ", "drawing ", "solving "]
                .iter()
                .any(|it| line.starts_with(it))
    };
    stderr.split_inclusive('\n').filter(|line| !is_progress(line)).collect()
}

/// A throw-away folder in which the command runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// `chunks` in `rooms.chunk`, and a `tower.toml` that lists it and goes on with `keys`.
    pub fn project(chunks: &str, keys: &str) -> Self {
        let manifest = format!("chunks = [\"rooms.chunk\"]\n{keys}");
        Self::with(&[("rooms.chunk", chunks), ("tower.toml", &manifest)])
    }

    /// A new project with this `layout`.
    pub fn starter(layout: &str) -> Self {
        let folder = Self::with(&[]);
        folder.ok(&format!("new . --layout {layout}"));
        folder
    }

    /// The same, in which the compiler picks the rooms.
    pub fn seeded_starter(layout: &str) -> Self {
        let folder = Self::starter(layout);
        folder.edit("tower.toml", "select = \"random\"", "select = \"seeded\"");
        folder
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: &(impl AsRef<[u8]> + ?Sized)) {
        rndtower::output::write_file(&self.path(path), contents.as_ref()).unwrap();
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, path: &str, lines: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(path, &format!("#!/bin/sh\n{lines}\n"));
        std::fs::set_permissions(self.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.text(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, &text.replacen(from, to, 1));
    }

    pub fn level(&self, path: &str) -> Level {
        text::load(&self.path(path), &mut Diagnostics::new()).unwrap()
    }

    pub fn manifest(&self) -> Manifest {
        Manifest::load(&self.path("tower.toml"), &mut Diagnostics::new()).unwrap()
    }

    /// The set of `tower.toml`, without tapes.
    pub fn try_build(&self, seed: u64) -> Result<LevelSet, Error> {
        try_build(&self.path("tower.toml"), &unplayed(seed)).0
    }

    pub fn build(&self, seed: u64) -> LevelSet {
        self.try_build(seed).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The first level of that set.
    pub fn first_level(&self) -> Level {
        self.build(1).levels[0].level().unwrap()
    }

    pub fn run(&self, command: &str) -> Run {
        rndtower(self.0.path(), command.split(' '))
    }

    pub fn ok(&self, command: &str) -> Run {
        let run = self.run(command);
        assert_eq!(run.status, 0, "{command}\n{}", run.stderr);
        run
    }

    #[track_caller]
    pub fn refuses(&self, command: &str, words: &str) {
        let run = self.run(command);
        assert!(run.status == 2 && run.stderr.contains(words), "{command}\n{run:?}");
    }

    /// Every file in and below `folder`, hidden ones too, by its path there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let file = |path: PathBuf| {
            let name = path.strip_prefix(&root).ok()?.to_string_lossy().replace('\\', "/");
            Some((name, std::fs::read(&path).ok()?))
        };
        files_under(&root, "").into_iter().filter_map(file).collect()
    }

    /// The command, ready to run here.
    pub fn command(&self, command: &str) -> Command {
        let mut prepared = Command::new(env!("CARGO_BIN_EXE_rndtower"));
        prepared.current_dir(self.0.path()).args(command.split(' '));
        prepared
    }
}
