//! What a designer works with: the library, chunks from the editor, previews, and playing.

mod editor;
mod library;
mod packaging;
#[cfg(unix)]
mod playing;
mod previews;
mod stepper;
#[cfg(unix)]
mod tutorial;

use std::path::{Path, PathBuf};

use rndtower::diag::Diagnostics;
use rndtower::level::Level;
use rndtower::text;

use crate::support::{Run, rndtower};

/// A throw-away folder in which the command runs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// A new tower project, in which the compiler picks the chunks.
    fn baked_starter() -> Self {
        let folder = Self::with(&[]);
        folder.ok("new .");
        folder.edit("tower.toml", "select = \"random\"", "select = \"seeded\"");
        folder
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        rndtower::output::write_file(&self.path(path), text.as_bytes()).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap()
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.text(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, &text.replacen(from, to, 1));
    }

    fn level(&self, path: &str) -> Level {
        text::load(&self.path(path), &mut Diagnostics::new()).unwrap()
    }

    fn run(&self, command: &str) -> Run {
        rndtower(self.0.path(), command.split(' '))
    }

    fn ok(&self, command: &str) -> Run {
        let run = self.run(command);
        assert_eq!(run.status, 0, "{command}\n{}", run.stderr);
        run
    }

    #[track_caller]
    fn refuses(&self, command: &str, words: &str) {
        let run = self.run(command);
        assert!(run.status == 2 && run.stderr.contains(words), "{command}\n{run:?}");
    }
}
