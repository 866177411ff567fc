//! The list of files that a piece of work has read. `--watch` watches them, and no write may
//! replace them.
//!
//! The functions of `input` add to the list that is being recorded on their thread, so no reader
//! has to pass one along.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

thread_local! {
    static CURRENT: RefCell<Option<Inputs>> = const { RefCell::new(None) };
}

/// A handle on one list. Its clones add to the same list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(Arc<Mutex<Entries>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    /// Each path that was read or looked for, as it was just before the first time.
    pub paths: BTreeMap<PathBuf, Stamp>,
    /// Each folder that was searched, with the extension that was sought, or none for any.
    pub searches: BTreeSet<(PathBuf, Option<&'static str>)>,
}

/// Enough of a path's state to tell that it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stamp {
    Missing,
    Folder,
    File { modified: Option<SystemTime>, bytes: u64 },
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        match path.metadata() {
            Err(_) => Self::Missing,
            Ok(it) if it.is_dir() => Self::Folder,
            Ok(it) => Self::File { modified: it.modified().ok(), bytes: it.len() },
        }
    }
}

/// Until it is dropped, what this thread reads is added to a list.
#[must_use]
pub(crate) struct Recording {
    outer: Option<Inputs>,
}

impl Drop for Recording {
    fn drop(&mut self) {
        CURRENT.set(self.outer.take());
    }
}

impl Inputs {
    /// The list that this thread is recording, or else a new one.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    pub fn record(&self) -> Recording {
        Recording { outer: CURRENT.replace(Some(self.clone())) }
    }

    pub fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files that were found, by their canonical paths.
    pub fn files(&self) -> InputFiles {
        let entries = self.entries();
        let found = entries.paths.iter().filter(|(_, stamp)| matches!(stamp, Stamp::File { .. }));
        InputFiles(found.filter_map(|(path, _)| path.canonicalize().ok()).collect())
    }
}

#[derive(Default)]
pub(crate) struct InputFiles(BTreeSet<PathBuf>);

impl InputFiles {
    /// Whether `path` leads to one of them, in any spelling and through any link.
    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.0.contains(&path))
    }
}

/// Notes that the work depends on what is at `path`, or on nothing being there.
pub(crate) fn note_path(path: &Path) {
    note(|entries| _ = entries.paths.entry(path.to_owned()).or_insert_with(|| Stamp::of(path)));
}

/// Notes that the work would also read a new file in `folder`.
pub(super) fn note_search(folder: &Path, extension: Option<&'static str>) {
    note(|entries| _ = entries.searches.insert((folder.to_owned(), extension)));
}

fn note(add: impl FnOnce(&mut Entries)) {
    CURRENT.with_borrow(|current| current.as_ref().map(|inputs| add(&mut inputs.entries())));
}
