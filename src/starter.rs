//! The projects that `new` starts from.

use std::path::{Path, PathBuf};

use crate::diag::{Diagnostic, Error, ErrorKind};
use crate::files::output::{Batch, FolderLock};

const MANIFEST: &str = "tower.toml";

/// Each file of a folder in `starters/`, with its contents.
macro_rules! files {
    ($folder:literal: $($path:literal),*) => {
        &[$(($path, include_bytes!(concat!("../starters/", $folder, "/", $path)))),*]
    };
}

/// A kind of project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Starter {
    /// Chunks in rows and columns, climbed from the bottom.
    #[default]
    Tower,
    /// Rooms on a grid, with a boss, a treasure and a shop.
    Dungeon,
    /// Rooms of any shape, painted in a PNG.
    Stitch,
}

impl Starter {
    /// Writes the project into `folder` and returns its manifest's path.
    ///
    /// # Errors
    /// If one of its files is there already or cannot be written. Nothing is written then.
    pub fn write(self, folder: &Path) -> Result<PathBuf, Error> {
        let files: &[(&str, &[u8])] = match self {
            Self::Tower => files!("tower": "tower.toml", "chunks/rooms.chunk"),
            Self::Dungeon => {
                files!("dungeon": "tower.toml", "chunks/rooms.chunk", "chunks/enemies.chunk")
            }
            Self::Stitch => files!("stitch": "tower.toml", "rooms.json", "rooms.png"),
        };
        let _lock = FolderLock::acquire(folder)?;
        let paths = || files.iter().map(|(path, _)| folder.join(path));
        let in_the_way: Vec<_> = (paths().filter(|path| path.symlink_metadata().is_ok()))
            .map(|path| {
                Diagnostic::error(format!("{} exists already", path.display()))
                    .hint("name a new folder")
            })
            .collect();
        if !in_the_way.is_empty() {
            return Err(Error::new(ErrorKind::BadInput, in_the_way));
        }
        let mut batch = Batch::default();
        paths().zip(files).try_for_each(|(path, (_, bytes))| batch.add(&path, bytes))?;
        batch.commit()?;
        Ok(folder.join(MANIFEST))
    }
}
