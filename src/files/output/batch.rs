//! Files that are written under other names first, and then take their places together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::diag::Diagnostic;

/// How the name of a file that is not yet in its place begins.
const PREFIX: &str = ".rndtower-new-";

/// Dropped without [`Batch::commit`], it leaves nothing behind.
#[derive(Default)]
pub(crate) struct Batch {
    /// Each with the path that it is to have.
    files: Vec<(TempPath, PathBuf)>,
    /// The folders that had to be made, each after the one that it lies in.
    folders: Vec<PathBuf>,
}

impl Batch {
    /// Does all of the writing that can fail for lack of room, and changes no file.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.stage(path, bytes).map_err(|error| Diagnostic::io("write", path, &error))
    }

    fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let missing: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
        self.folders.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(&folder)?;
        // `File::create_new` gives the usual permissions, where `tempfile` would give private ones.
        let staged =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |it| File::create_new(it));
        let (mut file, staged) = staged?.into_parts();
        file.write_all(bytes)?;
        file.sync_data()?;
        self.files.push((staged, path.to_owned()));
        Ok(())
    }

    /// Renames the files, in the order in which they were added.
    pub fn commit(mut self) -> Result<(), Diagnostic> {
        self.folders.clear();
        self.files.drain(..).try_for_each(|(file, path)| {
            file.persist(&path).map_err(|failure| Diagnostic::io("write", &path, &failure.error))
        })
    }

    /// Removes from `folder` what a batch has left there because its program was killed.
    pub fn sweep(folder: &Path) {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.files.clear();
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
