//! Noticing that the files of a project have changed.
//!
//! The system's notifications say when to look, and each file's time and size say whether it has
//! changed. Folders are watched, and not files, because many editors save by renaming.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::diag::{Diagnostics, Entries, Inputs, Stamp};

/// A save can take several steps. It counts as finished once the files stay the same for this long.
const SETTLING: Duration = Duration::from_millis(20);
/// The longest wait between two looks. A network drive sends no notifications.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The files that a manifest is built from, as they were at one moment.
#[derive(Clone, Debug)]
pub struct Sources {
    read: Entries,
    results: Vec<PathBuf>,
}

impl Sources {
    /// The files that were read or missed for `run`, which is [recording](Diagnostics::recording),
    /// each as it was when it was read. What is in or under `results` does not count, so that a
    /// build does not set off the next.
    pub fn of(run: &Diagnostics, results: &[&Path]) -> Self {
        let results = results.iter().map(|&path| path.to_owned()).collect();
        Self { read: run.inputs().entries(), results }
    }

    /// Waits until a source differs from that moment and is no longer being written. Returns one
    /// that differs.
    pub fn changed(&self) -> PathBuf {
        let (sender, events) = mpsc::channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(sender.clone(), config);
        let mut changes = BTreeMap::new();
        loop {
            // Folders come and go. Watching before looking lets no save slip between the two.
            if let Ok(watcher) = &mut watcher {
                self.folders().iter().for_each(|(folder, &mode)| _ = watcher.watch(folder, mode));
            }
            events.try_iter().for_each(drop);
            let before = std::mem::replace(&mut changes, self.changes());
            match changes.keys().next() {
                None => _ = events.recv_timeout(LONGEST_WAIT),
                Some(_) if changes != before => std::thread::sleep(SETTLING),
                Some(path) => {
                    return path.components().skip_while(|it| *it == Component::CurDir).collect();
                }
            }
        }
    }

    /// The folders in which a change to a source would show.
    fn folders(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        // A link can be replaced, and so can the file that it leads to.
        let paths = self.read.paths.keys();
        let paths = paths.flat_map(|it| [std::path::absolute(it), it.canonicalize()]).flatten();
        let parents: BTreeSet<_> = paths
            .filter_map(|path| path.ancestors().skip(1).find(|it| it.is_dir())?.canonicalize().ok())
            .collect();
        let searched: Vec<_> = self.searched_folders().collect();
        let others =
            parents.into_iter().filter(|it| !searched.iter().any(|top| it.starts_with(top)));
        let mut folders: BTreeMap<_, _> =
            others.map(|it| (it, RecursiveMode::NonRecursive)).collect();
        folders.extend(searched.into_iter().map(|it| (it, RecursiveMode::Recursive)));
        folders
    }

    fn searched_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.read.searches.iter().filter_map(|(folder, _)| folder.canonicalize().ok())
    }

    /// The sources that are new or not as they were read, each as it is now.
    fn changes(&self) -> BTreeMap<PathBuf, Stamp> {
        let found = (self.read.searches.iter()).flat_map(|(folder, extension)| {
            Inputs::default().files_under(folder, *extension).unwrap_or_default()
        });
        let known = self.read.paths.keys().cloned();
        let mut changes: BTreeMap<_, _> =
            known.chain(found).map(|path| (path.clone(), Stamp::of(&path))).collect();
        changes.retain(|path, stamp| self.read.paths.get(path) != Some(stamp));
        // Only a result inside a searched folder can be taken for a source.
        let mut results: Vec<_> =
            self.results.iter().filter_map(|it| it.canonicalize().ok()).collect();
        results.retain(|it| self.searched_folders().any(|top| it.starts_with(&top) && *it != top));
        changes.retain(|path, _| {
            !path.canonicalize().is_ok_and(|path| results.iter().any(|it| path.starts_with(it)))
        });
        changes
    }
}
