//! What the tests share.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use rndtower::diag::{Diagnostics, Source};
use rndtower::format::{read_level, write_level};
use rndtower::level::Level;
use rndtower::{BuildOptions, BuiltLevel, Manifest, text};

/// The folder of other people's levels. Only ignored tests may ask for it.
pub fn corpus() -> PathBuf {
    std::env::var_os("RNDTOWER_CORPUS").expect("RNDTOWER_CORPUS names the corpus folder").into()
}

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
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
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the command in `folder`.
pub fn rndtower<S: AsRef<OsStr>>(folder: &Path, args: impl IntoIterator<Item = S>) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_rndtower"))
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .args(args)
        .output()
        .expect("the command starts");
    Run {
        status: output.status.code().expect("the command ends by itself"),
        stdout: String::from_utf8(output.stdout).expect("stdout is UTF-8"),
        stderr: without_progress(&String::from_utf8(output.stderr).expect("stderr is UTF-8")),
    }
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

    /// A new tower project, in which the compiler picks the chunks.
    pub fn baked_starter() -> Self {
        let folder = Self::with(&[]);
        folder.ok("new .");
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
        let entries = walkdir::WalkDir::new(&root).into_iter().flatten();
        let file = |path: PathBuf| {
            let name = path.strip_prefix(&root).ok()?.to_string_lossy().replace('\\', "/");
            Some((name, std::fs::read(&path).ok()?))
        };
        entries.filter_map(|entry| file(entry.into_path())).collect()
    }

    /// The command, ready to run here.
    pub fn command(&self, command: &str) -> Command {
        let mut prepared = Command::new(env!("CARGO_BIN_EXE_rndtower"));
        prepared.current_dir(self.0.path()).args(command.split(' '));
        prepared
    }
}
