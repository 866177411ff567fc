//! The projects that `new` starts from.

mod dungeon;
mod stitch;
mod tower;

use std::path::{Path, PathBuf};

use crate::diag::{Diagnostic, Error, ErrorKind};
use crate::output::write_file;

/// A starter's files: each one's path in the project, and its contents.
type Files = &'static [(&'static str, &'static [u8])];

/// A kind of project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Starter {
    /// Chunks in rows and columns, climbed from the bottom
    #[default]
    Tower,
    /// Rooms on a grid, with a boss, a treasure and a shop
    Dungeon,
    /// Rooms of any shape, painted in a PNG
    Stitch,
}

impl Starter {
    /// Writes the project into `folder` and returns its manifest's path.
    ///
    /// # Errors
    /// If one of its files is there already. Nothing is written then.
    pub fn write(self, folder: &Path) -> Result<PathBuf, Error> {
        let files = match self {
            Self::Tower => tower::FILES,
            Self::Dungeon => dungeon::FILES,
            Self::Stitch => stitch::FILES,
        };
        let paths = || files.iter().map(|(path, _)| folder.join(path));
        let in_the_way: Vec<_> = (paths().filter(|path| path.exists()))
            .map(|path| {
                Diagnostic::error(format!("{} exists already", path.display()))
                    .hint("name a new folder")
            })
            .collect();
        if !in_the_way.is_empty() {
            return Err(Error::new(ErrorKind::BadInput, in_the_way));
        }
        for (path, (_, bytes)) in paths().zip(files) {
            write_file(&path, bytes)?;
        }
        Ok(folder.join("tower.toml"))
    }
}
