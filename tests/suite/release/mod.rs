//! What worked with an earlier release still works. `tests/release-N/README.md` lists its files.
//!
//! These tests pin only what `docs/limits.md` promises.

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

/// The rooms of `level` in a build's report, each with `mark` after its name if it is mirrored.
pub fn rooms_of(level: &serde_json::Value, mark: &str) -> String {
    let room = |it: &serde_json::Value| {
        let mark = if it["mirrored"] == true { mark } else { "" };
        format!("{}{mark}@{},{}", it["chunk"].as_str().unwrap(), it["rect"][0], it["rect"][1])
    };
    Vec::from_iter(level["rooms"].as_array().unwrap().iter().map(room)).join(" ")
}

/// A checksum of the map of the level `file`.
pub fn cells_of(folder: &Folder, file: &str) -> u32 {
    let numbers = folder.level(file).map.map(|it| it.number().to_be_bytes());
    crc32fast::hash(numbers.cells().as_flattened())
}
