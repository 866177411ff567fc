//! Replacing the files that an earlier run wrote into a folder, and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;

use super::{Batch, Overwrite, check_inside};
use crate::diag::{Diagnostic, Diagnostics, Error, ErrorKind};
use crate::files::input;

/// The file that lists what was written, a checksum and a path on each line.
const RECEIPT: &str = ".rndtower";

/// Writes `files` into `folder`, and removes the files of an earlier write that are not among them.
/// One of those that has been changed since stays, with a warning.
///
/// All files are written under other names first, so a full disk changes nothing.
///
/// # Errors
/// If a path leads out of `folder`, or a file is in the way that `overwrite` protects.
pub(crate) fn write_folder(
    folder: &Path,
    files: &BTreeMap<&str, &[u8]>,
    overwrite: Overwrite,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    files.keys().try_for_each(|path| check_inside(path))?;
    // Two builds into one folder take turns, on the systems that can lock a folder.
    let turn = File::open(Path::new(".").join(folder)).and_then(|it| it.lock().map(|()| it));
    if overwrite == Overwrite::Own {
        let hint = "move it away, choose another folder, or pass --force to replace it";
        in_the_way(folder, files, hint)?;
    }
    if turn.is_ok() {
        let parents: BTreeSet<_> =
            files.keys().filter_map(|path| Path::new(path).parent()).collect();
        parents.iter().for_each(|parent| Batch::sweep(&folder.join(parent)));
    }

    let earlier = Receipt::read(folder);
    let new =
        Receipt(files.iter().map(|(&path, bytes)| (path.into(), crc32fast::hash(bytes))).collect());
    // Until the last stale file is gone, the receipt owns the old files and the new.
    let (mut batch, mut last) = (Batch::default(), Batch::default());
    batch.add(&folder.join(RECEIPT), &Receipt(&earlier.0 | &new.0).to_bytes())?;
    files.iter().try_for_each(|(path, bytes)| batch.add(&folder.join(path), bytes))?;
    last.add(&folder.join(RECEIPT), &new.to_bytes())?;
    batch.commit()?;
    for (path, _) in earlier.0.iter().filter(|(path, _)| !files.contains_key(path.as_str())) {
        remove_stale(folder, path, &earlier, diagnostics)?;
    }
    Ok(last.commit()?)
}

/// Refuses, with `hint`, each file that writing `files` would destroy somebody's work in.
pub(crate) fn in_the_way(
    folder: &Path,
    files: &BTreeMap<&str, &[u8]>,
    hint: &str,
) -> Result<(), Error> {
    let earlier = Receipt::read(folder);
    let mut faults = Vec::new();
    for (&path, &bytes) in files {
        let file = folder.join(path);
        let is_safe = |sum| sum == crc32fast::hash(bytes) || earlier.owns(path, sum);
        if file.is_file() && !is_safe(checksum(&file)?) {
            let why = match earlier.0.iter().any(|(known, _)| known == path) {
                true => "has been changed since it was built",
                false => "was not written by rndtower",
            };
            faults.push(Diagnostic::error(format!("{} {why}", file.display())).hint(hint));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::BadInput, faults)) }
}

/// Whether [`write_folder`] has written into `folder`.
pub(crate) fn is_own_folder(folder: &Path) -> bool {
    folder.join(RECEIPT).is_file()
}

fn remove_stale(
    folder: &Path,
    path: &str,
    earlier: &Receipt,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let file = folder.join(path);
    if !file.is_file() {
        return Ok(());
    }
    if !checksum(&file).is_ok_and(|sum| earlier.owns(path, sum)) {
        let message = format!("{} is no longer part of the set", file.display());
        let warning = Diagnostic::warning(message).note("it stays, because it has been changed");
        diagnostics.push(warning.hint("move it away, or remove it"));
        return Ok(());
    }
    fs::remove_file(&file).map_err(|error| Diagnostic::io("remove", &file, &error))?;
    // Only an empty folder can be removed, and the set's own has the receipt.
    _ = Path::new(path).ancestors().skip(1).try_for_each(|it| fs::remove_dir(folder.join(it)));
    Ok(())
}

fn checksum(file: &Path) -> Result<u32, Diagnostic> {
    let bytes = fs::read(file).map_err(|error| Diagnostic::io("read", file, &error))?;
    Ok(crc32fast::hash(&bytes))
}

/// Paths in a folder, each with the checksum that it was written with.
struct Receipt(BTreeSet<(String, u32)>);

impl Receipt {
    /// What cannot be read owns nothing.
    fn read(folder: &Path) -> Self {
        let entry = |line: &str| {
            let (sum, path) =
                line.split_once(' ').filter(|(_, path)| check_inside(path).is_ok())?;
            Some((path.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        };
        let bytes = input::read_bytes(&folder.join(RECEIPT)).unwrap_or_default();
        Self(String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect())
    }

    fn owns(&self, path: &str, sum: u32) -> bool {
        self.0.contains(&(path.to_owned(), sum))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(path, sum)| format!("{sum:08x} {path}\n").into_bytes()).collect()
    }
}
