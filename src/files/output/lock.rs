//! Taking turns at writing into a folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::batch::NewFolders;
use crate::diag::Diagnostic;

pub(super) const LOCK_FILE: &str = ".rndtower.lock";

/// The right to write into a folder. The system releases it if the program is killed.
pub(crate) struct FolderLock {
    path: PathBuf,
    _locked: Handle,
    _folders: NewFolders,
}

impl FolderLock {
    /// Waits until nobody else holds the lock. A missing `folder` is made, and is removed again at
    /// the end if it is empty.
    pub fn acquire(folder: &Path) -> Result<Self, Diagnostic> {
        Self::wait_for(folder).map_err(|error| Diagnostic::io("write", folder, &error))
    }

    fn wait_for(folder: &Path) -> io::Result<Self> {
        let (path, mut folders) = (folder.join(LOCK_FILE), NewFolders::default());
        loop {
            folders.create(folder)?;
            let file = match File::options().write(true).create(true).truncate(false).open(&path) {
                // Another write has just failed, and removed the folder that it had made.
                Err(_) if !Path::new(".").join(folder).exists() => continue,
                opened => opened?,
            };
            file.lock()?;
            let locked = Handle::from_file(file)?;
            // The last holder has removed the file, and a newcomer may have locked a new one.
            match Handle::from_path(&path) {
                Ok(current) if current == locked => {
                    return Ok(Self { path, _locked: locked, _folders: folders });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
