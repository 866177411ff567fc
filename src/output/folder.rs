//! Replacing the files that an earlier run wrote into a folder, and no others.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::stage;
use crate::diag::{Diagnostic, Error, ErrorKind};

/// The file that lists what was written, a checksum and a path on each line.
const RECEIPT: &str = ".rndtower";

/// Which files a write may replace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Those that this crate wrote, and that nobody has changed since.
    #[default]
    Own,
    /// Any that are in the way.
    Any,
}

/// Writes `files` into `folder`, and removes the files of an earlier write that are not among them.
///
/// All files are written under other names first, so a full disk changes nothing.
///
/// # Errors
/// If a path leads out of `folder`, or a file is in the way that `overwrite` protects.
pub fn write_folder(
    folder: &Path,
    files: &BTreeMap<&str, &[u8]>,
    overwrite: Overwrite,
) -> Result<(), Error> {
    if let Some(path) = files.keys().find(|path| !stays_inside(path)) {
        return Err(Diagnostic::error(format!("{path:?} is not a path inside the set")).into());
    }
    let earlier = read_receipt(folder);
    let checksum =
        |path: &str| std::fs::read(folder.join(path)).ok().map(|bytes| crc32fast::hash(&bytes));
    let is_own = |path: &str, sum| earlier.iter().any(|entry| entry.0 == sum && entry.1 == path);
    let mut in_the_way = Vec::new();
    for (&path, bytes) in files.iter().filter(|_| overwrite == Overwrite::Own) {
        if checksum(path).is_some_and(|sum| sum != crc32fast::hash(bytes) && !is_own(path, sum)) {
            let known = earlier.iter().any(|entry| entry.1 == path);
            let why = if known {
                "has been changed since it was built"
            } else {
                "was not written by rndtower"
            };
            in_the_way.push(
                Diagnostic::error(format!("{} {why}", folder.join(path).display()))
                    .hint("move it away, choose another folder, or pass --force to replace it"),
            );
        }
    }
    if !in_the_way.is_empty() {
        return Err(Error::new(ErrorKind::BadInput, in_the_way));
    }

    let line = |(sum, path): (u32, &str)| format!("{sum:08x} {path}\n");
    let receipt: String =
        files.iter().map(|(&path, bytes)| line((crc32fast::hash(bytes), path))).collect();
    // Until the last file is in place, the receipt owns the old files and the new.
    let both = earlier.iter().map(|(sum, path)| line((*sum, path))).collect::<String>() + &receipt;
    let staged: Vec<(_, PathBuf)> = [(RECEIPT, both.as_bytes())]
        .into_iter()
        .chain(files.iter().map(|(&path, &bytes)| (path, bytes)))
        .chain([(RECEIPT, receipt.as_bytes())])
        .map(|(path, bytes)| {
            let path = folder.join(path);
            stage(&path, bytes)
                .map(|file| (file, path.clone()))
                .map_err(|e| Diagnostic::io("write", &path, &e))
        })
        .collect::<Result<_, _>>()?;
    for (file, path) in staged {
        file.persist(&path).map_err(|failure| Diagnostic::io("write", &path, &failure.error))?;
    }
    for (sum, path) in &earlier {
        if !files.contains_key(path.as_str()) && checksum(path) == Some(*sum) {
            let path = folder.join(path);
            std::fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))?;
        }
    }
    Ok(())
}

/// Whether [`write_folder`] has written into `folder`.
pub(crate) fn is_own_folder(folder: &Path) -> bool {
    folder.join(RECEIPT).is_file()
}

fn read_receipt(folder: &Path) -> Vec<(u32, String)> {
    let entry = |line: &str| {
        let (sum, path) = line.split_once(' ').filter(|(_, path)| stays_inside(path))?;
        Some((u32::from_str_radix(sum, 16).ok()?, path.to_owned()))
    };
    std::fs::read_to_string(folder.join(RECEIPT))
        .unwrap_or_default()
        .lines()
        .filter_map(entry)
        .collect()
}

fn stays_inside(path: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_));
    !path.is_empty() && !path.contains(['\n', '\\']) && Path::new(path).components().all(is_plain)
}
