//! What worked with an earlier release still works. `tests/release-N/README.md` lists its files.
//!
//! These tests pin only what `docs/compatibility.md` promises.

mod commands;
mod files;

use crate::support::{Folder, project};

/// A copy of the files of the release with that `number`.
pub fn released(number: u32) -> Folder {
    let (folder, root) = (Folder::with(&[]), project(&format!("tests/release-{number}")));
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let copy = folder.path(entry.path().strip_prefix(&root).unwrap());
        match entry.file_type().is_dir() {
            true => std::fs::create_dir_all(copy).unwrap(),
            false => _ = std::fs::copy(entry.path(), copy).unwrap(),
        }
    }
    folder
}
