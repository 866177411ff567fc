//! Replacing the files that an earlier run wrote into a folder, and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::batch::Batch;
use super::lock::{FolderLock, LOCK_FILE};
use super::receipt::{RECEIPT, Receipt};
use super::rules::{Overwrite, Owner, check_inside, is_an_input};
use crate::diag::{Diagnostic, Diagnostics, Error, ErrorKind, InputFiles, Inputs};
use crate::files::SET_INFO;
use crate::files::input::has_extension;

/// How the name of a file begins that is not yet in its place, and was staged under the lock.
const STAGED: &str = ".rndtower-new-";

/// How the names of files end. A folder with such a name is a slip.
const FILE_EXTENSIONS: &[&str] = &[
    "level", "tape", "rnd", "sketch", "chunk", "toml", "json", "conf", "txt", "png", "gif", "html",
    "htm", "zip", "7z", "rar", "tar", "gz", "tgz",
];

/// What a write into a folder has to leave alone.
pub(crate) struct Protection<'a> {
    /// What the files were made from.
    pub inputs: &'a Inputs,
    /// Finds the sources of the projects in a folder. Those are the designer's, whatever the
    /// receipt says: release 0.1 listed a source that lay where its copy was to go.
    pub sources_in: fn(&Path) -> Inputs,
    pub overwrite: Overwrite,
    /// What to tell the user about a file that is in the way.
    pub hint: &'a str,
}

/// Writes `files` into `folder`, and removes the files of an earlier write that are not among them.
/// One of those that has been changed since stays, with a warning.
///
/// All files are written under other names first, so a full disk changes nothing.
///
/// # Errors
/// If a path leads out of `folder`, or a protected file is in the way.
pub(crate) fn write_folder(
    folder: &Path,
    files: &BTreeMap<&str, &[u8]>,
    protection: &Protection<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    files.keys().try_for_each(|path| check_inside(path))?;
    if has_extension(folder, FILE_EXTENSIONS) && !folder.is_dir() {
        let message = format!("{} is named like a file, but would be a folder", folder.display());
        return Err(Diagnostic::error(message).hint("leave out its extension").into());
    }
    let _lock = FolderLock::acquire(folder)?;
    let target = Target::new(folder, protection);
    let (mut to_write, mut receipt, mut faults) = (Vec::new(), Receipt::default(), Vec::new());
    for (&path, &bytes) in files {
        match target.action(path, bytes) {
            Ok(Action::LeaveForeign) => {}
            Ok(Action::LeaveOwn) => receipt.add(path, bytes),
            Ok(Action::Write) => {
                receipt.add(path, bytes);
                to_write.push((folder.join(path), bytes));
            }
            Err(fault) => faults.push(fault),
        }
    }
    if !faults.is_empty() {
        return Err(Error::new(ErrorKind::BadInput, faults));
    }
    let parents: BTreeSet<_> = files.keys().filter_map(|path| Path::new(path).parent()).collect();
    parents.iter().for_each(|parent| remove_staged(&folder.join(parent)));

    // Until the last stale file is gone, the receipt owns the old files and the new.
    let (mut batch, mut last) = (Batch::with_prefix(STAGED), Batch::with_prefix(STAGED));
    batch.add(&folder.join(RECEIPT), &target.earlier.union(&receipt).to_bytes())?;
    to_write.iter().try_for_each(|(file, bytes)| batch.add(file, bytes))?;
    last.add(&folder.join(RECEIPT), &receipt.to_bytes())?;
    batch.commit()?;
    for path in target.earlier.paths().into_iter().filter(|path| !files.contains_key(path)) {
        target.remove_stale(path, diagnostics)?;
    }
    Ok(last.commit()?)
}

/// Whether `folder` holds something, and [`write_folder`] has not begun to write into it.
pub(crate) fn is_foreign_folder(folder: &Path) -> bool {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    !names.is_empty() && !names.iter().any(|name| name == RECEIPT || name == LOCK_FILE)
}

enum Action {
    Write,
    /// An earlier write has left the right bytes there.
    LeaveOwn,
    /// Somebody else's file has the right bytes. It stays theirs, so the receipt does not list it.
    LeaveForeign,
}

/// The folder as it is before the write.
struct Target<'a> {
    folder: &'a Path,
    protection: &'a Protection<'a>,
    inputs: InputFiles,
    /// The files that an earlier write made, and that have not become sources since.
    earlier: Receipt,
}

impl<'a> Target<'a> {
    fn new(folder: &'a Path, protection: &'a Protection<'a>) -> Self {
        let (inputs, sources) =
            (protection.inputs.files(), (protection.sources_in)(folder).files());
        let mut earlier = Receipt::read(folder);
        earlier.retain(|path| {
            let file = folder.join(path);
            // The set's description is read along with any level beside it, and is still output.
            let is_source = path != SET_INFO && (inputs.contains(&file) || sources.contains(&file));
            !is_source && !file.is_symlink()
        });
        Self { folder, protection, inputs, earlier }
    }

    fn action(&self, path: &str, bytes: &[u8]) -> Result<Action, Diagnostic> {
        let file = self.folder.join(path);
        if !file.is_file() && !file.is_symlink() {
            return Ok(Action::Write);
        }
        let present = file.is_file().then(|| fs::read(&file)).and_then(Result::ok);
        let (is_listed, is_same) = (self.earlier.lists(path), present.as_deref() == Some(bytes));
        let is_own = present.is_some_and(|present| self.earlier.matches(path, &present));
        let is_input = self.inputs.contains(&file);
        let is_forced = self.protection.overwrite == Overwrite::Any;
        if is_same && is_listed {
            Ok(Action::LeaveOwn)
        } else if is_own {
            Ok(Action::Write)
        } else if is_same && (is_input || !is_forced) {
            Ok(Action::LeaveForeign)
        } else if is_input {
            Err(is_an_input(&file).note("if an earlier build has left it there, remove it"))
        } else if is_forced {
            Ok(Action::Write)
        } else {
            let owner = if is_listed { Owner::Editor } else { Owner::Stranger };
            owner.check(&file, self.protection.hint).map(|()| Action::Write)
        }
    }

    fn remove_stale(&self, path: &str, diagnostics: &mut Diagnostics) -> Result<(), Diagnostic> {
        let file = self.folder.join(path);
        if !file.is_file() {
            return Ok(());
        }
        let inner_folders = || {
            let inner = Path::new(path).ancestors().skip(1).filter(|it| *it != Path::new(""));
            inner.map(|it| self.folder.join(it))
        };
        let why = if inner_folders().any(|it| it.is_symlink()) {
            "it stays, because a link leads to its folder"
        } else if !fs::read(&file).is_ok_and(|bytes| self.earlier.matches(path, &bytes)) {
            "it stays, because it has been changed"
        } else {
            fs::remove_file(&file).map_err(|error| Diagnostic::io("remove", &file, &error))?;
            // Only an empty folder can be removed.
            _ = inner_folders().try_for_each(fs::remove_dir);
            return Ok(());
        };
        let message = format!("{} is no longer part of the set", file.display());
        diagnostics.push(Diagnostic::warning(message).note(why).hint("move it away, or remove it"));
        Ok(())
    }
}

/// Removes from `folder` what a write has left there because its program was killed.
fn remove_staged(folder: &Path) {
    for entry in Path::new(".").join(folder).read_dir().into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(STAGED.as_bytes()) {
            _ = fs::remove_file(entry.path());
        }
    }
}
