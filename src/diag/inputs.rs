//! The list of files that a piece of work has read. `--watch` watches them, and no write may
//! replace them.
//!
//! Each reader is handed the list, by itself or in its [`Diagnostics`](super::Diagnostics). The
//! methods that open files are in `files::input`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A handle on one list. Its clones add to the same list, and the default one keeps none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(Option<Arc<Mutex<Entries>>>);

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

impl Inputs {
    /// A new, empty list.
    pub fn recording() -> Self {
        Self(Some(Arc::default()))
    }

    /// This list, or a new one if it keeps none.
    pub fn or_recording(&self) -> Self {
        Self(Some(self.0.clone().unwrap_or_default()))
    }

    fn lock(&self) -> Option<MutexGuard<'_, Entries>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn entries(&self) -> Entries {
        self.lock().as_deref().cloned().unwrap_or_default()
    }

    /// Notes that the work depends on what is at `path`, or on nothing being there.
    pub fn note_path(&self, path: &Path) {
        if let Some(mut entries) = self.lock() {
            entries.paths.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        }
    }

    /// Notes that the work would also read a new file in `folder`.
    pub fn note_search(&self, folder: &Path, extension: Option<&'static str>) {
        if let Some(mut entries) = self.lock() {
            entries.searches.insert((folder.to_owned(), extension));
        }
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
