//! What worked with the first release still works. `tests/release-1/README.md` lists its files.
//!
//! These tests pin only what `docs/compatibility.md` promises.

mod commands;
mod files;

use crate::support::{Folder, project};

/// A copy of the release's files.
pub fn released() -> Folder {
    let (folder, root) = (Folder::with(&[]), project("tests/release-1"));
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let copy = folder.path(entry.path().strip_prefix(&root).unwrap());
        match entry.file_type().is_dir() {
            true => std::fs::create_dir_all(copy).unwrap(),
            false => _ = std::fs::copy(entry.path(), copy).unwrap(),
        }
    }
    folder
}
