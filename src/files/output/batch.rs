//! Files that are written under other names first, and then take their places together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::diag::Diagnostic;

/// Dropped without [`Batch::commit`], it leaves nothing behind.
pub(crate) struct Batch {
    /// How the name of a file begins that is not yet in its place.
    prefix: &'static str,
    /// Each with the path that it is to have.
    files: Vec<(TempPath, PathBuf)>,
    folders: NewFolders,
}

impl Default for Batch {
    fn default() -> Self {
        Self::with_prefix(".rndtower-file-")
    }
}

impl Batch {
    pub fn with_prefix(prefix: &'static str) -> Self {
        Self { prefix, files: Vec::new(), folders: NewFolders::default() }
    }

    /// Does all of the writing that can fail for lack of room, and changes no file.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.stage(path, bytes).map_err(|error| Diagnostic::io("write", path, &error))
    }

    fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        self.folders.create(&folder)?;
        match path.metadata() {
            Ok(it) if it.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(it) if !it.is_file() => return Err(io::Error::other("it is a device or a pipe")),
            _ => {}
        }
        // `File::create_new` gives the usual permissions, where `tempfile` would give private ones.
        let staged =
            tempfile::Builder::new().prefix(self.prefix).make_in(folder, |it| File::create_new(it));
        let (mut file, staged) = staged?.into_parts();
        file.write_all(bytes)?;
        file.sync_data()?;
        self.files.push((staged, path.to_owned()));
        Ok(())
    }

    /// Renames the files, in the order in which they were added.
    pub fn commit(mut self) -> Result<(), Diagnostic> {
        self.folders.0.clear();
        self.files.drain(..).try_for_each(|(file, path)| {
            file.persist(&path).map_err(|failure| Diagnostic::io("write", &path, &failure.error))
        })
    }
}

/// The folders that had to be made, each after the one that it lies in. Dropping it removes those
/// that are empty.
#[derive(Default)]
pub(super) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn create(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
